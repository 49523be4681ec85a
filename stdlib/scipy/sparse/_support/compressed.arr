"""Compressed rows and columns. A *line* is whichever of the two `indptr` points to."""
import numpy as np
from numpy import _gradient
from scipy import _sparse
from scipy.sparse._support import Sparse, as_indices, checked_index, index_dtype, pointers_from, spans, sparse_class
from scipy.sparse._support import worth_storing


def _marks(values):
    return np.ones(len(values), bool)


class Compressed(Sparse):
    """Line `i` has the values `data[indptr[i]:indptr[i + 1]]`, at those `indices`."""

    _index_names = "indices", "indptr"

    def _oriented(self, first, second):
        """Takes what is said of rows and columns to what is said of lines and indices, and back."""
        return (first, second) if self.format == "csr" else (second, first)

    def _set_parts(self, values, indices, pointers):
        dtype = index_dtype(*self._plane, len(indices))
        self.data = values
        self.indices = indices.astype(dtype, copy=False)
        self.indptr = pointers.astype(dtype, copy=False)

    def _parts(self):
        """As native code takes them."""
        return self.data, self.indices, self.indptr, self._plane[self.format == "csr"]

    def _rebuilt(self, values, indices, pointers, shape=None, kind=None):
        kind = kind or type(self)
        result = kind.__new__(kind)
        result._set_shape(self.shape if shape is None else shape)
        result._set_parts(values, indices, pointers)
        return result

    def _from_parts(self, parts, shape, dtype, copy):
        if len(parts) != 3:
            return super()._from_parts(parts, shape, dtype, copy)
        values = np.array(parts[0], dtype, copy=copy or None)
        indices, pointers = [np.array(part, copy=copy or None) for part in parts[1:]]
        if shape is None and indices.size == 0:
            raise ValueError("unable to infer matrix dimensions")
        self._set_shape(self._oriented(len(pointers) - 1, int(indices.max()) + 1) if shape is None else shape)
        if pointers.shape != (self._oriented(*self._plane)[0] + 1,) or values.shape != indices.shape:
            raise ValueError("indptr needs one more element than there are lines, and data as many as indices")
        count = int(pointers[-1])
        self.data, self.indices, self.indptr = values[:count], indices[:count].astype(int), pointers.astype(int)
        # The indices are checked while they are wide, so that none can wrap around into the matrix.
        _sparse.is_canonical(self._parts())
        self._set_parts(self.data, indices[:count], pointers)
        self._keep_width(indices)

    def _hold(self, values, rows, columns):
        dtype = index_dtype(*self._plane, len(values))
        lines, indices = self._oriented(rows.astype(dtype, copy=False), columns.astype(dtype, copy=False))
        is_traced = _gradient.is_traced(values)
        plain = np.zeros(len(values)) if is_traced else values
        sums, *pattern = _sparse.assemble(plain, lines, indices, *self._oriented(*self._plane))
        self._set_parts(sums.astype(values.dtype, copy=False), *pattern)
        if is_traced:
            np.add.at(self.data, self._search(rows, columns)[0], values)

    def _lines(self):
        """That of each entry."""
        return _sparse.rows_of_entries(self._parts())

    def _entries(self):
        return self.data, *self._oriented(self._lines(), self.indices)

    def _mapped(self, function):
        return self._rebuilt(function(self.data), self.indices.copy(), self.indptr.copy())

    def _in_order(self):
        return self if _sparse.is_canonical(self._parts()) else self._like(self.format, *self._entries())

    def _keeping(self, is_kept):
        """The parts that are left of these entries."""
        kept = np.flatnonzero(is_kept)
        return self.data[kept], self.indices[kept], pointers_from(is_kept)[self.indptr]

    def _without_zeros(self):
        is_kept = worth_storing(self.data)
        return self if is_kept.all() else self._rebuilt(*self._keeping(is_kept))

    def _transposed(self):
        kind = sparse_class("csc" if self.format == "csr" else "csr", self._is_matrix)
        return self._rebuilt(self.data, self.indices, self.indptr, self.shape[::-1], kind)

    @property
    def dtype(self):
        """That of the values."""
        return self.data.dtype

    @property
    def nnz(self):
        """The number of entries, even those that are zero."""
        return int(self.indptr[-1])

    def eliminate_zeros(self):
        """Drops the entries that are zero."""
        self._become(self._without_zeros())

    def sort_indices(self):
        """Sorts the entries of each line."""
        if not _sparse.is_canonical(self._parts()):
            order = np.lexsort((self.indices, self._lines()))
            self._set_parts(self.data[order], self.indices[order], self.indptr)

    def _times_dense(self, dense, is_transposed):
        return _sparse.times_dense(self._parts(), dense, is_transposed != (self.format == "csc"))

    def _times_sparse(self, other):
        """In compressed columns, it is the product of the transposes in the other order."""
        shape = self.shape[0], other.shape[1]
        left, right = self._oriented(self, other.asformat(self.format))
        if _gradient.is_traced(left.data) or _gradient.is_traced(right.data):
            counts = np.diff(right.indptr)[left.indices]
            met = spans(right.indptr[left.indices], counts)
            coordinates = self._oriented(np.repeat(left._lines(), counts), right.indices[met])
            return self._like(self.format, np.repeat(left.data, counts) * right.data[met], *coordinates, shape)
        values, *pattern = _sparse.times_sparse(left._parts(), right._parts())
        return self._rebuilt(values.astype(np.promote_types(self.dtype, other.dtype), copy=False), *pattern, shape)

    def _moved(self, move):
        """The parts that a native function makes by moving entries and adding zeros. Traced values go by number."""
        values, *pattern = self._parts()
        if not _gradient.is_traced(values):
            moved, *pattern = move((values, *pattern))
            return moved.astype(self.dtype, copy=False), *pattern
        numbers, *pattern = move((np.arange(1, len(values) + 1), *pattern))
        return np.insert(values, 0, 0)[numbers], *pattern

    def _merged(self, other, ufunc):
        """An elementwise function that keeps zeros, of two matrices that are in order and in one format."""
        dtype = np.promote_types(self.dtype, other.dtype)
        is_plain = not _gradient.is_traced(self.data) and not _gradient.is_traced(other.data)
        if is_plain and ufunc in (np.add, np.subtract, np.multiply) and dtype.itemsize >= 8:
            values, *pattern = _sparse.merged(self._parts(), other._parts(), ufunc.__name__)
            return self._rebuilt(values.astype(dtype, copy=False), *pattern)
        beside = lambda matrix: lambda parts: _sparse.merged(parts, matrix._mapped(_marks)._parts(), "first")
        (own, *pattern), (others, *_) = self._moved(beside(other)), other._moved(beside(self))
        return self._rebuilt(ufunc(own, others), *pattern)._without_zeros()

    def _places_of(self, row, column):
        """Those of the entries of one element."""
        line, index = self._oriented(checked_index(row, self._plane[0]), checked_index(column, self._plane[1]))
        start = self.indptr[line]
        return start + np.flatnonzero(self.indices[start : self.indptr[line + 1]] == index)

    def _element(self, row, column):
        return self.data[self._places_of(row, column)].sum(dtype=self.dtype)

    def _set_element(self, row, column, value):
        places = self._places_of(row, column)
        if len(places) == 1:
            self.data[places[0]] = value
        else:
            self._assign(np.array([row % self._plane[0]]), np.array([column % self._plane[1]]), np.array([value]))

    def _search(self, rows, columns):
        """Where each element is, or would be put, in a matrix that is in order, and whether it is there."""
        lines, indices = self._oriented(rows, columns)
        low, end = self.indptr[lines].astype(int), self.indptr[lines + 1]
        if self.nnz == 0:
            return low, np.zeros(len(low), bool)
        for power in reversed(range(int((end - low).max(initial=0)).bit_length())):
            next_low = low + (1 << power)
            low = np.where((next_low <= end) & (self.indices.take(next_low - 1, mode="clip") < indices), next_low, low)
        return low, (low < end) & (self.indices.take(low, mode="clip") == indices)

    def _elements(self, rows, columns):
        places, is_there = self._search(rows, columns)
        values = np.zeros(len(places), self.dtype)
        values[is_there] = self.data[places[is_there]]
        return values

    def _assign(self, rows, columns, values):
        if not _sparse.is_canonical(self._parts()):
            self.sum_duplicates()
        places, is_there = self._search(rows, columns)
        if not is_there.all():
            added = self._like(self.format, _marks(rows), rows, columns)
            self._set_parts(*self._moved(lambda parts: _sparse.merged(parts, added._parts(), "first")))
            places, _ = self._search(rows, columns)
        self.data[places] = values

    def _clear(self, rows, columns):
        numbered = self._rebuilt(np.arange(self.nnz), self.indices, self.indptr)
        self.data[numbered._block(rows, columns).data] = 0

    def _block(self, rows, columns):
        lines, picks = self._oriented(rows, columns)
        lines = as_indices(lines)
        shape = len(rows), len(columns)
        width = self._oriented(*self._plane)[1]
        if self.dtype not in (float, int, complex) and 0 < 8 * len(lines) < len(self.indptr):
            # Native code widens all the values that it is given, so a few lines are taken out first.
            counts = self.indptr[lines + 1] - self.indptr[lines]
            chosen = spans(self.indptr[lines], counts)
            parts = self.data[chosen], self.indices[chosen], pointers_from(counts)
            few = self._rebuilt(*parts, self._oriented(len(lines), width))
            return few._block(*self._oriented(range(len(lines)), picks))
        if isinstance(picks, range) and picks.step == 1:
            parts = self._moved(lambda parts: _sparse.block(parts, lines, picks.start, picks.stop, None))
            return self._rebuilt(*parts, shape)
        picks = as_indices(picks)
        numbers = np.full(width, -1, self.indices.dtype)
        numbers[picks] = np.arange(len(picks))
        some = self._rebuilt(*self._moved(lambda parts: _sparse.block(parts, lines, 0, 0, numbers)), shape)
        firsts = numbers[picks]
        if (firsts == np.arange(len(picks))).all():
            return some
        # What is picked twice is a line of the other format, which can be taken twice.
        crosswise = some.tocsc() if self.format == "csr" else some.tocsr()
        return crosswise._block(*self._oriented(range(len(lines)), firsts)).asformat(self.format)
