"""The complex Schur form, and the equations that it makes triangular."""
import numpy as np
from numpy import _native
from scipy._support import constant
from scipy.linalg._support import adjoint


def _turn(t, u, at, x, y):
    """Changes the basis in two places, so that the first of them points along `(x, y)`."""
    rotation = np.array([[x, -np.conj(y)], [y, np.conj(x)]]) / np.hypot(abs(x), abs(y))
    pair = slice(at, at + 2)
    t[pair, at:] = adjoint(rotation) @ t[pair, at:]
    t[: at + 2, pair] = t[: at + 2, pair] @ rotation
    u[:, pair] = u[:, pair] @ rotation
    t[at + 1, at] = 0


def schur_form(a):
    """The triangular `t` and the unitary `u` for which `a` is `u @ t @ adjoint(u)`. Both are constants.

    A real matrix is reduced as one, so that its real eigenvalues stay exactly real.
    """
    t, u = _native.schur(constant(a).astype(np.result_type(a, float)))
    t = np.triu(t, -1 if t.dtype.kind == "f" else 0)
    pairs = np.flatnonzero(t.diagonal(-1))
    if len(pairs):
        t, u = t.astype(complex), u.astype(complex)
    for at in pairs:
        eigenvalue = np.linalg.eigvals(t[at : at + 2, at : at + 2])[0]
        _turn(t, u, at, eigenvalue - t[at + 1, at + 1], t[at + 1, at])
    return t, u


def leftmost_basis(a, count):
    """Orthonormal columns that span the eigenvectors of the `count` eigenvalues with the least real parts."""
    t, u = schur_form(a)
    wanted = np.sort(np.argsort(t.diagonal().real, kind="stable")[:count])
    for place, start in enumerate(wanted):
        for at in range(start - 1, place - 1, -1):
            _turn(t, u, at, t[at, at + 1], t[at + 1, at + 1] - t[at, at])
    return u[:, :count]


def triangular_sylvester(a, b, c):
    """The `x` for which `a @ x + x @ b` is `c`, for upper triangles (Bartels and Stewart, 1972).

    Halving the longer side leaves most of the work to products (Jonsson and Kågström, 2002).
    """
    rows, columns = c.shape
    if rows > max(columns, 32):
        half = rows // 2
        bottom = triangular_sylvester(a[half:, half:], b, c[half:])
        return np.concatenate([triangular_sylvester(a[:half, :half], b, c[:half] - a[:half, half:] @ bottom), bottom])
    if columns > 32:
        half = columns // 2
        left = triangular_sylvester(a, b[:half, :half], c[:, :half])
        return np.concatenate([left, triangular_sylvester(a, b[half:, half:], c[:, half:] - left @ b[:half, half:])], 1)
    x, identity = np.zeros((columns, rows), np.result_type(a, b, c)), np.eye(rows)
    for at in range(columns):
        rest = c[:, at] - b[:at, at] @ x[:at]
        shifted = a + b[at, at] * identity
        is_void = shifted.diagonal() == 0
        x[at] = _native.solve_triangular(shifted + identity * is_void, rest, False)
        # An equation that says 0 = 0 leaves its unknown at zero, and one that says otherwise has no solution.
        x[at, is_void & (x[at] != 0)] = np.inf
    return x.T


def lyapunov_solver(a):
    """A function that gives the `x` for which `a @ x + x @ adjoint(a)` is its argument, and the eigenvalues of `a`."""
    t, u = schur_form(a)
    # Reversing the columns turns the lower triangle into an upper one.
    v, reversed_adjoint = u[:, ::-1], adjoint(t)[::-1, ::-1]

    def solve(q):
        x = u @ triangular_sylvester(t, reversed_adjoint, adjoint(u) @ q @ v) @ adjoint(v)
        return x if "c" in (a.dtype.kind, q.dtype.kind) else x.real

    return solve, t.diagonal()


def each_matrix(function, *stacks):
    """`function` of matrices, over any axes before their last two."""
    batch = np.broadcast_shapes(*[stack.shape[:-2] for stack in stacks])
    if not batch:
        return function(*stacks)
    stacks = [np.broadcast_to(stack, batch + stack.shape[-2:]) for stack in stacks]
    results = np.array([function(*[stack[at] for stack in stacks]) for at in np.ndindex(batch)])
    return results.reshape(batch + results.shape[1:])
