"""Means and variances."""

import math
import numpy as np
from statistics import StatisticsError


def _points(data, fewest, what):
    points = list(data)
    if len(points) < fewest:
        raise StatisticsError(f"{what} requires at least {'two data points' if fewest > 1 else 'one data point'}")
    return points


def _result_type(points):
    """A float type comes before an integer type, and NumPy's before Python's."""
    kinds = set(map(type, points))
    for kind in kinds:
        if not issubclass(kind, (int, float, np.integer, np.floating)):
            raise TypeError(f"expected real numbers, not '{kind.__name__}'")
    kinds = [kind for kind in kinds if issubclass(kind, (float, np.floating))] or kinds
    return next((kind for kind in kinds if issubclass(kind, np.generic)), float if float in kinds else int)


def _as_integers(points):
    """Integers, and the power of two that they are all to be divided by."""
    ratios = [(int(x), 1) if isinstance(x, (int, np.integer)) else float(x).as_integer_ratio() for x in points]
    scale = max([denominator for _, denominator in ratios])
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale


def _quotient(numerator, denominator, kind):
    if kind is int:
        return numerator / denominator if numerator % denominator else numerator // denominator
    return kind(numerator / denominator)


def _unbounded(points):
    return [x for x in points if isinstance(x, (float, np.floating)) and not math.isfinite(x)]


def _squared_deviations(points, centre):
    """Their sum, as a numerator and a denominator."""
    if centre is not None:
        squares, scale = _as_integers([(x - centre) * (x - centre) for x in points])
        return sum(squares), scale
    integers, scale = _as_integers(points)
    return len(points) * sum([n * n for n in integers]) - sum(integers) ** 2, len(points) * scale * scale


def _variance(data, centre, lost, what):
    points = _points(data, lost + 1, what)
    kind = _result_type(points)
    if unbounded := _unbounded(points):
        return sum(unbounded)
    numerator, denominator = _squared_deviations(points, centre)
    kind = kind if centre is None else _result_type([kind(0), centre])
    return _quotient(numerator, denominator * (len(points) - lost), kind)


def _deviation(data, centre, lost, what):
    points = _points(data, lost + 1, what)
    _result_type(points)
    if _unbounded(points):
        raise ValueError(f"{what} needs finite data")
    numerator, denominator = _squared_deviations(points, centre)
    denominator *= len(points) - lost
    # The root has bits to spare, and is odd if it is inexact, so that rounding it to a float rounds the true root.
    shift = max(0, 64 - (numerator.bit_length() - denominator.bit_length()) // 2)
    root = math.isqrt((numerator << 2 * shift) // denominator)
    return (root | (root * root * denominator != numerator << 2 * shift)) / (1 << shift)


def mean(data):
    """The arithmetic mean. That of integers is an integer if it is whole.

    >>> import statistics; statistics.mean([1, 2, 3]), statistics.mean([0.1] * 3)
    (2, 0.1)
    """
    points = _points(data, 1, "mean")
    kind = _result_type(points)
    if unbounded := _unbounded(points):
        return sum(unbounded)
    integers, scale = _as_integers(points)
    return _quotient(sum(integers), scale * len(points), kind)


def fmean(data, weights=None):
    """The arithmetic mean as a float, with or without weights. It is faster than `mean`.

    >>> import statistics; statistics.fmean([1, 2], weights=[3, 1])
    1.25
    """
    points = _points(data, 1, "fmean")
    if weights is None:
        return math.fsum(points) / len(points)
    weights = list(weights)
    if len(weights) != len(points) or not math.fsum(weights):
        raise StatisticsError("there must be a weight for each point, and their sum cannot be zero")
    return math.fsum([x * weight for x, weight in zip(points, weights)]) / math.fsum(weights)


def geometric_mean(data):
    """The `n`th root of the product of `n` positive numbers.

    >>> import statistics; round(statistics.geometric_mean([2, 8]), 9)
    4.0
    """
    points = _points(data, 1, "geometric_mean")
    if any([x <= 0 for x in points]):
        raise StatisticsError("geometric_mean needs positive numbers")
    return math.exp(fmean(map(math.log, points)))


def harmonic_mean(data, weights=None):
    """The reciprocal of the mean of the reciprocals.

    >>> import statistics; statistics.harmonic_mean([40, 60])
    48.0
    """
    points = _points(data, 1, "harmonic_mean")
    given = [1] * len(points) if weights is None else list(weights)
    if len(given) != len(points) or min(points + given) < 0:
        raise StatisticsError("there must be a weight for each point, and neither can be negative")
    if len(points) == 1 and weights is None:
        return points[0]
    if any([weight and x == 0 for x, weight in zip(points, given)]):
        return 0
    shares = [weight / x if weight else 0 for x, weight in zip(points, given)]
    (integers, scale), (counts, count_scale) = _as_integers(shares), _as_integers(given)
    if sum(integers) == 0:
        raise StatisticsError("the weights must have a positive sum")
    return _quotient(sum(counts) * scale, sum(integers) * count_scale, _result_type(shares))


def variance(data, xbar=None):
    """The variance of a sample, with `n - 1` in the denominator. `xbar` is its mean, if that is known.

    >>> import statistics; statistics.variance([1, 2, 4])
    2.3333333333333335
    """
    return _variance(data, xbar, 1, "variance")


def pvariance(data, mu=None):
    """The variance of a whole population. `mu` is its mean, if that is known.

    >>> import statistics; statistics.pvariance([1, 3])
    1
    """
    return _variance(data, mu, 0, "pvariance")


def stdev(data, xbar=None):
    """The square root of `variance`.

    >>> import statistics; statistics.stdev([1, 3, 5])
    2.0
    """
    return _deviation(data, xbar, 1, "stdev")


def pstdev(data, mu=None):
    """The square root of `pvariance`.

    >>> import statistics; statistics.pstdev([1, 3])
    1.0
    """
    return _deviation(data, mu, 0, "pstdev")
