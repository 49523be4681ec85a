"""Filters that choose among the elements of a sliding footprint, or hand them to a function."""
import operator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import _filters
from scipy.ndimage._support import checked_axes, checked_axis, delivered, for_each_axis, padded, placed
from scipy.ndimage._support import reduce_footprint


def _prepared(input, size, footprint, origin, axes):
    """The input, the footprint with all its axes, and the margins that those need."""
    x = np.asarray(input)
    if x.dtype.kind == "c":
        raise TypeError("Complex type not supported")
    axes = checked_axes(axes, x.ndim)
    if footprint is None and size is None:
        raise RuntimeError("no footprint or filter size provided")
    footprint = np.ones(for_each_axis(size, len(axes)), bool) if footprint is None else np.asarray(footprint, bool)
    footprint, widths = placed(footprint, origin, axes, x.ndim)
    if not footprint.any():
        raise ValueError("All-zero footprint is not supported.")
    return x, footprint, widths


def _extreme(combine, x, footprint, widths, mode, cval):
    if x.size == 0:
        return x
    fits = x.dtype.kind == "f" or np.asarray(cval).astype(x.dtype) == cval
    for axis, mode in zip(widths, for_each_axis(mode, len(widths))):
        x = padded(x, {axis: widths[axis]}, mode, cval, None if fits else float)
    return reduce_footprint(combine, x, footprint)


def minimum_filter(input, size=None, footprint=None, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """The least element in a box of `size`, or in a `footprint`, about each one. See `correlate` for the modes.

    >>> from scipy import ndimage; ndimage.minimum_filter([3, 1, 4, 5, 9], 3)
    array([1, 1, 1, 4, 5])
    """
    x, *window = _prepared(input, size, footprint, origin, axes)
    return delivered(np.ascontiguousarray(_extreme(np.minimum, x, *window, mode, cval)), output, x)


def maximum_filter(input, size=None, footprint=None, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """The greatest element in a box of `size`, or in a `footprint`, about each one. See `correlate` for the modes.

    >>> from scipy import ndimage; ndimage.maximum_filter([3, 1, 4, 5, 9], 3)
    array([3, 4, 5, 9, 9])
    """
    x, *window = _prepared(input, size, footprint, origin, axes)
    return delivered(np.ascontiguousarray(_extreme(np.maximum, x, *window, mode, cval)), output, x)


def minimum_filter1d(input, size, axis=-1, output=None, mode="reflect", cval=0.0, origin=0):
    """`minimum_filter` along one axis.

    >>> from scipy import ndimage; ndimage.minimum_filter1d([[3, 1, 4, 5]], 3)
    array([[1, 1, 1, 4]])
    """
    return minimum_filter(input, size, None, output, mode, cval, origin, axes=checked_axis(axis, np.ndim(input)))


def maximum_filter1d(input, size, axis=-1, output=None, mode="reflect", cval=0.0, origin=0):
    """`maximum_filter` along one axis.

    >>> from scipy import ndimage; ndimage.maximum_filter1d([[3, 1, 4, 5]], 3)
    array([[3, 4, 5, 5]])
    """
    return maximum_filter(input, size, None, output, mode, cval, origin, axes=checked_axis(axis, np.ndim(input)))


def _ranked(rank_among, input, size, footprint, output, mode, cval, origin, axes):
    x, footprint, widths = _prepared(input, size, footprint, origin, axes)
    count = int(footprint.sum())
    rank = rank_among(count)
    if not -count <= rank < count:
        raise RuntimeError("rank not within filter footprint size")
    if x.size == 0:
        return delivered(x, output, x)
    if x.dtype.kind not in "iu" or max(-int(x.min()), int(x.max())) <= 2**53:
        source = padded(x, widths, mode, cval, float)
        return delivered(_filters.rank_windows(source, footprint, rank % count), output, x)
    # Integers that no float can hold go by their order.
    source = padded(x, widths, mode, cval)
    values, order = np.unique(source, return_inverse=True)
    return delivered(values[_filters.rank_windows(order, footprint, rank % count).astype(int)], output, x)


def rank_filter(input, rank, size=None, footprint=None, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """The element that would have the index `rank` if those about each one were sorted. See `minimum_filter`.

    >>> from scipy import ndimage; ndimage.rank_filter([3, 1, 4, 5, 9], -2, 3)
    array([3, 3, 4, 5, 9])
    """
    return _ranked(lambda count: operator.index(rank), input, size, footprint, output, mode, cval, origin, axes)


def median_filter(input, size=None, footprint=None, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """The middle one of the elements about each one, or the upper of the middle two. See `minimum_filter`.

    >>> from scipy import ndimage; ndimage.median_filter([3, 1, 40, 5, 9], 3)
    array([3, 3, 5, 9, 9])
    """
    return _ranked(lambda count: count // 2, input, size, footprint, output, mode, cval, origin, axes)


def percentile_filter(input, percentile, size=None, footprint=None, output=None, mode="reflect", cval=0.0, origin=0, *,
                      axes=None):
    """`rank_filter` with the rank as a percentage.

    >>> from scipy import ndimage; ndimage.percentile_filter([3, 1, 4, 5, 9], 100, 3)
    array([3, 4, 5, 9, 9])
    """
    if not -100 <= percentile <= 100:
        raise RuntimeError("invalid percentile")
    share = percentile + 100 if percentile < 0 else percentile
    rank_among = lambda count: min(int(count * share / 100), count - 1)
    return _ranked(rank_among, input, size, footprint, output, mode, cval, origin, axes)


def generic_filter(input, function, size=None, footprint=None, output=None, mode="reflect", cval=0.0, origin=0,
                   extra_arguments=(), extra_keywords=None, *, axes=None):
    """What `function` makes of the elements about each one, which it gets as a vector of floats. See `minimum_filter`.

    >>> from scipy import ndimage; ndimage.generic_filter([3, 1, 4, 5, 9], ptp, 3)
    array([2, 3, 4, 5, 4])
    """
    x, footprint, widths = _prepared(input, size, footprint, origin, axes)
    call = function
    if extra_arguments or extra_keywords:
        call = lambda values: function(values, *extra_arguments, **(extra_keywords or {}))
    results = np.zeros(x.shape)
    if x.size:
        windows = sliding_window_view(padded(x, widths, mode, cval, float), footprint.shape)
        for row in np.ndindex(x.shape[:-1]):
            results[row] = [call(values) for values in np.ascontiguousarray(windows[row][:, footprint])]
    return delivered(results, output, x)
