"""Stand-ins for built-ins that read plain numbers. One is called when its built-in has refused a traced value.

Its name is the parts of the built-in's path, without the underscores around them, joined by `_`.
"""
import cmath
import math

import numpy as np
from numpy import _gradient, _native
import scipy.special


def _on_values(function):
    """For a function whose result is text, a truth or a number that moves in steps, which has no derivative to lose."""
    return lambda *args, **kwargs: function(*map(stop_gradient, args), **kwargs)


int_new = _on_values(int)
float_is_integer = _on_values(float.is_integer)
math_ceil = _on_values(math.ceil)
math_floor = _on_values(math.floor)
math_trunc = _on_values(math.trunc)
math_isclose = _on_values(math.isclose)
math_isfinite = _on_values(math.isfinite)
math_isinf = _on_values(math.isinf)
math_isnan = _on_values(math.isnan)
math_ulp = _on_values(math.ulp)
numpy_array2string = _on_values(np.array2string)
numpy_array_repr = _on_values(np.array_repr)
numpy_array_str = _on_values(np.array_str)
numpy_format_float_positional = _on_values(np.format_float_positional)
numpy_format_float_scientific = _on_values(np.format_float_scientific)
numpy_generic_repr = _on_values(repr)
numpy_generic_str = _on_values(str)


def _with_numpy(function, formula, number=float):
    """For a function of numbers. It is first called on their values, so that it raises what it always does."""

    def stand_in(*args):
        function(*map(stop_gradient, args))
        return number(formula(*map(number, args)))

    return stand_in


def _log(x, base=None):
    return np.log(x) if base is None else np.log(x) / np.log(base)


math_acos = _with_numpy(math.acos, np.arccos)
math_acosh = _with_numpy(math.acosh, np.arccosh)
math_asin = _with_numpy(math.asin, np.arcsin)
math_asinh = _with_numpy(math.asinh, np.arcsinh)
math_atan = _with_numpy(math.atan, np.arctan)
math_atan2 = _with_numpy(math.atan2, np.arctan2)
math_atanh = _with_numpy(math.atanh, np.arctanh)
math_cbrt = _with_numpy(math.cbrt, np.cbrt)
math_copysign = _with_numpy(math.copysign, np.copysign)
math_cos = _with_numpy(math.cos, np.cos)
math_cosh = _with_numpy(math.cosh, np.cosh)
math_degrees = _with_numpy(math.degrees, np.degrees)
math_erf = _with_numpy(math.erf, scipy.special.erf)
math_erfc = _with_numpy(math.erfc, scipy.special.erfc)
math_exp = _with_numpy(math.exp, np.exp)
math_exp2 = _with_numpy(math.exp2, np.exp2)
math_expm1 = _with_numpy(math.expm1, np.expm1)
math_fabs = _with_numpy(math.fabs, np.fabs)
math_fmod = _with_numpy(math.fmod, np.fmod)
math_gamma = _with_numpy(math.gamma, scipy.special.gamma)
math_hypot = _with_numpy(math.hypot, lambda *coordinates: np.hypot.reduce(coordinates))
math_lgamma = _with_numpy(math.lgamma, scipy.special.gammaln)
math_log = _with_numpy(math.log, _log)
math_log10 = _with_numpy(math.log10, np.log10)
math_log1p = _with_numpy(math.log1p, np.log1p)
math_log2 = _with_numpy(math.log2, np.log2)
math_nextafter = _with_numpy(math.nextafter, np.nextafter)
math_pow = _with_numpy(math.pow, np.power)
math_radians = _with_numpy(math.radians, np.radians)
math_remainder = _with_numpy(math.remainder, lambda x, y: x - np.rint(x / y) * y)
math_sin = _with_numpy(math.sin, np.sin)
math_sinh = _with_numpy(math.sinh, np.sinh)
math_sqrt = _with_numpy(math.sqrt, np.sqrt)
math_tan = _with_numpy(math.tan, np.tan)
math_tanh = _with_numpy(math.tanh, np.tanh)
cmath_exp = _with_numpy(cmath.exp, np.exp, complex)
cmath_log = _with_numpy(cmath.log, _log, complex)
cmath_sqrt = _with_numpy(cmath.sqrt, np.sqrt, complex)


def math_dist(p, q):
    math.dist(stop_gradient(p), stop_gradient(q))
    return math.hypot(*np.subtract(p, q))


def math_frexp(x):
    exponent = math.frexp(stop_gradient(x))[1]
    return math.ldexp(x, -exponent), exponent


def math_ldexp(x, i):
    math.ldexp(stop_gradient(x), i)
    return float(np.ldexp(float(x), i))


def math_modf(x):
    return float(np.modf(float(x))[0]), math.modf(stop_gradient(x))[1]


def math_fsum(values):
    total = float(np.sum(np.array(list(values), float)))
    return math.fsum(stop_gradient(list(values))) + (total - stop_gradient(total))


def float_new(x):
    float(stop_gradient(x))
    return _gradient.number(x.real)


def complex_new(real=0, imag=0):
    complex(stop_gradient(real), stop_gradient(imag))
    return _gradient.number(np.complex128(real) + 1j * np.complex128(imag))


def numpy_ndarray_item(a, *index):
    index = index[0] if len(index) == 1 and isinstance(index[0], tuple) else index
    np.broadcast_to(False, np.shape(a)).item(*index)
    if len(index) <= 1:
        index = np.unravel_index(index[0] % a.size if index else 0, a.shape)
    return _gradient.number(a[index])


def numpy_ndarray_tolist(a):
    return [row.tolist() for row in a] if a.ndim else _gradient.number(a)


def numpy_native_interp(x, xp, fp, left, right):
    result = _native.interp(x, xp, fp, None, None)
    result = result if left is None else np.where(np.less(x, xp[0]), float(left), result)
    return (result if right is None else np.where(np.greater(x, xp[-1]), float(right), result))[()]


def numpy_arange(start=None, stop=None, step=None, dtype=None):
    values = np.arange(*stop_gradient((start, stop, step)), dtype)
    # Each of these is zero, and has the derivative of its argument.
    moved = lambda x: 0 if x is None else (x - stop_gradient(x)).real
    return (values + moved(None if stop is None else start) + moved(step) * np.arange(len(values))).astype(values.dtype)
