"""Views whose elements overlap."""
import numpy as np
from numpy import _native


def sliding_window_view(x, window_shape, axis=None, *, writeable=False):
    """A view of every window of a shape. The window's own axes come last.

    >>> lib.stride_tricks.sliding_window_view(arange(4), 3).tolist()
    [[0, 1, 2], [1, 2, 3]]
    """
    x = np.asarray(x)
    window = tuple(window_shape) if np.iterable(window_shape) else (window_shape,)
    axes = range(x.ndim) if axis is None else [_native.axes(each, x.ndim)[0] for each in np.atleast_1d(axis)]
    if len(axes) != len(window):
        raise ValueError(f"a window of shape {window} needs {len(window)} axes, not {len(axes)}")
    shape = list(x.shape)
    for each, width in zip(axes, window):
        if not 0 <= width <= shape[each]:
            raise ValueError(f"a window of shape {window} does not fit an array of shape {x.shape}")
        shape[each] -= width - 1
    strides = x.strides + tuple(x.strides[each] for each in axes)
    return np.lib.stride_tricks.as_strided(x, (*shape, *window), strides, writeable=writeable)
