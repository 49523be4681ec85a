"""Reading and writing by position, and the index arrays for it."""
import itertools
import math
import numpy as np
from numpy import _native


def _into(out, result):
    if out is None:
        return result
    if out.shape != np.shape(result):
        raise ValueError(f"out has shape {out.shape}, but the result has shape {np.shape(result)}")
    out[...] = result
    return out


def put(a, ind, v, mode="raise"):
    """Assigns to elements by their flat indices. The values are repeated as needed.

    >>> a = zeros(3); put(a, [0, 2], 7); a
    array([7., 0., 7.])
    """
    a.flat[_native.bounded(ind, a.size, mode).ravel()] = v


def _check_mask(a, mask):
    mask = np.asarray(mask, bool)
    if mask.size != a.size:
        raise ValueError(f"a mask of shape {mask.shape} does not fit an array of shape {a.shape}")
    return mask.reshape(a.shape)


def place(arr, mask, vals):
    """Assigns the values in turn, repeated as needed, to the elements where the mask is true.

    >>> a = zeros(3); place(a, [1, 0, 1], [7, 8]); a
    array([7., 0., 8.])
    """
    mask = _check_mask(arr, mask)
    if np.size(vals) == 0 and mask.any():
        raise ValueError("there are no values to place")
    arr[mask] = np.resize(vals, np.count_nonzero(mask))


def compress(condition, a, axis=None, out=None):
    """The entries of an axis, or of the flattened array, for which a vector of conditions is true.

    >>> compress([True, False, True], [4, 5, 6])
    array([4, 6])
    """
    if np.ndim(condition) != 1:
        raise ValueError("the condition must be a vector")
    return np.take(a, np.nonzero(condition)[0], axis, out)


def extract(condition, arr):
    """The elements where the condition is true, as a vector.

    >>> extract([0, 1, 1], [4, 5, 6])
    array([5, 6])
    """
    return compress(np.ravel(condition), arr)


def _meeting(values):
    values = [value if isinstance(value, (int, float, complex)) else np.asarray(value) for value in values]
    common = np.result_type(*values)
    return [np.asarray(value, common) for value in values]


def choose(a, choices, out=None, mode="raise"):
    """For each element of `a`, the element at the same place in the choice with that number.

    >>> choose([1, 0], [[1, 2], [10, 20]])
    array([10,  2])
    """
    picks = _native.bounded(a, len(choices), mode)
    if ((picks < 0) | (picks >= len(choices))).any():
        raise ValueError(f"an index is not that of one of the {len(choices)} choices")
    picks, *choices = np.broadcast_arrays(picks, *_meeting(choices))
    return _into(out, np.take_along_axis(np.array(choices), picks[None], 0)[0])


def select(condlist, choicelist, default=0):
    """For each element, the choice of the first condition that is true there, or else the default.

    >>> x = arange(4); select([x < 1, x > 2], [-1, x], default=9)
    array([-1,  9,  9,  3])
    """
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError("there must be as many conditions as choices, and at least one")
    *choices, result = _meeting([*choicelist, default])
    for condition, choice in reversed(list(zip(condlist, choices))):
        if np.asarray(condition).dtype != bool:
            raise TypeError("each condition must be an array of bool")
        result = np.where(condition, choice, result)
    return result


def piecewise(x, condlist, funclist, *args, **kw):
    """Applies each function, or constant, where its condition is true. One more is for the rest.

    >>> x = array([-2.0, 3.0]); piecewise(x, [x < 0], [0, square])
    array([0., 9.])
    """
    x = np.asarray(x)
    is_single = np.isscalar(condlist) or (x.ndim and not isinstance(condlist[0], (list, np.ndarray)))
    conditions = [np.asarray(condition, bool) for condition in ([condlist] if is_single else condlist)]
    if len(funclist) == len(conditions) + 1:
        conditions.append(~np.any(conditions, axis=0))
    if len(funclist) != len(conditions):
        raise ValueError("there must be as many functions as conditions, or one more")
    result = np.zeros_like(x)
    for condition, function in zip(conditions, funclist):
        if not callable(function):
            result[condition] = function
        elif condition.any():
            result[condition] = function(x[condition], *args, **kw)
    return result


def fill_diagonal(a, val, wrap=False):
    """Assigns to the main diagonal in place. With `wrap`, it starts again lower down in a tall matrix.

    >>> a = zeros((2, 2), int); fill_diagonal(a, 7); a.tolist()
    [[7, 0], [0, 7]]
    """
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError(f"an array of shape {a.shape} has no main diagonal")
    step = sum(math.prod(a.shape[axis + 1 :]) for axis in range(a.ndim))
    a.flat[: None if wrap or a.ndim > 2 else a.shape[1] ** 2 : step] = val


def diag_indices(n, ndim=2):
    """The indices of the main diagonal of an array with `ndim` axes of size `n`.

    >>> diag_indices(2)
    (array([0, 1]), array([0, 1]))
    """
    return (np.arange(n),) * ndim


def diag_indices_from(arr):
    """The indices of the main diagonal of an array whose axes all have one size.

    >>> diag_indices_from(eye(2))
    (array([0, 1]), array([0, 1]))
    """
    if arr.ndim < 2 or len(set(arr.shape)) > 1:
        raise ValueError(f"an array of shape {arr.shape} has no main diagonal")
    return diag_indices(len(arr), arr.ndim)


def tril_indices(n, k=0, m=None):
    """The indices of the lower triangle of an `n` by `m` matrix.

    >>> tril_indices(2)
    (array([0, 1, 1]), array([0, 0, 1]))
    """
    return np.tri(n, m, k, bool).nonzero()


def triu_indices(n, k=0, m=None):
    """The indices of the upper triangle of an `n` by `m` matrix.

    >>> triu_indices(2)
    (array([0, 0, 1]), array([0, 1, 1]))
    """
    return (~np.tri(n, m, k - 1, bool)).nonzero()


def tril_indices_from(arr, k=0):
    """The indices of a matrix's lower triangle.

    >>> tril_indices_from(eye(2), -1)
    (array([1]), array([0]))
    """
    rows, columns = arr.shape
    return tril_indices(rows, k, columns)


def triu_indices_from(arr, k=0):
    """The indices of a matrix's upper triangle.

    >>> triu_indices_from(eye(2), 1)
    (array([0]), array([1]))
    """
    rows, columns = arr.shape
    return triu_indices(rows, k, columns)


def mask_indices(n, mask_func, k=0):
    """The indices that a function such as `triu` keeps in a square matrix.

    >>> mask_indices(2, triu)
    (array([0, 0, 1]), array([0, 1, 1]))
    """
    return mask_func(np.ones((n, n), int), k).nonzero()


def ndindex(*shape):
    """Iterates over every index of a shape, in C order.

    >>> list(ndindex(2, 1))
    [(0, 0), (1, 0)]
    """
    shape = shape[0] if len(shape) == 1 and np.iterable(shape[0]) else shape
    if any(size < 0 for size in shape):
        raise ValueError("the sizes in a shape cannot be negative")
    return itertools.product(*map(range, shape))


def ndenumerate(arr):
    """Iterates over every index of an array, with the element there.

    >>> list(ndenumerate([[7]]))
    [((0, 0), np.int64(7))]
    """
    arr = np.asarray(arr)
    return zip(ndindex(arr.shape), arr.flat)


class _Subscript:
    """Gives back what stands between its brackets.

    >>> s_[::2], index_exp[1]
    (slice(None, None, 2), (1,))
    """

    def __init__(self, as_tuple):
        self.as_tuple = as_tuple

    def __getitem__(self, key):
        return (key,) if self.as_tuple and not isinstance(key, tuple) else key


s_ = _Subscript(as_tuple=False)
index_exp = _Subscript(as_tuple=True)


def isfortran(a):
    """Whether the array is in Fortran order and not also in C order.

    >>> isfortran(ones((2, 3)).T)
    True
    """
    in_c_order, in_fortran_order, _ = _native.layout_flags(a)
    return in_fortran_order and not in_c_order


def _byte_positions(a):
    steps = (index * stride for index, stride in zip(np.indices(a.shape, sparse=True), a.strides))
    return np.ravel(sum(steps, _native.byte_offset(a)))


def shares_memory(a, b, /):
    """Whether some byte belongs to an element of each array.

    >>> a = arange(4); shares_memory(a[::2], a[1::2])
    False
    """
    if not np.may_share_memory(a, b):
        return False
    starts, others = np.sort(_byte_positions(a)), _byte_positions(b)
    return bool((starts.searchsorted(others + b.itemsize) > starts.searchsorted(others - a.itemsize, "right")).any())
