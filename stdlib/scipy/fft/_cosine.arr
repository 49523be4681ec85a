"""Cosine transforms, each from one FFT. Types 2 and 3 follow Makhoul (IEEE Trans. ASSP 28, 1980)."""
import functools
import math

import numpy as np
from scipy._support import choose
from scipy.ndimage._support import along, padded


@functools.lru_cache(4)
def _turns(count, step, start=0, scale=1):
    return scale * np.exp(-1j * (start + step * np.arange(count)))


def _first(x):
    if x.shape[-1] < 2:
        raise RuntimeError("a cosine transform of type 1 needs at least two samples")
    return np.fft.rfft(np.concatenate([x, x[..., -2:0:-1]], -1)).real


@functools.lru_cache(2)
def _orders(n):
    """The samples, even ones first and then odd ones backwards, and where the cosines lie in their half spectrum."""
    samples = np.concatenate([np.arange(0, n, 2), np.arange(1, n, 2)[::-1]])
    parts = np.concatenate([np.arange(0, n + 1, 2), np.arange(3, n + 1, 2)[::-1]])
    return samples, parts


def _second(x):
    n = x.shape[-1]
    samples, parts = _orders(n)
    half = np.fft.rfft(x.take(samples, -1))
    half *= _turns(n // 2 + 1, np.pi / (2 * n), scale=2)
    cosines = half.view(x.dtype).take(parts, -1)
    cosines[..., n // 2 + 1 :] *= -1
    return cosines


def _third(x):
    n = x.shape[-1]
    half = x[..., : n // 2 + 1].astype(np.result_type(x, 1j))
    half.imag[..., 1:] = -x[..., : (n - 1) // 2 : -1]
    half *= _turns(n // 2 + 1, -np.pi / (2 * n))
    result = np.empty(x.shape, x.dtype)
    result[..., _orders(n)[0]] = np.fft.irfft(half, n, norm="forward")
    return result


def _fourth(x):
    n = x.shape[-1]
    spectrum = np.fft.fft(np.concatenate([x[..., ::2], -x[..., 1::2][..., ::-1]], -1) * _turns(n, np.pi / n))
    return (spectrum * _turns(n, np.pi / (2 * n), np.pi / (4 * n), 2)).real


# Each type's transform, and the inputs and the outputs that are scaled to make it orthogonal.
_TYPES = {1: (_first, [0, -1], [0, -1]), 2: (_second, [], [0]), 3: (_third, [0], []), 4: (_fourth, [], [])}
_POWERS_OF_LENGTH = {None: 0, "backward": 0, "ortho": 0.5, "forward": 1}


def _cosine(x, kind, n, axis, norm, orthogonalize, is_inverse):
    x = np.asarray(x)
    if x.dtype.kind == "c":
        real, imaginary = [_cosine(part, kind, n, axis, norm, orthogonalize, is_inverse) for part in (x.real, x.imag)]
        return real + 1j * imaginary
    kind = {2: 3, 3: 2}.get(kind, kind) if is_inverse else kind
    transform, inputs, outputs = choose("type", kind, _TYPES)
    power = choose("norm", norm, _POWERS_OF_LENGTH)
    dtype = np.promote_types(x.dtype, np.float32) if x.dtype.kind == "f" else float
    x = np.ascontiguousarray(x.swapaxes(axis, -1), dtype)
    n = x.shape[-1] if n is None else n
    if n < 1:
        raise ValueError(f"invalid number of data points ({n}) specified")
    x = padded(x, {-1: (0, n - x.shape[-1])}, "constant") if n > x.shape[-1] else along(x, -1, 0, n)
    is_orthogonal = norm == "ortho" if orthogonalize is None else orthogonalize
    if is_orthogonal and inputs:
        x = x.copy()
        x[..., inputs] *= math.sqrt(2)
    length = 2 * (n - 1) if kind == 1 else 2 * n
    result = np.ascontiguousarray(transform(x), dtype)
    if power != is_inverse:
        result *= length ** -abs(power - is_inverse)
    if is_orthogonal and outputs:
        result[..., outputs] /= math.sqrt(2)
    return result.swapaxes(axis, -1)


def _along_each(x, kind, s, axes, norm, orthogonalize, is_inverse):
    x = np.asarray(x)
    if axes is None:
        axes = range(-(x.ndim if s is None else np.size(s)), 0)
    axes = np.atleast_1d(axes).tolist()
    for n, axis in zip([None] * len(axes) if s is None else np.atleast_1d(s).tolist(), axes, strict=True):
        x = _cosine(x, kind, None if n == -1 else n, axis, norm, orthogonalize, is_inverse)
    return x


def dct(x, type=2, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, orthogonalize=None):
    """The discrete cosine transform of type 1 to 4 along an axis. With `norm='ortho'` it keeps lengths.

    >>> from scipy import fft; fft.dct([1, 2, 3]).round(3) + 0
    array([12.   , -3.464,  0.   ])
    """
    return _cosine(x, type, n, axis, norm, orthogonalize, False)


def idct(x, type=2, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, orthogonalize=None):
    """Undoes `dct`.

    >>> from scipy import fft; fft.idct([8, 0, 0, 0])
    array([1., 1., 1., 1.])
    """
    return _cosine(x, type, n, axis, norm, orthogonalize, True)


def dctn(x, type=2, s=None, axes=None, norm=None, overwrite_x=False, workers=None, *, orthogonalize=None):
    """`dct` along each of `axes`, or along all, with the lengths `s`.

    >>> from scipy import fft; fft.dctn(ones((2, 2)))[0, 0]
    np.float64(16.0)
    """
    return _along_each(x, type, s, axes, norm, orthogonalize, False)


def idctn(x, type=2, s=None, axes=None, norm=None, overwrite_x=False, workers=None, orthogonalize=None):
    """Undoes `dctn`.

    >>> from scipy import fft; fft.idctn([[16, 0], [0, 0]]).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return _along_each(x, type, s, axes, norm, orthogonalize, True)
