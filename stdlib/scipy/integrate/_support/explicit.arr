"""A system of differential equations, and explicit steps through it.

A stepper has `t`, `y`, `size` for the next step, and `slope`. `advance()` takes a step, or is False if it cannot.
`curve()` gives the last step as a polynomial in the share of it, with a row for each power. Sizes are constants to
`grad`, so a derivative is that of the steps that were taken.
"""
import math

import numpy as np
from scipy._support import EPSILON, constant


def mean_size(array):
    return constant(np.linalg.norm(array)) / math.sqrt(array.size)


class System:
    def __init__(self, function, start, end, rtol, atol, max_step):
        self.function, self.end = function, end
        self.direction = -1.0 if end < start else 1.0
        # The tiny term keeps an element that stays 0 from giving 0 / 0.
        self.rtol, self.atol, self.max_step = rtol, atol + 1e-300, max_step
        self.jac = self.pattern = None
        self.nfev = self.njev = self.nlu = 0

    def slope(self, t, y):
        self.nfev += 1
        slope = np.empty_like(y)
        slope[:] = self.function(t, y)
        return slope

    def slopes(self, times, points):
        self.nfev += len(times)
        slopes, function = np.empty_like(points), self.function
        for at in range(len(times)):
            slopes[at] = function(times[at], points[at])
        return slopes

    def tolerance(self, y, other):
        return self.atol + self.rtol * np.maximum(abs(y), abs(other))

    def step_end(self, t, size):
        """Where a step of about this size ends, or None if it is too small to move `t`, or out of range."""
        if not (size > 8 * EPSILON * abs(t) and 1e-300 < size < 1e300):
            return None
        end = t + self.direction * size
        return self.end if self.direction * (end - self.end) >= 0 else end

    def first_size(self, t, y, slope, order):
        """From a trial step of Euler's (Hairer, Nørsett and Wanner, section II.4)."""
        t, y, slope, span = constant((t, y, slope, abs(self.end - t)))
        tolerance = self.tolerance(y, y)
        height, speed = mean_size(y / tolerance), mean_size(slope / tolerance)
        trial = min(0.01 * height / speed if min(height, speed) >= 1e-5 and speed < 1e150 else 1e-6, span)
        onward = self.slope(t + self.direction * trial, y + self.direction * trial * slope)
        rate = max(speed, mean_size((onward - slope) / tolerance) / trial)
        size = (0.01 / rate) ** (1 / (order + 1)) if 1e-15 < rate < 1e150 else max(1e-6, trial / 1000)
        return float(min(100 * trial, size, span))


class Explicit:
    def __init__(self, system, t, y, slope, size, tableau):
        self.system, self.tableau = system, tableau
        self.t, self.y, self.slope = t, y, slope
        self.size = size or system.first_size(t, y, slope, tableau.order)
        self.stages = np.zeros((len(tableau.rows), len(y)), y.dtype)
        self.old_t, self.old_y = t, y

    def _fill(self, t, y, step, first, end):
        """Works out some stages, and gives the point of the last."""
        function, stages, rows, times = self.system.function, self.stages, self.tableau.rows, self.tableau.times
        point = y
        for at in range(first, end):
            point = y + step * (rows[at] @ stages[:at])
            stages[at] = function(t + times[at] * step, point)
        self.system.nfev += end - first
        return point

    def _error(self, step, y):
        tableau = self.tableau
        stages, tolerance = self.stages[: tableau.last + 1], self.system.tolerance(self.y, y)
        error = mean_size(tableau.errors[0] @ stages / tolerance)
        if len(tableau.errors) > 1 and error > 0:
            error *= error / math.hypot(error, 0.1 * mean_size(tableau.errors[1] @ stages / tolerance))
        return float(abs(constant(step)) * error)

    def advance(self):
        system, tableau, t = self.system, self.tableau, self.t
        self.stages[0] = self.slope
        size = max(min(self.size, system.max_step), 10 * EPSILON * abs(constant(t)))
        most_growth = 10.0
        while (end := system.step_end(t, size)) is not None:
            step = end - t
            y = self._fill(t, self.y, step, 1, tableau.last + 1)
            error = self._error(step, y)
            factor = 0.9 * error ** (-1 / (tableau.order + 1)) if error != 0 else most_growth
            size = abs(constant(step)) * (min(factor, most_growth) if factor > 0.2 else 0.2)
            if error < 1:
                self.old_t, self.old_y = t, self.y
                self.t, self.y, self.slope, self.size = end, y, self.stages[tableau.last], size
                return True
            self.slope = self.stages[0]
            most_growth = 1.0
        return False

    def curve(self):
        tableau, step = self.tableau, self.t - self.old_t
        self._fill(self.old_t, self.old_y, step, tableau.last + 1, len(tableau.rows))
        return np.concatenate([self.old_y[None], step * (tableau.curve @ self.stages)])

    def is_held_by_stability(self):
        """The last two stages are at one time, so their difference shows the fastest rate (Hairer and Wanner, IV.2)."""
        last, reach = self.tableau.last, self.tableau.reach
        apart = self.tableau.last_two_apart @ self.stages[:last]
        change = self.stages[last] - self.stages[last - 1]
        square = np.vdot(apart, apart).real
        return -np.vdot(apart, change).real > 0.4 * reach * square or np.vdot(change, change).real > reach**2 * square
