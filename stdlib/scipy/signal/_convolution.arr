"""Convolution and correlation in any number of axes, directly or by FFT."""
import math

import numpy as np
from scipy import _filters
from scipy._support import choose
from scipy.fft import next_fast_len
from scipy.ndimage._support import padded
from scipy.signal._support import inexact_dtype


def _kept(n, m, mode):
    """The start and the length of what a mode keeps of the full convolution of `n` with `m` samples."""
    modes = {"full": (0, n + m - 1), "same": ((m - 1) // 2, n), "valid": (min(n, m) - 1, abs(n - m) + 1)}
    return choose("mode", mode, modes)


def _operands(in1, in2):
    a, b = np.asarray(in1), np.asarray(in2)
    if a.ndim != b.ndim:
        raise ValueError(f"the inputs must have the same number of axes, not {a.ndim} and {b.ndim}")
    return a, b


def _spans(a, b, mode, axes):
    """`_kept` for each of these axes."""
    excess = [a.shape[axis] - b.shape[axis] for axis in axes]
    if mode == "valid" and min(excess, default=0) < 0 < max(excess):
        raise ValueError("For 'valid' mode, one must be at least as large as the other in every dimension")
    return {axis: _kept(a.shape[axis], b.shape[axis], mode) for axis in axes}


def _directly(a, b, spans, boundary="constant", fill=0):
    dtype = np.result_type(a, b)
    if boundary == "constant" and fill == 0 and b.size > a.size:
        a, b = b, a
    widths, needed = {}, []
    for axis, (start, count) in spans.items():
        first = start - (b.shape[axis] - 1)
        widths[axis] = max(-first, 0), max(start + count - a.shape[axis], 0)
        needed.append(slice(max(first, 0), start + count))
    source = padded(a[tuple(needed)], widths, boundary, fill, dtype)
    return _filters.weigh_windows(source, np.flip(b).astype(dtype)).astype(dtype, copy=False)


def _by_fft(a, b, spans):
    a, b = a.astype(inexact_dtype(a), copy=False), b.astype(inexact_dtype(b), copy=False)
    if not spans:
        return a * b
    is_real = a.dtype.kind == b.dtype.kind == "f"
    forward, inverse = (np.fft.rfftn, np.fft.irfftn) if is_real else (np.fft.fftn, np.fft.ifftn)
    kept, lengths = [slice(None)] * a.ndim, []
    for axis, (start, count) in spans.items():
        kept[axis] = slice(start, start + count)
        # What wraps around may spoil only the samples before the start.
        least = max(a.shape[axis] + b.shape[axis] - 1 - start, start + count, a.shape[axis], b.shape[axis])
        lengths.append(2 * next_fast_len((least + 1) // 2, True))
    axes = list(spans)
    return inverse(forward(a, lengths, axes) * forward(b, lengths, axes), lengths, axes)[tuple(kept)].copy()


def _suits_fft(a, b, spans):
    """Whether it is quicker, and gives the same answer: no NaN spreads, and integers are exact."""
    points = math.prod(n + m - 1 for n, m in zip(a.shape, b.shape))
    products = math.prod(count for _, count in spans.values()) * min(a.size, b.size)
    if products < 200_000 + 25 * points * math.log2(points):
        return False
    bound = np.linalg.norm(a.ravel() * 1.0) * np.linalg.norm(b.ravel() * 1.0)
    return bound < (np.inf if np.result_type(a, b).kind in "fc" else 2.0**44)


def convolve(in1, in2, mode="full", method="auto"):
    """The convolution of two arrays: wherever they touch (`'full'`), in the shape of the first (`'same'`), or where one
    covers the other (`'valid'`). `method` is `'direct'`, `'fft'`, or `'auto'` for the quicker.

    >>> from scipy import signal; signal.convolve([1, 2, 3], [1, 10])
    array([ 1, 12, 23, 30])
    """
    a, b = _operands(in1, in2)
    uses_fft = choose("method", method, {"auto": None, "direct": False, "fft": True})
    if a.ndim == 0:
        return a * b
    if a.size == 0 or b.size == 0:
        raise ValueError("the inputs cannot be empty")
    spans = _spans(a, b, mode, range(a.ndim))
    if not (_suits_fft(a, b, spans) if uses_fft is None else uses_fft):
        return _directly(a, b, spans)
    dtype = np.result_type(a, b)
    result = _by_fft(a, b, spans)
    return (result if dtype.kind in "fc" else np.rint(result).astype(np.int64)).astype(dtype, copy=False)


def correlate(in1, in2, mode="full", method="auto"):
    """`convolve` with the second array reversed and conjugated. `correlation_lags` gives the shift of each result.

    >>> from scipy import signal; signal.correlate([1, 2, 3], [1, 10])
    array([10, 21, 32,  3])
    """
    return convolve(in1, np.flip(in2).conj(), mode, method)


def correlation_lags(in1_len, in2_len, mode="full"):
    """For each result of `correlate` on vectors, how far the first is behind the second.

    >>> from scipy import signal; signal.correlation_lags(3, 2)
    array([-1,  0,  1,  2])
    """
    start, count = _kept(in1_len, in2_len, mode)
    if mode == "same":
        start = (in1_len + in2_len - 1) // 2 - in1_len // 2
    return np.arange(start, start + count) - (in2_len - 1)


def fftconvolve(in1, in2, mode="full", axes=None):
    """`convolve` by FFT, along `axes` or all. The other axes broadcast.

    >>> from scipy import signal; signal.fftconvolve([1, 2, 3], [1, 10]).round(9)
    array([ 1., 12., 23., 30.])
    """
    a, b = _operands(in1, in2)
    if a.ndim == 0:
        return a * b
    if a.size == 0 or b.size == 0:
        return np.array([])
    axes = range(a.ndim) if axes is None else sorted(np.arange(a.ndim)[np.atleast_1d(axes)].tolist())
    result = _by_fft(a, b, _spans(a, b, mode, [axis for axis in axes if a.shape[axis] > 1 and b.shape[axis] > 1]))
    if mode == "same":
        result = result[tuple(slice((n - m) // 2, (n - m) // 2 + m) for n, m in zip(result.shape, a.shape))]
    return result


def _in_the_plane(a, b, mode, boundary, fillvalue, same_start):
    if a.ndim != 2:
        raise ValueError("the inputs must both have two axes")
    boundaries = {"fill": "constant", "wrap": "wrap", "circular": "wrap", "symm": "reflect", "symmetric": "reflect"}
    boundary = choose("boundary", boundary, boundaries)
    spans = _spans(a, b, mode, (0, 1))
    if mode == "same":
        spans = {axis: (same_start(b.shape[axis]), a.shape[axis]) for axis in spans}
    if mode == "valid":
        return _directly(a, b, spans)
    return _directly(a, b, spans, boundary, np.asarray(fillvalue).astype(np.result_type(a, b)))


def convolve2d(in1, in2, mode="full", boundary="fill", fillvalue=0):
    """`convolve` of two matrices, the first of which goes on as `boundary` says: `'fill'`, `'wrap'` or `'symm'`.

    >>> from scipy import signal; signal.convolve2d([[1, 2, 3]], [[1, 1, 1]], "same", "symm")
    array([[4, 6, 8]])
    """
    return _in_the_plane(*_operands(in1, in2), mode, boundary, fillvalue, lambda m: (m - 1) // 2)


def correlate2d(in1, in2, mode="full", boundary="fill", fillvalue=0):
    """`convolve2d` with the second matrix reversed and conjugated.

    >>> from scipy import signal; signal.correlate2d([[1, 2, 3]], [[1, 10]], "valid")
    array([[21, 32]])
    """
    return _in_the_plane(*_operands(in1, np.flip(in2).conj()), mode, boundary, fillvalue, lambda m: m // 2)
