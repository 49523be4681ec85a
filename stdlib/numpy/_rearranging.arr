"""Turning, repeating, inserting and deleting."""
import math
import numpy as np
from numpy import _native


def _at(axis, index):
    return (slice(None),) * axis + (index,)


def _with_axis(a, axis):
    a = np.asarray(a)
    return (a.ravel(), 0) if axis is None else (a, _native.axes(axis, a.ndim)[0])


def matrix_transpose(x, /):
    """A view with the last two axes swapped.

    >>> matrix_transpose(ones((4, 2, 3))).shape
    (4, 3, 2)
    """
    return np.asarray(x).mT


def _flip_axis(m, axis):
    if np.ndim(m) <= axis:
        raise ValueError(f"this needs an array with at least {axis + 1} axes, not shape {np.shape(m)}")
    return np.flip(m, axis)


def flipud(m):
    """A view with the first axis reversed.

    >>> flipud([1, 2])
    array([2, 1])
    """
    return _flip_axis(m, 0)


def fliplr(m):
    """A view with the second axis reversed.

    >>> fliplr([[1, 2]])
    array([[2, 1]])
    """
    return _flip_axis(m, 1)


def rot90(m, k=1, axes=(0, 1)):
    """A view that is turned by `k` quarter turns, from the first of two axes toward the second.

    >>> rot90([[1, 2], [3, 4]]).tolist()
    [[2, 4], [1, 3]]
    """
    m = np.asarray(m)
    if len(axes) != 2 or not all(-m.ndim <= axis < m.ndim for axis in axes):
        raise ValueError(f"{axes} are not two axes of an array of shape {m.shape}")
    first, second = _native.axes(axes, m.ndim)
    m = m[:]
    for _ in range(k % 4):
        m = np.flip(m, second).swapaxes(first, second)
    return m


def rollaxis(a, axis, start=0):
    """A view in which one axis has moved to just before the axis `start`.

    >>> rollaxis(ones((2, 3, 4)), 2).shape
    (4, 2, 3)
    """
    (axis,) = _native.axes(axis, a.ndim)
    if not -a.ndim <= start <= a.ndim:
        raise np.exceptions.AxisError(f"start {start} is out of bounds for an array of dimension {a.ndim}")
    start += a.ndim if start < 0 else 0
    return np.moveaxis(a, axis, start - (axis < start))


def roll(a, shift, axis=None):
    """Shifts the elements along axes. Those that pass the end come back at the start.

    >>> roll([1, 2, 3], 1)
    array([3, 1, 2])
    """
    a = np.asarray(a)
    if axis is None:
        return roll(a.ravel(), shift, 0).reshape(a.shape)
    pairs = [(shift, axis)] if isinstance(shift, int) and isinstance(axis, int) else np.broadcast(shift, axis)
    result = a
    for distance, each in pairs:
        (each,) = _native.axes(each, a.ndim)
        cut = -int(distance) % max(a.shape[each], 1)
        result = np.concatenate((result[_at(each, slice(cut, None))], result[_at(each, slice(cut))]), each)
    return a.copy() if result is a else result


def tile(A, reps):
    """Repeats the whole array `reps` times along each axis.

    >>> tile([1, 2], 2)
    array([1, 2, 1, 2])
    """
    reps = tuple(reps) if np.iterable(reps) else (reps,)
    a = np.array(A, copy=None, ndmin=len(reps))
    pairs = list(zip((1,) * (a.ndim - len(reps)) + reps, a.shape))
    result = np.empty([count * size for count, size in pairs], a.dtype)
    result.reshape([n for pair in pairs for n in pair])[...] = a.reshape([n for size in a.shape for n in (1, size)])
    return result


def resize(a, new_shape):
    """A new array of any shape, filled by going round the elements of `a`.

    >>> resize([1, 2], 5)
    array([1, 2, 1, 2, 1])
    """
    a, result = np.ravel(a), np.zeros(new_shape, np.asarray(a).dtype)
    if a.size:
        result.reshape(-1)[:] = tile(a, -(-result.size // a.size))[: result.size]
    return result


def _positions(obj, length):
    if isinstance(obj, slice):
        return np.arange(*obj.indices(length))
    positions = np.asarray(obj)
    return positions.astype(int) if positions.size == 0 and not isinstance(obj, np.ndarray) else positions


def delete(arr, obj, axis=None):
    """A new array without some entries of an axis, or of the flattened array.

    >>> delete([4, 5, 6], 1)
    array([4, 6])
    """
    arr, axis = _with_axis(arr, axis)
    if type(obj) is int and 0 <= obj < arr.shape[axis]:
        return np.concatenate((arr[_at(axis, slice(obj))], arr[_at(axis, slice(obj + 1, None))]), axis)
    kept = np.ones(arr.shape[axis], bool)
    positions = _positions(obj, len(kept))
    if positions.dtype == bool and positions.shape != kept.shape:
        raise ValueError(f"a mask of what to delete must have shape {kept.shape}, not {positions.shape}")
    kept[positions] = False
    return arr[_at(axis, kept)]


def insert(arr, obj, values, axis=None):
    """A new array with `values` before the given indices of an axis, or of the flattened array.

    >>> insert([1, 3], 1, 2)
    array([1, 2, 3])
    """
    arr, axis = _with_axis(arr, axis)
    length = arr.shape[axis]
    positions = _positions(obj, length)
    if positions.ndim > 1:
        raise ValueError("the places to insert at must be one index or a vector of them")
    if positions.dtype == bool:
        positions = positions.ravel().nonzero()[0]
    if ((positions < -length) | (positions > length)).any():
        raise IndexError(f"an index to insert at is out of bounds for axis {axis} with size {length}")
    positions = np.where(positions < 0, positions + length, positions)
    if positions.size == 1:
        values = np.array(values, arr.dtype, copy=None, ndmin=arr.ndim)
        values = np.moveaxis(values, 0, axis) if positions.ndim == 0 else values
        inserted = np.empty(arr.shape[:axis] + (values.shape[axis],) + arr.shape[axis + 1 :], arr.dtype)
        inserted[...], place = values, positions.item()
        return np.concatenate((arr[_at(axis, slice(place))], inserted, arr[_at(axis, slice(place, None))]), axis)
    places = positions + np.argsort(np.argsort(positions, kind="stable"))
    old = np.ones(length + len(places), bool)
    old[places] = False
    result = np.empty(arr.shape[:axis] + old.shape + arr.shape[axis + 1 :], arr.dtype)
    result[_at(axis, places)] = values
    result[_at(axis, old)] = arr
    return result


def trim_zeros(filt, trim="fb", axis=None):
    """Cuts off the zeros at the front ('f'), at the back ('b') or at both.

    >>> trim_zeros(array([0, 1, 0, 2, 0]))
    array([1, 0, 2])
    """
    trim, a = trim.lower(), np.asarray(filt)
    if trim not in ("f", "b", "fb", "bf"):
        raise ValueError("trim must be 'f', 'b' or 'fb'")
    key = [slice(None)] * a.ndim
    for each in range(a.ndim) if axis is None else _native.axes(axis, a.ndim):
        (used,) = np.moveaxis(a, each, 0).any(axis=tuple(range(1, a.ndim))).nonzero()
        if used.size:
            key[each] = slice(used[0] if "f" in trim else None, used[-1] + 1 if "b" in trim else None)
        else:
            key[each] = slice(0)
    return filt[key[0]] if a.ndim == 1 else a[tuple(key)]


def apply_along_axis(func1d, axis, arr, *args, **kwargs):
    """Calls a function on each vector along an axis. The axes of its results take that axis's place.

    >>> apply_along_axis(lambda row: row[-1] - row[0], 1, [[1, 5], [2, 3]])
    array([4, 1])
    """
    (axis,) = _native.axes(axis, np.ndim(arr))
    rows = np.moveaxis(arr, axis, -1)
    results = [np.asarray(func1d(rows[index], *args, **kwargs)) for index in np.ndindex(rows.shape[:-1])]
    if not results:
        raise ValueError("apply_along_axis needs at least one vector")
    first = results[0]
    stacked = np.array(results, first.dtype).reshape(rows.shape[:-1] + first.shape)
    return np.moveaxis(stacked, range(-first.ndim, 0), range(axis, axis + first.ndim))


def apply_over_axes(func, a, axes):
    """Calls `func(a, axis)` for each axis in turn, and keeps the number of axes.

    >>> apply_over_axes(np.sum, ones((2, 3)), (0, 1))
    array([[6.]])
    """
    result = np.asarray(a)
    for axis in axes if np.iterable(axes) else (axes,):
        axis = axis + result.ndim if axis < 0 else axis
        reduced = func(result, axis)
        result = reduced if reduced.ndim == result.ndim else np.expand_dims(reduced, axis)
    return result


def _bit_shifts(bitorder):
    if bitorder not in ("big", "little"):
        raise ValueError("bitorder must be 'big' or 'little'")
    return np.arange(8, dtype=np.uint8)[:: -1 if bitorder == "big" else 1]


def packbits(a, /, axis=None, bitorder="big"):
    """Packs each eight truth values along an axis into one `uint8`.

    >>> packbits([1, 0, 0, 0, 0, 0, 1, 1])
    array([131], dtype=uint8)
    """
    a, axis = _with_axis(np.atleast_1d(a), axis)
    if a.dtype.kind not in "biu":
        raise TypeError(f"packbits takes integers or bool, not {a.dtype}")
    rows = np.moveaxis(a, axis, -1)
    count = math.ceil(rows.shape[-1] / 8)
    bits = np.zeros((*rows.shape[:-1], 8 * count), np.uint8)
    bits[..., : rows.shape[-1]] = rows != 0
    packed = (bits.reshape(*rows.shape[:-1], count, 8) << _bit_shifts(bitorder)).sum(-1, np.uint8)
    return np.moveaxis(packed, -1, axis).copy()


def unpackbits(a, /, axis=None, count=None, bitorder="big"):
    """Spreads each `uint8` along an axis into its eight bits.

    >>> unpackbits(array([131], uint8))
    array([1, 0, 0, 0, 0, 0, 1, 1], dtype=uint8)
    """
    a, axis = _with_axis(np.atleast_1d(a), axis)
    if a.dtype != np.uint8:
        raise TypeError(f"unpackbits takes uint8, not {a.dtype}")
    rows = np.moveaxis(a, axis, -1)
    length = 8 * rows.shape[-1]
    bits = (rows[..., None] >> _bit_shifts(bitorder) & 1).reshape(*rows.shape[:-1], length)
    result = np.zeros((*rows.shape[:-1], length if count is None else count + length * (count < 0)), np.uint8)
    result[..., :length] = bits[..., : result.shape[-1]]
    return np.moveaxis(result, -1, axis).copy()
