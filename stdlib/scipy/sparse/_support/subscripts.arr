"""What a subscript of a sparse matrix selects."""
import numpy as np


def checked_index(index, length):
    if not -length <= index < length:
        raise IndexError(f"index ({index}) out of range")
    return index + length if index < 0 else index


def _along_axis(key, length):
    """An integer, a range, or an array of indices, none of which is negative."""
    if isinstance(key, slice):
        return range(length)[key]
    indices = np.asarray(key)
    if indices.dtype == bool and indices.shape == (length,):
        return np.flatnonzero(indices)
    if indices.size and indices.dtype.kind not in "iu" or indices.ndim > 2 or key is None:
        raise IndexError("a sparse index is an integer, a slice, a mask as long as its axis, or an array of integers")
    if indices.ndim == 0:
        return checked_index(int(indices), length)
    indices = indices.astype(int)
    if indices.size:
        checked_index(indices.min(), length)
        checked_index(indices.max(), length)
    return np.where(indices < 0, indices + length, indices)


def as_indices(picks):
    return np.arange(picks.start, picks.stop, picks.step) if isinstance(picks, range) else np.ravel(picks)


class Selection:
    """Every crossing of some `rows` and `columns` if `is_block`, or else the points that they give in pairs.

    `shape` is that of the result, which has no axis for an integer.
    """

    def __init__(self, key, shape):
        if hasattr(key, "nonzero") and key.dtype == bool and key.ndim == 2:
            if key.shape != shape:
                raise IndexError(f"a mask of the shape {key.shape} does not fit a matrix of the shape {shape}")
            key = key.nonzero()
        keys = list(key) if isinstance(key, tuple) else [key]
        gap = next((at for at, part in enumerate(keys) if part is ...), len(keys))
        del keys[gap : gap + 1]
        if len(keys) > len(shape):
            raise IndexError(f"too many indices for a sparse array with {len(shape)} axes")
        keys[gap:gap] = [slice(None)] * (len(shape) - len(keys))
        rows, columns = ([0] + [_along_axis(key, length) for key, length in zip(keys, shape)])[-2:]
        ranks = [picks.ndim if isinstance(picks, np.ndarray) else 0 for picks in (rows, columns)]
        is_crossing = ranks[0] == 2 and rows.shape[1] == 1 and (ranks[1] == 1 or ranks[1] == 2 and len(columns) == 1)
        self.is_block = is_crossing or 0 in ranks and (2 not in ranks or range in (type(rows), type(columns)))
        if self.is_block:
            self.rows = rows if isinstance(rows, range) else np.ravel(rows)
            self.columns = columns if isinstance(columns, range) else np.ravel(columns)
            lengths = zip((rows, columns), (len(self.rows), len(self.columns)))
            self.shape = tuple(length for picks, length in lengths if not isinstance(picks, int))
            return
        try:
            rows, columns = np.broadcast_arrays(rows, columns)
        except ValueError:
            raise IndexError("the arrays of indices do not broadcast together") from None
        self.rows, self.columns, self.shape = rows.ravel(), columns.ravel(), rows.shape

    def points(self):
        if not self.is_block:
            return self.rows, self.columns
        return np.repeat(as_indices(self.rows), len(self.columns)), np.tile(as_indices(self.columns), len(self.rows))
