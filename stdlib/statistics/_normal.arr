"""The normal distribution."""

import random
import statistics
from math import erf, erfc, exp, hypot, log, sqrt, tau
from statistics import StatisticsError


def _standard_quantile(p):
    """Newton's method on the logarithm of the tail, which is concave, so that it converges from any start."""
    tail = min(p, 1 - p)
    z = sqrt(-2 * log(2 * tail))
    for _ in range(8):
        beyond, density = erfc(z / sqrt(2)) / 2, exp(-z * z / 2) / sqrt(tau)
        # Near the centre, `erf` keeps digits that `erfc` has lost.
        excess = 0.5 - tail - erf(z / sqrt(2)) / 2 if tail > 0.25 else log(beyond / tail) * beyond
        z += excess / density
    return -z if p < 0.5 else abs(z)


class NormalDist:
    """A normal distribution. It can be shifted, scaled, and added to an independent one.

    >>> import statistics; round(statistics.NormalDist(100, 15).inv_cdf(0.975), 1)
    129.4
    """

    __slots__ = "_mu", "_sigma"

    def __init__(self, mu=0.0, sigma=1.0):
        if sigma < 0:
            raise StatisticsError("sigma cannot be negative")
        self._mu, self._sigma = float(mu), float(sigma)

    @classmethod
    def from_samples(cls, data):
        """The distribution with the mean and the standard deviation of a sample."""
        points = list(map(float, data))
        return cls(statistics.mean(points), statistics.stdev(points))

    mean = median = mode = property(lambda self: self._mu, doc="The centre.")
    stdev = property(lambda self: self._sigma, doc="The standard deviation.")
    variance = property(lambda self: self._sigma * self._sigma, doc="The square of the standard deviation.")

    def _check_has_spread(self):
        if self._sigma == 0:
            raise StatisticsError("this is not defined when sigma is zero")

    def samples(self, n, *, seed=None):
        """A list of `n` random numbers."""
        draw = random.gauss if seed is None else random.Random(seed).gauss
        return [draw(self._mu, self._sigma) for _ in range(n)]

    def zscore(self, x):
        """How many standard deviations `x` is above the mean."""
        self._check_has_spread()
        return (x - self._mu) / self._sigma

    def pdf(self, x):
        """The density at `x`."""
        self._check_has_spread()
        return exp((x - self._mu) ** 2 / (-2 * self.variance)) / sqrt(tau * self.variance)

    def cdf(self, x):
        """The chance of a value of at most `x`."""
        self._check_has_spread()
        return (1 + erf((x - self._mu) / (self._sigma * sqrt(2)))) / 2

    def inv_cdf(self, p):
        """The value at which `cdf` is `p`."""
        if p <= 0 or p >= 1:
            raise StatisticsError("p must be between 0 and 1")
        self._check_has_spread()
        return self._mu + _standard_quantile(float(p)) * self._sigma

    def quantiles(self, n=4):
        """The values that cut it into `n` parts of equal chance."""
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def overlap(self, other):
        """The area that is under both densities."""
        narrow, wide = sorted([self, other], key=lambda normal: normal._sigma)
        narrow._check_has_spread()
        gap, excess = wide._mu - narrow._mu, wide.variance - narrow.variance
        if excess == 0:
            return erfc(abs(gap) / (2 * sqrt(2) * self._sigma))
        # Between the two points at which the densities cross, the wide one is the lower.
        centre = narrow._mu - gap * narrow.variance / excess
        reach = narrow._sigma * wide._sigma * sqrt(gap * gap + excess * log(wide.variance / narrow.variance)) / excess
        low, high = centre - reach, centre + reach
        return 1 - (narrow.cdf(high) - narrow.cdf(low)) + (wide.cdf(high) - wide.cdf(low))

    def __add__(self, other):
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __mul__(self, factor):
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    def __truediv__(self, divisor):
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    def __pos__(self):
        return NormalDist(self._mu, self._sigma)

    def __neg__(self):
        return NormalDist(-self._mu, self._sigma)

    def __eq__(self, other):
        return (self._mu, self._sigma) == (other._mu, other._sigma) if isinstance(other, NormalDist) else NotImplemented

    def __hash__(self):
        return hash((self._mu, self._sigma))

    def __repr__(self):
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"

    __radd__, __rmul__ = __add__, __mul__
