"""Random numbers, equal to CPython's for the same seed."""

import _random
from bisect import bisect_right
from itertools import accumulate
from math import ceil, cos, isfinite, log, sin, sqrt, tau
from operator import index

_HASH_MODULUS = 2**61 - 1


def _float_seed(x):
    """CPython's hash of the float, as an unsigned word."""
    numerator, denominator = x.as_integer_ratio()
    # The denominator is a power of two, and 2**61 is 1 under the modulus.
    size = (abs(numerator) << -(denominator.bit_length() - 1) % 61) % _HASH_MODULUS
    return size if x >= 0 else -(2 if size == 1 else size) % 2**64


def _whole(x):
    if not isinstance(x, float):
        return index(x)
    if x != int(x):
        raise ValueError(f"randrange() needs whole numbers, not {x}")
    return int(x)


class Random:
    """A generator with a state of its own."""

    def __init__(self, x=None):
        self.seed(x)

    def seed(self, a=None):
        """Restarts from an integer or a float, or with `None` unpredictably."""
        if isinstance(a, str):
            raise NotImplementedError("a string as a seed is not supported; use an integer")
        if not (a is None or isinstance(a, (int, float))):
            raise TypeError(f"a seed must be None, an int or a float, not '{type(a).__name__}'")
        self._state, self._spare_normal = _random.twister(_float_seed(float(a)) if isinstance(a, float) else a), None

    def __deepcopy__(self, memo=None):
        twin = type(self)()
        twin._state, twin._spare_normal = _random.copy(self._state), self._spare_normal
        return twin

    __copy__ = __deepcopy__

    def random(self):
        """A float that is at least 0 and below 1."""
        return _random.fraction(self._state)

    def getrandbits(self, k, /):
        """An integer of `k` random bits."""
        return _random.bits(self._state, k)

    def uniform(self, a, b):
        """A float between `a` and `b`."""
        return a + (b - a) * self.random()

    def randrange(self, start, stop=None, step=1):
        """One of the integers in `range(start, stop, step)`."""
        if stop is None:
            if step != 1:
                raise TypeError("randrange() needs a stop if it has a step")
            if type(start) is int and start > 0:
                return _random.below(self._state, start)
            start, stop = 0, start
        start, stop, step = _whole(start), _whole(stop), _whole(step)
        count = -((start - stop) // step) if step else 0
        if count <= 0:
            raise ValueError(f"randrange({start}, {stop}, {step}) has nothing to choose from")
        return start + step * _random.below(self._state, count)

    def randint(self, a, b):
        """An integer from `a` to `b`, both included."""
        if type(a) is type(b) is int and a <= b:
            return a + _random.below(self._state, b + 1 - a)
        return self.randrange(a, b + 1)

    def choice(self, seq):
        """One item of a sequence."""
        if len(seq) == 0:
            raise IndexError("cannot choose from an empty sequence")
        return seq[_random.below(self._state, len(seq))]

    def choices(self, population, weights=None, *, cum_weights=None, k=1):
        """A list of `k` items drawn with replacement, with equal or the given weights."""
        size = len(population)
        if weights is not None:
            if cum_weights is not None:
                raise TypeError("choices() takes weights or cum_weights, not both")
            cum_weights = list(accumulate(weights))
        if cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if len(cum_weights) != size:
            raise ValueError("choices() needs one weight for each item")
        total = cum_weights[-1] + 0.0
        if not (total > 0 and isfinite(total)):
            raise ValueError("the sum of the weights must be finite and above zero")
        return [population[bisect_right(cum_weights, self.random() * total, 0, size - 1)] for _ in range(k)]

    def shuffle(self, x):
        """Puts a list in random order, in place."""
        for last in range(len(x) - 1, 0, -1):
            other = _random.below(self._state, last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population, k, *, counts=None):
        """A list of `k` items drawn without replacement."""
        if not isinstance(population, (list, tuple, range, str)):
            from collections.abc import Sequence

            if not isinstance(population, Sequence):
                raise TypeError(f"sample() needs a sequence, not '{type(population).__name__}'; make a list of it")
        size = len(population)
        if counts is not None:
            ends = list(accumulate(counts))
            if len(ends) != size or ends[-1] <= 0:
                raise ValueError("sample() needs one count for each item, and a sum above zero")
            return [population[bisect_right(ends, drawn)] for drawn in self.sample(range(ends[-1]), k)]
        if not 0 <= k <= size:
            raise ValueError(f"cannot draw {k} of {size} items")
        # Where CPython changes from a shrinking pool to rejecting repeats, which decides the stream.
        if size <= 21 + (4 ** ceil(log(3 * k, 4)) if k > 5 else 0):
            pool, drawn = list(population), []
            for _ in range(k):
                position = _random.below(self._state, len(pool))
                drawn.append(pool[position])
                pool[position] = pool[-1]
                pool.pop()
            return drawn
        positions, k = {}, index(k)
        while len(positions) < k:
            positions[_random.below(self._state, size)] = None
        return [population[position] for position in positions]

    def gauss(self, mu=0.0, sigma=1.0):
        """A normally distributed float."""
        _random.note_draw()
        normal, self._spare_normal = self._spare_normal, None
        if normal is None:
            angle, radius = self.random() * tau, sqrt(-2.0 * log(1.0 - self.random()))
            normal, self._spare_normal = cos(angle) * radius, sin(angle) * radius
        return mu + normal * sigma

    def normalvariate(self, mu=0.0, sigma=1.0):
        """A normally distributed float, by the ratio of uniforms."""
        while True:
            first, second = self.random(), 1.0 - self.random()
            normal = 1.7155277699214135 * (first - 0.5) / second
            if normal * normal / 4.0 <= -log(second):
                return mu + normal * sigma

    def expovariate(self, lambd):
        """An exponentially distributed float with this rate."""
        return -log(1.0 - self.random()) / lambd


_shared = Random()
seed = _shared.seed
random = _shared.random
getrandbits = _shared.getrandbits
uniform = _shared.uniform
randrange = _shared.randrange
randint = _shared.randint
choice = _shared.choice
choices = _shared.choices
shuffle = _shared.shuffle
sample = _shared.sample
gauss = _shared.gauss
normalvariate = _shared.normalvariate
expovariate = _shared.expovariate
