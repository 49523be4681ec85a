"""The gradient rules of `ufunc.reduce` and `ufunc.accumulate`. A ufunc with none is applied step by step.

In a reduction's `g` and `out`, each of `axes` has size 1. Forward mode calls its rule on the tangent, and sums
over those axes.
"""
import numpy as np


def ADD_REDUCE(g):
    return g


def ADD_ACCUMULATE(g, axis):
    return np.flip(np.flip(g, axis).cumsum(axis), axis)


def ADD_ACCUMULATE_forward(t, axis):
    return t.cumsum(axis)


def _products_before(x):
    """Along the last axis, the product of the elements before each."""
    return np.concatenate([np.ones_like(x[..., :1]), x[..., :-1].cumprod(-1)], -1)


def MULTIPLY_REDUCE(g, x, axes):
    # Dividing the product by each element would fail at zeros.
    if x.size == 0:
        return None
    kept = x.ndim - len(axes)
    last = tuple(range(kept, x.ndim))
    moved = np.moveaxis(x, axes, last)
    rows = moved.reshape(moved.shape[:kept] + (-1,))
    others = _products_before(rows) * _products_before(rows[..., ::-1])[..., ::-1]
    return g * np.moveaxis(others.reshape(moved.shape), last, axes)


def MULTIPLY_ACCUMULATE(g, x, axis):
    # Solves total[i] = g[i] + x[i + 1] * total[i + 1] with a reach that doubles, and never divides.
    x, total = x.swapaxes(axis, -1), g.swapaxes(axis, -1).copy()
    factors, reach = x[..., 1:], 1
    while reach < x.shape[-1]:
        total[..., :-reach] += factors * total[..., reach:]
        factors = factors[..., :-reach] * factors[..., reach:]
        reach *= 2
    return (_products_before(x) * total).swapaxes(axis, -1)


def _shared_by_extremes(g, x, out, axes):
    is_extreme = x == out
    # The extreme of a row with a NaN equals nothing, and its gradient is NaN throughout.
    count = is_extreme.sum(axes, keepdims=True).astype(g.dtype)
    return np.where(is_extreme, g, 0) / count


MAXIMUM_REDUCE = _shared_by_extremes
MINIMUM_REDUCE = _shared_by_extremes


def _shared_by_extremes_that_exist(g, x, out, axes):
    is_extreme = x == out
    return np.where(is_extreme, g / np.maximum(is_extreme.sum(axes, keepdims=True), 1), 0)


FMAX_REDUCE = _shared_by_extremes_that_exist
FMIN_REDUCE = _shared_by_extremes_that_exist
LOGADDEXP_REDUCE = lambda g, x, out: g * np.exp(x - out)
LOGADDEXP2_REDUCE = lambda g, x, out: g * np.exp2(x - out)
