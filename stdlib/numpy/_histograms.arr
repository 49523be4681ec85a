"""Counting values in bins."""
import math
import operator
import numpy as np
from numpy import _native


def _spread(x):
    return float(x.max().item() - x.min().item())


def _doane(x, limits):
    if x.size <= 2 or not x.std() > 0:
        return 0.0
    skew = (((x - x.mean()) / x.std()) ** 3).mean()
    error = math.sqrt(6 * (x.size - 2) / ((x.size + 1) * (x.size + 3)))
    return _spread(x) / (1 + math.log2(x.size) + np.log2(1 + abs(skew) / error))


def _stone(x, limits):
    """The width with the least cross-validated squared error."""
    spread = _spread(x)
    if spread == 0:
        return 0.0

    def risk(bins):
        shares = histogram(x, bins, limits)[0] / x.size
        return (2 - (x.size + 1) * (shares @ shares)) / (spread / bins)

    return spread / min(range(1, max(100, math.isqrt(x.size)) + 1), key=risk)


def _auto(x, limits):
    fd, root, sturges = [_WIDTHS[rule](x, limits) for rule in ("fd", "sqrt", "sturges")]
    return min(max(fd, root / 2), sturges)


_WIDTHS = {
    "auto": _auto,
    "doane": _doane,
    "fd": lambda x, limits: 2.0 * np.subtract(*np.percentile(x, [75, 25])) * x.size ** (-1 / 3),
    "rice": lambda x, limits: _spread(x) / (2.0 * x.size ** (1 / 3)),
    "scott": lambda x, limits: (24.0 * math.pi**0.5 / x.size) ** (1 / 3) * x.std(),
    "sqrt": lambda x, limits: _spread(x) / math.sqrt(x.size),
    "stone": _stone,
    "sturges": lambda x, limits: _spread(x) / (math.log2(x.size) + 1),
}


def _limits(a, given):
    low, high = given if given is not None else (a.min(), a.max()) if a.size else (0, 1)
    if not (low <= high and np.isfinite(low) and np.isfinite(high)):
        raise ValueError(f"a histogram needs a finite, rising range, not {low} to {high}")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _flattened(a, weights):
    a = np.asarray(a)
    if weights is not None and np.shape(weights) != a.shape:
        raise ValueError(f"weights of shape {np.shape(weights)} do not fit values of shape {a.shape}")
    return (a.astype(np.uint8) if a.dtype == bool else a).ravel(), None if weights is None else np.ravel(weights)


def _count_by_rule(a, rule, limits, weights):
    if rule not in _WIDTHS:
        raise ValueError(f"{rule!r} is not a rule for bins; the rules are {', '.join(_WIDTHS)}")
    if weights is not None:
        raise TypeError("a rule for bins cannot use weights")
    low, high = _limits(a, limits)
    a = a[(a >= low) & (a <= high)]
    width = _WIDTHS[rule](a, (low, high)) if a.size else 0
    if not width:
        return 1
    return math.ceil(_spread(np.array([low, high])) / (max(width, 1) if a.dtype.kind in "iu" else width))


def _given_edges(bins):
    edges = np.asarray(bins)
    if edges.ndim != 1 or (edges[:-1] > edges[1:]).any():
        raise ValueError("the edges of bins must have one axis, and rise")
    return edges


def _bin_count(bins):
    if operator.index(bins) < 1:
        raise ValueError(f"there must be at least one bin, not {bins}")
    return operator.index(bins)


def _edges(a, bins, limits, weights):
    """The edges, and whether they are evenly spaced."""
    if isinstance(bins, str):
        bins = _count_by_rule(a, bins, limits, weights)
    if np.ndim(bins):
        return _given_edges(bins), False
    bins, (low, high) = _bin_count(bins), _limits(a, limits)
    dtype = np.result_type(low, high, a)
    edges = np.linspace(low, high, bins + 1, dtype=dtype if dtype.kind in "fc" else float)
    if (edges[:-1] >= edges[1:]).any():
        raise ValueError(f"the range from {low} to {high} is too narrow for {bins} bins")
    return edges, True


def histogram_bin_edges(a, bins=10, range=None, weights=None):
    """The edges that `histogram` would use.

    >>> np.histogram_bin_edges([0, 3], bins=3)
    array([0., 1., 2., 3.])
    """
    a, weights = _flattened(a, weights)
    return _edges(a, bins, range, weights)[0]


def _slots(x, edges):
    """The bin of each value, counted from 1. Slot 0 and the one after the last bin are outside."""
    return edges.searchsorted(x, "right") - (x == edges[-1])


def histogram(a, bins=10, range=None, density=None, weights=None):
    """How many values each bin has, and the edges. `bins` is a count, the edges, or a rule such as
    `'auto'`. A bin includes its left edge, and the last one also its right.

    >>> np.histogram([1, 2, 2, 3], bins=2)
    (array([1, 3]), array([1., 2., 3.]))
    """
    a, weights = _flattened(a, weights)
    edges, is_even = _edges(a, bins, range, weights)

    def tally(weights):
        if is_even:
            return _native.even_histogram(a.astype(edges.dtype, copy=False), edges, weights)
        return np.bincount(_slots(a, edges), weights, len(edges) + 1)[1:-1]

    if weights is None:
        counts = tally(None)
    elif weights.dtype.kind == "c":
        counts = (tally(weights.real) + 1j * tally(weights.imag)).astype(weights.dtype)
    elif weights.dtype.kind in "iu":
        # Sums of large integers would be rounded as floats.
        counts = np.zeros(len(edges) + 1, weights.dtype)
        np.add.at(counts, _slots(a, edges), weights)
        counts = counts[1:-1]
    else:
        counts = tally(weights).astype(weights.dtype)
    return counts / np.diff(edges).astype(float) / counts.sum() if density else counts, edges


def histogramdd(sample, bins=10, range=None, density=None, weights=None):
    """The counts of points in a grid of bins, and the edges along each axis. `sample` is an array
    with one point to a row, or a sequence with one coordinate to an entry.

    >>> np.histogramdd(np.array([[0, 0], [1, 1], [1, 1]]), bins=2)[0][1]
    array([0., 2.])
    """
    columns = sample.T if isinstance(sample, np.ndarray) and sample.ndim == 2 else np.atleast_2d(sample)
    bins = bins if np.iterable(bins) else [bins] * len(columns)
    limits = [None] * len(columns) if range is None else range
    if columns.ndim != 2 or not len(bins) == len(limits) == len(columns):
        raise ValueError(f"bins and range need one entry for each of the {len(columns)} coordinates")
    edges = [
        _given_edges(wanted) if np.ndim(wanted) else np.linspace(*_limits(column, given), _bin_count(wanted) + 1)
        for column, wanted, given in zip(columns, bins, limits)
    ]
    shape = [len(each) + 1 for each in edges]
    slots = np.ravel_multi_index([_slots(column, each) for column, each in zip(columns, edges)], shape)
    counts = np.bincount(slots, weights, math.prod(shape)).reshape(shape)[(slice(1, -1),) * len(shape)].astype(float)
    if density:
        total = counts.sum()
        for axis, each in enumerate(edges):
            counts = counts / np.diff(each).reshape((-1,) + (1,) * (len(shape) - 1 - axis))
        counts /= total
    return counts, edges


def histogram2d(x, y, bins=10, range=None, density=None, weights=None):
    """The counts of the points `(x, y)` in a grid of bins, with `x` along the first axis, and both edges.

    >>> np.histogram2d([0, 1, 1], [0, 1, 1], bins=2)[0][1]
    array([0., 2.])
    """
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} values, but y has {len(y)}")
    if np.iterable(bins) and len(bins) > 2:
        bins = [bins, bins]
    counts, edges = histogramdd([x, y], bins, range, density, weights)
    return counts, edges[0], edges[1]


def digitize(x, bins, right=False):
    """How many of the rising or falling edges `bins` each value has passed. A value that equals an edge
    goes with the larger values, or with `right`, the smaller.

    >>> np.digitize([0.5, 2, 9], [1, 2, 3])
    array([0, 2, 3])
    """
    x, bins, side = np.asarray(x), np.asarray(bins), "left" if right else "right"
    if "c" in (x.dtype.kind, bins.dtype.kind):
        raise TypeError("complex numbers cannot be put in bins")
    if bins.ndim == 1 and not (bins[1:] < bins[:-1]).any():
        return bins.searchsorted(x, side)
    if bins.ndim != 1 or (bins[1:] > bins[:-1]).any():
        raise ValueError("bins must have one axis, and only rise or only fall")
    return len(bins) - bins[::-1].searchsorted(x, side)
