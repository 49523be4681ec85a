"""Assembling, splitting and broadcasting."""
import math
import numpy as np


def block(arrays):
    """Assembles an array from nested lists. The innermost lists are joined along the last axis.

    >>> block([[1, 2], [array([[3, 4]])]]).tolist()
    [[1, 2], [3, 4]]
    """

    def measure(entry):
        if isinstance(entry, tuple):
            raise TypeError("block takes nested lists, not tuples")
        if not isinstance(entry, list):
            return 0, np.ndim(entry)
        found = [measure(part) for part in entry]
        if len({depth for depth, _ in found}) != 1:
            raise ValueError("the lists must all be nested to the same depth, and none can be empty")
        return found[0][0] + 1, max(ndim for _, ndim in found)

    def join(entry, depth):
        if depth == 0:
            return np.array(entry, ndmin=ndim)
        return np.concatenate([join(part, depth - 1) for part in entry], -depth)

    depth, ndim = measure(arrays)
    ndim = max(depth, ndim)
    return join(arrays, depth)


def unstack(x, /, *, axis=0):
    """The slices along an axis, as a tuple of views.

    >>> unstack(array([[1, 2], [3, 4]]), axis=1)
    (array([1, 3]), array([2, 4]))
    """
    if np.ndim(x) == 0:
        raise ValueError("an array with no axes cannot be unstacked")
    return tuple(np.moveaxis(x, axis, 0))


def split(ary, indices_or_sections, axis=0):
    """As `array_split`, but a count must divide the axis evenly.

    >>> split(arange(4), [1])
    [array([0]), array([1, 2, 3])]
    """
    if not np.ndim(indices_or_sections) and np.shape(ary)[axis] % indices_or_sections:
        size = np.shape(ary)[axis]
        raise ValueError(f"an axis of size {size} cannot be split into {indices_or_sections} equal pieces")
    return np.array_split(ary, indices_or_sections, axis)


def _split_along(name, least, axis, ary, how):
    if np.ndim(ary) < least:
        raise ValueError(f"{name} needs an array with at least {least} axes")
    return split(ary, how, min(axis, np.ndim(ary) - 1))


def hsplit(ary, indices_or_sections):
    """Splits along the second axis, or a vector along its only one.

    >>> hsplit(arange(4), 2)
    [array([0, 1]), array([2, 3])]
    """
    return _split_along("hsplit", 1, 1, ary, indices_or_sections)


def vsplit(ary, indices_or_sections):
    """Splits along the first axis.

    >>> vsplit(eye(2), 2)
    [array([[1., 0.]]), array([[0., 1.]])]
    """
    return _split_along("vsplit", 2, 0, ary, indices_or_sections)


def dsplit(ary, indices_or_sections):
    """Splits along the third axis.

    >>> dsplit(ones((1, 1, 4)), 2)[0].shape
    (1, 1, 2)
    """
    return _split_along("dsplit", 3, 2, ary, indices_or_sections)


def broadcast_arrays(*args):
    """Views of the arrays in the shape that they broadcast to.

    >>> broadcast_arrays([1, 2], 0)
    (array([1, 2]), array([0, 0]))
    """
    arrays = [np.asarray(a) for a in args]
    shape = np.broadcast_shapes(*(a.shape for a in arrays))
    return tuple(a if a.shape == shape else np.broadcast_to(a, shape) for a in arrays)


class broadcast:
    """The shape that some arrays broadcast to, and an iterator over their elements in step.

    >>> broadcast(ones((2, 1)), ones(3)).shape
    (2, 3)
    """

    def __init__(self, *arrays):
        views = broadcast_arrays(*arrays)
        self.shape = views[0].shape if views else ()
        self.ndim, self.size, self.numiter = len(self.shape), math.prod(self.shape), len(views)
        self._items = zip(*(view.flat for view in views))

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._items)
