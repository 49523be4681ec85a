"""Correlations, and the straight line through points."""
import numpy as np
from scipy._support import choose, refuse
from scipy.special import ndtri, stdtr
from scipy.stats._support import ConfidenceInterval, along, centred, check_alternative, has_nan, ranks_and_ties
from scipy.stats._support import result_type, symmetric_pvalue, tails_outside


def _interval(result, confidence_level=0.95, method=None):
    """By Fisher's transformation."""
    refuse("confidence_interval", method=method)
    r, tails = result.statistic, tails_outside(confidence_level, result._alternative)

    def end(tail, side):
        if tail == 0 or result._count <= 3:
            return side * np.ones_like(r)
        return np.tanh(np.arctanh(r) - side * ndtri(tail) / (result._count - 3) ** 0.5)

    return ConfidenceInterval(*map(end, tails, [-1, 1]))


_FIRST = property(lambda result: result[0])
_PearsonResult = result_type(
    "PearsonRResult", more="_count _alternative", correlation=_FIRST, confidence_interval=_interval
)
_RankResult = result_type("SignificanceResult", correlation=_FIRST)
_LineResult = result_type("LinregressResult", "slope intercept rvalue pvalue stderr", "intercept_stderr")


def _unit(x):
    deviations = centred(x)
    # Scaled first, the squares can neither overflow nor vanish.
    return deviations / stop_gradient(abs(deviations).max(-1, keepdims=True))


def _correlation(x, y):
    x, y = _unit(x), _unit(y)
    return np.clip(np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)), -1, 1)


def _pvalue(r, count, alternative, floor=0):
    t = r * np.sqrt((count - 2) / ((1 - r + floor) * (1 + r + floor)))
    return symmetric_pvalue(t, alternative, lambda t: stdtr(count - 2, t))


def pearsonr(x, y, *, alternative="two-sided", method=None, axis=0):
    """Pearson's correlation, and a test of whether it is 0. The result also has `confidence_interval`.

    >>> from scipy.stats import pearsonr; np.round(pearsonr([1, 2, 3, 4, 5], [2, 1, 4, 3, 7]), 4)
    array([0.8242, 0.0861])
    """
    refuse("pearsonr", method=method)
    check_alternative(alternative)
    x, y = np.atleast_1d(x, y)
    along_axis = axis if axis is None or axis < 0 else axis - max(x.ndim, y.ndim)
    count = np.size(x, along_axis)
    if count != np.size(y, along_axis) or count < 2:
        raise ValueError("x and y must have the same length, which is at least 2")

    def compute(x, y):
        r = _correlation(x, y)
        return r, _pvalue(r, count, alternative) if count > 2 else 1 + 0 * r

    return _PearsonResult(*along(compute, [x, y], axis, "propagate", False), count, alternative)


def spearmanr(a, b=None, axis=0, nan_policy="propagate", alternative="two-sided"):
    """The correlation of ranks, and a test of whether it is 0. For more than two variables both are matrices.

    >>> from scipy.stats import spearmanr; np.round(spearmanr([1, 2, 3, 4, 5], [2, 1, 4, 3, 7]), 4)
    array([0.8   , 0.1041])
    """
    check_alternative(alternative)
    tables = [np.ravel(table) if axis is None else np.asarray(table) for table in (a, b) if table is not None]
    if axis not in (None, 0, 1, -1) or any(table.ndim > 2 for table in tables):
        raise ValueError("spearmanr takes vectors or tables, along axis 0 or 1")
    rows = np.vstack([table.T if axis == 0 else table for table in tables])
    if len(rows) < 2:
        raise ValueError("spearmanr needs at least two variables")

    def compute(x, y):
        r = _correlation(ranks_and_ties(x)[0], ranks_and_ties(y)[0])
        return r, _pvalue(r, x.shape[-1], alternative)

    if len(rows) == 2 or has_nan(rows, nan_policy):
        pairs = rows * np.float64(1) if len(rows) == 2 else [rows[:, None] * np.float64(1), rows]
        return _RankResult(*along(compute, pairs, -1, nan_policy, False, is_paired=True))
    r = np.corrcoef(ranks_and_ties(rows)[0])
    return _RankResult(r, _pvalue(r, rows.shape[1], alternative))


def _inversions(ranks):
    """How many pairs of these integers from 0 are out of order, by Fenwick's tree (1994)."""
    size = int(ranks.max()) + 1
    tree, total = np.zeros(size + 1, int), 0
    for rank in (size - ranks).tolist():
        place = rank - 1
        while place > 0:
            total += tree[place]
            place -= place & -place
        while rank <= size:
            tree[rank] += 1
            rank += rank & -rank
    return int(total)


def _inversions_cdf(count, most):
    """The share of the orders of `count` things that have at most so many inversions (Kendall, 1970)."""
    shares = np.ones(most + 1)
    for size in range(2, count + 1):
        shares[size:] -= shares[:-size].copy()
        shares = np.cumsum(shares) / size
    return shares[most]


def _kendall_exact_pvalue(count, discordant, concordant, alternative):
    if alternative == "two-sided":
        return min(2 * _inversions_cdf(count, min(discordant, concordant)), 1.0)
    against, along_with = (discordant, concordant) if alternative == "greater" else (concordant, discordant)
    # The recurrence is for the smaller tail.
    if against <= along_with:
        return _inversions_cdf(count, against)
    return 1 - _inversions_cdf(count, along_with - 1) if along_with else 1.0


def _kendall_variance(count, x_runs, y_runs):
    """Of the concordant pairs less the discordant ones, with these runs of ties."""
    sizes = count, x_runs, y_runs
    pairs, x_pairs, y_pairs = [np.sum(t * (t - 1.0)) for t in sizes]
    triples, x_triples, y_triples = [np.sum(t * (t - 1.0) * (t - 2)) for t in sizes]
    plain = (triples - x_triples - y_triples) / 9 + (pairs - x_pairs - y_pairs) / 2
    return plain + x_pairs * y_pairs / (2 * pairs) + x_triples * y_triples / (9 * triples)


def _kendall(x, y, method, variant, alternative):
    n, pairs = len(x), len(x) * (len(x) - 1) // 2
    (_, x, x_runs), (_, y, y_runs) = [np.unique(each, return_inverse=True, return_counts=True) for each in (x, y)]
    tied = lambda runs: int(np.sum(runs * (runs - 1)) // 2)
    x_ties, y_ties = tied(x_runs), tied(y_runs)
    if pairs in (x_ties, y_ties):
        return np.nan, np.nan
    joint = np.sort(x * len(y_runs) + y)
    discordant = _inversions(joint % len(y_runs))
    concordant = pairs - x_ties - y_ties + tied(np.unique(joint, return_counts=True)[1]) - discordant
    if variant == "b":
        most = np.sqrt(float(pairs - x_ties) * (pairs - y_ties))
    else:
        most = n * n * (1 - 1 / min(len(x_runs), len(y_runs))) / 2
    tau = np.clip((concordant - discordant) / most, -1, 1)

    has_ties, is_quick = x_ties + y_ties > 0, n <= 33 or min(concordant, discordant) <= 1
    if method == "exact" and has_ties:
        raise ValueError("the exact method does not allow ties")
    if method == "exact" or (method == "auto" and is_quick and not has_ties):
        return tau, _kendall_exact_pvalue(n, discordant, concordant, alternative)
    return tau, symmetric_pvalue((concordant - discordant) / np.sqrt(_kendall_variance(n, x_runs, y_runs)), alternative)


def kendalltau(x, y, *, nan_policy="propagate", method="auto", variant="b", alternative="two-sided", axis=None,
               keepdims=False):
    """Kendall's correlation, from the pairs whose orders agree, and a test of whether it is 0.

    >>> from scipy.stats import kendalltau; np.round(kendalltau([1, 2, 3, 4, 5], [2, 1, 4, 3, 7]), 4)
    array([0.6   , 0.2333])
    """
    check_alternative(alternative)
    choose("method", method, dict.fromkeys(["auto", "exact", "asymptotic"]))
    choose("variant", variant, dict.fromkeys("bc"))
    compute = lambda x, y: _kendall(x, y, method, variant, alternative)
    return _RankResult(*along(compute, [x, y], axis, nan_policy, keepdims, is_paired=True, is_batched=False))


def linregress(x, y, alternative="two-sided", *, axis=0, nan_policy="propagate", keepdims=False):
    """The line of least squares, the correlation, a test of whether the slope is 0, and the standard errors.

    >>> from scipy.stats import linregress; line = linregress([0, 1, 2], [1, 2, 6]); line.slope, line.intercept
    (np.float64(2.5), np.float64(0.5))
    """
    check_alternative(alternative)

    def compute(x, y):
        count, (dx, dy) = x.shape[-1], (centred(x), centred(y))
        xx, yy, xy = np.vecdot(dx, dx), np.vecdot(dy, dy), np.vecdot(dx, dy)
        if np.any(xx == 0):
            raise ValueError("a line cannot be fitted if all the values of x are the same")
        slope, r = xy / xx, np.clip(xy / np.sqrt(xx * yy), -1, 1)
        if count == 2:
            pvalue, error = 1.0 * (yy == 0), 0 * slope
        else:
            # As in SciPy, a perfect fit has a tiny p-value, and not 0.
            pvalue, error = _pvalue(r, count, alternative, 1e-20), np.sqrt((1 - r * r) * yy / xx / (count - 2))
        return slope, y.mean(-1) - slope * x.mean(-1), r, pvalue, error, error * np.sqrt(np.mean(x * x, -1))

    return _LineResult(*along(compute, [x, y], axis, nan_policy, keepdims, 6, least=2, is_paired=True))
