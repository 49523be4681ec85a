"""The iterators that share one source among several readers."""

_MISSING = object()


class groupby:
    """An iterator over pairs of a key and an iterator over the next run of items with that key."""

    def __init__(self, iterable, key=None):
        self._source, self._key_of = iter(iterable), key
        self._item = self._key = self._group_key = _MISSING
        self._group = None

    def __iter__(self):
        return self

    def __next__(self):
        self._group = group = object()
        while self._item is _MISSING or self._is_in_group():
            if not self._advance():
                raise StopIteration
        self._group_key = self._key
        return self._key, self._members(group)

    def _advance(self):
        for item in self._source:
            self._item, self._key = item, item if self._key_of is None else self._key_of(item)
            return True
        return False

    def _is_in_group(self):
        return self._group_key is not _MISSING and self._key in (self._group_key,)

    def _members(self, group):
        while self._group is group and (self._item is not _MISSING or self._advance()) and self._is_in_group():
            item, self._item = self._item, _MISSING
            yield item


def _branch(source, link):
    # A link is empty, or an item and the next link. Those that every branch has passed are freed.
    while True:
        if not link:
            item = next(source, _MISSING)
            if item is _MISSING:
                return
            link += item, []
        item, link = link
        yield item


def tee(iterable, n=2, /):
    """A tuple of `n` independent iterators over the same items."""
    if n < 0:
        raise ValueError("tee() needs a count that is not negative")
    source, first = iter(iterable), []
    return tuple([_branch(source, first) for _ in range(n)])
