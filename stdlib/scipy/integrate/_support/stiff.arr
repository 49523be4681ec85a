"""Implicit steps by Radau IIA collocation (Hairer and Wanner, "Solving Ordinary Differential Equations II", IV.8)."""
import math

import numpy as np
from numpy import _gradient
from scipy._support import EPSILON, constant
from scipy.integrate._support import DOP853, RK45, Explicit, jacobian_at, mean_size, newton_systems

_MOST_TURNS = 10
_TABLES = {}


class _Collocation:
    """The method with an odd number of stages. Its unknowns are each stage's change of `y`."""

    def __init__(self, count, is_complex):
        # The nodes are the eigenvalues of a Jacobi matrix, with one fixed at the end (Golub, 1973).
        k = np.arange(1, count)
        jacobi = np.diag(k / np.sqrt(4 * k * k - 1), -1)
        jacobi[-1, -1] = count / (2 * count - 1)
        nodes = np.append((np.linalg.eigvalsh(jacobi)[:-1] + 1) / 2, 1)
        self.nodes, self.times, self.powers = nodes[:, None], nodes.tolist(), np.arange(1.0, count + 1)
        self.curve = np.linalg.inv(self.nodes**self.powers)
        self.rates = _differentiation(np.append(0, nodes))[1:, 1:].copy()
        shifts, vectors = np.linalg.eig(self.rates)
        kept = np.argsort(abs(shifts.imag))
        # Of a real system's conjugate pairs, one stands for both.
        kept = kept if is_complex else kept[shifts[kept].imag >= 0]
        self.shifts, self.split = shifts[kept], np.linalg.inv(vectors)[kept]
        self.join = vectors[:, kept] * np.where(is_complex | (self.shifts.imag == 0), 1, 2)
        self.joins = (self.join[:, None] * self.split.T).reshape(count * count, -1)
        self.is_real, self.identities = not is_complex, {}
        self.probe = float(nodes[0] / 2)
        # The polynomial's slope at the start, and its value and its slope at the probe.
        rows = self.powers == 1, self.probe**self.powers, self.powers * self.probe ** (self.powers - 1)
        self.checks = np.array(rows) @ self.curve

    def shifted_identities(self, size):
        if size not in self.identities:
            self.identities[size] = self.shifts[:, None, None] * np.eye(size)
        return self.identities[size]


def _differentiation(nodes):
    """The matrix that takes a polynomial's values at the nodes to its slopes there."""
    gaps = nodes[:, None] - nodes + np.eye(len(nodes))
    weights = gaps.prod(axis=1)
    matrix = weights[:, None] / weights / gaps
    return matrix - np.diag(matrix.sum(axis=1))


class Radau:
    """A stepper of order 5, 9 or 13, as the tolerance asks."""

    def __init__(self, system, t, y, slope, size):
        self.system, self.t, self.y, self.slope = system, t, y, slope
        rtol = float(np.min(system.rtol))
        key = 3 if rtol > 1e-5 else 5 if rtol > 1e-8 or len(y) > 50 else 7, y.dtype.kind == "c"
        self.table = _TABLES.get(key) or _TABLES.setdefault(key, _Collocation(*key))
        self.size = size or system.first_size(t, y, slope, 3)
        self.precision = max(10 * EPSILON / rtol, 0.003)
        self.old_t, self.old_y = t, y
        self.terms = self.matrix = self.systems = self.last_error = None
        self.factored_step, self.tolerance = 0.0, system.tolerance(y, y)

    def _guess(self, step):
        """The last step's polynomial, carried on."""
        table = self.table
        if self.terms is None:
            return np.zeros((len(table.times), len(self.y)), self.y.dtype)
        return ((1 + table.nodes * (step / (self.t - self.old_t))) ** table.powers - 1) @ self.terms

    def _collocate(self, step):
        """The changes, the turns that Newton's iteration took, and its rate; or None if it converges too slowly."""
        system, table, systems, y = self.system, self.table, self.systems, self.y
        times = [self.t + share * step for share in table.times]
        changes = self._guess(step)
        tolerance = system.tolerance(y, y + changes[-1])
        last_size = rate = 0.0
        least_turns = _gradient.depth()
        for turn in range(_MOST_TURNS):
            update = systems.correction(step * system.slopes(times, y + changes) - table.rates @ changes)
            changes = changes + update
            size = float(mean_size(update / tolerance))
            rate = size / last_size if last_size else 0.0
            # A derivative lags a turn behind the value.
            if turn >= least_turns and size * (rate if turn else 1) <= self.precision * max(1 - rate, 1e-3):
                return changes, turn + 1, rate
            if not rate < 1 or not size * rate ** (_MOST_TURNS - turn) <= self.precision * (1 - rate):
                return None
            last_size = size
        return None

    def _error(self, step, changes):
        """From the polynomial's defect at the start, and at a probe that tells how it strays between the nodes."""
        system, table = self.system, self.table
        at_start, to_probe, at_probe = table.checks @ changes
        probed = system.slope(self.t + table.probe * step, self.y + to_probe)
        self.tolerance = system.tolerance(self.y, self.y + changes[-1])
        first = mean_size(self.systems.damped(step * self.slope - at_start) / self.tolerance)
        return math.hypot(first / 2, mean_size(self.systems.damped(step * probed - at_probe) / self.tolerance))

    def advance(self):
        system, table, t = self.system, self.table, self.t
        size = max(min(self.size, system.max_step), 10 * EPSILON * abs(constant(t)))
        exponent = -1 / (len(table.times) + 1)
        is_fresh, most_growth = False, 8.0
        while (end := system.step_end(t, size)) is not None:
            step = end - t
            size = abs(constant(step))
            if self.matrix is None:
                self.matrix = jacobian_at(system, t, self.y, self.slope, size, self.tolerance)
                self.factored_step, is_fresh = 0.0, True
            if abs(size - self.factored_step) > 1e-6 * size:
                self.systems, self.factored_step = newton_systems(self.matrix * constant(step), table), size
                system.nlu += len(table.shifts)
            found = self._collocate(step)
            if found is None:
                size, self.matrix, most_growth = (size / 2, self.matrix, 1.0) if is_fresh else (size, None, most_growth)
                continue
            changes, turns, rate = found
            error = max(self._error(step, changes), 1e-10)
            factor = 0.9 * (2 * _MOST_TURNS + 1) / (2 * _MOST_TURNS + turns) * error**exponent
            if not error < 1:
                size, most_growth = size * (factor if factor > 0.2 else 0.2), 1.0
                continue
            if self.last_error is not None:
                # Gustafsson's rule sees a growing error coming.
                factor *= min(size / abs(constant(t - self.old_t)) * (error / self.last_error) ** exponent, 1.0)
            factor = max(min(factor, most_growth), 0.2)
            self._accept(end, changes, error)
            # A Jacobian costs a call for each equation, and a factorisation more.
            if rate > min(0.001 * len(self.y), 0.1) and turns > 2:
                self.matrix = None
            elif 1 <= factor < (1.2 if len(self.y) < 50 else 1.6):
                factor = 1.0
            self.size = size * factor
            return True
        return False

    def _accept(self, end, changes, error):
        self.old_t, self.old_y = self.t, self.y
        self.t, self.y = end, self.y + changes[-1]
        self.slope = self.system.slope(end, self.y)
        self.terms, self.last_error = self.table.curve @ changes, max(error, 0.01)

    def curve(self):
        return np.concatenate([self.old_y[None], self.terms])

    def is_held_by_accuracy(self):
        """Whether an explicit step of this size would be stable, by a norm of the Jacobian."""
        if self.matrix is None:
            return False
        tolerance = constant(self.tolerance)
        return self.size * (abs(self.matrix) @ tolerance / tolerance).max() < 1


class Switching:
    """A stepper that is explicit while the system is not stiff (as in Petzold, 1983)."""

    def __init__(self, system, t, y, slope, size):
        self.system = system
        self.tableau = RK45 if np.min(system.rtol) > 1e-6 else DOP853
        self.inner = Explicit(system, t, y, slope, size, self.tableau)
        self.t, self.y = t, y
        self.signs = 0

    def advance(self):
        inner = self.inner
        is_explicit = isinstance(inner, Explicit)
        # Each Jacobian costs a call for each equation, so a few steps that remain are cheaper as they are.
        if self.signs >= 5 and abs(self.system.end - inner.t) > (10 + len(inner.y) / 4) * inner.size:
            state = self.system, inner.t, inner.y, inner.slope.copy(), inner.size
            inner = self.inner = Radau(*state) if is_explicit else Explicit(*state, self.tableau)
            is_explicit, self.signs = not is_explicit, 0
        if not inner.advance():
            return False
        is_sign = inner.is_held_by_stability() if is_explicit else inner.is_held_by_accuracy()
        self.signs = self.signs + 1 if is_sign else max(self.signs - 0.5, 0)
        self.t, self.y, self.old_t = inner.t, inner.y, inner.old_t
        return True

    def curve(self):
        return self.inner.curve()
