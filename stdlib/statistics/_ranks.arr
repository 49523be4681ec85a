"""Medians, quantiles and modes."""

from collections import Counter
from statistics import StatisticsError


def _middle(data):
    """The one or two points in the middle."""
    points = sorted(data)
    if not points:
        raise StatisticsError("no median for empty data")
    return points[(len(points) - 1) // 2 : len(points) // 2 + 1]


def median(data):
    """The middle point, or the mean of the two in the middle.

    >>> import statistics; statistics.median([7, 1, 3, 5])
    4.0
    """
    middle = _middle(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data):
    """The middle point, or the smaller of the two in the middle.

    >>> import statistics; statistics.median_low([7, 1, 3, 5])
    3
    """
    return _middle(data)[0]


def median_high(data):
    """The middle point, or the larger of the two in the middle.

    >>> import statistics; statistics.median_high([7, 1, 3, 5])
    5
    """
    return _middle(data)[-1]


def multimode(data):
    """The commonest values, in the order in which they first come.

    >>> import statistics; statistics.multimode("abbcc")
    ['b', 'c']
    """
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data):
    """The first of the commonest values.

    >>> import statistics; statistics.mode([1, 2, 2, 3])
    2
    """
    commonest = multimode(data)
    if not commonest:
        raise StatisticsError("no mode for empty data")
    return commonest[0]


def quantiles(data, *, n=4, method="exclusive"):
    """The points that cut the data into `n` equal parts. "inclusive" takes the extremes for those of the population.

    >>> import statistics; statistics.quantiles([1, 2, 3, 4, 5], method="inclusive")
    [2.0, 3.0, 4.0]
    """
    points = sorted(data)
    if n < 1 or len(points) < 2:
        raise StatisticsError("quantiles needs a positive n, and at least two data points")
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"method must be 'exclusive' or 'inclusive', not {method!r}")
    cuts = []
    for cut in range(1, n):
        # This is the cut's index among the points, times `n`.
        place = cut * (len(points) - 1) if method == "inclusive" else cut * (len(points) + 1) - n
        below = min(max(place // n, 0), len(points) - 2)
        share = place - below * n
        cuts.append((points[below] * (n - share) + points[below + 1] * share) / n)
    return cuts
