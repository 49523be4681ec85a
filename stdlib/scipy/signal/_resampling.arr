"""Changes of the sampling rate."""
import math
import operator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import _filters
from scipy._support import choose
from scipy.ndimage._support import along, lying_along, padded
from scipy.signal import cheby1, firwin, get_window, sosfilt, sosfiltfilt
from scipy.signal._support import inexact_dtype


def _spectral_window(window, n):
    if callable(window):
        return window(np.fft.fftfreq(n))
    if not isinstance(window, np.ndarray):
        return np.fft.fftshift(get_window(window, n))
    if window.shape != (n,):
        raise ValueError(f"the window must have the shape ({n},), not {window.shape}")
    return window


def resample(x, num, t=None, axis=0, window=None, domain="time"):
    """A periodic signal at `num` samples, by cutting or padding its spectrum. Given its times `t`, also the new times.

    >>> from scipy import signal; signal.resample([1, -1], 4).round(9) + 0
    array([ 1.,  0., -1.,  0.])
    """
    is_spectrum = choose("domain", domain, {"time": False, "freq": True})
    x = np.moveaxis(np.asarray(x), axis, -1)
    x = x.astype(inexact_dtype(x), copy=False)
    n = x.shape[-1]
    if operator.index(num) < 1:
        raise ValueError(f"num must be positive, not {num}")
    shared = min(n, num)
    half = shared // 2
    weights = None if window is None else _spectral_window(window, n).astype(x.real.dtype)
    # With an even count, one bin has the highest frequency and its negative, which the longer signal tells apart.
    has_split_bin = shared % 2 == 0 and num != n
    if x.dtype.kind == "f" and not is_spectrum:
        spectrum = np.fft.rfft(x)[..., : half + 1] * (num / n)
        if weights is not None:
            spectrum *= (weights[: half + 1] + weights[-np.arange(half + 1)]) / 2
        if has_split_bin:
            spectrum[..., half] *= 2 if num < n else 0.5
        y = np.fft.irfft(spectrum, num)
    else:
        old = (x if is_spectrum else np.fft.fft(x)) * (num / n if weights is None else num / n * weights)
        spectrum = np.zeros((*x.shape[:-1], num), old.dtype)
        spectrum[..., : half + 1] = old[..., : half + 1]
        negatives = (shared - 1) // 2
        spectrum[..., num - negatives :] = old[..., n - negatives :]
        if has_split_bin and num < n:
            spectrum[..., half] += old[..., -half]
        elif has_split_bin:
            spectrum[..., half] = spectrum[..., -half] = old[..., half] / 2
        y = np.fft.ifft(spectrum)
    y = np.moveaxis(y, -1, axis)
    return y if t is None else (y, t[0] + (t[1] - t[0]) * (n / num) * np.arange(num))


def _polyphase(taps, x, up, down, delay, mode="constant", cval=0):
    """Every `down`th sample from `delay` on, of `taps` convolved with `x` spread out by `up`.

    Outputs that are `up` apart meet the same few taps (Crochiere and Rabiner, Multirate Digital Signal Processing).
    """
    count = -(-x.shape[-1] * up // down)
    reach = -(-len(taps) // up)
    phases = padded(taps, {0: (0, reach * up - len(taps))}, "constant").reshape(reach, up)[::-1].T.copy()
    last = (delay + (count - 1) * down) // up
    dtype = np.result_type(x, taps)
    source = padded(x, {-1: (reach - 1, max(last + 1 - x.shape[-1], 0))}, mode, cval, dtype)
    windows = sliding_window_view(source, reach, axis=-1)
    y = np.empty((*x.shape[:-1], count), dtype)
    for first in range(min(up, count)):
        start, phase = divmod(delay + first * down, up)
        outputs = y[..., first::up]
        if down == 1:
            part = source[..., start : start + outputs.shape[-1] + reach - 1]
            outputs[...] = _filters.weigh_windows(part, lying_along(phases[phase], -1, x.ndim))
        else:
            outputs[...] = windows[..., start::down, :][..., : outputs.shape[-1], :] @ phases[phase]
    return y


def resample_poly(x, up, down, axis=0, window=("kaiser", 5.0), padtype="constant", cval=None):
    """A signal at `up / down` times its rate, through a low-pass filter that delays nothing.

    `window` shapes the filter, or is its taps. `padtype` says what lies beyond the ends, as in `np.pad`.

    >>> from scipy import signal; signal.resample_poly(ones(40), 3, 2).shape
    (60,)
    """
    if up != int(up) or down != int(down) or up < 1 or down < 1:
        raise ValueError("up and down must be positive integers")
    levels = {"mean": np.mean, "median": np.median, "minimum": np.min, "maximum": np.max}
    modes = {"constant": "constant", "edge": "nearest", "wrap": "wrap", "symmetric": "reflect", "reflect": "mirror"}
    modes |= dict.fromkeys(levels, "constant")
    mode = choose("padtype", padtype, modes, "line smooth antisymmetric antireflect")
    if cval is not None and padtype != "constant":
        raise ValueError(f"cval has no effect when padtype is {padtype!r}")
    common = math.gcd(int(up), int(down))
    up, down = int(up) // common, int(down) // common
    if up == down:
        return np.array(x)
    x = np.moveaxis(np.asarray(x), axis, -1)
    if isinstance(window, (list, np.ndarray)):
        taps = np.asarray(window)
        if taps.ndim != 1:
            raise ValueError("window must be 1-D")
    else:
        taps = firwin(20 * max(up, down) + 1, 1 / max(up, down), window=window).astype(inexact_dtype(x.real))
    taps = up * taps.astype(inexact_dtype(taps, x.real))
    filtered = lambda x: _polyphase(taps, x, up, down, (len(taps) - 1) // 2, mode, 0 if cval is None else cval)
    if padtype not in levels:
        return np.moveaxis(filtered(x), -1, axis)
    level = levels[padtype](x, axis=-1, keepdims=True)
    return np.moveaxis(filtered(x - level) + level, -1, axis)


def decimate(x, q, n=None, ftype="iir", axis=-1, zero_phase=True):
    """Every `q`th sample, after a low-pass filter of order `n`: Chebyshev's for `'iir'`, or Hamming's for `'fir'`.

    >>> from scipy import signal; signal.decimate(ones(100), 4).shape
    (25,)
    """
    is_recursive = choose("ftype", ftype, {"iir": True, "fir": False})
    x = np.asarray(x)
    q = operator.index(q)
    dtype = inexact_dtype(x.real)
    if is_recursive:
        sos = cheby1(8 if n is None else n, 0.05, 0.8 / q, output="sos").astype(dtype)
        return along((sosfiltfilt if zero_phase else sosfilt)(sos, x, axis), axis, step=q)
    taps = firwin((20 * q if n is None else n) + 1, 1 / q).astype(dtype)
    delay = (len(taps) - 1) // 2 if zero_phase else 0
    return np.moveaxis(_polyphase(taps, np.moveaxis(x, axis, -1), 1, q, delay), -1, axis)
