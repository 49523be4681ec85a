"""The one form in which the solvers take bounds, and the one for constraints."""
import numpy as np
from scipy._support import as_dense, constant, refuse, with_args
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint


def box_of_sides(bounds, size):
    """The vectors `low` and `high`, from `Bounds` or from a pair of those."""
    sides = (bounds.lb, bounds.ub) if isinstance(bounds, Bounds) else bounds
    if len(sides) != 2:
        raise ValueError("bounds must be a pair: the lower ones and the upper ones")
    if any([np.shape(side) not in ((), (1,), (size,)) for side in sides]):
        raise ValueError(f"there must be a bound for each of the {size} variables")
    return [np.full(size, side, float) for side in sides]


def box_of_pairs(bounds, size):
    """The same, from `Bounds` or from a pair for each variable, in which None is no bound."""
    if bounds is None:
        bounds = Bounds()
    elif not isinstance(bounds, Bounds):
        pairs = [(-np.inf if low is None else low, np.inf if high is None else high) for low, high in bounds]
        bounds = np.array(pairs, float).reshape(-1, 2).T
    return box_of_sides(bounds, size)


def gaps_to_bounds(low, high, mask):
    """The active bounds as constraints. `mask` is -1 for a lower bound, 1 for an upper one and otherwise 0."""
    return lambda x: x[mask != 0] - np.where(mask < 0, low, high)[mask != 0]


def bounds_reached(function, x, low, high, reach):
    """The mask of the bounds, within a relative `reach` of `x`, at which the function is no higher."""
    mask, value = np.zeros(len(x), int), function(x)
    for side, bound in (1, constant(high)), (-1, constant(low)):
        for at in np.flatnonzero(np.isfinite(bound) & (abs(x - bound) <= reach * (1 + abs(bound)))):
            is_on = abs(x[at] - bound[at]) <= 1e-9 * (1 + abs(bound[at]))
            if is_on or function(np.where(np.arange(len(x)) == at, bound, x)) <= value:
                mask[at] = side
    return mask


def _normalised(given):
    """A function, any Jacobian, and the two limits."""
    if isinstance(given, dict):
        kind = given["type"].lower()
        if kind not in ("eq", "ineq"):
            raise ValueError(f"a constraint's type must be 'eq' or 'ineq', not {kind!r}")
        if "fun" not in given:
            raise ValueError("a constraint needs a 'fun'")
        args = tuple(given.get("args", ()))
        return with_args(given["fun"], args), with_args(given.get("jac"), args), 0, 0 if kind == "eq" else np.inf
    if isinstance(given, Bounds):
        return lambda x: x, None, given.lb, given.ub
    if not isinstance(given, (LinearConstraint, NonlinearConstraint)):
        raise TypeError("a constraint must be a dict, a LinearConstraint or a NonlinearConstraint")
    refuse("a constraint", keep_feasible=bool(np.any(given.keep_feasible)))
    if isinstance(given, NonlinearConstraint):
        return given.fun, given.jac, given.lb, given.ub
    matrix = as_dense(given.A)
    return lambda x: matrix @ x, lambda x: matrix, given.lb, given.ub


def constraint_list(constraints):
    if isinstance(constraints, (dict, Bounds, LinearConstraint, NonlinearConstraint)):
        return [constraints]
    return [] if constraints is None else list(constraints)


class Constraints:
    """All of a problem's constraints as one vector of margins. The first `equalities` must be 0, and the rest above."""

    def __init__(self, given, x):
        self.parts = [_normalised(one) for one in given]
        sizes = [len(values) for values in self.values(x)]
        low, high = [
            np.concatenate([x[:0]] + [np.full(size, part[side], float) for part, size in zip(self.parts, sizes)])
            for side in (2, 3)
        ]
        is_equal = low == high
        floors = np.flatnonzero(~is_equal & (low > -np.inf))
        ceilings = np.flatnonzero(~is_equal & (high < np.inf))
        self.equalities = int(is_equal.sum())
        self.rows = np.concatenate([np.flatnonzero(is_equal), floors, ceilings])
        self.signs = np.where(np.arange(len(self.rows)) < len(self.rows) - len(ceilings), 1.0, -1.0)
        self.limits = np.where(self.signs > 0, low[self.rows], high[self.rows])

    def values(self, x):
        return [np.asarray(part[0](x), float).ravel() for part in self.parts]

    def margins(self, x):
        return self.signs * (np.concatenate([x[:0], *self.values(x)])[self.rows] - self.limits)

    def violations(self, margins):
        return np.concatenate([abs(margins[: self.equalities]), np.maximum(-margins[self.equalities :], 0)])

    def normals(self, x, estimate):
        """The Jacobian of the margins. `estimate(function, x, value)` gives differences."""
        blocks = [np.zeros((0, len(x)))]
        for function, jac, _, _ in self.parts:
            if callable(jac):
                blocks.append(constant(as_dense(jac(x))).reshape(-1, len(x)))
            else:
                vector = lambda x: constant(np.array(function(x), float).ravel())
                blocks.append(estimate(vector, x, vector(x)))
        return self.signs[:, None] * np.concatenate(blocks)[self.rows]
