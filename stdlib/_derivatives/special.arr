"""The gradient rules of SciPy's special functions, in the form that `ufuncs.arr` describes."""
import numpy as np
from scipy.special import betaln, digamma, ellipe, ellipk, erfcx, i1, i1e, iv, ive, j1, jv, k1, kv, kve, y1, yv
from scipy.special._native import hurwitz_zeta, log_beta_density, log_gamma_density, spherical_j, spherical_y

_ERF_SLOPE = 2 / np.pi**0.5
_ROOT_TAU = (2 * np.pi) ** 0.5


def _share(a, b):
    """`a / b`, which is 0 where both are."""
    return a / (b + ((a == 0) & (b == 0)))


EXPIT = lambda g, out: g * (out * (1 - out))
LOGIT = lambda g, x: g / (x * (1 - x))
XLOGY = lambda g, y: g * np.log(y), lambda g, x, y: g * _share(x, y)
XLOG1PY = lambda g, y: g * np.log1p(y), lambda g, x, y: g * _share(x, 1 + y)


def _erfcx(g, x, out):
    # Far out the plain formula cancels, so its asymptotic series takes over.
    inverse = 1 / np.maximum(x, 100) ** 2
    far = -inverse * (1 - 1.5 * inverse * (1 - 2.5 * inverse * (1 - 3.5 * inverse))) / np.pi**0.5
    return g * np.where(x > 100, far, 2 * x * out - _ERF_SLOPE)


def _normal_over_cdf(x):
    return 2 / _ROOT_TAU / erfcx(-np.minimum(x, 37) / 2**0.5)


ERF = lambda g, x: g * _ERF_SLOPE * np.exp(-x * x)
ERFC = lambda g, x: -g * _ERF_SLOPE * np.exp(-x * x)
ERFCX = _erfcx
ERFINV = lambda g, out: g * np.exp(out * out) / _ERF_SLOPE
ERFCINV = lambda g, out: -g * np.exp(out * out) / _ERF_SLOPE
NDTR = lambda g, x: g * np.exp(-x * x / 2) / _ROOT_TAU
NDTRI = lambda g, out: g * np.exp(out * out / 2) * _ROOT_TAU
LOG_NDTR = lambda g, x: g * np.where(x < 37, _normal_over_cdf(x), 0)
NDTRI_EXP = lambda g, out: g / _normal_over_cdf(out)
WOFZ = lambda g, x, out: g * (1j * _ERF_SLOPE - 2 * x * out)
LAMBERT_W = lambda g, out: g * np.exp(-out) / (1 + out), None
EXP1 = lambda g, x: -g * np.exp(-x) / x


def _zeta_by_power(s, q):
    """The derivative of the Euler-Maclaurin formula (DLMF 25.11), term by term."""
    if np.any((s < -2) | (q <= 0)):
        raise TypeError("zeta has no derivative by x where x < -2 or q <= 0; use stop_gradient")
    slope = -sum(np.log(q + k) * (q + k) ** -s for k in range(16))
    end, log = q + 16, np.log(q + 16)
    rest = -end * (log + 1 / (s - 1)) / (s - 1) - log / 2
    rising, rising_slope = s, 1
    for k, coefficient in enumerate([1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160]):
        rest = rest + coefficient * (rising_slope - log * rising) / end ** (2 * k + 1)
        factor = (s + 2 * k + 1) * (s + 2 * k + 2)
        rising, rising_slope = rising * factor, rising_slope * factor + rising * (2 * s + 4 * k + 3)
    return slope + rest * end**-s


GAMMA = lambda g, x, out: g * out * digamma(x)
GAMMALN = lambda g, x: g * digamma(x)
DIGAMMA = lambda g, x: g * hurwitz_zeta(2, x)
RIEMANN_ZETA = lambda g, x: g * _zeta_by_power(x, 1.0)
HURWITZ_ZETA = lambda g, x, y: g * _zeta_by_power(x, y), lambda g, x, y: -g * x * hurwitz_zeta(x + 1, y)
BETALN = lambda g, x, y: g * (digamma(x) - digamma(x + y)), lambda g, x, y: g * (digamma(y) - digamma(x + y))
BETA = lambda g, x, y, out: BETALN[0](g * out, x, y), lambda g, x, y, out: BETALN[1](g * out, x, y)
BINOM = (
    lambda g, x, y, out: g * out * (digamma(x + 1) - digamma(x - y + 1)),
    lambda g, x, y, out: g * out * (digamma(x - y + 1) - digamma(y + 1)),
)


def _over_tail(integrand, gap, bend, far_rate):
    """The derivative of a distribution function, as an integral over the tail that lies away from the mode.

    `integrand` takes steps from the point, along a new last axis. The log density has the slope `gap` and the curvature
    `bend` there, and falls at `far_rate` in the end. The rule is Takahasi and Mori's double exponential one (1974).
    """
    t = np.arange(-58, 72) / 16
    nodes = np.exp(t - np.exp(-t))
    rate = abs(gap) + np.minimum(np.maximum(np.sqrt(bend), 0.2), far_rate)
    width = stop_gradient(np.where(gap > 0, -1, 1) / rate)
    return -(width * integrand(width * nodes)) @ (nodes * (1 + np.exp(-t)) / 16)


def _gamma_by_shape(a, x):
    is_inside = (x != 0) & (x != np.inf)
    a, x = np.expand_dims(a, -1), np.where(is_inside, x, 1)[..., None]
    log_kernel = log_gamma_density(a, x) + np.log(x)

    def integrand(step):
        return (np.log(x) + step - digamma(a)) * np.exp(log_kernel + a * step - x * np.expm1(np.minimum(step, 300)))

    return is_inside * _over_tail(integrand, a - x, x, np.where(x < a, a, np.inf))


def _beta_by_first(a, b, x, y):
    """For the point `x : y`."""
    is_inside = (x != 0) & (y != 0) & (x + y != np.inf)
    a, b, x, y = [np.expand_dims(each, -1) for each in (a, b, np.where(is_inside, x, 1), np.where(is_inside, y, 1))]
    x, y = x / (x + y), y / (x + y)

    def integrand(step):
        log_odds = np.log(x / y) + step
        log_x, log_y = -np.logaddexp(0, -log_odds), -np.logaddexp(0, log_odds)
        return (log_x - digamma(a) + digamma(a + b)) * np.exp(a * log_x + b * log_y - betaln(a, b))

    gap = a * y - b * x
    return is_inside * _over_tail(integrand, gap, (a + b) * x * y, np.where(gap > 0, a, b))


def _student_density(freedom, t):
    return np.exp(-(freedom + 1) / 2 * np.log1p(t * t / freedom) - betaln(freedom / 2, 0.5)) / np.sqrt(freedom)


def _student_by_freedom(freedom, t):
    by_shape = _beta_by_first(freedom / 2, 0.5, freedom, t * t)
    return -np.sign(t) * by_shape / 4 - _student_density(freedom, t) * t / (2 * freedom)


# The slopes of each distribution function by its operands.
_GAMMA = _gamma_by_shape, lambda a, x: np.exp(log_gamma_density(a, x))
_STUDENT = _student_by_freedom, _student_density
_BETA = (
    lambda a, b, x: _beta_by_first(a, b, x, 1 - x),
    lambda a, b, x: -_beta_by_first(b, a, 1 - x, x),
    lambda a, b, x: np.exp(log_beta_density(a, b, x)),
)
_ODDS = (
    lambda a, b, odds: _beta_by_first(a, b, odds, 1),
    lambda a, b, odds: -_beta_by_first(b, a, 1, odds),
    lambda a, b, odds: np.exp((a - 1) * np.log(odds) - (a + b) * np.log1p(odds) - betaln(a, b)),
)


def _tail_rule(slopes, sign):
    """For the lower tail if `sign` is 1, and for the upper one if it is -1."""
    if len(slopes) == 2:
        return tuple(map(lambda slope: lambda g, x, y: sign * g * slope(x, y), slopes))
    return tuple(map(lambda slope: lambda g, x, y, z: sign * g * slope(x, y, z), slopes))


def _quantile_rule(slopes, sign):
    """By the implicit function theorem."""
    density = slopes[-1]
    moves = [*slopes[:-1], lambda *_: -sign]
    if len(slopes) == 2:
        return tuple(map(lambda move: lambda g, x, out: -g * move(x, out) / density(x, out), moves))
    return tuple(map(lambda move: lambda g, x, y, out: -g * move(x, y, out) / density(x, y, out), moves))


GAMMAINC = _tail_rule(_GAMMA, 1)
GAMMAINCC = _tail_rule(_GAMMA, -1)
BETAINC = _tail_rule(_BETA, 1)
BETAINCC = _tail_rule(_BETA, -1)
ODDS_CDF = _tail_rule(_ODDS, 1)
STDTR = _tail_rule(_STUDENT, 1)
GAMMAINCINV = _quantile_rule(_GAMMA, 1)
GAMMAINCCINV = _quantile_rule(_GAMMA, -1)
BETAINCINV = _quantile_rule(_BETA, 1)
ODDS_QUANTILE = _quantile_rule(_ODDS, 1)
STDTRIT = _quantile_rule(_STUDENT, 1)
LOG_GAMMA_DENSITY = lambda g, x, y: g * (np.log(y) - digamma(x)), lambda g, x, y: g * (_share(x - 1, y) - 1)
LOG_BETA_DENSITY = (
    lambda g, x, y, z: g * (np.log(z) - digamma(x) + digamma(x + y)),
    lambda g, x, y, z: g * (np.log1p(-z) - digamma(y) + digamma(x + y)),
    lambda g, x, y, z: g * (_share(x - 1, z) - _share(y - 1, 1 - z)),
)


def _elliptic_gap(m):
    """`(K - E) / m`, which near 0 comes from its power series."""
    is_small = abs(m) < 0.01
    small, large, series = np.where(is_small, m, 0), np.where(is_small, 0.5, m), 1
    for n in range(7, 0, -1):
        series = 1 + series * small * (4 * n * n - 1) / (4 * n * (n + 1))
    return np.where(is_small, series * np.pi / 4, (ellipk(large) - ellipe(large)) / large)


ELLIPK = lambda g, x, out: g * (out - _elliptic_gap(x)) / (2 * (1 - x))
ELLIPE = lambda g, x: -g * _elliptic_gap(x) / 2


def _by_order(g):
    raise TypeError("a Bessel function has no derivative by its order; use stop_gradient")


def _spherical(function, n, x):
    return (n * function(np.maximum(n - 1, 0), x) - (n + 1) * function(n + 1, x)) / (2 * n + 1)


JV = _by_order, lambda g, x, y: g * (jv(x - 1, y) - jv(x + 1, y)) / 2
YV = _by_order, lambda g, x, y: g * (yv(x - 1, y) - yv(x + 1, y)) / 2
IV = _by_order, lambda g, x, y: g * (iv(x - 1, y) + iv(x + 1, y)) / 2
KV = _by_order, lambda g, x, y: -g * (kv(x - 1, y) + kv(x + 1, y)) / 2
IVE = _by_order, lambda g, x, y, out: g * ((ive(x - 1, y) + ive(x + 1, y)) / 2 - np.sign(y) * out)
KVE = _by_order, lambda g, x, y, out: g * (out - (kve(x - 1, y) + kve(x + 1, y)) / 2)
J0 = lambda g, x: -g * j1(x)
Y0 = lambda g, x: -g * y1(x)
I0 = lambda g, x: g * i1(x)
K0 = lambda g, x: -g * k1(x)
I0E = lambda g, x, out: g * (i1e(x) - np.sign(x) * out)
J1 = lambda g, x: JV[1](g, 1, x)
Y1 = lambda g, x: YV[1](g, 1, x)
I1 = lambda g, x: IV[1](g, 1, x)
K1 = lambda g, x: KV[1](g, 1, x)
I1E = lambda g, x, out: IVE[1](g, 1, x, out)
SPHERICAL_J = None, lambda g, x, y: g * _spherical(spherical_j, x, y)
SPHERICAL_Y = None, lambda g, x, y: g * _spherical(spherical_y, x, y)
