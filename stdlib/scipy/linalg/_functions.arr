"""Square roots and logarithms of matrices, on the Schur form (Higham, "Functions of Matrices", chapters 6 and 11)."""
import warnings

import numpy as np
from numpy import _gradient
from scipy._support import constant, follow_root
from scipy.linalg._support import adjoint, checked_square, each_matrix, schur_form, triangular_sylvester


class LinAlgWarning(RuntimeWarning):
    """A matrix is singular, or nearly so, and the result may be far off."""


def _triangular_root(t):
    if len(t) < 2:
        return np.sqrt(t)
    half = len(t) // 2
    root = np.zeros_like(t)
    root[:half, :half], root[half:, half:] = _triangular_root(t[:half, :half]), _triangular_root(t[half:, half:])
    root[:half, half:] = triangular_sylvester(root[:half, :half], root[half:, half:], t[:half, half:])
    return root


def _root(t):
    """Of a triangle, whose derivatives may be full."""
    solver_at = lambda root: lambda misfit: triangular_sylvester(root, root, misfit)
    return follow_root(lambda root: root @ root - t, _triangular_root(constant(t)), solver_at)


def _logarithm(t):
    """Square roots bring the matrix near the identity, where Gauss's rule integrates `x / (1 + s * x)` exactly."""
    identity, root, halvings = np.eye(len(t)), t, 0
    while abs(constant(root) - identity).sum(axis=0).max() > 0.25 and halvings < 1100:
        root, halvings = _root(root), halvings + 1
    # Subtracting 1 would lose the digits of the diagonal.
    logs = np.log(constant(t).diagonal())
    excess = root - identity
    excess = excess + np.diag(np.expm1(logs / 2.0**halvings) - constant(excess).diagonal())
    nodes, weights = np.polynomial.legendre.leggauss(8)
    terms = [np.linalg.solve(identity + (node + 1) / 2 * excess, excess) for node in nodes]
    return 2.0**halvings * np.tensordot(weights / 2, terms, 1)


def _applied(function, a, for_zero):
    """A real matrix has a real result unless an eigenvalue is negative."""
    if not a.size:
        return a
    t, u = schur_form(a)
    values = t.diagonal()
    is_negative = (values.imag == 0) & (values.real < 0)
    if is_negative.any():
        # A zero with a sign would pick the other branch.
        t = t + 0j
    if not values.all():
        warnings.warn("the matrix is singular, so the result may be far off", LinAlgWarning, 4)
        t = t + for_zero * np.diag(values == 0)
    if _gradient.is_traced(a):
        t = t + adjoint(u) @ (a - constant(a)) @ u
    result = u @ function(t) @ adjoint(u)
    result = result if a.dtype.kind == "c" or is_negative.any() else result.real
    return result.astype(np.result_type(a, np.complex64) if result.dtype.kind == "c" else a.dtype)


def sqrtm(A):
    """The principal square root of each matrix.

    >>> from scipy.linalg import sqrtm; sqrtm([[4, 5], [0, 9]]).tolist()
    [[2.0, 1.0], [0.0, 3.0]]
    """
    if np.ndim(A) > 1 and np.shape(A)[-1] != np.shape(A)[-2]:
        raise np.linalg.LinAlgError(f"expected square matrices, not shape {np.shape(A)}")
    return each_matrix(lambda a: _applied(_root, a, 0.0), checked_square(A, True))


def logm(A):
    """The principal logarithm of each matrix.

    >>> from scipy.linalg import logm; logm([[1, 2], [0, 1]]).round(9).tolist()
    [[0.0, 2.0], [0.0, 0.0]]
    """
    return each_matrix(lambda a: _applied(_logarithm, a, 1e-20), checked_square(A, True))
