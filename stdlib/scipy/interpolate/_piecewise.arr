"""Piecewise polynomials in powers, and the cubics among them."""
import math

import numpy as np
from scipy._support import band_solver, choose, constant, follow_roots
from scipy.interpolate._support import beside, checked_samples, inexact, integral_between, placed, wrapped


def _horner(terms, offset):
    total = terms[0] if len(terms) > 1 else terms[0] + 0 * offset
    for term in terms[1:]:
        total = total * offset + term
    return total


def _piece_roots(terms, width, low, high):
    """The real roots of one piece, from `low` to `high` times its width."""
    roots = np.roots(terms * width ** np.arange(len(terms))[::-1])
    # Rounding splits a double root into a pair.
    shares = np.sort(roots.real[abs(roots.imag) <= 1e-7 * np.maximum(abs(roots), 1e-3)])
    slopes = np.polyder(terms)
    for _ in range(2):
        steps = np.polyval(terms, shares * width) / np.polyval(slopes, shares * width) / width
        shares = np.where(abs(steps) < 1e-3 * (1 + abs(shares)), shares - steps, shares)
    return np.clip(shares[(shares >= low - 1e-13) & (shares <= high + 1e-13)], low, high) * width


class PPoly:
    """Polynomials between the points `x`. `c[m, i]` multiplies `(point - x[i]) ** (len(c) - 1 - m)`.

    Call it with points and an order of derivative. Past the ends it goes on, repeats if `extrapolate` is 'periodic',
    or is NaN if that is False.

    >>> from scipy.interpolate import PPoly; PPoly([[2, -1], [0, 2]], [0, 1, 3])([0.5, 2])
    array([1., 1.])
    """

    def __init__(self, c, x, extrapolate=None, axis=0):
        self.c, self.x = np.moveaxis(inexact(c), (axis, axis + 1), (0, 1)), np.asarray(x, float)
        if self.x.ndim != 1 or len(self.x) < 2 or self.c.shape[1] != len(self.x) - 1 or not len(self.c):
            raise ValueError("c must have a column for each gap of the vector x")
        if not (self.x[1:] >= self.x[:-1]).all():
            raise ValueError("x must not fall")
        self.extrapolate, self.axis = True if extrapolate is None else extrapolate, axis

    def _with(self, c, extrapolate):
        other = object.__new__(type(self))
        other.c, other.x, other.extrapolate, other.axis = c, self.x, extrapolate, self.axis
        return other

    def __call__(self, x, nu=0, extrapolate=None):
        if nu < 0:
            raise ValueError("the order of a derivative cannot be negative")
        extrapolate = self.extrapolate if extrapolate is None else extrapolate
        x, c = np.asarray(x, float), self.c
        points = wrapped(x, self.x[0], self.x[-1]) if extrapolate == "periodic" else x[()]
        pieces = np.searchsorted(self.x[1:-1], points, "right")
        if not extrapolate:
            points = np.where((x >= self.x[0]) & (x <= self.x[-1]), x, np.nan)
        terms = [row[pieces] for row in c[: max(len(c) - nu, 1)]]
        if nu:
            terms = [term * float(math.perm(len(c) - 1 - at, nu)) for at, term in enumerate(terms)]
        return placed(_horner(terms, beside(points - self.x[pieces], c[0])), x, self.axis)

    def derivative(self, nu=1):
        """The derivative of that order, as a function like this."""
        if nu < 0:
            return self.antiderivative(-nu)
        rows = [row * float(math.perm(len(self.c) - 1 - at, nu)) for at, row in enumerate(self.c)]
        return self._with(np.array(rows[: max(len(rows) - nu, 1)]), self.extrapolate)

    def antiderivative(self, nu=1):
        """The integral from the first point, taken `nu` times."""
        if nu < 0:
            return self.derivative(-nu)
        c, widths = self.c, beside(np.diff(self.x), self.c[0])
        for _ in range(nu):
            c = c / beside(np.arange(len(c), 0, -1), c)
            areas = _horner(c, widths) * widths
            c = np.concatenate([c, np.concatenate([np.zeros_like(areas[:1]), areas[:-1].cumsum(0)])[None]])
        return self._with(c, self.extrapolate != "periodic" and self.extrapolate)

    def integrate(self, a, b, extrapolate=None):
        """The integral from `a` to `b`."""
        extrapolate = self.extrapolate if extrapolate is None else extrapolate
        area = self._with(self.c, bool(extrapolate)).antiderivative()
        return integral_between(area, a, b, self.x[0], self.x[-1], extrapolate == "periodic")

    def solve(self, y=0.0, discontinuity=True, extrapolate=None):
        """The points, in order, where the curve is `y` or jumps over it. A level piece gives its start and NaN."""
        if self.c.ndim > 2 or self.c.dtype.kind == "c":
            raise NotImplementedError("roots are supported only for a curve whose values are real numbers")
        goes_on = bool(self.extrapolate if extrapolate is None else extrapolate)
        c, x, widths = constant((np.concatenate([self.c[:-1], self.c[-1:] - y]), self.x, np.diff(self.x)))
        is_possible = abs(c[-1]) <= (1 + 1e-9) * (_horner(abs(c), widths) - abs(c[-1]))
        is_possible[[0, -1]] = True
        is_jump = np.append(False, _horner(c, widths)[:-1] * c[-1, 1:] < 0) & discontinuity
        roots = []
        for at in np.flatnonzero((is_possible | is_jump) & (widths > 0)):
            low, high = -np.inf if goes_on and at == 0 else 0, np.inf if goes_on and at == len(widths) - 1 else 1
            if not c[:, at].any():
                roots += [x[at], np.nan]
                continue
            for root in [x[at]] * int(is_jump[at]) + list(x[at] + _piece_roots(c[:, at], widths[at], low, high)):
                if not roots or not abs(root - roots[-1]) <= 1e-12 * widths[at] + 4e-16 * abs(root):
                    roots.append(root)
        return follow_roots(lambda x: self(x, 0, True) - y, np.array(roots, float))

    def roots(self, discontinuity=True, extrapolate=None):
        """The points where the curve is zero, as `solve` gives them."""
        return self.solve(0.0, discontinuity, extrapolate)


def _secants(x, y):
    widths = beside(np.diff(x), y)
    return widths, np.diff(y, axis=0) / widths


class CubicHermiteSpline(PPoly):
    """The cubics that have the values `y` and the slopes `dydx` at the points `x`.

    >>> from scipy.interpolate import CubicHermiteSpline; CubicHermiteSpline([0, 2], [0, 1], [0, 0])([1])
    array([0.5])
    """

    def __init__(self, x, y, dydx, axis=0, extrapolate=None):
        if np.shape(dydx) != np.shape(y):
            raise ValueError("dydx must have the shape of y")
        self._join(*checked_samples(x, y, axis, 2), checked_samples(x, dydx, axis, 2)[1], extrapolate)

    def _join(self, x, y, axis, slopes, extrapolate):
        widths, secants = _secants(x, y)
        bend = (slopes[:-1] + slopes[1:] - 2 * secants) / widths
        self.c = np.stack([bend / widths, (secants - slopes[:-1]) / widths - bend, slopes[:-1], y[:-1]])
        self.x, self.extrapolate, self.axis = x, True if extrapolate is None else extrapolate, axis


def _end_slope(widths, secants):
    slope = secants[0] + widths[0] * (secants[0] - secants[1]) / (widths[0] + widths[1])
    is_steep = (np.sign(secants[0]) != np.sign(secants[1])) & (abs(slope) > 3 * abs(secants[0]))
    return np.where(np.sign(slope) != np.sign(secants[0]), 0, np.where(is_steep, 3 * secants[0], slope))[None]


class PchipInterpolator(CubicHermiteSpline):
    """Cubics through the points that never overshoot them (Fritsch and Butland, 1984).

    >>> from scipy.interpolate import PchipInterpolator; PchipInterpolator([0, 1, 2, 3], [0, 0, 1, 1])([0.5, 1.5])
    array([0. , 0.5])
    """

    def __init__(self, x, y, axis=0, extrapolate=None):
        x, y, axis = checked_samples(x, y, axis, 2)
        if y.dtype.kind == "c":
            raise ValueError("the values must be real")
        widths, secants = _secants(x, y)
        if len(x) == 2:
            slopes = np.concatenate([secants, secants])
        else:
            is_steady = np.sign(secants[:-1]) * np.sign(secants[1:]) > 0
            before, after = np.where(is_steady, secants[:-1], 1), np.where(is_steady, secants[1:], 1)
            first, second = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
            inner = np.where(is_steady, (first + second) / (first / before + second / after), 0)
            slopes = np.concatenate([_end_slope(widths, secants), inner, _end_slope(widths[::-1], secants[::-1])])
        self._join(x, y, axis, slopes, extrapolate)


def _end_equation(condition, widths, secants, sign):
    """The factors of the slopes at an end and beside it, and the right side. The gaps are in order from that end."""
    if isinstance(condition, str):
        condition = choose("bc_type", condition, {"not-a-knot": None, "clamped": (1, 0), "natural": (2, 0)})
    if condition is None:
        if len(widths) == 1:
            return 1.0, 0.0, secants[0]
        near, far = widths[:2]
        return far, near + far, (far * (3 * near + 2 * far) * secants[0] + near**2 * secants[1]) / (near + far)
    order, value = condition
    if order not in (1, 2) or np.shape(value) not in ((), secants.shape[1:]):
        raise ValueError("an end takes the order 1 or 2, and a derivative in the shape of a value")
    value = np.broadcast_to(value, secants.shape[1:])
    return (1.0, 0.0, value) if order == 1 else (2.0, 1.0, 3 * secants[0] - sign * widths[0] * value / 2)


def _smooth_slopes(widths, secants, ends):
    """Those that make the second derivative continuous. `ends` is None for a periodic curve."""
    before, after = np.roll(widths, 1), widths
    sides = 3 * (beside(after, secants) * np.roll(secants, 1, 0) + beside(before, secants) * secants)
    factors = np.stack([after, 2 * (before + after), before], 1)
    if ends is not None:
        if len(widths) == 2 and [end for end in ends if isinstance(end, str)] == ["not-a-knot"] * 2:
            # Both conditions are the same one, so the curve is a parabola.
            first, last = (1.0, 1.0, 2 * secants[0]), (1.0, 1.0, 2 * secants[1])
        else:
            first = _end_equation(ends[0], widths, secants, 1)
            last = _end_equation(ends[1], widths[::-1], secants[::-1], -1)
        factors = np.concatenate([[[0, first[0], first[1]]], factors[1:], [[last[1], last[0], 0]]])
        sides = np.concatenate([[first[2]], sides[1:], [last[2]]])
    rows = np.arange(len(factors))[:, None]
    columns = rows + [-1, 0, 1] if ends is None else np.clip(rows + [-1, 0, 1], 0, len(widths))
    slopes = band_solver(rows, columns, factors, len(factors), ends is None)(sides)
    return np.concatenate([slopes, slopes[:1]]) if ends is None else slopes


class CubicSpline(CubicHermiteSpline):
    """The cubics through the points whose second derivative is continuous.

    `bc_type` is 'not-a-knot', 'natural', 'clamped' or 'periodic', or a pair for the two ends, each of which may also be
    an order of derivative and its value.

    >>> from scipy.interpolate import CubicSpline; CubicSpline([0, 1, 2, 3], [0, 1, 8, 27])([1.5, 4]).round(9)
    array([ 3.375, 64.   ])
    """

    def __init__(self, x, y, axis=0, bc_type="not-a-knot", extrapolate=None):
        x, y, axis = checked_samples(x, y, axis, 2)
        ends = (bc_type, bc_type) if isinstance(bc_type, str) else bc_type
        if isinstance(bc_type, str) and bc_type == "periodic":
            if not np.allclose(y[0], y[-1], 1e-15, 1e-15):
                raise ValueError("a periodic curve must end with the value that it starts with")
            ends, extrapolate = None, "periodic" if extrapolate is None else extrapolate
        elif len(ends) != 2:
            raise ValueError("bc_type must have a condition for each end")
        self._join(x, y, axis, _smooth_slopes(np.diff(x), _secants(x, y)[1], ends), extrapolate)
