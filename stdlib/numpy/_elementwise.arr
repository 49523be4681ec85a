"""Elementwise functions and comparisons that are built from ufuncs."""
import numpy as np
from numpy import _gradient, _native


def real(val):
    """The real parts.

    >>> real([1 + 2j])
    array([1.])
    """
    return val.real if hasattr(val, "real") else np.asarray(val).real


def imag(val):
    """The imaginary parts.

    >>> imag([1 + 2j])
    array([2.])
    """
    return val.imag if hasattr(val, "imag") else np.asarray(val).imag


def iscomplexobj(x):
    """Whether the dtype is complex.

    >>> iscomplexobj([1 + 0j])
    True
    """
    return np.asarray(x).dtype.kind == "c"


def isrealobj(x):
    """Whether the dtype is not complex.

    >>> isrealobj([1.5])
    True
    """
    return not iscomplexobj(x)


def isreal(x):
    """Whether each imaginary part is zero.

    >>> isreal([1 + 0j, 1j])
    array([ True, False])
    """
    return imag(x) == 0


def iscomplex(x):
    """Whether each imaginary part is not zero.

    >>> iscomplex([1 + 0j, 1j])
    array([False,  True])
    """
    return np.asarray(x).imag.astype(bool)[()]


def real_if_close(a, tol=100):
    """The real parts, if every imaginary part is within `tol` machine epsilons of zero.

    >>> real_if_close([2 + 1e-20j])
    array([2.])
    """
    a = np.asarray(a)
    if a.dtype.kind == "c" and (abs(a.imag) < (tol * np.finfo(a.dtype).eps if tol > 1 else tol)).all():
        return a.real
    return a


def angle(z, deg=False):
    """The angle from the positive real axis, in radians or in degrees.

    >>> angle([1j, -1], deg=True)
    array([ 90., 180.])
    """
    z = np.asarray(z)
    radians = np.arctan2(z.imag if z.dtype.kind == "c" else 0, z.real)
    return radians * (180 / np.pi) if deg else radians


def fix(x, out=None):
    """The nearest whole number toward zero.

    >>> fix([-1.7, 1.7])
    array([-1.,  1.])
    """
    return np.trunc(x, out)


def isposinf(x, out=None):
    """Whether each element is positive infinity.

    >>> isposinf([inf, -inf])
    array([ True, False])
    """
    return np.logical_and(np.isinf(x), ~np.signbit(x), out)


def isneginf(x, out=None):
    """Whether each element is negative infinity.

    >>> isneginf([inf, -inf])
    array([False,  True])
    """
    return np.logical_and(np.isinf(x), np.signbit(x), out)


_LARGEST_BY_SIZE = {2: 65504.0, 4: 3.4028234663852886e38, 8: 1.7976931348623157e308}


def nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None):
    """Replaces NaN by zero and the infinities by the largest finite numbers, or by the given values.

    >>> nan_to_num([nan, inf], posinf=9)
    array([0., 9.])
    """
    x = np.array(x, copy=copy or None)
    if x.dtype.kind in "fc":
        largest = _LARGEST_BY_SIZE[x.real.itemsize]
        for part in (x.real, x.imag) if x.dtype.kind == "c" else (x,):
            high = largest if posinf is None else posinf
            low = -largest if neginf is None else neginf
            part[...] = np.where(
                np.isnan(part), nan, np.where(part == np.inf, high, np.where(part == -np.inf, low, part))
            )
    return x[()] if x.ndim == 0 else x


def sinc(x):
    """`sin(pi x) / (pi x)`, which is 1 at zero.

    >>> sinc([0, 0.5])
    array([1.        , 0.63661977])
    """
    angle = np.pi * np.asarray(x)
    if _gradient.is_traced(angle):
        # Near zero the quotient's derivatives cancel to nothing, and those of its series do not.
        is_small, series = abs(angle) < 0.5, 1
        small, large = np.where(is_small, angle, 0), np.where(is_small, 1, angle)
        for k in range(16, 0, -2):
            series = 1 - series * small * small / (k * (k + 1))
        return np.where(is_small, series, np.sin(large) / large)[()]
    angle = np.where(angle, angle, np.finfo(angle.dtype).eps)
    return np.sin(angle) / angle


def i0(x):
    """The modified Bessel function of the first kind and of order 0.

    >>> i0([0, 1])
    array([1.        , 1.26606588])
    """
    x = np.asarray(x)
    if x.dtype.kind == "c":
        raise TypeError("i0 is not defined for complex numbers")
    size = abs(x.astype(float))
    small, large = np.minimum(size, 25), np.where(size < 25, 25, size)
    # The power series serves up to 25, and the asymptotic one from there. Both have only positive terms.
    series = asymptotic = 1.0
    for k in range(45, 0, -1):
        series = 1 + series * (small / (2 * k)) ** 2
        asymptotic = 1 + asymptotic * (2 * k - 1) ** 2 / (8 * k * large)
    result = np.where(size < 25, series, asymptotic * np.exp(large) / np.sqrt(2 * np.pi * large))
    return result.astype(x.dtype if x.dtype.kind == "f" else float)


def isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False):
    """Whether each pair is equal, or differs by at most `atol + rtol * abs(b)`.

    >>> isclose([1, 1], [1 + 1e-9, 1.1])
    array([ True, False])
    """
    a = a if isinstance(a, (int, float, complex)) else np.asarray(a)
    b = b if isinstance(b, (int, float, complex)) else np.asarray(b)
    b = float(b) if type(b) in (int, bool) else b * 1.0 if np.asarray(b).dtype.kind in "biu" else b
    try:
        close = np.less_equal(np.abs(a - b), atol + rtol * abs(b)) & np.isfinite(b) | np.equal(a, b)
    except FloatingPointError:
        # The difference of two infinities is no mistake of the caller's.
        return _native.quietly(isclose, a, b, rtol, atol, equal_nan)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


def allclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False):
    """Whether `isclose` holds for every pair.

    >>> allclose([1, 2], [1, 2 + 1e-9])
    True
    """
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a1, a2, equal_nan=False):
    """Whether two arrays have the same shape and the same elements.

    >>> array_equal([1, 2], [1.0, 2.0])
    True
    """
    if a1 is None or a2 is None:
        return a1 is a2
    a1, a2 = np.asarray(a1), np.asarray(a2)
    return a1.shape == a2.shape and bool(((a1 == a2) | np.isnan(a1) & np.isnan(a2) if equal_nan else a1 == a2).all())


def array_equiv(a1, a2):
    """Whether two arrays broadcast together and then have the same elements.

    >>> array_equiv([1, 1], 1)
    True
    """
    try:
        return bool((np.asarray(a1) == np.asarray(a2)).all())
    except ValueError:
        return False
