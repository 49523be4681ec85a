"""Tests on ranks, which assume no distribution."""
import functools

import numpy as np
from scipy._support import choose
from scipy.special import ndtr
from scipy.stats._support import along, check_alternative, chi2_pvalue, ranks_and_ties, result_type, symmetric_pvalue

_MannWhitneyResult = result_type("MannwhitneyuResult")
_WilcoxonResult = result_type("WilcoxonResult")
_KruskalResult = result_type("KruskalResult")


def _method(method):
    if not isinstance(method, str):
        raise NotImplementedError("method must be 'auto', 'exact' or 'asymptotic'; resampling is not supported")
    names = {"auto": "auto", "exact": "exact", "asymptotic": "asymptotic", "approx": "asymptotic"}
    return choose("method", method.lower(), names)


def _rank_sum_cdf(u, m, n):
    """From the generating function, the product of `(1 - q**(n + i)) / (1 - q**i)` (Harding, 1984). `m` is the less."""
    # The coefficients are stable only up to the middle, and the rest follows by symmetry.
    is_low = 2 * u < m * n
    place = np.where(is_low, u, m * n - u - 1).astype(int)
    shares = np.zeros(max(place.max(), 0) + 1)
    shares[0] = 1
    for i in range(1, m + 1):
        sums = np.pad(shares, (0, -len(shares) % i)).reshape(-1, i).cumsum(0).ravel()[: len(shares)]
        shares = (sums - np.pad(sums, (n + i, 0))[: len(sums)]) * (i / (n + i))
        middle, last = i * n // 2, min(i * n, len(shares) - 1)
        shares[middle + 1 : last + 1] = shares[i * n - last : i * n - middle][::-1].copy()
        shares[last + 1 :] = 0
    tail = np.append(shares.cumsum(), 0)[place]
    return np.where(is_low, tail, 1 - tail)


def mannwhitneyu(x, y, use_continuity=True, alternative="two-sided", axis=0, method="auto", *, nan_policy="propagate",
                 keepdims=False):
    """Mann and Whitney's test of whether one of two independent samples tends to be larger.

    `'auto'` is exact if there are no ties and a sample has at most 8 values.

    >>> from scipy.stats import mannwhitneyu; np.round(mannwhitneyu([5, 6, 8, 9], [1, 2, 7]), 4)
    array([10.    ,  0.2286])
    """
    check_alternative(alternative)
    method = _method(method)

    def compute(x, y):
        m, n = x.shape[-1], y.shape[-1]
        ranks, ties = ranks_and_ties(np.concatenate([x, y], -1))
        wins = ranks[..., :m].sum(-1) - m * (m + 1) / 2
        u = {"less": wins, "greater": m * n - wins, "two-sided": np.minimum(wins, m * n - wins)}[alternative]
        if method == "exact" or (method == "auto" and min(m, n) <= 8 and not np.any(ties)):
            tail = _rank_sum_cdf(np.ceil(u), min(m, n), max(m, n))
        else:
            spread = np.sqrt(m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1))))
            tail = ndtr((u - m * n / 2 + (0.5 if use_continuity else 0)) / spread)
        return wins, np.minimum(2 * tail, 1) if alternative == "two-sided" else tail

    return _MannWhitneyResult(*along(compute, [x, y], axis, nan_policy, keepdims))


@functools.lru_cache(4)
def _sign_flip_sums(ranks):
    shares = np.zeros(sum(ranks) + 1)
    shares[0] = 1
    for rank in ranks:
        shares[rank:] += shares[:-rank].copy()
        shares /= 2
    return shares.cumsum()


def _sign_flip_cdf(ranks, most):
    """The probability that a random subset of these integers sums to `most` or less."""
    sums = _sign_flip_sums(tuple(np.sort(ranks).astype(int).tolist()))
    return sums[min(int(most), len(sums) - 1)]


def _signed_ranks(differences, zero_method, correction, alternative, method):
    size, has_zeros = len(differences), np.any(differences == 0)
    if zero_method == "wilcox":
        differences = differences[differences != 0]
    ranks, ties = ranks_and_ties(abs(differences))
    shared = ranks[differences == 0].sum() / 2 if zero_method == "zsplit" else 0
    plus, minus = ranks[differences > 0].sum() + shared, ranks[differences < 0].sum() + shared
    statistic = min(plus, minus) if alternative == "two-sided" else plus
    low = {"less": plus, "greater": minus, "two-sided": statistic}[alternative]
    if method == "auto" and size <= 13:
        # Doubled, the ranks of ties are whole too.
        tail = _sign_flip_cdf(2 * ranks[differences != 0], 2 * (low - shared))
    elif method == "exact" or (method == "auto" and size <= 50 and not ties and not has_zeros):
        total = len(ranks) * (len(ranks) + 1) / 2
        low = {"less": plus, "greater": total - plus, "two-sided": min(plus, total - plus)}[alternative]
        tail = _sign_flip_cdf(np.arange(1, len(ranks) + 1), np.ceil(low))
    else:
        counted = ranks[differences != 0] if zero_method == "pratt" else ranks
        lead = plus - counted.sum() / 2
        if correction:
            lead -= {"less": -1, "greater": 1, "two-sided": np.sign(lead)}[alternative] / 2
        z = lead / np.sqrt(counted @ counted / 4)
        return statistic, symmetric_pvalue(z, alternative), -abs(z) if alternative == "two-sided" else z
    return statistic, min(2 * tail, 1.0) if alternative == "two-sided" else tail, np.nan


def wilcoxon(x, y=None, zero_method="wilcox", correction=False, alternative="two-sided", method="auto", *, axis=0,
             nan_policy="propagate", keepdims=False):
    """Wilcoxon's test of whether `x - y`, or `x`, is symmetric about 0.

    `'auto'` is exact for up to 50 values, or with ties or zeros for up to 13. With `method='asymptotic'` the result
    also has `zstatistic`.

    >>> from scipy.stats import wilcoxon; np.round(wilcoxon([3, -1, 4, 7, 5, 9]), 4)
    array([1.    , 0.0625])
    """
    check_alternative(alternative)
    choose("zero_method", zero_method, dict.fromkeys(["wilcox", "pratt", "zsplit"]))
    method = _method(method)
    compute = lambda x, y=0: _signed_ranks(x - y, zero_method, correction, alternative, method)
    samples = [x] if y is None else [x, y]
    *results, z = along(compute, samples, axis, nan_policy, keepdims, 3, is_paired=True, is_batched=False)
    return _WilcoxonResult(*results, zstatistic=z) if method == "asymptotic" else _WilcoxonResult(*results)


def kruskal(*samples, nan_policy="propagate", axis=0, keepdims=False):
    """Kruskal and Wallis's test of whether any of several independent samples tends to be larger.

    >>> from scipy.stats import kruskal; np.round(kruskal([1, 2, 4], [3, 5, 6], [7, 8, 9]), 4)
    array([6.4889, 0.039 ])
    """
    if len(samples) < 2:
        raise ValueError("kruskal needs at least two samples")

    def compute(*groups):
        ranks, _ = ranks_and_ties(np.concatenate(groups, -1))
        ranks -= (ranks.shape[-1] + 1) / 2
        parts = np.split(ranks, np.cumsum([group.shape[-1] for group in groups])[:-1], -1)
        between = sum(part.sum(-1) ** 2 / part.shape[-1] for part in parts)
        statistic = (ranks.shape[-1] - 1) * between / np.vecdot(ranks, ranks)
        return statistic, chi2_pvalue(statistic, len(groups) - 1)

    return _KruskalResult(*along(compute, samples, axis, nan_policy, keepdims))
