"""Solvers that are built on the decompositions."""
import math

import numpy as np
from numpy import _gradient, _native
from numpy.linalg._support import clear_pinv, pinv_from_svd


def pinv(a, rcond=None, hermitian=False, *, rtol=..., errors="raise"):
    """The pseudo-inverse of each matrix. Singular values up to `rcond` times the largest count as zero.

    >>> linalg.pinv([[3], [4]])
    array([[0.12, 0.16]])
    """
    a = np.asarray(a)
    if rcond is not None and rtol is not ...:
        raise ValueError("give rcond or rtol, not both")
    if a.ndim >= 2 and 0 in a.shape[-2:]:
        return np.zeros(a.mT.shape, a.dtype)
    if hermitian:
        a = _native.mirrored(a)
    u, s, vh = np.linalg.svd(a, full_matrices=False, errors=errors)
    if rcond is None:
        rcond = 1e-15 if rtol is ... else max(a.shape[-2:]) * np.finfo(s.dtype).eps if rtol is None else rtol
    is_kept = s > np.asarray(rcond)[..., None] * s[..., :1]
    return pinv_from_svd(a, u, s, vh, is_kept)


def lstsq(a, b, rcond=None):
    """The shortest `x` that brings `a @ x` closest to `b`.

    Also gives the squared residual of each column (if `a` is tall and has full rank), the rank
    of `a` and its singular values.

    >>> linalg.lstsq([[1, 0], [1, 1], [1, 2]], [1, 3, 5])[0]
    array([1., 2.])
    """
    a = np.asarray(a)
    x, residuals, rank, s = _native.least_squares(a, b, rcond, clear_pinv if _gradient.is_traced(a) else None)
    return x, residuals if rank == len(x) else residuals[:0], rank, s


def tensorinv(a, ind=2):
    """The inverse of `a` under `tensordot` over `ind` axes.

    >>> linalg.tensorinv(eye(6).reshape(2, 3, 6)).shape
    (6, 2, 3)
    """
    a = np.asarray(a)
    if ind <= 0:
        raise ValueError(f"ind must be positive, not {ind}")
    return np.linalg.inv(a.reshape(math.prod(a.shape[ind:]), -1)).reshape(a.shape[ind:] + a.shape[:ind])


def tensorsolve(a, b, axes=None):
    """The `x` for which `tensordot(a, x, x.ndim)` is `b`, after `axes` of `a` are moved to the end.

    >>> linalg.tensorsolve(eye(4).reshape(2, 2, 4), ones((2, 2)))
    array([1., 1., 1., 1.])
    """
    a, b = np.asarray(a), np.asarray(b)
    if axes is not None:
        a = np.moveaxis(a, tuple(axes), tuple(range(-len(axes), 0)))
    shape = a.shape[b.ndim - a.ndim :]
    side = math.prod(shape)
    if a.size != side * side:
        raise np.linalg.LinAlgError(f"shapes {a.shape} and {b.shape} do not make a square system")
    return np.linalg.solve(a.reshape(side, side), b.ravel()).reshape(shape)


def lu_pivots_to_permutation(pivots, m):
    """The order of `m` rows after each row `i` in turn is swapped with row `pivots[..., i]`.

    >>> linalg.lu_pivots_to_permutation([2, 2], 3).tolist()
    [2, 0, 1]
    """
    pivots = np.asarray(pivots)
    if pivots.dtype.kind not in "iu":
        raise TypeError(f"pivots must be integers, not {pivots.dtype}")
    if pivots.ndim == 0 or pivots.shape[-1] > m or ((pivots < 0) | (pivots >= m)).any():
        raise ValueError(f"expected at most {m} pivots for each matrix, each from 0 to {m - 1}")
    swaps = pivots.reshape(math.prod(pivots.shape[:-1]), pivots.shape[-1])
    order, each = np.zeros((len(swaps), m), np.int32), np.arange(len(swaps))
    order[:] = np.arange(m)
    for row in range(swaps.shape[1]):
        other = swaps[:, row]
        order[each, other], order[:, row] = order[:, row].copy(), order[each, other]
    return order.reshape(pivots.shape[:-1] + (m,))
