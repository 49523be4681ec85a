"""Flipping, trimming, packing bits, and applying functions along axes."""
import math
import numpy as np
from numpy import _native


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


def resize(a, new_shape):
    """A new array of any shape, filled by going round the elements of `a`.

    >>> resize([1, 2], 5)
    array([1, 2, 1, 2, 1])
    """
    a, result = np.ravel(a), np.zeros(new_shape, np.asarray(a).dtype)
    if a.size:
        result.reshape(-1)[:] = np.tile(a, -(-result.size // a.size))[: result.size]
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
