"""Linear least squares within bounds."""
import numpy as np
from numpy import _gradient
from scipy._support import as_dense, choose, constant, length
from scipy.optimize import OptimizeResult
from scipy.optimize._support import bounded_least_squares, box_of_sides


def _system(a, b):
    a, b = as_dense(a), np.asarray(b, float)
    b = b[:, 0] if b.shape[1:] == (1,) else b
    if a.ndim != 2 or b.shape != a.shape[:1]:
        raise ValueError(f"expected a matrix and a vector with an element for each row, not {a.shape} and {b.shape}")
    if not (np.isfinite(a).all() and np.isfinite(b).all()):
        raise ValueError("the system holds NaN or infinity")
    return a, b


def _solve(a, b, low, high, turns):
    x, free, turns = bounded_least_squares(*constant((a, b, low, high)), turns)
    if _gradient.depth() and x is not None:
        x = np.where(x == low, low, np.where(x == high, high, x))
        x[free] = 0
        x[free] = np.linalg.lstsq(a[:, free], b - a @ x)[0]
    return x, turns


def nnls(A, b, *, maxiter=None):
    """The `x` with no negative element that brings `A @ x` nearest to `b`, and the distance that remains.

    >>> from scipy.optimize import nnls; nnls([[1, 0], [0, 1]], [2, -1])
    (array([2., 0.]), 1.0)
    """
    a, b = _system(A, b)
    count = a.shape[1]
    x, _ = _solve(a, b, np.zeros(count), np.full(count, np.inf), maxiter or 3 * count)
    if x is None:
        raise RuntimeError("the limit on iterations was reached")
    return x, float(length(a @ x - b))


def lsq_linear(A, b, bounds=(-np.inf, np.inf), method="trf", tol=1e-10, lsq_solver=None, lsmr_tol=None, max_iter=None,
               verbose=0, *, lsmr_maxiter=None):
    """The `x` within the bounds that brings `A @ x` nearest to `b`.

    Both methods find the active bounds exactly, on a dense matrix, so they need no tolerance or `max_iter`.

    >>> from scipy.optimize import lsq_linear; lsq_linear([[1, 0], [0, 1]], [2, 9], bounds=(0, 5)).x
    array([2., 5.])
    """
    choose("method", method, dict.fromkeys(["trf", "bvls"]))
    a, b = _system(A, b)
    low, high = box_of_sides(bounds, a.shape[1])
    if not (low < high).all():
        raise ValueError("each lower bound must be below its upper bound")
    unbounded = np.linalg.lstsq(a, b, rcond=-1)
    x, turns, status = unbounded[0], 0, 3
    if not ((low <= x) & (x <= high)).all():
        found, turns = _solve(a, b, low, high, 10 * len(x))
        x, status = (np.clip(x, low, high), 0) if found is None else (found, 1)
    misfit = a @ x - b
    message = "The active bounds were found." if status else "The limit on iterations was reached."
    found = OptimizeResult(message=message, success=status > 0, status=status, fun=misfit, x=x, nit=turns)
    found.update(cost=misfit @ misfit / 2, optimality=abs(np.clip(misfit @ a, x - high, x - low)).max(initial=0))
    found.update(active_mask=np.where(x == low, -1, x == high), unbounded_sol=unbounded)
    return found
