"""The shapes that interpolators share. Inside, values have the axis of the points first."""
import numpy as np


def inexact(values):
    return np.asarray(values, complex if np.iscomplexobj(values) else float)


def checked_samples(x, y, axis, least, check_finite=True):
    """The points, the values with their axis first, and that axis counted from 0."""
    x, y = np.array(x, float), inexact(y)
    if x.ndim != 1 or not y.ndim or y.shape[axis] != len(x) or len(x) < least:
        raise ValueError(f"x must be a vector of at least {least} points, with a value of y for each")
    if check_finite and not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise ValueError("x and y must be finite")
    if not (x[1:] > x[:-1]).all():
        raise ValueError("x must rise, with no point twice")
    return x, np.moveaxis(y, axis, 0), axis % y.ndim


def beside(vector, values):
    """An array with an element for each point, with axes added to broadcast against those points' values."""
    return vector if values.ndim == 1 else np.reshape(vector, np.shape(vector) + (1,) * (values.ndim - 1))


def placed(values, points, axis):
    """The values at some points, with the axes of those moved to `axis`."""
    if axis == 0:
        return np.asarray(values)
    return np.moveaxis(values, list(range(points.ndim)), list(range(axis, axis + points.ndim)))


def wrapped(x, start, end):
    return start + (x - start) % (end - start)


def integral_between(antiderivative, a, b, start, end, is_periodic):
    if not is_periodic:
        return np.asarray(antiderivative(b) - antiderivative(a))
    (turns_to_a, a), (turns_to_b, b) = divmod(a - start, end - start), divmod(b - start, end - start)
    whole = antiderivative(end) - antiderivative(start)
    return np.asarray((turns_to_b - turns_to_a) * whole + antiderivative(start + b) - antiderivative(start + a))


def points_of(xi, dimensions):
    """An array whose last axis has the coordinates, from that or from a tuple of an array for each coordinate."""
    if isinstance(xi, tuple) and len(xi) > 1:
        xi = np.stack(np.broadcast_arrays(*xi), -1).astype(float)
    else:
        xi = np.asarray(xi[0] if isinstance(xi, tuple) else xi, float)
        xi = xi.reshape(-1, dimensions) if xi.ndim == 1 else xi
    if xi.shape[-1:] != (dimensions,):
        raise ValueError(f"each point must have {dimensions} coordinates, but the points have the shape {xi.shape}")
    return xi
