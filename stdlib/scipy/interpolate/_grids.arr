"""Interpolation on a rectangular grid, as a product of splines."""
import numpy as np
from scipy import interpolate
from scipy._support import choose, refuse
from scipy.interpolate._support import beside, points_of, product_spline, spline_basis

_DEGREES = {"nearest": None, "linear": 1, "slinear": 1, "cubic": 3, "quintic": 5}


def _fitted(grid, values, degrees):
    """The knots of each axis, and the coefficients."""
    knots = []
    for axis, (x, k) in enumerate(zip(grid, degrees)):
        if len(x) == 1 and k == 1:
            # The value holds all along an axis with one point.
            knots.append(x[0] + np.array([0.0, 0, 1, 1]))
            values = np.repeat(values, 2, axis)
            continue
        spline = interpolate.make_interp_spline(x, values, k, axis=axis, check_finite=False)
        knots.append(spline.t)
        values = np.moveaxis(spline.c, 0, axis)
    return knots, np.ascontiguousarray(values)


class RegularGridInterpolator:
    """A function of several variables, from `values` on the grid that has the `points` along each axis.

    `method` is 'linear', 'nearest', 'cubic' or 'quintic'. Call it with points whose last axis has the coordinates, or
    with a tuple of coordinates. A point outside is an error, unless `bounds_error=False` gives it `fill_value`, or
    extrapolates if that is None.

    >>> from scipy.interpolate import RegularGridInterpolator
    >>> RegularGridInterpolator(([0, 1], [0, 2]), [[0, 2], [10, 12]])([[0.5, 1]])
    array([6.])
    """

    def __init__(self, points, values, method="linear", bounds_error=True, fill_value=np.nan, *, solver=None,
                 solver_args=None):
        grid, values = [np.asarray(x, float) for x in points], np.asarray(values)
        if [x.shape for x in grid] != [(size,) for size in values.shape[: len(grid)]]:
            raise ValueError(f"values of shape {values.shape} do not fit a grid of {[x.size for x in grid]} points")
        falling = tuple([axis for axis, x in enumerate(grid) if x[0] > x[-1]])
        self.grid = tuple([x[::-1] if axis in falling else x for axis, x in enumerate(grid)])
        if not all([(np.diff(x) > 0).all() for x in self.grid]):
            raise ValueError("the points of each axis must only rise or only fall")
        self.values = np.flip(values if values.dtype.kind in "fc" else values.astype(float), falling)
        self.method, self.bounds_error, self.fill_value = method, bounds_error, fill_value
        self._splines = {}
        self._spline(method)

    def _spline(self, method):
        """The degree, the knots and the coefficients. A linear one has `values` itself, which a script may change."""
        k = choose("method", method, _DEGREES, "pchip")
        if k is not None and k not in self._splines:
            self._splines[k] = _fitted(self.grid, self.values, [k] * len(self.grid))
        knots, coefficients = self._splines.get(k, (None, None))
        return k, knots, self.values if k == 1 and coefficients.shape == self.values.shape else coefficients

    def __call__(self, xi, method=None, *, nu=None):
        k, knots, coefficients = self._spline(method or self.method)
        xi = points_of(xi, len(self.grid))
        coordinates = np.moveaxis(xi.reshape(-1, len(self.grid)), -1, 0)
        is_outside = False
        for x, axis in zip(coordinates, self.grid):
            is_outside = is_outside | (x < axis[0]) | (x > axis[-1])
        if self.bounds_error and (is_outside.any() or np.isnan(xi).any()):
            raise ValueError("a point lies outside the grid")
        if k is None:
            picks = [np.searchsorted((axis[1:] + axis[:-1]) / 2, x) for x, axis in zip(coordinates, self.grid)]
            values = self.values[tuple(picks)]
            values[np.isnan(coordinates).any(axis=0)] = np.nan
        else:
            orders = [0] * len(knots) if nu is None else nu
            bases = [spline_basis(t, k, x, order) for t, x, order in zip(knots, coordinates, orders)]
            values = product_spline(coefficients, bases)
        if self.fill_value is not None and not self.bounds_error:
            values = np.where(beside(is_outside, values), self.fill_value, values)
        return values.reshape(xi.shape[:-1] + values.shape[1:])


class RectBivariateSpline:
    """The spline of degrees `kx` and `ky` through the values `z[i, j]` at `x[i]` and `y[j]`, level past the edges.

    Call it with two rising vectors for a grid of values, and with `dx` and `dy` for a derivative.

    >>> from scipy.interpolate import RectBivariateSpline
    >>> RectBivariateSpline([0, 1], [0, 2], [[0, 2], [10, 12]], kx=1, ky=1)([0.5], [0, 1])
    array([[5., 6.]])
    """

    def __init__(self, x, y, z, bbox=(None,) * 4, kx=3, ky=3, s=0, maxit=20):
        refuse("RectBivariateSpline", s=bool(s), bbox=any([side is not None for side in bbox]))
        x, y, z = np.ravel(x), np.ravel(y), np.asarray(z, float)
        if z.shape != (len(x), len(y)) or len(x) <= kx or len(y) <= ky:
            raise ValueError("z must have a row for each x and a column for each y, more than the degrees")
        self.degrees = kx, ky
        self._knots, self._coefficients = _fitted((x, y), z, self.degrees)

    def _along(self, axis, coefficients):
        return interpolate.BSpline(self._knots[axis], coefficients, self.degrees[axis], False, axis)

    def __call__(self, x, y, dx=0, dy=0, grid=True):
        if not (0 <= dx < self.degrees[0] and 0 <= dy < self.degrees[1]):
            raise ValueError("the order of a derivative must be below the degree")
        x, y = [np.clip(np.asarray(own, float), t[0], t[-1]) for own, t in zip((x, y), self._knots)]
        if not grid:
            bases = [spline_basis(*own) for own in zip(self._knots, self.degrees, (x, y), (dx, dy))]
            return np.asarray(product_spline(self._coefficients, bases))
        x, y = x.ravel(), y.ravel()
        if (np.diff(x) < 0).any() or (np.diff(y) < 0).any():
            raise ValueError("the points of a grid must be in order; grid=False takes scattered ones")
        first, across = spline_basis(self._knots[1], self.degrees[1], y, dy)
        # Only the columns near the points take part.
        start = first[0] if len(y) else 0
        rows = self._along(0, self._coefficients[:, start : first.max(initial=0) + len(across)])(x, dx)
        return sum([rows[:, first + (at - start)] * weights for at, weights in enumerate(across)])

    def ev(self, xi, yi, dx=0, dy=0):
        """The values at scattered points."""
        return self(xi, yi, dx, dy, False)

    def integral(self, xa, xb, ya, yb):
        """The integral over a rectangle, with the spline as zero past the edges."""
        return float(self._along(1, self._along(0, self._coefficients).integrate(xa, xb)[None]).integrate(ya, yb)[0])
