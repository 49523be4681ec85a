"""A sparse matrix as the coordinates of its entries."""
import numpy as np
from scipy.sparse._support import Sparse, index_dtype


class Coordinates(Sparse):
    """Entry `k` has the value `data[k]`, at `row[k]` and `col[k]`. Entries that coincide add up."""

    _index_names = "row", "col"

    def _hold(self, values, rows, columns):
        dtype = index_dtype(*self._plane)
        self.data = values
        self.row = rows.astype(dtype)
        self.col = columns.astype(dtype)

    def _entries(self):
        return self.data, self.row, self.col

    def _mapped(self, function):
        return self._like("coo", function(self.data), self.row, self.col)

    @property
    def dtype(self):
        """That of the values."""
        return self.data.dtype

    @property
    def nnz(self):
        """The number of entries, even those that are zero or coincide."""
        return len(self.data)

    @property
    def coords(self):
        """The entries' indices along each axis."""
        return (self.row, self.col)[-self.ndim :]

    def _times_dense(self, dense, is_transposed):
        """The products for a vector are added up as they come, so that nothing needs sorting."""
        rows, columns = (self.col, self.row) if is_transposed else (self.row, self.col)
        height, width = self._plane[::-1] if is_transposed else self._plane
        if dense.ndim > 1 or len(dense) != width or np.promote_types(self.dtype, dense.dtype).kind != "f":
            return self.tocsr()._times_dense(dense, is_transposed)
        totals = np.zeros(height)
        np.add.at(totals, rows, self.data * dense[columns])
        return totals

    def _element(self, row, column):
        return self.tocsr()._element(row, column)

    def _block(self, rows, columns):
        return self.tocsr()._block(rows, columns)

    def _through_rows(self, change, *args):
        rows = self.tocsr()
        getattr(rows, change)(*args)
        self._become(rows)

    def _set_element(self, row, column, value):
        self._through_rows("_set_element", row, column, value)

    def _assign(self, rows, columns, values):
        self._through_rows("_assign", rows, columns, values)

    def _clear(self, rows, columns):
        self._through_rows("_clear", rows, columns)
