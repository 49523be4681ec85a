"""How two sequences vary together."""

from collections import namedtuple
from math import fsum, sqrt
from statistics import StatisticsError

_Line = namedtuple("LinearRegression", "slope intercept", module="statistics")


def _means(x, y):
    if len(x) != len(y) or len(x) < 2:
        raise StatisticsError("x and y must have the same number of data points, and at least two")
    return fsum(x) / len(x), fsum(y) / len(y)


def _product_sum(x, y, x_centre, y_centre):
    return fsum([(a - x_centre) * (b - y_centre) for a, b in zip(x, y)])


def covariance(x, y, /):
    """The covariance of a sample of pairs.

    >>> import statistics; statistics.covariance([1, 2, 3], [2, 4, 6])
    2.0
    """
    return _product_sum(x, y, *_means(x, y)) / (len(x) - 1)


def correlation(x, y, /):
    """Pearson's coefficient, from -1 to 1.

    >>> import statistics; statistics.correlation([1, 2, 3], [6, 4, 2])
    -1.0
    """
    x_mean, y_mean = _means(x, y)
    spread = sqrt(_product_sum(x, x, x_mean, x_mean) * _product_sum(y, y, y_mean, y_mean))
    if spread == 0:
        raise StatisticsError("at least one of the inputs is constant")
    return _product_sum(x, y, x_mean, y_mean) / spread


def linear_regression(x, y, /, *, proportional=False):
    """The `slope` and the `intercept` of the line of least squares. With `proportional`, it goes through the origin.

    >>> import statistics; statistics.linear_regression([0, 1, 2], [1, 3, 5])
    LinearRegression(slope=2.0, intercept=1.0)
    """
    means = _means(x, y)
    x_centre, y_centre = (0.0, 0.0) if proportional else means
    spread = _product_sum(x, x, x_centre, x_centre)
    if spread == 0:
        raise StatisticsError("x is constant")
    slope = _product_sum(x, y, x_centre, y_centre) / spread
    return _Line(slope, 0.0 if proportional else y_centre - slope * x_centre)
