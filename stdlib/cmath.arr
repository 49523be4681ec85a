"""The trigonometric and hyperbolic functions of complex numbers. The inverses use Kahan's formulas,
which keep the sign of a zero on a branch cut."""

import math as _math
from cmath import log as _log, sqrt as _sqrt

infj = complex(0, _math.inf)
nanj = complex(0, _math.nan)

# Past this, cosh(x) ** 2 overflows, and tanh(x) is 1.
_FLAT = 350


def _parts(z):
    if isinstance(z, str):
        raise TypeError("expected a number, not a string")
    z = complex(z)
    return z.real, z.imag


def _turned(function, z):
    """`-1j * function(1j * z)`, without losing the sign of a zero."""
    x, y = _parts(z)
    w = function(complex(-y, x))
    return complex(w.imag, -w.real)


def log10(z, /):
    """The logarithm to base 10."""
    w = _log(z)
    return complex(w.real / _math.log(10), w.imag / _math.log(10))


def sinh(z, /):
    """The hyperbolic sine."""
    x, y = _parts(z)
    return complex(_math.cos(y) * _math.sinh(x), _math.sin(y) * _math.cosh(x) if y else y)


def cosh(z, /):
    """The hyperbolic cosine."""
    x, y = _parts(z)
    return complex(_math.cos(y) * _math.cosh(x), _math.sin(y) * _math.sinh(x) if y else y * _math.copysign(1, x))


def tanh(z, /):
    """The hyperbolic tangent."""
    x, y = _parts(z)
    if abs(x) > _FLAT:
        return complex(_math.copysign(1, x), 2 * _math.sin(2 * y) * _math.exp(-2 * abs(x)))
    tx, ty, sech = _math.tanh(x), _math.tan(y), 1 / _math.cosh(x)
    scale = 1 + (tx * ty) ** 2
    return complex(tx * (1 + ty * ty) / scale, ty / scale * sech * sech)


def sin(z, /):
    """The sine."""
    return _turned(sinh, z)


def cos(z, /):
    """The cosine."""
    x, y = _parts(z)
    return cosh(complex(-y, x))


def tan(z, /):
    """The tangent."""
    return _turned(tanh, z)


def asinh(z, /):
    """The inverse of `sinh`."""
    x, y = _parts(z)
    a, b = _sqrt(complex(1 + y, -x)), _sqrt(complex(1 - y, x))
    return complex(_math.asinh(a.real * b.imag - b.real * a.imag), _math.atan2(y, a.real * b.real - a.imag * b.imag))


def acosh(z, /):
    """The inverse of `cosh`."""
    x, y = _parts(z)
    a, b = _sqrt(complex(x - 1, y)), _sqrt(complex(x + 1, y))
    return complex(_math.asinh(a.real * b.real + a.imag * b.imag), 2 * _math.atan2(a.imag, b.real))


def atanh(z, /):
    """The inverse of `tanh`."""
    x, y = _parts(z)
    if x < 0:
        return -atanh(complex(-x, -y))
    if x == 1 and y == 0:
        raise ValueError("math domain error")
    real = _math.log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4
    return complex(real, _math.atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2)


def asin(z, /):
    """The inverse of `sin`."""
    return _turned(asinh, z)


def acos(z, /):
    """The inverse of `cos`."""
    x, y = _parts(z)
    a, b = _sqrt(complex(1 - x, -y)), _sqrt(complex(1 + x, y))
    return complex(2 * _math.atan2(a.real, b.real), _math.asinh(b.real * a.imag - b.imag * a.real))


def atan(z, /):
    """The inverse of `tan`."""
    return _turned(atanh, z)
