"""Reductions that skip NaN, and other reductions that are built from the native ones."""
import numpy as np
from numpy import _native


def ptp(a, axis=None, out=None, keepdims=False):
    """The largest element less the smallest.

    >>> ptp([4, 9, 2])
    np.int64(7)
    """
    return np.subtract(np.max(a, axis, keepdims=keepdims), np.min(a, axis, keepdims=keepdims), out)


def _cumulative(ufunc, x, axis, dtype, out, include_initial):
    x = np.atleast_1d(x)
    if axis is None and x.ndim > 1:
        raise ValueError("an array with more than one axis needs axis=")
    result = ufunc.accumulate(x, axis or 0, dtype, None if include_initial else out)
    if not include_initial:
        return result
    shape = list(result.shape)
    shape[axis or 0] = 1
    return np.concatenate((np.full(shape, ufunc.identity, result.dtype), result), axis or 0, out)


def cumulative_sum(x, /, *, axis=None, dtype=None, out=None, include_initial=False):
    """`cumsum`, which can start with the empty sum.

    >>> cumulative_sum([2, 3], include_initial=True)
    array([0, 2, 5])
    """
    return _cumulative(np.add, x, axis, dtype, out, include_initial)


def cumulative_prod(x, /, *, axis=None, dtype=None, out=None, include_initial=False):
    """`cumprod`, which can start with the empty product.

    >>> cumulative_prod([2, 3], include_initial=True)
    array([1, 2, 6])
    """
    return _cumulative(np.multiply, x, axis, dtype, out, include_initial)


def _without_nan(a, value):
    a = np.asarray(a)
    return np.where(np.isnan(a), value, a) if a.dtype.kind in "fc" else a


def nansum(a, axis=None, dtype=None, out=None, keepdims=False, initial=None, where=True):
    """`sum`, with NaN as zero.

    >>> nansum([2, nan, 3])
    np.float64(5.0)
    """
    return np.sum(_without_nan(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(a, axis=None, dtype=None, out=None, keepdims=False, initial=None, where=True):
    """`prod`, with NaN as one.

    >>> nanprod([2, nan, 3])
    np.float64(6.0)
    """
    return np.prod(_without_nan(a, 1), axis, dtype, out, keepdims, initial, where)


def nancumsum(a, axis=None, dtype=None, out=None):
    """`cumsum`, with NaN as zero.

    >>> nancumsum([2, nan, 3])
    array([2., 2., 5.])
    """
    return np.cumsum(_without_nan(a, 0), axis, dtype, out)


def nancumprod(a, axis=None, dtype=None, out=None):
    """`cumprod`, with NaN as one.

    >>> nancumprod([2, nan, 3])
    array([2., 2., 6.])
    """
    return np.cumprod(_without_nan(a, 1), axis, dtype, out)


def nanmax(a, axis=None, out=None, keepdims=False, initial=None, where=True):
    """The largest element that is not NaN.

    >>> nanmax([2, nan, 3])
    np.float64(3.0)
    """
    return np.fmax.reduce(a, axis, None, out, keepdims, initial, where)


def nanmin(a, axis=None, out=None, keepdims=False, initial=None, where=True):
    """The smallest element that is not NaN.

    >>> nanmin([2, nan, 3])
    np.float64(2.0)
    """
    return np.fmin.reduce(a, axis, None, out, keepdims, initial, where)


def _position(find, worst, a, axis, out, keepdims):
    if np.asarray(a).dtype.kind in "fc" and np.size(a) and np.isnan(a).all(axis).any():
        raise ValueError("a slice holds only NaN")
    return find(_without_nan(a, worst), axis, out, keepdims=keepdims)


def nanargmax(a, axis=None, out=None, *, keepdims=False):
    """The index of the largest element that is not NaN.

    >>> nanargmax([nan, 1, 2])
    np.int64(2)
    """
    return _position(np.argmax, -np.inf, a, axis, out, keepdims)


def nanargmin(a, axis=None, out=None, *, keepdims=False):
    """The index of the smallest element that is not NaN.

    >>> nanargmin([nan, 1, 2])
    np.int64(1)
    """
    return _position(np.argmin, np.inf, a, axis, out, keepdims)


def _counted(a, dtype, where):
    """The mask of the elements that count."""
    if np.asarray(a).dtype.kind not in "fc":
        return where
    if dtype is not None and np.dtype(dtype).kind not in "fc":
        raise TypeError("the dtype for floats with NaN must be a float too")
    return ~np.isnan(a) & where


def nanmean(a, axis=None, dtype=None, out=None, keepdims=False, *, where=True):
    """The mean of the elements that are not NaN.

    >>> nanmean([2, nan, 3])
    np.float64(2.5)
    """
    return _native.quietly(np.mean, a, axis, dtype, out, keepdims, where=_counted(a, dtype, where))


def nanvar(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=True, mean=None, correction=None):
    """The variance of the elements that are not NaN. It is NaN where too few are left.

    >>> nanvar([2, nan, 3])
    np.float64(0.25)
    """
    a, counted = np.asarray(a), _counted(a, dtype, where)
    options = dict(where=counted, mean=mean, correction=correction)
    result = _native.quietly(np.var, a, axis, dtype, out, ddof, keepdims, **options)
    if a.dtype.kind not in "fc":
        return result
    counts = np.broadcast_to(counted, a.shape).sum(axis, keepdims=keepdims)
    enough = counts > (ddof if correction is None else correction)
    return np.positive(np.where(enough, result, np.nan), out)


def nanstd(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=True, mean=None, correction=None):
    """The standard deviation of the elements that are not NaN.

    >>> nanstd([2, nan, 3])
    np.float64(0.5)
    """
    variance = nanvar(a, axis, dtype, out, ddof, keepdims, where=where, mean=mean, correction=correction)
    return np.sqrt(variance, out).astype(variance.dtype, copy=False)
