"""Matrices with a pattern, and the matrix exponential."""
import numpy as np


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


def _pade_coefficients(degree):
    coefficients = [1.0]
    for k in range(degree):
        coefficients.append(coefficients[-1] * (degree - k) / ((2 * degree - k) * (k + 1)))
    return coefficients


_PADE = _pade_coefficients(13)
# Up to this 1-norm, the approximant of degree 13 is exact to double precision.
_PADE_REACH = 5.37


def _pade_exponential(a):
    c, identity = _PADE, np.eye(a.shape[-1])
    a2 = a @ a
    a4 = a2 @ a2
    a6 = a4 @ a2
    odd = a @ (a6 @ (c[13] * a6 + c[11] * a4 + c[9] * a2) + c[7] * a6 + c[5] * a4 + c[3] * a2 + c[1] * identity)
    even = a6 @ (c[12] * a6 + c[10] * a4 + c[8] * a2) + c[6] * a6 + c[4] * a4 + c[2] * a2 + identity
    return np.linalg.solve(even - odd, even + odd)


def _halvings(a):
    """How often each matrix must be halved. Roots of its powers' norms avoid halving a skewed one too often."""
    norm = lambda x: np.linalg.norm(x, 1, (-2, -1), keepdims=True)
    a2 = a @ a
    a4 = a2 @ a2
    size = np.fmin(norm(a), np.maximum(norm(a4) ** (1 / 4), norm(a4 @ a) ** (1 / 5)))
    return np.where(np.isfinite(size), np.ceil(np.log2(np.maximum(size / _PADE_REACH, 1))), 0)


def expm(A):
    """The exponential of each square matrix, by scaling, a Padé approximant and squaring.

    >>> from scipy.linalg import expm; expm([[0, 1], [0, 0]]).round(9).tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """
    a = np.asarray(A)
    if a.size == 1 and a.ndim < 2:
        return np.array([[np.exp(a.item())]])
    if a.ndim < 2 or a.shape[-2] != a.shape[-1]:
        raise np.linalg.LinAlgError(f"expected square matrices, not shape {a.shape}")
    dtype = np.result_type(a, np.float32 if a.dtype.kind in "fc" else np.float64)
    a = a.astype(np.result_type(a, np.float64))
    halvings = _halvings(a)
    result = _pade_exponential(a / 2**halvings)
    for done in range(int(halvings.max(initial=0))):
        result = np.where(done < halvings, result @ result, result)
    return result.astype(dtype)
