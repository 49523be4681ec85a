"""Sparse arrays and matrices, in four formats.

Each is made from a dense array, another sparse one, a shape, or `(data, (row, col))`. The compressed ones also take
`(data, indices, indptr)`.
"""
import numpy as np
from scipy.sparse._support import Compressed, Coordinates, Lists, Sparse


class SparseEfficiencyWarning(Warning):
    """Arr never gives it, but scripts silence it."""


class sparray:
    """A base of the sparse arrays, whose `*` and `**` go element by element."""

    _is_matrix = False


class spmatrix:
    """A base of the sparse matrices, whose `*` and `**` are a matrix's, and whose results keep both axes."""

    _is_matrix = True

    def getrow(self, i):
        """One row, compressed."""
        return self.tocsr()[i, :]

    def getcol(self, j):
        """One column."""
        return self._compressed()[:, j]

    def getnnz(self, axis=None):
        """The number of entries, in all or along an axis."""
        axis = self._checked_axis(axis)
        return self.nnz if axis is None else np.bincount(self._entries()[2 - axis], minlength=self.shape[1 - axis])


class _Csr(Compressed):
    format = "csr"


class _Csc(Compressed):
    format = "csc"


class _Coo(Coordinates):
    format = "coo"


class _Lil(Lists):
    format = "lil"


class csr_array(sparray, _Csr):
    """Compressed rows, for products and slices. Row `i` has `data[indptr[i]:indptr[i + 1]]` at those `indices`.

    >>> from scipy import sparse; sparse.csr_array([[0, 2], [3, 0]]) @ [1, 10]
    array([20,  3])
    """


class csc_array(sparray, _Csc):
    """Compressed columns: `csr_array` with the axes exchanged.

    >>> from scipy import sparse; sparse.csc_array([[0, 2], [3, 0]]).data
    array([3, 2])
    """


class coo_array(sparray, _Coo):
    """The values `data` at the places `row` and `col`, for assembly. Entries that coincide add up.

    >>> from scipy import sparse; sparse.coo_array(([1, 2], ([0, 0], [1, 1]))).toarray()
    array([[0, 3]])
    """


class lil_array(sparray, _Lil):
    """For each row, a list of columns in `rows` and one of values in `data`, for setting elements one by one.

    >>> from scipy import sparse; a = sparse.lil_array((2, 3)); a[1, 2] = 5; a.rows[1], a.data[1]
    ([2], [5.0])
    """


class csr_matrix(spmatrix, _Csr):
    """`csr_array` as an `spmatrix`.

    >>> from scipy.sparse import csr_matrix; (csr_matrix([[1, 2]]) * [3, 4]).tolist()
    [11]
    """


class csc_matrix(spmatrix, _Csc):
    """`csc_array` as an `spmatrix`.

    >>> from scipy.sparse import csc_matrix; (csc_matrix([[1, 2]]) * [3, 4]).tolist()
    [11]
    """


class coo_matrix(spmatrix, _Coo):
    """`coo_array` as an `spmatrix`.

    >>> from scipy.sparse import coo_matrix; (coo_matrix([[1, 2]]) * [3, 4]).tolist()
    [11]
    """


class lil_matrix(spmatrix, _Lil):
    """`lil_array` as an `spmatrix`.

    >>> from scipy.sparse import lil_matrix; (lil_matrix([[1, 2]]) * [3, 4]).tolist()
    [11]
    """


def issparse(x):
    """Whether it is a sparse array or matrix.

    >>> from scipy import sparse; sparse.issparse(sparse.eye(2)), sparse.issparse(eye(2))
    (True, False)
    """
    return isinstance(x, Sparse)


def isspmatrix(x):
    """Whether it is a sparse matrix, and no sparse array.

    >>> from scipy import sparse; sparse.isspmatrix(sparse.eye(2)), sparse.isspmatrix(sparse.eye_array(2))
    (True, False)
    """
    return isinstance(x, spmatrix)
