"""What all distributions of one variable share: their parameters, their edges, and freezing.

A family gives formulas for its standard form, which take a point inside the support and then the shapes.
"""
import numpy as np
from numpy import _native

_INF, _NAN = np.inf, np.nan


def generator_for(seed):
    """NumPy's global generator for None, a `RandomState` for an integer, or the generator that is given."""
    if seed is None or seed is np.random:
        return _native.shared()
    if isinstance(seed, (int, np.integer)):
        return np.random.RandomState(seed)
    if not isinstance(seed, (np.random.RandomState, np.random.Generator)):
        raise ValueError(f"random_state must be None, an integer or a generator, not {seed!r}")
    return seed


def _floats(x):
    return np.float64(x) if isinstance(x, (float, int)) else np.asarray(x, float)[()]


def _log_of_tail(tail, other_tail):
    """Near 1, a tail's logarithm has its digits only from the other tail."""
    is_small = tail < 0.5
    if is_small.all():
        return np.log(tail)
    return np.where(is_small, np.log(np.where(is_small, tail, 1)), np.log1p(-np.where(is_small, 0, other_tail())))[()]


class Distribution:
    # The names of the shapes, and those of the parameters that place the distribution.
    _shapes = ()
    _placing = "loc", "scale"
    # The distance between neighbouring values.
    _step = 0

    def __init__(self, name):
        self.name = name
        self.shapes = ", ".join(self._shapes) or None
        self.numargs = len(self._shapes)
        self._names = self._shapes + self._placing

    def _given(self, args, keywords):
        """The shapes, `loc` and `scale`, as the caller gave them."""
        given = [*args]
        for name in self._names[len(args) :]:
            if name in keywords:
                given.append(keywords.pop(name))
            elif name in self._placing:
                given.append(0 if name == "loc" else 1)
            else:
                raise TypeError(f"{self.name} needs the argument {name!r}")
        if keywords or len(given) > len(self._names):
            extra = f"the argument {next(iter(keywords))!r} here" if keywords else f"{len(given)} parameters"
            raise TypeError(f"{self.name} takes {', '.join(self._names)}, and not {extra}")
        return given if "scale" in self._placing else [*given, 1]

    def _read(self, args, keywords):
        """The shapes, `loc` and `scale` as floats, and where they are valid."""
        *shapes, loc, scale = map(_floats, self._given(args, keywords))
        return shapes, loc, scale, (scale > 0) & self._is_valid(*shapes)

    def _is_valid(self, *shapes):
        is_valid = True
        for shape in shapes:
            is_valid = is_valid & (shape > 0)
        return is_valid

    def _at(self, formula, holds, x, parameters, below, above):
        """The formula where `holds(z, low, high)`, and elsewhere the value for that side of the support."""
        shapes, loc, scale, is_valid = parameters
        x = _floats(x)
        z = np.divide(x - loc, scale)
        low, high = self._support(*shapes)
        is_inside = holds(z, low, high) & is_valid
        if is_inside.all():
            return formula(z, *shapes)
        outside = np.where(is_valid & (z == z), np.where(z < high, below, above), _NAN)
        if not is_inside.any():
            return outside[()]
        # The formula gets a harmless point instead, since a NaN in what is not chosen would spoil a derivative.
        z = np.where(is_inside, (np.where(is_inside, x, loc) - loc) / scale, self._inner_point(low, high))
        return np.where(is_inside, formula(z, *shapes), outside)

    def _logcdf(self, z, *shapes):
        return _log_of_tail(self._cdf(z, *shapes), lambda: self._sf(z, *shapes))

    def _logsf(self, z, *shapes):
        return _log_of_tail(self._sf(z, *shapes), lambda: self._cdf(z, *shapes))

    def cdf(self, x, *args, **keywords):
        """The probability of `x` or less."""
        return self._at(self._cdf, self._parts, x, self._read(args, keywords), 0.0, 1.0)

    def sf(self, x, *args, **keywords):
        """The probability of more than `x`."""
        return self._at(self._sf, self._parts, x, self._read(args, keywords), 1.0, 0.0)

    def logcdf(self, x, *args, **keywords):
        """The logarithm of `cdf`."""
        return self._at(self._logcdf, self._parts, x, self._read(args, keywords), -_INF, 0.0)

    def logsf(self, x, *args, **keywords):
        """The logarithm of `sf`."""
        return self._at(self._logsf, self._parts, x, self._read(args, keywords), 0.0, -_INF)

    def _quantile(self, formula, q, parameters, at_low):
        shapes, loc, scale, is_valid = parameters
        q = _floats(q)
        is_inside = (q > 0) & (q < 1) & is_valid
        if is_inside.all():
            return formula(q, *shapes) * scale + loc
        low, high = self._support(*shapes)
        ends = np.where(q == at_low, low - self._step, np.where(q == 1 - at_low, high, _NAN))
        inner = formula(np.where(is_inside, q, 0.5), *[np.where(is_valid, s, _NAN) for s in shapes])
        return np.where(is_inside, inner, np.where(is_valid, ends, _NAN)) * scale + loc

    def ppf(self, q, *args, **keywords):
        """The least point at which `cdf` reaches `q`."""
        return self._quantile(self._ppf, q, self._read(args, keywords), 0)

    def isf(self, q, *args, **keywords):
        """The least point at which `sf` has fallen to `q`."""
        return self._quantile(self._isf, q, self._read(args, keywords), 1)

    def median(self, *args, **keywords):
        """`ppf` at a half."""
        return self.ppf(0.5, *args, **keywords)

    def interval(self, confidence, *args, **keywords):
        """The two points that hold this probability between them, and leave equal tails."""
        confidence = _floats(confidence)
        if np.any((confidence < 0) | (confidence > 1)):
            raise ValueError("the confidence must be between 0 and 1")
        return self.ppf((1 - confidence) / 2, *args, **keywords), self.ppf((1 + confidence) / 2, *args, **keywords)

    def support(self, *args, **keywords):
        """The least and the greatest value."""
        is_valid = self._read(args, dict(keywords))[-1]
        *shapes, loc, scale = map(np.asarray, self._given(args, keywords))
        ends = [np.broadcast_to(end, np.shape(is_valid)) * scale + loc for end in self._support(*shapes)]
        return tuple(ends if is_valid.all() else [np.where(is_valid, end, _NAN)[()] for end in ends])

    def stats(self, *args, moments="mv", **keywords):
        """Those of the mean, variance, skew and excess kurtosis whose letters are in `moments`, in that order."""
        if len(args) > len(self._names):
            *args, moments = args
        shapes, loc, scale, is_valid = self._read(args, keywords)
        mean, variance, skew, kurtosis = self._moments(*shapes)
        is_valid = is_valid & (loc == loc)
        four = zip("mvsk", [mean * scale + loc, variance * scale * scale, skew, kurtosis])
        chosen = [np.where(is_valid, value, _NAN)[()] for letter, value in four if letter in moments]
        return chosen[0] if len(chosen) == 1 else tuple(chosen)

    def mean(self, *args, **keywords):
        """The expected value."""
        return self.stats(*args, moments="m", **keywords)

    def var(self, *args, **keywords):
        """The variance."""
        return self.stats(*args, moments="v", **keywords)

    def std(self, *args, **keywords):
        """The standard deviation."""
        return np.sqrt(self.var(*args, **keywords))

    def moment(self, order, *args, **keywords):
        """The expected value of a power, up to the fourth."""
        if order < 0 or order % 1:
            raise ValueError("the order must be a whole number, and not negative")
        if order > 4:
            raise NotImplementedError("moment does not support an order above 4")
        mean, variance, skew, kurtosis = self.stats(*args, moments="mvsk", **keywords)
        third, fourth = skew * variance**1.5, (kurtosis + 3) * variance**2
        about_zero = [mean**0, mean, variance + mean**2, third + 3 * mean * variance + mean**3]
        return [*about_zero, fourth + 4 * mean * third + 6 * mean**2 * variance + mean**4][int(order)]

    def entropy(self, *args, **keywords):
        """The expected value of minus the logarithm of the density, or of the probability."""
        shapes, loc, scale, is_valid = self._read(args, keywords)
        entropy = self._entropy(*shapes) + np.log(scale)
        return np.where(is_valid & (loc == loc), entropy, _NAN)[()]

    def _draw(self, generator, size, *shapes):
        return self._ppf(generator.uniform(size=size), *shapes)

    def rvs(self, *args, size=None, random_state=None, **keywords):
        """Random values. `random_state` is a seed or a generator, and otherwise NumPy's global one serves."""
        if len(args) > len(self._names):
            *args, size = args
        shapes, loc, scale, _ = self._read(args, keywords)
        if not np.all((scale >= 0) & self._is_valid(*shapes)):
            raise ValueError(f"the parameters of {self.name} are outside their domain")
        shape = np.broadcast(loc, scale, *shapes).shape
        if size is not None:
            shape, own = np.broadcast_shapes(size), shape
            if np.broadcast_shapes(shape, own)[-len(shape) :] != shape and own:
                raise ValueError(f"the size {size} does not match the parameters' shape {own}")
        draws = self._draw(generator_for(random_state), shape or None, *shapes) * scale + loc
        return draws if not self._step else draws.astype(int) if shape else int(draws)

    def __call__(self, *args, **keywords):
        return (_FrozenDiscrete if self._step else _FrozenContinuous)(self, args, keywords)

    freeze = __call__


def _at_point(name):
    return lambda self, x: getattr(self.dist, name)(x, *self.args, **self.kwds)


def _of_whole(name):
    return lambda self: getattr(self.dist, name)(*self.args, **self.kwds)


class _Frozen:
    """A distribution with its parameters. It has the methods of its family, which no longer take those."""

    def __init__(self, dist, args, kwds):
        dist._given(args, dict(kwds))
        self.dist, self.args, self.kwds, self.random_state = dist, args, kwds, None

    cdf, logcdf, sf, logsf = map(_at_point, ["cdf", "logcdf", "sf", "logsf"])
    mean, median, var, std, support, entropy = map(_of_whole, ["mean", "median", "var", "std", "support", "entropy"])
    ppf = lambda self, q: self.dist.ppf(q, *self.args, **self.kwds)
    isf = lambda self, q: self.dist.isf(q, *self.args, **self.kwds)
    interval = lambda self, confidence: self.dist.interval(confidence, *self.args, **self.kwds)
    moment = lambda self, order: self.dist.moment(order, *self.args, **self.kwds)

    def rvs(self, size=None, random_state=None):
        """Random values."""
        random_state = self.random_state if random_state is None else random_state
        return self.dist.rvs(*self.args, size=size, random_state=random_state, **self.kwds)

    def stats(self, moments="mv"):
        """Those of the mean, variance, skew and excess kurtosis whose letters are in `moments`."""
        return self.dist.stats(*self.args, moments=moments, **self.kwds)


class _FrozenContinuous(_Frozen):
    pdf, logpdf = map(_at_point, ["pdf", "logpdf"])


class _FrozenDiscrete(_Frozen):
    pmf = lambda self, k: self.dist.pmf(k, *self.args, **self.kwds)
    logpmf = lambda self, k: self.dist.logpmf(k, *self.args, **self.kwds)
