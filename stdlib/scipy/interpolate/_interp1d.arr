"""`interp1d`."""
import numpy as np
from scipy import interpolate
from scipy.interpolate._support import beside, placed

_DEGREES = {"zero": 0, "slinear": 1, "quadratic": 2, "cubic": 3}
# Whether each kind looks among the points half-way between the samples, on which side it takes a tie, and its shift.
_STEPS = {"nearest": (True, "left", 0), "nearest-up": (True, "right", 0), "previous": (False, "right", -1),
          "next": (False, "left", 0)}


def _straight(x, y):
    def between(points):
        at = np.searchsorted(x[1:-1], points)
        return (y[1:][at] - y[at]) / beside(x[1:][at] - x[at], y) * beside(points - x[at], y) + y[at]

    return between


def _stepped(x, y, is_half_way, side, shift):
    edges = x[:-1] / 2 + x[1:] / 2 if is_half_way else x
    # Before the first sample there is none previous, and after the last none next.
    y = np.concatenate([y, np.full_like(y[:1], np.nan)])
    return lambda points: y[np.searchsorted(edges, points, side) + shift]


class interp1d:
    """A function through the points `x` and the values `y`, which lie along `axis`.

    `kind` is 'linear', 'nearest', 'nearest-up', 'previous' or 'next', or a spline's degree, also as 'zero', 'slinear',
    'quadratic' or 'cubic'. A point past the ends is an error, unless `bounds_error=False` gives it `fill_value`, which
    may be a pair, or that is 'extrapolate'.

    >>> from scipy.interpolate import interp1d; interp1d([0, 2], [10, 20])([0.5, 1])
    array([12.5, 15. ])
    """

    def __init__(self, x, y, kind="linear", axis=-1, copy=True, bounds_error=None, fill_value=np.nan,
                 assume_sorted=False):
        x, y = np.array(x), np.array(y)
        if x.ndim != 1 or not y.ndim or y.shape[axis] != len(x) or not len(x):
            raise ValueError("x must be a vector of points, with a value of y for each")
        self._extrapolates = isinstance(fill_value, str) and fill_value == "extrapolate"
        if self._extrapolates and bounds_error:
            raise ValueError("a point past the ends cannot be both extrapolated and an error")
        order = np.argsort(x, kind="stable")
        self.x, self.y, self.axis = x[order], y.take(order, axis) * 1.0, axis % y.ndim
        self.bounds_error = not self._extrapolates if bounds_error is None else bounds_error
        self.fill_value = fill_value
        x, y = self.x * 1.0, np.moveaxis(self.y, axis, 0)
        if kind in _STEPS:
            self._curve = _stepped(x, y, *_STEPS[kind])
        elif kind == "linear":
            is_plain = y.ndim == 1 and x.dtype == y.dtype == float and not self._extrapolates
            self._curve = (lambda points: np.interp(points, x, y)) if is_plain else _straight(x, y)
        elif kind in _DEGREES or isinstance(kind, int):
            self._curve = interpolate.make_interp_spline(x, y, _DEGREES.get(kind, kind), check_finite=False)
        else:
            raise NotImplementedError(f"kind={kind!r} is not supported")

    def __call__(self, x):
        x = np.asarray(x)
        x = x if x.dtype.kind == "f" else x.astype(float)
        values = self._curve(x)
        if not self._extrapolates:
            is_below, is_above = x < self.x[0], x > self.x[-1]
            if (is_below | is_above).any():
                if self.bounds_error:
                    point = x[is_below | is_above].flat[0]
                    raise ValueError(f"the point {point} lies outside the range from {self.x[0]} to {self.x[-1]}")
                fills = self.fill_value if isinstance(self.fill_value, tuple) else [self.fill_value] * 2
                values = np.array(values)
                values[is_below], values[is_above] = [np.nan if fill is None else fill for fill in fills]
        return placed(values, x, self.axis)
