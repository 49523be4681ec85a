"""Differences, slopes, areas and interpolation of sampled values."""
import numpy as np
from numpy import _native


def _cut(a, axis, start, stop):
    return a[start:stop] if axis == 0 else a[(slice(None),) * axis + (slice(start, stop),)]


def ediff1d(ary, to_end=None, to_begin=None):
    """The differences of neighbours in the flattened array, with optional values at either end.

    >>> np.ediff1d([1, 4, 9], to_begin=0)
    array([0, 3, 5])
    """
    ary = np.ravel(ary)
    steps = ary[1:] - ary[:-1]
    parts = [np.ravel(part) for part in (to_begin, steps, to_end) if part is not None]
    if not all(np.can_cast(part.dtype, steps.dtype, "same_kind") for part in parts):
        raise TypeError(f"to_begin and to_end must be of a kind that fits {steps.dtype}")
    return np.concatenate([part.astype(steps.dtype, copy=False) for part in parts])


def _steps(spacing, count):
    """One step if the samples are evenly spaced, and else the step between each two."""
    if np.ndim(spacing) == 0:
        return spacing
    spacing = np.asarray(spacing)
    if spacing.shape != (count,):
        raise ValueError(f"coordinates of shape {spacing.shape} do not fit an axis of size {count}")
    steps = np.diff(spacing.astype(float) if spacing.dtype.kind in "iu" else spacing)
    return steps[0] if (steps == steps[0]).all() else steps


def _slope(f, axis, steps, edge_order):
    if f.shape[axis] <= edge_order:
        raise ValueError(f"a gradient with edge_order={edge_order} needs at least {edge_order + 1} samples")
    result = np.empty_like(f)
    f, out = (f.swapaxes(0, axis), result.swapaxes(0, axis)) if axis else (f, result)
    if np.ndim(steps) == 0:
        out[1:-1] = (f[2:] - f[:-2]) / (2.0 * steps)
        steps = [steps, steps]
    else:
        column = steps.reshape((-1,) + (1,) * (f.ndim - 1))
        h, k = column[:-1], column[1:]
        out[1:-1] = -k / (h * (h + k)) * f[:-2] + (k - h) / (h * k) * f[1:-1] + h / (k * (h + k)) * f[2:]
    if edge_order == 1:
        out[0], out[-1] = (f[1] - f[0]) / steps[0], (f[-1] - f[-2]) / steps[-1]
        return result
    # The slope, at its end, of the parabola through the three outermost samples.
    h, k = np.add(steps[0], 0.0), np.add(steps[1], 0.0)
    out[0] = -(2 * h + k) / (h * (h + k)) * f[0] + (h + k) / (h * k) * f[1] - h / (k * (h + k)) * f[2]
    h, k = np.add(steps[-2], 0.0), np.add(steps[-1], 0.0)
    out[-1] = k / (h * (h + k)) * f[-3] - (h + k) / (h * k) * f[-2] + (2 * k + h) / (k * (h + k)) * f[-1]
    return result


def gradient(f, *varargs, axis=None, edge_order=1):
    """The slope along each axis, by central differences inside and one-sided ones at the ends. Further
    arguments give the step, or for each axis its step or its coordinates.

    >>> np.gradient([1, 4, 9], 0.5)
    array([ 6.,  8., 10.])
    """
    f = np.asarray(f)
    axes = range(f.ndim) if axis is None else _native.axes(axis, f.ndim)
    if len(varargs) == 0 or (len(varargs) == 1 and np.ndim(varargs[0]) == 0):
        steps = (varargs or (1.0,)) * len(axes)
    elif len(varargs) == len(axes):
        steps = [_steps(spacing, f.shape[each]) for spacing, each in zip(varargs, axes)]
    else:
        raise TypeError(f"{len(varargs)} spacings do not fit {len(axes)} axes")
    if edge_order > 2:
        raise ValueError("edge_order must be 1 or 2")
    if f.dtype.kind in "iu":
        f = f.astype(float)
    elif f.dtype.kind == "M":
        f = f - np.zeros((), f.dtype)
    if len(axes) == 1:
        return _slope(f, axes[0], steps[0], edge_order)
    return tuple([_slope(f, each, step, edge_order) for each, step in zip(axes, steps)])


def trapezoid(y, x=None, dx=1.0, axis=-1):
    """The area under the broken line through the samples, which are at `x` or else `dx` apart.

    >>> np.trapezoid([0, 2, 2])
    np.float64(3.0)
    """
    y = np.asarray(y)
    if not -y.ndim <= axis < y.ndim:
        raise IndexError(f"samples of shape {y.shape} have no axis {axis}")
    along = axis % y.ndim
    if x is not None:
        dx = np.diff(x).reshape((-1,) + (1,) * (y.ndim - 1 - along)) if np.ndim(x) == 1 else np.diff(x, axis=axis)
    return (dx * (_cut(y, along, 1, None) + _cut(y, along, None, -1)) / 2.0).sum(axis)


def unwrap(p, discont=None, axis=-1, *, period=2 * np.pi):
    """Adds whole periods so that no step between neighbours exceeds half a period, or `discont`.

    >>> np.unwrap([350, 10, 30], period=360)
    array([350, 370, 390])
    """
    p = np.asarray(p)
    steps = np.diff(p, axis=axis)
    dtype = np.result_type(steps, period)
    half = period // 2 if dtype.kind in "iu" else period / 2
    wrapped = np.mod(steps + half, period) - half
    if dtype.kind not in "iu" or period % 2 == 0:
        wrapped = np.where((wrapped == -half) & (steps > 0), half, wrapped)
    corrections = np.where(abs(steps) < (period / 2 if discont is None else discont), 0, wrapped - steps)
    result, axis = p.astype(dtype), _native.axes(axis, p.ndim)[0]
    _cut(result, axis, 1, None)[...] = _cut(p, axis, 1, None) + corrections.cumsum(axis)
    return result


def interp(x, xp, fp, left=None, right=None, period=None):
    """The broken line through the points `(xp, fp)` at each of `x`. `xp` must rise, unless it repeats
    with a `period`. Beyond the points the line stays level, or is `left` and `right`.

    >>> np.interp([0.5, 9], [0, 1], [10, 20])
    array([15., 20.])
    """
    fp = np.asarray(fp)
    if period is not None:
        if period == 0 or fp.ndim != 1 or np.shape(xp) != fp.shape:
            raise ValueError("period cannot be 0, and xp and fp must have one axis, of the same length")
        period, left, right = abs(period), None, None
        x, xp = np.asarray(x, float) % period, np.asarray(xp, float) % period
        order = xp.argsort()
        xp, fp = xp[order], fp[order]
        xp, fp = np.concatenate((xp[-1:] - period, xp, xp[:1] + period)), np.concatenate((fp[-1:], fp, fp[:1]))
    if fp.dtype.kind != "c":
        return _native.interp(x, xp, fp, left, right)
    result = np.empty(np.shape(x), complex)
    result.real, result.imag = [
        _native.interp(x, xp, part(fp), *[None if end is None else part(end) for end in (left, right)])
        for part in (np.real, np.imag)
    ]
    return result if result.ndim else result[()]
