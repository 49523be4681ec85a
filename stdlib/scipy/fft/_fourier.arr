"""Fourier transforms, which are NumPy's under SciPy's signatures. `overwrite_x` and `workers` change nothing."""
import operator

import numpy as np
from scipy._support import refuse
from scipy.ndimage._support import along

fftfreq = np.fft.fftfreq
rfftfreq = np.fft.rfftfreq
fftshift = np.fft.fftshift
ifftshift = np.fft.ifftshift


def _along_one(transform, x, n, axis, norm, plan):
    refuse(transform.__name__, plan=plan)
    return transform(x, n, axis, norm)


def _from_half(x, axes, norm):
    """The transform of real samples, half of which is the conjugate of the rest at the opposite frequencies."""
    half = np.fft.rfftn(x, None, axes, norm)
    *others, last = axes
    mirror = along(half, last, (x.shape[last] - 1) // 2, 0, -1)
    for axis in others:
        mirror = mirror.take(-np.arange(x.shape[axis]), axis)
    return np.concatenate([half, mirror.conj()], last)


def _along_several(transform, x, s, axes, norm, plan):
    refuse(transform.__name__, plan=plan)
    x = np.asarray(x)
    s, axes = [value if value is None else np.atleast_1d(value).tolist() for value in (s, axes)]
    if axes and (len({axis % max(x.ndim, 1) for axis in axes}) < len(axes) or max(axes) >= x.ndim):
        raise ValueError(f"the axes must differ, and be among the input's {x.ndim}")
    if transform is np.fft.fftn and s is None and x.dtype.kind == "f" and x.size > 4096 and axes != []:
        return _from_half(x, axes or list(range(x.ndim)), norm)
    return transform(x, s, axes, norm)


def fft(x, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """The discrete Fourier transform along an axis, which is first cut or padded to `n` samples.

    >>> from scipy import fft; fft.fft([1, 1, 1, 1]).real
    array([4., 0., 0., 0.])
    """
    return _along_one(np.fft.fft, x, n, axis, norm, plan)


def ifft(x, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """Undoes `fft`.

    >>> from scipy import fft; fft.ifft([4, 0, 0, 0]).real
    array([1., 1., 1., 1.])
    """
    return _along_one(np.fft.ifft, x, n, axis, norm, plan)


def rfft(x, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """`fft` of real samples, without the negative frequencies.

    >>> from scipy import fft; fft.rfft([1, 1, 1, 1]).real
    array([4., 0., 0.])
    """
    return _along_one(np.fft.rfft, x, n, axis, norm, plan)


def irfft(x, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """Undoes `rfft`. An odd number of samples must be given as `n`.

    >>> from scipy import fft; fft.irfft([4, 0, 0])
    array([1., 1., 1., 1.])
    """
    return _along_one(np.fft.irfft, x, n, axis, norm, plan)


def fftn(x, s=None, axes=None, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """`fft` along each of `axes`, or along all, with the lengths `s`.

    >>> from scipy import fft; fft.fftn(ones((2, 2, 2)))[0, 0, 0].real
    np.float64(8.0)
    """
    return _along_several(np.fft.fftn, x, s, axes, norm, plan)


def ifftn(x, s=None, axes=None, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """Undoes `fftn`.

    >>> from scipy import fft; fft.ifftn(ones((2, 2, 2)))[0, 0, 0].real
    np.float64(1.0)
    """
    return _along_several(np.fft.ifftn, x, s, axes, norm, plan)


def rfftn(x, s=None, axes=None, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """`fftn` of real samples, without the negative frequencies of the last of `axes`.

    >>> from scipy import fft; fft.rfftn(ones((2, 2, 4))).shape
    (2, 2, 3)
    """
    return _along_several(np.fft.rfftn, x, s, axes, norm, plan)


def irfftn(x, s=None, axes=None, norm=None, overwrite_x=False, workers=None, *, plan=None):
    """Undoes `rfftn`.

    >>> from scipy import fft; fft.irfftn(ones((2, 2, 3))).shape
    (2, 2, 4)
    """
    return _along_several(np.fft.irfftn, x, s, axes, norm, plan)


def fft2(x, s=None, axes=(-2, -1), norm=None, overwrite_x=False, workers=None, *, plan=None):
    """`fftn` over the last two axes.

    >>> from scipy import fft; fft.fft2(ones((2, 2))).real.tolist()
    [[4.0, 0.0], [0.0, 0.0]]
    """
    return _along_several(np.fft.fftn, x, s, axes, norm, plan)


def ifft2(x, s=None, axes=(-2, -1), norm=None, overwrite_x=False, workers=None, *, plan=None):
    """Undoes `fft2`.

    >>> from scipy import fft; fft.ifft2([[4, 0], [0, 0]]).real.tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return _along_several(np.fft.ifft2, x, s, axes, norm, plan)


def rfft2(x, s=None, axes=(-2, -1), norm=None, overwrite_x=False, workers=None, *, plan=None):
    """`rfftn` over the last two axes.

    >>> from scipy import fft; fft.rfft2(ones((4, 4))).shape
    (4, 3)
    """
    return _along_several(np.fft.rfft2, x, s, axes, norm, plan)


def irfft2(x, s=None, axes=(-2, -1), norm=None, overwrite_x=False, workers=None, *, plan=None):
    """Undoes `rfft2`.

    >>> from scipy import fft; fft.irfft2([[4, 0], [0, 0]]).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return _along_several(np.fft.irfft2, x, s, axes, norm, plan)


def next_fast_len(target, real=False):
    """The least length from `target` up that has no prime factor above 11, or above 5 for a real transform.

    >>> from scipy import fft; fft.next_fast_len(1001), fft.next_fast_len(1001, real=True)
    (1008, 1024)
    """
    target = operator.index(target)
    if not 0 <= target < 2**60:
        raise ValueError(f"the length must be from 0 up to 2**60, not {target}")
    if target == 0:
        return 0
    odd_parts = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        # The loop also meets the products that it appends.
        for part in odd_parts:
            if part < target:
                odd_parts.append(part * prime)
    return min(part << ((target - 1) // part).bit_length() for part in odd_parts)
