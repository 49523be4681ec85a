"""Tests of means and variances, for normal samples."""
import numpy as np
from scipy._support import choose, refuse
from scipy.special import stdtr, stdtrit
from scipy.stats import f, trim_mean
from scipy.stats._support import ConfidenceInterval, along, centred, check_alternative, result_type
from scipy.stats._support import symmetric_pvalue, tails_outside


def _interval(result, confidence_level=0.95):
    """For the mean, or the difference of the means."""
    below, above = tails_outside(confidence_level, result._alternative)
    reach = lambda tail: stdtrit(result.df, tail) * result._error
    return ConfidenceInterval(result._estimate + reach(below), result._estimate - reach(above))


_TtestResult = result_type("TtestResult", more="df _estimate _error _alternative", confidence_interval=_interval)
_FromStatsResult = result_type("Ttest_indResult")
_OnewayResult = result_type("F_onewayResult")
_LeveneResult = result_type("LeveneResult")


def _student(estimate, error, df, alternative, expected=0):
    statistic = (estimate - expected) / error
    return statistic, symmetric_pvalue(statistic, alternative, lambda t: stdtr(df, t)), df, estimate, error


def _squares(x):
    return np.sum(centred(x) ** 2, -1)


def _of_one(x, alternative, expected=0):
    n = x.shape[-1]
    return _student(x.mean(-1), np.sqrt(_squares(x) / (n - 1) / n), n - 1, alternative, expected)


def _of_two(first, second, equal_var, alternative):
    """Each sample is its mean, its sum of squared deviations and its size."""
    (mean1, squares1, n1), (mean2, squares2, n2) = first, second
    if equal_var:
        df = n1 + n2 - 2.0
        return _student(mean1 - mean2, np.sqrt((squares1 + squares2) / df * (1 / n1 + 1 / n2)), df, alternative)
    part1, part2 = squares1 / (n1 - 1) / n1, squares2 / (n2 - 1) / n2
    df = (part1 + part2) ** 2 / (part1**2 / (n1 - 1) + part2**2 / (n2 - 1))
    return _student(mean1 - mean2, np.sqrt(part1 + part2), np.where(np.isnan(df), 1, df), alternative)


def ttest_1samp(a, popmean, axis=0, nan_policy="propagate", alternative="two-sided", *, keepdims=False):
    """Student's test of whether the mean is `popmean`. The result also has `df` and `confidence_interval`.

    >>> from scipy.stats import ttest_1samp; ttest_1samp([5.1, 4.9, 5.6, 5.8], 5).pvalue.round(4)
    np.float64(0.1944)
    """
    check_alternative(alternative)
    a = np.asarray(a)

    def compute(x, expected):
        if expected.shape[-1] != 1:
            raise ValueError("popmean must have one value along the axis")
        return _of_one(x, alternative, expected[..., 0])

    samples = [a, np.asarray(popmean, np.result_type(a, popmean) if np.isscalar(popmean) else None)]
    return _TtestResult(*along(compute, samples, axis, nan_policy, keepdims, 5), alternative)


def ttest_rel(a, b, axis=0, nan_policy="propagate", alternative="two-sided", *, keepdims=False):
    """Student's test of whether paired samples have the same mean.

    >>> from scipy.stats import ttest_rel; ttest_rel([5, 6, 8, 9], [4, 6, 6, 7]).pvalue.round(4)
    np.float64(0.0796)
    """
    check_alternative(alternative)
    compute = lambda x, y: _of_one(x - y, alternative)
    return _TtestResult(*along(compute, [a, b], axis, nan_policy, keepdims, 5, is_paired=True), alternative)


def ttest_ind(a, b, *, axis=0, equal_var=True, nan_policy="propagate", alternative="two-sided", trim=0, method=None,
              keepdims=False):
    """Student's test of whether independent samples have the same mean.

    Without `equal_var` it is Welch's, and with `trim` Yuen's.

    >>> from scipy.stats import ttest_ind; ttest_ind([5, 6, 8, 9], [1, 2, 4]).pvalue.round(4)
    np.float64(0.0161)
    """
    refuse("ttest_ind", method=method)
    check_alternative(alternative)
    if not 0 <= trim < 0.5:
        raise ValueError("trim must be at least 0 and below a half")

    def summary(x):
        n, cut = x.shape[-1], int(trim * x.shape[-1])
        if cut == 0:
            return x.mean(-1), _squares(x), n
        kept = np.sort(x)[..., cut:-cut]
        return kept.mean(-1), _squares(np.clip(x, kept[..., :1], kept[..., -1:])), n - 2 * cut

    compute = lambda x, y: _of_two(summary(x), summary(y), equal_var, alternative)
    return _TtestResult(*along(compute, [a, b], axis, nan_policy, keepdims, 5), alternative)


def ttest_ind_from_stats(mean1, std1, nobs1, mean2, std2, nobs2, equal_var=True, alternative="two-sided"):
    """`ttest_ind`, from each sample's mean, standard deviation and size.

    >>> from scipy.stats import ttest_ind_from_stats; ttest_ind_from_stats(15, 3, 20, 12, 4, 20).pvalue.round(4)
    np.float64(0.0107)
    """
    summary = lambda mean, std, n: (np.asarray(mean), np.square(std) * np.subtract(n, 1), np.asarray(n))
    both = summary(mean1, std1, nobs1), summary(mean2, std2, nobs2)
    return _FromStatsResult(*_of_two(*both, equal_var, alternative)[:2])


def _analysis_of_variance(*groups):
    # Measured from one of the values, groups that are all the same have exactly the same mean.
    groups = [group - groups[0][..., :1] for group in groups]
    count, total = len(groups), sum(group.shape[-1] for group in groups)
    mean = sum(group.sum(-1) for group in groups) / total
    between = sum(group.shape[-1] * (group.mean(-1) - mean) ** 2 for group in groups)
    statistic = between / (count - 1) / (sum(map(_squares, groups)) / (total - count))
    return statistic, f.sf(statistic, count - 1, total - count)


def _welch(*groups):
    """Welch (1951)."""
    count = len(groups)
    weights = [group.shape[-1] / group.var(-1, ddof=1) for group in groups]
    pairs, total = list(zip(weights, groups)), sum(weights)
    mean = sum(weight * group.mean(-1) for weight, group in pairs) / total
    between = sum(weight * (group.mean(-1) - mean) ** 2 for weight, group in pairs) / (count - 1)
    doubt = sum((1 - weight / total) ** 2 / (group.shape[-1] - 1) for weight, group in pairs) / (count * count - 1)
    statistic = between / (1 + 2 * (count - 2) * doubt)
    return statistic, f.sf(statistic, count - 1, 1 / (3 * doubt))


def f_oneway(*samples, axis=0, equal_var=True, nan_policy="propagate", keepdims=False):
    """The analysis of variance: whether all the samples have the same mean. Without `equal_var` it is Welch's.

    >>> from scipy.stats import f_oneway; f_oneway([1, 2, 3], [2, 3, 5], [6, 7, 9]).pvalue.round(4)
    np.float64(0.0076)
    """
    if len(samples) < 2:
        raise TypeError("f_oneway needs at least two samples")
    return _OnewayResult(*along(_analysis_of_variance if equal_var else _welch, samples, axis, nan_policy, keepdims))


def levene(*samples, center="median", proportiontocut=0.05, axis=0, nan_policy="propagate", keepdims=False):
    """Levene's test of whether the samples have the same spread about their `'median'`, `'mean'` or `'trimmed'` mean.

    >>> from scipy.stats import levene; levene([1, 2, 3, 4], [0, 5, 10, 20]).pvalue.round(4)
    np.float64(0.0723)
    """
    if len(samples) < 2:
        raise ValueError("levene needs at least two samples")
    trimmed = lambda x, axis: trim_mean(x, proportiontocut, axis)
    centre_of = choose("center", center, {"median": np.median, "mean": np.mean, "trimmed": trimmed})
    compute = lambda *groups: _analysis_of_variance(*[abs(x - np.expand_dims(centre_of(x, -1), -1)) for x in groups])
    return _LeveneResult(*along(compute, samples, axis, nan_policy, keepdims))
