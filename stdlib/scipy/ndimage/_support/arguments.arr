"""The arguments that many of `scipy.ndimage`'s functions share."""
import operator

import numpy as np
from numpy import _gradient


def checked_axes(axes, ndim):
    if axes is None:
        return list(range(ndim))
    axes = [range(ndim)[axis] if -ndim <= axis < ndim else None for axis in np.ravel(axes).tolist()]
    if None in axes or len(set(axes)) < len(axes):
        raise ValueError(f"the axes must differ, and be among the input's {ndim}")
    return axes


def checked_axis(axis, ndim):
    if not -ndim <= operator.index(axis) < ndim:
        raise np.exceptions.AxisError(f"axis {axis} is out of bounds for array of dimension {ndim}")
    return axis % ndim


def for_each_axis(value, count):
    if value is None or isinstance(value, str) or not isinstance(value, (list, tuple)) and np.ndim(value) == 0:
        return [value] * count
    if len(value) != count:
        raise RuntimeError("sequence argument must have length equal to input rank")
    return list(value)


def margins(size, origin):
    """How far a window reaches before and after its centre. A positive origin moves it back."""
    before = size // 2 + operator.index(origin)
    if not 0 <= before < size:
        raise ValueError(f"invalid origin {origin} for a window of {size}")
    return before, size - 1 - before


def placed(window, origin, axes, ndim, is_reversed=False):
    """A window over `axes` with all the input's axes, and its margins on each. A convolution reverses both."""
    if window.ndim != len(axes) or window.size == 0:
        raise RuntimeError(f"the window must have {len(axes)} axes and not be empty, unlike the shape {window.shape}")
    step = -1 if is_reversed else 1
    origins = for_each_axis(origin, len(axes))
    widths = {axis: margins(size, origin)[::step] for axis, size, origin in zip(axes, window.shape, origins)}
    window = window[(slice(None, None, step),) * len(axes) + (None,) * (ndim - len(axes))]
    return window if axes == list(range(len(axes))) else np.moveaxis(window, range(len(axes)), axes), widths


def output_dtype(output, x):
    if output is None:
        return x.dtype
    dtype = output.dtype if isinstance(output, np.ndarray) else np.dtype(output)
    return np.promote_types(dtype, np.complex64) if x.dtype.kind == "c" else dtype


def truncated(values, dtype):
    """The values in this dtype. A fraction is dropped, even on the way to a truth value."""
    if dtype.kind in "biu" and values.dtype.kind == "f":
        _gradient.refuse_traced(values, "a filter with an integer result")
        values = values.astype(np.uint8) if dtype.kind == "b" else values
    return values.astype(dtype, copy=False)


def delivered(values, output, x):
    """The result as `output` asks: in that array, in that dtype, or by default in the dtype of the input `x`."""
    if values.dtype.kind == "c":
        x = x.astype(np.promote_types(x.dtype, np.complex64), copy=False)
    values = truncated(values, output_dtype(output, x))
    if not isinstance(output, np.ndarray):
        return values.copy() if np.may_share_memory(values, x) else values
    if output.shape != values.shape:
        raise RuntimeError(f"output must have the shape {values.shape}, not {output.shape}")
    np.copyto(output, values)
    return output
