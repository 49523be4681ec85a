"""Weighted sums over sliding windows."""
import math

import numpy as np
from numpy import _gradient
from scipy import _filters
from scipy.ndimage._support import along, checked_axes, checked_axis, delivered, for_each_axis, lying_along, margins
from scipy.ndimage._support import output_dtype, padded, placed


def _weighed(x, weights, widths, mode, cval, skips_zeros=False):
    dtype = np.result_type(x, weights, float)
    if x.size == 0:
        return x.astype(dtype)
    if x.shape[-1] < 16 < x.size // 64 and list(widths) == [x.ndim - 1] and weights.size > 1:
        # Native code goes along the last axis, so a short one, such as that of colours, is moved to the front.
        first = _weighed(np.moveaxis(x, -1, 0), weights.T, {0: widths[x.ndim - 1]}, mode, cval, skips_zeros)
        return np.ascontiguousarray(np.moveaxis(first, 0, -1))
    return _filters.weigh_windows(padded(x, widths, mode, cval, dtype), weights, skips_zeros)


def _filter(input, weights, output, mode, cval, origin, axes, is_reversed):
    x, weights = np.asarray(input), np.asarray(weights)
    weights, widths = placed(weights, origin, checked_axes(axes, x.ndim), x.ndim, is_reversed)
    return delivered(_weighed(x, weights if is_reversed else weights.conj(), widths, mode, cval, True), output, x)


def correlate(input, weights, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """The sum of `weights` times the elements about each one, in the input's dtype unless `output` gives another.

    `mode` says what lies before `a b c`: `'reflect'` has `c b a`, `'mirror'` has `c b`, `'nearest'` has `a a a`,
    `'wrap'` has `a b c`, and `'constant'` has `cval`. A positive `origin` moves the window back.

    >>> from scipy import ndimage; ndimage.correlate([1, 2, 3], [1, 0, 10])
    array([21, 31, 32])
    """
    return _filter(input, weights, output, mode, cval, origin, axes, False)


def convolve(input, weights, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """`correlate` with the weights reversed.

    >>> from scipy import ndimage; ndimage.convolve([1, 2, 3], [1, 0, 10])
    array([12, 13, 23])
    """
    return _filter(input, weights, output, mode, cval, origin, axes, True)


def _filter1d(input, weights, axis, output, mode, cval, origin, is_reversed):
    x = np.asarray(input)
    axis, weights = checked_axis(axis, x.ndim), np.asarray(weights)
    if weights.ndim != 1 or weights.size == 0:
        raise RuntimeError("the weights must be a vector that is not empty")
    widths = {axis: margins(len(weights), origin)[:: -1 if is_reversed else 1]}
    weights = lying_along(weights[::-1] if is_reversed else weights.conj(), axis, x.ndim)
    return delivered(_weighed(x, weights, widths, mode, cval), output, x)


def correlate1d(input, weights, axis=-1, output=None, mode="reflect", cval=0.0, origin=0):
    """`correlate` along one axis.

    >>> from scipy import ndimage; ndimage.correlate1d([[1, 2, 3]], [1, 0, 10])
    array([[21, 31, 32]])
    """
    return _filter1d(input, weights, axis, output, mode, cval, origin, False)


def convolve1d(input, weights, axis=-1, output=None, mode="reflect", cval=0.0, origin=0):
    """`convolve` along one axis.

    >>> from scipy import ndimage; ndimage.convolve1d([[1, 2, 3]], [1, 0, 10])
    array([[12, 13, 23]])
    """
    return _filter1d(input, weights, axis, output, mode, cval, origin, True)


def _bell(sigma, order, radius):
    """A sampled Gaussian that sums to 1, times the polynomial that makes it a derivative."""
    lags = np.arange(-radius, radius + 1)
    exponents = -0.5 / (sigma * sigma) * lags**2
    # The last bit decides whether a level stretch of integers keeps its value, and `math` rounds best.
    bell = np.exp(exponents) if _gradient.is_traced(exponents) else np.array([math.exp(x) for x in exponents.tolist()])
    lower, factor = 0, 1
    for degree in range(order):
        lower, factor = factor, -(lags * factor + degree * lower) / (sigma * sigma)
    return factor * (bell / bell.sum())


def gaussian_filter1d(input, sigma, axis=-1, order=0, output=None, mode="reflect", cval=0.0, truncate=4.0, *,
                      radius=None):
    """`gaussian_filter` along one axis.

    >>> from scipy import ndimage; ndimage.gaussian_filter1d([0.0, 0, 1, 0, 0], 0.5).round(3)
    array([0.   , 0.106, 0.787, 0.106, 0.   ])
    """
    radius = int(truncate * sigma + 0.5) if radius is None else radius
    if order < 0 or not isinstance(radius, (int, np.integer)) or radius < 0:
        raise ValueError("the order and the radius must be integers that are not negative")
    return convolve1d(input, _bell(sigma * 1.0, order, radius), axis, output, mode, cval)


def gaussian_filter(input, sigma, order=0, output=None, mode="reflect", cval=0.0, truncate=4.0, *, radius=None,
                    axes=None):
    """A blur by a Gaussian, or by its derivative of some `order`, that ends at `truncate` times `sigma`.

    `sigma`, `order`, `mode` and `radius` may differ from axis to axis. See `correlate` for the modes.

    >>> from scipy import ndimage; ndimage.gaussian_filter(eye(3), 1)[0].round(3)
    array([0.502, 0.329, 0.168])
    """
    x = y = np.asarray(input)
    axes = checked_axes(axes, x.ndim)
    settings = [for_each_axis(setting, len(axes)) for setting in (sigma, order, mode, radius)]
    for axis, sigma, order, mode, radius in zip(axes, *settings):
        if sigma > 1e-15:
            y = gaussian_filter1d(y, sigma, axis, order, output_dtype(output, x), mode, cval, truncate, radius=radius)
    return delivered(y, output, x)


def uniform_filter1d(input, size, axis=-1, output=None, mode="reflect", cval=0.0, origin=0):
    """`uniform_filter` along one axis.

    >>> from scipy import ndimage; ndimage.uniform_filter1d([0.0, 3, 6], 3)
    array([1., 3., 5.])
    """
    x = np.asarray(input)
    axis = checked_axis(axis, x.ndim)
    if size < 1:
        raise RuntimeError("incorrect filter size")
    widths = {axis: margins(size, origin)}
    if size < 24 or x.size == 0:
        total = _weighed(x, lying_along(np.ones(size), axis, x.ndim), widths, mode, cval)
    else:
        before, after = widths[axis]
        running = np.cumsum(padded(x, {axis: (before + 1, after)}, mode, cval, np.result_type(x, float)), axis)
        total = along(running, axis, size) - along(running, axis, 0, -size)
    return delivered(total / size, output, x)


def uniform_filter(input, size=3, output=None, mode="reflect", cval=0.0, origin=0, *, axes=None):
    """The mean in a box about each element. See `correlate` for the modes.

    >>> from scipy import ndimage; ndimage.uniform_filter(9 * eye(3))[1]
    array([3., 3., 3.])
    """
    x = y = np.asarray(input)
    axes = checked_axes(axes, x.ndim)
    for axis, size, mode, origin in zip(axes, *[for_each_axis(each, len(axes)) for each in (size, mode, origin)]):
        if size > 1:
            y = uniform_filter1d(y, int(size), axis, output_dtype(output, x), mode, cval, origin)
    return delivered(y, output, x)


def _edges(input, smoothing, axis, output, mode, cval):
    x = np.asarray(input)
    axis = checked_axis(axis, x.ndim)
    modes = for_each_axis(mode, x.ndim)
    y = correlate1d(x, [-1, 0, 1], axis, output_dtype(output, x), modes[axis], cval)
    for other in range(x.ndim):
        if other != axis:
            y = correlate1d(y, smoothing, other, None, modes[other], cval)
    return delivered(y, output, x)


def sobel(input, axis=-1, output=None, mode="reflect", cval=0.0):
    """The central difference along an axis, smoothed by `[1, 2, 1]` along the others.

    >>> from scipy import ndimage; ndimage.sobel([[0, 0, 1, 1]])
    array([[0, 4, 4, 0]])
    """
    return _edges(input, [1, 2, 1], axis, output, mode, cval)


def prewitt(input, axis=-1, output=None, mode="reflect", cval=0.0):
    """The central difference along an axis, smoothed by `[1, 1, 1]` along the others.

    >>> from scipy import ndimage; ndimage.prewitt([[0, 0, 1, 1]])
    array([[0, 3, 3, 0]])
    """
    return _edges(input, [1, 1, 1], axis, output, mode, cval)


def laplace(input, output=None, mode="reflect", cval=0.0, *, axes=None):
    """The sum of the second differences along the axes.

    >>> from scipy import ndimage; ndimage.laplace([0, 1, 4, 9])
    array([ 1,  2,  2, -5])
    """
    x = np.asarray(input)
    axes = checked_axes(axes, x.ndim)
    dtype = output_dtype(output, x)
    modes = for_each_axis(mode, len(axes))
    terms = [correlate1d(x, [1, -2, 1], axis, dtype, mode, cval) for axis, mode in zip(axes, modes)]
    return delivered(sum(terms[1:], terms[0]) if terms else x, output, x)


def _along_each(x, sigma, order, output, mode, cval, axes, options):
    """For each axis, the blurred derivative of this order along it."""
    axes = checked_axes(axes, x.ndim)
    orders = (order * np.eye(len(axes), dtype=int)).tolist()
    return [gaussian_filter(x, sigma, row, output_dtype(output, x), mode, cval, axes=axes, **options) for row in orders]


def gaussian_laplace(input, sigma, output=None, mode="reflect", cval=0.0, *, axes=None, **kwargs):
    """The sum of the second derivatives of `gaussian_filter`, which takes the keywords.

    >>> from scipy import ndimage; ndimage.gaussian_laplace(eye(9)[4], 1)[3:6].round(3) + 0
    array([ 0.   , -0.399,  0.   ])
    """
    x = np.asarray(input)
    first, *others = _along_each(x, sigma, 2, output, mode, cval, axes, kwargs)
    return delivered(sum(others, first), output, x)


def gaussian_gradient_magnitude(input, sigma, output=None, mode="reflect", cval=0.0, *, axes=None, **kwargs):
    """The length of the gradient of `gaussian_filter`, which takes the keywords.

    >>> from scipy import ndimage; ndimage.gaussian_gradient_magnitude(2.0 * arange(9), 1)[4].round(3)
    np.float64(2.0)
    """
    x = np.asarray(input)
    first, *others = _along_each(x, sigma, 1, output, mode, cval, axes, kwargs)
    return delivered(np.sqrt(sum((slope * slope for slope in others), first * first)), output, x)
