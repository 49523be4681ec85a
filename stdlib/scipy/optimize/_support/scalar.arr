"""The minimum of a function of one number (Brent, "Algorithms for Minimization without Derivatives", chapter 5)."""
import numpy as np
from scipy._support import ROOT_EPSILON

_GOLDEN_CUT = (3 - 5**0.5) / 2
_GROWTH = 1.618034


def bracket_minimum(function, a, b):
    """Three points with their values, found by going downhill. The middle one is the lowest, if that can be had."""
    a, b = np.float64(a), np.float64(b)
    fa, fb = function(a), function(b)
    if fa < fb:
        a, b, fa, fb = b, a, fb, fa
    c = b + _GROWTH * (b - a)
    fc = function(c)
    while fc < fb and abs(c) < 1e300:
        near, far = (b - a) * (fb - fc), (b - c) * (fb - fa)
        vertex = b - ((b - c) * far - (b - a) * near) / (2 * (far - near))
        reach = (vertex - b) / (c - b)
        if 0 < reach < 1:
            height = function(vertex)
            if height < fc:
                return (b, vertex, c), (fb, height, fc)
            if height > fb:
                return (a, b, vertex), (fa, fb, height)
        beyond = b + min(reach, 110) * (c - b) if reach > 1 else c + _GROWTH * (c - b)
        a, b, c, fa, fb, fc = b, c, beyond, fb, fc, function(beyond)
    return (a, b, c), (fa, fb, fc)


def brent_minimum(function, low, high, x, value, rtol, atol, turns):
    """The lowest point, its value, the turns taken, and whether those were enough. `x` is where to start."""
    second = third = x
    second_value = third_value = value
    step = earlier_step = 0.0
    for turn in range(turns):
        middle = (low + high) / 2
        least = rtol * abs(x) + atol
        if abs(x - middle) <= 2 * least - (high - low) / 2:
            return x, value, turn, True
        near, far = (x - second) * (value - third_value), (x - third) * (value - second_value)
        to_vertex = ((x - third) * far - (x - second) * near) / (2 * (near - far))
        if abs(earlier_step) > least and abs(to_vertex) < abs(earlier_step) / 2 and low < x + to_vertex < high:
            earlier_step, step = step, to_vertex
            if min(x + step - low, high - x - step) < 2 * least:
                step = least if x <= middle else -least
        else:
            earlier_step = (high if x < middle else low) - x
            step = _GOLDEN_CUT * earlier_step
        trial = x + (step if abs(step) >= least else least if step >= 0 else -least)
        height = function(trial)
        if height <= value or value != value:
            low, high = (x, high) if trial >= x else (low, x)
            third, second, x = second, x, trial
            third_value, second_value, value = second_value, value, height
            continue
        low, high = (trial, high) if trial < x else (low, trial)
        if height <= second_value or second == x:
            third, second = second, trial
            third_value, second_value = second_value, height
        elif height <= third_value or third == x or third == second:
            third, third_value = trial, height
    return x, value, turns, False


def bounded_minimum(function, low, high, xatol, turns):
    start = np.float64(low + _GOLDEN_CUT * (high - low))
    return brent_minimum(function, low, high, start, function(start), ROOT_EPSILON, xatol / 3, turns)


def bracketed_minimum(function, points, values, xtol, turns):
    (a, b, c), (fa, fb, fc) = points, values
    if fb <= fa and fb <= fc and fb < max(fa, fc) or fb < fa and fc != fc:
        return brent_minimum(function, min(a, c), max(a, c), b, fb, xtol, 1e-11, turns)
    lowest = np.argmin(np.where(np.isnan(values), np.inf, values))
    return points[lowest], values[lowest], 0, False
