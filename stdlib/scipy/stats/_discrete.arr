"""The distributions of counts. Each also takes `loc`, after its shapes."""
import numpy as np
from numpy import _gradient
from scipy import special
from scipy.special import betainc, betaincc, entr, gammainc, gammaincc, xlog1py, xlogy
from scipy.special._native import log_beta_density, log_gamma_density
from scipy.stats._support import Discrete

# For up to so many trials the plain product serves, which is exact for a fair coin.
_MOST_MULTIPLIED = 50


def _is_count(n):
    return (n >= 0) & (n == np.floor(n))


def _is_probability(p):
    return (p >= 0) & (p <= 1)


class _Binomial(Discrete):
    """The number of successes in `n` trials that each have the probability `p`.

    >>> from scipy.stats import binom; binom.pmf([0, 1, 2], 2, 0.5)
    array([0.25, 0.5 , 0.25])
    """

    _shapes = "n", "p"
    _is_valid = lambda self, n, p: _is_count(n) & _is_probability(p)
    _support = lambda self, n, p: (0, n)
    _cdf = lambda self, k, n, p: betaincc(k + 1, n - k, p)
    _sf = lambda self, k, n, p: betainc(k + 1, n - k, p)
    _draw = lambda self, generator, size, n, p: generator.binomial(n.astype(int), p, size)

    def _pmf(self, k, n, p):
        if np.all(n <= _MOST_MULTIPLIED):
            return special.binom(n, k) * p**k * (1 - p) ** (n - k)
        return np.exp(self._logpmf(k, n, p))

    def _logpmf(self, k, n, p):
        # At the ends the probability is a plain power, which may be exactly 1.
        is_end = (k == 0) | (k == n)
        inner = log_beta_density(k + 1, n - k + 1, p) - np.log1p(n)
        return np.where(is_end, xlogy(k, p) + xlog1py(n - k, -p), inner)[()] if np.any(is_end) else inner

    def _moments(self, n, p):
        variance = n * p * (1 - p)
        return n * p, variance, (1 - 2 * p) / np.sqrt(variance), (1 - 6 * p * (1 - p)) / variance


class _Bernoulli(Discrete):
    """1 with the probability `p`, and otherwise 0.

    >>> from scipy.stats import bernoulli; bernoulli.pmf([0, 1], 0.25)
    array([0.75, 0.25])
    """

    _shapes = ("p",)
    _is_valid = lambda self, p: _is_probability(p)
    _support = lambda self, p: (0, 1)
    _pmf = lambda self, k, p: np.where(k == 1, p, 1 - p)[()]
    _logpmf = lambda self, k, p: xlogy(k, p) + xlog1py(1 - k, -p)
    _cdf = lambda self, k, p: 1 - p + 0 * k
    _sf = lambda self, k, p: p + 0 * k
    _moments = lambda self, p: binom._moments(1, p)
    _entropy = lambda self, p: entr(p) + entr(1 - p)
    _draw = lambda self, generator, size, p: generator.binomial(1, p, size)


class _Poisson(Discrete):
    """The number of independent events, of which `mu` are expected.

    >>> from scipy.stats import poisson; poisson.ppf([0.05, 0.95], 10)
    array([ 5., 15.])
    """

    _shapes = ("mu",)
    _is_valid = lambda self, mu: mu >= 0
    _logpmf = lambda self, k, mu: log_gamma_density(k + 1, mu)
    _cdf = lambda self, k, mu: gammaincc(k + 1, mu)
    _sf = lambda self, k, mu: gammainc(k + 1, mu)
    _moments = lambda self, mu: (mu, mu, 1 / np.sqrt(mu), 1 / mu)
    _draw = lambda self, generator, size, mu: generator.poisson(mu, size)


class _Geometric(Discrete):
    """The number of the first trial that succeeds, where each has the probability `p`.

    >>> from scipy.stats import geom; geom.sf([1, 2], 0.5).round(4)
    array([0.5 , 0.25])
    """

    _shapes = ("p",)
    _is_valid = lambda self, p: (p > 0) & (p <= 1)
    _support = lambda self, p: (1, np.inf)
    _logpmf = lambda self, k, p: xlog1py(k - 1, -p) + np.log(p)
    _pmf = lambda self, k, p: np.exp(xlog1py(k - 1, -p)) * p
    _logsf = lambda self, k, p: k * np.log1p(-p)
    _cdf = lambda self, k, p: -np.expm1(self._logsf(k, p))
    _sf = lambda self, k, p: np.exp(self._logsf(k, p))
    _moments = lambda self, p: (1 / p, *nbinom._moments(1, p)[1:])
    _entropy = lambda self, p: -np.log(p) - xlog1py(1 - p, -p) / p
    _draw = lambda self, generator, size, p: generator.geometric(p, size)


class _NegativeBinomial(Discrete):
    """The number of failures before `n` successes that each have the probability `p`. `n` need not be whole.

    >>> from scipy.stats import nbinom; nbinom.pmf([0, 1], 2, 0.5).round(4)
    array([0.25, 0.25])
    """

    _shapes = "n", "p"
    _is_valid = lambda self, n, p: (n > 0) & (p > 0) & (p <= 1)
    _cdf = lambda self, k, n, p: betainc(n, k + 1, p)
    _sf = lambda self, k, n, p: betaincc(n, k + 1, p)
    _draw = lambda self, generator, size, n, p: generator.negative_binomial(n, p, size)

    def _pmf(self, k, n, p):
        if np.all((n + k <= _MOST_MULTIPLIED) & (n >= 1)):
            return special.binom(n + k - 1, k) * p**n * (1 - p) ** k
        return np.exp(self._logpmf(k, n, p))

    def _logpmf(self, k, n, p):
        return np.where(k == 0, n * np.log(p), log_beta_density(n, k + 1, p) + np.log(p / (n + k)))[()]

    def _moments(self, n, p):
        failures = n * (1 - p)
        return failures / p, failures / p**2, (2 - p) / np.sqrt(failures), 6 / n + p * p / failures


class _Hypergeometric(Discrete):
    """The number of marked things among `N` that are drawn from `M`, of which `n` are marked.

    >>> from scipy.stats import hypergeom; hypergeom.sf(2, 49, 6, 6).round(4)
    np.float64(0.0186)
    """

    _shapes = "M", "n", "N"
    _is_valid = lambda self, M, n, N: (M > 0) & _is_count(M) & _is_count(n) & _is_count(N) & (n <= M) & (N <= M)
    _support = lambda self, M, n, N: (np.maximum(N - (M - n), 0), np.minimum(n, N))
    _cdf = lambda self, k, M, n, N: self._tails(k, M, n, N)[0]
    _sf = lambda self, k, M, n, N: self._tails(k, M, n, N)[1]

    def _logpmf(self, k, M, n, N):
        # Any probability cancels from these three binomials, and this one keeps them from underflowing (Loader, 2000).
        p = N / M
        log = binom._logpmf(k, n, p) + binom._logpmf(N - k, M - n, p) - binom._logpmf(N, M, p)
        return np.where((n == 0) | (n == M), 0, np.minimum(log, 0))[()]

    def _tails(self, k, M, n, N):
        for count in M, n, N:
            _gradient.refuse_traced(count, "hypergeom's distribution function")
        if np.ndim(M) == np.ndim(n) == np.ndim(N) == 0:
            return self._summed_tails(k, M, n, N)
        return np.vectorize(self._summed_tails, otypes=[float, float])(k, M, n, N)

    def _summed_tails(self, k, M, n, N):
        """From the ratios of neighbouring probabilities, out from the mode until they underflow."""
        if not self._is_valid(M, n, N):
            return np.nan * k, np.nan * k
        low, high = self._support(M, n, N)
        mode = np.floor((n + 1) * (N + 1) / (M + 2))
        reach = 200 + np.ceil(45 * np.sqrt(n * N * (M - n) * (M - N) / M**3))
        first, last = max(low, mode - reach), min(high, mode + reach)
        ratio = lambda j: (n - j) * (N - j) / ((j + 1) * (M - n - N + j + 1))
        below = np.cumprod(1 / ratio(np.arange(mode - 1, first - 1, -1)))
        above = np.cumprod(ratio(np.arange(mode, last)))
        masses = np.concatenate([[0], below[::-1], [1], above, [0]])
        place = np.clip(np.nan_to_num(k) - first + 1, 0, len(masses) - 2).astype(int)
        lower, upper = np.cumsum(masses)[place], np.cumsum(masses[::-1])[::-1][place + 1]
        return lower / (lower + upper), upper / (lower + upper)

    def _moments(self, M, n, N):
        product = n * (M - n) * N * (M - N)
        skew = (M - 2 * n) * (M - 2 * N) / (M - 2) * np.sqrt((M - 1) / product)
        peak = (M - 1) * M * M * (M * (M + 1) - 6 * n * (M - n) - 6 * N * (M - N)) + 6 * product * (5 * M - 6)
        return n * N / M, product / (M * M * np.maximum(M - 1, 1)), skew, peak / (product * (M - 2) * (M - 3))


bernoulli = _Bernoulli("bernoulli")
binom = _Binomial("binom")
geom = _Geometric("geom")
hypergeom = _Hypergeometric("hypergeom")
nbinom = _NegativeBinomial("nbinom")
poisson = _Poisson("poisson")
