"""Fourier transforms over several axes, and their frequencies."""
import numpy as np


def _opposite(norm):
    return {None: "forward", "backward": "forward", "forward": "backward"}.get(norm, norm)


def hfft(a, n=None, axis=-1, norm=None, out=None):
    """The real spectrum of a signal with Hermitian symmetry, of which `a` is the first half.

    >>> fft.hfft([1, 1, 1])
    array([4., 0., 0., 0.])
    """
    return np.fft.irfft(np.conjugate(a), n, axis, _opposite(norm), out)


def ihfft(a, n=None, axis=-1, norm=None, out=None):
    """Undoes `hfft`.

    >>> fft.ihfft([4, 0, 0, 0]).real
    array([1., 1., 1.])
    """
    half = np.fft.rfft(a, n, axis, _opposite(norm), out)
    return np.conjugate(half, out=half)


def _steps(a, s, axes):
    """The length and the axis of each transform. A length of None is the transform's default."""
    if axes is None:
        axes = range(-(a.ndim if s is None else len(s)), 0)
    if s is None:
        return [(None, axis) for axis in axes]
    if len(s) != len(axes):
        raise ValueError(f"s has {len(s)} lengths, but there are {len(axes)} axes")
    return [(a.shape[axis] if n == -1 else n, axis) for n, axis in zip(s, axes)]


def _run(a, transforms, steps, norm, out):
    for number, (transform, (n, axis)) in enumerate(zip(transforms, steps), 1):
        a = transform(a, n, axis, norm, out if number == len(steps) else None)
    return a


def _real_steps(a, s, axes):
    steps = _steps(a, s, axes)
    if not steps:
        raise IndexError("a real Fourier transform needs an axis")
    return steps


def fftn(a, s=None, axes=None, norm=None, out=None):
    """`fft` along each of `axes`, or along all, with the lengths `s`.

    >>> fft.fftn(ones((2, 2, 2)))[0, 0, 0].real
    np.float64(8.0)
    """
    a = np.asarray(a)
    steps = _steps(a, s, axes)
    return _run(a, [np.fft.fft] * len(steps), steps[::-1], norm, out)


def ifftn(a, s=None, axes=None, norm=None, out=None):
    """Undoes `fftn`.

    >>> fft.ifftn(ones((2, 2, 2)))[0, 0, 0].real
    np.float64(1.0)
    """
    a = np.asarray(a)
    steps = _steps(a, s, axes)
    return _run(a, [np.fft.ifft] * len(steps), steps[::-1], norm, out)


def rfftn(a, s=None, axes=None, norm=None, out=None):
    """`fftn` of real samples, without the negative frequencies of the last of `axes`.

    >>> fft.rfftn(ones((2, 2, 4))).shape
    (2, 2, 3)
    """
    a = np.asarray(a)
    steps = _real_steps(a, s, axes)
    return _run(a, [np.fft.rfft] + [np.fft.fft] * (len(steps) - 1), steps[::-1], norm, out)


def irfftn(a, s=None, axes=None, norm=None, out=None):
    """Undoes `rfftn`.

    >>> fft.irfftn(ones((2, 2, 3))).shape
    (2, 2, 4)
    """
    a = np.asarray(a)
    steps = _real_steps(a, s, axes)
    return _run(a, [np.fft.ifft] * (len(steps) - 1) + [np.fft.irfft], steps, norm, out)


def fft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """`fftn` over the last two axes.

    >>> fft.fft2(ones((2, 2))).real.tolist()
    [[4.0, 0.0], [0.0, 0.0]]
    """
    return fftn(a, s, axes, norm, out)


def ifft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """Undoes `fft2`.

    >>> fft.ifft2([[4, 0], [0, 0]]).real.tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return ifftn(a, s, axes, norm, out)


def rfft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """`rfftn` over the last two axes.

    >>> fft.rfft2(ones((4, 4))).shape
    (4, 3)
    """
    return rfftn(a, s, axes, norm, out)


def irfft2(a, s=None, axes=(-2, -1), norm=None, out=None):
    """Undoes `rfft2`.

    >>> fft.irfft2([[4, 0], [0, 0]]).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return irfftn(a, s, axes, norm, out)


def _frequency_step(n, d):
    if not isinstance(n, (int, np.integer)):
        raise ValueError(f"the number of samples must be an integer, not {n!r}")
    return 1.0 / (n * d)


def fftfreq(n, d=1.0, device=None):
    """The frequency of each element of the `fft` of `n` samples that are `d` apart.

    >>> fft.fftfreq(4)
    array([ 0.  ,  0.25, -0.5 , -0.25])
    """
    step, cycles = _frequency_step(n, d), np.zeros(n, int)
    cycles[:] = np.arange(n)
    cycles[(n + 1) // 2 :] -= n
    return np.asarray(cycles * step, device=device)


def rfftfreq(n, d=1.0, device=None):
    """The frequency of each element of the `rfft` of `n` samples that are `d` apart.

    >>> fft.rfftfreq(4, d=0.5)
    array([0. , 0.5, 1. ])
    """
    step = _frequency_step(n, d)
    return np.asarray(np.arange(n // 2 + 1) * step, device=device)
