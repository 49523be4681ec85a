"""SciPy's forms of the decompositions and solvers.

An `overwrite_` argument only permits a change to the input, and none is made.
"""
import numpy as np
from numpy import _gradient, _native
from numpy.linalg._support import pinv_from_svd
from scipy.linalg._support import adjoint, checked, checked_floats, checked_square

LinAlgError = np.linalg.LinAlgError


def _transposed(a, trans):
    """`a`, its transpose or its adjoint, and whether rows and columns were swapped."""
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    return (a, False) if trans in (0, "N") else (a.mT if trans in (1, "T") else adjoint(a), True)


def _assumed(a, assume_a, lower):
    """The matrix that `assume_a` says `a` stands for."""
    if assume_a in (None, "gen", "general", "banded"):
        return a
    if assume_a in ("sym", "symmetric"):
        return np.where(np.tri(a.shape[-1], dtype=bool) == bool(lower), a, a.mT)
    if assume_a in ("her", "hermitian", "pos", "positive definite"):
        full = _native.mirrored(a if lower else adjoint(a))
        if assume_a in ("pos", "positive definite"):
            np.linalg.cholesky(full)
        return full
    n = a.shape[-1]
    bands = {"diagonal": (0, 0), "tridiagonal": (-1, 1), "upper triangular": (0, n), "lower triangular": (-n, 0)}
    if assume_a not in bands:
        raise ValueError(f"assume_a={assume_a!r} names no kind of matrix")
    return np.tril(np.triu(a, bands[assume_a][0]), bands[assume_a][1])


def solve(a, b, lower=False, overwrite_a=False, overwrite_b=False, check_finite=True, assume_a=None, transposed=False):
    """The `x` for which `a @ x` is `b`. `assume_a` names a structure, and only its part of `a` is read.

    >>> from scipy.linalg import solve; solve([[2, 0], [1, 1]], [2, 3])
    array([1., 2.])
    """
    a = _assumed(checked_square(a, check_finite), assume_a, lower)
    return np.linalg.solve(a.mT if transposed else a, np.atleast_1d(checked_floats(b, check_finite)))


def inv(a, overwrite_a=False, check_finite=True, *, assume_a=None, lower=False):
    """The inverse of each matrix.

    >>> from scipy.linalg import inv; inv(diag([2, 4])).diagonal()
    array([0.5 , 0.25])
    """
    return np.linalg.inv(_assumed(checked_square(a, check_finite), assume_a, lower))


def det(a, overwrite_a=False, check_finite=True):
    """The determinant of each matrix, in double precision: the product of its pivots.

    >>> from scipy.linalg import det; det([[2, 0], [1, 4]])
    np.float64(8.0)
    """
    a = checked_square(a, check_finite)
    packed, pivots, _ = np.linalg.lu(a.astype(np.result_type(a, np.float64)))
    diagonal = packed.diagonal(0, -2, -1)
    return np.where(pivots == np.arange(a.shape[-1]), diagonal, -diagonal).prod(axis=-1) + 0


def norm(a, ord=None, axis=None, keepdims=False, check_finite=True):
    """As `np.linalg.norm`, after a check for NaN and infinity.

    >>> from scipy.linalg import norm; norm([3, 4])
    np.float64(5.0)
    """
    a = checked(a, check_finite)
    is_plain = a.size > 0 and a.dtype.char in "fdFD" and axis is None and not keepdims
    if is_plain and a.ndim == 1 and ord in (None, 2):
        largest = float(abs(a).max())
        scale = largest if 0 < largest < 1e-150 or 1e150 < largest < np.inf else 1.0
        return float(np.linalg.norm(a.astype(np.result_type(a, np.float64)) / scale)) * scale
    result = np.linalg.norm(a, ord, axis, keepdims)
    return float(result) if is_plain and a.ndim == 2 and ord in (1, np.inf) else result


def solve_triangular(a, b, trans=0, lower=False, unit_diagonal=False, overwrite_b=False, check_finite=True):
    """Solves the system in the upper or the lower triangle of `a`, or in its transpose or adjoint.

    >>> from scipy.linalg import solve_triangular; solve_triangular([[2, 0], [1, 1]], [2, 3], lower=True)
    array([1., 2.])
    """
    a, is_swapped = _transposed(checked_square(a, check_finite), trans)
    return _native.solve_triangular(a, checked_floats(b, check_finite), bool(lower) != is_swapped, unit_diagonal)


def cholesky(a, lower=False, overwrite_a=False, check_finite=True):
    """The upper, or the lower, Cholesky factor of a positive definite matrix.

    >>> from scipy.linalg import cholesky; cholesky([[4, 2], [2, 2]]).tolist()
    [[2.0, 1.0], [0.0, 1.0]]
    """
    return np.linalg.cholesky(checked_square(a, check_finite), upper=not lower)


def cho_factor(a, lower=False, overwrite_a=False, check_finite=True):
    """The pair that `cho_solve` takes: `a` with its Cholesky factor in one triangle, and `lower`.

    >>> from scipy.linalg import cho_factor; cho_factor([[4.0]])
    (array([[2.]]), False)
    """
    a = checked_square(a, check_finite)
    return cholesky(a, lower, check_finite=False) + (np.triu(a, 1) if lower else np.tril(a, -1)), lower


def cho_solve(c_and_lower, b, overwrite_b=False, check_finite=True):
    """Solves a positive definite system from the result of `cho_factor`.

    >>> from scipy.linalg import cho_solve; cho_solve((diag([2.0, 1.0]), False), [8, 3])
    array([2., 3.])
    """
    c, lower = c_and_lower
    c = checked_square(c, check_finite)
    factor = c if lower else adjoint(c)
    return _solve_in_turn(factor, adjoint(factor), checked_floats(b, check_finite), False, False)


def _solve_in_turn(lower, upper, b, is_lower_unit, is_upper_unit):
    half = _native.solve_triangular(lower, b[:, None] if b.ndim == 1 else b, True, is_lower_unit)
    x = _native.solve_triangular(upper, half, False, is_upper_unit)
    return x[..., 0] if b.ndim == 1 else x


def lu_factor(a, overwrite_a=False, check_finite=True):
    """The pair that `lu_solve` takes: L and U packed in one matrix, and the row swapped in at each step.

    >>> from scipy.linalg import lu_factor; lu_factor([[1, 3], [2, 4]])[0].tolist()
    [[2.0, 4.0], [0.5, 1.0]]
    """
    return np.linalg.lu(checked_floats(a, check_finite))[:2]


def _rows(x, order):
    """The rows of each matrix of `x` in the matching order."""
    if order.ndim == 1:
        return x[..., order, :]
    x, order = np.broadcast_arrays(x, order[..., None])
    return np.take_along_axis(x, order, axis=-2)


def _inverse_order(order):
    inverse = np.empty_like(order)
    np.put_along_axis(inverse, order, np.arange(order.shape[-1]), axis=-1)
    return inverse


def lu_solve(lu_and_piv, b, trans=0, overwrite_b=False, check_finite=True):
    """Solves a system, or its transpose or adjoint, from the result of `lu_factor`.

    >>> from scipy.linalg import lu_solve; lu_solve((diag([2.0, 4.0]), array([0, 1])), [2, 2])
    array([1. , 0.5])
    """
    packed, pivots = lu_and_piv
    (packed, is_swapped), b = _transposed(checked_square(packed, False), trans), checked_floats(b, check_finite)
    sides = b[:, None] if b.ndim == 1 else b
    if sides.shape[-2:-1] != packed.shape[-1:]:
        raise ValueError(f"a right side of shape {b.shape} does not fit factors of shape {packed.shape}")
    order = np.linalg.lu_pivots_to_permutation(pivots, packed.shape[-1])
    if is_swapped:
        x = _rows(_solve_in_turn(packed, packed, sides, False, True), _inverse_order(order))
    else:
        x = _solve_in_turn(packed, packed, _rows(sides, order), True, False)
    return x[..., 0] if b.ndim == 1 else x


def lu(a, permute_l=False, overwrite_a=False, check_finite=True, p_indices=False):
    """Factors `a` as `P @ L @ U`. With `permute_l` it gives `P @ L` and U; with `p_indices`, P as row numbers.

    >>> from scipy.linalg import lu; lu([[1, 3], [2, 4]])[2].tolist()
    [[2.0, 4.0], [0.0, 1.0]]
    """
    a = checked_floats(a, check_finite)
    if a.ndim < 2:
        raise ValueError(f"expected a matrix or a stack of them, not shape {a.shape}")
    packed, _, order = np.linalg.lu(a)
    m, k, rows = a.shape[-2], min(a.shape[-2:]), _inverse_order(order)
    lower, upper = np.tril(packed[..., :k], -1) + np.eye(m, k, dtype=a.dtype), np.triu(packed[..., :k, :])
    if permute_l:
        return _rows(lower, rows), upper
    return rows if p_indices else np.eye(m, dtype=a.real.dtype)[rows], lower, upper


def qr(a, overwrite_a=False, lwork=None, mode="full", pivoting=False, check_finite=True):
    """Factors `a` as `Q @ R`. With `pivoting` it factors `a[:, order]`, and gives that order last.

    >>> from scipy.linalg import qr; qr([[3], [4]], mode='economic')[1]
    array([[-5.]])
    """
    a, order = checked_floats(a, check_finite), ()
    if mode not in ("full", "qr", "r", "economic", "raw"):
        raise ValueError(f"mode must be 'full', 'r', 'economic' or 'raw', not {mode!r}")
    if pivoting:
        if a.ndim != 2:
            raise ValueError(f"pivoting=True takes one matrix, not shape {a.shape}")
        order = (_native.column_order(stop_gradient(a)),)
        a = a[:, order[0]]
    if mode in ("r", "raw"):
        reflectors, scales = np.linalg.qr(a, "raw")
        r = np.triu(reflectors.mT)
        return ((r,) if mode == "r" else ((reflectors.mT, scales), r[..., : scales.shape[-1], :])) + order
    return tuple(np.linalg.qr(a, "reduced" if mode == "economic" else "complete")) + order


def svd(a, full_matrices=True, compute_uv=True, overwrite_a=False, check_finite=True, lapack_driver="gesdd"):
    """Factors `a` as `U @ diag(s) @ Vh`. Both drivers name the same algorithm.

    >>> from scipy.linalg import svd; svd(diag([2, -3]))[1]
    array([3., 2.])
    """
    if lapack_driver not in ("gesdd", "gesvd"):
        raise ValueError(f"lapack_driver must be 'gesdd' or 'gesvd', not {lapack_driver!r}")
    result = np.linalg.svd(checked_floats(a, check_finite), full_matrices, compute_uv)
    return tuple(result) if compute_uv else result


def pinv(a, *, atol=None, rtol=None, return_rank=False, check_finite=True):
    """The pseudo-inverse. Singular values up to `atol` plus `rtol` times the largest count as zero.

    >>> from scipy.linalg import pinv; pinv([[3], [4]])
    array([[0.12, 0.16]])
    """
    a = checked_floats(a, check_finite)
    u, s, vh = np.linalg.svd(a, full_matrices=False)
    atol = 0.0 if atol is None else atol
    rtol = max(u.shape[-2], vh.shape[-1]) * np.finfo(s.dtype).eps if rtol is None else rtol
    if atol < 0 or rtol < 0:
        raise ValueError("atol and rtol cannot be negative")
    is_kept = s > atol + rtol * s[..., :1]
    inverse = pinv_from_svd(a, u, s, vh, is_kept)
    return (inverse, is_kept.sum(axis=-1)) if return_rank else inverse


def _pencil(a, b, left, right, errors):
    """The numerators and the denominators of the eigenvalues, and the wanted eigenvectors."""
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"a and b must have the same size, not shapes {a.shape} and {b.shape}")
    w, *vectors = _native.pencil(np.concatenate(np.broadcast_arrays(a, b), axis=-1), left, right, errors)
    return w[..., 0, :], w[..., 1, :], vectors


def _quotients(alpha, beta):
    is_finite = beta != 0
    divisor = np.where(is_finite, beta, 1)
    return np.where(is_finite, alpha / divisor, np.where(alpha == 0, np.nan, np.inf).astype(beta.dtype))


def eig(
    a,
    b=None,
    left=False,
    right=True,
    overwrite_a=False,
    overwrite_b=False,
    check_finite=True,
    homogeneous_eigvals=False,
    *,
    errors="raise",
):
    """The eigenvalues, always complex, and then the left and the right eigenvectors that are wanted.

    With `b`, it solves `a @ v = w * b @ v`. A singular `b` gives infinite eigenvalues.

    >>> from scipy.linalg import eig; eig([[2, 1], [0, 3]])[0]
    array([2.+0.j, 3.+0.j])
    """
    check_finite = check_finite and errors != "nan"
    a = checked_square(a, check_finite)
    if b is None:
        w, *vectors = _native.eig(a, left, right, errors)
        if homogeneous_eigvals:
            w = np.stack([w, np.ones_like(w)], axis=-2)
    else:
        alpha, beta, vectors = _pencil(a, checked_square(b, check_finite), left, right, errors)
        if homogeneous_eigvals and _gradient.is_traced(alpha):
            raise ValueError("homogeneous eigenvalues have no fixed scale, so they have no derivative")
        w = np.stack([alpha, beta], axis=-2) if homogeneous_eigvals else _quotients(alpha, beta)
    w = w.astype(np.result_type(w, np.complex64))
    return (w, *vectors) if vectors else w


def eigvals(a, b=None, overwrite_a=False, check_finite=True, homogeneous_eigvals=False):
    """The eigenvalues of `eig`.

    >>> from scipy.linalg import eigvals; eigvals([[2, 1], [0, 3]])
    array([2.+0.j, 3.+0.j])
    """
    return eig(a, b, right=False, check_finite=check_finite, homogeneous_eigvals=homogeneous_eigvals)


def _subset(w, by_index, by_value):
    """Which of the ascending eigenvalues are wanted, as an index of the last axis."""
    if by_index is not None and by_value is not None:
        raise ValueError("give subset_by_index or subset_by_value, not both")
    if by_index is not None:
        first, last = by_index
        if not 0 <= first <= last < w.shape[-1]:
            raise ValueError(f"subset_by_index must be two ascending indices below {w.shape[-1]}")
        return slice(first, last + 1)
    if by_value is not None:
        low, high = by_value
        if not low < high or w.ndim != 1:
            raise ValueError("subset_by_value takes two ascending bounds, and one matrix")
        return (low < w) & (w <= high)
    return slice(None)


def eigh(
    a,
    b=None,
    *,
    lower=True,
    eigvals_only=False,
    overwrite_a=False,
    overwrite_b=False,
    type=1,
    check_finite=True,
    subset_by_index=None,
    subset_by_value=None,
    driver=None,
):
    """The ascending eigenvalues and the eigenvectors of a Hermitian matrix.

    With a positive definite `b`, `type` 1, 2 or 3 takes those of `inv(b) @ a`, `a @ b` or `b @ a`.
    All drivers name the same algorithm.

    >>> from scipy.linalg import eigh; eigh([[2, 1], [1, 2]], eigvals_only=True)
    array([1., 3.])
    """
    if driver not in (None, "ev", "evd", "evr", "evx", "gv", "gvd", "gvx"):
        raise ValueError(f"there is no driver {driver!r}")
    a, triangle = checked_square(a, check_finite), "L" if lower else "U"
    if b is not None:
        if type not in (1, 2, 3):
            raise ValueError(f"type must be 1, 2 or 3, not {type!r}")
        a, factor = _assumed(a, "her", lower), cholesky(b, lower, check_finite=check_finite)
        factor = factor if lower else adjoint(factor)
        if type == 1:
            a = _native.solve_triangular(factor, adjoint(_native.solve_triangular(factor, a, True)), True)
        else:
            a = adjoint(factor) @ a @ factor
    w, v = (np.linalg.eigvalsh(a, triangle), None) if eigvals_only else np.linalg.eigh(a, triangle)
    wanted = _subset(w, subset_by_index, subset_by_value)
    if eigvals_only:
        return w[..., wanted]
    v = v[..., wanted]
    if b is not None:
        v = factor @ v if type == 3 else _native.solve_triangular(adjoint(factor), v, False)
    return w[..., wanted], v


def eigvalsh(a, b=None, **options):
    """The eigenvalues of `eigh`, with the same options.

    >>> from scipy.linalg import eigvalsh; eigvalsh([[2, 1], [1, 2]])
    array([1., 3.])
    """
    return eigh(a, b, eigvals_only=True, **options)


def lstsq(a, b, cond=None, overwrite_a=False, overwrite_b=False, check_finite=True, lapack_driver=None):
    """The shortest `x` that brings `a @ x` nearest to `b`, the sums of squares, the rank and the singular values.

    Singular values up to `cond` times the largest count as zero.

    >>> from scipy.linalg import lstsq; lstsq([[1], [1]], [1, 3])[0].round(9)
    array([2.])
    """
    if lapack_driver not in (None, "gelsd", "gelss", "gelsy"):
        raise ValueError(f"there is no driver {lapack_driver!r}")
    a, b = checked_floats(a, check_finite), checked_floats(b, check_finite)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise ValueError(f"expected a matrix and as many rows of b, not shapes {a.shape} and {b.shape}")
    x, squares, rank, s = np.linalg.lstsq(a, b, np.finfo(np.result_type(a, b)).eps if cond is None else cond)
    if lapack_driver == "gelsy":
        return x, squares[:0], int(rank), None
    squares = squares if squares.size else squares.astype(x.dtype)
    return x, squares[0] if b.ndim == 1 and squares.size else squares, int(rank), s


def null_space(A, rcond=None, *, overwrite_a=False, check_finite=True, lapack_driver="gesdd"):
    """Orthonormal columns that `A` takes to zero. Singular values up to `rcond` times the largest count as zero.

    >>> from scipy.linalg import null_space; abs(null_space([[1, 0]])).tolist()
    [[0.0], [1.0]]
    """
    a = checked_floats(A, check_finite)
    _, s, vh = np.linalg.svd(stop_gradient(a), len(a) < a.shape[1])
    rcond = np.finfo(s.dtype).eps * max(a.shape) if rcond is None else rcond
    rank = np.sum(s > rcond * s.max(initial=0))
    if rank < len(vh):
        _gradient.refuse_traced(a, "null_space")
    return adjoint(vh[rank:])
