"""Orthogonal polynomials and spherical harmonics, by their recurrences of three terms (DLMF 18.9 and 14.10)."""
import numpy as np
from numpy import _gradient


def _climb(n, first, step):
    """Term `n` of the sequence that starts with `first`. `step(k, term, before)` gives term `k + 1`."""
    term, before, reached = first, 0.0, 0
    result = np.zeros(np.broadcast_shapes(n.shape, np.shape(first)))
    for degree in np.unique(n[n >= 0]).tolist() if n.ndim else [int(n)] * int(n >= 0):
        for k in range(reached, degree):
            term, before = step(k, term, before), term
        reached = degree
        result = np.where(n == degree, term, result)
    return result


def _degrees(n):
    _gradient.refuse_traced(n, "a polynomial's degree")
    n = np.asarray(n)
    if n.dtype.kind not in "iub" and np.any(n % 1 != 0):
        raise NotImplementedError("a degree that is not whole is not supported")
    return n.astype(int)


def _argument(x):
    """As floats, and the polynomial 1 there."""
    x = np.multiply(x, np.float64(1))
    return x, np.where(np.isnan(x), x, 1)[()]


def eval_legendre(n, x):
    """The Legendre polynomial of degree `n` at `x`.

    >>> from scipy.special import eval_legendre; eval_legendre([1, 2], 0.5)
    array([ 0.5  , -0.125])
    """
    n, (x, one) = _degrees(n), _argument(x)
    step = lambda k, term, before: ((2 * k + 1) * x * term - k * before) / (k + 1)
    return _climb(np.maximum(n, -1 - n), one, step)[()]


def eval_chebyt(n, x):
    """The Chebyshev polynomial of the first kind and of degree `n` at `x`.

    >>> from scipy.special import eval_chebyt; eval_chebyt([2, 3], 0.5)
    array([-0.5, -1. ])
    """
    x, one = _argument(x)
    return _climb(abs(_degrees(n)), one, lambda k, term, before: (2 if k else 1) * x * term - before)[()]


def _hermite(n, x, factor):
    n, (x, one) = _degrees(n), _argument(x)
    return np.where(n < 0, np.nan, _climb(n, one, lambda k, term, before: factor * (x * term - k * before)))[()]


def eval_hermite(n, x):
    """The physicists' Hermite polynomial of degree `n` at `x`.

    >>> from scipy.special import eval_hermite; eval_hermite([2, 3], 2)
    array([14., 40.])
    """
    return _hermite(n, x, 2)


def eval_hermitenorm(n, x):
    """The probabilists' Hermite polynomial of degree `n` at `x`.

    >>> from scipy.special import eval_hermitenorm; eval_hermitenorm([2, 3], 2)
    array([3., 2.])
    """
    return _hermite(n, x, 1)


def eval_genlaguerre(n, alpha, x):
    """The generalised Laguerre polynomial of degree `n` at `x`, for an `alpha` above -1.

    >>> from scipy.special import eval_genlaguerre; eval_genlaguerre([1, 2], 1, 2)
    array([ 0., -1.])
    """
    alpha, (x, one) = np.where(np.greater(alpha, -1), alpha, np.nan)[()], _argument(x)
    step = lambda k, term, before: ((2 * k + 1 + alpha - x) * term - (k + alpha) * before) / (k + 1)
    return _climb(_degrees(n), one + 0 * alpha, step)[()]


def eval_laguerre(n, x):
    """The Laguerre polynomial of degree `n` at `x`.

    >>> from scipy.special import eval_laguerre; eval_laguerre([1, 2], 2)
    array([-1., -1.])
    """
    return eval_genlaguerre(n, 0, x)


def sph_harm_y(n, m, theta, phi, *, diff_n=0):
    """The spherical harmonic of degree `n` and order `m`, at the polar angle `theta` and the azimuth `phi`.

    >>> from scipy.special import sph_harm_y; sph_harm_y(1, [0, 1], 0.5, 0).real
    array([ 0.42878904, -0.16563872])
    """
    if diff_n:
        raise NotImplementedError("sph_harm_y does not support the argument 'diff_n'; use grad or jvp")
    n, m = _degrees(n), _degrees(m)
    order, cosine = np.minimum(abs(m), np.maximum(n, 0)), np.cos(np.asarray(theta, float))
    # The functions are normalised all the way, so that none overflows.
    size = _climb(order, (4 * np.pi) ** -0.5, lambda k, term, _: term * ((2 * k + 3) / (2 * k + 2)) ** 0.5)
    sign = np.where((m > 0) & (m % 2 == 1), -1, 1)
    coupling = lambda k: np.sqrt(k * (k + 2 * order) / abs(4.0 * (k + order) ** 2 - 1))
    step = lambda k, term, before: (cosine * term - coupling(k) * before) / coupling(k + 1)
    legendre = _climb(n - abs(m), sign * size * abs(np.sin(np.asarray(theta, float))) ** order, step)
    return np.asarray(legendre * np.exp(1j * (m * np.asarray(phi, float))))
