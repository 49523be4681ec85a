"""The Jacobian of a system of differential equations, and the linear systems of an implicit step."""
import numpy as np
import scipy
from scipy._support import EPSILON, ROOT_EPSILON, constant, differences

# Up to this many equations, inverses are quicker than factors.
_FEW = 48


class Pattern:
    """Where a Jacobian may be other than zero. Columns that share no row are found by one call (Curtis et al., 1974)."""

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

    def differences(self, function, y, slope, steps):
        changes = np.array([function(y + steps * (self.groups == group)) for group in range(self.groups.max() + 1)])
        entries = (changes - slope)[self.groups[self.columns], self.rows] / steps[self.columns]
        return scipy.sparse.csc_array((entries, (self.rows, self.columns)), (len(y), len(y)))


def band_pattern(size, below, above):
    offsets = list(range(-min(below or 0, size - 1), min(above or 0, size - 1) + 1))
    return scipy.sparse.diags_array([1.0] * len(offsets), offsets=offsets, shape=(size, size))


def jacobian_at(system, t, y, slope, size):
    """It is a constant, which only speeds Newton's iteration. A large one that is mostly zeros is made sparse."""
    system.njev += 1
    t, y, slope = constant((t, y, slope))
    if system.jac is not None:
        matrix = system.jac(t, y) if callable(system.jac) else system.jac
        if not hasattr(matrix, "tocsc"):
            matrix = np.array(constant(matrix), y.dtype, ndmin=2)
        if matrix.shape != (len(y), len(y)):
            raise ValueError(f"the Jacobian must have the shape {len(y), len(y)}, not {matrix.shape}")
    else:
        # A step must be large enough that rounding in the slope does not spoil the Newton matrix (Hindmarsh, 1983).
        tolerance = system.tolerance(y, y)
        least = max(1000 * size * EPSILON * abs(slope / tolerance).max(), ROOT_EPSILON)
        steps = np.maximum(ROOT_EPSILON * abs(y), least * tolerance)
        function = lambda y: constant(system.slope(t, y))
        estimate = system.pattern.differences if system.pattern else lambda *args: differences(*args).T
        matrix = estimate(function, y, slope, steps)
    if len(y) > _FEW and (hasattr(matrix, "tocsc") or 20 * np.count_nonzero(matrix) < matrix.size):
        return scipy.sparse.csc_array(matrix)
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


class _Inverses:
    def __init__(self, matrix, shifts):
        self.inverses = np.linalg.inv(shifts[:, None, None] * np.eye(len(matrix)) - matrix, errors="nan")

    def each(self, rows):
        return (self.inverses @ rows[:, :, None])[:, :, 0]

    def first(self, rows):
        return rows @ self.inverses[0].T


class _Factors:
    def __init__(self, matrix, shifts):
        # The first shift is real, which saves three quarters of its work.
        self.is_real = matrix.dtype.kind != "c"
        self.solvers = [_solver(matrix, shift) for shift in (shifts[0].real, *shifts[1:])]

    def each(self, rows):
        rows = rows[0].real if self.is_real else rows[0], *rows[1:]
        return np.array([solve(row) for solve, row in zip(self.solvers, rows)])

    def first(self, rows):
        return self.solvers[0](rows.T).T


def _solver(matrix, shift):
    if isinstance(matrix, np.ndarray):
        factors = scipy.linalg.lu_factor(shift * np.eye(len(matrix)) - matrix, check_finite=False)
        return lambda b: scipy.linalg.lu_solve(factors, b, check_finite=False)
    try:
        return scipy.sparse.linalg.splu(shift * scipy.sparse.eye_array(matrix.shape[0], format="csc") - matrix).solve
    except RuntimeError:
        # A singular matrix fails the step, and a shorter one has another shift.
        return lambda b: b * np.nan


def shifted_systems(matrix, shifts):
    """Solves `(shift * I - matrix) @ x = row`: `each(rows)` with a shift for each, and `first(rows)` with the first."""
    return (_Inverses if matrix.shape[0] <= _FEW else _Factors)(matrix, shifts)
