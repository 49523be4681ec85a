"""Searches that need no gradient."""
import numpy as np
from scipy.optimize._support import NOT_A_NUMBER, OUT_OF_CALLS, OUT_OF_TURNS, STOPPED, SUCCEEDED, bounded_minimum
from scipy.optimize._support import bracket_minimum, bracketed_minimum, longest_step


def _allowance(objective, maxiter, maxfev, default):
    """A function that gives the ending once a limit is reached. A limit that is given lifts the other's default."""
    if maxiter is None and maxfev is None:
        maxiter = maxfev = default

    def exhausted():
        if maxfev is not None and objective.nfev >= maxfev:
            return 1, OUT_OF_CALLS
        return (2, OUT_OF_TURNS) if maxiter is not None and objective.nit >= maxiter else None

    return exhausted


def _around(objective, x):
    """A simplex with `x` as its first corner."""
    sides = np.where(x == 0, 0.00025, 0.05 * x)
    sides = np.where((x + sides > objective.high) | (x + sides < objective.low), -sides, sides)
    return objective.inside(np.vstack([x, x + np.diag(sides)]))


def nelder_mead(objective, x, xatol=1e-4, fatol=1e-4, maxiter=None, maxfev=None, adaptive=False, initial_simplex=None):
    """As in Lagarias, Reeds, Wright and Wright (1998). `adaptive` takes the factors of Gao and Han (2012)."""
    size = len(x)
    stretch, squeeze, shrink = (1 + 2 / size, 0.75 - 0.5 / size, 1 - 1 / size) if adaptive else (2.0, 0.5, 0.5)
    simplex = _around(objective, x) if initial_simplex is None else objective.inside(np.array(initial_simplex, float))
    if simplex.shape != (size + 1, size):
        raise ValueError(f"initial_simplex must have the shape {size + 1, size}")
    values = np.array([objective.value(corner) for corner in simplex])
    exhausted = _allowance(objective, maxiter, maxfev, 200 * size)

    def beyond(centre, factor):
        point = objective.inside((1 + factor) * centre - factor * simplex[-1])
        return point, objective.value(point)

    ending = None
    while ending is None:
        order = np.argsort(values, kind="stable")
        simplex, values = simplex[order], values[order]
        ending = STOPPED if objective.is_told_to_stop(simplex[0], values[0]) else exhausted()
        if ending is None and values[-1] - values[0] <= fatol and abs(simplex[1:] - simplex[0]).max() <= xatol:
            ending = 0, SUCCEEDED
            # A simplex that a bound has flattened cannot leave it, so a fresh one looks for a lower point.
            if ((simplex[0] == objective.low) | (simplex[0] == objective.high)).any():
                fresh = _around(objective, simplex[0])
                heights = np.array([objective.value(corner) for corner in fresh])
                if heights.min() < values[0] - fatol / 100:
                    simplex, values, ending = fresh, heights, None
                    continue
        if ending is not None:
            break
        centre = simplex[:-1].sum(axis=0) / size
        point, value = beyond(centre, 1.0)
        if value < values[0]:
            farther, its_value = beyond(centre, stretch)
            point, value = (farther, its_value) if its_value < value else (point, value)
        elif not value < values[-2]:
            is_outside = value < values[-1]
            mirrored = value
            point, value = beyond(centre, squeeze if is_outside else -squeeze)
            if not (value <= mirrored if is_outside else value < values[-1]):
                simplex[1:] = simplex[0] + shrink * (simplex[1:] - simplex[0])
                values[1:] = [objective.value(corner) for corner in simplex[1:]]
                continue
        simplex[-1], values[-1] = point, value
    return objective.result(simplex[0].copy(), values[0], *ending, final_simplex=(simplex, values))


def _along(objective, x, value, direction, xtol):
    """The lowest point on a line through `x`, and its value."""
    if not direction.any():
        return x, value
    back = -longest_step(x, -direction, objective.low, objective.high)
    ahead = longest_step(x, direction, objective.low, objective.high)

    def point(step):
        # The line is mirrored at a bound, so that one with a single end can be searched as if it had none.
        step = 2 * back - step if step < back else 2 * ahead - step if step > ahead else step
        return objective.inside(x + step * direction)

    height = lambda step: objective.value(point(step)) if step else value
    if np.isfinite(ahead - back):
        step, lowest, _, _ = bounded_minimum(height, back, ahead, xtol, 500)
    else:
        step, lowest, _, _ = bracketed_minimum(height, *bracket_minimum(height, 0, 1), 100 * xtol, 500)
    return (point(step), lowest) if lowest <= value else (x, value)


def powell(objective, x, xtol=1e-4, ftol=1e-4, maxiter=None, maxfev=None, direc=None):
    """Conjugate directions (Powell, 1964)."""
    directions = np.eye(len(x)) if direc is None else np.array(direc, float)
    exhausted = _allowance(objective, maxiter, maxfev, 1000 * len(x))
    value = objective.value(x)
    anchor = x
    while True:
        before, best_gain, best = value, 0.0, 0
        for at, direction in enumerate(directions):
            x, lower = _along(objective, x, value, direction, xtol)
            if value - lower > best_gain:
                best_gain, best = value - lower, at
            value = lower
        if objective.is_told_to_stop(x, value):
            ending = STOPPED
        elif not np.isfinite(value) or abs(x).max() > 1e290:
            ending = 3, NOT_A_NUMBER
        elif 2 * (before - value) <= ftol * (abs(before) + abs(value)) + 1e-20 < np.inf:
            ending = 0, SUCCEEDED
        else:
            ending = exhausted()
        if ending is not None:
            return objective.result(x, value, *ending, direc=directions)
        trend, anchor = x - anchor, x
        onward = objective.value(objective.inside(x + trend))
        curvature = 2 * (before + onward - 2 * value) * (before - value - best_gain) ** 2
        if onward < before and curvature < best_gain * (before - onward) ** 2:
            x, value = _along(objective, x, value, trend, xtol)
            if (x != anchor).any():
                directions[best] = directions[-1]
                directions[-1] = x - anchor
