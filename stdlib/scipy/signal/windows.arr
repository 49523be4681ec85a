"""Tapers (Harris, Proc. IEEE 66, 1978). With `sym=False`, each is one period of a periodic window, for spectra."""
import numpy as np


def _window(M, sym, shape):
    """`shape` takes positions from -1 to 1."""
    if int(M) != M or M < 0:
        raise ValueError(f"a window's length must be a whole number that is not negative, not {M}")
    M = int(M)
    if M <= 1:
        return np.ones(M)
    return shape(np.linspace(-1, 1, M if sym else M + 1))[:M]


def _cosines(M, sym, *weights):
    return _window(M, sym, lambda x: sum(weight * np.cos(k * np.pi * x) for k, weight in enumerate(weights)))


def boxcar(M, sym=True):
    """No taper at all.

    >>> from scipy.signal import windows; windows.boxcar(3)
    array([1., 1., 1.])
    """
    return _window(M, sym, np.ones_like)


def bartlett(M, sym=True):
    """A triangle that ends at zero.

    >>> from scipy.signal import windows; windows.bartlett(5)
    array([0. , 0.5, 1. , 0.5, 0. ])
    """
    return _window(M, sym, lambda x: 1 - abs(x))


def hann(M, sym=True):
    """A raised cosine that ends at zero.

    >>> from scipy.signal import windows; windows.hann(5)
    array([0. , 0.5, 1. , 0.5, 0. ])
    """
    return _cosines(M, sym, 0.5, 0.5)


def hamming(M, sym=True):
    """The raised cosine that cancels its nearest side lobe.

    >>> from scipy.signal import windows; windows.hamming(5)
    array([0.08, 0.54, 1.  , 0.54, 0.08])
    """
    return _cosines(M, sym, 0.54, 1 - 0.54)


def blackman(M, sym=True):
    """Three cosines, with side lobes below -58 dB.

    >>> from scipy.signal import windows; windows.blackman(5)[1:4]
    array([0.34, 1.  , 0.34])
    """
    return _cosines(M, sym, 0.42, 0.5, 0.08)


def blackmanharris(M, sym=True):
    """Four cosines, with side lobes below -92 dB.

    >>> from scipy.signal import windows; windows.blackmanharris(5)[1:4]
    array([0.21747, 1.     , 0.21747])
    """
    return _cosines(M, sym, 0.35875, 0.48829, 0.14128, 0.01168)


def flattop(M, sym=True):
    """Five cosines that keep a tone's amplitude wherever it falls between bins (D'Antona and Ferrero, 2006).

    >>> from scipy.signal import windows; windows.flattop(5)[1:4].round(4)
    array([-0.0547,  1.    , -0.0547])
    """
    return _cosines(M, sym, 0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368)


def kaiser(M, beta, sym=True):
    """A Bessel taper. A larger `beta` gives lower side lobes and a wider main one.

    >>> from scipy.signal import windows; windows.kaiser(3, 2).round(4)
    array([0.4387, 1.    , 0.4387])
    """
    return _window(M, sym, lambda x: np.i0(beta * np.sqrt(1 - x**2)) / np.i0(beta))


def gaussian(M, std, sym=True):
    """A bell with a standard deviation of `std` samples.

    >>> from scipy.signal import windows; windows.gaussian(3, 1).round(4)
    array([0.6065, 1.    , 0.6065])
    """
    return _window(M, sym, lambda x: np.exp(-((x * (len(x) - 1) / 2) ** 2) / (2 * std * std)))


def tukey(M, alpha=0.5, sym=True):
    """A flat top between cosine flanks, which take the share `alpha` of it.

    >>> from scipy.signal import windows; windows.tukey(9)
    array([0. , 0.5, 1. , 1. , 1. , 1. , 1. , 0.5, 0. ])
    """
    if alpha <= 0:
        return boxcar(M, sym)
    return _window(M, sym, lambda x: (1 - np.cos(np.pi * np.minimum((1 - abs(x)) / min(alpha, 1), 1))) / 2)
