"""Numbers that describe a matrix or a vector."""
import math

import numpy as np
from numpy import _native


def svdvals(x, /, *, errors="raise"):
    """The singular values of each matrix, in descending order.

    >>> linalg.svdvals(diag([2, -3]))
    array([3., 2.])
    """
    return np.linalg.svd(x, compute_uv=False, errors=errors)


def matrix_norm(x, /, *, keepdims=False, ord="fro"):
    """The norm of each matrix in the last two axes.

    >>> linalg.matrix_norm([[3, 0], [0, 4]])
    np.float64(5.0)
    """
    return np.linalg.norm(x, ord, (-2, -1), keepdims)


def vector_norm(x, /, *, axis=None, keepdims=False, ord=2):
    """The norm of the elements along any number of axes, taken as one vector.

    >>> linalg.vector_norm([3, -4], ord=1)
    np.float64(7.0)
    """
    x = np.asarray(x)
    if axis is not None and not isinstance(axis, tuple):
        return np.linalg.norm(x, ord, axis, keepdims)
    axes = tuple(range(x.ndim)) if axis is None else axis
    kept = np.moveaxis(x, axes, tuple(range(len(axes))))
    length = math.prod(kept.shape[: len(axes)])
    result = np.linalg.norm(kept.reshape((length,) + kept.shape[len(axes) :]), ord, 0)
    return np.expand_dims(result, axes) if keepdims and axes else result


def _relative_cutoff(spectrum, longer_side, fraction):
    """A fraction of each matrix's largest singular value: by default, what rounding leaves in a sum along a side."""
    largest = spectrum[..., :1].sum(axis=-1)  # Zero for an empty matrix.
    return largest * (longer_side * np.finfo(spectrum.dtype).eps if fraction is None else np.asarray(fraction))


def matrix_rank(A, tol=None, hermitian=False, *, rtol=None):
    """How many singular values are above `tol`, or above `rtol` times the largest.

    >>> linalg.matrix_rank(ones((3, 3)))
    np.int64(1)
    """
    if not (tol is None or rtol is None):
        raise ValueError("give tol or rtol, not both")
    if np.ndim(A) < 2:
        return 1 if np.count_nonzero(A) else 0
    spectrum = np.linalg.svd(A, compute_uv=False, hermitian=hermitian)
    cutoff = _relative_cutoff(spectrum, max(np.shape(A)[-2:]), rtol) if tol is None else tol
    return np.sum(spectrum > np.expand_dims(cutoff, -1), axis=-1)


def cond(x, p=None):
    """The condition number of each matrix: its norm `p` times its inverse's. It is infinite for a singular one.

    >>> linalg.cond(diag([1, 8]))
    np.float64(8.0)
    """
    x = np.asarray(x)
    if 0 in x.shape[-2:]:
        raise np.linalg.LinAlgError("an empty matrix has no condition number")
    if p in (None, 2, -2):
        values = svdvals(x)
        largest, least = values[..., 0], values[..., -1]
        ratio = _native.quietly(np.divide, *((least, largest) if p == -2 else (largest, least)))
    else:
        inverse = np.linalg.inv(x, errors="nan")
        ratio = matrix_norm(x, ord=p) * matrix_norm(inverse, ord=p)
    ratio = np.where(np.isnan(ratio) & ~np.isnan(x).any(axis=(-2, -1)), np.inf, ratio)
    return ratio[()] if ratio.ndim == 0 else ratio
