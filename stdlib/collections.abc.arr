"""The kinds of container, for `isinstance`, annotations and as bases."""

import typing
from abc import ABCMeta, abstractmethod
from collections import deque


class _Kind(ABCMeta):
    def __getitem__(cls, arguments):
        return type(typing.Any)(f"{cls.__module__}.{cls.__qualname__}", cls)[arguments]


def _recognised_by(*methods):
    """A class decorator: any class that has these methods counts as a subclass."""

    def decorate(kind):
        def has_methods(cls, subclass):
            if cls is not kind:
                return NotImplemented
            return all([_has_method(subclass, name) for name in methods]) or NotImplemented

        kind.__subclasshook__ = classmethod(has_methods)
        return kind

    return decorate


def _has_method(cls, name):
    for ancestor in cls.__mro__:
        own = getattr(ancestor, "__dict__", {})
        if name in own:
            return own[name] is not None
    # The runtime answers these for some built-in types without declaring them.
    if name == "__hash__":
        return not (issubclass(cls, (list, dict, set, slice)) or cls.__name__ in ("ndarray", "dict_keys", "dict_items"))
    if name == "__call__" and cls.__name__ in ("type", "method", "ufunc"):
        return True
    if cls.__name__ == "ndarray" and name != "__call__" and name != "__next__":
        return True
    if cls is range and name == "__contains__":
        return True
    return any([hasattr(ancestor, name) for ancestor in cls.__mro__ if not hasattr(ancestor, "__dict__")])


@_recognised_by("__call__")
class Callable(metaclass=_Kind):
    """What can be called."""

    @abstractmethod
    def __call__(self, *args, **keywords):
        return False


@_recognised_by("__hash__")
class Hashable(metaclass=_Kind):
    """What can be a key."""

    @abstractmethod
    def __hash__(self):
        return 0


@_recognised_by("__len__")
class Sized(metaclass=_Kind):
    """What has a length."""

    @abstractmethod
    def __len__(self):
        return 0


@_recognised_by("__iter__")
class Iterable(metaclass=_Kind):
    """What a `for` loop can run over."""

    @abstractmethod
    def __iter__(self):
        return iter(())


@_recognised_by("__iter__", "__next__")
class Iterator(Iterable):
    """What `next` can advance."""

    def __iter__(self):
        return self

    @abstractmethod
    def __next__(self):
        raise StopIteration


@_recognised_by("__iter__", "__len__", "__contains__")
class Collection(Iterable):
    """What has a length, can be iterated and answers `in`."""

    @abstractmethod
    def __len__(self):
        return 0

    @abstractmethod
    def __contains__(self, item):
        return False


class Sequence(Collection):
    """Items by position; a subclass defines `__getitem__` and `__len__`."""

    @abstractmethod
    def __getitem__(self, index):
        raise IndexError

    def __iter__(self):
        position = 0
        while True:
            try:
                item = self[position]
            except IndexError:
                return
            yield item
            position += 1

    def __contains__(self, item):
        return item in iter(self)

    def __reversed__(self):
        return (self[position] for position in reversed(range(len(self))))

    def index(self, value, start=0, stop=None):
        """The position of the first item that equals the value."""
        return list(self).index(value, start, len(self) if stop is None else stop)

    def count(self, value):
        """How many items equal the value."""
        return list(self).count(value)


class _View:
    def __init__(self, name, mapping, pick):
        self._name, self._mapping, self._pick = name, mapping, pick

    def __len__(self):
        return len(self._mapping)

    def __iter__(self):
        return map(self._pick, self._mapping)

    def __eq__(self, other):
        raise NotImplementedError("comparing the views of a Mapping is not supported; make sets of them")

    def __repr__(self):
        return f"{self._name}({self._mapping!r})"


class Mapping(Collection):
    """Values by key; a subclass defines `__getitem__`, `__iter__` and `__len__`."""

    @abstractmethod
    def __getitem__(self, key):
        raise KeyError

    def get(self, key, default=None):
        """The key's value, or `default` if it has none."""
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key):
        missing = object()
        return Mapping.get(self, key, missing) is not missing

    def keys(self):
        """A view of the keys."""
        return _View("KeysView", self, lambda key: key)

    def values(self):
        """A view of the values."""
        return _View("ValuesView", self, lambda key: self[key])

    def items(self):
        """A view of the pairs of key and value."""
        return _View("ItemsView", self, lambda key: (key, self[key]))

    def __eq__(self, other):
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


Mapping.register(dict)
for _kind in tuple, list, str, range, deque:
    Sequence.register(_kind)
