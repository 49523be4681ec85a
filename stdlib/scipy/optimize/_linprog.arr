"""Linear programs, by the revised simplex method on bounded variables.

The entering column is chosen by Devex weights, and the leaving row in two passes (both from Harris, 1973). While the
basis is infeasible, the cost is the sum of its violations.
"""
import numpy as np
from numpy import _gradient
from scipy._support import as_dense, choose, refuse
from scipy.optimize import Bounds, OptimizeResult
from scipy.optimize._support import box_of_pairs

_TOLERANCE = 1e-9
_LEAST_PIVOT = 1e-9
_MESSAGES = [
    "Optimization terminated successfully.",
    "The limit on iterations was reached.",
    "The problem is infeasible.",
    "The problem is unbounded.",
    "Rounding errors have spoilt the basis.",
]


def _balancing(a):
    """Powers of two for the rows and the columns, which bring the entries near 1."""
    rows, columns = np.zeros(len(a)), np.zeros(a.shape[1])
    i, j = np.nonzero(a)
    logs = np.log2(abs(a[i, j]))
    means = lambda at, count: np.bincount(at, logs + rows[i] + columns[j], count) / np.bincount(at, None, count).clip(1)
    for _ in range(4):
        rows = rows - means(i, len(rows))
        columns = columns - means(j, len(columns))
    return np.exp2(rows.round()), np.exp2(columns.round())


class _Simplex:
    """Minimises `cost @ x` where `a @ x == b` within the bounds. A slack for each row follows the columns of `a`."""

    def __init__(self, cost, a, b, low, high):
        self.cost, self.b, self.low, self.high = cost, b, low, high
        self.columns = np.concatenate([a.T, np.eye(len(a))])
        self.rows, self.owners = np.nonzero(self.columns.T)
        self.entries = self.columns[self.owners, self.rows]
        self.basis = np.arange(a.shape[1], len(cost))
        self.x = np.where(low > -np.inf, low, np.where(high < np.inf, high, 0))
        self.weights = np.ones(len(cost))
        self.nit = 0
        self.refresh()

    def refresh(self):
        """Works the inverse of the basis and the basic variables out afresh."""
        self.inverse = np.linalg.inv(self.columns[self.basis].T, errors="nan")
        self.x[self.basis] = 0
        for _ in range(2):
            self.x[self.basis] += self.inverse @ (self.b - self.x @ self.columns)
        self.age = 0

    def with_columns(self, vector):
        if 8 * len(self.entries) > self.columns.size:
            return self.columns @ vector
        return np.bincount(self.owners, self.entries * vector[self.rows], len(self.cost))

    def solve(self, turns):
        """The status of `linprog`."""
        stalls = 0
        while self.nit < turns:
            values, low, high = self.x[self.basis], self.low[self.basis], self.high[self.basis]
            if not np.isfinite(values).all():
                return 4
            slack = _TOLERANCE * (1 + abs(values))
            is_under, is_over = values < low - 10 * slack, values > high + 10 * slack
            is_feasible = not (is_under.any() or is_over.any())
            self.prices = (self.cost[self.basis] if is_feasible else 1.0 * is_over - is_under) @ self.inverse
            self.reduced = is_feasible * self.cost - self.with_columns(self.prices)
            self.reduced[self.basis] = 0
            can_move = np.where(self.reduced < 0, self.x < self.high, self.x > self.low)
            is_useful = can_move & (abs(self.reduced) > _TOLERANCE)
            status = None if is_useful.any() else 0 if is_feasible else 2
            if status is None:
                # A violated bound stops a variable that comes back to it, and lets one go that moves away.
                floors = np.where(is_under, -np.inf, np.where(is_over, high, low))
                ceilings = np.where(is_over, np.inf, np.where(is_under, low, high))
                # Bland's rule ends a cycle.
                is_cycling = stalls > 50 + len(values)
                entering = (is_useful if is_cycling else is_useful * self.reduced**2 / self.weights).argmax()
                distance = self.advance(entering, values, floors, ceilings, slack, is_cycling)
                stalls = 0 if distance > 0 else stalls + 1
                status = None if distance < np.inf else 3 if is_feasible else 4
            if status is not None and self.age == 0:
                return status
            if status is not None or self.age > 100 + len(values) // 2:
                self.refresh()
        return 1

    def advance(self, entering, values, floors, ceilings, slack, is_cycling):
        """Moves one variable until it or a basic one meets a bound, and gives how far."""
        image = self.inverse @ self.columns[entering]
        sign = -np.sign(self.reduced[entering])
        rates = -sign * image
        walls = np.where(rates > 0, ceilings, floors)
        room = np.where(abs(rates) > _LEAST_PIVOT, (walls - values) / rates, np.inf)
        limit = np.where(room < np.inf, room + slack / abs(rates), np.inf).min(initial=np.inf)
        own_wall = self.high[entering] if sign > 0 else self.low[entering]
        distance = abs(own_wall - self.x[entering])
        if min(distance, limit) == np.inf:
            return np.inf
        self.nit += 1
        self.age += 1
        if distance <= limit:
            self.x[self.basis] = values + distance * rates
            self.x[entering] = own_wall
            return distance
        row = np.where(room <= limit, -self.basis if is_cycling else abs(rates), -np.inf).argmax()
        distance = max(room[row], 0.0)
        self.x[self.basis] = values + distance * rates
        self.x[entering] += sign * distance
        self.x[self.basis[row]] = walls[row]
        pivot_row = self.inverse[row] / image[row]
        if self.weights[entering] > 1e6:
            self.weights.fill(1)
        weight = self.weights[entering]
        self.weights = np.maximum(self.weights, weight * self.with_columns(pivot_row) ** 2)
        self.weights[self.basis[row]] = max(weight / image[row] ** 2, 1.0)
        touched = np.flatnonzero(image) if 4 * np.count_nonzero(image) < len(image) else slice(None)
        self.inverse[touched] -= image[touched, None] * pivot_row
        self.inverse[row] = pivot_row
        self.basis[row] = entering
        return distance


def _rows(a, b, count, kind):
    a = np.zeros((0, count)) if a is None else as_dense(a)
    b = np.zeros(0) if b is None else np.atleast_1d(np.squeeze(np.asarray(b, float)))
    if a.shape != (b.size, count) or b.ndim > 1:
        raise ValueError(f"A_{kind} needs a column for each element of c, and a row for each of b_{kind}")
    return a, b


def _box(bounds, count):
    if bounds is None or not isinstance(bounds, Bounds) and not len(bounds):
        bounds = 0, None
    is_one_pair = not isinstance(bounds, Bounds) and not hasattr(bounds[0], "__len__")
    low, high = box_of_pairs([bounds] if is_one_pair else bounds, count)
    return np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), np.inf, high)


def _optimum(c, a, b, low, high, inequalities, turns):
    """The status and the turns taken, and at an optimum `x`, the rows' prices and the columns' reduced costs."""
    if (low > high).any() or (low == np.inf).any() or (high == -np.inf).any():
        return 2, 0, None
    rows, columns = _balancing(a)
    typical = lambda v: np.exp2(np.log2(abs(v[v != 0])).mean().round()) if v.any() else 1.0
    # The tolerances are absolute, so small variables are scaled up.
    sizes = np.r_[b * rows, low / columns, high / columns]
    unit = min(typical(sizes[np.isfinite(sizes)]), 1.0)
    rows, columns = rows / unit, columns * unit
    worth, zeros = typical(c * columns), np.zeros(len(b))
    slacks = np.where(np.arange(len(b)) < inequalities, np.inf, 0)
    box = np.r_[low / columns, zeros], np.r_[high / columns, slacks]
    simplex = _Simplex(np.r_[c * columns / worth, zeros], rows[:, None] * a * columns, b * rows, *box)
    status = simplex.solve(turns or 1000 * (len(b) + len(c)))
    if status:
        return status, simplex.nit, None
    x = np.clip(simplex.x[: len(c)] * columns, low, high) + 0.0
    prices = np.where(simplex.reduced[len(c) :] == 0, -0.0, simplex.prices * rows * worth)
    return 0, simplex.nit, (x, prices, simplex.reduced[: len(c)] / columns * worth)


def linprog(c, A_ub=None, b_ub=None, A_eq=None, b_eq=None, bounds=(0, None), method="highs", callback=None,
            options=None, x0=None, integrality=None):
    """The `x` within the bounds that minimises `c @ x`, where `A_ub @ x <= b_ub` and `A_eq @ x == b_eq`.

    `status` is 2 if there is no such point, and 3 if there is no least cost. The `marginals` of `ineqlin`, `eqlin`,
    `lower` and `upper` are the cost's derivatives by each limit. Every method is one simplex method on dense matrices.

    >>> from scipy.optimize import linprog; linprog([-1, -2], A_ub=[[1, 1]], b_ub=[4], bounds=(0, 3)).x
    array([1., 3.])
    """
    names = "highs", "highs-ds", "highs-ipm", "simplex", "revised simplex", "interior-point"
    choose("method", method.lower(), dict.fromkeys(names))
    refuse("linprog", callback=callback, integrality=integrality is not None and bool(np.any(integrality)))
    c = np.atleast_1d(np.squeeze(np.asarray(c, float)))
    if c.ndim > 1 or not c.size:
        raise ValueError("c must be a vector with an element")
    (a_ub, b_ub), (a_eq, b_eq) = _rows(A_ub, b_ub, len(c), "ub"), _rows(A_eq, b_eq, len(c), "eq")
    a, b = np.concatenate([a_ub, a_eq]), np.concatenate([b_ub, b_eq])
    low, high = _box(bounds, len(c))
    for array in (c, a, b, low, high):
        _gradient.refuse_traced(array, "linprog")
    if not all([np.isfinite(array).all() for array in (c, a, b)]):
        raise ValueError("the costs and the constraints must be finite")
    status, turns, optimum = _optimum(c, a, b, low, high, len(b_ub), (options or {}).get("maxiter"))

    found = OptimizeResult(message=_MESSAGES[status], success=status == 0, status=status, fun=None, x=None, nit=turns)
    sides = dict.fromkeys(["lower", "upper", "eqlin", "ineqlin"], (None, None))
    if optimum is not None:
        x, prices, reduced = optimum
        found.update(fun=float(c @ x), x=x)
        gaps = b - a @ x
        gaps[abs(gaps) <= 1e-14 * (abs(a) @ abs(x))] = 0
        sides["lower"] = x - low, np.where((x == low) & (reduced > 0), reduced, 0)
        sides["upper"] = high - x, np.where((x == high) & (reduced < 0), reduced, 0)
        sides["eqlin"] = gaps[len(b_ub) :], prices[len(b_ub) :]
        sides["ineqlin"] = gaps[: len(b_ub)], prices[: len(b_ub)]
    found.update({name: OptimizeResult(residual=gap, marginals=rate) for name, (gap, rate) in sides.items()})
    found.update(slack=found.ineqlin.residual, con=found.eqlin.residual)
    return found
