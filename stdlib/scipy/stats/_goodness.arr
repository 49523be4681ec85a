"""Tests of whether a sample fits a distribution, or another sample."""
import numpy as np
import scipy.stats
from scipy._support import choose
from scipy.special import binom, ndtr, ndtri
from scipy.stats import kurtosis, linregress, skew
from scipy.stats._support import Distribution, along, centred, check_alternative, limiting_tail, one_sided_tail
from scipy.stats._support import result_type, symmetric_pvalue, two_sample_tail, two_sided_tail

_KstestResult = result_type("KstestResult", more="statistic_location statistic_sign")
_SkewtestResult = result_type("SkewtestResult")
_KurtosistestResult = result_type("KurtosistestResult")
_NormaltestResult = result_type("NormaltestResult")
_ShapiroResult = result_type("ShapiroResult")


def _family(name):
    family = getattr(scipy.stats, name, None)
    if not isinstance(family, Distribution):
        raise NotImplementedError(f"the distribution {name!r} is not supported")
    return family


def _largest_gap(above, below, places, alternative):
    """The distance, where it is, and its sign. `above` is how far the first distribution function leads."""
    is_above = alternative == "greater" or (alternative == "two-sided" and above.max() >= below.max())
    gaps = above if is_above else below
    return gaps.max(), places[gaps.argmax()], np.int8(1 if is_above else -1)


def ks_1samp(x, cdf, args=(), alternative="two-sided", method="auto", *, axis=0, nan_policy="propagate",
             keepdims=False):
    """Kolmogorov and Smirnov's test of whether a sample has the distribution function `cdf`.

    >>> from scipy.stats import ks_1samp, norm; np.round(ks_1samp([-1, 0.2, 0.5, 2], norm.cdf), 4)
    array([0.3293, 0.6758])
    """
    check_alternative(alternative)
    tails = dict.fromkeys(["auto", "exact"], two_sided_tail)
    tails |= {"approx": lambda n, d: 2 * one_sided_tail(n, d), "asymp": lambda n, d: limiting_tail(d * n**0.5)}
    tail = choose("method", method, tails) if alternative == "two-sided" else one_sided_tail

    def compute(x):
        x, steps = np.sort(x), np.arange(len(x) + 1) / len(x)
        expected = cdf(x, *args)
        distance, place, sign = _largest_gap(steps[1:] - expected, expected - steps[:-1], x, alternative)
        return distance, distance if np.isnan(distance) else np.clip(tail(len(x), distance), 0, 1), place, sign

    return _KstestResult(*along(compute, [x], axis, nan_policy, keepdims, 4, is_batched=False))


def ks_2samp(data1, data2, alternative="two-sided", method="auto", *, axis=0, nan_policy="propagate", keepdims=False):
    """Smirnov's test of whether two samples have the same distribution. `'auto'` is exact for up to 10,000 values each.

    >>> from scipy.stats import ks_2samp; np.round(ks_2samp([1, 2, 3, 4, 6], [5, 7, 8, 9]), 4)
    array([0.8   , 0.0794])
    """
    check_alternative(alternative)
    choose("method", method, dict.fromkeys(["auto", "exact", "asymp"]))
    is_two_sided = alternative == "two-sided"

    def compute(x, y):
        x, y, m, n = np.sort(x), np.sort(y), len(x), len(y)
        places = np.concatenate([x, y])
        lead = np.searchsorted(x, places, "right") / m - np.searchsorted(y, places, "right") / n
        distance, place, sign = _largest_gap(lead, 0 - lead, places, alternative)
        reach, size = round(distance * m * n), m * n / (m + n)
        # SciPy has no exact answer for one side if the number of paths overflows.
        can_be_exact = is_two_sided or m == n or binom(m + n, m) < np.inf
        if can_be_exact and (method == "exact" or (method == "auto" and max(m, n) <= 10_000)):
            distance, pvalue = reach / (m * n), two_sample_tail(m, n, reach, is_two_sided) if reach else 1.0
        elif is_two_sided:
            pvalue = two_sided_tail(round(size), distance)
        else:
            # Hodges (1958).
            pvalue = np.exp(-2 * distance * (size * distance + (m + n + min(m, n)) / (3 * (m + n))))
        return distance, np.clip(pvalue, 0, 1), place, sign

    return _KstestResult(*along(compute, [data1, data2], axis, nan_policy, keepdims, 4, is_batched=False))


def kstest(rvs, cdf, args=(), N=20, alternative="two-sided", method="auto", **options):
    """`ks_1samp` if `cdf` is a function or the name of a distribution, and `ks_2samp` if it is a sample.

    >>> from scipy.stats import kstest; np.round(kstest([9, 10.2, 10.5, 12], "norm", args=(10, 1)), 4)
    array([0.3293, 0.6758])
    """
    method = options.pop("mode", method)
    if isinstance(rvs, str) or callable(rvs):
        rvs = (_family(rvs).rvs if isinstance(rvs, str) else rvs)(*args, size=N)
    if isinstance(cdf, str) or callable(cdf):
        return ks_1samp(rvs, _family(cdf).cdf if isinstance(cdf, str) else cdf, args, alternative, method, **options)
    return ks_2samp(rvs, cdf, alternative, method, **options)


def _skew_score(x):
    """D'Agostino (1970)."""
    n = float(x.shape[-1])
    standardised = skew(x, -1) * np.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    peak = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    width = np.sqrt(2 * (peak - 1)) - 1
    # SciPy scores a skew of exactly 0 as one of 1.
    return np.arcsinh((standardised + (standardised == 0)) * np.sqrt((width - 1) / 2)) / np.sqrt(np.log(width) / 2)


def _kurtosis_score(x):
    """Anscombe and Glynn (1983)."""
    n = float(x.shape[-1])
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    standardised = (kurtosis(x, -1) + 6 / (n + 1)) / np.sqrt(variance)
    lean = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9)) * np.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    df = 6 + 8 / lean * (2 / lean + np.sqrt(1 + 4 / lean**2))
    root = np.cbrt((1 - 2 / df) / (1 + standardised * np.sqrt(2 / (df - 4))))
    return (1 - 2 / (9 * df) - root) / np.sqrt(2 / (9 * df))


def _by_score(score, alternative):
    check_alternative(alternative)
    return lambda x: (z := score(x), symmetric_pvalue(z, alternative))


def skewtest(a, axis=0, nan_policy="propagate", alternative="two-sided", *, keepdims=False):
    """Tests whether at least 8 values have the skew of a normal sample.

    >>> from scipy.stats import skewtest; np.round(skewtest(np.arange(20) ** 3), 4)
    array([2.2057, 0.0274])
    """
    compute = _by_score(_skew_score, alternative)
    return _SkewtestResult(*along(compute, [a], axis, nan_policy, keepdims, least=8))


def kurtosistest(a, axis=0, nan_policy="propagate", alternative="two-sided", *, keepdims=False):
    """Tests whether at least 5 values have the kurtosis of a normal sample.

    >>> from scipy.stats import kurtosistest; np.round(kurtosistest(np.arange(20)), 4)
    array([-1.7058,  0.088 ])
    """
    compute = _by_score(_kurtosis_score, alternative)
    return _KurtosistestResult(*along(compute, [a], axis, nan_policy, keepdims, least=5))


def normaltest(a, axis=0, nan_policy="propagate", *, keepdims=False):
    """D'Agostino and Pearson's test of whether at least 8 values are normal, from their skew and kurtosis.

    >>> from scipy.stats import normaltest; np.round(normaltest(np.arange(20) ** 3), 4)
    array([5.1406, 0.0765])
    """

    def compute(x):
        statistic = _skew_score(x) ** 2 + _kurtosis_score(x) ** 2
        return statistic, np.exp(-statistic / 2)

    return _NormaltestResult(*along(compute, [a], axis, nan_policy, keepdims, least=8))


def _shapiro_weights(n):
    """Royston (1992)."""
    scores = ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = scores / np.linalg.norm(scores)
    if n > 3:
        fits = [
            [-2.706056, 4.434685, -2.07119, -0.147981, 0.221157, 0],
            [-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0],
        ]
        ends = np.array([weights[-1 - i] + np.polyval(fit, n**-0.5) for i, fit in enumerate(fits[: 1 + (n > 5)])])
        inner = scores[len(ends) : -len(ends)]
        weights = np.concatenate([-ends, inner * np.sqrt((1 - 2 * ends @ ends) / (inner @ inner)), ends[::-1]])
    return weights


def _shapiro(x):
    n, deviations = x.shape[-1], centred(np.sort(x))
    squares = np.vecdot(deviations, deviations)
    w = np.where(squares == 0, 1, np.minimum((deviations @ _shapiro_weights(n)) ** 2 / squares, 1))
    if n == 3:
        return w, np.maximum(1 - 6 / np.pi * np.arccos(np.sqrt(w)), 0)
    # Royston's transformations (1992) make the statistic nearly normal.
    if n <= 11:
        score = -np.log(np.maximum(0.459 * n - 2.273 - np.log1p(-w), 0))
        mean, log_spread = [-0.0006714, 0.025054, -0.39978, 0.544], [-0.0020322, 0.062767, -0.77857, 1.3822]
    else:
        score, n = np.log1p(-w), np.log(n)
        mean, log_spread = [0.0038915, -0.083751, -0.31082, -1.5861], [0.0030302, -0.082676, -0.4803]
    return w, ndtr((np.polyval(mean, n) - score) / np.exp(np.polyval(log_spread, n)))


def shapiro(x, *, axis=None, nan_policy="propagate", keepdims=False):
    """Shapiro and Wilk's test of whether at least 3 values are normal.

    >>> from scipy.stats import shapiro; np.round(shapiro([1, 2, 3, 5, 9, 30]), 4)
    array([0.7162, 0.0091])
    """
    return _ShapiroResult(*along(_shapiro, [x], axis, nan_policy, keepdims, least=3))


def probplot(x, sparams=(), dist="norm", fit=True, plot=None, rvalue=False):
    """A distribution's quantiles and the sorted sample, and with `fit` the slope, intercept and r of their line.

    `plot` is `pyplot` or some axes to draw them on.

    >>> from scipy.stats import probplot; probplot([3, 1, 2], fit=False)[0].round(4)
    array([-0.8193,  0.    ,  0.8193])
    """
    ordered, count = np.sort(x), len(x)
    # Filliben's estimates (1975) of the medians of a uniform sample in order.
    medians = (np.arange(1, count + 1) - 0.3175) / (count + 0.365)
    medians[-1:] = 0.5 ** (1 / max(count, 1))
    medians[:1] = 1 - medians[-1:]
    shapes = () if sparams is None else (sparams,) if np.isscalar(sparams) else sparams
    quantiles = (_family(dist) if isinstance(dist, str) else dist).ppf(medians, *shapes)
    line = tuple(linregress(quantiles, ordered))[:3] if fit else None
    if plot is not None:
        axes = plot.gca() if hasattr(plot, "gca") else plot
        axes.plot(quantiles, ordered, "bo")
        if fit:
            axes.plot(quantiles, line[0] * quantiles + line[1], "r-")
        if fit and rvalue:
            axes.text(0.7, 0.05, f"$R^2={line[2] ** 2:.4f}$", transform=axes.transAxes)
        axes.set(title="Probability Plot", xlabel="Theoretical quantiles", ylabel="Ordered Values")
    return ((quantiles, ordered), line) if fit else (quantiles, ordered)
