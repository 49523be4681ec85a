"""A step that meets the strong Wolfe conditions (Moré and Thuente, 1994).

A sample is a step, the function's value there, and its slope along the line.
"""
import numpy as np
from scipy._support import EPSILON


def _cubic_minimum(first, second):
    """NaN if the cubic through the samples has none."""
    (a, fa, ga), (b, fb, gb) = first, second
    bend = ga + gb - 3 * (fa - fb) / (a - b)
    size = max(abs(bend), abs(ga), abs(gb))
    root = np.copysign(size * np.sqrt((bend / size) ** 2 - (ga / size) * (gb / size)), b - a)
    return b - (b - a) * (gb + root - bend) / (gb - ga + 2 * root)


def _next_step(best, other, trial, farthest):
    """The paper's four cases. `other` is None until a minimum is known to lie between it and `best`."""
    (a, fa, ga), (t, ft, gt) = best, trial
    cubic = _cubic_minimum(best, trial)
    if ft > fa:
        quadratic = a + (t - a) * ga / (ga - (ft - fa) / (t - a)) / 2
        return cubic if abs(cubic - a) < abs(quadratic - a) else (cubic + quadratic) / 2
    secant = t + (a - t) * gt / (gt - ga)
    if gt * ga < 0:
        return cubic if abs(cubic - t) > abs(secant - t) else secant
    if abs(gt) >= abs(ga):
        return farthest if other is None else _cubic_minimum(trial, other)
    if not (cubic - t) * (t - a) > 0:
        cubic = farthest if other is None else other[0]
    if other is None:
        return min(max(cubic, secant, t + 1.1 * (t - a) if a else t), farthest)
    nearer = cubic if abs(cubic - t) < abs(secant - t) else secant
    reach = t + 0.66 * (other[0] - t)
    return min(nearer, reach) if t > a else max(nearer, reach)


def _tilted(sample, rate):
    return sample and (sample[0], sample[1] - rate * sample[0], sample[2] - rate)


def search_line(objective, x, value, slope, direction, step, decrease=1e-4, flatness=0.9, longest=1e100, tries=40):
    """The point, its value and its gradient. Short of the conditions it gives the lowest point met, or None.

    Forward differences may be to blame for that, so with those it gives up soon, and gives None.
    """
    fall = slope @ direction
    if not fall < 0:
        return None
    rate = decrease * fall
    best, other = (0.0, value, fall), None
    lowest = None
    width = earlier_width = np.inf
    for turn in range(tries):
        point = objective.inside(x + step * direction)
        height = objective.value(point)
        gradient = objective.slope(point, height) if np.isfinite(height) else slope * np.nan
        incline = gradient @ direction
        if not np.isfinite(incline):
            longest = (best[0] + step) / 2
            step = best[0] + (step - best[0]) / 4
            continue
        is_low = height <= value + rate * step
        # Where rounding hides the decrease, an exact slope still tells of it (Hager and Zhang, 2005).
        is_level = not objective.is_estimated and height <= value + 4 * EPSILON * abs(value)
        if (is_low or is_level) and abs(incline) <= -flatness * fall or is_low and step >= longest and incline < 0:
            return point, height, gradient
        if is_low and height < (lowest[1] if lowest else value):
            lowest = point, height, gradient
        trial = step, height, incline
        tilt = rate if not is_low and height <= best[1] else 0.0
        lower, last = _tilted(best, tilt), _tilted(trial, tilt)
        step = _next_step(lower, _tilted(other, tilt), last, step + 4 * (step - best[0]))
        if last[1] > lower[1]:
            other = trial
        else:
            best, other = trial, best if last[2] * lower[2] < 0 else other
        if other is not None:
            gap = abs(other[0] - best[0])
            if gap <= 1e-12 * max(other[0], best[0]) or turn >= 10 and objective.is_rough():
                break
            if gap >= 0.66 * earlier_width or not (step - best[0]) * (other[0] - step) > 0:
                step = (best[0] + other[0]) / 2
            earlier_width, width = width, gap
        step = min(step, longest)
    return None if objective.is_rough() else lowest
