"""Values between the elements of an array, from B-splines (Unser, IEEE Signal Processing Magazine 16, 1999)."""
import functools
import itertools
import math

import numpy as np
from numpy import _gradient
from scipy import _filters
from scipy.ndimage import correlate1d
from scipy.ndimage._support import checked_axes, delivered, folded_range, for_each_axis, lying_along, output_dtype
from scipy.ndimage._support import padded, plain_mode

# So many points are worked out at a time, so that their positions stay in the cache.
_CHUNK = 1 << 16
# For each mode, how the spline's coefficients go on beyond the edges.
_CONTINUATIONS = {"constant": "mirror", "wrap": "mirror", "grid-mirror": "reflect", "grid-wrap": "wrap"}
_CONTINUATIONS["grid-constant"] = "nearest"
# Where the coefficients have no simple continuation, the input itself is first extended by this much.
_RUN_UP = 12


@functools.cache
def _pieces(order):
    """For each coefficient that reaches a point, the polynomial in the point's fraction that is its weight."""
    pieces = np.zeros((order + 1, order + 1))
    for number in range(order + 1):
        for knot in range(order - number + 1):
            shifted_power = np.poly([knot + number - order] * order)
            pieces[number] += (-1) ** knot * math.comb(order + 1, knot) * shifted_power
    return pieces / math.factorial(order)


def _weights(fraction, order):
    return [functools.reduce(lambda total, term: total * fraction + term, piece) for piece in _pieces(order)]


@functools.cache
def _inverse_taps(order):
    """The filter that undoes sampling a B-spline, as far as it exceeds rounding."""
    samples = np.array(_weights(0.0 if order % 2 else 0.5, order))
    reach = {2: 21, 3: 28, 4: 36, 5: 44}[order]
    half = np.fft.irfft(1 / abs(np.fft.rfft(samples, 256)))[: reach + 1]
    return np.concatenate([half[:0:-1], half])


def _prefiltered(x, order, axes, mode):
    """The coefficients of the spline that passes through the elements."""
    mode = {"nearest": "reflect", "grid-constant": "mirror"}.get(mode) or _CONTINUATIONS.get(mode, mode)
    taps = _inverse_taps(order)
    for axis in axes:
        if x.shape[axis] < len(taps):
            matrix = correlate1d(np.eye(x.shape[axis]), taps, mode=mode)
            x = np.moveaxis(np.tensordot(x, matrix, (axis, 0)), -1, axis)
        else:
            x = correlate1d(x, taps, axis, mode=mode)
    return x


def _checked(input, order, mode):
    if order not in range(6):
        raise RuntimeError("spline order not supported")
    plain_mode(mode)
    x = np.asarray(input)
    return x.astype(np.result_type(x, float), copy=False)


def spline_filter(input, order=3, output=np.float64, mode="mirror"):
    """The coefficients of the spline through an array, for use with `prefilter=False`.

    >>> from scipy import ndimage; ndimage.spline_filter([0, 1, 0]).round(9)
    array([-1.,  2., -1.])
    """
    x = _checked(input, order, mode)
    if order < 2:
        raise RuntimeError("spline order not supported")
    return delivered(_prefiltered(x, order, range(x.ndim), mode), output, x)


def _folded(position, n, mode):
    """A position where the coefficients are at hand, at which the spline has the same value."""
    if mode == "wrap":
        period = max(n - 1, 1)
        return np.select([position < 0, position > n - 1], [n - 1 - (-position) % period, position % period], position)
    if mode == "grid-wrap":
        return position % n
    edge = 0 if mode == "mirror" else 0.5
    period = max(2 * (n - 1 + 2 * edge), 1)
    turned = (position + edge) % period
    return np.where((position < 0) | (position > n - 1), np.minimum(turned, period - turned) - edge, position)


class _Spline:
    """The spline over the first `rank` axes of an array. Any others just come along."""

    def __init__(self, input, rank, order, mode, cval, prefilter):
        x = _checked(input, order, mode)
        if x.ndim == 0 or x.size == 0:
            raise RuntimeError("the input must have axes and elements")
        self.order, self.mode, self.cval = order, mode, cval
        extended = lambda x, width: padded(x, dict.fromkeys(range(rank), (width, width)), mode, cval)
        self.run_up = _RUN_UP if prefilter and order > 1 and mode in ("nearest", "grid-constant") else 0
        x = extended(x, self.run_up) if self.run_up else x
        if prefilter and order > 1:
            x = _prefiltered(x, order, range(rank), mode)
        if mode == "grid-constant":
            x = extended(x, 1)
            self.run_up += 1
        self.coefficients, self.shape = np.ascontiguousarray(x), x.shape[:rank]
        # For each axis, the coefficient at each knot, from so far outside that a point there reaches no other.
        margin = order + 2
        self.knots = [folded_range(-margin, n + margin, n, _CONTINUATIONS.get(mode, mode)) for n in self.shape]
        self.lead = margin - order // 2

    def _among_knots(self, position, axis):
        if self.mode in ("constant", "nearest", "grid-constant"):
            return position + self.run_up if self.run_up else position
        n = self.shape[axis]
        return position if 0 <= position.min() and position.max() <= n - 1 else _folded(position, n, self.mode)

    def _stencil(self, position, axis):
        """For each coefficient that reaches the positions on an axis, its indices and its weights."""
        knots = self.knots[axis]
        position = self._among_knots(position, axis) + (0 if self.order % 2 else 0.5)
        position = np.clip(position, -self.lead, len(knots) - self.order - 1 - self.lead)
        whole = np.floor(position)
        first = np.where(whole == whole, whole + self.lead, 0).astype(int)
        return [(knots[first + step], weight) for step, weight in enumerate(_weights(position - whole, self.order))]

    def _is_outside(self, position, axis):
        return ~((position >= 0) & (position <= self.shape[axis] - 1))

    def _natively(self, positions):
        x = self.coefficients
        numbers = x.reshape(math.prod(self.shape), -1).view(float)
        shape = *self.shape, numbers.shape[1]
        offsets = [knots * math.prod(shape[axis + 1 :]) for axis, knots in enumerate(self.knots)]
        positions = [self._among_knots(position, axis) for axis, position in enumerate(positions)]
        values = _filters.spline_values(numbers, offsets, self.lead, _pieces(self.order), np.stack(positions))
        return values.view(x.dtype).reshape(-1, *x.shape[len(self.shape) :])

    def _with_derivatives(self, positions):
        total = 0
        for corner in itertools.product(*map(self._stencil, positions, range(len(positions)))):
            indices, weights = zip(*corner)
            total = total + (self.coefficients[indices].T * math.prod(weights)).T
        return total

    def at_points(self, positions):
        """The values at points, given a vector of positions for each axis."""
        is_traced = any(map(_gradient.is_traced, (self.coefficients, *positions)))
        values = self._with_derivatives(positions) if is_traced else self._natively(positions)
        if self.mode == "constant":
            values[functools.reduce(np.logical_or, map(self._is_outside, positions, range(len(positions))))] = self.cval
        return values

    def on_grid(self, positions):
        """The values at every combination of a position on each axis."""
        x = self.coefficients
        for axis in sorted(range(x.ndim), key=lambda axis: len(positions[axis]) / self.shape[axis]):
            (indices, weights), *others = self._stencil(positions[axis], axis)
            total = x.take(indices, axis)
            if others:
                total *= lying_along(weights, axis, x.ndim)
            for indices, weights in others:
                total += lying_along(weights, axis, x.ndim) * x.take(indices, axis)
            x = total
        if self.mode == "constant":
            for axis, position in enumerate(positions):
                np.moveaxis(x, axis, 0)[self._is_outside(position, axis)] = self.cval
        return x

    def under_map(self, matrix, offset, shape):
        """The values at `matrix @ index + offset`, for each index in this shape."""
        result = np.empty((*shape, *self.coefficients.shape[len(self.shape) :]), self.coefficients.dtype)
        # A compact tile reads a compact part of the coefficients, whichever way the map turns it.
        side = round(_CHUNK ** (1 / len(shape)))
        for corner in itertools.product(*[range(0, n, side) for n in shape]):
            part = result[tuple(slice(start, start + side) for start in corner)]
            grids = [grid + start for grid, start in zip(np.indices(part.shape[: len(shape)], float, True), corner)]
            positions = [sum((grid * slope for grid, slope in zip(grids, row)), at) for row, at in zip(matrix, offset)]
            part[...] = self.at_points([position.ravel() for position in positions]).reshape(part.shape)
        return result


def _rounded(values, output, input):
    """`delivered`, but integers are the nearest that their dtype has."""
    x = np.asarray(input)
    dtype = output_dtype(output, x)
    if dtype.kind in "iu":
        _gradient.refuse_traced(values, "interpolation with an integer result")
        values = np.clip(values + np.copysign(0.5, values), np.iinfo(dtype).min, np.iinfo(dtype).max)
    elif dtype == bool:
        # Rounding must not take a 1 below itself, where it would count as false.
        values = values.round(9)
    return delivered(values, output, x)


def map_coordinates(input, coordinates, output=None, order=3, mode="constant", cval=0.0, prefilter=True):
    """The spline of an `order` from 0 to 5 through an array, at points whose indices lie along the first axis.

    The modes are `correlate`'s, but under `'constant'` and `'wrap'` the array ends at its outermost elements. Under
    `'grid-constant'` and `'grid-wrap'`, the spline goes on to the next ones.

    >>> from scipy import ndimage; ndimage.map_coordinates([0.0, 10, 20], [[0.5, 1.25, 3]], order=1)
    array([ 5. , 12.5,  0. ])
    """
    coordinates = np.asarray(coordinates, float)
    if coordinates.ndim < 2 or len(coordinates) != np.ndim(input):
        raise RuntimeError("invalid shape for coordinate array")
    spline = _Spline(input, len(coordinates), order, mode, cval, prefilter)
    points = coordinates.reshape(len(coordinates), coordinates[0].size)
    values = np.empty(points.shape[1], spline.coefficients.dtype)
    for start in range(0, len(values), _CHUNK):
        values[start : start + _CHUNK] = spline.at_points(points[:, start : start + _CHUNK])
    return _rounded(values.reshape(coordinates.shape[1:]), output, input)


def affine_transform(input, matrix, offset=0.0, output_shape=None, output=None, order=3, mode="constant", cval=0.0,
                     prefilter=True):
    """The input at `matrix @ index + offset`, for each index of the output. See `map_coordinates`.

    `matrix` may be just its diagonal, or have the offset as one more column.

    >>> from scipy import ndimage; ndimage.affine_transform([0.0, 10, 20], [0.5], 1, order=1)
    array([10., 15., 20.])
    """
    rank = np.ndim(input)
    shape = np.shape(output if isinstance(output, np.ndarray) else input) if output_shape is None else output_shape
    matrix = np.asarray(matrix, float)
    if matrix.shape in ((rank, rank + 1), (rank + 1, rank + 1)) and len(shape) == rank:
        if (matrix[rank:] != np.eye(rank + 1)[rank]).any():
            raise ValueError("the last row of a homogeneous matrix must be zeros and then 1")
        matrix, offset = matrix[:rank, :rank], matrix[:rank, rank]
    if matrix.shape not in ((len(shape),), (rank, len(shape))) or len(matrix) != rank:
        raise RuntimeError(f"an affine matrix of the shape {matrix.shape} does not fit the input and the output")
    offset = for_each_axis(offset, rank)
    spline = _Spline(input, rank, order, mode, cval, prefilter)
    if matrix.ndim == 2:
        return _rounded(spline.under_map(matrix, offset, shape), output, input)
    return _rounded(spline.on_grid([np.arange(n) * a + b for n, a, b in zip(shape, matrix, offset)]), output, input)


def shift(input, shift, output=None, order=3, mode="constant", cval=0.0, prefilter=True):
    """The array moved on by any distance along each axis. See `map_coordinates`.

    >>> from scipy import ndimage; ndimage.shift([0.0, 10, 20], 0.5, order=1)
    array([ 0.,  5., 15.])
    """
    rank = np.ndim(input)
    offset = [-distance for distance in for_each_axis(shift, rank)]
    return affine_transform(input, np.ones(rank), offset, np.shape(input), output, order, mode, cval, prefilter)


def zoom(input, zoom, output=None, order=3, mode="constant", cval=0.0, prefilter=True, *, grid_mode=False):
    """The array with `zoom` times as many elements along each axis. See `map_coordinates`.

    The outermost elements keep their places, or under `grid_mode` the outer edges of their cells.

    >>> from scipy import ndimage; ndimage.zoom([0.0, 30], 2, order=1)
    array([ 0., 10., 20., 30.])
    """
    positions = []
    for n, factor in zip(np.shape(input), for_each_axis(zoom, np.ndim(input))):
        count = int(round(n * factor))
        if count < 1:
            raise ValueError(f"a zoom of {factor} leaves none of {n} elements")
        if grid_mode:
            positions.append((np.arange(count) + 0.5) * (n / count) - 0.5)
        else:
            positions.append(np.arange(count) * ((n - 1) / max(count - 1, 1)))
    return _rounded(_Spline(input, len(positions), order, mode, cval, prefilter).on_grid(positions), output, input)


def _cosine_and_sine(degrees):
    """They are exact at right angles, where rounding would push the edges outside."""
    quarters = math.floor(abs(degrees) / 90 + 0.5) * (-1 if degrees < 0 else 1)
    rest = np.deg2rad(degrees - 90 * quarters)
    cosine, sine = np.cos(rest), np.sin(rest)
    return [(cosine, sine), (-sine, cosine), (-cosine, -sine), (sine, -cosine)][quarters % 4]


def rotate(input, angle, axes=(1, 0), reshape=True, output=None, order=3, mode="constant", cval=0.0, prefilter=True):
    """The array turned by `angle` degrees about its centre, and grown to fit under `reshape`. See `map_coordinates`.

    >>> from scipy import ndimage; ndimage.rotate([[1, 2], [3, 4]], 90).tolist()
    [[2, 4], [1, 3]]
    """
    x = np.asarray(input)
    axes = sorted(checked_axes(axes, x.ndim))
    if len(axes) != 2:
        raise ValueError("axes should contain exactly two values")
    cosine, sine = _cosine_and_sine(angle)
    matrix = np.array([[cosine, sine], [-sine, cosine]])
    plane = np.array([x.shape[axis] for axis in axes])
    shape = (abs(matrix) @ plane + 0.5).astype(int) if reshape else plane
    offset = (plane - 1) / 2 - matrix @ ((shape - 1) / 2)
    spline = _Spline(np.moveaxis(x, axes, (0, 1)), 2, order, mode, cval, prefilter)
    return _rounded(np.moveaxis(spline.under_map(matrix, offset, shape.tolist()), (0, 1), axes), output, x)
