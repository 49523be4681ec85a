"""Sequential quadratic programming, with damped BFGS and a penalty on violations (Powell, 1978; Kraft, 1988)."""
import numpy as np
from numpy import _native
from scipy._support import EPSILON, constant, length
from scipy.optimize._support import NOT_A_NUMBER, OUT_OF_TURNS, STOPPED, SUCCEEDED, nearest_point

_INFEASIBLE = 4, "No point was found that meets the constraints."
_UPHILL = 8, "No lower point was found in the direction that the gradients give."


def _quadratic_step(hessian, slope, normals, margins, equalities, low, high):
    """The model's lowest point within the linearised constraints, and their multipliers; or None."""
    factor = np.linalg.cholesky(hessian, errors="nan")
    inverse = _native.solve_triangular(factor, np.eye(len(slope)), True).T
    has_low, has_high = low > -np.inf, high < np.inf
    rows = np.concatenate([normals @ inverse, inverse[has_low], -inverse[has_high]])
    found = nearest_point(-slope @ inverse, rows, np.concatenate([margins, -low[has_low], high[has_high]]), equalities)
    if found is None or not np.isfinite(found[0]).all():
        return None
    return np.clip(inverse @ found[0], low, high), found[1][: len(margins)]


def _relaxed_step(hessian, slope, normals, margins, equalities, low, high):
    """The same, and the share of each violation that the step removes, when it cannot remove them whole."""
    found = _quadratic_step(hessian, slope, normals, margins, equalities, low, high)
    if found is not None:
        return *found, 1.0
    # One more variable, from 0 to 1, is the share that remains.
    wider = np.pad(hessian, (0, 1))
    wider[-1, -1] = 1e4 * max(1.0, abs(slope).max(), hessian.max())
    is_unmet = (np.arange(len(margins)) < equalities) | (margins < 0)
    normals = np.column_stack([normals, -margins * is_unmet])
    found = _quadratic_step(wider, np.r_[slope, 0], normals, margins, equalities, np.r_[low, 0], np.r_[high, 1])
    return found and (found[0][:-1], found[1], 1 - found[0][-1])


def _learnt(hessian, step, change):
    image = hessian @ step
    expected, curvature = step @ image, step @ change
    if curvature < 0.2 * expected:
        share = 0.8 * expected / (expected - curvature)
        change, curvature = share * change + (1 - share) * image, 0.2 * expected
    if not curvature > 0:
        return hessian
    return hessian + change[:, None] * (change / curvature) - image[:, None] * (image / expected)


class _Point:
    def __init__(self, objective, constraints, x):
        self.x = x
        self.value = objective.value(x)
        self.margins = constant(constraints.margins(x))
        self.violations = constraints.violations(self.margins)

    def linearise(self, objective, constraints):
        self.slope = objective.slope(self.x, self.value)
        self.normals = constraints.normals(self.x, objective.estimate)


def _backtrack(objective, constraints, here, step, removed, penalties):
    """The first point along the step that lowers the penalised value enough; or None."""
    merit = here.value + penalties @ here.violations
    fall = here.slope @ step - removed * (penalties @ here.violations)
    share = 1.0
    while fall < 0 and share > 1e-30:
        x = objective.inside(here.x + share * step)
        if (x == here.x).all():
            break
        there = _Point(objective, constraints, x)
        rise = there.value + penalties @ there.violations - merit
        if rise <= share * fall / 10 + 2 * EPSILON * abs(merit) * (share == 1):
            return there
        to_vertex = share * fall / (2 * (share * fall - rise))
        share *= to_vertex if to_vertex > 0.1 else 0.1
    return None


class _Search:
    """Each `turn` gives the ending, or None to go on."""

    def __init__(self, objective, constraints, x, ftol):
        self.objective, self.constraints, self.ftol = objective, constraints, ftol
        self.value_at_restart = np.inf
        self.start_at(x)
        self.multipliers = np.zeros(len(self.here.margins))

    def start_at(self, x):
        self.here = _Point(self.objective, self.constraints, x)
        self.here.linearise(self.objective, self.constraints)
        # A huge first step would lose the constraints in its rounding.
        self.hessian = np.eye(len(x)) * max(1.0, 1e-5 * length(self.here.slope) / (1 + length(x)))
        self.is_fresh, self.stalls, self.penalties = True, 0, 0.0

    def is_feasible(self):
        rounding = 16 * EPSILON * (abs(self.here.normals) @ abs(self.here.x)).sum()
        return self.here.violations.sum() <= max(self.ftol, 1e-10) + rounding

    def settled(self, pull):
        """A Hessian that has grown too large also gives short steps. So it restarts if much gradient is left."""
        is_suspect = length(pull) > 0.03 * length(self.here.slope) and pull @ pull > 1e3 * self.ftol
        if self.is_fresh or not is_suspect or self.here.value >= self.value_at_restart - 10 * self.ftol:
            return 0, SUCCEEDED
        self.value_at_restart = self.here.value
        return self.start_at(self.here.x)

    def stuck(self, has_plan):
        if self.objective.sharpen() or not self.is_fresh:
            return self.start_at(self.here.x)
        if not self.is_feasible():
            return _INFEASIBLE
        # Differences are never wrong, but a kink at the minimum misleads them.
        return (0, SUCCEEDED) if self.objective.is_estimated and has_plan else _UPHILL

    def turn(self):
        objective, constraints, here, ftol = self.objective, self.constraints, self.here, self.ftol
        if not np.isfinite(here.value + here.slope.sum() + here.margins.sum() + here.normals.sum()):
            return 5, NOT_A_NUMBER
        room = objective.low - here.x, objective.high - here.x
        plan = _relaxed_step(self.hessian, here.slope, here.normals, here.margins, constraints.equalities, *room)
        if plan is None:
            return self.stuck(False)
        step, self.multipliers, removed = plan
        sizes, pull = abs(self.multipliers), self.hessian @ step
        promise = abs(here.slope @ step) + sizes @ here.violations
        if promise < ftol and self.is_feasible():
            return STOPPED if objective.is_told_to_stop(here.x, here.value) else self.settled(pull)
        is_slight = promise <= 100 * ftol + 1e4 * EPSILON * abs(here.value)
        # A penalty above 0 lets a step count that only mends a constraint.
        self.penalties = np.maximum(sizes, (self.penalties + sizes) / 2) + 1e-30
        there = _backtrack(objective, constraints, here, step, removed, self.penalties)
        if there is None and not self.is_feasible():
            there = _backtrack(objective, constraints, here, step, removed, 10 * self.penalties)
        if there is None:
            return self.settled(pull) if is_slight and self.is_feasible() else self.stuck(True)
        there.linearise(objective, constraints)
        change = there.slope - here.slope - self.multipliers @ (there.normals - here.normals)
        self.here, self.hessian, self.is_fresh = there, _learnt(self.hessian, there.x - here.x, change), False
        is_still = abs(there.value - here.value) < ftol or length(there.x - here.x) < ftol * min(length(here.x), 1)
        self.stalls = self.stalls + 1 if is_still and self.is_feasible() else 0
        if objective.is_told_to_stop(there.x, there.value):
            return STOPPED
        # A step that was cut short may change little far from the minimum.
        return self.settled(pull) if self.stalls and is_slight or self.stalls > 3 else None


def sequential_quadratic(objective, x, constraints, ftol=1e-6, maxiter=100):
    """`ftol` limits the change of the value, and down to 1e-10 the sum of the violations."""
    search, ending = _Search(objective, constraints, x, ftol), None
    while ending is None:
        ending = search.turn() if objective.nit < maxiter else (9, OUT_OF_TURNS)
    here = search.here
    return objective.result(here.x, here.value, *ending, jac=here.slope, multipliers=search.multipliers)
