"""Linear systems and least squares by Krylov methods, which need only products with the matrix.

A solver of systems gives `x`, and 0 once the residual is within `max(atol, rtol * norm(b))`. It gives the number of
iterations if they run out, and a negative number if it breaks down. `M` approximates the inverse of `A`.
"""
import math

import numpy as np
from numpy import _gradient
from numpy.linalg import norm
from scipy._support import EPSILON, choose, refuse
from scipy.linalg import solve_triangular
from scipy.sparse.linalg import aslinearoperator


def _refuse_derivative(A, b):
    """That of the iterations is not that of the solution: from a good start, it would be zero."""
    if _gradient.depth() > 0:
        _gradient.refuse_traced(b.ravel() - A.matvec(np.zeros(A.shape[1])), "an iterative solver, unlike spsolve,")


class _System:
    def __init__(self, A, b, x0, M, rtol, atol, maxiter):
        A, b = aslinearoperator(A), np.asarray(b)
        n = A.shape[0]
        if A.shape[1] != n or b.shape not in ((n,), (n, 1)):
            raise ValueError(f"A must be square, and b as long, unlike the shapes {A.shape} and {b.shape}")
        if atol is None or atol < 0:
            raise ValueError("atol must be a number that is not negative")
        _refuse_derivative(A, b)
        dtype = np.result_type(*[kind if kind.kind in "fc" else float for kind in (np.dtype(A.dtype), b.dtype)])
        self.times = A.matvec
        self.precondition = (lambda r: r) if M is None else aslinearoperator(M).matvec
        self.b = b.ravel().astype(dtype)
        self.goal = max(atol, rtol * norm(self.b))
        self.start = np.zeros(n, dtype) if x0 is None or not self.b.any() else np.array(x0, dtype).reshape(n)
        self.most = 10 * n if maxiter is None else maxiter

    def residual(self, x):
        return self.b - self.times(x) if x.any() else self.b.copy()


def cg(A, b, x0=None, *, rtol=1e-5, atol=0.0, maxiter=None, M=None, callback=None):
    """Solves a Hermitian positive definite system by conjugate gradients (Hestenes and Stiefel, 1952).

    It gives `x`, and 0 if that is within the tolerances. `callback` gets each iterate.

    >>> from scipy import sparse; x, info = sparse.linalg.cg(sparse.diags([2.0, 4.0]), ones(2)); x.round(9), info
    (array([0.5 , 0.25]), 0)
    """
    system = _System(A, b, x0, M, rtol, atol, maxiter)
    x = system.start
    r = system.residual(x)
    direction, energy = np.zeros_like(x), 1
    for _ in range(system.most):
        if norm(r) <= system.goal:
            return x, 0
        z = system.precondition(r)
        before, energy = energy, np.vdot(r, z)
        direction = z + energy / before * direction
        image = system.times(direction)
        step = energy / np.vdot(direction, image)
        x += step * direction
        r -= step * image
        if callback:
            callback(x)
    return x, system.most


def bicgstab(A, b, x0=None, *, rtol=1e-5, atol=0.0, maxiter=None, M=None, callback=None):
    """Solves any square system by stabilised biconjugate gradients (van der Vorst, 1992). See `cg`.

    >>> from scipy import sparse; sparse.linalg.bicgstab(array([[2.0, 1], [0, 4]]), ones(2))[0].round(9)
    array([0.375, 0.25 ])
    """
    system = _System(A, b, x0, M, rtol, atol, maxiter)
    x = system.start
    r = system.residual(x)
    shadow, direction, image = r.copy(), np.zeros_like(x), np.zeros_like(x)
    overlap = step = smoothing = 1
    for _ in range(system.most):
        if norm(r) <= system.goal:
            return x, 0
        before, overlap = overlap, np.vdot(shadow, r)
        if overlap == 0 or smoothing == 0:
            return x, -10
        direction = r + overlap / before * (step / smoothing) * (direction - smoothing * image)
        move = system.precondition(direction)
        image = system.times(move)
        if (slope := np.vdot(shadow, image)) == 0:
            return x, -11
        step = overlap / slope
        x += step * move
        r -= step * image
        if norm(r) <= system.goal:
            return x, 0
        move = system.precondition(r)
        moved = system.times(move)
        smoothing = np.vdot(moved, r) / np.vdot(moved, moved)
        x += smoothing * move
        r -= smoothing * moved
        if callback:
            callback(x)
    return x, system.most


def _least_residual(system, r, reduction, steps, report):
    """The correction from one cycle of GMRES, which ends early once the residual has fallen by `reduction`."""
    r = system.precondition(r)
    basis = np.zeros((steps + 1, len(r)), system.b.dtype)
    triangle, rotations = np.zeros((steps, steps), basis.dtype), []
    sides = [norm(r)]
    goal = reduction * sides[0]
    basis[0] = r / sides[0]
    for step in range(steps):
        known = basis[: step + 1]
        w = system.precondition(system.times(basis[step]))
        size, column = norm(w), 0
        for _ in range(2):
            shares = (known @ w.conj()).conj()
            w, column = w - shares @ known, column + shares
            rest = norm(w)
            if rest > size / 100:
                break
        column = column.tolist()
        for at, (cosine, sine) in enumerate(rotations):
            upper, lower = column[at], column[at + 1]
            column[at], column[at + 1] = cosine.conjugate() * upper + sine * lower, cosine * lower - sine * upper
        length = math.hypot(abs(column[step]), rest)
        if not length > EPSILON * size:
            break
        cosine, sine = column[step] / length, rest / length
        rotations.append((cosine, sine))
        triangle[: step + 1, step] = column[:step] + [length]
        sides[step:] = cosine.conjugate() * sides[step], -sine * sides[step]
        report(abs(sides[-1]))
        if abs(sides[-1]) <= goal or rest <= EPSILON * size:
            break
        basis[step + 1] = w / rest
    count = len(rotations)
    return solve_triangular(triangle[:count, :count], sides[:count]) @ basis[:count] if count else 0


def gmres(A, b, x0=None, *, rtol=1e-5, atol=0.0, restart=None, maxiter=None, M=None, callback=None, callback_type=None):
    """Solves any square system by GMRES (Saad and Schultz, 1986), in at most `maxiter` cycles of `restart` steps.

    `callback` gets the iterate after each cycle under the type `'x'`, or else the relative residual after each step.
    Unless that type is `'pr_norm'`, `maxiter` then counts steps. See `cg`.

    >>> from scipy import sparse; sparse.linalg.gmres(array([[2.0, 1], [0, 4]]), ones(2))[0].round(9)
    array([0.375, 0.25 ])
    """
    system = _System(A, b, x0, M, rtol, atol, maxiter)
    counts_steps = choose("callback_type", callback_type, {None: True, "legacy": True, "pr_norm": False, "x": False})
    counts_steps = counts_steps and callback is not None
    restart = min(20 if restart is None else restart, len(system.b))
    x, used, scale = system.start, 0, norm(system.b)

    def report(residual):
        nonlocal used
        used += counts_steps
        if callback and callback_type != "x":
            callback(residual / scale)

    while not (size := norm(r := system.residual(x))) <= system.goal:
        if used >= system.most or not np.isfinite(size):
            return x, system.most
        steps = min(restart, system.most - used) if counts_steps else restart
        correction = _least_residual(system, r, system.goal / size, steps, report)
        if not np.any(correction):
            return x, system.most
        x += correction
        used += not counts_steps
        if callback and callback_type == "x":
            callback(x)
    return x, 0


def _unit(vector):
    length = norm(vector)
    return (vector / length if length > 0 else vector), length


def lsqr(A, b, damp=0.0, atol=1e-6, btol=1e-6, conlim=1e8, iter_lim=None, show=False, calc_var=False, x0=None):
    """The `x` with the least `norm(A @ x - b)**2 + (damp * norm(x - x0))**2` (Paige and Saunders, ACM TOMS 8, 1982).

    It gives `x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm, var`, as in that paper. An `istop` of 1 is a
    solution and 2 a least-squares one, while 3 and 6 say that `A` is too ill-conditioned and 7 that iterations ran out.

    >>> from scipy import sparse; sparse.linalg.lsqr(array([[1.0], [1.0]]), [1, 3])[0].round(9)
    array([2.])
    """
    refuse("lsqr", show=show)
    A, b = aslinearoperator(A), np.atleast_1d(np.asarray(b).squeeze())
    _refuse_derivative(A, b)
    n = A.shape[1]
    x = np.zeros(n) if x0 is None else np.array(x0, np.result_type(np.asarray(x0), float))
    u, beta = _unit(b * 1.0 if x0 is None else b - A.matvec(x))
    v, alpha = _unit(A.rmatvec(u))
    w, variances, b_norm = v, np.zeros(n), norm(b)
    rho_bar, phi_bar, r1_norm, r_norm, ar_norm = alpha, beta, beta, beta, alpha * beta
    a_norm = condition = x_norm = inverse_squares = damped_squares = stop = count = 0
    while ar_norm != 0 and not stop:
        count += 1
        u, beta = _unit(A.matvec(v) - alpha * u)
        if beta > 0:
            a_norm = math.hypot(a_norm, alpha, beta, damp)
            v, alpha = _unit(A.rmatvec(u) - beta * v)
        # One rotation removes the damping, and another the element below the diagonal.
        if damp > 0:
            damped = math.hypot(rho_bar, damp)
            damped_squares += (damp / damped * phi_bar) ** 2
            rho_bar, phi_bar = damped, rho_bar / damped * phi_bar
        rho = math.hypot(rho_bar, beta)
        cosine, sine = rho_bar / rho, beta / rho
        phi, phi_bar, rho_bar = cosine * phi_bar, sine * phi_bar, -cosine * alpha
        inverse_squares += (norm(w) / rho) ** 2
        if calc_var:
            variances = variances + (w / rho) ** 2
        x, w = x + phi / rho * w, v - sine * alpha / rho * w

        x_norm = norm(x if x0 is None else x - x0)
        condition = a_norm * np.sqrt(inverse_squares)
        r_norm, ar_norm = np.sqrt(phi_bar**2 + damped_squares), alpha * abs(sine * phi)
        r1_square = r_norm**2 - (damp * x_norm) ** 2
        r1_norm = np.copysign(np.sqrt(abs(r1_square)), r1_square)
        fit, slope, inverse = r_norm / b_norm, ar_norm / (a_norm * r_norm + EPSILON), 1 / (condition + EPSILON)
        growth = a_norm * x_norm / b_norm
        reasons = [fit <= btol + atol * growth, slope <= atol, conlim > 0 and inverse <= 1 / conlim]
        reasons += [1 + fit / (1 + growth) <= 1, 1 + slope <= 1, 1 + inverse <= 1]
        reasons += [count >= (2 * n if iter_lim is None else iter_lim)]
        stop = reasons.index(True) + 1 if any(reasons) else 0
    return x, stop, count, float(r1_norm), float(r_norm), a_norm, float(condition), ar_norm, float(x_norm), variances
