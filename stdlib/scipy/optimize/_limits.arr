"""Bounds and constraints, as scripts give them."""
import numpy as np


def _sides(lb, ub, *shapes):
    shape = np.broadcast_shapes((1,), np.shape(lb), np.shape(ub), *shapes)
    return np.full(shape, lb), np.full(shape, ub)


class Bounds:
    """Keeps `lb <= x <= ub`. Arr's solvers never leave the bounds, whatever `keep_feasible` says.

    >>> from scipy.optimize import Bounds; Bounds(0, [1, 2])
    Bounds(array([0, 0]), array([1, 2]))
    """

    def __init__(self, lb=-np.inf, ub=np.inf, keep_feasible=False):
        self.lb, self.ub = _sides(lb, ub)
        self.keep_feasible = keep_feasible

    def __repr__(self):
        return f"Bounds({self.lb!r}, {self.ub!r})"

    def residual(self, x):
        """How far `x` is above `lb`, and below `ub`."""
        return x - self.lb, self.ub - x


class LinearConstraint:
    """Keeps `lb <= A @ x <= ub`.

    >>> from scipy.optimize import LinearConstraint; LinearConstraint([1, 1], 0, 5).residual([1, 2])
    (array([3.]), array([2.]))
    """

    def __init__(self, A, lb=-np.inf, ub=np.inf, keep_feasible=False):
        self.A = A if hasattr(A, "toarray") else np.atleast_2d(np.asarray(A, float))
        if len(self.A.shape) != 2:
            raise ValueError("A must have two axes")
        self.lb, self.ub = _sides(np.asarray(lb, float), np.asarray(ub, float), self.A.shape[:1])
        self.keep_feasible = keep_feasible

    def residual(self, x):
        """How far `A @ x` is above `lb`, and below `ub`."""
        return self.A @ x - self.lb, self.ub - self.A @ x


class NonlinearConstraint:
    """Keeps `lb <= fun(x) <= ub`. `jac` may give its Jacobian.

    >>> from scipy.optimize import NonlinearConstraint, minimize
    >>> minimize(np.sum, [0, 0], constraints=NonlinearConstraint(lambda x: x @ x, -np.inf, 2)).x.round(3)
    array([-1., -1.])
    """

    def __init__(self, fun, lb, ub, jac="2-point", hess=None, keep_feasible=False, finite_diff_rel_step=None,
                 finite_diff_jac_sparsity=None):
        self.fun, self.jac, self.hess = fun, jac, hess
        self.lb, self.ub = lb, ub
        self.keep_feasible = keep_feasible
