"""Matrices with a pattern, and the matrix exponential."""
import math

import numpy as np
from numpy import _gradient


def block_diag(*arrs):
    """The matrix with the given blocks along its diagonal and zeros elsewhere. A vector is one row.

    >>> from scipy.linalg import block_diag; block_diag([[1]], [[2]]).tolist()
    [[1, 0], [0, 2]]
    """
    blocks = [np.atleast_2d(block) for block in arrs or ([],)]
    batch = np.broadcast_shapes(*[block.shape[:-2] for block in blocks])
    sides = sum(block.shape[-2] for block in blocks), sum(block.shape[-1] for block in blocks)
    result, row, column = np.zeros(batch + sides, np.result_type(*blocks)), 0, 0
    for block in blocks:
        rows, columns = block.shape[-2:]
        result[..., row : row + rows, column : column + columns] = block
        row, column = row + rows, column + columns
    return result


def toeplitz(c, r=None):
    """The matrix with constant diagonals whose first column is `c` and first row `r`, by default `conj(c)`.

    >>> from scipy.linalg import toeplitz; toeplitz([1, 2], [1, 3]).tolist()
    [[1, 3], [2, 1]]
    """
    c = np.atleast_1d(c)
    r = c.conj() if r is None else np.atleast_1d(r)
    batch = np.broadcast_shapes(c.shape[:-1], r.shape[:-1])
    rows, columns = c.shape[-1], r.shape[-1]
    parts = [np.broadcast_to(c[..., ::-1], batch + (rows,)), np.broadcast_to(r, batch + (columns,))[..., 1:]]
    return np.concatenate(parts, axis=-1)[..., np.arange(rows)[::-1, None] + np.arange(columns)]


def circulant(c):
    """The matrix whose first column is `c`, and each later one the last rolled down by one.

    >>> from scipy.linalg import circulant; circulant([1, 2, 3]).tolist()
    [[1, 3, 2], [2, 1, 3], [3, 2, 1]]
    """
    c = np.atleast_1d(c)
    places = np.arange(c.shape[-1])
    return c[..., places[:, None] - places]


# The Taylor series of `exp(x) - 1` up to degree 20, in runs of four terms from the highest run down.
_TAYLOR_RUNS = [[1 / math.factorial(first + k) for k in range(4)] for first in (17, 13, 9, 5, 1)]
# Up to this 1-norm, that much of the series is exact to double precision (Al-Mohy and Higham, 2011).
_TAYLOR_REACH = 1.43


def _exponential_less_identity(a):
    """Horner's rule in the fourth power (Paterson and Stockmeyer, 1973)."""
    a2 = a @ a
    a3 = a2 @ a
    a4 = a2 @ a2
    total = None
    for c1, c2, c3, c4 in _TAYLOR_RUNS:
        run = c4 * a4 + c3 * a3 + c2 * a2 + c1 * a
        total = run if total is None else a4 @ total + run
    return total


def _halvings(a):
    """How often each matrix must be halved. Roots of its powers' norms avoid halving a skewed one too often."""
    norm = lambda x: abs(x).sum(axis=-2, keepdims=True).max(axis=-1, keepdims=True, initial=0)
    a2 = a @ a
    a4 = a2 @ a2
    size = np.fmin(norm(a), np.maximum(norm(a4) ** (1 / 4), norm(a4 @ a) ** (1 / 5)))
    return np.where(np.isfinite(size), np.ceil(np.log2(np.maximum(size / _TAYLOR_REACH, 1))), 0)


def _squared(less_identity, times):
    """`less_identity + I`, with each matrix squared so many times.

    A slow rate beside a fast one is a diagonal entry that differs from 1 by less than rounding. So the diagonal is
    kept apart, both as itself and less 1, and each entry goes on from the form that holds more of its digits.
    """
    is_diagonal = np.eye(less_identity.shape[-1], dtype=bool)
    excess = less_identity.diagonal(0, -2, -1)[..., None]
    diagonal = excess + 1
    others = np.where(is_diagonal, 0, less_identity)
    for done in range(int(times.max(initial=0))):
        is_due = done < times
        product = others @ others
        returning = product.diagonal(0, -2, -1)[..., None]
        others = np.where(is_due & ~is_diagonal, product + (diagonal + diagonal.mT) * others, others)
        excess = np.where(is_due, excess * (diagonal + 1) + returning, excess)
        diagonal = np.where(is_due, diagonal * diagonal + returning, diagonal)
        is_near_one = abs(excess) < 0.5
        diagonal = np.where(is_near_one, excess + 1, diagonal)
        excess = np.where(is_near_one, excess, diagonal - 1)
    return np.where(is_diagonal, diagonal, others)


def expm(A):
    """The exponential of each square matrix, by halving, a Taylor series and squaring. A lone number is a 1×1 matrix.

    >>> from scipy.linalg import expm; expm([[0, 1], [0, 0]]).tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """
    shape = np.shape(A)
    if shape in ((), (1,)):
        return np.exp(np.reshape(A, (1, 1)) * np.float64(1))
    if len(shape) == 1 or shape[-1] != shape[-2]:
        raise np.linalg.LinAlgError(f"expected square matrices, not shape {shape}")
    given = np.asarray(A)
    precise = given.astype(np.result_type(given, np.float64), copy=False)
    diagonal = precise.diagonal(0, -2, -1)
    if not _gradient.is_traced(precise) and np.count_nonzero(precise) == np.count_nonzero(diagonal):
        result = np.where(np.eye(shape[-1], dtype=bool), np.exp(diagonal)[..., None], 0)
    else:
        times = _halvings(stop_gradient(precise))
        result = _squared(_exponential_less_identity(precise * 0.5**times), times)
    return result.astype(np.result_type(given, np.float32), copy=False) if given.dtype.kind in "fc" else result
