"""L-BFGS-B (Byrd, Lu, Nocedal and Zhu, 1995), with the projected step of Morales and Nocedal (2011)."""
import numpy as np
from scipy._support import EPSILON, length
from scipy.optimize._support import NO_DESCENT, NOT_A_NUMBER, OUT_OF_CALLS, OUT_OF_TURNS, STOPPED, SUCCEEDED
from scipy.optimize._support import search_line


class LbfgsInvHessProduct:
    """An inverse Hessian, kept as the last few steps and the changes of the gradient over them."""

    def __init__(self, size):
        self.shape = size, size
        self.pairs = []

    def matvec(self, vector, scale=1.0):
        """The two-loop recursion (Nocedal, 1980)."""
        vector = np.asarray(vector, float)
        shares = []
        for step, change, curvature in reversed(self.pairs):
            share = step @ vector / curvature
            vector = vector - share * change
            shares.append(share)
        vector = scale * vector
        for step, change, curvature in self.pairs:
            vector = vector + (shares.pop() - change @ vector / curvature) * step
        return vector

    def dot(self, other):
        return np.apply_along_axis(self.matvec, 0, other)

    __matmul__ = __mul__ = __call__ = dot

    def todense(self):
        return self.dot(np.eye(self.shape[0]))

    def __repr__(self):
        return f"<{self.shape[0]}x{self.shape[1]} LbfgsInvHessProduct with dtype=float64>"


def _compact_form(pairs, stiffness, size):
    """`w` and `core`, for which the Hessian is `stiffness * I - w.T @ inv(core) @ w`."""
    count = len(pairs)
    w = np.array([pair[1] for pair in pairs] + [stiffness * pair[0] for pair in pairs]).reshape(2 * count, size)
    core = np.zeros((2 * count, 2 * count))
    core[count:] = w[count:] @ w.T / stiffness
    crossed = np.tril(core[count:, :count], -1)
    core[:count, :count] = -np.diag(core[count:, :count].diagonal())
    core[count:, :count] = crossed
    core[:count, count:] = crossed.T
    return w, core


def _cauchy_point(x, slope, low, high, stiffness, w, middle):
    """The model's first minimum down the gradient, which bends along the bounds, and which elements are free there."""
    walls = np.where(slope < 0, high, low)
    times = np.where(slope == 0, np.where(low < high, np.inf, 0), (x - walls) / slope)
    direction = np.where(times > 0, -slope, 0)
    speed, moved = w @ direction, np.zeros(len(w))
    fall = -(direction @ direction)
    bend = first_bend = -stiffness * fall - speed @ middle @ speed
    now = 0.0
    hitting = np.flatnonzero((times > 0) & (times < np.inf))
    for at in hitting[np.argsort(times[hitting])]:
        span = times[at] - now
        if -fall / bend < span:
            break
        moved = moved + span * speed
        own, row = slope[at], middle @ w[:, at]
        fall += span * bend + own * (own + stiffness * (walls[at] - x[at]) - row @ moved)
        bend = max(bend - own * (stiffness * own + 2 * (row @ speed) + own * (row @ w[:, at])), EPSILON * first_bend)
        speed = speed + own * w[:, at]
        now = times[at]
    is_free = times > now
    return np.where(is_free, x + (now + max(-fall / bend, 0.0)) * direction, np.where(slope == 0, x, walls)), is_free


def longest_step(x, direction, low, high):
    """How many times `direction` can be added before a bound is met."""
    room = (np.where(direction > 0, high, low) - x) / direction
    return np.where(direction == 0, np.inf, room).min()


def _bounded_direction(x, slope, low, high, pairs, stiffness):
    w, core = _compact_form(pairs, stiffness, len(x))
    middle = np.linalg.inv(core, errors="nan")
    corner, is_free = _cauchy_point(x, slope, low, high, stiffness, w, middle)
    rest = is_free * (slope + stiffness * (corner - x) - (middle @ (w @ (corner - x))) @ w)
    w = w * is_free
    onward = -(rest + np.linalg.solve(stiffness * core - w @ w.T, w @ rest, errors="nan") @ w) / stiffness
    projected = np.clip(corner + onward, low, high) - x
    if projected @ slope < 0:
        return projected
    return corner - x + min(longest_step(corner, onward, low, high), 1.0) * onward


def limited_bfgs(objective, x, maxcor=10, ftol=1e7 * EPSILON, gtol=1e-5, maxfun=15000, maxiter=15000, maxls=20):
    low, high = objective.low, objective.high
    is_boxed = np.isfinite(high - low).all()
    memory = LbfgsInvHessProduct(len(x))
    pairs = memory.pairs
    value = objective.value(x)
    slope = objective.slope(x, value)
    ending = None
    while ending is None:
        if not (np.isfinite(value) and np.isfinite(slope).all()):
            ending = 2, NOT_A_NUMBER
            break
        if abs(np.clip(slope, x - high, x - low)).max() <= gtol:
            ending = 0, SUCCEEDED
            break
        stiffness = pairs[-1][1] @ pairs[-1][1] / pairs[-1][2] if pairs else 1.0
        if objective.is_bounded:
            direction = _bounded_direction(x, slope, low, high, pairs, stiffness)
            longest = min(longest_step(x, direction, low, high), 1e10) if objective.nit else 1.0
        else:
            direction, longest = -memory.matvec(slope, 1 / stiffness), 1e10
        guess = 1.0 if pairs or is_boxed else min(1 / length(direction), longest)
        found = search_line(objective, x, value, slope, direction, guess, 1e-3, 0.9, longest, maxls)
        if found is None:
            if objective.sharpen():
                slope = objective.slope(x, value)
            elif pairs:
                pairs.clear()
            else:
                ending = NO_DESCENT
            continue
        step, change, gain = found[0] - x, found[2] - slope, value - found[1]
        if step @ change > -EPSILON * (step @ slope):
            pairs.append((step, change, step @ change))
            del pairs[:-maxcor]
        x, value, slope = found
        if objective.is_told_to_stop(x, value):
            ending = STOPPED
        elif objective.nit >= maxiter:
            ending = 1, OUT_OF_TURNS
        elif objective.nfev > maxfun:
            ending = 1, OUT_OF_CALLS
        elif gain <= ftol * max(abs(value), abs(value + gain), 1.0):
            ending = 0, SUCCEEDED
    return objective.result(x, value, *ending, jac=slope, hess_inv=memory)
