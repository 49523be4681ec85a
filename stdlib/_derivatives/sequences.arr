"""The gradient rules of the primitives that sort, transform, count, correlate and interpolate."""
import numpy as np


def sort(g, x, out, axis):
    # Going by rank serves a partition too, whatever order it left.
    by_rank = np.take_along_axis(g, out.argsort(axis), axis)
    result = np.zeros(x.shape, g.dtype)
    np.put_along_axis(result, x.argsort(axis), by_rank, axis)
    return result


def sort_forward(t, x, out, axis):
    return sort(t, out, x, axis)


def _resized(g, shape, axis):
    """Undoes the cutting or padding of an axis."""
    if g.shape == shape:
        return g
    result = np.zeros(shape, g.dtype)
    common = (slice(None),) * axis + (slice(min(shape[axis], g.shape[axis])),)
    result[common] = g[common]
    return result


def fft(g, shape, axis, points, scale):
    return _resized(np.fft.fft(g, points, axis) * scale, shape, axis)


def ifft(g, shape, axis, points, scale):
    return _resized(np.fft.ifft(g, points, axis, "forward") * scale, shape, axis)


rfft = fft


def irfft(g, shape, axis, points, scale):
    # All but the first and the middle frequency stand for their mirror images too.
    frequencies = np.arange(points // 2 + 1).reshape((-1,) + (1,) * (g.ndim - 1 - axis))
    counts = np.where(2 * frequencies % points == 0, 1, 2).astype(g.dtype)
    return _resized(np.fft.rfft(g, points, axis).conj() * (counts * scale), shape, axis)


fft_forward = lambda t, shape, axis, points, scale: np.fft.fft(t, points, axis) * scale
ifft_forward = lambda t, shape, axis, points, scale: np.fft.ifft(t, points, axis, "forward") * scale
rfft_forward = lambda t, shape, axis, points, scale: np.fft.rfft(t, points, axis) * scale
irfft_forward = lambda t, shape, axis, points, scale: np.fft.irfft(t, points, axis, "forward") * scale


def _correlate_by_signal(g, y, shape, lead):
    return np.convolve(g, y)[lead : lead + shape[0]]


def _correlate_by_taps(g, x, shape, lead):
    padded = np.zeros(len(g) + shape[0] - 1, x.dtype)
    padded[lead : lead + len(x)] = x
    return np.correlate(padded, g.conj())


correlate = _correlate_by_signal, _correlate_by_taps
bincount = None, lambda g, x: g[x.astype(int)]


def _histogram_by_weights(g, x, y):
    bins = np.clip(y.searchsorted(x, "right") - 1, 0, len(g) - 1)
    return np.where((x >= y[0]) & (x <= y[-1]), g[bins], 0)


histogram = None, None, _histogram_by_weights


def _segments(x, xs):
    """The points before and after each of `x`, the width between them, and whether it lies between."""
    before = np.clip(xs.searchsorted(x, "right") - 1, 0, max(len(xs) - 2, 0))
    after = np.minimum(before + 1, len(xs) - 1)
    width = xs[after] - xs[before]
    is_inside = (x >= xs[0]) & (x <= xs[-1]) & (width > 0)
    return before, after, np.where(is_inside, width, 1), is_inside


def _spread_over_ends(g, x, xs):
    """Shares each `g` between the two ends of its segment, the nearer getting more."""
    before, after, width, is_inside = _segments(x, xs)
    g, along = np.where(is_inside, g, 0), np.where(is_inside, x - xs[before], 0) / width
    total = lambda ends, shares: np.bincount(ends.ravel(), shares.ravel(), len(xs))
    return total(before, g * (1 - along)) + total(after, g * along)


def _interp_by_x(g, x, y, z):
    before, after, width, is_inside = _segments(x, y)
    return np.where(is_inside, g * (z[after] - z[before]) / width, 0)


def _interp_by_xp(g, x, y, z):
    return -_spread_over_ends(_interp_by_x(g, x, y, z), x, y)


def _interp_by_fp(g, x, y, has_left, has_right):
    result = _spread_over_ends(g, x, y).astype(float)
    is_left, is_right = x < y[0], x > y[-1]
    takes_last = ~(_segments(x, y)[3] | is_left) & ~(is_right & has_right)
    result[0] += np.sum(np.where(is_left & (not has_left), g, 0))
    result[-1] += np.sum(np.where(takes_last, g, 0))
    return result


interp = _interp_by_x, _interp_by_xp, _interp_by_fp
