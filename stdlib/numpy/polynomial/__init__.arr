"""Series of polynomials, with the lowest degree first."""
from numpy.polynomial._support import CHEBYSHEV, LEGENDRE, POWERS, Series


class Polynomial(Series):
    """A sum of powers, lowest first. `x` is mapped from `domain` to `window` before it is used.

    >>> print(np.polynomial.Polynomial([1, 1]) ** 2)
    1.0 + 2.0·x + 1.0·x²
    """

    _basis = POWERS


class Chebyshev(Series):
    """A sum of Chebyshev polynomials of the first kind, lowest first.

    >>> np.polynomial.Chebyshev.basis(2).convert(kind=np.polynomial.Polynomial).coef
    array([-1.,  0.,  2.])
    """

    _basis = CHEBYSHEV

    @classmethod
    def interpolate(cls, func, deg, domain=None, args=()):
        """The series of this degree that agrees with `func` at the Chebyshev points of the domain."""
        offset, scale = cls([0], cls.window, cls.domain if domain is None else domain).mapparms()
        return cls(CHEBYSHEV.interpolated(lambda x: func(offset + scale * x, *args), deg), domain)


class Legendre(Series):
    """A sum of Legendre polynomials, lowest first.

    >>> np.polynomial.Legendre.basis(2)(0.0)
    np.float64(-0.5)
    """

    _basis = LEGENDRE
