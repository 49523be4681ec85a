"""Sums of powers, as arrays of coefficients with the lowest degree first."""
import numpy as np
from numpy.polynomial._support import POWERS

Polynomial = np.polynomial.Polynomial


def polyval(x, c, tensor=True):
    """The series' value at each of `x`.

    >>> np.polynomial.polynomial.polyval([0, 2], [1, 2, 3])
    array([ 1., 17.])
    """
    return POWERS.value(x, c, tensor)


def polyfit(x, y, deg, rcond=None, full=False, w=None):
    """The coefficients of the series that is nearest to the points by least squares.

    >>> np.polynomial.polynomial.polyfit([0, 1, 2], [1, 3, 5], 1)
    array([1., 2.])
    """
    return POWERS.fit(x, y, deg, rcond, full, w)


def polyvander(x, deg):
    """The basis polynomials up to this degree at each of `x`, along a new last axis.

    >>> np.polynomial.polynomial.polyvander([2], 2)
    array([[1., 2., 4.]])
    """
    return POWERS.vander(x, deg)


def polyder(c, m=1, scl=1):
    """The `m`th derivative. Each differentiation also multiplies by `scl`.

    >>> np.polynomial.polynomial.polyder([1, 2, 3])
    array([2., 6.])
    """
    return POWERS.derivative(c, m, scl)


def polyint(c, m=1, k=(), lbnd=0, scl=1):
    """The `m`th antiderivative, whose values at `lbnd` are the constants `k`.

    >>> np.polynomial.polynomial.polyint([2])
    array([0., 2.])
    """
    return POWERS.antiderivative(c, m, k, lbnd, scl)


def polyroots(c):
    """Where the series is zero, in order.

    >>> np.polynomial.polynomial.polyroots([-6, 2])
    array([3.])
    """
    return POWERS.roots(c)


def polyfromroots(roots):
    """The product of `x - root` for each root.

    >>> np.polynomial.polynomial.polyfromroots([3])
    array([-3.,  1.])
    """
    return POWERS.from_roots(roots)


def polyadd(c1, c2):
    """The sum of two series.

    >>> np.polynomial.polynomial.polyadd([1, 2], [10])
    array([11.,  2.])
    """
    return POWERS.add(c1, c2)


def polysub(c1, c2):
    """The first series less the second.

    >>> np.polynomial.polynomial.polysub([1, 2], [10])
    array([-9.,  2.])
    """
    return POWERS.subtract(c1, c2)


def polymul(c1, c2):
    """The product of two series.

    >>> np.polynomial.polynomial.polymul([1, 3], [0, 1])
    array([0., 1., 3.])
    """
    return POWERS.multiply(c1, c2)


def polydiv(c1, c2):
    """The quotient and the remainder of two series.

    >>> np.polynomial.polynomial.polydiv([1, 2], [0, 1])
    (array([2.]), array([1.]))
    """
    return POWERS.divide(c1, c2)


def polypow(c, pow):
    """The series to a power.

    >>> np.polynomial.polynomial.polypow([0, 3], 2)
    array([0., 0., 9.])
    """
    return POWERS.power(c, pow)
