"""Arithmetic on the coefficients of series. One set of methods serves every basis, by way of its recurrence."""
import numpy as np
import operator
from numpy import _gradient


def coefficients(c):
    """A copy with one axis and a dtype of floats."""
    c = np.array(c, ndmin=1)
    if c.ndim != 1 or c.size == 0:
        raise ValueError(f"coefficients need one axis and at least one element, not shape {c.shape}")
    return c if c.dtype.kind in "fc" else c.astype(float)


def trimmed(c):
    """The coefficients without the zeros at their end. One that is traced has a derivative, so it stays."""
    c = coefficients(c)
    if _gradient.is_traced(c):
        return c
    nonzero = c.nonzero()[0]
    return c[: nonzero[-1] + 1] if len(nonzero) else c[:1]


def degree(deg, what="the degree"):
    if operator.index(deg) < 0:
        raise ValueError(f"{what} cannot be negative, but it is {deg}")
    return operator.index(deg)


def _sum(*terms):
    total = np.zeros(max(map(len, terms)), np.result_type(*terms))
    for term in terms:
        total[: len(term)] += term
    return total


class Basis:
    """Polynomials `P` that are known by two rules, each a function of the degree `n`:

    `recurrence` gives `a, c, d` such that `d P[n + 1] = a x P[n] - c P[n - 1]`.
    `integral` gives `u, v` such that `P[n + 1] / u - P[n - 1] / v` is an antiderivative of `P[n]`. `v` may be `None`.
    """

    def __init__(self, letter, recurrence, integral):
        self.letter, self._recurrence, self._integral = letter, recurrence, integral

    def add(self, c1, c2):
        return trimmed(_sum(trimmed(c1), trimmed(c2)))

    def subtract(self, c1, c2):
        return trimmed(_sum(trimmed(c1), -trimmed(c2)))

    def _times_x(self, c):
        a, below, above = np.array([self._recurrence(n) for n in range(len(c))], c.dtype).T
        return _sum(np.concatenate((c[:1] * 0, c * above / a)), (c * below / a)[1:])

    def multiply(self, c1, c2):
        c1, c2 = trimmed(c1), trimmed(c2)
        if self.letter is None:
            return trimmed(np.convolve(c1, c2))
        total, term, earlier = c1[0] * c2, c2, c2[:0]
        for n, weight in enumerate(c1[1:]):
            a, c, d = self._recurrence(n)
            term, earlier = _sum(a * self._times_x(term), -c * earlier) / d, term
            total = _sum(total, weight * term)
        return trimmed(total)

    def divide(self, c1, c2):
        rest, divisor = trimmed(c1), trimmed(c2)
        if divisor[-1] == 0:
            raise ZeroDivisionError("division by a series that is zero")
        if len(divisor) == 1:
            return rest / divisor[0], rest[:1] * 0
        quotient = np.zeros(max(len(rest) - len(divisor) + 1, 1), np.result_type(rest, divisor))
        for n in range(len(rest) - len(divisor), -1, -1):
            multiple = self.multiply([0] * n + [1], divisor)
            quotient[n] = rest[-1] / multiple[-1]
            rest = rest[:-1] - quotient[n] * multiple[:-1]
        return quotient, trimmed(rest)

    def power(self, c, exponent):
        if int(exponent) != exponent or exponent < 0:
            raise ValueError("a series can be raised only to an integer that is not negative")
        c = trimmed(c)
        result = np.ones(1, c.dtype)
        for _ in range(int(exponent)):
            result = self.multiply(c, result)
        return result

    def from_roots(self, roots):
        result = np.ones(1)
        for root in np.sort(roots):
            result = self.multiply([-root, 1], result)
        return result

    def value(self, x, c, tensor=True):
        """Clenshaw's sum. `x` may itself be a series."""
        c = np.array(c, ndmin=1) + 0.0
        x = np.asarray(x) if isinstance(x, (tuple, list)) else x
        if tensor and isinstance(x, np.ndarray):
            c = c.reshape(c.shape + (1,) * x.ndim)
        total, later = c[-1] + x * 0, 0
        for n in range(len(c) - 2, -1, -1):
            a, _, d = self._recurrence(n)
            _, weight, divisor = self._recurrence(n + 1)
            step = c[n] + (total * x if a == d else total * x * a / d)
            total, later = step - later * weight / divisor if weight else step, total
        return total

    def derivative(self, c, m=1, scl=1):
        c = coefficients(c)
        for _ in range(degree(m, "the order")):
            result = np.zeros(len(c) + 1, c.dtype)
            for n in range(len(c) - 2, -1, -1):
                v = self._integral(n + 2)[1]
                result[n] = (c[n + 1] * scl + (result[n + 2] / v if v else 0)) * self._integral(n)[0]
            c = result[: max(len(c) - 1, 1)]
        return c

    def antiderivative(self, c, m=1, k=(), lbnd=0, scl=1):
        c, constants = coefficients(c), list(k) if np.iterable(k) else [k]
        if len(constants) > degree(m, "the order"):
            raise ValueError("there are more constants than integrations")
        for constant in constants + [0] * (m - len(constants)):
            is_zero = len(c) == 1 and c[0] == 0 and not _gradient.is_traced(c)
            result = np.zeros(1 if is_zero else len(c) + 1, c.dtype)
            for n, weight in enumerate(c[: len(result) - 1] * scl):
                u, v = self._integral(n)
                result[n + 1] = weight / u
                if v and n > 1:
                    result[n - 1] -= weight / v
            result[0] += constant - self.value(lbnd, result)
            c = result
        return c

    def vander(self, x, deg):
        x = np.array(x, ndmin=1) + 0.0
        columns = [x * 0 + 1]
        for n in range(degree(deg)):
            a, c, d = self._recurrence(n)
            columns.append((columns[n] * x * a - columns[n - 1] * c) / d if c else columns[n] * x)
        return np.stack(columns, axis=-1)

    def roots(self, c):
        """The eigenvalues of multiplication by `x`, where the series counts as zero."""
        c = trimmed(c)
        size = len(c) - 1
        if size < 2:
            return -c[:size] / c[-1]
        a, below, above = np.array([self._recurrence(n) for n in range(size)], c.dtype).T
        companion = np.diag((above / a)[:-1], -1) + np.diag((below / a)[1:], 1)
        companion[:, -1] -= c[:-1] / c[-1] * (above[-1] / a[-1])
        if self.letter:
            # An orthonormal basis makes all but the last column symmetric.
            norms = np.sqrt(np.cumprod([1, *((below / a)[1:] / (above / a)[:-1])]))
            companion = (companion * norms[:, None] / norms)[::-1, ::-1]
        return np.sort(np.linalg.eigvals(companion))

    def fit(self, x, y, deg, rcond=None, full=False, w=None):
        x, y, degrees = np.asarray(x) + 0.0, np.asarray(y) + 0.0, np.asarray(deg)
        if degrees.ndim > 1 or degrees.dtype.kind not in "iu" or degrees.size == 0:
            raise TypeError("deg must be an integer, or a list of them")
        degree(degrees.min())
        if x.ndim != 1 or x.size == 0 or y.ndim not in (1, 2) or len(y) != len(x):
            raise TypeError(f"x of shape {x.shape} and y of shape {y.shape} are not the same points")
        used = np.sort(degrees) if degrees.ndim else np.arange(degrees + 1)
        columns = self.vander(x, used[-1])[:, used]
        if w is not None:
            w = np.asarray(w) + 0.0
            if w.shape != x.shape:
                raise TypeError(f"w must have one weight for each of the {len(x)} points")
            columns, y = columns * w[:, None], (y.T * w).T
        rcond = len(x) * np.finfo(x.dtype).eps if rcond is None else rcond
        # Columns of equal length make the problem better conditioned.
        lengths = np.linalg.norm(columns, axis=0)
        lengths = np.where(lengths == 0, 1, lengths)
        scaled, residuals, rank, singular_values = np.linalg.lstsq(columns / lengths, y, rcond)
        c = np.zeros((used[-1] + 1,) + y.shape[1:], scaled.dtype)
        c[used] = (scaled.T / lengths).T
        return (c, [residuals, rank, singular_values, rcond]) if full else c


class _Chebyshev(Basis):
    def points(self, count):
        if int(count) != count or count < 1:
            raise ValueError(f"the number of points must be a positive integer, not {count}")
        return np.sin(0.5 * np.pi / count * np.arange(1 - count, count, 2))

    def interpolated(self, func, deg):
        x = self.points(degree(deg) + 1)
        c = self.vander(x, deg).T @ func(x) / len(x)
        c[1:] *= 2
        return c


POWERS = Basis(None, lambda n: (1, 0, 1), lambda n: (n + 1, None))
CHEBYSHEV = _Chebyshev("T", lambda n: (2, 1, 1) if n else (1, 0, 1), lambda n: (2 * n + 2 if n else 1, 2 * n - 2))
LEGENDRE = Basis("P", lambda n: (2 * n + 1, n, n + 1), lambda n: (2 * n + 1, 2 * n + 1))
