"""What every sparse class does, written once over its entries or its compressed form.

A format gives `_entries`, `_hold` for the reverse, and its own subscripts. An array with one axis, such as a row of
another, is held as a matrix of one row, whose shape is its `_plane`.
"""
import math
import operator

import numpy as np
from scipy import sparse
from scipy._support import choose, refuse
from scipy.sparse._support import Arithmetic, Selection, as_indices, is_scalar, worth_storing

_FORMATS = {
    "csr": "Compressed Sparse Row",
    "csc": "Compressed Sparse Column",
    "coo": "COOrdinate",
    "lil": "List of Lists",
}
_MOST_PRINTED = 50
_AS_METHODS = {name: name for name in "sum mean max min transpose reshape nonzero".split()}
_AS_METHODS |= {"amax": "max", "amin": "min"}
_KEEPING_ZERO = "absolute arcsin arctan ceil conjugate expm1 floor log1p rint sin sinh sqrt tan tanh".split()
_INTEGERS = int, np.integer
_NUMBERS = float, int, np.number, complex


def sparse_class(format, is_matrix):
    choose("format", format, _FORMATS, "dia dok bsr")
    return getattr(sparse, format + ("_matrix" if is_matrix else "_array"))


def from_entries(format, is_matrix, values, rows, columns, shape):
    kind = sparse_class(format, is_matrix)
    result = kind.__new__(kind)
    result._set_shape(shape)
    result._hold(values, rows, columns)
    return result


def _checked_dtype(dtype):
    if dtype.kind not in "biufc" or dtype == np.float16:
        raise ValueError(f"scipy.sparse does not support dtype {dtype}")
    return dtype


class Sparse(Arithmetic):
    """The base of the sparse classes."""

    # With no `__array__`, NumPy would take it for a sequence of rows and make it dense.
    __array__ = __array_ufunc__ = __hash__ = None

    def __init__(self, arg1, shape=None, dtype=None, copy=False):
        if isinstance(arg1, tuple) and len(arg1) in (1, 2) and all(map(is_scalar, arg1)):
            self._set_shape(arg1)
            self._hold(np.zeros(0, dtype), np.zeros(0, int), np.zeros(0, int))
        elif isinstance(arg1, tuple):
            self._from_parts(arg1, shape, dtype, copy)
        elif isinstance(arg1, Sparse):
            self._become(arg1.asformat(self.format, copy).astype(dtype or arg1.dtype, copy=False))
            self._set_shape(arg1._plane if self._is_matrix else arg1.shape)
        else:
            dense = np.asarray(arg1, dtype)
            self._set_shape(np.atleast_2d(dense).shape if self._is_matrix else dense.shape)
            dense = dense.reshape(self._plane)
            rows, columns = np.nonzero(worth_storing(dense))
            self._hold(dense[rows, columns], rows, columns)
        _checked_dtype(self.dtype)
        if shape is not None and tuple(shape) != self.shape:
            raise ValueError(f"inconsistent shapes: {shape} != {self.shape}")

    def _from_parts(self, parts, shape, dtype, copy):
        if len(parts) != 2 or self.format == "lil":
            raise TypeError(f"a tuple of {len(parts)} arrays does not make a sparse matrix in the format {self.format}")
        values, coordinates = np.array(parts[0], dtype, copy=copy or None), [np.asarray(axis) for axis in parts[1]]
        if any(part.shape != (values.size,) for part in (values, *coordinates)):
            raise ValueError("all index and data arrays must be vectors of the same length")
        if shape is None and values.size == 0:
            raise ValueError("cannot infer dimensions from zero sized index arrays")
        self._set_shape([int(axis.max()) + 1 for axis in coordinates] if shape is None else shape)
        for axis, length in zip(coordinates, self.shape, strict=True):
            if values.size and not 0 <= axis.min() <= axis.max() < length:
                raise ValueError(f"indices from {axis.min()} to {axis.max()} do not fit an axis of length {length}")
        self._hold(values, *[np.zeros(values.size, int), *coordinates][-2:])
        self._keep_width(coordinates[0])

    def _set_shape(self, shape):
        shape = tuple(map(operator.index, shape))
        may_be_vector = not self._is_matrix and self.format in ("csr", "coo")
        if len(shape) not in ((1, 2) if may_be_vector else (2,)) or min(shape) < 0:
            raise ValueError(f"a {type(self).__name__} cannot have the shape {shape}")
        self._shape = shape
        self._plane = (1, *shape)[-2:]

    def _keep_width(self, indices):
        """An array keeps the 64-bit indices that it is given, where a matrix narrows them."""
        if not self._is_matrix and indices.dtype == np.int64:
            for name in self._index_names:
                setattr(self, name, getattr(self, name).astype(np.int64, copy=False))

    def _like(self, format, values, rows, columns, shape=None):
        return from_entries(format, self._is_matrix, values, rows, columns, self.shape if shape is None else shape)

    def _dense(self, array):
        return np.asmatrix(array) if self._is_matrix else np.asarray(array)

    def _compressed(self):
        return self if self.format in ("csr", "csc") else self.tocsr()

    def _canonical(self):
        """Compressed, in order, and with no entry twice. It may be the matrix itself."""
        return self._compressed()._in_order()

    def _become(self, other):
        for name, value in vars(other.asformat(self.format)).items():
            setattr(self, name, value)

    @property
    def shape(self):
        """The length of each axis."""
        return self._shape

    @property
    def ndim(self):
        """The number of axes."""
        return len(self._shape)

    @property
    def size(self):
        """The same as `nnz`."""
        return self.nnz

    @property
    def T(self):
        """The transpose."""
        return self.transpose()

    def __repr__(self):
        kind = "matrix" if self._is_matrix else "array"
        return (f"<{_FORMATS[self.format]} sparse {kind} of dtype '{self.dtype}'\n"
                f"\twith {self.nnz} stored elements and shape {self.shape}>")

    def __str__(self):
        values, *coordinates = self._entries()
        line = lambda at: f"  {tuple(int(axis[at]) for axis in coordinates[-self.ndim :])}\t{values[at]}"
        numbers = range(len(values))
        if len(values) <= _MOST_PRINTED:
            lines = list(map(line, numbers))
        else:
            lines = [*map(line, numbers[: _MOST_PRINTED // 2]), "  :\t:", *map(line, numbers[-_MOST_PRINTED // 2 :])]
        return "\n".join([repr(self), "  Coords\tValues", *lines]) if lines else repr(self)

    def __len__(self):
        raise TypeError("sparse array length is ambiguous; use nnz or shape[0]")

    def __bool__(self):
        if self.shape != (1, 1):
            raise ValueError("The truth value of an array with more than one element is ambiguous.")
        return self.nnz != 0

    def __array_function__(self, name, first, *args, **keywords):
        """NumPy's functions that it takes over, when they refuse it."""
        if first is self and name in _AS_METHODS:
            return getattr(self, _AS_METHODS[name])(*args, **keywords)
        if first is self and name in _KEEPING_ZERO and not args:
            return self._summed()._mapped(getattr(np, name))
        if first is self and name in ("real", "imag"):
            return getattr(self, name)
        raise TypeError(f"np.{name} cannot take a sparse matrix; use its own methods and operators, or toarray()")

    def __iter__(self):
        rows = self if self.format == "lil" else self.tocsr()
        for row in range(self.shape[0]):
            yield rows[row]

    def asformat(self, format, copy=False):
        """The matrix in the format `'csr'`, `'csc'`, `'coo'` or `'lil'`."""
        if format is None or format == self.format:
            return self.copy() if copy else self
        values, rows, columns = self._entries()
        result = self._like(format, values.copy() if copy else values, rows, columns)
        result._keep_width(columns)
        return result

    def tocsr(self, copy=False):
        """The matrix in compressed rows. Entries that coincide are added up."""
        return self.asformat("csr", copy)

    def tocsc(self, copy=False):
        """The matrix in compressed columns."""
        return self.asformat("csc", copy)

    def tocoo(self, copy=False):
        """The matrix as a list of coordinates."""
        return self.asformat("coo", True if self.format != "coo" else copy)

    def tolil(self, copy=False):
        """The matrix as a list for each row."""
        return self.asformat("lil", copy)

    def toarray(self, order=None, out=None):
        """The matrix as an `ndarray`, with all its zeros."""
        refuse("toarray", out=out)
        values, rows, columns = self._entries()
        dense = np.zeros(self._plane, self.dtype, order or ("F" if self.format == "csc" else "C"))
        np.add.at(dense, (rows, columns), values)
        return dense if self.ndim == 2 else dense[0]

    def todense(self, order=None, out=None):
        """`toarray`, but an `np.matrix` for a sparse matrix."""
        return self._dense(self.toarray(order, out))

    def copy(self):
        """A copy that shares nothing."""
        return self._mapped(np.copy)

    def astype(self, dtype, casting="unsafe", copy=True):
        """The matrix in another dtype."""
        if self.dtype == _checked_dtype(np.dtype(dtype)):
            return self.copy() if copy else self
        return self._summed()._mapped(lambda values: values.astype(dtype, casting=casting))

    def _summed(self):
        return self._canonical().asformat(self.format)

    def transpose(self, axes=None, copy=False):
        """The transpose, which shares the values unless `copy` is set."""
        if axes is not None and tuple(axes) != (1, 0):
            raise ValueError("a sparse matrix has only one transpose")
        source = self.copy() if copy else self
        return source if self.ndim == 1 else source._transposed()

    def _transposed(self):
        values, rows, columns = self._entries()
        return self._like(self.format, values, columns, rows, self.shape[::-1])

    def reshape(self, *shape, order="C", copy=False):
        """The same elements in another shape, one of whose lengths may be -1."""
        shape = np.ravel(shape).tolist()
        size = math.prod(self.shape)
        shape = [size // max(-math.prod(shape), 1) if length == -1 else length for length in shape]
        if math.prod(shape) != size:
            raise ValueError(f"cannot reshape array of size {size} into shape {tuple(shape)}")
        values, *coordinates = self._entries()
        flat = np.ravel_multi_index(coordinates, self._plane, order=order)
        rows, columns = np.unravel_index(flat, (1, *shape)[-2:], order)
        return self._like("lil" if self.format == "lil" else "coo", values.copy(), rows, columns, shape)

    def nonzero(self):
        """The indices of the entries that are not zero."""
        values, *coordinates = (self.tocsr() if self.format == "csc" else self)._entries()
        return tuple(axis[values != 0] for axis in coordinates[-self.ndim :])

    def count_nonzero(self, axis=None):
        """How many elements are not zero, in all or along an axis."""
        values, rows, columns = self._canonical()._entries()
        if axis is None or self.ndim == 1:
            return np.intp(np.count_nonzero(values))
        axis = self._checked_axis(axis)
        return np.bincount((columns, rows)[axis][values != 0], minlength=self.shape[1 - axis])

    def eliminate_zeros(self):
        """Drops the entries that are zero."""
        values, rows, columns = self._entries()
        is_kept = worth_storing(values)
        self._hold(values[is_kept], rows[is_kept], columns[is_kept])

    def sum_duplicates(self):
        """Adds up the entries that coincide, and sorts them all."""
        self._become(self._canonical())

    def _diagonal_span(self, k):
        """The first row of a diagonal, and its length."""
        if self.ndim != 2:
            raise ValueError("a diagonal needs two axes")
        return max(-k, 0), max(min(self.shape[0] + min(k, 0), self.shape[1] - max(k, 0)), 0)

    def diagonal(self, k=0):
        """The diagonal that is `k` above the main one."""
        first, length = self._diagonal_span(k)
        values, rows, columns = self._entries()
        on_it = np.flatnonzero(columns - rows == k)
        diagonal = np.zeros(length, self.dtype)
        np.add.at(diagonal, rows[on_it] - first, values[on_it])
        return diagonal

    def trace(self, offset=0):
        """The sum of a diagonal."""
        return self.diagonal(offset).sum()

    def setdiag(self, values, k=0):
        """Sets a diagonal to a number, or its start to some values."""
        first, length = self._diagonal_span(k)
        if length == 0 and k != 0:
            raise ValueError("k exceeds array dimensions")
        values = np.broadcast_to(values, length) if np.ndim(values) == 0 else np.asarray(values)[:length]
        rows = first + np.arange(len(values))
        self._assign(rows, rows + k, values.astype(self.dtype))

    def _checked_axis(self, axis):
        """That of the plane, or None for all."""
        if axis is not None and operator.index(axis) not in range(-self.ndim, self.ndim):
            raise ValueError("axis out of range")
        return None if axis is None or self.ndim == 1 else axis % 2

    def sum(self, axis=None, dtype=None, out=None):
        """The sum of all elements, or the dense sums along an axis."""
        refuse("sum", out=out)
        axis = self._checked_axis(axis)
        if axis is None:
            return (self._entries()[0] if self.format == "lil" else self.data).sum(dtype=dtype)
        ones = np.ones(self.shape[axis], np.zeros(0, self.dtype).sum().dtype)
        totals = self._times_dense(ones, axis == 0).astype(dtype or ones.dtype, copy=False)
        return np.asmatrix(np.expand_dims(totals, axis)) if self._is_matrix else totals

    def mean(self, axis=None, dtype=None, out=None):
        """The mean of all elements, or the dense means along an axis. The zeros count."""
        count = math.prod(self.shape) if self._checked_axis(axis) is None else self.shape[axis]
        means = self.sum(axis, out=out) / count
        return means if dtype is None else means.astype(dtype)

    def _extreme(self, combine, axis, out):
        refuse(combine.__name__[:3], out=out)
        axis = self._checked_axis(axis)
        count = math.prod(self.shape) if axis is None else self.shape[axis]
        if count == 0:
            raise ValueError("zero-size array to reduction operation")
        if axis is None:
            values = self._canonical().data
            return combine.reduce(values) if len(values) == count else combine.reduce(values, initial=0)
        lines = (self.tocsr() if axis else self.tocsc())._in_order()
        counts = np.diff(lines.indptr)
        places = np.flatnonzero(counts)
        values = combine.reduceat(lines.data, lines.indptr[places]) if len(places) else lines.data
        values = np.where(counts[places] < count, combine(values, self.dtype.type(0)), values)
        is_kept = worth_storing(values)
        line = self._like("coo", values[is_kept], 0 * places[is_kept], places[is_kept], (1, len(counts)))
        return line.reshape(-1) if not self._is_matrix else line.T if axis else line

    def max(self, axis=None, out=None):
        """The greatest element, or the sparse greatest along an axis. The zeros count."""
        return self._extreme(np.maximum, axis, out)

    def min(self, axis=None, out=None):
        """The least element, or the sparse least along an axis. The zeros count."""
        return self._extreme(np.minimum, axis, out)

    def __getitem__(self, key):
        if type(key) is tuple and len(key) == 2 == len(self._shape):
            row, column = key
            if isinstance(row, _INTEGERS) and isinstance(column, _INTEGERS):
                return self._element(row, column)
        chosen = Selection(key, self.shape)
        if not chosen.shape:
            return self._element(chosen.rows[0], chosen.columns[0])
        if chosen.is_block:
            block = self._block(chosen.rows, chosen.columns)
        else:
            values = self._canonical()._elements(chosen.rows, chosen.columns).reshape(chosen.shape)
            if values.ndim == 1 and self.format in ("csr", "csc"):
                return self._dense(values)
            block = sparse_class("csr", self._is_matrix)(np.atleast_2d(values))
        return block.asformat(self.format) if self._is_matrix or len(chosen.shape) == 2 else block.reshape(-1)

    def __setitem__(self, key, value):
        if type(key) is tuple and len(key) == 2 == len(self._shape) and isinstance(value, _NUMBERS):
            row, column = key
            if isinstance(row, _INTEGERS) and isinstance(column, _INTEGERS):
                return self._set_element(row, column, value)
        chosen = Selection(key, self.shape)
        shape = (len(chosen.rows), len(chosen.columns)) if chosen.is_block else chosen.shape
        if chosen.is_block and self.format == "lil" and is_scalar(value) and not worth_storing(np.asarray(value)):
            return self._clear(chosen.rows, chosen.columns)
        if isinstance(value, Sparse) and chosen.is_block and value._plane == shape:
            values, rows, columns = value._canonical()._entries()
            self._clear(chosen.rows, chosen.columns)
            rows, columns = as_indices(chosen.rows)[rows], as_indices(chosen.columns)[columns]
            return self._assign(rows, columns, values.astype(self.dtype))
        values = np.asarray(value.toarray() if isinstance(value, Sparse) else value).astype(self.dtype)
        if values.squeeze().shape != tuple(length for length in shape if length != 1):
            values = np.broadcast_to(values, shape)
        self._assign(*chosen.points(), values.ravel())
