"""BFGS and conjugate gradients (Nocedal and Wright, "Numerical Optimization", chapters 5 and 6)."""
import numpy as np
from scipy._support import length
from scipy.optimize._support import NOT_A_NUMBER, OUT_OF_TURNS, STOPPED, SUCCEEDED, search_line

NO_DESCENT = 2, "No lower point was found along the gradient, which is still above the tolerance."


def _descend(objective, x, rule, gtol, norm, maxiter, xrtol, c1, c2):
    """`rule` proposes each direction, and learns from each step."""
    maxiter = 200 * len(x) if maxiter is None else maxiter
    value = objective.value(x)
    slope = objective.slope(x, value)
    gain = length(slope) / 2
    ending = 0, SUCCEEDED
    while not np.linalg.norm(slope, norm) <= gtol:
        if not (np.isfinite(value) and np.isfinite(slope).all()):
            ending = 3, NOT_A_NUMBER
            break
        if objective.nit >= maxiter:
            ending = 1, OUT_OF_TURNS
            break
        direction = rule.direction(slope)
        # The first guess expects to gain as much as the last step did.
        guess = -2.02 * gain / (slope @ direction)
        found = search_line(objective, x, value, slope, direction, min(guess, 1.0) if guess > 0 else 1.0, c1, c2)
        if found is None:
            if not objective.sharpen():
                ending = NO_DESCENT
                break
            slope = objective.slope(x, value)
            continue
        step = found[0] - x
        rule.learn(step, slope, found[2])
        gain = value - found[1]
        x, value, slope = found
        if objective.is_told_to_stop(x, value):
            ending = STOPPED
            break
        if xrtol and length(step) <= xrtol * (xrtol + length(x)):
            break
    return objective.result(x, value, *ending, jac=slope)


class _InverseHessian:
    def __init__(self, matrix):
        self.matrix = matrix

    def direction(self, slope):
        return -(self.matrix @ slope)

    def learn(self, step, old_slope, slope):
        change = slope - old_slope
        curvature = step @ change
        if curvature > 0:
            image = self.matrix @ change
            half = step[:, None] * (((1 + change @ image / curvature) / 2 * step - image) / curvature)
            self.matrix = self.matrix + (half + half.T)


def bfgs(objective, x, gtol=1e-5, norm=np.inf, maxiter=None, xrtol=0, c1=1e-4, c2=0.9, hess_inv0=None):
    rule = _InverseHessian(np.eye(len(x)) if hess_inv0 is None else np.array(hess_inv0, float))
    found = _descend(objective, x, rule, gtol, norm, maxiter, xrtol, c1, c2)
    found["hess_inv"] = rule.matrix
    return found


class _Conjugate:
    """Polak and Ribière's directions, which start afresh whenever one would not lead well downhill."""

    def __init__(self):
        self.carried = self.last = 0.0

    def direction(self, slope):
        self.last = self.carried - slope
        if not self.last @ slope < -0.01 * (slope @ slope):
            self.last = -slope
        return self.last

    def learn(self, step, old_slope, slope):
        self.carried = max((slope - old_slope) @ slope / (old_slope @ old_slope), 0.0) * self.last


def conjugate_gradients(objective, x, gtol=1e-5, norm=np.inf, maxiter=None, c1=1e-4, c2=0.4):
    return _descend(objective, x, _Conjugate(), gtol, norm, maxiter, 0, c1, c2)
