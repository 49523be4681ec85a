"""Binary search in sorted lists."""


def _search(a, x, lo, hi, key, after_equals):
    if lo < 0:
        raise ValueError("lo must be non-negative")
    if hi is None:
        hi = len(a)
    while lo < hi:
        middle = (lo + hi) // 2
        item = a[middle] if key is None else key(a[middle])
        if not x < item if after_equals else item < x:
            lo = middle + 1
        else:
            hi = middle
    return int(lo)


def bisect_left(a, x, lo=0, hi=None, *, key=None):
    """The index at which `x` belongs in the sorted `a`, before any equal items."""
    return _search(a, x, lo, hi, key, False)


def bisect_right(a, x, lo=0, hi=None, *, key=None):
    """The index at which `x` belongs in the sorted `a`, after any equal items."""
    return _search(a, x, lo, hi, key, True)


def insort_left(a, x, lo=0, hi=None, *, key=None):
    """Inserts `x` into the sorted `a`, before any equal items."""
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


def insort_right(a, x, lo=0, hi=None, *, key=None):
    """Inserts `x` into the sorted `a`, after any equal items."""
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)


bisect = bisect_right
insort = insort_right
