"""Medians, local polynomials and trends."""
import math

import numpy as np
from scipy import ndimage
from scipy._support import choose
from scipy.signal._support import inexact_dtype


def medfilt(volume, kernel_size=None):
    """The median in a window of odd sides, 3 by default, about each element. Zeros lie beyond the edges.

    >>> from scipy import signal; signal.medfilt([1, 9, 2, 3])
    array([1, 2, 3, 2])
    """
    volume = np.atleast_1d(volume)
    size = 3 if kernel_size is None else kernel_size
    if (np.asarray(size) % 2 != 1).any():
        raise ValueError("Each element of kernel_size should be odd.")
    if volume.dtype.kind not in "iuf":
        raise ValueError(f"dtype={volume.dtype} is not supported by medfilt")
    return ndimage.median_filter(volume, size, mode="constant")


def _local_fit(length, polyorder, deriv, delta, at):
    """The matrices that take a window to its best polynomial, and that to its derivative at the positions `at`.

    The basis is Chebyshev's over the window, which stays well conditioned at any order.
    """
    if not 0 <= polyorder < length:
        raise ValueError("polyorder must be less than window_length.")
    radius = max((length - 1) / 2, 1)
    chebyshev = np.polynomial.chebyshev
    basis = lambda positions, order: chebyshev.chebvander((positions - (length - 1) / 2) / radius, order)
    slopes = np.column_stack([chebyshev.chebder(term, deriv) for term in np.eye(polyorder + 1)])
    slopes = slopes / (radius * delta) ** deriv
    return np.linalg.pinv(basis(np.arange(length), polyorder)), basis(at, len(slopes) - 1) @ slopes


def savgol_coeffs(window_length, polyorder, deriv=0, delta=1.0, pos=None, use="conv"):
    """The taps of `savgol_filter`, for the sample at `pos` in the window, in the order for `'conv'` or for `'dot'`.

    >>> from scipy import signal; (35 * signal.savgol_coeffs(5, 2)).round(9)
    array([-3., 12., 17., 12., -3.])
    """
    step = choose("use", use, {"conv": -1, "dot": 1})
    pos = (window_length - 1) / 2 if pos is None else pos
    fit, evaluate = _local_fit(window_length, polyorder, deriv, delta, np.array([pos]))
    if not 0 <= pos < window_length:
        raise ValueError("pos must be nonnegative and less than window_length.")
    return (evaluate @ fit)[0, ::step]


def savgol_filter(x, window_length, polyorder, deriv=0, delta=1.0, axis=-1, mode="interp", cval=0.0):
    """The value or a derivative of each window's best polynomial (Savitzky and Golay, Anal. Chem. 36, 1964).

    Under `'interp'`, the first and last windows serve the ends too. The other modes are `ndimage`'s.

    >>> from scipy import signal; signal.savgol_filter([0, 1, 4, 9, 16], 3, 2, deriv=1).round(9)[1:]
    array([2., 4., 6., 8.])
    """
    modes = {"interp": "constant", **{mode: mode for mode in ("mirror", "constant", "nearest", "wrap")}}
    boundary = choose("mode", mode, modes)
    x = np.asarray(x)
    x = x if x.dtype == np.float32 else x.astype(float, copy=False)
    if mode == "interp" and window_length > x.shape[axis]:
        raise ValueError("If mode is 'interp', window_length must be less than or equal to the size of x.")
    taps = savgol_coeffs(window_length, polyorder, deriv, delta)
    y = ndimage.convolve1d(x, taps, axis, mode=boundary, cval=cval)
    half = window_length // 2
    if mode == "interp" and half:
        fit, evaluate = _local_fit(window_length, polyorder, deriv, delta, np.arange(window_length))
        rows, smooth = np.moveaxis(x, axis, -1), np.moveaxis(y, axis, -1)
        smooth[..., :half] = rows[..., :window_length] @ fit.T @ evaluate[:half].T
        smooth[..., -half:] = rows[..., -window_length:] @ fit.T @ evaluate[-half:].T
    return y


def _less_line(x):
    centred = x - x.mean(-1, keepdims=True)
    n = x.shape[-1]
    if n < 2:
        return centred
    ramp = ((np.arange(n) - (n - 1) / 2) / math.sqrt(n * (n * n - 1) / 12)).astype(x.real.dtype)
    return centred - (centred @ ramp)[..., None] * ramp


def detrend(data, axis=-1, type="linear", bp=0, overwrite_data=False):
    """The data less its best straight line along an axis, or less its mean for the type `'constant'`.

    A new line starts at each index in `bp`.

    >>> from scipy import signal; signal.detrend([0, 4, 2]).round(9)
    array([-1.,  2., -1.])
    """
    is_linear = choose("type", type, {"linear": True, "l": True, "constant": False, "c": False})
    data = np.asarray(data)
    data = data.astype(inexact_dtype(data), copy=False)
    if not is_linear:
        return data - data.mean(axis, keepdims=True)
    rows = np.moveaxis(data, axis, -1)
    breaks = sorted({0, *np.ravel(bp).tolist(), rows.shape[-1]})
    if breaks[0] < 0 or breaks[-1] > rows.shape[-1]:
        raise ValueError("Breakpoints must be less than length of data along given axis.")
    if not np.isfinite(rows).all():
        raise ValueError("array must not contain infs or NaNs")
    pieces = [_less_line(rows[..., start:stop]) for start, stop in zip(breaks, breaks[1:])]
    return np.moveaxis(pieces[0] if len(pieces) == 1 else np.concatenate(pieces, -1), -1, axis)
