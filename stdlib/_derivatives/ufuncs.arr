"""The gradient rule of each ufunc, under the name of its row in the table of ufuncs.

A rule is a function for each operand, or None where the derivative is zero. The function takes `g`,
the gradient of the result, and then any of the operands `x`, `y` and `z` and the result `out`. Only
what it names is kept on the tape. The tape undoes broadcasts and casts.

For complex numbers the loss changes by the real part of `g * d(out)`, so the rule of an analytic
function is `g` times its derivative.

Forward mode calls the same function on the operand's tangent, unless the name with `_forward` has one of its own.
"""
import numpy as np

_LN_2, _LN_10 = 0.6931471805599453, 2.302585092994046


def _same(g):
    return g


def _negated(g):
    return -g


def _over_square(a, b):
    return a / b / b


ADD = _same, _same
SUBTRACT = _same, _negated
MULTIPLY = lambda g, y: g * y, lambda g, x: g * x
DIVIDE = lambda g, y: g / y, lambda g, y, out: -g * out / y
NEGATIVE = _negated
POSITIVE = _same
CONJUGATE = lambda g: g.conj()
RECIPROCAL = lambda g, out: -g * out * out
SQUARE = lambda g, x: g * (2 * x)
CUBE = lambda g, x: g * (3 * x * x)
FOURTH_POWER = lambda g, x: g * (4 * x**3)
SQRT = lambda g, out: g / (2 * out)
CBRT = lambda g, out: g / (3 * out * out)
HYPOT = lambda g, x, out: g * x / _nonzero(out), lambda g, y, out: g * y / _nonzero(out)
LDEXP = lambda g, y: np.ldexp(g, y), None
FREXP = lambda g, x: np.ldexp(g, -np.frexp(x)[1])


def _nonzero(x):
    return x + (x == 0)


def _power_by_base(g, x, y):
    # x ** 0 is constant, also at 0, where x ** -1 is infinite.
    return g * y * x ** (y - 1 + ((y == 0) & (x == 0)))


POWER = _power_by_base, lambda g, x, out: g * out * np.log(_nonzero(x))
FLOAT_POWER = POWER
WHOLE_POWER = POWER


def _absolute(g, x):
    return g * np.sign(x).conj() if x.dtype.kind == "c" else np.where(x < 0, -g, g)


def _sign(g, x, out):
    return 1j * (g * out).imag / _nonzero(x) if x.dtype.kind == "c" else None


ABSOLUTE = _absolute
FABS = _absolute
SIGN = _sign
SIGN_forward = lambda t, x, out: 1j * out * (t / _nonzero(x)).imag if x.dtype.kind == "c" else None
COPYSIGN = lambda g, x, y: np.where(np.signbit(x) == np.signbit(y), g, -g), None

# These are flat between their jumps.
FLOOR = None
CEIL = None
TRUNC = None
RINT = None
WHOLE_PART = None
SPACING = None
FLOOR_DIVIDE = None, None
DIVMOD = None, None
HEAVISIDE = None, lambda g, x: np.where(x == 0, g, 0)

MODF = _same
NEXTAFTER = _same, None
REMAINDER = _same, lambda g, x, y: -g * (x // y)
FMOD = _same, lambda g, x, y, out: -g * np.rint((x - out) / y)


def _to_winner(g, wins, ties):
    """The operand that was chosen gets the gradient, and two that tie share it."""
    return np.where(wins, g, np.where(ties, g / 2, 0))


MAXIMUM = lambda g, x, y: _to_winner(g, x > y, x == y), lambda g, x, y: _to_winner(g, y > x, x == y)
MINIMUM = lambda g, x, y: _to_winner(g, x < y, x == y), lambda g, x, y: _to_winner(g, y < x, x == y)
FMAX = (
    lambda g, x, y: _to_winner(g, (x > y) | np.isnan(y), x == y),
    lambda g, x, y: _to_winner(g, (y > x) | np.isnan(x), x == y),
)
FMIN = (
    lambda g, x, y: _to_winner(g, (x < y) | np.isnan(y), x == y),
    lambda g, x, y: _to_winner(g, (y < x) | np.isnan(x), x == y),
)
SELECT = None, lambda g, x: np.where(x, g, 0), lambda g, x: np.where(x, 0, g)

EXP = lambda g, out: g * out
EXP2 = lambda g, out: g * out * _LN_2
EXPM1 = lambda g, x: g * np.exp(x)
LOG = lambda g, x: g / x
LOG2 = lambda g, x: g / (x * _LN_2)
LOG10 = lambda g, x: g / (x * _LN_10)
LOG1P = lambda g, x: g / (1 + x)


def _lead(x, y):
    """`x - y`, which is zero for two equal infinities too."""
    return np.where(np.isinf(x) & (x == y), 0, x - y)


LOGADDEXP = lambda g, x, y: g * np.sigmoid(_lead(x, y)), lambda g, x, y: g * np.sigmoid(_lead(y, x))
LOGADDEXP2 = (
    lambda g, x, y: g * np.sigmoid(_lead(x, y) * _LN_2),
    lambda g, x, y: g * np.sigmoid(_lead(y, x) * _LN_2),
)

SIN = lambda g, x: g * np.cos(x)
COS = lambda g, x: -g * np.sin(x)
TAN = lambda g, out: g * (1 + out * out)
ARCSIN = lambda g, x: g / np.sqrt((1 - x) * (1 + x))
ARCCOS = lambda g, x: -g / np.sqrt((1 - x) * (1 + x))
ARCTAN = lambda g, x: g / (1 + x * x)
ARCTAN2 = lambda g, x, y: g * _over_square(y, np.hypot(x, y)), lambda g, x, y: -g * _over_square(x, np.hypot(x, y))
SINH = lambda g, x: g * np.cosh(x)
COSH = lambda g, x: g * np.sinh(x)
TANH = lambda g, out: g * ((1 - out) * (1 + out))
ARCSINH = lambda g, out: g / np.cosh(out)
ARCCOSH = lambda g, x: g / (np.sqrt(x - 1) * np.sqrt(x + 1))
ARCTANH = lambda g, x: g / ((1 - x) * (1 + x))
RADIANS = lambda g: g * (np.pi / 180)
DEGREES = lambda g: g * (180 / np.pi)
SIGMOID = lambda g, out: g * (out * (1 - out))
