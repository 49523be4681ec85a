"""Integrals of sampled values."""
import numpy as np

trapezoid = np.trapezoid


def _with_widths(y, x, dx, axis):
    """The samples and the widths between them, each along the last axis."""
    y = np.moveaxis(np.asarray(y), axis, -1)
    if not y.shape[-1]:
        raise ValueError("there must be a sample")
    if x is None:
        return y, np.full(y.shape[-1] - 1, dx, np.result_type(y, dx, 1.0))
    x = np.asarray(x)
    if x.ndim not in (1, y.ndim) or x.shape[axis if x.ndim > 1 else 0] != y.shape[-1]:
        raise ValueError("x must be a vector or have the shape of y, with a point for each sample")
    return y, np.diff(np.moveaxis(x, axis, -1) if x.ndim > 1 else x) * 1.0


def cumulative_trapezoid(y, x=None, dx=1.0, axis=-1, initial=None):
    """The integral up to each sample after the first, by trapezoids. `initial=0` puts a zero in front.

    >>> from scipy.integrate import cumulative_trapezoid; cumulative_trapezoid([0, 2, 4], initial=0)
    array([0., 1., 4.])
    """
    if initial is not None and initial != 0:
        raise ValueError("initial must be None or 0")
    y, widths = _with_widths(y, x, dx, axis)
    sums = np.cumsum(widths * (y[..., 1:] + y[..., :-1]) / 2, -1)
    if initial is not None:
        sums = np.concatenate([np.zeros((*sums.shape[:-1], 1), sums.dtype), sums], -1)
    return np.moveaxis(sums, -1, axis)


def _ratio(a, b):
    """Zero for a sample that is given twice."""
    return np.where(b == 0, 0, a / np.where(b == 0, 1, b))


def simpson(y, x=None, *, dx=1.0, axis=-1):
    """The integral by a parabola through each three samples. An odd last gap uses the last three (Cartwright, 2017).

    >>> from scipy.integrate import simpson; print(simpson([0, 1, 4, 9]).round(9))
    9.0
    """
    y, widths = _with_widths(y, x, dx, axis)
    count = y.shape[-1]
    if count < 3:
        return np.sum(widths * (y[..., 1:] + y[..., :-1]) / 2, -1)
    first, middle, last = y[..., :-2:2], y[..., 1:-1:2], y[..., 2::2]
    if x is None:
        total = np.sum(first + 4.0 * middle + last, -1) * (dx / 3)
    else:
        a, b = widths[..., :-1:2], widths[..., 1::2]
        sides = first * (2 - _ratio(b, a)) + last * (2 - _ratio(a, b))
        total = np.sum((a + b) / 6 * (sides + middle * _ratio((a + b) ** 2, a * b)), -1)
    if count % 2:
        return total
    a, b = widths[..., -2], widths[..., -1]
    ends = y[..., -1] * _ratio(b * (2 * b + 3 * a), a + b) - y[..., -3] * _ratio(b**3, a * (a + b))
    return total + (ends + y[..., -2] * _ratio(b * (b + 3 * a), a)) / 6
