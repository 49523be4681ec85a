"""Quadratic problems with inequalities, solved by adding and dropping one vector of a QR factorisation at a time."""
import numpy as np
from numpy import _native
from scipy._support import EPSILON, length


class _Span:
    """Some vectors, each with a label, as the columns of `basis.T @ triangle`."""

    def __init__(self, size, most):
        self.labels = []
        self.basis = np.zeros((most, size))
        self.triangle = np.zeros((most, most))

    def split(self, vector):
        """A vector's coordinates, and its part outside the span. Projecting twice keeps that part orthogonal."""
        basis = self.basis[: len(self.labels)]
        inside = basis @ vector
        outside = vector - inside @ basis
        more = basis @ outside
        return inside + more, outside - more @ basis

    def weights(self, inside):
        """The multiples of the vectors that have these coordinates."""
        return _native.solve_triangular(self.triangle[: len(inside), : len(inside)], inside, False)

    def add(self, label, inside, outside):
        at = len(self.labels)
        self.labels.append(label)
        self.triangle[:at, at] = inside
        self.triangle[at, at] = length(outside)
        self.basis[at] = outside / self.triangle[at, at]

    def drop(self, at):
        del self.labels[at]
        end = len(self.labels)
        if at < end:
            rotation, corner = np.linalg.qr(self.triangle[at : end + 1, at + 1 : end + 1])
            self.triangle[:at, at:end] = self.triangle[:at, at + 1 : end + 1]
            self.triangle[at:end, at:end] = corner
            self.basis[at:end] = rotation.T @ self.basis[at : end + 1]


def nearest_point(target, normals, margins, equalities):
    """The `z` nearest to `target` for which `normals @ z + margins` is at least 0, and 0 in the first `equalities`.

    It gives that and the multipliers, or None if there is no such point (Goldfarb and Idnani, 1983).
    """
    sizes = np.sqrt((normals * normals).sum(axis=1))
    sizes[sizes == 0] = 1
    normals, margins = normals / sizes[:, None], margins / sizes
    z = target
    span = _Span(len(z), len(z))
    multipliers = np.zeros(len(margins))
    reach = length(target)
    for turn in range(10 * (len(margins) + len(z))):
        shortfalls = normals @ z + margins
        noise = 64 * EPSILON * (max(reach, length(z)) + abs(margins))
        row = turn
        if turn >= equalities:
            excess = shortfalls + noise
            excess[:equalities] = 0
            excess[span.labels] = 0
            if not (excess < 0).any():
                return z, multipliers / sizes
            row = int(excess.argmin())
        shortfall = shortfalls[row]
        while True:
            inside, outside = span.split(normals[row])
            is_new = outside @ outside > 1e-20
            if not is_new and abs(shortfall) <= 1e4 * noise[row]:
                # It repeats what is active, so it must not be picked again.
                margins[row] -= min(shortfall, 0)
                break
            active = np.array(span.labels, int)
            weights = span.weights(inside)
            room = np.where((active >= equalities) & (weights > 0), multipliers[active] / weights, np.inf)
            full = -shortfall / (outside @ outside) if is_new else np.inf
            step = min(full, room.min(initial=np.inf))
            if not np.isfinite(step):
                return None
            multipliers[active] -= step * weights
            multipliers[row] += step
            if is_new:
                z = z + step * outside
                shortfall += step * (outside @ outside)
            if step == full:
                span.add(row, inside, outside)
                break
            multipliers[active[room.argmin()]] = 0
            span.drop(int(room.argmin()))
    return None


def bounded_least_squares(a, b, low, high, turns):
    """The `x` in the bounds that brings `a @ x` nearest to `b`, which of its elements are free, and the turns taken.

    `x` is None if they run out (Lawson and Hanson, 1974; Stark and Parker, 1995).
    """
    if len(a) > a.shape[1]:
        reduced = np.linalg.qr(np.column_stack([a, b]), "r")[:-1]
        a, b = reduced[:, :-1], reduced[:, -1]
    columns = a.T.copy()
    sizes = np.sqrt((columns * columns).sum(axis=1))
    x = np.clip(np.zeros(len(columns)), low, high)
    span = _Span(len(a), len(a))
    is_barred = sizes == 0
    for turn in range(turns + 1):
        misfit = span.split(b - x @ columns)[1]
        pull = columns @ misfit / sizes
        is_wanted = ~is_barred & np.where(pull > 0, x < high, x > low)
        is_wanted[span.labels] = False
        urges = np.where(is_wanted, abs(pull), 0)
        if urges.max(initial=0) <= 8 * EPSILON * (length(b) + abs(x) @ sizes):
            return x, np.array(span.labels, int), turn
        column = int(urges.argmax())
        inside, outside = span.split(columns[column])
        if length(outside) <= 1e-13 * sizes[column]:
            is_barred[column] = True
            continue
        span.add(column, inside, outside)
        is_barred = sizes == 0
        while span.labels:
            free = np.array(span.labels)
            step = span.weights(span.split(b - x @ columns)[0])
            walls = np.where(step > 0, high[free], low[free])
            room = np.where(step == 0, np.inf, (walls - x[free]) / step)
            first = int(room.argmin())
            x[free] = np.clip(x[free] + min(room[first], 1.0) * step, low[free], high[free])
            if room[first] >= 1:
                break
            x[free[first]] = walls[first]
            # One that cannot move at all was let in by rounding.
            is_barred[column] |= free[first] == column and room[first] == 0
            span.drop(first)
    return None, None, turns
