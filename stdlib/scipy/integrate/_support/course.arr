"""What is kept of a stepper's course: its points, its events and its curves."""
import numpy as np
import scipy
from scipy._support import EPSILON, as_number, constant


def _on_curve(curve, shares):
    """A row for each share, or a vector for one."""
    powers = np.vander(np.ravel(shares), len(curve), True)
    return powers.reshape(*np.shape(shares), len(curve)) @ curve


class OdeSolution:
    """The state as a function of time: a vector for one time, and a column for each of several."""

    def __init__(self, starts, ends, curves, last):
        self.ts = np.array([*starts, last])
        self.t_min, self.t_max = self.ts.min(), self.ts.max()
        self._steps = np.subtract(ends, starts)
        self._curves = np.zeros((max(map(len, curves)), len(curves), curves[0].shape[1]), curves[0].dtype)
        for at, curve in enumerate(curves):
            self._curves[: len(curve), at] = curve
        self._direction = np.sign(constant(self._steps[0]))
        self._joints = self._direction * self.ts[1:-1]

    def __call__(self, t):
        t = np.asarray(t, float)
        if t.ndim > 1:
            raise ValueError("the times can have at most one axis")
        pieces = np.searchsorted(self._joints, self._direction * t)
        shares = ((t - self.ts[pieces]) / self._steps[pieces])[..., None]
        state = 0.0
        for terms in self._curves[::-1]:
            state = state * shares + terms[pieces]
        return state.T


class Event:
    def __init__(self, function, args, t, y):
        self.height = lambda t, y: as_number(function(t, y, *args))
        self.direction = getattr(function, "direction", 0)
        self.limit = getattr(function, "terminal", None) or np.inf
        if self.limit < 0 or self.limit % 1 > 0:
            raise ValueError("an event's `terminal` must be a truth value or a count")
        self.last = self.height(t, y)
        self.times, self.states = [], []

    def is_crossed(self, t, y):
        before, self.last = self.last, self.height(t, y)
        return self.direction >= 0 and before <= 0 <= self.last or self.direction <= 0 and before >= 0 >= self.last

    def share_of_crossing(self, start, step, curve):
        height = lambda share: self.height(start + share * step, _on_curve(curve, share))
        # Rounding can leave the curve's end just short of where the step ended.
        if np.sign(height(0.0)) * np.sign(height(1.0)) > 0:
            return 1.0
        return scipy.optimize.brentq(height, 0.0, 1.0, xtol=EPSILON, maxiter=200)


class Course:
    """With `wanted` times it keeps the states at those, and otherwise at the end of each step."""

    def __init__(self, t, y, direction, wanted, events, keeps_curves):
        self.t, self.direction, self.wanted, self.events = t, direction, wanted, events
        self.times = [t]
        self.order = () if wanted is None else direction * constant(wanted)
        self.count = 1 if wanted is None else int(np.searchsorted(self.order, direction * t, "right"))
        self.states = [np.repeat(y[None], self.count, 0)]
        self.first = y
        self.pieces = [] if keeps_curves else None

    def extend(self, stepper):
        """Takes in the last step, and says whether an event ends the course there."""
        start, t, y = stepper.old_t, stepper.t, stepper.y
        crossed = [event for event in self.events if event.is_crossed(t, y)] if self.events else ()
        is_due = self.count < len(self.order) and self.order[self.count] <= self.direction * t
        is_ended = False
        if crossed or is_due or self.pieces is not None:
            curve, step = stepper.curve(), t - start
            if self.pieces is not None:
                self.pieces.append((start, t, curve))
            crossings = [(event.share_of_crossing(start, step, curve), event) for event in crossed]
            for share, event in sorted(crossings, key=lambda pair: pair[0]):
                event.times.append(start + share * step)
                event.states.append(_on_curve(curve, share))
                if is_ended := len(event.times) >= event.limit:
                    t, y = event.times[-1], event.states[-1]
                    break
            if is_due:
                end = int(np.searchsorted(self.order, self.direction * t, "right"))
                self.states.append(_on_curve(curve, (self.wanted[self.count : end] - start) / step))
                self.count = end
        if self.wanted is None:
            self.times.append(t)
            self.states.append(y[None])
        self.t = t
        return is_ended

    def solution(self):
        pieces = self.pieces or [(self.t, self.t + 1, self.first[None])]
        return OdeSolution(*zip(*pieces), self.t)
