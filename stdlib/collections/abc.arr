"""The kinds of container, for `isinstance`, annotations and as bases."""

import typing
from abc import ABCMeta, abstractmethod
from collections import deque

_ABSENT = object()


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
        is_changeable = issubclass(cls, (list, dict, set, slice, deque, bytearray))
        return not (is_changeable or cls.__name__ in ("ndarray", "dict_keys", "dict_items"))
    if name == "__call__" and cls.__name__ in ("type", "method", "ufunc"):
        return True
    if cls.__name__ == "ndarray" and name in ("__iter__", "__len__", "__contains__"):
        return True
    if name == "__contains__" and (cls is range or issubclass(cls, deque) or cls.__name__ == "dict_values"):
        return True
    if name == "__reversed__" and (issubclass(cls, (Sequence, dict)) or cls.__name__.startswith("dict_")):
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


@_recognised_by("__iter__", "__next__", "send", "throw", "close")
class Generator(Iterator):
    """What a function with `yield` gives."""

    def __next__(self):
        return self.send(None)

    @abstractmethod
    def send(self, value):
        raise StopIteration

    @abstractmethod
    def throw(self, kind, value=None, traceback=None):
        raise kind if value is None else value

    def close(self):
        """Ends it by throwing `GeneratorExit`."""
        try:
            self.throw(GeneratorExit)
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")


@_recognised_by("__iter__", "__reversed__")
class Reversible(Iterable):
    """What `reversed` can run over."""

    @abstractmethod
    def __reversed__(self):
        return iter(())


@_recognised_by("__contains__")
class Container(metaclass=_Kind):
    """What answers `in`."""

    @abstractmethod
    def __contains__(self, item):
        return False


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


class MutableSequence(Sequence):
    """A sequence that can change; a subclass also defines `__setitem__`, `__delitem__` and `insert`."""

    @abstractmethod
    def __setitem__(self, index, value):
        raise IndexError

    @abstractmethod
    def __delitem__(self, index):
        raise IndexError

    @abstractmethod
    def insert(self, index, value):
        raise IndexError

    def append(self, value):
        """Adds an item at the end."""
        self.insert(len(self), value)

    def extend(self, values):
        """Adds items at the end."""
        for value in list(values) if values is self else values:
            self.append(value)

    def __iadd__(self, values):
        self.extend(values)
        return self

    def pop(self, index=-1):
        """Takes out an item and gives it."""
        value = self[index]
        del self[index]
        return value

    def remove(self, value):
        """Takes out the first item that equals the value."""
        del self[self.index(value)]

    def clear(self):
        """Takes out all items."""
        while len(self):
            self.pop()

    def reverse(self):
        """Turns the order round, in place."""
        for front in range(len(self) // 2):
            back = len(self) - 1 - front
            self[front], self[back] = self[back], self[front]


def _on_sets(method):
    return lambda self, other: method(self, other) if isinstance(other, Set) else NotImplemented


def _on_iterables(items_of):
    """An operator that makes a new set of the items that `items_of` picks from two sets."""

    def method(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(items_of(self, other if isinstance(other, Set) else self._from_iterable(other)))

    return method


def _without(items, others):
    return [item for item in items if item not in others]


class Set(Collection):
    """Distinct items; a subclass defines `__contains__`, `__iter__` and `__len__`, and is made from an iterable."""

    @classmethod
    def _from_iterable(cls, items):
        return cls(items)

    __le__ = _on_sets(lambda self, other: not _without(self, other))
    __ge__ = _on_sets(lambda self, other: not _without(other, self))
    __lt__ = _on_sets(lambda self, other: len(self) < len(other) and self <= other)
    __gt__ = _on_sets(lambda self, other: len(self) > len(other) and self >= other)
    __eq__ = _on_sets(lambda self, other: len(self) == len(other) and self <= other)
    __and__ = __rand__ = _on_iterables(lambda self, other: [item for item in other if item in self])
    __or__ = __ror__ = _on_iterables(lambda self, other: [*self, *other])
    __xor__ = __rxor__ = _on_iterables(lambda self, other: _without(self, other) + _without(other, self))
    __sub__ = _on_iterables(_without)
    __rsub__ = _on_iterables(lambda self, other: _without(other, self))

    def isdisjoint(self, other):
        """Whether no item is in both."""
        return not any(item in self for item in other)


class MutableSet(Set):
    """A set that can change; a subclass also defines `add` and `discard`."""

    @abstractmethod
    def add(self, value):
        raise NotImplementedError

    @abstractmethod
    def discard(self, value):
        raise NotImplementedError

    def remove(self, value):
        """Takes out an item, which must be there."""
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self):
        """Takes out some item and gives it."""
        for value in self:
            self.discard(value)
            return value
        raise KeyError

    def clear(self):
        """Takes out all items."""
        self -= self

    def __ior__(self, other):
        for value in other:
            self.add(value)
        return self

    def __isub__(self, other):
        for value in list(other):
            self.discard(value)
        return self

    def __iand__(self, other):
        return self.__isub__(self - other)

    def __ixor__(self, other):
        for value in list(other if isinstance(other, Set) else self._from_iterable(other)):
            self.discard(value) if value in self else self.add(value)
        return self


class _View:
    """What the views of a mapping share, since a class has only one base."""

    def __init__(self, mapping):
        self._mapping = mapping

    def __len__(self):
        return len(self._mapping)

    def __repr__(self):
        return f"{type(self).__name__}({self._mapping!r})"


class MappingView(Sized):
    """A live view of a mapping."""

    __init__, __len__, __repr__ = _View.__init__, _View.__len__, _View.__repr__


class KeysView(Set):
    """The keys of a mapping."""

    __init__, __len__, __repr__ = _View.__init__, _View.__len__, _View.__repr__
    _from_iterable = staticmethod(set)

    def __iter__(self):
        return iter(self._mapping)

    def __contains__(self, key):
        return key in self._mapping


class ItemsView(Set):
    """The pairs of key and value in a mapping."""

    __init__, __len__, __repr__ = _View.__init__, _View.__len__, _View.__repr__
    _from_iterable = staticmethod(set)

    def __iter__(self):
        return ((key, self._mapping[key]) for key in self._mapping)

    def __contains__(self, item):
        key, value = item
        return key in self._mapping and value in [self._mapping[key]]


class ValuesView(Collection):
    """The values of a mapping."""

    __init__, __len__, __repr__ = _View.__init__, _View.__len__, _View.__repr__

    def __iter__(self):
        return (self._mapping[key] for key in self._mapping)

    def __contains__(self, value):
        return value in iter(self)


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
        return Mapping.get(self, key, _ABSENT) is not _ABSENT

    def keys(self):
        """A view of the keys."""
        return KeysView(self)

    def values(self):
        """A view of the values."""
        return ValuesView(self)

    def items(self):
        """A view of the pairs of key and value."""
        return ItemsView(self)

    def __eq__(self, other):
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MutableMapping(Mapping):
    """A mapping that can change; a subclass also defines `__setitem__` and `__delitem__`."""

    @abstractmethod
    def __setitem__(self, key, value):
        raise KeyError

    @abstractmethod
    def __delitem__(self, key):
        raise KeyError

    def pop(self, key, default=_ABSENT):
        """Takes out a key and gives its value, or `default` if it has none."""
        value = Mapping.get(self, key, _ABSENT)
        if value is not _ABSENT:
            del self[key]
            return value
        if default is _ABSENT:
            raise KeyError(key)
        return default

    def popitem(self):
        """Takes out the first key, and gives it with its value."""
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self):
        """Takes out all keys."""
        while len(self):
            self.popitem()

    def update(self, other=(), /, **more):
        """Sets the keys of a mapping or of pairs, and then the keywords."""
        pairs = [(key, other[key]) for key in other.keys()] if hasattr(other, "keys") else other
        for key, value in [*pairs, *more.items()]:
            self[key] = value

    def setdefault(self, key, default=None):
        """The key's value, which is first set to `default` if it has none."""
        value = Mapping.get(self, key, _ABSENT)
        if value is _ABSENT:
            value = self[key] = default
        return value


for _kind, _members in [
    (Sequence, (tuple, list, str, range, deque, bytes, bytearray)),
    (MutableSequence, (list, deque, bytearray)),
    (Mapping, (dict,)),
    (MutableMapping, (dict,)),
    (Set, (set, frozenset, type({}.keys()), type({}.items()))),
    (MutableSet, (set,)),
    (KeysView, (type({}.keys()),)),
    (ItemsView, (type({}.items()),)),
    (ValuesView, (type({}.values()),)),
    (MappingView, (KeysView, ItemsView, ValuesView, type({}.keys()), type({}.items()), type({}.values()))),
]:
    for _member in _members:
        _kind.register(_member)

# These stand for second bases. `register` would skip them, since each kind already has the methods.
for _base, _kind in (Sized, Collection), (Container, Collection), (Reversible, Sequence):
    _base._abc_registered.append(_kind)
