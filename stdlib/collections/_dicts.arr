"""The subclasses of `dict`. Their instances hold entries as a dict does, and its methods work on them."""

from itertools import chain, repeat, starmap

import _classes
from _classes import entries as _plain

_MISSING = object()


class _Dict(dict):
    def __init__(self, source=(), /, **entries):
        self.update(source, **entries)

    @classmethod
    def fromkeys(cls, iterable, value=None):
        result = cls()
        result.update(dict.fromkeys(iterable, value))
        return result

    def __reversed__(self):
        return reversed(_plain(self))

    def __eq__(self, other):
        return _plain(self) == _plain(other) if isinstance(other, dict) else NotImplemented

    def __or__(self, other):
        return self.copy().__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other):
        if not isinstance(other, dict):
            return NotImplemented
        result = self.copy()
        _replace(result, _plain(other) | _plain(self))
        return result

    def __ior__(self, other):
        self.update(other)
        return self

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        from copy import deepcopy

        result, attributes = _classes.copy_instance(self)
        memo[id(self)] = result
        attributes.update(deepcopy(dict(attributes), memo))
        _replace(result, deepcopy(_plain(self), memo))
        return result

    def copy(self):
        return type(self)(self)


def _replace(mapping, entries):
    dict.clear(mapping)
    dict.update(mapping, entries)


class defaultdict(_Dict):
    """A dict that gives a missing key the value of `default_factory()`."""

    def __init__(self, default_factory=None, /, *source, **entries):
        if default_factory is not None and not callable(default_factory):
            raise TypeError("the first argument of defaultdict() must be callable or None")
        self.default_factory = default_factory
        dict.update(self, *source, **entries)

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def copy(self):
        """A new dict with the same entries and factory."""
        return type(self)(self.default_factory, _plain(self))

    def __repr__(self):
        return f"{type(self).__name__}({self.default_factory!r}, {_plain(self)!r})"


class _OrderedView:
    def __init__(self, view):
        self._view = view

    def __iter__(self):
        return iter(self._view)

    def __reversed__(self):
        return reversed(self._view)

    def __len__(self):
        return len(self._view)

    def __contains__(self, item):
        return item in self._view

    def __eq__(self, other):
        return self._view == getattr(other, "_view", other)

    def __and__(self, other):
        return self._view & other

    def __or__(self, other):
        return self._view | other

    def __sub__(self, other):
        return self._view - other

    def __repr__(self):
        return f"o{self._view!r}"


class OrderedDict(_Dict):
    """A dict whose order can be changed, and counts when two are compared."""

    # With an `__iter__` of its own, as in CPython, its entries are copied through a subclass's `__getitem__`.
    __iter__ = dict.__iter__

    def update(self, source=(), /, **entries):
        """Assigns entries, given as they are to `dict`."""
        for key, value in dict(source, **entries).items():
            self[key] = value

    def move_to_end(self, key, last=True):
        """Makes the key the last one, or the first."""
        if not _classes.move_to_end(self, key, last):
            raise KeyError(key)

    def popitem(self, last=True):
        """Removes the last entry, or the first, and returns its key and value."""
        entries = _plain(self)
        if last or not entries:
            return entries.popitem()
        key = next(iter(entries))
        return key, entries.pop(key)

    def pop(self, key, default=_MISSING):
        """Removes a key and returns its value. A missing key gives `default`, or else a `KeyError`."""
        return dict.pop(self, key) if default is _MISSING else dict.pop(self, key, default)

    def setdefault(self, key, default=None):
        """The key's value, which is first set to `default` if it has none."""
        if key in self:
            return self[key]
        self[key] = default
        return default

    def keys(self):
        """A view of the keys."""
        return _OrderedView(_plain(self).keys())

    def values(self):
        """A view of the values."""
        return _OrderedView(_plain(self).values())

    def items(self):
        """A view of the pairs of key and value."""
        return _OrderedView(_plain(self).items())

    def __eq__(self, other):
        same = super().__eq__(other)
        return same and list(self) == list(other) if isinstance(other, OrderedDict) else same

    def __repr__(self):
        return f"{type(self).__name__}({list(_plain(self).items()) or ''})"


def _combination(combine):
    """An operator between counters and its in-place form. Both keep only positive counts."""

    def counts(counter, other):
        pairs = [(key, combine(counter[key], other[key])) for key in _plain(counter) | _plain(other)]
        return {key: count for key, count in pairs if count > 0}

    def operator(self, other):
        return Counter(counts(self, other)) if isinstance(other, Counter) else NotImplemented

    def in_place(self, other):
        _replace(self, counts(self, Counter(other)))
        return self

    return operator, in_place


class Counter(_Dict):
    """A dict from each item to how often it occurs, in which a missing item counts as 0."""

    def __init__(self, iterable=None, /, **counts):
        self.update(iterable, **counts)

    @classmethod
    def fromkeys(cls, iterable, v=None):
        """Fails, since it is unclear what the counts would be."""
        raise NotImplementedError("Counter.fromkeys() is undefined; use Counter(iterable)")

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        _plain(self).pop(key, None)

    def update(self, iterable=None, /, **counts):
        """Adds the items of an iterable, or the counts of a mapping."""
        entries = _plain(self)
        if hasattr(iterable, "keys"):
            was_empty = not entries
            for key, count in iterable.items():
                entries[key] = count if was_empty else count + entries.get(key, 0)
        elif iterable is not None:
            _classes.count_items(entries, iterable)
        if counts:
            self.update(counts)

    def subtract(self, iterable=None, /, **counts):
        """Takes away the items of an iterable, or the counts of a mapping."""
        for key, count in Counter(iterable, **counts).items():
            self[key] -= count

    def most_common(self, n=None):
        """The `n` commonest items with their counts, or all, from the commonest down."""
        ranked = sorted(_plain(self).items(), key=lambda entry: entry[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self):
        """An iterator that repeats each item as often as it is counted."""
        return chain.from_iterable(starmap(repeat, _plain(self).items()))

    def total(self):
        """The sum of the counts."""
        return sum(_plain(self).values())

    __add__, __iadd__ = _combination(lambda a, b: a + b)
    __sub__, __isub__ = _combination(lambda a, b: a - b)
    __ior__ = _combination(max)[1]
    __and__, __iand__ = _combination(min)

    def __or__(self, other):
        if isinstance(other, Counter):
            return Counter(self).__ior__(other)
        return _plain(self) | other if isinstance(other, dict) else NotImplemented

    def __ror__(self, other):
        return other | _plain(self)

    def __pos__(self):
        return self + Counter()

    def __neg__(self):
        return Counter() - self

    def __eq__(self, other):
        if not isinstance(other, Counter):
            return super().__eq__(other)
        return all(self[key] == other[key] for key in chain(self, other))

    def __le__(self, other):
        if not isinstance(other, Counter):
            return NotImplemented
        return all(self[key] <= other[key] for key in chain(self, other))

    def __lt__(self, other):
        return self <= other and self != other

    def __repr__(self):
        try:
            entries = dict(self.most_common())
        except TypeError:
            entries = _plain(self)
        return f"{type(self).__name__}({entries or ''})"
