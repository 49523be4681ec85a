"""Splines of one variable, as sums of B-splines."""
import math

import numpy as np
from scipy import interpolate
from scipy._support import band_solver, choose, refuse
from scipy.interpolate._support import beside, checked_samples, inexact, integral_between, placed, spline_basis, wrapped

_BEYOND = {0: 0, 1: 1, 2: 2, 3: 3, "extrapolate": 0, "zeros": 1, "raise": 2, "const": 3}


class BSpline:
    """The spline of degree `k` with the knots `t` and the coefficients `c`, from `t[k]` to `t[-k - 1]`.

    Call it with points and an order of derivative. Past the ends it goes on, repeats if `extrapolate` is 'periodic',
    or is NaN if that is False.

    >>> from scipy.interpolate import BSpline; BSpline([0, 0, 1, 2, 2], [0, 4, 2], 1)([0.5, 1.5])
    array([2., 3.])
    """

    def __init__(self, t, c, k, extrapolate=True, axis=0):
        self.t, self.c, self.k = np.asarray(t, float), np.moveaxis(inexact(c), axis, 0), k.__index__()
        self.extrapolate, self.axis = extrapolate, axis % self.c.ndim
        t = self.t
        if k < 0 or t.ndim != 1 or len(t) < 2 * k + 2 or len(self.c) < len(t) - k - 1:
            raise ValueError("a spline of degree k needs at least 2 * k + 2 knots, and all but k + 1 a coefficient")
        if not (np.isfinite(t).all() and (t[1:] >= t[:-1]).all() and t[k] < t[-k - 1]):
            raise ValueError("the knots must be finite and in order, and must span a range")

    @property
    def tck(self):
        """The knots, the coefficients and the degree."""
        return self.t, self.c, self.k

    @classmethod
    def basis_element(cls, t, extrapolate=True):
        """The one B-spline with these knots."""
        k = len(t) - 2
        knots = np.concatenate([[t[0] - 1] * k, t, [t[-1] + 1] * k])
        return cls(knots, np.arange(len(knots)) == k, k, extrapolate)

    def __call__(self, x, nu=0, extrapolate=None):
        if nu < 0:
            raise ValueError("the order of a derivative cannot be negative")
        extrapolate = self.extrapolate if extrapolate is None else extrapolate
        x, start, end = np.asarray(x, float), self.t[self.k], self.t[-self.k - 1]
        points = wrapped(x, start, end) if extrapolate == "periodic" else x[()]
        if not extrapolate:
            points = np.where((x >= start) & (x <= end), x, np.nan)
        first, values = spline_basis(self.t, self.k, points, nu)
        total = 0.0
        for at, value in enumerate(values):
            total = total + beside(value, self.c) * self.c[at:][first]
        return placed(total, x, self.axis)

    def _with(self, t, c, k, extrapolate):
        """As in FITPACK, there is a coefficient for each knot."""
        spare = np.zeros((len(t) - len(c), *c.shape[1:]))
        return BSpline(t, np.moveaxis(np.concatenate([c, spare]), 0, self.axis), k, extrapolate, self.axis)

    def derivative(self, nu=1):
        """The derivative of that order, as a spline."""
        if nu < 0:
            return self.antiderivative(-nu)
        t, c = self.t, self.c[: len(self.t) - self.k - 1]
        for k in range(self.k, self.k - nu, -1):
            spans = t[k + 1 : -1] - t[1 : -k - 1]
            if k == 0 or not spans.all():
                raise ValueError(f"the spline has no derivative of order {nu}")
            t, c = t[1:-1], np.diff(c, axis=0) * beside(k / spans, c)
        return self._with(t, c, self.k - nu, self.extrapolate)

    def antiderivative(self, nu=1):
        """The integral from the first knot, taken `nu` times."""
        if nu < 0:
            return self.derivative(-nu)
        t, c = self.t, self.c[: len(self.t) - self.k - 1]
        for k in range(self.k + 1, self.k + nu + 1):
            areas = c * beside((t[k:] - t[:-k]) / k, c)
            t, c = np.concatenate([t[:1], t, t[-1:]]), np.concatenate([np.zeros_like(c[:1]), areas.cumsum(0)])
        return self._with(t, c, self.k + nu, self.extrapolate != "periodic" and self.extrapolate)

    def integrate(self, a, b, extrapolate=None):
        """The integral from `a` to `b`. With no extrapolation, the spline counts as zero past its ends."""
        extrapolate = self.extrapolate if extrapolate is None else extrapolate
        area, start, end = self.antiderivative(), self.t[self.k], self.t[-self.k - 1]
        a, b = (a, b) if extrapolate else (min(max(a, start), end), min(max(b, start), end))
        return integral_between(lambda x: area(x, 0, True), a, b, start, end, extrapolate == "periodic")


def _end_derivatives(bc_type):
    """For each end, a list of orders and values."""
    named = {"not-a-knot": [], "natural": [(2, 0)], "clamped": [(1, 0)]}
    ends = (bc_type, bc_type) if bc_type is None or isinstance(bc_type, str) else bc_type
    return [choose("bc_type", end, named) if isinstance(end, str) else list(end or ()) for end in ends]


def _plain_knots(x, k, has_derivatives):
    if k == 0:
        return np.append(x, x[-1])
    if has_derivatives:
        inner = x[1:-1]
    else:
        joints = x if k % 2 else (x[1:] + x[:-1]) / 2
        inner = joints[(k + 1) // 2 : len(joints) - (k + 1) // 2]
    return np.concatenate([np.repeat(x[0], k + 1), inner, np.repeat(x[-1], k + 1)])


def _periodic(x, y, k):
    """The knots and the coefficients."""
    if not np.allclose(y[0], y[-1], atol=1e-15):
        raise ValueError("a periodic curve must end with the value that it starts with")
    count = len(x) - 1
    joints = x[:-1] if k % 2 else np.append(x[0], (x[1:-1] + x[:-2]) / 2)
    turns, places = np.divmod(np.arange(-k, count + k + 1), count)
    t = joints[places] + turns * (x[-1] - x[0])
    first, values = spline_basis(t, k, x[:-1])
    rows, columns = np.arange(count)[:, None], first[:, None] + np.arange(k + 1)
    c = band_solver(rows, columns, np.stack(values, 1), count, wraps=True)(y[:-1])
    return t, c[np.arange(count + k) % count]


def make_interp_spline(x, y, k=3, t=None, bc_type=None, axis=0, check_finite=True):
    """The `BSpline` of degree `k` through the points.

    `bc_type` is 'not-a-knot', 'natural', 'clamped' or 'periodic', or for each end a list of orders and derivatives.

    >>> from scipy.interpolate import make_interp_spline; make_interp_spline([0, 1, 2], [0, 1, 4], k=2)([3]).round(9)
    array([9.])
    """
    x, y, axis = checked_samples(x, y, axis, 2, check_finite)
    if isinstance(bc_type, str) and bc_type == "periodic":
        refuse("a periodic spline", t=t)
        t, c = _periodic(x, y, k)
        return BSpline(t, np.moveaxis(c, 0, axis), k, "periodic" if k > 1 else True, axis)
    left, right = _end_derivatives(bc_type)
    count, is_given = len(x) + len(left) + len(right), t is not None
    t = np.asarray(t, float) if is_given else _plain_knots(x, k, left or right)
    if k < 0 or len(t) - k - 1 != count:
        raise ValueError(f"the knots leave {len(t) - k - 1} unknowns, but there are {count} points and derivatives")
    if x[0] < t[k] or x[-1] > t[-k - 1] or not all([0 <= order <= k for order, _ in left + right]):
        raise ValueError("the points must lie within the knots, and no order of derivative can be above k")
    c = y.copy()
    if k > 1 or is_given:
        conditions = [(x[:1], order) for order, _ in left] + [(x, 0)] + [(x[-1:], order) for order, _ in right]
        firsts, values = zip(*[spline_basis(t, k, points, order) for points, order in conditions])
        left, right = [[np.broadcast_to(value, y.shape[1:])[None] for _, value in end] for end in (left, right)]
        columns = np.concatenate(firsts)[:, None] + np.arange(k + 1)
        entries = np.concatenate([np.stack(own, 1) for own in values])
        c = band_solver(np.arange(count)[:, None], columns, entries, count)(np.concatenate([*left, y, *right]))
    return BSpline(t, np.moveaxis(c, 0, axis), k, True, axis)


def _through(x, y, k, start, end):
    """The spline through the points, whose range may be wider than theirs."""
    x = np.asarray(x, float)
    t = _plain_knots(x, k, False)
    t[: k + 1], t[-k - 1 :] = x[0] if start is None else start, x[-1] if end is None else end
    return make_interp_spline(x, y, k, t, check_finite=False)


def splrep(x, y, w=None, xb=None, xe=None, k=3, task=0, s=None, t=None, full_output=0, per=0, quiet=1):
    """The knots, the coefficients and the degree of the spline through the points, for `splev`. It does not smooth.

    >>> from scipy.interpolate import splrep; splrep([0, 1, 2], [5, 7, 6], k=1)
    (array([0., 0., 1., 2., 2.]), array([5., 7., 6., 0., 0.]), 1)
    """
    refuse("splrep", s=bool(s), w=w is not None and s is None, t=t, task=bool(task))
    if not 1 <= k <= 5 or len(x) <= k or len(x) != len(y):
        raise TypeError("k must be from 1 to 5, and below the number of points, with a value for each")
    spline = make_interp_spline(x, np.append(y[:-1], y[0]), k, bc_type="periodic") if per else _through(x, y, k, xb, xe)
    tck = spline.t, np.append(spline.c, np.zeros(k + 1)), k
    return (tck, 0.0, -1, "The spline passes through the points.") if full_output else tck


def splev(x, tck, der=0, ext=0):
    """A spline's values or derivatives. Past its ends, `ext` 0 goes on, 1 gives zero, 2 raises and 3 stays level.

    >>> from scipy.interpolate import splev, splrep; splev([0.5], splrep([0, 1, 2], [5, 7, 6], k=1))
    array([6.])
    """
    t, c, k = tck.tck if isinstance(tck, BSpline) else tck
    if not isinstance(tck, BSpline) and np.ndim(c) > 1:
        return [splev(x, (t, own, k), der, ext) for own in c]
    if not 0 <= der <= k:
        raise ValueError(f"der must be from 0 to {k}")
    return _extended(tck if isinstance(tck, BSpline) else BSpline(t, c, k), x, der, ext)


def _extended(spline, x, order, ext):
    ext, x = choose("ext", ext, _BEYOND), np.asarray(x, float)
    start, end = spline.t[spline.k], spline.t[-spline.k - 1]
    if ext == 2 and ((x < start) | (x > end)).any():
        raise ValueError(f"a point lies outside the range from {start} to {end}")
    values = spline(np.clip(x, start, end) if ext == 3 and not order else x, order, True)
    return np.where((x < start) | (x > end), 0, values) if ext == 1 else values


class InterpolatedUnivariateSpline:
    """The spline of degree `k` through the points. Call it with points and an order of derivative; `ext` is `splev`'s.

    >>> from scipy.interpolate import InterpolatedUnivariateSpline as Spline
    >>> round(Spline([0, 1, 2, 3], [0, 1, 4, 9]).integral(0, 3), 9)
    9.0
    """

    def __init__(self, x, y, w=None, bbox=(None, None), k=3, ext=0, check_finite=False):
        x, y, _ = checked_samples(np.ravel(x), np.ravel(y), 0, k + 1, check_finite)
        if not 1 <= k <= 5:
            raise ValueError("k must be from 1 to 5")
        self._spline, self.ext = _through(x, y, k, *bbox), choose("ext", ext, _BEYOND)

    def _with(self, spline, ext):
        other = object.__new__(type(self))
        other._spline, other.ext = spline, ext
        return other

    def __call__(self, x, nu=0, ext=None):
        return splev(x, self._spline, nu, self.ext if ext is None else ext)

    def derivative(self, n=1):
        """The derivative of that order, as a spline."""
        return self._with(self._spline.derivative(n), 1 if self.ext == 3 else self.ext)

    def antiderivative(self, n=1):
        """The integral from the first point, taken `n` times."""
        return self._with(self._spline.antiderivative(n), self.ext)

    def derivatives(self, x):
        """The value and every derivative at one point."""
        return np.array([self(x, order, 2) for order in range(self._spline.k + 1)])

    def integral(self, a, b):
        """The integral from `a` to `b`, with the spline as zero past its ends."""
        return float(self._spline.integrate(a, b, False))

    def roots(self):
        """The points within its range where the spline is zero."""
        knots = self.get_knots()
        terms = [self(knots[:-1], order) / math.factorial(order) for order in range(self._spline.k, -1, -1)]
        return interpolate.PPoly(terms, knots).roots(extrapolate=False)

    def get_knots(self):
        """The knots, with each end once."""
        t, _, k = self._spline.tck
        return t[k : len(t) - k]

    def get_coeffs(self):
        """The coefficients of the B-splines."""
        t, c, k = self._spline.tck
        return c[: len(t) - k - 1]
