"""Tests on counts."""
import operator

import numpy as np
from scipy._support import choose, refuse
from scipy.special import betaincinv, ndtri, xlogy
from scipy.stats import beta, binom, hypergeom
from scipy.stats._support import ConfidenceInterval, along, check_alternative, chi2_pvalue, result_type, tails_outside

_DivergenceResult = result_type("Power_divergenceResult")
_ContingencyResult = result_type("Chi2ContingencyResult", "statistic pvalue dof expected_freq")
_FisherResult = result_type("SignificanceResult")

_POWERS = {
    "pearson": 1,
    "log-likelihood": 0,
    "freeman-tukey": -0.5,
    "mod-log-likelihood": -1,
    "neyman": -2,
    "cressie-read": 2 / 3,
}


def _divergence(observed, expected, power):
    """The terms of Cressie and Read's statistic (1984)."""
    if power == 1:
        return (observed - expected) ** 2 / expected
    if power in (0, -1):
        return 2 * (xlogy(observed, observed / expected) if power == 0 else xlogy(expected, expected / observed))
    return 2 * observed * ((observed / expected) ** power - 1) / (power * (power + 1))


def chisquare(f_obs, f_exp=None, ddof=0, axis=0, *, sum_check=True, nan_policy="propagate", keepdims=False):
    """Pearson's test of whether counts have the expected frequencies, which are equal if none are given.

    >>> from scipy.stats import chisquare; np.round(chisquare([16, 18, 26]), 4)
    array([2.8   , 0.2466])
    """

    def compute(observed, expected=None):
        if expected is None:
            expected = observed.mean(-1, keepdims=True)
        elif sum_check and not np.allclose(observed.sum(-1), expected.sum(-1), rtol=2**-26, atol=0):
            raise ValueError("the observed and the expected frequencies must have the same sum")
        return _divergence(observed, expected, 1).sum(-1), observed.shape[-1] - 1

    samples = [f_obs] if f_exp is None else [f_obs, f_exp]
    statistic, df = along(compute, samples, axis, nan_policy, keepdims, is_paired=True)
    return _DivergenceResult(statistic, chi2_pvalue(statistic, df - np.asarray(ddof)))


def chi2_contingency(observed, correction=True, lambda_=None, *, method=None):
    """Tests whether the factors of a table of counts are independent. With one degree, `correction` is Yates's.

    >>> from scipy.stats import chi2_contingency; chi2_contingency([[10, 20], [20, 10]]).pvalue.round(4)
    np.float64(0.0201)
    """
    refuse("chi2_contingency", method=method)
    power = choose("lambda_", lambda_, _POWERS) if isinstance(lambda_, str) else 1 if lambda_ is None else lambda_
    observed = np.asarray(observed, float)
    if observed.size == 0 or np.any(observed < 0):
        raise ValueError("the table must have counts, and none may be negative")
    axes, expected = range(observed.ndim), 1
    for axis in axes:
        expected = expected * observed.sum(tuple(other for other in axes if other != axis), keepdims=True)
    if np.any(expected == 0):
        raise ValueError("an expected frequency is zero, since a row or a column has no counts")
    expected = expected / observed.sum() ** (observed.ndim - 1)
    dof = observed.size - sum(observed.shape) + observed.ndim - 1
    if dof == 0:
        return _ContingencyResult(0.0, 1.0, dof, expected)
    if dof == 1 and correction:
        observed = observed + np.clip(expected - observed, -0.5, 0.5)
    statistic = _divergence(observed, expected, power).sum()
    return _ContingencyResult(statistic, chi2_pvalue(statistic, dof), dof, expected)


def _exact_pvalue(model, k, mode, alternative):
    """The probability of one tail, or of all the counts that are no likelier than `k`."""
    if alternative != "two-sided":
        return model.cdf(k) if alternative == "less" else model.sf(k - 1)
    # Counts that are as likely but for rounding count too.
    level = model.logpmf(k) + 1e-7
    if model.logpmf(mode) <= level:
        return np.float64(1)
    low, high = model.support()
    likelier, rarer = mode, high + 1 if k < mode else low - 1
    while abs(rarer - likelier) > 1:
        middle = (rarer + likelier) // 2
        likelier, rarer = (likelier, middle) if model.logpmf(middle) <= level else (middle, rarer)
    return np.minimum(model.cdf(min(k, rarer)) + model.sf(max(k, rarer) - 1), 1)


def fisher_exact(table, alternative=None, *, method=None):
    """The odds ratio of a table of 2 by 2 counts, and Fisher's exact test of whether it is 1.

    >>> from scipy.stats import fisher_exact; np.round(fisher_exact([[8, 2], [1, 5]]), 4)
    array([20.   ,  0.035])
    """
    refuse("fisher_exact", method=method)
    alternative = alternative or "two-sided"
    check_alternative(alternative)
    table = np.asarray(table).astype(int)
    if table.ndim != 2 or np.any(table < 0):
        raise ValueError("the table must have two axes, and no negative count")
    if table.shape != (2, 2):
        raise NotImplementedError("fisher_exact does not support a table other than 2 by 2; use chi2_contingency")
    (a, b), (c, d) = table.tolist()
    if 0 in (a + b, c + d, a + c, b + d):
        return _FisherResult(np.nan, 1.0)
    total = a + b + c + d
    mode = (a + b + 1) * (a + c + 1) // (total + 2)
    odds = np.float64(a * d) / (b * c) if b * c else np.inf
    return _FisherResult(odds, _exact_pvalue(hypergeom(total, a + b, a + c), a, mode, alternative))


class _BinomTestResult:
    def __init__(self, k, n, alternative, pvalue):
        self.k, self.n, self.alternative, self.pvalue = k, n, alternative, pvalue
        self.statistic = self.proportion_estimate = k / n

    def __repr__(self):
        given = f"k={self.k}, n={self.n}, alternative={self.alternative!r}"
        return f"BinomTestResult({given}, statistic={self.statistic}, pvalue={self.pvalue})"

    def proportion_ci(self, confidence_level=0.95, method="exact"):
        """Clopper and Pearson's interval (`'exact'`), or Wilson's without or with a correction (`'wilsoncc'`)."""
        correction = choose("method", method, {"exact": None, "wilson": 0, "wilsoncc": 0.5})
        below, above = tails_outside(confidence_level, self.alternative)
        k, n = self.k, self.n

        def wilson(k, z):
            return (k + z * z / 2 + z * np.sqrt(k * (n - k) / n + z * z / 4)) / (n + z * z)

        low, high = 0.0, 1.0
        if k > 0 and below > 0:
            low = betaincinv(k, n - k + 1, below).item() if method == "exact" else wilson(k - correction, ndtri(below))
        if k < n and above > 0:
            high = beta.isf(above, k + 1, n - k).item() if method == "exact" else wilson(k + correction, -ndtri(above))
        return ConfidenceInterval(low, high)


def binomtest(k, n, p=0.5, alternative="two-sided"):
    """The exact test of whether `k` successes in `n` trials fit the probability `p`. The result has `proportion_ci`.

    >>> from scipy.stats import binomtest; binomtest(3, 15, 0.5).pvalue.round(4)
    np.float64(0.0352)
    """
    check_alternative(alternative)
    k, n = operator.index(k), operator.index(n)
    if not (0 <= k <= n and n > 0 and 0 <= p <= 1):
        raise ValueError("binomtest needs k from 0 to n, n of at least 1, and p from 0 to 1")
    return _BinomTestResult(k, n, alternative, _exact_pvalue(binom(n, p), k, min(int((n + 1) * p), n), alternative))
