"""Medians, quantiles and weighted means."""
import math
import numpy as np
from numpy import _native

# Hyndman and Fan's plotting positions, for the methods that interpolate.
_PLOTTING = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (0.5, 0.5),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}


def _rows(a, axis):
    """The array with the reduced axes joined into a last one, and the shape that `keepdims` gives."""
    if axis is None:
        return a.ravel(), (1,) * a.ndim
    axes = _native.axes(axis, a.ndim)
    others = [each for each in range(a.ndim) if each not in axes]
    shape = [a.shape[each] for each in others] + [math.prod(a.shape[each] for each in axes)]
    kept = tuple(1 if each in axes else n for each, n in enumerate(a.shape))
    return a.transpose(others + list(axes)).reshape(shape), kept


def _deliver(result, shape, out):
    if shape is not None:
        result = np.asarray(result).reshape(shape)
    if out is None:
        return result[()] if result.ndim == 0 and shape is None else result
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    np.copyto(out, result)
    return out


def _keep_nan(result, ordered):
    """NaN for each row that has one, which ordering has put last."""
    if ordered.dtype.kind not in "fcmM" or ordered.size == 0:
        return result
    last = ordered[..., -1]
    has_nan = np.isnan(last)
    return np.where(has_nan, last, result) if has_nan.any() else result


def _without_nan(rows, statistic, leading):
    """Applies `statistic` to the numbers in each row. Rows that have equally many go together."""
    if rows.ndim == 1 and (numbers := rows[rows == rows]).size:
        return statistic(numbers)
    flat = np.sort(rows).reshape(-1, rows.shape[-1])
    counts = np.count_nonzero(flat == flat, axis=1)
    result = None
    for count in np.unique(counts[counts > 0]):
        part = statistic(flat[counts == count, :count])
        if result is None:
            result = np.full(leading + counts.shape, np.nan, part.dtype if counts[0] else rows.dtype)
        result[..., counts == count] = part
    shape = leading + rows.shape[:-1]
    return np.full(shape, np.nan, rows.dtype) if result is None else result.reshape(shape)


def _middle(rows):
    count = rows.shape[-1]
    low, high = (count - 1) // 2, count // 2
    rows = np.partition(rows, [low, high, -1] if rows.dtype.kind in "fcmM" else [low, high])
    return _keep_nan(rows[..., low : high + 1].mean(axis=-1), rows)


def median(a, axis=None, out=None, overwrite_input=False, keepdims=False):
    """The middle element in order, or the mean of the middle two, along some axes or all.

    >>> np.median([7, 1, 4, 2])
    np.float64(3.0)
    """
    rows, kept = _rows(np.asarray(a), axis)
    return _deliver(_middle(rows), kept if keepdims else None, out)


def nanmedian(a, axis=None, out=None, overwrite_input=False, keepdims=False):
    """The median of the elements that are not NaN.

    >>> np.nanmedian([7, np.nan, 1])
    np.float64(4.0)
    """
    a = np.asarray(a)
    if a.size == 0:
        return np.nanmean(a, axis, out=out, keepdims=keepdims)
    rows, kept = _rows(a, axis)
    medians = _without_nan(rows, _middle, ()) if np.isnan(a).any() else _middle(rows)
    return _deliver(medians, kept if keepdims else None, out)


def _position(count, q, method):
    """Where each quantile lies among `count` ordered elements. Integers need no interpolation."""
    if method in _PLOTTING:
        alpha, beta = _PLOTTING[method]
        return count * q + (alpha + q * (1 - alpha - beta)) - 1
    even = (count - 1) * q
    if method == "linear":
        return even
    if method == "midpoint":
        return 0.5 * (np.floor(even) + np.ceil(even))
    if method == "averaged_inverted_cdf":
        return count * q - 1
    if method == "inverted_cdf":
        position = np.ceil(count * q - 1)
    elif method == "closest_observation":
        position = np.rint(count * q) - 1
    elif method in ("lower", "higher", "nearest"):
        position = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}[method](even)
    else:
        raise ValueError(f"{method!r} is not a method of estimating quantiles")
    return np.maximum(position, 0).astype(int)


def _entries(rows, indices):
    return np.moveaxis(rows, -1, 0)[indices]


def _estimate(rows, q, method, is_weak):
    count = rows.shape[-1]
    position = np.asarray(_position(count, q, method))
    if position.dtype.kind != "f" and (method in _PLOTTING or method == "averaged_inverted_cdf"):
        position = position.astype(float)
    whole = np.floor(position)
    low = np.clip(whole, 0, max(count - 1, 0)).astype(int)
    high = low if position.dtype.kind != "f" else np.clip(whole + 1, 0, max(count - 1, 0)).astype(int)
    rows = np.partition(rows, np.concatenate((low.ravel(), high.ravel(), [-1])))
    result = _entries(rows, low)
    if position.dtype.kind == "f":
        share, above = position - whole, _entries(rows, high)
        if method == "averaged_inverted_cdf":
            share = np.where(share == 0, 0.5, 1).astype(share.dtype)
        share = float(share) if is_weak else share.reshape(q.shape + (1,) * (rows.ndim - 1))
        gap = above - result
        # Starting from the nearer end makes both ends exact.
        result = np.where(share < 0.5, result + gap * share, above - gap * (1 - share))
    return _keep_nan(result, rows)


def _fitted_weights(weights, a, axis):
    """Weights of the array's shape, or of the shape of its reduced axes, made to broadcast against it."""
    weights = np.asarray(weights)
    if weights.shape == a.shape:
        return weights
    if axis is None:
        raise TypeError("weights that differ from the array in shape need an axis")
    axes = _native.axes(axis, a.ndim)
    if weights.shape != tuple(a.shape[each] for each in axes):
        raise ValueError(f"weights of shape {weights.shape} do not fit axis {axis} of shape {a.shape}")
    return weights.transpose(np.argsort(axes)).reshape([n if each in axes else 1 for each, n in enumerate(a.shape)])


def _weighted_estimate(rows, weights, q, skips_nan):
    order = rows.argsort()
    rows, weights = np.take_along_axis(rows, order, -1), np.take_along_axis(weights, order, -1)
    if skips_nan:
        weights = np.where(np.isnan(rows) & ~np.isnan(rows[..., :1]), 0, weights)
    shares = weights.cumsum(axis=-1, dtype=float)
    shares = shares / shares[..., -1:]
    if np.isnan(shares[..., -1]).any():
        raise ValueError("weights must be finite and not all zero")
    if q.dtype.kind == "f":
        shares = shares.astype(q.dtype)
    result = np.empty(q.shape + rows.shape[:-1], rows.dtype)
    for at in np.ndindex(q.shape):
        passed = ((shares < q[at]) | (shares == 0)).sum(axis=-1, keepdims=True)
        result[at] = np.take_along_axis(rows, np.minimum(passed, rows.shape[-1] - 1), -1)[..., 0]
    return result if skips_nan else _keep_nan(result, rows)


def _quantile(a, q, whole, axis, out, method, keepdims, weights, skips_nan):
    a, is_weak = np.asarray(a), type(q) in (int, float)
    if a.dtype.kind == "c":
        raise TypeError("complex numbers have no quantiles")
    q = np.asarray(q if whole == 1 else np.true_divide(q, whole))
    if q.ndim > 2 or not ((q >= 0) & (q <= 1)).all():
        raise ValueError(f"q must be from 0 to {whole}, with at most two axes")
    if skips_nan and a.size == 0:
        return np.nanmean(a, axis, out=out, keepdims=keepdims)
    rows, kept = _rows(a, axis)
    if weights is not None:
        if method != "inverted_cdf":
            raise ValueError("weights need method='inverted_cdf'")
        weights = _fitted_weights(weights, a, axis)
        if (weights < 0).any():
            raise ValueError("weights cannot be negative")
        result = _weighted_estimate(rows, _rows(np.broadcast_to(weights, a.shape), axis)[0], q, skips_nan)
    elif skips_nan and np.isnan(a).any():
        result = _without_nan(rows, lambda numbers: _estimate(numbers, q, method, is_weak), q.shape)
    else:
        result = _estimate(rows, q, method, is_weak)
    return _deliver(result, q.shape + kept if keepdims else None, out)


def quantile(a, q, axis=None, out=None, overwrite_input=False, method="linear", keepdims=False, *, weights=None):
    """The value below which a share `q` of the elements lie. `method` says what to do between elements.

    >>> np.quantile([1, 2, 3, 5], [0.5, 1])
    array([2.5, 5. ])
    """
    return _quantile(a, q, 1, axis, out, method, keepdims, weights, False)


def percentile(a, q, axis=None, out=None, overwrite_input=False, method="linear", keepdims=False, *, weights=None):
    """`quantile`, with `q` from 0 to 100.

    >>> np.percentile([1, 2, 3, 5], 50)
    np.float64(2.5)
    """
    return _quantile(a, q, 100, axis, out, method, keepdims, weights, False)


def nanquantile(a, q, axis=None, out=None, overwrite_input=False, method="linear", keepdims=False, *, weights=None):
    """The quantiles of the elements that are not NaN.

    >>> np.nanquantile([1, np.nan, 3], 0.25)
    np.float64(1.5)
    """
    return _quantile(a, q, 1, axis, out, method, keepdims, weights, True)


def nanpercentile(a, q, axis=None, out=None, overwrite_input=False, method="linear", keepdims=False, *, weights=None):
    """The percentiles of the elements that are not NaN.

    >>> np.nanpercentile([1, np.nan, 3], 25)
    np.float64(1.5)
    """
    return _quantile(a, q, 100, axis, out, method, keepdims, weights, True)


def average(a, axis=None, weights=None, returned=False, *, keepdims=False):
    """The mean, in which each element counts by its weight. `returned` adds the sum of the weights.

    >>> np.average([1, 4], weights=[2, 1])
    np.float64(2.0)
    """
    a = np.asarray(a)
    if weights is None:
        mean = a.mean(axis, keepdims=keepdims)
        total = mean.dtype.type(a.size / mean.size)
    else:
        weights = _fitted_weights(weights, a, axis)
        dtype = np.result_type(a, weights, a.dtype if a.dtype.kind in "fc" else float)
        total = weights.sum(axis, dtype, keepdims=keepdims)
        if np.any(total == 0):
            raise ZeroDivisionError("the weights sum to zero")
        mean = np.multiply(a, weights, dtype=dtype).sum(axis, keepdims=keepdims) / total
    if not returned:
        return mean
    return mean, total if total.shape == mean.shape else np.broadcast_to(total, mean.shape).copy()
