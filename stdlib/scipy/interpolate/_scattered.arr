"""Interpolation between scattered points."""
import itertools
import warnings

import numpy as np
import scipy
from scipy._support import choose, constant
from scipy.interpolate._support import beside, inexact, points_of


def _cross(a, b):
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _on_triangles(points, values, xi, fill_value):
    mesh = scipy.spatial.Delaunay(constant(points))
    holders = mesh.find_simplex(constant(xi))
    corners = mesh.simplices[holders].T
    a, b, c = [points[corner] for corner in corners]
    area = _cross(b - a, c - a)
    to_b, to_c = beside(_cross(xi - a, c - a) / area, values), beside(_cross(b - a, xi - a) / area, values)
    inside = (1 - to_b - to_c) * values[corners[0]] + to_b * values[corners[1]] + to_c * values[corners[2]]
    return np.where(beside(holders < 0, values), fill_value, inside)


def griddata(points, values, xi, method="linear", fill_value=np.nan, rescale=False):
    """The values at `xi`, from those at scattered `points`. Each is an array of rows, or a tuple of coordinates.

    'nearest' works in any dimension. 'linear', in one or two, gives `fill_value` outside the points' hull.

    >>> from scipy.interpolate import griddata; griddata([[0, 0], [2, 0], [0, 2]], [0, 2, 4], [[0.5, 0.5], [3, 3]])
    array([1.5, nan])
    """
    points = np.stack(np.broadcast_arrays(*points), -1) if isinstance(points, tuple) else np.asarray(points)
    points, values = np.asarray(points[:, None] if points.ndim == 1 else points, float), np.asarray(values)
    if points.ndim != 2 or len(points) != len(values):
        raise ValueError("there must be a vector of points, and a value for each")
    dimensions = points.shape[1]
    choose("method", method, dict.fromkeys(["linear", "nearest"] + ["cubic"] * (dimensions == 1)), "cubic")
    if dimensions == 1:
        fill_value = "extrapolate" if method == "nearest" else fill_value
        curve = scipy.interpolate.interp1d(points[:, 0], values, method, 0, bounds_error=False, fill_value=fill_value)
        return curve(xi[0] if isinstance(xi, tuple) else xi)
    xi = points_of(xi, dimensions)
    asked = xi.reshape(-1, dimensions)
    if rescale:
        spans = np.ptp(points, axis=0)
        points, asked = [each / np.where(spans > 0, spans, 1) for each in (points, asked)]
    if method == "nearest":
        found = inexact(values)[scipy.spatial.KDTree(constant(points)).query(constant(asked))[1]]
    elif dimensions == 2:
        found = _on_triangles(points, inexact(values), asked, fill_value)
    else:
        raise NotImplementedError("method='linear' is supported only in one and two dimensions; try RBFInterpolator")
    return found.reshape(xi.shape[:-1] + values.shape[1:])


def _root(squares):
    """With a slope of zero where two points meet."""
    return np.where(squares == 0, 0, np.sqrt(np.where(squares == 0, 1, squares)))


# A function of the squared distance, the least degree of polynomial that it needs, and whether it needs `epsilon`.
_KERNELS = {
    "linear": (lambda s: -_root(s), 0, False),
    "thin_plate_spline": (lambda s: s * np.log(np.where(s == 0, 1, s)) / 2, 1, False),
    "cubic": (lambda s: s * _root(s), 1, False),
    "quintic": (lambda s: -s * s * _root(s), 2, False),
    "multiquadric": (lambda s: -np.sqrt(1 + s), 0, True),
    "inverse_multiquadric": (lambda s: 1 / np.sqrt(1 + s), -1, True),
    "inverse_quadratic": (lambda s: 1 / (1 + s), -1, True),
    "gaussian": (lambda s: np.exp(-s), -1, True),
}
# About this many pairs of points are worked on at once.
_PAIRS = 1 << 17


class _Fit:
    """Radial functions and a polynomial through some points, or through each of a stack of sets of them."""

    def __init__(self, radial, powers, points, values, smoothing):
        self.radial, self.powers, self.points = radial, powers, points
        low, high = constant((points.min(-2, keepdims=True), points.max(-2, keepdims=True)))
        self.centre, self.scale = (low + high) / 2, np.where(high > low, (high - low) / 2, 1)
        count, terms = points.shape[-2], self.terms(points)
        system = np.zeros((*points.shape[:-2], count + len(powers), count + len(powers)))
        system[..., :count, :] = terms
        system[..., count:, :count] = terms[..., count:].mT
        system[..., np.arange(count), np.arange(count)] += smoothing
        zeros = np.zeros((*values.shape[:-2], len(powers), values.shape[-1]))
        self.weights = np.linalg.solve(system, np.concatenate([values, zeros], -2))

    def terms(self, x):
        squares = 0.0
        for axis in range(x.shape[-1]):
            squares = squares + (x[..., :, None, axis] - self.points[..., None, :, axis]) ** 2
        monomials = np.prod(((x - self.centre) / self.scale)[..., None, :] ** self.powers, -1)
        return np.concatenate([self.radial(squares), monomials], -1)


class RBFInterpolator:
    """A sum of radial functions and a polynomial, through the values `d` at the rows of `y` (Fasshauer, 2007).

    `kernel` is 'thin_plate_spline', 'linear', 'cubic' or 'quintic', or with `epsilon` 'multiquadric', 'gaussian',
    'inverse_multiquadric' or 'inverse_quadratic'. With `neighbors`, each point uses only so many of the nearest.

    >>> from scipy.interpolate import RBFInterpolator; RBFInterpolator([[0], [1], [3]], [1, 3, 7])([[2]]).round(9)
    array([5.])
    """

    def __init__(self, y, d, neighbors=None, smoothing=0.0, kernel="thin_plate_spline", epsilon=None, degree=None):
        self.y, self.d = np.array(y, float), inexact(d)
        if self.y.ndim != 2 or len(self.d) != len(self.y):
            raise ValueError("y must have a row for each point, and d a value for each")
        shape, least_degree, needs_epsilon = choose("kernel", kernel.lower(), _KERNELS)
        if needs_epsilon and epsilon is None:
            raise ValueError(f"the kernel {kernel!r} needs an epsilon")
        degree = max(least_degree, 0) if degree is None else degree
        if -1 < degree < least_degree:
            warnings.warn(f"the kernel {kernel!r} may have no one solution below degree {least_degree}", UserWarning, 2)
        axes = range(self.y.shape[1])
        picks = [pick for size in range(degree + 1) for pick in itertools.combinations_with_replacement(axes, size)]
        self.powers = np.array([[pick.count(axis) for axis in axes] for pick in picks], int).reshape(-1, len(axes))
        self.neighbors = neighbors and min(neighbors, len(self.y))
        if degree < -1 or len(self.powers) > (self.neighbors or len(self.y)):
            raise ValueError(f"the degree must be at least -1, and {degree} needs {len(self.powers)} points")
        self.kernel, self.epsilon = kernel, 1.0 if epsilon is None else epsilon
        self.smoothing = np.full(len(self.y), smoothing, float)
        self._radial = lambda squares: shape(self.epsilon**2 * squares)
        if self.neighbors:
            self._tree = scipy.spatial.KDTree(constant(self.y))
        else:
            self._whole = self._fit(slice(None))

    def _fit(self, picks):
        values = self.d.reshape(len(self.y), -1)
        return _Fit(self._radial, self.powers, self.y[picks], values[picks], self.smoothing[picks])

    def _values(self, x):
        if not self.neighbors:
            return self._whole.terms(x) @ self._whole.weights
        fits = self._fit(self._tree.query(constant(x), self.neighbors)[1].reshape(len(x), self.neighbors))
        return (fits.terms(x[:, None]) @ fits.weights)[:, 0]

    def __call__(self, x):
        x = np.asarray(x, float)
        if x.shape[1:] != self.y.shape[1:]:
            raise ValueError(f"x must have a row of {self.y.shape[1]} coordinates for each point")
        rows = 1 + _PAIRS // (self.neighbors**2 if self.neighbors else len(self.y))
        values = np.concatenate([self._values(x[first : first + rows]) for first in range(0, max(len(x), 1), rows)])
        return values.reshape(len(x), *self.d.shape[1:])
