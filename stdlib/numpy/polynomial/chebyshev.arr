"""Chebyshev series, as arrays of coefficients with the lowest degree first."""
import numpy as np
from numpy.polynomial._support import CHEBYSHEV, POWERS

Chebyshev = np.polynomial.Chebyshev


def chebval(x, c, tensor=True):
    """The series' value at each of `x`.

    >>> np.polynomial.chebyshev.chebval([0, 2], [1, 2, 3])
    array([-2., 26.])
    """
    return CHEBYSHEV.value(x, c, tensor)


def chebfit(x, y, deg, rcond=None, full=False, w=None):
    """The coefficients of the series that is nearest to the points by least squares.

    >>> np.polynomial.chebyshev.chebfit([0, 1, 2], [1, 3, 5], 1)
    array([1., 2.])
    """
    return CHEBYSHEV.fit(x, y, deg, rcond, full, w)


def chebvander(x, deg):
    """The basis polynomials up to this degree at each of `x`, along a new last axis.

    >>> np.polynomial.chebyshev.chebvander([2], 2)
    array([[1., 2., 7.]])
    """
    return CHEBYSHEV.vander(x, deg)


def chebder(c, m=1, scl=1):
    """The `m`th derivative. Each differentiation also multiplies by `scl`.

    >>> np.polynomial.chebyshev.chebder([1, 2, 3])
    array([ 2., 12.])
    """
    return CHEBYSHEV.derivative(c, m, scl)


def chebint(c, m=1, k=(), lbnd=0, scl=1):
    """The `m`th antiderivative, whose values at `lbnd` are the constants `k`.

    >>> np.polynomial.chebyshev.chebint([2])
    array([0., 2.])
    """
    return CHEBYSHEV.antiderivative(c, m, k, lbnd, scl)


def chebroots(c):
    """Where the series is zero, in order.

    >>> np.polynomial.chebyshev.chebroots([-6, 2])
    array([3.])
    """
    return CHEBYSHEV.roots(c)


def chebfromroots(roots):
    """The product of `x - root` for each root.

    >>> np.polynomial.chebyshev.chebfromroots([3])
    array([-3.,  1.])
    """
    return CHEBYSHEV.from_roots(roots)


def chebadd(c1, c2):
    """The sum of two series.

    >>> np.polynomial.chebyshev.chebadd([1, 2], [10])
    array([11.,  2.])
    """
    return CHEBYSHEV.add(c1, c2)


def chebsub(c1, c2):
    """The first series less the second.

    >>> np.polynomial.chebyshev.chebsub([1, 2], [10])
    array([-9.,  2.])
    """
    return CHEBYSHEV.subtract(c1, c2)


def chebmul(c1, c2):
    """The product of two series.

    >>> np.polynomial.chebyshev.chebmul([1, 3], [0, 1])
    array([1.5, 1. , 1.5])
    """
    return CHEBYSHEV.multiply(c1, c2)


def chebdiv(c1, c2):
    """The quotient and the remainder of two series.

    >>> np.polynomial.chebyshev.chebdiv([1, 2], [0, 1])
    (array([2.]), array([1.]))
    """
    return CHEBYSHEV.divide(c1, c2)


def chebpow(c, pow):
    """The series to a power.

    >>> np.polynomial.chebyshev.chebpow([0, 3], 2)
    array([4.5, 0. , 4.5])
    """
    return CHEBYSHEV.power(c, pow)


def cheb2poly(c):
    """The same function as a sum of powers.

    >>> np.polynomial.chebyshev.cheb2poly([0, 0, 1])
    array([-1.,  0.,  2.])
    """
    return CHEBYSHEV.value(np.polynomial.Polynomial([0, 1]), c).coef


def poly2cheb(pol):
    """A sum of powers as a Chebyshev series.

    >>> np.polynomial.chebyshev.poly2cheb([0, 0, 3])
    array([1.5, 0. , 1.5])
    """
    return POWERS.value(Chebyshev([0, 1]), pol).coef


def chebpts1(npts):
    """The zeros of the Chebyshev polynomial of this degree, in order.

    >>> np.polynomial.chebyshev.chebpts1(2)
    array([-0.70710678,  0.70710678])
    """
    return CHEBYSHEV.points(npts)


def chebinterpolate(func, deg, args=()):
    """The series of this degree that agrees with `func` at the Chebyshev points.

    >>> np.polynomial.chebyshev.chebinterpolate(np.cos, 0)
    array([1.])
    """
    return CHEBYSHEV.interpolated(lambda x: func(x, *args), deg)
