"""Numbers that describe a sample."""
import numpy as np
from scipy._support import choose
from scipy.special import entr, ndtri, rel_entr
from scipy.stats._support import along, centred, has_nan, result_type, runs_of, unsorted

_DescribeResult = result_type("DescribeResult", "nobs minmax mean variance skewness kurtosis")
_ModeResult = result_type("ModeResult", "mode count")
_BinnedResult = result_type("BinnedStatisticResult", "statistic bin_edges binnumber")


def _skew(x, bias):
    n, deviations = x.shape[-1], centred(x)
    plain = np.mean(deviations**3, -1) / np.mean(deviations**2, -1) ** 1.5
    return plain if bias or n < 3 else plain * (n * (n - 1)) ** 0.5 / (n - 2)


def _kurtosis(x, bias):
    n, squares = x.shape[-1], centred(x) ** 2
    excess = np.mean(squares**2, -1) / np.mean(squares, -1) ** 2 - 3
    return excess if bias or n < 4 else ((n + 1) * excess + 6) * (n - 1) / ((n - 2) * (n - 3))


def skew(a, axis=0, bias=True, nan_policy="propagate", *, keepdims=False):
    """The third central moment over the cube of the standard deviation. Without `bias`, corrected for the size.

    >>> from scipy.stats import skew; skew([1, 2, 9]).round(4)
    np.float64(0.6655)
    """
    return along(lambda x: _skew(x, bias), [a], axis, nan_policy, keepdims, 1)


def kurtosis(a, axis=0, fisher=True, bias=True, nan_policy="propagate", *, keepdims=False):
    """The fourth central moment over the square of the variance, less 3 if `fisher`.

    >>> from scipy.stats import kurtosis; kurtosis([1, 2, 3, 9]).round(4)
    np.float64(-0.7981)
    """
    return along(lambda x: _kurtosis(x, bias) + (0 if fisher else 3), [a], axis, nan_policy, keepdims, 1)


def moment(a, order=1, axis=0, nan_policy="propagate", *, center=None, keepdims=False):
    """The mean of a power of the deviations from `center`, or from the mean.

    >>> from scipy.stats import moment; moment([1, 2, 6], [2, 3]).round(4)
    array([4.6667, 6.    ])
    """
    if np.ndim(order):
        return np.array([moment(a, each, axis, nan_policy, center=center, keepdims=keepdims) for each in order])
    if order % 1:
        raise ValueError("the order must be whole")

    def compute(x):
        if center is None and order == 1:
            return np.zeros(x.shape[:-1])
        return np.mean((centred(x) if center is None else x - center) ** order, -1)

    return along(compute, [a], axis, nan_policy, keepdims, 1)


def sem(a, axis=0, ddof=1, nan_policy="propagate", *, keepdims=False):
    """The standard error of the mean.

    >>> from scipy.stats import sem; sem([1, 2, 3, 4]).round(4)
    np.float64(0.6455)
    """
    return along(lambda x: x.std(-1, ddof=ddof) / x.shape[-1] ** 0.5, [a], axis, nan_policy, keepdims, 1, least=2)


def variation(a, axis=0, nan_policy="propagate", ddof=0, *, keepdims=False):
    """The standard deviation over the mean.

    >>> from scipy.stats import variation; variation([1, 3])
    np.float64(0.5)
    """
    return along(lambda x: x.std(-1, ddof=ddof) / x.mean(-1), [a], axis, nan_policy, keepdims, 1)


def _mean_through(forth, back, a, weights, dtype, *options):
    def compute(x, weights=None):
        return back(np.mean(forth(x), -1) if weights is None else np.sum(weights * forth(x), -1) / weights.sum(-1))

    samples = [np.asarray(sample, dtype) for sample in (a, weights) if sample is not None]
    return along(compute, samples, *options, 1, is_paired=True)


def gmean(a, axis=0, dtype=None, weights=None, *, nan_policy="propagate", keepdims=False):
    """The geometric mean.

    >>> from scipy.stats import gmean; gmean([1, 10, 100]).round(4)
    np.float64(10.0)
    """
    return _mean_through(np.log, np.exp, a, weights, dtype, axis, nan_policy, keepdims)


def hmean(a, axis=0, dtype=None, *, weights=None, nan_policy="propagate", keepdims=False):
    """The harmonic mean.

    >>> from scipy.stats import hmean; hmean([1, 4])
    np.float64(1.6)
    """
    inverse = lambda x: np.where(x < 0, np.nan, 1 / x)
    return _mean_through(inverse, inverse, a, weights, dtype, axis, nan_policy, keepdims)


def trim_mean(a, proportiontocut, axis=0, *, nan_policy="propagate", keepdims=False):
    """The mean without this share of the values at each end.

    >>> from scipy.stats import trim_mean; trim_mean([1, 2, 3, 4, 100], 0.2)
    np.float64(3.0)
    """

    def compute(x):
        cut = int(proportiontocut * x.shape[-1])
        if not 0 <= 2 * cut <= x.shape[-1]:
            raise ValueError("proportiontocut must be between 0 and a half")
        return np.sort(x)[..., cut : x.shape[-1] - cut].mean(-1)

    return along(compute, [a], axis, nan_policy, keepdims, 1)


def _divisor(scale, normal):
    return choose("scale", scale.lower(), {"normal": normal}) if isinstance(scale, str) else scale


def iqr(x, axis=None, rng=(25, 75), scale=1.0, nan_policy="propagate", interpolation="linear", keepdims=False):
    """The distance between two percentiles, over `scale`. With `'normal'` it estimates the standard deviation.

    >>> from scipy.stats import iqr; iqr([1, 2, 3, 4, 100])
    np.float64(2.0)
    """

    def compute(x):
        low, high = np.percentile(x, sorted(rng), -1, method=interpolation)
        return high - low

    return along(compute, [x], axis, nan_policy, keepdims, 1) / _divisor(scale, 2 * ndtri(0.75).item())


def median_abs_deviation(x, axis=0, center=None, scale=1.0, nan_policy="propagate", *, keepdims=False):
    """The median distance from the median, over `scale`. With `'normal'` it estimates the standard deviation.

    >>> from scipy.stats import median_abs_deviation; median_abs_deviation([1, 2, 3, 4, 100])
    np.float64(1.0)
    """
    compute = lambda x: np.median(abs(x - np.expand_dims((center or np.median)(x, axis=-1), -1)), -1)
    return along(compute, [x], axis, nan_policy, keepdims, 1) / _divisor(scale, ndtri(0.75).item())


def describe(a, axis=0, ddof=1, bias=True, nan_policy="propagate"):
    """The size, extremes, mean, variance, skew and kurtosis.

    >>> from scipy.stats import describe; describe([1, 2, 6]).variance
    np.float64(7.0)
    """
    a = np.atleast_1d(a)
    if a.size == 0:
        raise ValueError("the input must not be empty")
    moments = lambda x: (x.mean(-1), x.var(-1, ddof=ddof), _skew(x, bias), _kurtosis(x, bias))
    if has_nan(a, nan_policy) and nan_policy == "omit":
        count, extremes = np.sum(~np.isnan(a), axis), (np.nanmin(a, axis), np.nanmax(a, axis))
    else:
        count, extremes = np.int64(np.size(a, axis)), (a.min(axis), a.max(axis))
    return _DescribeResult(count, extremes, *along(moments, [a], axis, nan_policy, False, 4))


def mode(a, axis=0, nan_policy="propagate", keepdims=False):
    """The commonest value, or the least of those, and how often it occurs.

    >>> from scipy.stats import mode; mode([5, 2, 5, 2, 9])
    ModeResult(mode=np.int64(2), count=np.int64(2))
    """
    a = np.atleast_1d(a)
    if a.dtype.kind not in "iuf":
        raise TypeError(f"mode needs real numbers, not {a.dtype}; np.unique counts other values")
    rows = a.ravel() if axis is None else np.moveaxis(a, axis, -1)
    if rows.shape[-1] == 0:
        results = np.full(rows.shape[:-1], np.nan), np.zeros(rows.shape[:-1])
    elif rows.ndim == 1 and not has_nan(a, nan_policy):
        values, counts = np.unique(rows, return_counts=True)
        results = values[counts.argmax()], counts.max()
    else:
        ordered = np.sort(rows)
        starts, ends = runs_of(ordered)
        counts = ends - starts
        if has_nan(a, nan_policy):
            is_nan = np.isnan(ordered)
            counts = np.where(is_nan, 0 if nan_policy == "omit" else is_nan.sum(-1, keepdims=True), counts)
        best = counts.argmax(-1, keepdims=True)
        results = [np.take_along_axis(each, best, -1)[..., 0] for each in (ordered, counts)]
    kept = () if not keepdims else tuple(range(a.ndim)) if axis is None else axis
    return _ModeResult(*[np.expand_dims(result, kept)[()] for result in results])


def zscore(a, axis=0, ddof=0, nan_policy="propagate"):
    """Each value's distance from the mean, in standard deviations.

    >>> from scipy.stats import zscore; zscore([1, 2, 3], ddof=1)
    array([-1.,  0.,  1.])
    """
    a = np.asarray(a)
    omits = has_nan(a, nan_policy) and nan_policy == "omit"
    mean = (np.nanmean if omits else np.mean)(a, axis, keepdims=True)
    spread = (np.nanstd if omits else np.std)(a, axis, ddof=ddof, keepdims=True)
    # A spread that only the rounding of the mean explains is none.
    return (a - mean) / np.where(spread <= np.finfo(spread.dtype).eps * abs(mean), np.nan, spread)


def rankdata(a, method="average", *, axis=None, nan_policy="propagate"):
    """The ranks from 1. Ties get their `'average'`, `'min'` or `'max'`, or are counted as `'dense'` or `'ordinal'`.

    >>> from scipy.stats import rankdata; rankdata([30, 10, 30, 20])
    array([3.5, 1. , 3.5, 2. ])
    """
    a = np.ravel(a) if axis is None else np.moveaxis(np.asarray(a), axis, -1)
    order = np.argsort(a, -1, kind="stable")
    starts, ends = runs_of(np.take_along_axis(a, order, -1))
    places = np.arange(a.shape[-1])
    ways = {
        "average": lambda: (starts + ends + 1) / 2,
        "min": lambda: starts + 1,
        "max": lambda: ends,
        "dense": lambda: np.cumsum(starts == places, -1),
        "ordinal": lambda: np.broadcast_to(places + 1, a.shape),
    }
    ranks = unsorted(choose("method", method, ways)(), order)
    if has_nan(a, nan_policy):
        ranks = np.where(np.isnan(a) if nan_policy == "omit" else np.isnan(a).any(-1, keepdims=True), np.nan, ranks)
    return ranks if axis is None else np.moveaxis(ranks, -1, axis)


def percentileofscore(a, score, kind="rank", nan_policy="propagate"):
    """The percentage of `a` below `score`. Equal values count (`'weak'`), or not (`'strict'`), or half (`'mean'`).

    With `'rank'` it is the mean percentage rank of the equal values.

    >>> from scipy.stats import percentileofscore; percentileofscore([1, 2, 3, 4], 3)
    np.float64(75.0)
    """
    a, score = np.sort(np.ravel(a)), np.asarray(score)
    is_spoilt = has_nan(a, nan_policy) and nan_policy == "propagate"
    has_nan(score, nan_policy)
    a = a[a == a]
    below, reached = np.searchsorted(a, score), np.searchsorted(a, score, "right")
    both = below + reached
    ways = {"rank": both + (reached > below), "weak": 2 * reached, "strict": 2 * below, "mean": both}
    twice = choose("kind", kind, ways)
    return np.where(is_spoilt | (score != score), np.nan, twice * (50 / (len(a) or np.nan)))[()]


def entropy(pk, qk=None, base=None, axis=0, *, nan_policy="propagate", keepdims=False):
    """Shannon's entropy of the probabilities `pk`, or their divergence from `qk`. Both are first scaled to sum to 1.

    >>> from scipy.stats import entropy; entropy([1, 1, 2], base=2).round(4)
    np.float64(1.5)
    """
    if base is not None and base <= 0:
        raise ValueError("the base must be positive")

    def compute(*weights):
        shares = [each / each.sum(-1, keepdims=True) for each in weights]
        return np.sum((entr if qk is None else rel_entr)(*shares), -1) / (1 if base is None else np.log(base))

    return along(compute, [pk] if qk is None else [pk, qk], axis, nan_policy, keepdims, 1, least=0, is_paired=True)


def _by_bin(statistic, bins, values, count):
    sizes = np.bincount(bins, minlength=count)
    mean_of = lambda values: np.bincount(bins, values, count) / sizes
    if callable(statistic):
        groups = np.split(values[np.argsort(bins, kind="stable")], np.cumsum(sizes)[:-1])
        try:
            empty = statistic(values[:0])
        except Exception:
            empty = np.nan
        return np.array([statistic(group) if len(group) else empty for group in groups]) * 1.0

    def median():
        ordered = np.append(values[np.lexsort((values, bins))], np.nan)
        starts = np.cumsum(sizes) - sizes
        return np.where(sizes > 0, (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2, np.nan)

    def extreme(pick, start):
        extremes = np.full(count, start)
        pick.at(extremes, bins, values)
        return np.where(sizes > 0, extremes, np.nan)

    ways = {
        "count": lambda: sizes * 1.0,
        "sum": lambda: np.bincount(bins, values, count) * 1.0,
        "mean": lambda: mean_of(values),
        "std": lambda: np.sqrt(mean_of((values - mean_of(values)[bins]) ** 2)),
        "median": median,
        "min": lambda: extreme(np.fmin, np.nan),
        "max": lambda: extreme(np.maximum, -np.inf),
    }
    return choose("statistic", statistic, ways)()


def binned_statistic(x, values, statistic="mean", bins=10, range=None):
    """A statistic of the `values` in each bin of `x`, the edges, and the bin of each value, counted from 1.

    It is `'mean'`, `'std'`, `'median'`, `'count'`, `'sum'`, `'min'`, `'max'` or a function.

    >>> from scipy.stats import binned_statistic; binned_statistic([1, 2, 7, 9], [10, 20, 5, 6], bins=2).statistic
    array([15. ,  5.5])
    """
    x = np.asarray(x)
    values = x if values is None and statistic == "count" else np.asarray(values)
    if x.ndim != 1 or values.shape[-1:] != x.shape:
        raise ValueError("x must have one axis, and there must be a value for each of its elements")
    if np.ndim(bins) == 0 and not np.isfinite(x).all():
        raise ValueError("x must be finite")
    edges = np.histogram_bin_edges(x, bins, None if range is None else tuple(np.ravel(range))) * 1.0
    # The last bin holds its upper edge too.
    numbers = np.searchsorted(edges, x, "right") - (x == edges[-1])
    is_inside = (numbers > 0) & (numbers < len(edges))
    of_row = lambda row: _by_bin(statistic, numbers[is_inside] - 1, row[is_inside], len(edges) - 1)
    return _BinnedResult(of_row(values) if values.ndim == 1 else np.array(list(map(of_row, values))), edges, numbers)
