"""Products and rearrangements, with the array API's conventions: matrices are in the last two axes."""
import numpy as np


def cross(x1, x2, /, *, axis=-1):
    """The cross product of vectors of length 3.

    >>> linalg.cross([1, 0, 0], [0, 1, 0])
    array([0, 0, 1])
    """
    x1, x2 = np.asarray(x1), np.asarray(x2)
    if x1.shape[axis] != 3 or x2.shape[axis] != 3:
        raise ValueError(f"linalg.cross takes vectors of length 3, not {x1.shape[axis]} and {x2.shape[axis]}")
    return np.cross(x1, x2, axis=axis)


def outer(x1, x2, /):
    """The matrix of each element of one vector times each element of another.

    >>> linalg.outer([1, 2], [1, 10]).tolist()
    [[1, 10], [2, 20]]
    """
    x1, x2 = np.asarray(x1), np.asarray(x2)
    if x1.ndim != 1 or x2.ndim != 1:
        raise ValueError(f"linalg.outer takes vectors, not shapes {x1.shape} and {x2.shape}")
    return np.outer(x1, x2)


def tensordot(x1, x2, /, *, axes=2):
    """Sums products over pairs of axes, as `np.tensordot` does.

    >>> linalg.tensordot([1, 2], [3, 4], axes=1)
    array(11)
    """
    return np.tensordot(x1, x2, axes)


def vecdot(x1, x2, /, *, axis=-1):
    """The sum of `conj(x1) * x2` along an axis.

    >>> linalg.vecdot([1, 2], [3, 4])
    np.int64(11)
    """
    return np.vecdot(x1, x2, axis=axis)


def diagonal(x, /, *, offset=0):
    """A read-only view of a diagonal of each matrix.

    >>> linalg.diagonal([[1, 2], [3, 4]])
    array([1, 4])
    """
    return np.asarray(x).diagonal(offset, -2, -1)


def trace(x, /, *, offset=0, dtype=None):
    """The sum along a diagonal of each matrix.

    >>> linalg.trace([[1, 2], [3, 4]])
    np.int64(5)
    """
    return np.trace(x, offset, -2, -1, dtype)


def matrix_transpose(x, /):
    """A view with the last two axes swapped.

    >>> linalg.matrix_transpose(ones((2, 3))).shape
    (3, 2)
    """
    return np.asarray(x).mT


def _cheapest_splits(sides):
    """For each run of matrices `first..last`, the last matrix of its left factor."""
    count = len(sides) - 1
    cost, splits = {(at, at): 0 for at in range(count)}, {}
    for span in range(1, count):
        for first in range(count - span):
            last = first + span
            cost[first, last], splits[first, last] = min(
                (cost[first, at] + cost[at + 1, last] + sides[first] * sides[at + 1] * sides[last + 1], at)
                for at in range(first, last)
            )
    return splits


def multi_dot(arrays, *, out=None):
    """The product of a chain of matrices, in the order that takes the least work. Its ends may be vectors.

    >>> linalg.multi_dot([ones(2), ones((2, 3)), ones(3)])
    np.float64(6.0)
    """
    arrays = [np.asarray(array) for array in arrays]
    if len(arrays) < 2:
        raise ValueError("multi_dot needs at least two arrays")
    if len(arrays) == 2:
        return np.dot(*arrays, out=out)
    head, *middle, tail = arrays
    if head.ndim not in (1, 2) or tail.ndim not in (1, 2) or any(array.ndim != 2 for array in middle):
        raise np.linalg.LinAlgError("multi_dot takes matrices, and a vector only at either end")
    sides = [len(head) if head.ndim == 2 else 1] + [len(array) for array in arrays[1:]]
    splits = _cheapest_splits(sides + [tail.shape[1] if tail.ndim == 2 else 1])

    def product(first, last, out=None):
        if first == last:
            return arrays[first]
        return np.dot(product(first, splits[first, last]), product(splits[first, last] + 1, last), out=out)

    return product(0, len(arrays) - 1, out)
