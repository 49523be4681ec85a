"""Tapers for signals."""
import numpy as np


def _window(count, shape):
    """`shape` at `count` even steps from -1 to 1."""
    count = float(count)
    if count <= 1:
        return np.ones(int(count == 1))
    return shape(np.arange(1 - count, count, 2) / (count - 1))


def bartlett(M):
    """A triangle of `M` points.

    >>> np.bartlett(5)
    array([0. , 0.5, 1. , 0.5, 0. ])
    """
    return _window(M, lambda x: 1 - abs(x))


def hanning(M):
    """A raised cosine of `M` points, which falls to 0 at both ends.

    >>> np.hanning(5)
    array([0. , 0.5, 1. , 0.5, 0. ])
    """
    return _window(M, lambda x: 0.5 + 0.5 * np.cos(np.pi * x))


def hamming(M):
    """A raised cosine of `M` points, which falls to 0.08 at both ends.

    >>> np.hamming(3)
    array([0.08, 1.  , 0.08])
    """
    return _window(M, lambda x: 0.54 + 0.46 * np.cos(np.pi * x))


def blackman(M):
    """A sum of three cosines at `M` points, which leaks less than one cosine does.

    >>> np.blackman(5)[1:4]
    array([0.34, 1.  , 0.34])
    """
    return _window(M, lambda x: 0.42 + 0.5 * np.cos(np.pi * x) + 0.08 * np.cos(2 * np.pi * x))


def kaiser(M, beta):
    """A Bessel window of `M` points, which narrows as `beta` grows.

    >>> np.kaiser(3, 2).round(2)
    array([0.44, 1.  , 0.44])
    """
    return _window(M, lambda x: np.i0(beta * np.sqrt(1 - x * x)) / np.i0(float(beta)))
