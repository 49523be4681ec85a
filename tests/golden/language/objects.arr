# Descriptors, super, introspection and the attributes of exceptions.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


class Base:
    def __init__(self):
        super().__init__()
        self._size = 1

    @property
    def size(self):
        """How large."""
        return self._size

    @classmethod
    def make(cls):
        return cls()


class Child(Base):
    @property
    def size(self):
        return super().size + 1

    @size.deleter
    def size(self):
        del self._size

    @classmethod
    def make(cls):
        return super().make()

    def __format__(self, spec):
        return spec[::-1]


child = Child.make()
show(lambda: child.size, lambda: setattr(child, "size", 1), lambda: vars(child).copy(), lambda: delattr(child, "size"), lambda: hasattr(child, "size"), lambda: f"{child:abc}")
print(Child.__mro__, Child.__bases__, Child.make.__qualname__, Base.size.__doc__, child.__class__.__name__, len.__name__, int.__module__, show.__module__)
show(lambda: tuple[int, ...], lambda: int[0], lambda: int | None | str, lambda: list[int] == list[int], lambda: list(list), lambda: vars(1), lambda: id(child) == id(child), lambda: IOError)
error = ValueError(1)
error.args = "ab"
error.__cause__ = KeyError()
show(lambda: str(error), lambda: error.__cause__, lambda: setattr(error, "__cause__", 1), lambda: SystemExit(1, 2).code, lambda: OSError("x").errno)
print(list[int] | list[int], list[int] | None | list[str] | list[int])
try:
    raise error from None
except ValueError:
    print(error.__cause__)
