"""A sparse matrix as a pair of lists for each row, which is quick to change."""
import itertools
from bisect import bisect_left

import numpy as np
from numpy import _gradient
from scipy.sparse._support import Sparse, as_indices, checked_index, pointers_from, sparse_class


class Lists(Sparse):
    """Row `i` has the values `data[i]`, in the rising columns `rows[i]`."""

    _index_names = ()

    def _hold(self, values, rows, columns):
        compressed = self._like("csr", values, rows, columns)
        values, columns, pointers = compressed.data.tolist(), compressed.indices.tolist(), compressed.indptr.tolist()
        self.dtype = compressed.dtype
        self.rows = [columns[start:end] for start, end in itertools.pairwise(pointers)]
        self.data = [values[start:end] for start, end in itertools.pairwise(pointers)]
        self._number = float if self.dtype == float else lambda value, cast=self.dtype.type: cast(value).item()

    def _some_rows(self, rows, data):
        """Those with these lists, compressed."""
        kind = sparse_class("csr", self._is_matrix)
        result = kind.__new__(kind)
        result._set_shape((len(rows), self.shape[1]))
        values = np.array(list(itertools.chain.from_iterable(data)), self.dtype)
        columns = np.array(list(itertools.chain.from_iterable(rows)), int)
        result._set_parts(values, columns, pointers_from(np.array(list(map(len, rows)), int)))
        return result

    def _compressed(self):
        return self._some_rows(self.rows, self.data)

    def _entries(self):
        return self._compressed()._entries()

    def _mapped(self, function):
        return self._compressed()._mapped(function).tolil()

    def asformat(self, format, copy=False):
        """The matrix in the format `'csr'`, `'csc'`, `'coo'` or `'lil'`."""
        return self._compressed() if format == "csr" else super().asformat(format, copy)

    @property
    def nnz(self):
        """The number of entries."""
        return sum(map(len, self.rows))

    def _times_dense(self, dense, is_transposed):
        return self._compressed()._times_dense(dense, is_transposed)

    def _element(self, row, column):
        columns = self.rows[checked_index(row, self._shape[0])]
        column = checked_index(column, self._shape[1])
        at = bisect_left(columns, column)
        return self.dtype.type(self.data[row][at] if at < len(columns) and columns[at] == column else 0)

    def _set_element(self, row, column, value):
        columns = self.rows[checked_index(row, self._shape[0])]
        column = int(checked_index(column, self._shape[1]))
        value = self._number(value)
        at = bisect_left(columns, column)
        is_there = at < len(columns) and columns[at] == column
        if value == 0 and not _gradient.is_traced(value):
            if is_there:
                del columns[at], self.data[row][at]
        elif is_there:
            self.data[row][at] = value
        else:
            columns.insert(at, column)
            self.data[row].insert(at, value)

    def _assign(self, rows, columns, values):
        for row, column, value in zip(rows.tolist(), columns.tolist(), values.tolist()):
            self._set_element(row, column, value)

    def _clear(self, rows, columns):
        cleared = columns if isinstance(columns, range) else set(columns.tolist())
        for row in as_indices(rows).tolist():
            for column in [column for column in self.rows[row] if column in cleared]:
                self._set_element(row, column, 0)

    def _block(self, rows, columns):
        rows = as_indices(rows).tolist()
        some = self._some_rows([self.rows[row] for row in rows], [self.data[row] for row in rows])
        return some._block(range(len(rows)), columns)
