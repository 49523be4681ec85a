"""Sparse systems by LU factors, which native code finds by the multifrontal method."""
import functools
import warnings

import numpy as np
from numpy import _gradient
from scipy import _sparse
from scipy._support import choose, refuse
from scipy.sparse import csr_array, hstack, issparse


class MatrixRankWarning(UserWarning):
    """`spsolve` met a singular matrix."""


def _matched_rows(pointers, columns):
    """For each column a different row that has an entry in it, or None if there is no such choice.

    It searches depth first for augmenting paths, and looks ahead for free columns (Duff, ACM TOMS 7, 1981).
    """
    n = len(pointers) - 1
    owners, visitors = np.full(n, -1), np.full(n, -1)
    unseen, tried = pointers[:-1].copy(), np.zeros(n, int)
    path, taken = np.zeros(n, int), np.zeros(n, int)
    for start in range(n):
        depth, free = 0, -1
        path[0], tried[0] = start, pointers[start]
        while free < 0:
            row = path[depth]
            while unseen[row] < pointers[row + 1] and free < 0:
                if owners[columns[unseen[row]]] < 0:
                    free = columns[unseen[row]]
                unseen[row] += 1
            while free < 0 and tried[depth] < pointers[row + 1] and visitors[columns[tried[depth]]] == start:
                tried[depth] += 1
            if free >= 0:
                taken[depth] = free
            elif tried[depth] < pointers[row + 1]:
                column = taken[depth] = columns[tried[depth]]
                visitors[column] = start
                depth += 1
                path[depth], tried[depth] = owners[column], pointers[owners[column]]
            elif depth == 0:
                return None
            else:
                depth -= 1
        for step in range(depth + 1):
            owners[taken[step]] = path[step]
    return owners


def _needs_matching(A):
    """Whether the diagonal has gaps that the factors, which expect a symmetric pattern, would be slow to work round."""
    if np.count_nonzero(A.indices == A._lines()) == A.shape[0]:
        return False
    marks = A._mapped(lambda values: np.ones(len(values), bool))
    return marks.multiply(marks.T).nnz < 0.7 * A.nnz


class SuperLU:
    """The factors of a square sparse matrix, as `splu` gives them.

    >>> from scipy.sparse import eye; from scipy.sparse.linalg import splu
    >>> splu(2 * eye(2, format='csc')).solve(np.ones(2))
    array([0.5, 0.5])
    """

    def __init__(self, A):
        A = A._canonical() if issparse(A) else csr_array(np.asarray(A))
        if A.ndim != 2 or A.shape[0] != A.shape[1]:
            raise ValueError(f"matrix must be square (has shape {A.shape})")
        self.shape = A.shape
        self._dtype = np.promote_types(A.dtype, np.float32)
        self._matrix = A._mapped(lambda values: values.astype(np.promote_types(A.dtype, float)))
        # Compressed columns are the compressed rows of the transpose, so that is what is factored.
        self._is_transposed = A.format == "csc"
        rows = self._matrix.T if self._is_transposed else self._matrix
        self._rows = rows._rebuilt(_gradient.untraced(rows.data), rows.indices, rows.indptr)._without_zeros()
        self._order = None
        if _needs_matching(self._rows):
            largest_first = np.lexsort((-abs(self._rows.data), self._rows._lines()))
            self._order = _matched_rows(self._rows.indptr.astype(int), self._rows.indices[largest_first].astype(int))
            if self._order is None:
                raise np.linalg.LinAlgError
            self._rows = self._rows[self._order]
        self._factors, self._needs_refining = _sparse.factor(self._rows._parts())
        if self._factors is None:
            raise np.linalg.LinAlgError

    def _plain_solution(self, b, is_transposed):
        if b.dtype.kind == "c" and self._dtype.kind != "c":
            return self._plain_solution(b.real, is_transposed) + 1j * self._plain_solution(b.imag, is_transposed)
        is_transposed = is_transposed != self._is_transposed
        if self._order is not None and not is_transposed:
            b = b[self._order]
        x = _sparse.solve(self._factors, b.T, is_transposed).T
        if self._needs_refining and np.isfinite(x).all():
            x += _sparse.solve(self._factors, (b - self._rows._times_dense(x, is_transposed)).T, is_transposed).T
        if self._order is not None and is_transposed:
            x[self._order] = x.copy()
        return x

    def _solution(self, b, is_transposed):
        if b.ndim not in (1, 2) or len(b) != self.shape[0]:
            raise ValueError(f"matrix - rhs dimension mismatch ({self.shape} - {b.shape})")
        values = self._matrix.data
        if not _gradient.is_traced(b) and not _gradient.is_traced(values):
            return self._plain_solution(b, is_transposed)
        return _solution_with_rule(self, is_transposed, values, b.astype(np.result_type(b, values)))

    def solve(self, rhs, trans="N"):
        """The solution for a vector or each column. `trans` is `'T'` for the transpose, or `'H'` for its conjugate."""
        is_transposed = choose("trans", trans, {"N": False, "T": True, "H": True})
        rhs = np.asarray(rhs)
        if rhs.dtype.kind == "c" and self._dtype.kind != "c":
            raise TypeError("the factors of a real matrix cannot solve for a complex right side")
        x = self._solution(rhs.conj(), True).conj() if trans == "H" else self._solution(rhs, is_transposed)
        return x.astype(self._dtype, copy=False)


@functools.partial(custom_vjp, nondiff_argnums=(0, 1))
def _solution_with_rule(factors, is_transposed, values, b):
    return factors._plain_solution(b, is_transposed)


def _forward(factors, is_transposed, values, b):
    x = _solution_with_rule(factors, is_transposed, values, b)
    return x, (values, x)


def _backward(factors, is_transposed, saved, g):
    values, x = saved
    adjoint = _solution_with_rule(factors, not is_transposed, values, g)
    _, rows, columns = factors._matrix._entries()
    products = adjoint[columns] * x[rows] if is_transposed else adjoint[rows] * x[columns]
    by_values = -products.sum(tuple(range(1, x.ndim)))
    return by_values if values.dtype.kind == "c" else by_values.real, adjoint


_solution_with_rule.defvjp(_forward, _backward)


def _check_ordering(permc_spec):
    """Arr chooses its own order, which changes only the rounding."""
    choose("permc_spec", permc_spec, dict.fromkeys([None, "NATURAL", "MMD_ATA", "MMD_AT_PLUS_A", "COLAMD"]))


def splu(A, permc_spec=None, diag_pivot_thresh=None, relax=None, panel_size=None, options=None):
    """The LU factors of a square matrix, whose `solve` is quick for each new right side. A singular one is an error.

    >>> from scipy import sparse; sparse.linalg.splu(sparse.diags([2.0, 4.0])).solve(ones(2))
    array([0.5 , 0.25])
    """
    _check_ordering(permc_spec)
    refuse("splu", diag_pivot_thresh=diag_pivot_thresh, relax=relax, panel_size=panel_size, options=options)
    try:
        return SuperLU(A)
    except np.linalg.LinAlgError:
        raise RuntimeError("Factor is exactly singular") from None


def factorized(A):
    """The `solve` of `splu`.

    >>> from scipy import sparse; sparse.linalg.factorized(sparse.diags([2.0, 4.0]))(ones(2))
    array([0.5 , 0.25])
    """
    return splu(A).solve


def spsolve(A, b, permc_spec=None, use_umfpack=True):
    """The `x` for which `A @ x = b`. It is sparse if `b` is a sparse matrix. A singular `A` gives a warning and NaN.

    >>> from scipy import sparse; sparse.linalg.spsolve(sparse.diags([2.0, 4.0]), [1, 1])
    array([0.5 , 0.25])
    """
    _check_ordering(permc_spec)
    A = A if issparse(A) else csr_array(np.asarray(A))
    b = b if issparse(b) else np.asarray(b)
    if b.shape[1:] in ((), (1,)):
        b = (b.toarray() if issparse(b) else b).ravel()
    dtype = np.result_type(A.dtype, b.dtype, np.float32)
    try:
        factors = SuperLU(A)
    except np.linalg.LinAlgError:
        warnings.warn("Matrix is exactly singular", MatrixRankWarning, stacklevel=2)
        return np.full(b.shape, np.nan, dtype)
    solution = lambda b: factors._solution(b, False).astype(dtype, copy=False)
    if not issparse(b):
        return solution(b)
    b = b.tocsc()
    width = max(2**20 // max(b.shape[0], 1), 1)
    parts = [type(b)(solution(b[:, first : first + width].toarray())) for first in range(0, b.shape[1], width)]
    return hstack(parts, A.format if A.format == "csr" else "csc")
