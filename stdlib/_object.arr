"""The special methods of `object`, for `super()` and explicit calls. The runtime applies them without a call."""

import _classes


def __new__(cls, /, *args, **keywords):
    """An instance on which `__init__` has not run."""
    if (args or keywords) and not issubclass(cls, (BaseException, dict)):
        raise TypeError("object.__new__() takes only the class")
    return _classes.allocate(cls, args)


@classmethod
def __init_subclass__(cls):
    """Does nothing."""


def __repr__(self):
    """The class and the address, or for an exception the class and the arguments."""
    kind = type(self)
    if isinstance(self, BaseException):
        return f"{kind.__name__}({', '.join(map(repr, self.args))})"
    module = "" if kind.__module__ == "builtins" else kind.__module__ + "."
    return f"<{module}{kind.__qualname__} object at {id(self):#x}>"


def __str__(self):
    """The same as `repr`."""
    return repr(self)


def __format__(self, spec):
    """The same as `str`; the format must be empty."""
    if spec:
        raise TypeError(f"a '{type(self).__name__}' object takes no format")
    return str(self)


def __eq__(self, other):
    """An object equals itself."""
    return self is other or NotImplemented


def __ne__(self, other):
    """The opposite of `__eq__`."""
    same = type(self).__eq__(self, other)
    return same if same is NotImplemented else not same


def __hash__(self):
    """A hash of the object's identity."""
    return id(self)
