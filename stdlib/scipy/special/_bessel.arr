"""What is built on the Bessel functions that are ufuncs."""
import numpy as np
from scipy.special import jv, kv, yv
from scipy.special._native import spherical_j, spherical_y


def _order(n):
    return np.asarray(n).astype(int)


def yn(n, x):
    """`yv` for a whole order.

    >>> from scipy.special import yn; yn([0, 2], 1)
    array([ 0.08825696, -1.65068261])
    """
    return yv(_order(n), x)


def kn(n, x):
    """`kv` for a whole order.

    >>> from scipy.special import kn; kn([0, 2], 1)
    array([0.42102444, 1.6248389 ])
    """
    return kv(_order(n), x)


def _spherical(function, n, z, derivative):
    n = _order(n)
    if not derivative:
        return function(n, z)
    # DLMF 10.51.2, in the form that needs no division by z.
    return (n * function(abs(n - 1), z) - (n + 1) * function(n + 1, z)) / np.where(n < 0, np.nan, 2 * n + 1)


def spherical_jn(n, z, derivative=False):
    """The spherical Bessel function of the first kind, or its derivative.

    >>> from scipy.special import spherical_jn; spherical_jn([0, 1], 2)
    array([0.45464871, 0.43539777])
    """
    return _spherical(spherical_j, n, z, derivative)


def spherical_yn(n, z, derivative=False):
    """The spherical Bessel function of the second kind, or its derivative.

    >>> from scipy.special import spherical_yn; spherical_yn([0, 1], 2)
    array([ 0.20807342, -0.350612  ])
    """
    return _spherical(spherical_y, n, z, derivative)


def jn_zeros(n, nt):
    """The first `nt` positive zeros of `jv(n, x)`, for a whole `n`.

    >>> from scipy.special import jn_zeros; jn_zeros(0, 3)
    array([2.40482556, 5.52007811, 8.65372791])
    """
    if np.ndim(n) or np.ndim(nt) or n % 1 or nt % 1 or nt < 1:
        raise ValueError("n and nt must be whole numbers, and nt at least 1")
    n = abs(int(n))
    # Debye's phase (DLMF 10.19.6) is n (tan(angle) - angle), where x = n / cos(angle). It is convex in x, so Newton's
    # method from above finds where it has each value, and that is within 0.05 of a zero.
    phase = (np.arange(nt) + 0.75) * np.pi
    x = phase + n * np.pi / 2
    for _ in range(12 + n.bit_length()):
        side = np.sqrt(x * x - n * n)
        x -= (side - n * np.arccos(n / x) - phase) * x / side
    for _ in range(4):
        value = jv(n, x)
        x -= value / (n / x * value - jv(n + 1, x))
    return x
