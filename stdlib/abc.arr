"""Abstract base classes."""


def abstractmethod(funcobj):
    """Marks a method that a subclass must define before it can have instances."""
    funcobj.__isabstractmethod__ = True
    return funcobj


def abstractproperty(fget):
    """The older spelling of `@property` over `@abstractmethod`."""
    return property(abstractmethod(fget))


def _is_abstract(value):
    if isinstance(value, property):
        return any(map(_is_abstract, (value.fget, value.fset, value.fdel)))
    return getattr(getattr(value, "__func__", value), "__isabstractmethod__", False)


class ABCMeta(type):
    """The metaclass of classes that have abstract methods or registered subclasses."""

    def __init__(cls):
        own = vars(cls)
        names = [name for base in cls.__bases__ for name in getattr(base, "__abstractmethods__", ()) if name not in own]
        inherited = [name for name in names if _is_abstract(getattr(cls, name, None))]
        cls.__abstractmethods__ = frozenset(inherited + [name for name in own if _is_abstract(own[name])])
        cls._abc_registered = []

    def register(cls, subclass):
        """Makes `isinstance` and `issubclass` count another class as derived from this one."""
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError("registering this class would make it its own ancestor")
            for ancestor in cls.__mro__:
                getattr(ancestor, "_abc_registered", []).append(subclass)
        return subclass

    def __subclasscheck__(cls, subclass):
        answer = cls.__subclasshook__(subclass) if hasattr(cls, "__subclasshook__") else NotImplemented
        return issubclass(subclass, tuple(cls._abc_registered)) if answer is NotImplemented else bool(answer)


class ABC(metaclass=ABCMeta):
    """A base for classes that have abstract methods."""

    __slots__ = ()
