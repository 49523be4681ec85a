"""The matrix equations of control: Lyapunov's and Riccati's."""
import warnings

import numpy as np
from scipy._support import EPSILON, constant, follow_root
from scipy.linalg._support import adjoint, checked_floats, checked_square, each_matrix, leftmost_basis, lyapunov_solver


def _lyapunov(a, q):
    solve, values = lyapunov_solver(a)
    if (abs(values[:, None] + values.conj()) <= EPSILON * abs(values).max(initial=0)).any():
        warnings.warn("two eigenvalues of a add up to zero, so there is no one solution", RuntimeWarning, 4)
    return follow_root(lambda x: a @ x + x @ adjoint(a) - q, solve(constant(q)), lambda x: solve)


def solve_continuous_lyapunov(a, q):
    """The `x` for which `a @ x + x @ a.conj().T` is `q`.

    >>> from scipy.linalg import solve_continuous_lyapunov; solve_continuous_lyapunov([[-2]], [[-8]])
    array([[2.]])
    """
    a, q = checked_square(a, True), checked_square(q, True)
    if a.shape[-1] != q.shape[-1]:
        raise ValueError(f"a and q must have the same size, not shapes {a.shape} and {q.shape}")
    return each_matrix(_lyapunov, a, q).astype(np.result_type(a, q))


def _stein_solver(a):
    """For `a @ x @ adjoint(a) - x`, which Cayley's transform turns into Lyapunov's form."""
    inverse = np.linalg.inv(a + np.eye(len(a)))
    solve, _ = lyapunov_solver(np.eye(len(a)) - 2 * inverse)
    return lambda q: solve(2 * inverse @ q @ adjoint(inverse))


class _Riccati:
    """Laub's method (1979) gives the stabilising solution, and Newton's refines it (Kleinman, 1968; Hewer, 1971)."""

    def __init__(self, is_discrete, a, b, q, r, s):
        self.is_discrete, self.parts = is_discrete, (a, b, q, r, s)

    def _gain(self, x):
        """The feedback, and the product that it divides."""
        a, b, q, r, s = self.parts
        coupling = adjoint(b) @ x @ a + adjoint(s) if self.is_discrete else adjoint(b) @ x + adjoint(s)
        return np.linalg.solve(r + adjoint(b) @ x @ b if self.is_discrete else r, coupling), coupling

    def terms(self, x):
        """They add up to zero at a solution."""
        a, _, q, _, _ = self.parts
        gain, coupling = self._gain(x)
        own = (adjoint(a) @ x @ a, -x) if self.is_discrete else (adjoint(a) @ x, x @ a)
        return *own, q, -adjoint(coupling) @ gain

    def residual(self, x):
        return sum(self.terms(x))

    def closed_loop(self, x):
        return constant(self.parts[0] - self.parts[1] @ self._gain(x)[0])

    def solver_at(self, x):
        closed = adjoint(self.closed_loop(x))
        return _stein_solver(closed) if self.is_discrete else lyapunov_solver(closed)[0]

    def first_guess(self):
        a, b, q, r, s = constant(self.parts)
        size, identity = len(a), np.eye(len(a))
        if self.is_discrete:
            # The inputs leave the pencil with no inverse of `r`, which may be singular (Van Dooren, 1981).
            left = np.block([[a, 0 * a], [-q, identity], [adjoint(s), 0 * adjoint(b)]])
            right = np.block([[identity, 0 * a], [0 * a, adjoint(a)], [0 * adjoint(b), -adjoint(b)]])
            rest = adjoint(np.linalg.qr(np.concatenate([b, -s, r]), "complete")[0][:, len(r) :])
            flow = np.linalg.solve(rest @ (left + right), rest @ (left - right))
        else:
            by_state, by_costate = np.linalg.solve(r, adjoint(s)), np.linalg.solve(r, adjoint(b))
            flow = np.block([[a - b @ by_state, -b @ by_costate], [s @ by_state - q, s @ by_costate - adjoint(a)]])
        weights = _balancing(flow)
        basis = leftmost_basis(flow * weights / weights[:, None], size)
        if np.linalg.cond(basis[:size]) > 1 / EPSILON:
            raise np.linalg.LinAlgError("the equation has no solution that stabilises the system")
        x = weights[size:, None] * np.linalg.solve(basis[:size].T, basis[size:].T).T / weights[:size]
        return x if flow.dtype.kind == "c" else x.real

    def solve(self):
        symmetric = lambda x: (x + adjoint(x)) / 2
        x = symmetric(self.first_guess())
        misfit = constant(self.residual(x))
        for _ in range(10):
            better = symmetric(x - self.solver_at(x)(misfit))
            its_misfit = constant(self.residual(better))
            if not abs(its_misfit).sum() < abs(misfit).sum() / 2:
                break
            x, misfit = better, its_misfit
        if not abs(misfit).sum() <= 1e-6 * sum([abs(term).sum() for term in self.terms(x)]):
            raise np.linalg.LinAlgError("no solution that stabilises the system was found")
        return follow_root(self.residual, x, self.solver_at)


def _balancing(matrix):
    """Powers of two whose similarity gives each row and its column a like size (Osborne, 1960)."""
    sizes, weights = abs(matrix - np.diag(matrix.diagonal())), np.ones(len(matrix))
    for _ in range(20):
        rows, columns = sizes @ weights / weights, (1 / weights) @ sizes * weights
        weights = weights * np.where(rows * columns > 0, rows / columns, 1) ** 0.25
    return np.exp2(np.log2(weights).round())


def _riccati(is_discrete, a, b, q, r, e, s):
    a, q, r = [checked_square(each, True) for each in (a, q, r)]
    b = np.atleast_2d(checked_floats(b, True))
    s = np.zeros(b.shape) if s is None else np.atleast_2d(checked_floats(s, True))
    if not (a.shape[-1] == q.shape[-1] == b.shape[-2] and r.shape[-1] == b.shape[-1] and s.shape[-2:] == b.shape[-2:]):
        raise ValueError("q must be like a, and b and s must have a row for each of a's and a column for each of r's")
    for matrix in q, r:
        if abs(matrix - adjoint(matrix)).max() > 100 * np.finfo(matrix.dtype).eps * abs(matrix).sum(axis=-1).max():
            raise ValueError("q and r must be Hermitian")
    if not is_discrete and (np.linalg.cond(constant(r)) > 1 / EPSILON).any():
        raise ValueError("r is singular")
    if e is not None:
        a, b = np.linalg.solve(e, a), np.linalg.solve(e, b)
    parts = [part.astype(np.result_type(a, b, q, r, s, float)) for part in (a, b, q, r, s)]
    x = each_matrix(lambda *parts: _Riccati(is_discrete, *parts).solve(), *parts)
    return x if e is None else adjoint(np.linalg.inv(e)) @ x @ np.linalg.inv(e)


def solve_continuous_are(a, b, q, r, e=None, s=None, balanced=True):
    """The stabilising `x` for which `a.T @ x + x @ a - (x @ b + s) @ inv(r) @ (x @ b + s).T + q` is zero.

    >>> from scipy.linalg import solve_continuous_are; solve_continuous_are([[0]], [[1]], [[4]], [[1]]).round(9)
    array([[2.]])
    """
    return _riccati(False, a, b, q, r, e, s)


def solve_discrete_are(a, b, q, r, e=None, s=None, balanced=True):
    """The stabilising `x` that equals `a.T @ x @ a - k.T @ inv(r + b.T @ x @ b) @ k + q`, with `k = b.T @ x @ a + s.T`.

    >>> from scipy.linalg import solve_discrete_are; solve_discrete_are([[1]], [[1]], [[1]], [[2]]).round(9)
    array([[2.]])
    """
    return _riccati(True, a, b, q, r, e, s)
