"""Reductions over sliding windows that lie wholly inside an array."""
import numpy as np
from scipy.ndimage._support import along


def _reduce_spans(combine, x, size, axis):
    """A ufunc's reduction of every `size` neighbours along an axis, from spans that double in length."""
    count = x.shape[axis] - size + 1
    total, covered, span = None, 0, 1
    while span <= size:
        if size & span:
            part = along(x, axis, covered, covered + count)
            total = part if total is None else combine(total, part)
            covered += span
        if 2 * span <= size:
            x = combine(along(x, axis, 0, -span), along(x, axis, span))
        span *= 2
    return total


def reduce_footprint(combine, x, footprint):
    """A ufunc's reduction of the elements that a footprint marks, of which there is at least one."""
    if footprint.all():
        for axis, size in enumerate(footprint.shape):
            x = _reduce_spans(combine, x, size, axis)
        return x
    shape = [n - size + 1 for n, size in zip(x.shape, footprint.shape)]
    total = None
    for corner in np.argwhere(footprint).tolist():
        part = x[tuple(slice(start, start + n) for start, n in zip(corner, shape))]
        total = part.copy() if total is None else combine(total, part, out=total)
    return total
