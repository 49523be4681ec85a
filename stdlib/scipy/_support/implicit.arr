"""Derivatives of what a search finds. The search runs on constants, and the equation that it solved gives the rest."""
import numpy as np
from numpy import _gradient


def constant(x):
    """`stop_gradient`, at no cost outside `grad`."""
    return stop_gradient(x) if _gradient.depth() else x


def constant_results(function):
    if not _gradient.depth() or not callable(function):
        return function
    return lambda *args: stop_gradient(function(*args))


def follow_root(residual, x, solver_at=None, is_dependent=False):
    """`x`, where `residual` is zero, with the derivatives of the implicit function theorem.

    `solver_at(x)` gives the inverse of the residual's Jacobian, as a function. A step of Newton's method with that
    leaves the value alone, and makes one more order of derivative exact. `is_dependent` says that `x` may vary even if
    the residual is not traced, as at a kink.
    """
    solve = None
    for _ in range(_gradient.depth()):
        misfit = np.asarray(residual(x))
        if not (is_dependent or _gradient.is_traced(misfit)):
            break
        if solve is None:
            solve = solver_at(x) if solver_at else _dense_solver(residual, x)
            _check_root(x, solve(stop_gradient(misfit)))
        x = x - solve(misfit - stop_gradient(misfit))
    return x


def _check_root(x, newton_step):
    is_near = abs(newton_step) <= 1e-3 + 1e-2 * np.max(np.nan_to_num(abs(x)), initial=0)
    if not np.all(is_near | np.isnan(x)):
        raise ValueError("this solution has no derivative: the solver failed, or it lies at a kink or is not unique")


def _dense_solver(residual, x):
    slopes = stop_gradient(jacobian(lambda x: np.ravel(residual(x)))(x))
    inverse = np.linalg.inv(slopes, errors="nan")
    return lambda misfit: inverse @ misfit.ravel()


def follow_roots(function, x):
    """`follow_root` for a function of one number, or of each element by itself."""
    if not _gradient.depth():
        return x

    def solver_at(x):
        slope = stop_gradient(jvp(function, (x,), (x * 0 + 1,))[1])
        return lambda misfit: misfit / slope

    return follow_root(function, x, solver_at)


def follow_minimum(function, x, active=lambda x: x[:0]):
    """`follow_root` for a vector that minimises `function` where `active`, a vector of constraints, is zero."""
    if not _gradient.depth() or not _gradient.is_traced(np.asarray(function(x) + active(x).sum())):
        return x
    normals = stop_gradient(jacobian(active)(x))
    kept = _independent_rows(normals)
    multipliers = np.linalg.lstsq(normals[kept].T, stop_gradient(grad(function)(x)))[0]

    def lagrangian(both):
        return function(both[: len(x)]) - both[len(x) :] @ active(both[: len(x)])[kept]

    return follow_root(grad(lagrangian), np.concatenate([x, multipliers]), is_dependent=True)[: len(x)]


def _independent_rows(rows):
    kept = []
    for at in range(len(rows)):
        if np.linalg.matrix_rank(rows[kept + [at]]) > len(kept):
            kept.append(at)
    return np.array(kept, int)
