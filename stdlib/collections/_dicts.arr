"""The subclasses of `dict`. Each keeps its entries in a plain one."""

from itertools import chain, repeat, starmap

_MISSING = object()


def _plain(mapping):
    return mapping._entries if isinstance(mapping, _Dict) else mapping


class _Dict(dict):
    def __init__(self, source=(), /, **entries):
        self._entries = {}
        self.update(source, **entries)

    @classmethod
    def fromkeys(cls, iterable, value=None):
        result = cls()
        result.update(dict.fromkeys(iterable, value))
        return result

    def __getitem__(self, key):
        value = self._entries.get(key, _MISSING)
        if value is not _MISSING:
            return value
        if hasattr(self, "__missing__"):
            return self.__missing__(key)
        raise KeyError(key)

    def __setitem__(self, key, value):
        self._entries[key] = value

    def __delitem__(self, key):
        del self._entries[key]

    def __contains__(self, key):
        return key in self._entries

    def __len__(self):
        return len(self._entries)

    def __iter__(self):
        return iter(self._entries)

    def __reversed__(self):
        return reversed(self._entries)

    def __eq__(self, other):
        return self._entries == _plain(other) if isinstance(other, dict) else NotImplemented

    def __or__(self, other):
        return self.copy().__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other):
        if not isinstance(other, dict):
            return NotImplemented
        result = self.copy()
        result._entries = _plain(other) | self._entries
        return result

    def __ior__(self, other):
        self.update(other)
        return self

    def __copy__(self):
        return self.copy()

    def copy(self):
        return type(self)(self)

    def get(self, key, default=None, /):
        return self._entries.get(key, default)

    def setdefault(self, key, default=None):
        return self._entries.setdefault(key, default)

    def pop(self, key, default=_MISSING):
        return self._entries.pop(key) if default is _MISSING else self._entries.pop(key, default)

    def popitem(self):
        return self._entries.popitem()

    def clear(self):
        self._entries.clear()

    def update(self, source=(), /, **entries):
        self._entries.update(_plain(source), **entries)

    def keys(self):
        return self._entries.keys()

    def values(self):
        return self._entries.values()

    def items(self):
        return self._entries.items()


class defaultdict(_Dict):
    """A dict that gives a missing key the value of `default_factory()`."""

    def __init__(self, default_factory=None, /, *source, **entries):
        if default_factory is not None and not callable(default_factory):
            raise TypeError("the first argument of defaultdict() must be callable or None")
        self.default_factory = default_factory
        self._entries = dict(*source, **entries)

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def copy(self):
        """A new dict with the same entries and factory."""
        return type(self)(self.default_factory, self._entries)

    def __repr__(self):
        return f"{type(self).__name__}({self.default_factory!r}, {self._entries!r})"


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

    def update(self, source=(), /, **entries):
        """Assigns entries, given as they are to `dict`."""
        for key, value in dict(source, **entries).items():
            self[key] = value

    def move_to_end(self, key, last=True):
        """Makes the key the last one, or the first."""
        entries = self._entries
        value = entries.pop(key)
        if last:
            entries[key] = value
        else:
            reordered = {key: value} | entries
            entries.clear()
            entries.update(reordered)

    def popitem(self, last=True):
        """Removes the last entry, or the first, and returns its key and value."""
        if last or not self._entries:
            return self._entries.popitem()
        key = next(iter(self._entries))
        return key, self._entries.pop(key)

    def keys(self):
        """A view of the keys."""
        return _OrderedView(self._entries.keys())

    def values(self):
        """A view of the values."""
        return _OrderedView(self._entries.values())

    def items(self):
        """A view of the pairs of key and value."""
        return _OrderedView(self._entries.items())

    def __eq__(self, other):
        same = super().__eq__(other)
        return same and list(self) == list(other) if isinstance(other, OrderedDict) else same

    def __repr__(self):
        return f"{type(self).__name__}({list(self._entries.items()) or ''})"


def _combination(combine):
    """An operator between counters and its in-place form. Both keep only positive counts."""

    def counts(counter, other):
        pairs = [(key, combine(counter[key], other[key])) for key in counter._entries | _plain(other)]
        return {key: count for key, count in pairs if count > 0}

    def operator(self, other):
        return Counter(counts(self, other)) if isinstance(other, Counter) else NotImplemented

    def in_place(self, other):
        combined = counts(self, Counter(other))
        self._entries.clear()
        self._entries.update(combined)
        return self

    return operator, in_place


class Counter(_Dict):
    """A dict from each item to how often it occurs, in which a missing item counts as 0."""

    def __init__(self, iterable=None, /, **counts):
        self._entries = {}
        self.update(iterable, **counts)

    @classmethod
    def fromkeys(cls, iterable, v=None):
        """Fails, since it is unclear what the counts would be."""
        raise NotImplementedError("Counter.fromkeys() is undefined; use Counter(iterable)")

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self._entries.pop(key, None)

    def update(self, iterable=None, /, **counts):
        """Adds the items of an iterable, or the counts of a mapping."""
        entries = self._entries
        if hasattr(iterable, "keys"):
            was_empty = not entries
            for key, count in iterable.items():
                entries[key] = count if was_empty else count + entries.get(key, 0)
        elif iterable is not None:
            for key in iterable:
                entries[key] = entries.get(key, 0) + 1
        if counts:
            self.update(counts)

    def subtract(self, iterable=None, /, **counts):
        """Takes away the items of an iterable, or the counts of a mapping."""
        for key, count in Counter(iterable, **counts).items():
            self[key] -= count

    def most_common(self, n=None):
        """The `n` commonest items with their counts, or all, from the commonest down."""
        ranked = sorted(self._entries.items(), key=lambda entry: entry[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self):
        """An iterator that repeats each item as often as it is counted."""
        return chain.from_iterable(starmap(repeat, self._entries.items()))

    def total(self):
        """The sum of the counts."""
        return sum(self._entries.values())

    __add__, __iadd__ = _combination(lambda a, b: a + b)
    __sub__, __isub__ = _combination(lambda a, b: a - b)
    __ior__ = _combination(max)[1]
    __and__, __iand__ = _combination(min)

    def __or__(self, other):
        if isinstance(other, Counter):
            return Counter(self).__ior__(other)
        return self._entries | other if isinstance(other, dict) else NotImplemented

    def __ror__(self, other):
        return other | self._entries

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
            entries = self._entries
        return f"{type(self).__name__}({entries or ''})"
