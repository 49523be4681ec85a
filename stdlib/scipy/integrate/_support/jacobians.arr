"""The Jacobian of a system of differential equations, and the linear systems of an implicit step."""
import numpy as np
import scipy
from scipy._support import EPSILON, ROOT_EPSILON, constant

_FEW = 12
# Up to this many equations, dense inverses are quicker than factors.
_SOME = 48


class Pattern:
    """Where a Jacobian may not be zero. Columns that share no row are found by one call (Curtis et al., 1974)."""

    def __init__(self, matrix):
        matrix = scipy.sparse.csc_array(matrix)
        self.rows = matrix.indices
        self.columns = np.repeat(np.arange(matrix.shape[1]), np.diff(matrix.indptr))
        self.groups = np.zeros(matrix.shape[1], int)
        taken = [set() for _ in range(matrix.shape[0])]
        for column, rows in enumerate(np.split(self.rows, matrix.indptr[1:-1])):
            near = set().union(*[taken[row] for row in rows])
            self.groups[column] = group = min(set(range(len(near) + 1)) - near)
            for row in rows:
                taken[row].add(group)

    def differences(self, system, t, y, slope, steps):
        moved = [system.slope(t, y + steps * (self.groups == group)) for group in range(self.groups.max() + 1)]
        entries = (constant(np.array(moved)) - slope)[self.groups[self.columns], self.rows] / steps[self.columns]
        return scipy.sparse.csc_array((entries, (self.rows, self.columns)), (len(y), len(y)))


def _dense_differences(system, t, y, slope, steps):
    points = y + np.diag(steps)
    return (constant(system.slopes([t] * len(y), points)) - slope).T / steps


def band_pattern(size, below, above):
    offsets = list(range(-min(below or 0, size - 1), min(above or 0, size - 1) + 1))
    return scipy.sparse.diags_array([1.0] * len(offsets), offsets=offsets, shape=(size, size))


def jacobian_at(system, t, y, slope, size, tolerance):
    """It is a constant, which only speeds Newton's iteration. A large one that is mostly zeros is made sparse."""
    system.njev += 1
    t, y, slope, tolerance = constant((t, y, slope, tolerance))
    if system.jac is not None:
        matrix = system.jac(t, y) if callable(system.jac) else system.jac
        if not hasattr(matrix, "tocsc"):
            matrix = np.array(constant(matrix), y.dtype, ndmin=2)
        if matrix.shape != (len(y), len(y)):
            raise ValueError(f"the Jacobian must have the shape {len(y), len(y)}, not {matrix.shape}")
    else:
        # A step must be large enough that rounding in the slope does not spoil the Newton matrix (Hindmarsh, 1983).
        least = max(1000 * size * EPSILON * abs(slope / tolerance).max(), ROOT_EPSILON)
        steps = np.maximum(ROOT_EPSILON * abs(y), least * tolerance)
        matrix = (system.pattern.differences if system.pattern else _dense_differences)(system, t, y, slope, steps)
    if len(y) > _SOME and (hasattr(matrix, "tocsc") or 20 * np.count_nonzero(matrix) < matrix.size):
        return scipy.sparse.csc_array(matrix)
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


class _Whole:
    """For a few equations, the inverses are joined into one real matrix, so that a correction is one product."""

    def __init__(self, matrix, table):
        size, count = len(matrix), len(table.times)
        inverses = np.linalg.inv(table.shifted_identities(size) - matrix, errors="nan")
        blocks = table.joins @ inverses.reshape(len(inverses), -1)
        if table.is_real:
            blocks, inverses = blocks.real, inverses.real
        self.whole = blocks.reshape(count, count, size, size).transpose(0, 2, 1, 3).reshape(count * size, -1)
        self.first = inverses[0]

    def correction(self, misfits):
        return (self.whole @ misfits.ravel()).reshape(misfits.shape)

    def damped(self, defect):
        return self.first @ defect


class _Parted:
    def __init__(self, matrix, table):
        self.table = table
        # The first shift is real, which saves three quarters of its work.
        self.solvers = [_solver(matrix, shift) for shift in (table.shifts[0].real, *table.shifts[1:])]
        self.damped = self.solvers[0]

    def correction(self, misfits):
        table = self.table
        first, *others = table.split @ misfits
        rows = first.real if table.is_real else first, *others
        joined = table.join @ np.array([solve(row) for solve, row in zip(self.solvers, rows)])
        return joined.real if table.is_real else joined


def _solver(matrix, shift):
    if not isinstance(matrix, np.ndarray):
        identity = scipy.sparse.eye_array(matrix.shape[0], format="csc")
        try:
            return scipy.sparse.linalg.splu(shift * identity - matrix).solve
        except RuntimeError:
            # A singular matrix fails the step, and a shorter step gives another.
            return lambda b: b * np.nan
    shifted = shift * np.eye(len(matrix)) - matrix
    if len(matrix) <= _SOME:
        inverse = np.linalg.inv(shifted, errors="nan")
        return lambda b: inverse @ b
    factors = scipy.linalg.lu_factor(shifted, check_finite=False)
    return lambda b: scipy.linalg.lu_solve(factors, b, check_finite=False)


def newton_systems(matrix, table):
    """The linear systems of a collocation step, whose Jacobian times the step is `matrix`.

    `correction(misfits)` is a turn of Newton's iteration. The eigenvectors of the table part it into one system
    `shift * I - matrix` for each shift (Butcher, 1976). `damped(defect)` solves the first of those.
    """
    return (_Whole if matrix.shape[0] <= _FEW else _Parted)(matrix, table)
