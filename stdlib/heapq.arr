"""The functions of `heapq` that work on any iterable."""


def nsmallest(n, iterable, key=None):
    """A list of the `n` least items, ascending."""
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest(n, iterable, key=None):
    """A list of the `n` greatest items, descending."""
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


class _Descending:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        return other.rank < self.rank

    def __eq__(self, other):
        return self.rank == other.rank


def merge(*iterables, key=None, reverse=False):
    """An iterator over the items of several sorted iterables, in one sorted order."""
    from heapq import heappop, heappush

    heads = []

    def take_head(number, source):
        for item in source:
            rank = item if key is None else key(item)
            return heappush(heads, (_Descending(rank) if reverse else rank, number, item, source))

    for number, iterable in enumerate(iterables):
        take_head(number, iter(iterable))
    while heads:
        _, number, item, source = heappop(heads)
        yield item
        take_head(number, source)
