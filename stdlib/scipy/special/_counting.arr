"""Factorials, and numbers of choices."""
import math

import numpy as np
from scipy._support import choose
from scipy.special import binom, gamma


def _whole(*numbers):
    if any(int(number) != number for number in numbers):
        raise ValueError("exact=True needs whole numbers")
    return [int(number) for number in numbers]


def _exactly(function, n):
    """A function of whole numbers that is 0 below 0, for one or for an array."""
    if np.asarray(n).dtype.kind not in "iu":
        raise ValueError("exact=True needs integers")
    if np.isscalar(n):
        return function(int(n)) if n >= 0 else 0
    values, places = np.unique(np.ravel(n), return_inverse=True)
    # The factorials of larger numbers would only take long to overflow.
    results = [function(min(value, 40)) if value >= 0 else 0 for value in values.tolist()]
    if max(results, default=0) >= 2**63:
        raise OverflowError("an array cannot hold so large an integer; use exact=True on one number at a time")
    return np.array(results, int)[places].reshape(np.shape(n))


def factorial(n, exact=False, extend="zero"):
    """`gamma(n + 1)`, or with `exact` an integer. It is 0 for a negative `n`.

    >>> from scipy.special import factorial; factorial([3, 5]), factorial(21, exact=True)
    (array([  6., 120.]), 51090942171709440000)
    """
    choose("extend", extend, {"zero": None}, "complex")
    if exact:
        return _exactly(math.factorial, n)
    is_negative = np.less(n, 0)
    return gamma(np.where(is_negative, 0, n) + np.float64(1)) * ~is_negative


def factorial2(n, exact=False, extend="zero"):
    """The product of every other integer from `n` down. It is 0 for a negative `n`.

    >>> from scipy.special import factorial2; factorial2(7, exact=True)
    105
    """
    choose("extend", extend, {"zero": None}, "complex")
    if exact:
        return _exactly(lambda n: math.prod(range(n, 0, -2)), n)
    n = np.asarray(n)
    if n.dtype.kind not in "iu":
        raise ValueError("factorial2 needs integers")
    products = np.rint(2 ** (n / 2) * gamma(n / 2 + 1) * np.where(n % 2, (2 / np.pi) ** 0.5, 1))
    return np.where(n < 0, 0, products)[()]


def comb(N, k, *, exact=False, repetition=False):
    """The number of ways to choose `k` of `N` things. With `exact` it is an integer.

    >>> from scipy.special import comb; comb(10, [3, 11]), comb(70, 35, exact=True)
    (array([120.,   0.]), 112186277816662845432)
    """
    if exact:
        N, k = _whole(N, k)
        total = N + k - 1 if repetition and k > 0 else N
        return math.comb(total, k) if min(N, k, total) >= 0 else 0
    N, k = np.asarray(N), np.asarray(k)
    total = np.where(k == 0, N, N + k - 1) if repetition else N
    return np.where((k >= 0) & (k <= total), binom(total, k), 0)[()]


def perm(N, k, exact=False):
    """The number of ways to put `k` of `N` things in order. With `exact` it is an integer.

    >>> from scipy.special import perm; perm(10, [3, 11])
    array([720.,   0.])
    """
    if exact:
        N, k = _whole(N, k)
        return math.perm(N, k) if min(N, k) >= 0 else 0
    choices = comb(N, k)
    return choices * factorial(np.where(choices == 0, 0, k))
