"""Differential equations with conditions at both ends, by cubic collocation (Kierzenka and Shampine, 2001).

A parameter is one more element of the state, with a slope of zero. The state has a column for each node.
"""
import numpy as np
from scipy._support import EPSILON, ROOT_EPSILON, band_solver, constant, differences, follow_root, refuse
from scipy.interpolate import CubicHermiteSpline
from scipy.optimize import OptimizeResult

_MESSAGES = [
    "The residuals are within the tolerance.",
    "The tolerance would need more nodes than max_nodes.",
    "The equations on the mesh are singular, or not finite.",
    "The boundary conditions are not met.",
]


class _Problem:
    def __init__(self, fun, bc, count, has_parameters):
        self.fun, self.bc, self.count, self.has_parameters = fun, bc, count, has_parameters

    def _parameters(self, column):
        return [column[self.count :]] * self.has_parameters

    def slopes(self, x, y):
        slopes = np.asarray(self.fun(x, y[: self.count], *self._parameters(y[:, 0])), y.dtype)
        if slopes.shape != (self.count, len(x)):
            raise ValueError(f"fun must give the shape {self.count, len(x)}, not {slopes.shape}")
        return np.concatenate([slopes, np.zeros_like(y[self.count :])])

    def conditions(self, ends):
        first, last = np.split(ends, 2)
        misfits = np.asarray(self.bc(first[: self.count], last[: self.count], *self._parameters(first)), ends.dtype)
        if misfits.shape != first.shape:
            raise ValueError(f"bc must give {len(first)} values, not the shape {misfits.shape}")
        return misfits

    def middles(self, x, y):
        """The slopes at the nodes, and the time, the state and the slope half-way between them."""
        slopes, widths = self.slopes(x, y), np.diff(x)
        middle = x[:-1] + widths / 2, (y[:, 1:] + y[:, :-1]) / 2 - widths / 8 * np.diff(slopes)
        return slopes, *middle, self.slopes(*middle)

    def equations(self, x, y):
        """A row for the conditions, and one for Simpson's rule over each gap."""
        slopes, _, _, between = self.middles(x, y)
        gaps = np.diff(y) - np.diff(x) / 6 * (slopes[:, 1:] + 4 * between + slopes[:, :-1])
        return np.vstack([self.conditions(np.append(y[:, 0], y[:, -1])), gaps.T])

    def _jacobians(self, x, y, slopes):
        """One for each node."""
        steps = ROOT_EPSILON * (1 + abs(y))
        moved = [constant(self.slopes(x, y + steps * unit[:, None])) for unit in np.eye(len(y))]
        return ((np.array(moved) - slopes) / steps[:, None]).T

    def solver(self, x, y):
        """The inverse of the equations' Jacobian, as a function."""
        x = constant(x)
        slopes, *middle = constant(self.middles(x, y))
        at_nodes, between = self._jacobians(x, y, slopes), self._jacobians(*middle)
        widths, identity = np.diff(x)[:, None, None], np.eye(len(y))
        by_left = -identity - widths / 6 * (at_nodes[:-1] + between @ (2 * identity + widths / 2 * at_nodes[:-1]))
        by_right = identity - widths / 6 * (at_nodes[1:] + between @ (2 * identity - widths / 2 * at_nodes[1:]))
        ends, conditions = np.append(y[:, 0], y[:, -1]), lambda ends: constant(self.conditions(ends))
        by_ends = differences(conditions, ends, conditions(ends), ROOT_EPSILON * (1 + abs(ends)))
        # The last node comes before the first, around the corner.
        blocks = np.concatenate([np.roll(by_ends, len(y), 1)[None], np.concatenate([by_left, by_right], 2)])
        starts = len(y) * np.arange(len(x))[:, None, None]
        rows, columns = starts + np.arange(len(y))[:, None], starts + np.arange(-len(y), len(y))
        solve = band_solver(rows, columns, blocks, y.size, wraps=True)
        return lambda misfits: solve(misfits.ravel()).reshape(misfits.shape).T

    def settle(self, x, y):
        """Newton's method, damped until the next step would be shorter (Deuflhard, 1974)."""
        misfits = constant(self.equations(x, y))
        for _ in range(8):
            solve = self.solver(x, y)
            step = solve(misfits)
            for share in 0.5 ** np.arange(5):
                trial = y - share * step
                misfits = constant(self.equations(x, trial))
                onward = solve(misfits)
                if np.linalg.norm(onward) <= (1 - share / 5) * np.linalg.norm(step):
                    break
            y = trial
            if not (abs(onward) > 1e-9 * (1 + abs(y))).any():
                return y - onward
        return y

    def residuals(self, x, curve):
        """The root mean square over each gap of the curve's defect, relative to the slope, by Lobatto's rule."""
        squares = 0.0
        for place, weight in (0.5 - (3 / 28) ** 0.5, 49 / 180), (0.5, 16 / 45), (0.5 + (3 / 28) ** 0.5, 49 / 180):
            points = x[:-1] + place * np.diff(x)
            slopes = self.slopes(points, curve(points))
            squares += weight * np.sum((abs(curve(points, 1) - slopes) / (1 + abs(slopes))) ** 2, 0)
        return constant(np.sqrt(squares))


def _refined(x, residuals, tol):
    parts = np.where(residuals >= 100 * tol, 3, np.where(residuals > tol, 2, 1))
    counted = np.append(0, np.cumsum(parts))
    return np.interp(np.arange(counted[-1] + 1), counted, x)


def solve_bvp(fun, bc, x, y, p=None, S=None, fun_jac=None, bc_jac=None, tol=1e-3, max_nodes=1000, verbose=0,
              bc_tol=None):
    """Solves `dy/dx = fun(x, y)` where `bc(y_first, y_last)` is zero, from the guess `y` on the mesh `x`.

    With a guess `p` of unknown parameters, both functions take those last. The result has the spline `sol`, and `p`.
    Jacobians always come from differences.

    >>> from scipy.integrate import solve_bvp
    >>> found = solve_bvp(lambda x, y: [y[1], 0 * x - 2], lambda a, b: [a[0], b[0]], [0, 2], np.zeros((2, 2)))
    >>> print(found.sol(1)[0].round(6))
    1.0
    """
    refuse("solve_bvp", S=S)
    x, y, guess = np.array(x, float), np.asarray(constant(y)), np.asarray([] if p is None else constant(p))
    if x.ndim != 1 or len(x) < 2 or not (np.diff(x) > 0).all() or y.shape[1:] != x.shape or guess.ndim != 1:
        raise ValueError("x must be a rising vector, y must have a column for each of its nodes, and p one axis")
    count, tol = len(y), max(tol, 100 * EPSILON)
    problem = _Problem(fun, bc, count, p is not None)
    y = np.concatenate([y, np.repeat(guess[:, None], len(x), 1)], dtype=np.result_type(y, guess, float))
    status, turn, residuals = None, 0, np.full(len(x) - 1, np.nan)
    while status is None:
        turn += 1
        try:
            settled = problem.settle(x, y)
        except np.linalg.LinAlgError:
            settled = y * np.nan
        if not np.isfinite(settled + problem.slopes(x, settled)).all():
            status = 2
            break
        y = settled
        curve = CubicHermiteSpline(constant(x), y, constant(problem.slopes(x, y)), axis=1)
        residuals = np.nan_to_num(problem.residuals(x, curve), nan=np.inf)
        finer = _refined(x, residuals, tol)
        if len(finer) == len(x):
            is_met = abs(problem.equations(x, y)[0]).max() <= (tol if bc_tol is None else bc_tol)
            status = 0 if is_met else 3 if turn >= 10 else None
        elif len(finer) > max_nodes or not np.diff(finer).all():
            status = 1
        else:
            x, y = finer, curve(constant(finer))
    if status != 2:
        y = follow_root(lambda y: problem.equations(x, y), y, lambda y: problem.solver(x, y))
    if verbose:
        print(f"{_MESSAGES[status]} There are {len(x)} nodes after {turn} iterations.")
    slopes = problem.slopes(x, y)[:count]
    found = OptimizeResult(message=_MESSAGES[status], success=status == 0, status=status, x=x, y=y[:count], yp=slopes)
    found.update(sol=CubicHermiteSpline(x, y[:count], np.nan_to_num(slopes), axis=1), niter=turn)
    found.update(p=None if p is None else y[count:, 0], rms_residuals=residuals)
    return found
