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


def _backtrack(objective, constraints, here, step, penalties, fall):
    """The first point along the step that lowers the penalised value enough, and the share of the step; or None."""
    merit = here.value + penalties @ here.violations
    share = 1.0
    while fall < 0 and share > 1e-30:
        x = objective.inside(here.x + share * step)
        if (x == here.x).all():
            break
        there = _Point(objective, constraints, x)
        rise = there.value + penalties @ there.violations - merit
        if rise <= share * fall / 10 + 2 * EPSILON * abs(merit) * (share == 1):
            return there, share
        to_vertex = share * fall / (2 * (share * fall - rise))
        share *= to_vertex if to_vertex > 0.1 else 0.1
    return None


def sequential_quadratic(objective, x, constraints, ftol=1e-6, maxiter=100):
    here = _Point(objective, constraints, x)
    here.linearise(objective, constraints)
    identity = hessian = np.eye(len(x))
    multipliers = penalties = np.zeros(len(here.margins))
    stalls = 0

    def is_feasible(point):
        return point.violations.sum() <= ftol + 16 * EPSILON * (abs(here.normals) @ abs(point.x)).sum()

    while True:
        if not np.isfinite(here.value + here.slope.sum() + here.margins.sum() + here.normals.sum()):
            ending = 5, NOT_A_NUMBER
            break
        if objective.nit >= maxiter:
            ending = 9, OUT_OF_TURNS
            break
        room = objective.low - here.x, objective.high - here.x
        plan = _relaxed_step(hessian, here.slope, here.normals, here.margins, constraints.equalities, *room)
        found, promise = None, np.inf
        if plan is not None:
            step, multipliers, removed = plan
            promise = abs(here.slope @ step) + abs(multipliers) @ here.violations
            if promise < ftol and is_feasible(here):
                objective.is_told_to_stop(here.x, here.value)
                ending = 0, SUCCEEDED
                break
            # A penalty above 0 lets a step count that only mends a constraint.
            penalties = np.maximum(abs(multipliers), (penalties + abs(multipliers)) / 2) + 1e-30
            fall = here.slope @ step - removed * (penalties @ here.violations)
            found = _backtrack(objective, constraints, here, step, penalties, fall)
        is_slight = promise <= 100 * ftol + 1e4 * EPSILON * abs(here.value)
        if found is None:
            if is_slight and is_feasible(here):
                ending = 0, SUCCEEDED
                break
            if objective.sharpen() or hessian is not identity:
                hessian = identity
                here = _Point(objective, constraints, here.x)
                here.linearise(objective, constraints)
                continue
            # Differences are never wrong, but a kink at the minimum misleads them.
            is_minimum = objective.is_estimated and plan is not None
            ending = _INFEASIBLE if not is_feasible(here) else (0, SUCCEEDED) if is_minimum else _UPHILL
            break
        there, share = found
        there.linearise(objective, constraints)
        change = there.slope - here.slope - multipliers @ (there.normals - here.normals)
        hessian = _learnt(hessian, there.x - here.x, change)
        is_still = abs(there.value - here.value) < ftol or length(there.x - here.x) < ftol * min(length(here.x), 1)
        stalls = stalls + 1 if is_still and is_feasible(there) else 0
        here = there
        if objective.is_told_to_stop(here.x, here.value):
            ending = STOPPED
            break
        # A step that was cut short may change little far from the minimum.
        if stalls and (is_slight or stalls > 3):
            ending = 0, SUCCEEDED
            break
    return objective.result(here.x, here.value, *ending, jac=here.slope, multipliers=multipliers)
