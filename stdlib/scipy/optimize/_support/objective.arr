"""The function that `minimize` is given, with its gradient, its counts and its callback."""
import numpy as np
from scipy._support import EPSILON, ROOT_EPSILON, as_number, choose, constant_results, differences, parameter_names
from scipy.optimize import OptimizeResult

SUCCEEDED = "Optimization terminated successfully."
OUT_OF_TURNS = "The limit on iterations was reached."
OUT_OF_CALLS = "The limit on calls of the function was reached."
NOT_A_NUMBER = "The function or its gradient is not finite."
STOPPED = 99, "The callback stopped the search."


def takes_result(callback):
    """Whether a callback asks, by its parameter's name, for the state of the search and not just the point."""
    return parameter_names(callback) == ["intermediate_result"]


def is_stopped_by(callback, *args):
    try:
        callback(*args)
    except StopIteration:
        return True
    return False


class Objective:
    def __init__(self, function, jac, low, high, callback):
        self.function = constant_results(function)
        self.is_paired = jac is True
        self.jac = constant_results(jac) if callable(jac) else None
        self.is_estimated = not (self.is_paired or self.jac)
        self.is_central = isinstance(jac, str) and choose("jac", jac, {"2-point": False, "3-point": True}, "cs")
        self.step = ROOT_EPSILON
        self.low, self.high = low, high
        self.is_bounded = bool(np.isfinite(low).any() or np.isfinite(high).any())
        self.callback, self.wants_state = callback, callback is not None and takes_result(callback)
        self.paired_slope = None
        self.nfev = self.njev = self.nit = 0
        self.points = None

    def value(self, x):
        self.nfev += 1
        value = self.function(x.copy())
        if self.is_paired:
            value, self.paired_slope = value
        return as_number(value)

    def slope(self, x, value):
        """The gradient at the point whose value was the last to be asked for."""
        self.njev += 1
        if self.is_estimated:
            return self.estimate(self.value, x, value)
        slope = np.array(self.paired_slope if self.is_paired else self.jac(x.copy()), float).ravel()
        if len(slope) != len(x):
            raise ValueError(f"the gradient has {len(slope)} elements, but there are {len(x)} variables")
        return slope

    def estimate(self, function, x, value):
        if self.is_central:
            steps = EPSILON ** (1 / 3) * np.maximum(abs(x), 1)
        else:
            # A fixed step would lose its digits beside a large element.
            steps = np.maximum(self.step, 1e-10 * abs(x))
        box = (self.low, self.high) if self.is_bounded else (None, None)
        return differences(function, x, value, steps, *box, self.is_central)

    def is_rough(self):
        return self.is_estimated and not self.is_central

    def sharpen(self):
        """Turns to central differences, when forward ones no longer lead downhill. False if there is no such gain."""
        can_gain = self.is_rough()
        self.is_central = True
        return can_gain

    def inside(self, x):
        return np.clip(x, self.low, self.high) if self.is_bounded else x

    def is_told_to_stop(self, x, value):
        """Ends an iteration."""
        self.nit += 1
        if self.points is not None:
            self.points.append(x.copy())
        if self.callback is None:
            return False
        state = OptimizeResult(x=x.copy(), fun=value) if self.wants_state else x.copy()
        return is_stopped_by(self.callback, state)

    def result(self, x, value, status, message, **others):
        if status == 0 and not np.isfinite(value):
            status, message = 3, NOT_A_NUMBER
        found = OptimizeResult(message=message, success=status == 0, status=status, fun=value, x=x, nit=self.nit)
        found.update(others, nfev=self.nfev)
        if self.njev:
            found["njev"] = self.njev
        if self.points is not None:
            found["allvecs"] = self.points
        return found
