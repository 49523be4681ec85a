"""What sets continuous and discrete distributions apart."""
import numpy as np
from scipy.special import entr, ndtri
from scipy.stats._support import Distribution

_INF = np.inf


def _has_density(z, low, high):
    return (low <= z) & (z <= high) & np.isfinite(z)


def _has_mass(k, low, high):
    return _has_density(k, low, high) & (k == np.floor(k))


class Continuous(Distribution):
    def _support(self, *shapes):
        return 0.0, _INF

    def _parts(self, z, low, high):
        """Whether there is probability on both sides."""
        return (low < z) & (z < high)

    def _inner_point(self, low, high):
        return np.clip(0.5, low, high)

    def _pdf(self, z, *shapes):
        return np.exp(self._logpdf(z, *shapes))

    def pdf(self, x, *args, **keywords):
        """The density at `x`."""
        parameters = self._read(args, keywords)
        return np.divide(self._at(self._pdf, _has_density, x, parameters, 0.0, 0.0), parameters[2])

    def logpdf(self, x, *args, **keywords):
        """The logarithm of `pdf`."""
        parameters = self._read(args, keywords)
        log_scale = np.log(parameters[2])
        return self._at(self._logpdf, _has_density, x, parameters, -_INF, -_INF) - log_scale

    def fit(self, data, *guesses, **keywords):
        """The shapes, `loc` and `scale` under which the data are likeliest.

        `floc`, `fscale`, and `f` before a shape's name or number, fix a parameter. Guesses are not needed. With a free
        `loc` the likelihood may have no maximum, and then the result is a point at which it is very high.
        """
        from scipy.stats._support import fit

        return fit(self, data, guesses, keywords)

    def _estimate(self, data, shapes, loc, scale):
        """The fit if it has a closed form, and otherwise None. The parameters that are not fixed are None."""


class Discrete(Distribution):
    _placing = ("loc",)
    _step = 1

    def _support(self, *shapes):
        return 0, _INF

    def _parts(self, z, low, high):
        """Whether there is probability on both sides."""
        return (low <= z) & (z < high)

    def _inner_point(self, low, high):
        return low

    def _pmf(self, k, *shapes):
        return np.exp(self._logpmf(k, *shapes))

    def pmf(self, k, *args, **keywords):
        """The probability of `k`."""
        return self._at(self._pmf, _has_mass, k, self._read(args, keywords), 0.0, 0.0)

    def logpmf(self, k, *args, **keywords):
        """The logarithm of `pmf`."""
        return self._at(self._logpmf, _has_mass, k, self._read(args, keywords), -_INF, -_INF)

    def cdf(self, k, *args, **keywords):
        """The probability of `k` or less."""
        return self._tail(self._cdf, k, self._read(args, keywords), 0.0, 1.0)

    def sf(self, k, *args, **keywords):
        """The probability of more than `k`."""
        return self._tail(self._sf, k, self._read(args, keywords), 1.0, 0.0)

    def logcdf(self, k, *args, **keywords):
        """The logarithm of `cdf`."""
        return self._tail(self._logcdf, k, self._read(args, keywords), -_INF, 0.0)

    def logsf(self, k, *args, **keywords):
        """The logarithm of `sf`."""
        return self._tail(self._logsf, k, self._read(args, keywords), 0.0, -_INF)

    def _tail(self, formula, k, parameters, below, above):
        shapes, loc, scale, is_valid = parameters
        k = np.floor(np.subtract(k, loc))
        return self._at(formula, self._parts, k, (shapes, 0.0, scale, is_valid), below, above)

    def _least(self, is_reached, deviations, shapes):
        """The least value that has reached a goal, which is about so many standard deviations above the mean."""
        mean, variance, _, _ = self._moments(*shapes)
        low, high = self._support(*shapes)
        holds = lambda k: (k >= high) | ((k >= low) & is_reached(np.clip(k, low, np.maximum(high - 1, low))))
        start = np.clip(np.rint(stop_gradient(mean + deviations * np.sqrt(variance))), low, high)
        # First the bracket moves out in doubling steps, and then it is halved.
        is_falling, is_open = holds(start), np.isfinite(start)
        near, far, stride = start, start, np.where(is_falling, -1.0, 1.0)
        while is_open.any():
            near, far, stride = np.where(is_open, far, near), np.where(is_open, far + stride, far), 2 * stride
            is_open = is_open & (holds(far) == is_falling) & np.isfinite(far)
        below, above = np.minimum(near, far), np.maximum(near, far)
        middle = np.floor(below / 2 + above / 2)
        while np.any((below < middle) & (middle < above)):
            is_enough = holds(middle)
            below, above = np.where(is_enough, below, middle), np.where(is_enough, middle, above)
            middle = np.floor(below / 2 + above / 2)
        return above[()]

    def _ppf(self, q, *shapes):
        goal = q - _slack(q)
        return self._least(lambda k: self._cdf(k, *shapes) >= goal, ndtri(q), shapes)

    def _isf(self, q, *shapes):
        goal = q + _slack(q)
        return self._least(lambda k: self._sf(k, *shapes) <= goal, -ndtri(q), shapes)

    def _entropy(self, *shapes):
        def of_one(*shapes):
            shapes = np.array(shapes)
            if not self._is_valid(*shapes):
                return np.nan
            values = np.arange(self._ppf(1e-20, *shapes), self._isf(1e-20, *shapes) + 1)
            return entr(self._pmf(values, *shapes)).sum()

        return np.vectorize(of_one, otypes=[float])(*shapes)


def _slack(q):
    """Lets a tail that equals `q` count as having reached it, though it was rounded."""
    return 1e-14 * np.minimum(q, 1 - q)
