"""Legendre series, as arrays of coefficients with the lowest degree first."""
import numpy as np
from numpy.polynomial._support import LEGENDRE, POWERS, gauss_rule

Legendre = np.polynomial.Legendre


def legval(x, c, tensor=True):
    """The series' value at each of `x`.

    >>> np.polynomial.legendre.legval([0, 2], [1, 2, 3])
    array([-0.5, 21.5])
    """
    return LEGENDRE.value(x, c, tensor)


def legfit(x, y, deg, rcond=None, full=False, w=None):
    """The coefficients of the series that is nearest to the points by least squares.

    >>> np.polynomial.legendre.legfit([0, 1, 2], [1, 3, 5], 1)
    array([1., 2.])
    """
    return LEGENDRE.fit(x, y, deg, rcond, full, w)


def legvander(x, deg):
    """The basis polynomials up to this degree at each of `x`, along a new last axis.

    >>> np.polynomial.legendre.legvander([2], 2)
    array([[1. , 2. , 5.5]])
    """
    return LEGENDRE.vander(x, deg)


def legder(c, m=1, scl=1):
    """The `m`th derivative. Each differentiation also multiplies by `scl`.

    >>> np.polynomial.legendre.legder([1, 2, 3])
    array([2., 9.])
    """
    return LEGENDRE.derivative(c, m, scl)


def legint(c, m=1, k=(), lbnd=0, scl=1):
    """The `m`th antiderivative, whose values at `lbnd` are the constants `k`.

    >>> np.polynomial.legendre.legint([2])
    array([0., 2.])
    """
    return LEGENDRE.antiderivative(c, m, k, lbnd, scl)


def legroots(c):
    """Where the series is zero, in order.

    >>> np.polynomial.legendre.legroots([-6, 2])
    array([3.])
    """
    return LEGENDRE.roots(c)


def legfromroots(roots):
    """The product of `x - root` for each root.

    >>> np.polynomial.legendre.legfromroots([3])
    array([-3.,  1.])
    """
    return LEGENDRE.from_roots(roots)


def legadd(c1, c2):
    """The sum of two series.

    >>> np.polynomial.legendre.legadd([1, 2], [10])
    array([11.,  2.])
    """
    return LEGENDRE.add(c1, c2)


def legsub(c1, c2):
    """The first series less the second.

    >>> np.polynomial.legendre.legsub([1, 2], [10])
    array([-9.,  2.])
    """
    return LEGENDRE.subtract(c1, c2)


def legmul(c1, c2):
    """The product of two series.

    >>> np.polynomial.legendre.legmul([1, 3], [0, 1])
    array([1., 1., 2.])
    """
    return LEGENDRE.multiply(c1, c2)


def legdiv(c1, c2):
    """The quotient and the remainder of two series.

    >>> np.polynomial.legendre.legdiv([1, 2], [0, 1])
    (array([2.]), array([1.]))
    """
    return LEGENDRE.divide(c1, c2)


def legpow(c, pow):
    """The series to a power.

    >>> np.polynomial.legendre.legpow([0, 3], 2)
    array([3., 0., 6.])
    """
    return LEGENDRE.power(c, pow)


def leg2poly(c):
    """The same function as a sum of powers.

    >>> np.polynomial.legendre.leg2poly([0, 0, 1])
    array([-0.5,  0. ,  1.5])
    """
    return LEGENDRE.value(np.polynomial.Polynomial([0, 1]), c).coef


def poly2leg(pol):
    """A sum of powers as a Legendre series.

    >>> np.polynomial.legendre.poly2leg([0, 0, 3])
    array([1., 0., 2.])
    """
    return POWERS.value(Legendre([0, 1]), pol).coef


def leggauss(deg):
    """The nodes and weights of the Gauss-Legendre rule, which integrates from -1 to 1.

    >>> np.polynomial.legendre.leggauss(3)[1].round(3)
    array([0.556, 0.889, 0.556])
    """
    return gauss_rule(deg, lambda k: k / np.sqrt(4 * k * k - 1), 2.0)
