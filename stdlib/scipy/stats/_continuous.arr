"""The continuous distributions. Each also takes `loc` and `scale`, after its shapes."""
import functools

import numpy as np
from scipy.special import betainc, betaincc, betaincinv, betaln, digamma, erf, gammainc, gammaincc, gammainccinv
from scipy.special import gammaincinv, gammaln, log_ndtr, ndtr, ndtri, ndtri_exp, polygamma, stdtr, stdtrit, xlogy
from scipy.special._native import log_beta_density, log_gamma_density, odds_cdf, odds_quantile
from scipy.stats._support import Continuous

_INF, _NAN = np.inf, np.nan
_ROOT_TAU = (2 * np.pi) ** 0.5
_LOG_ROOT_TAU = np.log(_ROOT_TAU)


def _standardised(first, second, third, fourth):
    """The mean, variance, skew and excess kurtosis, from the moments about 0."""
    variance = second - first**2
    skewness = third - 3 * first * variance - first**3
    peakedness = fourth - 4 * first * skewness - 6 * first**2 * variance - first**4
    return first, variance, skewness / variance**1.5, peakedness / variance**2 - 3


def _above(data, loc):
    if np.any(data <= loc):
        raise ValueError(f"the data must lie above loc, which is {loc}")
    return data - loc


class _Normal(Continuous):
    """The normal distribution, with the mean `loc` and the standard deviation `scale`.

    >>> from scipy.stats import norm; norm.cdf([0, 1.96]).round(4), norm(100, 15).ppf(0.975).round(2)
    (array([0.5  , 0.975]), np.float64(129.4))
    """

    _support = lambda self: (-_INF, _INF)
    _pdf = lambda self, z: np.exp(-z * z / 2) / _ROOT_TAU
    _logpdf = lambda self, z: -z * z / 2 - _LOG_ROOT_TAU
    _cdf = lambda self, z: ndtr(z)
    _sf = lambda self, z: ndtr(-z)
    _logcdf = lambda self, z: log_ndtr(z)
    _logsf = lambda self, z: log_ndtr(-z)
    _ppf = lambda self, q: ndtri(q)
    _isf = lambda self, q: -ndtri(q)
    _moments = lambda self: (0.0, 1.0, 0.0, 0.0)
    _entropy = lambda self: _LOG_ROOT_TAU + 0.5
    _draw = lambda self, generator, size: generator.standard_normal(size)

    def _estimate(self, data, shapes, loc, scale):
        loc = data.mean() if loc is None else loc
        return loc, np.sqrt(np.mean((data - loc) ** 2)) if scale is None else scale


class _Uniform(Continuous):
    """The uniform distribution from `loc` to `loc + scale`.

    >>> from scipy.stats import uniform; uniform.cdf([2, 6], loc=1, scale=4)
    array([0.25, 1.  ])
    """

    _support = lambda self: (0.0, 1.0)
    _logpdf = lambda self, z: 0.0 * z
    _cdf = _ppf = lambda self, z: z
    _sf = _isf = lambda self, z: 1 - z
    _moments = lambda self: (0.5, 1 / 12, 0.0, -1.2)
    _entropy = lambda self: 0.0

    def _estimate(self, data, shapes, loc, scale):
        least, most = data.min().item(), data.max().item()
        if loc is None:
            loc = least if scale is None else least - (scale - (most - least)) / 2
        if loc > least:
            raise ValueError("the data do not fit between loc and loc + scale")
        return float(loc), most - loc if scale is None else float(scale)


class _Exponential(Continuous):
    """The exponential distribution, whose rate is `1 / scale`.

    >>> from scipy.stats import expon; expon.sf([1, 2], scale=2).round(4)
    array([0.6065, 0.3679])
    """

    _logpdf = _logsf = lambda self, z: -z
    _cdf = lambda self, z: -np.expm1(-z)
    _sf = lambda self, z: np.exp(-z)
    _ppf = lambda self, q: -np.log1p(-q)
    _isf = lambda self, q: -np.log(q)
    _moments = lambda self: (1.0, 1.0, 2.0, 6.0)
    _entropy = lambda self: 1.0
    _draw = lambda self, generator, size: generator.standard_exponential(size)

    def _estimate(self, data, shapes, loc, scale):
        loc = data.min().item() if loc is None else float(loc)
        if data.min() < loc:
            raise ValueError(f"the data must not lie below loc, which is {loc}")
        return loc, data.mean().item() - loc if scale is None else float(scale)


class _Gamma(Continuous):
    """The gamma distribution with the shape `a`, whose rate is `1 / scale`.

    >>> from scipy.stats import gamma; gamma(3, scale=2).interval(0.9)[1].round(4)
    np.float64(12.5916)
    """

    _shapes, _typical = ("a",), (2.0,)
    _logpdf = lambda self, z, a: log_gamma_density(a, z)
    _cdf = lambda self, z, a: gammainc(a, z)
    _sf = lambda self, z, a: gammaincc(a, z)
    _ppf = lambda self, q, a: gammaincinv(a, q)
    _isf = lambda self, q, a: gammainccinv(a, q)
    _moments = lambda self, a: (a, a, 2 / np.sqrt(a), 6 / a)
    _entropy = lambda self, a: a + gammaln(a) + (1 - a) * digamma(a)
    _draw = lambda self, generator, size, a: generator.standard_gamma(a, size)

    def _estimate(self, data, shapes, loc, scale):
        if loc is None or scale is not None:
            return None
        data, (a,) = _above(data, loc), shapes
        if a is None:
            # Minka's iteration (2002) for `log(a) - digamma(a) == gap`.
            gap = np.log(data.mean()) - np.log(data).mean()
            if not gap > 0:
                raise ValueError("the data must vary")
            a = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
            for _ in range(5):
                a = 1 / (1 / a + (np.log(a) - digamma(a) - gap) / (a - a * a * polygamma(1, a)))
            a = a.item()
        return a, loc, data.mean() / a


class _ChiSquared(Continuous):
    """The distribution of a sum of `df` squares of standard normal values.

    >>> from scipy.stats import chi2; chi2.isf(0.05, [1, 10]).round(3)
    array([ 3.841, 18.307])
    """

    _shapes, _typical = ("df",), (4.0,)
    _logpdf = lambda self, z, df: log_gamma_density(df / 2, z / 2) - np.log(2)
    _cdf = lambda self, z, df: gammainc(df / 2, z / 2)
    _sf = lambda self, z, df: gammaincc(df / 2, z / 2)
    _ppf = lambda self, q, df: 2 * gammaincinv(df / 2, q)
    _isf = lambda self, q, df: 2 * gammainccinv(df / 2, q)
    _moments = lambda self, df: (df, 2 * df, np.sqrt(8 / df), 12 / df)
    _entropy = lambda self, df: gamma._entropy(df / 2) + np.log(2)
    _draw = lambda self, generator, size, df: generator.chisquare(df, size)


class _Beta(Continuous):
    """The beta distribution between 0 and 1, with the shapes `a` and `b`.

    >>> from scipy.stats import beta; beta.pdf([0.25, 0.5], 2, 2).round(4)
    array([1.125, 1.5  ])
    """

    _shapes, _typical = ("a", "b"), (2.0, 2.0)
    _support = lambda self, a, b: (0.0, 1.0)
    _logpdf = lambda self, z, a, b: log_beta_density(a, b, z)
    _cdf = lambda self, z, a, b: betainc(a, b, z)
    _sf = lambda self, z, a, b: betaincc(a, b, z)
    _ppf = lambda self, q, a, b: betaincinv(a, b, q)
    _isf = lambda self, q, a, b: 1 / (1 + odds_quantile(b, a, q))
    _draw = lambda self, generator, size, a, b: generator.beta(a, b, size)

    def _moments(self, a, b):
        n = a + b
        skew = 2 * (b - a) * np.sqrt((n + 1) / (a * b)) / (n + 2)
        kurtosis = 6 * ((a - b) ** 2 * (n + 1) / (a * b * (n + 2)) - 1) / (n + 3)
        return a / n, a * b / (n * n * (n + 1)), skew, kurtosis

    def _entropy(self, a, b):
        return betaln(a, b) - (a - 1) * digamma(a) - (b - 1) * digamma(b) + (a + b - 2) * digamma(a + b)


class _Student(Continuous):
    """Student's distribution with `df` degrees of freedom.

    >>> from scipy.stats import t; t.ppf(0.975, df=[5, 30]).round(3)
    array([2.571, 2.042])
    """

    _shapes, _typical = ("df",), (5.0,)
    _support = lambda self, df: (-_INF, _INF)
    _cdf = lambda self, z, df: stdtr(df, z)
    _sf = lambda self, z, df: stdtr(df, -z)
    _ppf = lambda self, q, df: stdtrit(df, q)
    _isf = lambda self, q, df: -stdtrit(df, q)
    _draw = lambda self, generator, size, df: generator.standard_t(df, size)

    def _logpdf(self, z, df):
        # With so many degrees it is the normal distribution, to the last digit.
        df = np.minimum(df, 1e30)
        return -(df + 1) / 2 * np.log1p(z * z / df) - (betaln(df / 2, 0.5) + np.log(df) / 2)

    def _moments(self, df):
        variance = np.where(df > 2, 1 + 2 / (df - 2), np.where(df > 1, _INF, _NAN))
        kurtosis = np.where(df > 4, 6 / (df - 4), np.where(df > 2, _INF, _NAN))
        return np.where(df > 1, 0, _INF), variance, np.where(df > 3, 0, _NAN), kurtosis

    def _entropy(self, df):
        exact = (df + 1) / 2 * (digamma((df + 1) / 2) - digamma(df / 2)) + betaln(df / 2, 0.5) + np.log(df) / 2
        return np.where(df > 1e3, norm._entropy() + (1 + (1 / 4 - 1 / (6 * df)) / df) / df, exact)


class _Fisher(Continuous):
    """The F distribution of a ratio of variances, with `dfn` and `dfd` degrees of freedom.

    >>> from scipy.stats import f; f.sf(3.5, 2, 20).round(4)
    np.float64(0.0497)
    """

    _shapes, _typical = ("dfn", "dfd"), (5.0, 10.0)
    _cdf = lambda self, z, dfn, dfd: odds_cdf(dfn / 2, dfd / 2, dfn * z / dfd)
    _sf = lambda self, z, dfn, dfd: odds_cdf(dfd / 2, dfn / 2, dfd / (dfn * z))
    _ppf = lambda self, q, dfn, dfd: odds_quantile(dfn / 2, dfd / 2, q) * dfd / dfn
    _isf = lambda self, q, dfn, dfd: dfd / dfn / odds_quantile(dfd / 2, dfn / 2, q)
    _draw = lambda self, generator, size, dfn, dfd: generator.f(dfn, dfd, size)

    def _logpdf(self, z, dfn, dfd):
        a, b, odds = dfn / 2, dfd / 2, dfn * z / dfd
        return xlogy(a - 1, odds) - (a + b) * np.log1p(odds) - betaln(a, b) + np.log(dfn / dfd)

    def _moments(self, dfn, dfd):
        mean, total = dfd / (dfd - 2), dfn + dfd - 2
        variance = 2 * mean**2 * total / (dfn * (dfd - 4))
        skew = (dfn + total) / (dfd - 6) * np.sqrt(8 * (dfd - 4) / (dfn * total))
        kurtosis = 1.5 * (8 + skew**2 * (dfd - 6)) / (dfd - 8)
        cases = (mean, 2, _INF), (variance, 4, _INF), (skew, 6, _NAN), (kurtosis, 8, _NAN)
        return [np.where(dfd > least, moment, otherwise) for moment, least, otherwise in cases]

    def _entropy(self, dfn, dfd):
        a, b = dfn / 2, dfd / 2
        return np.log(b / a) + betaln(a, b) + (1 - a) * digamma(a) - (1 + b) * digamma(b) + (a + b) * digamma(a + b)


class _LogNormal(Continuous):
    """The distribution whose logarithm is normal, with the mean `log(scale)` and the standard deviation `s`.

    >>> from scipy.stats import lognorm; lognorm(0.5, scale=10).mean().round(3)
    np.float64(11.331)
    """

    _shapes, _typical = ("s",), (1.0,)
    _cdf = lambda self, z, s: ndtr(np.log(z) / s)
    _sf = lambda self, z, s: ndtr(-np.log(z) / s)
    _logcdf = lambda self, z, s: log_ndtr(np.log(z) / s)
    _logsf = lambda self, z, s: log_ndtr(-np.log(z) / s)
    _ppf = lambda self, q, s: np.exp(s * ndtri(q))
    _isf = lambda self, q, s: np.exp(-s * ndtri(q))
    _entropy = lambda self, s: norm._entropy() + np.log(s)
    _draw = lambda self, generator, size, s: np.exp(s * generator.standard_normal(size))

    def _logpdf(self, z, s):
        log = np.log(z + (z == 0))
        return np.where(z == 0, -_INF, norm._logpdf(log / s) - log - np.log(s))[()]

    def _moments(self, s):
        excess = np.expm1(s * s)
        kurtosis = excess * (16 + excess * (15 + excess * (6 + excess)))
        return np.exp(s * s / 2), excess * (1 + excess), (excess + 3) * np.sqrt(excess), kurtosis

    def _estimate(self, data, shapes, loc, scale):
        if loc is None:
            return None
        centre, s = norm._estimate(np.log(_above(data, loc)), (), None if scale is None else np.log(scale), shapes[0])
        return s, loc, np.exp(centre) if scale is None else scale


class _Weibull(Continuous):
    """Weibull's distribution of lifetimes, in which `exp(-x**c)` survive.

    >>> from scipy.stats import weibull_min; weibull_min.sf(500, 2, scale=1000).round(4)
    np.float64(0.7788)
    """

    _shapes, _typical = ("c",), (1.5,)
    _logpdf = lambda self, z, c: np.log(c) + xlogy(c - 1, z) - z**c
    _cdf = lambda self, z, c: -np.expm1(-(z**c))
    _sf = lambda self, z, c: np.exp(-(z**c))
    _logsf = lambda self, z, c: -(z**c)
    _ppf = lambda self, q, c: (-np.log1p(-q)) ** (1 / c)
    _isf = lambda self, q, c: (-np.log(q)) ** (1 / c)
    _moments = lambda self, c: _standardised(*[np.exp(gammaln(1 + order / c)) for order in (1, 2, 3, 4)])
    _entropy = lambda self, c: np.euler_gamma * (1 - 1 / c) - np.log(c) + 1


@functools.cache
def _gauss_rule(count):
    return np.polynomial.legendre.leggauss(count)


def _log_mass(a, b):
    """The logarithm of the normal probability between two points."""
    # Mirrored, the interval starts below 0, where the tails keep their digits.
    a, b = np.where(a > 0, -b, a), np.where(a > 0, -a, b)
    is_narrow = (b - a) * (1 - a) < 0.1
    is_in_tail = (b < -0.5) & ~is_narrow
    tail_a, tail_b = log_ndtr(np.where(is_in_tail, a, -2)), log_ndtr(np.where(is_in_tail, b, -1))
    across = np.where(is_in_tail | is_narrow, 1, (erf(b / 2**0.5) - erf(a / 2**0.5)) / 2)
    log = np.where(is_in_tail, tail_b + np.log(-np.expm1(tail_a - tail_b)), np.log(across))
    if not is_narrow.any():
        return log[()]
    # Any difference would cancel here, and Gauss's rule is exact to rounding.
    nodes, weights = _gauss_rule(4)
    middle, half = [np.where(is_narrow, each, 1) for each in ((a + b) / 2, (b - a) / 2)]
    offsets = half[..., None] * nodes
    share = np.exp(-offsets * (offsets / 2 + middle[..., None])) @ weights
    return np.where(is_narrow, norm._logpdf(middle) + np.log(half * share), log)[()]


def _finite(a, b):
    """Ends that hold the same mass, and have derivatives."""
    return np.maximum(a, np.minimum(b, 0) - 1e10), np.minimum(b, np.maximum(a, 0) + 1e10)


class _TruncatedNormal(Continuous):
    """The normal distribution, cut off at `a` and `b` standard deviations from `loc`.

    >>> from scipy.stats import truncnorm; truncnorm.mean(0, np.inf).round(4)
    np.float64(0.7979)
    """

    _shapes, _typical = ("a", "b"), None
    _is_valid = lambda self, a, b: a < b
    _support = lambda self, a, b: (a, b)
    _logpdf = lambda self, z, a, b: norm._logpdf(z) - _log_mass(*_finite(a, b))
    _log_share = lambda self, z, a, b: _log_mass(*_finite(a, z)) - _log_mass(*_finite(a, b))
    _cdf = lambda self, z, a, b: np.exp(self._log_share(z, a, b))
    _sf = lambda self, z, a, b: self._cdf(-z, -b, -a)
    _logsf = lambda self, z, a, b: self._logcdf(-z, -b, -a)
    _isf = lambda self, q, a, b: -self._ppf(q, -b, -a)

    def _inner_point(self, low, high):
        inset = np.minimum(high - low, 1) / 2
        return stop_gradient(np.clip(0, low + inset, high - inset))

    def _logcdf(self, z, a, b):
        log = self._log_share(z, a, b)
        return np.where(log < -0.5, log, np.log1p(-np.minimum(self._sf(z, a, b), 0.5)))[()]

    def _ppf(self, q, a, b):
        a, b = _finite(a, b)
        # The normal tail beyond the quantile is a weighted mean of those beyond the ends. The smaller one is inverted.
        tail = lambda sign: np.logaddexp(np.log1p(-q) + log_ndtr(sign * a), np.log(q) + log_ndtr(sign * b))
        below, above = tail(1), tail(-1)
        size = ndtri_exp(np.minimum(below, above))
        return np.clip(np.where(below < above, size, -size), a, b)

    def _moments(self, a, b):
        # Gauss's rule over the part that holds the mass, since the closed forms cancel far out or close together.
        nodes, weights = _gauss_rule(64)
        mode = np.clip(0, a, b)
        reach = 100 / (abs(mode) + np.sqrt(mode * mode + 100))
        low, high = np.maximum(a - mode, -reach)[..., None], np.minimum(b - mode, reach)[..., None]
        offsets = (low + high) / 2 + (high - low) / 2 * nodes
        weights = weights * np.exp(-offsets * (offsets / 2 + mode[..., None]))
        # Adding mirrored pairs first leaves an exact 0 where the ends are symmetric.
        average = lambda values: np.sum(weights * values + (weights * values)[..., ::-1], -1) / (2 * weights.sum(-1))
        mean = average(offsets)
        return (mode + mean, *_standardised(0, *[average((offsets - mean[..., None]) ** n) for n in (2, 3, 4)])[1:])

    def _entropy(self, a, b):
        mean, variance, _, _ = self._moments(a, b)
        return (variance + mean**2) / 2 + _LOG_ROOT_TAU + _log_mass(*_finite(a, b))


norm = _Normal("norm")
uniform = _Uniform("uniform")
expon = _Exponential("expon")
gamma = _Gamma("gamma")
chi2 = _ChiSquared("chi2")
beta = _Beta("beta")
t = _Student("t")
f = _Fisher("f")
lognorm = _LogNormal("lognorm")
weibull_min = _Weibull("weibull_min")
truncnorm = _TruncatedNormal("truncnorm")
