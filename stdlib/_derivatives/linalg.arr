"""The gradient rules of the matrix product, the solvers and the decompositions.

With several results, `g` and `out` are tuples, and the gradient of one that was not used is None.
Rules that are not analytic work on the conjugate of `g`, for which the usual formulas are written.

A `_forward` rule gives a tangent for each result. Where there is none, the backward rule is transposed, which is right
only if that is linear in `g`. A rule that asks which gradients are zero is not.
"""
import numpy as np
from numpy import _native
from numpy._gradient import is_traced


def _matmul_by_left(g, y, shape):
    if y.ndim == 1:
        return g[..., None] * y
    if len(shape) == 1:
        return y @ g if g.ndim == 1 else (y @ g[..., None])[..., 0]
    return g @ y.mT


def _matmul_by_right(g, x, shape):
    if x.ndim == 1:
        return g * x if len(shape) == 1 else x[:, None] * g[..., None, :]
    if len(shape) == 1:
        return g @ x if g.ndim == 1 else (g[..., None, :] @ x)[..., 0, :]
    if len(shape) == 2 and x.ndim > 2 and x.size and g.size:
        # One product sums over the stack, where a product for each matrix would have to be stored.
        return x.reshape(-1, shape[0]).T @ g.reshape(-1, shape[1])
    return x.mT @ g


matmul = _matmul_by_left, _matmul_by_right
matmul_forward = lambda t, y, shape: t @ y, lambda t, x, shape: x @ t


def _as_columns(x, is_vector):
    return x[..., None] if is_vector else x


def _solve_by_right(g, x, is_vector):
    result = np.linalg.solve(x.mT, _as_columns(g, is_vector), errors="nan")
    return result[..., 0] if is_vector else result


def _solve_by_matrix(g, x, out, is_vector):
    return -_solve_by_right(_as_columns(g, is_vector), x, False) @ _as_columns(out, is_vector).mT


def _triangular_by_right(g, x, is_vector, lower, unit_diagonal):
    result = _native.solve_triangular(x.mT, _as_columns(g, is_vector), not lower, unit_diagonal)
    return result[..., 0] if is_vector else result


def _triangular_by_matrix(g, x, out, is_vector, lower, unit_diagonal):
    by_right = _triangular_by_right(_as_columns(g, is_vector), x, False, lower, unit_diagonal)
    full = -by_right @ _as_columns(out, is_vector).mT
    return np.tril(full, -int(unit_diagonal)) if lower else np.triu(full, int(unit_diagonal))


def _solve_along_matrix(t, x, out, is_vector):
    result = -_left_divide(x, t @ _as_columns(out, is_vector))
    return result[..., 0] if is_vector else result


solve = _solve_by_matrix, _solve_by_right
solve_forward = _solve_along_matrix, lambda t, x, is_vector: _left_divide(x, t)
solve_triangular = _triangular_by_matrix, _triangular_by_right


def _moved(x, places, axis):
    """Each element replaced by the one so many places further on, or by zero."""
    sources = np.arange(x.shape[axis]) + places
    is_inside = (sources >= 0) & (sources < x.shape[axis])
    return np.where(is_inside.reshape(-1, *[1] * (-1 - axis)), np.take(x, sources, axis, mode="clip"), 0)


def _banded_by_right(g, x, is_vector, below):
    above = x.shape[-2] - 1 - below
    transposed = np.stack([_moved(x[..., above + k, :], -k, -1) for k in range(below, -above - 1, -1)], -2)
    result = _native.solve_banded(transposed, _as_columns(g, is_vector), above)
    return result[..., 0] if is_vector else result


def _banded_by_bands(g, x, out, is_vector, below):
    by_right = _banded_by_right(_as_columns(g, is_vector), x, False, below)
    offsets = range(below + 1 - x.shape[-2], below + 1)
    return -np.stack([np.sum(_moved(by_right, k, -2) * _as_columns(out, is_vector), -1) for k in offsets], -2)


solve_banded = _banded_by_bands, _banded_by_right


def inv(g, out):
    return -out.mT @ g @ out.mT


def inv_forward(t, out):
    return -out @ t @ out


def _cofactors(x):
    """Each is the determinant with one row replaced by a unit vector, which needs no inverse."""
    identity = np.eye(x.shape[-1], dtype=x.dtype)
    rows = [np.linalg.det(np.where(row[:, None], identity[:, None, :], x[..., None, :, :])) for row in identity]
    return np.stack(rows, -2)


def _is_nearly_singular(x):
    return not (np.linalg.cond(x, 1) < np.finfo(x.dtype).eps ** -0.5).all()


def det(g, x, out):
    # Near a singular matrix, the formula with the inverse is still accurate, but its own derivative is not.
    values = stop_gradient(x)
    if (np.linalg.slogdet(values).sign == 0).any() or (is_traced(x) and x.size and _is_nearly_singular(values)):
        return g[..., None, None] * _cofactors(x)
    return (g * out)[..., None, None] * np.linalg.inv(x, errors="nan").mT


def slogdet(g, x, out):
    by_sign, by_log = g
    scale = np.zeros_like(out[1]) if by_log is None else by_log
    if by_sign is not None and x.dtype.kind == "c":
        scale = scale + 1j * (by_sign * out[0]).imag
    return scale[..., None, None] * np.linalg.inv(x, errors="nan").mT


def _left_divide(a, b):
    return np.linalg.solve(a, b, errors="nan")


def _right_divide(b, a):
    return _left_divide(a.mT, b.mT).mT


def lu(g, out):
    (g, _, _), (packed, _, order) = g, out
    k = min(packed.shape[-2:])
    lower, upper = np.tril(packed[..., :k, :k], -1) + np.eye(k, dtype=g.dtype), np.triu(packed[..., :k, :k])
    # Beyond the square, U has more columns or L has more rows, and each is a triangular solution.
    beside, below = _left_divide(lower.mT, g[..., :k, k:]), _right_divide(g[..., k:, :k], upper.mT)
    by_lower = np.tril(g[..., :k, :k] - beside @ packed[..., :k, k:].mT, -1)
    by_upper = np.triu(g[..., :k, :k] - packed[..., k:, :k].mT @ below)
    core = np.tril(lower.mT @ by_lower, -1) + np.triu(by_upper @ upper.mT)
    result = np.zeros_like(packed)
    result[..., :k, :k] = _right_divide(_left_divide(lower.mT, core), upper.mT)
    result[..., :k, k:], result[..., k:, :k] = beside, below
    return np.take_along_axis(result, order.argsort(-1)[..., None], -2)


def _adjoint(x):
    return x.conj().mT


def _diagonal(x):
    return x.diagonal(0, -2, -1)


def _on_diagonal(values):
    return np.where(np.eye(values.shape[-1], dtype=bool), values[..., None], 0)


def _onto_triangle(g, upper):
    """From the gradient of a Hermitian matrix to that of the one triangle that was read."""
    both = g + _adjoint(g)
    return (np.triu(both, 1) if upper else np.tril(both, -1)) + _on_diagonal(_diagonal(g).real)


def cholesky(g, out, upper):
    lower, g = (_adjoint(out), g.mT) if upper else (out, g.conj())
    core = np.tril(_adjoint(lower) @ g)
    core = core - _on_diagonal(_diagonal(core)) / 2
    return _onto_triangle(_right_divide(_left_divide(_adjoint(lower), core), lower), upper).conj()


def _thin(g, vectors, k, name):
    """The conjugate gradient of the first `k` columns, and those columns. The others are not unique."""
    if g is None:
        return np.zeros_like(vectors[..., :k]), vectors[..., :k]
    if g[..., k:].any():
        raise ValueError(f"the extra vectors of a full {name} are not unique, so they have no derivative")
    return g[..., :k].conj(), vectors[..., :k]


def qr(g, x, out):
    k = min(x.shape[-2:])
    (by_q, q), r = _thin(g[1], out[1], k, "qr"), out[0][..., :k, :]
    by_r = np.zeros_like(r) if g[0] is None else np.triu(g[0][..., :k, :].conj())
    # The columns of a wide R beyond the square are those of x, times the adjoint of Q.
    by_q, square = by_q + x[..., k:] @ _adjoint(by_r[..., k:]), r[..., :k]
    core = np.triu(by_r[..., :k] @ _adjoint(square) - _adjoint(q) @ by_q)
    core = core + _adjoint(core) - _on_diagonal(_diagonal(core).real)
    return np.concatenate([_right_divide(by_q + q @ core, _adjoint(square)), q @ by_r[..., k:]], -1).conj()


def _beside_unknown(tangent, vectors):
    """The tangent of the first columns of `vectors`, and NaN for the others, which are not unique."""
    return np.concatenate([tangent, np.full_like(vectors[..., tangent.shape[-1] :], np.nan)], -1)


def qr_forward(t, x, out):
    k = min(x.shape[-2:])
    q, r = out[1][..., :k], out[0][..., :k, :]
    moved = _right_divide(t[..., :k], r[..., :k])
    inner = _adjoint(q) @ moved
    below = np.tril(inner, -1)
    # The diagonal of R stays real.
    turns = below - _adjoint(below) + _on_diagonal(_diagonal(inner) - _diagonal(inner).real)
    along_q = moved + q @ (turns - inner)
    along_r = np.zeros_like(out[0])
    along_r[..., :k, :] = np.triu(_adjoint(q) @ t - turns @ r)
    return along_r, _beside_unknown(along_q, out[1])


def qr_r(g, x):
    q, r = np.linalg.qr(x)
    return qr((g, None), x, (r, q))


def _check_phase(turn, scale):
    """Fails if the loss changes by `turn` when complex vectors are turned, since their phase is arbitrary."""
    if turn.dtype.kind == "c" and (abs(turn.imag) > np.finfo(turn.dtype).eps ** 0.5 * (1 + scale.max(initial=0))).any():
        raise ValueError(
            "the result depends on the phase of complex eigenvectors or singular vectors, so it has no derivative"
        )


def _doubt(x):
    """Numbers that agree to this share may differ by rounding alone, so a quotient of their gap has too few digits."""
    return np.finfo(x.dtype).eps ** 0.75


def _largest(x, axis=-1):
    return abs(stop_gradient(x)).max(axis=axis, keepdims=True, initial=0)


def _differences(x):
    return x[..., None, :] - x[..., None]


def _gaps(values):
    """`values[j] - values[i]` at `[i, j]`, and zero at a tie."""
    gaps = _differences(values)
    return np.where(abs(gaps) <= _doubt(values) * _largest(values)[..., None], 0, gaps)


def _stands_out(x, among):
    return abs(x) > np.finfo(among.dtype).eps ** 0.5 * _largest(among)[..., None]


def _over_gaps(x, gaps, is_used, by_values):
    """At a tie the quotient is zero if the result cannot tell the two vectors apart, and else not finite."""
    is_told_apart = is_used[..., None, :] | is_used[..., None]
    if by_values is not None:
        # A vector that is multiplied by its value of zero has no gradient, although it is used.
        is_told_apart = is_told_apart | _stands_out(_differences(by_values), by_values)
    is_idle = np.eye(gaps.shape[-1], dtype=bool) | ((gaps == 0) & ~is_told_apart)
    return np.where(is_idle, 0, x / np.where(is_idle, 1, gaps))


def eigh(g, out, upper):
    (by_values, by_vectors), (values, vectors) = g, out
    core = 0 if by_values is None else _on_diagonal(by_values)
    if by_vectors is not None:
        turns = _adjoint(vectors) @ by_vectors.conj()
        _check_phase(_diagonal(turns), abs(turns))
        core = core + _over_gaps(turns - _adjoint(turns), _gaps(values), by_vectors.any(-2), by_values) / 2
    return _onto_triangle(vectors @ core @ _adjoint(vectors), upper).conj()


def _quotients(x, gaps):
    """Zero on the diagonal. Not finite at any other tie, unless the tangent does not mix those two vectors."""
    is_idle = np.eye(gaps.shape[-1], dtype=bool) | ((gaps == 0) & (x == 0))
    return np.where(is_idle, 0, x / np.where(is_idle, 1, gaps))


def _phase_turns(tangent, vectors):
    """How fast each vector must turn for its largest real element to stay real, as the decompositions keep it."""
    if vectors.dtype.kind != "c" or not vectors.size:
        return np.zeros_like(vectors[..., :1, :].real)
    values = stop_gradient(vectors)
    is_real = abs(values.imag) <= 16 * np.finfo(values.dtype).eps * abs(values.real)
    rows = np.where(is_real, abs(values.real), 0).argmax(-2)[..., None, :]
    return -1j * (np.take_along_axis(tangent, rows, -2) / np.take_along_axis(vectors, rows, -2)).imag


def eigh_forward(t, out, upper):
    values, vectors = out
    beside = np.triu(t, 1) if upper else np.tril(t, -1)
    core = _adjoint(vectors) @ (beside + _adjoint(beside) + _on_diagonal(_diagonal(t).real)) @ vectors
    along = vectors @ _quotients(core, _gaps(values))
    if vectors.dtype.kind == "c" and vectors.size:
        # The reduction to a tridiagonal matrix leaves the row at its start real.
        row = slice(-1, None) if upper else slice(1)
        along = along + vectors * _phase_turns(along[..., row, :], vectors[..., row, :] + (vectors[..., row, :] == 0))
    return _diagonal(core).real, along


def eigvalsh(g, x, upper):
    return eigh((g, None), np.linalg.eigh(x, "U" if upper else "L", errors="nan"), upper)


def _is_basis(vectors):
    """The eigenvectors of a defective matrix are parallel up to rounding."""
    return np.linalg.cond(stop_gradient(vectors) / _largest(vectors, -2), 1)[..., None, None] * _doubt(vectors) < 1


class _Pencil:
    """`a - λ b`, with the eigenvalues `alpha / beta`. A `b` of None is the identity. No rule inverts `b`.

    The gradients by `a` and by `b` come as one array, along a new first axis.
    """

    def __init__(self, a, b, alpha, beta):
        self.a, self.b, self.alpha, self.beta = a, b, alpha, beta
        parts = np.stack([alpha, beta])
        self.units = np.where(_largest(parts) > 0, _largest(parts), 1)
        self.parts = parts / self.units
        # The gaps between the eigenvalues, cross-multiplied so that infinite ones have them too.
        self.crossed = self.parts[1][..., None] * self.parts[0][..., None, :]
        self.gaps = self.crossed - self.crossed.mT

    def adjoint(self):
        a = _adjoint(self.a)
        b = None if self.b is None else _adjoint(self.b)
        return _Pencil(a, b, self.alpha.conj(), self.beta.conj())

    def images(self, vectors):
        """The `z` for which `a @ vectors` is `z * alpha` and `b @ vectors` is `z * beta`."""
        if self.b is None:
            return vectors
        weights = stop_gradient(self.parts).conj()
        shares = weights / (weights * self.parts).sum(0) / self.units
        return (np.stack([self.a, self.b]) @ vectors * shares[..., None, :]).sum(0)

    def duals(self, left, right):
        """The images, the transpose of their inverse, whether they are a basis, and which eigenvalues have derivatives.

        Where the inverse is in doubt, left vectors give the simple eigenvalues' part of it.
        """
        images, doubt = self.images(right), _doubt(right)
        is_basis, is_own = _is_basis(images), np.eye(right.shape[-1], dtype=bool)
        is_tie = abs(self.gaps) <= doubt * abs(self.crossed)
        overlaps = _adjoint(left) @ images
        # The left and right vectors of a defective eigenvalue are at right angles.
        is_clear = abs(_diagonal(overlaps)) > doubt * _largest(images, -2)[..., 0, :]
        is_sound = is_basis[..., 0] | is_clear | ~(is_tie & ~is_own).any(-1)
        overlaps = np.where(is_tie & is_sound[..., None] & is_sound[..., None, :], overlaps, is_own)
        duals = _left_divide(np.where(is_basis, images, overlaps), np.where(is_basis, is_own, _adjoint(left))).mT
        return images, duals, is_basis, is_sound

    def distinct_gaps(self, vectors):
        """The gaps, with zero at each tie."""
        sizes = _largest(self.parts, 0)[0]
        return np.where(abs(self.gaps) <= _doubt(vectors) * sizes[..., None] * sizes[..., None, :], 0, self.gaps)

    def through_values(self, by_parts, left, right):
        (images, duals, is_basis, is_sound), doubt = self.duals(left, right), _doubt(right)
        weighted = duals * by_parts[..., None, :]
        result = weighted @ right.mT
        # Digits cancel in each overlap, and again in the sum over the eigenvalues.
        loss = np.where(is_basis, 1, abs(stop_gradient(duals * images)).sum(-2, keepdims=True))
        has_digits = _largest(result, (-2, -1)) >= doubt * _largest(weighted * loss, (-2, -1))
        is_defined = (is_sound | (by_parts == 0)).all(-1)[..., None, None]
        return np.where(has_digits & is_defined, result, np.nan)

    def through_vectors(self, by_vectors, vectors, by_quotients):
        turns = _adjoint(vectors) @ by_vectors.conj()
        _check_phase(_diagonal(turns), abs(turns))
        # The vectors keep a length of 1.
        turns = turns - (_adjoint(vectors) @ vectors) * _diagonal(turns).real[..., None, :]
        core = _over_gaps(turns.conj(), self.distinct_gaps(vectors), by_vectors.any(-2), by_quotients)
        weights = np.stack([self.parts[1], -self.parts[0]]) / self.units
        result = (_left_divide(self.images(vectors).mT, core) * weights[..., None, :]) @ vectors.mT
        return np.where(_is_basis(vectors), result, np.nan)

    def gradients(self, by_parts, by_left, by_right, left, right):
        """`by_parts` holds the gradients of `alpha` and of `beta`. Only their quotient is ever used."""
        total, by_quotients = np.zeros((2, *right.shape), right.dtype), None
        if not right.size:
            return total
        if by_parts is not None:
            total, by_quotients = total + self.through_values(by_parts, left, right), by_parts[0] * self.beta
        if by_right is not None:
            total = total + self.through_vectors(by_right, right, by_quotients)
        if by_left is not None:
            total = total + _adjoint(self.adjoint().through_vectors(by_left, left, by_quotients))
        return total

    def along_vectors(self, t, vectors):
        weights = (np.stack([self.parts[1], -self.parts[0]]) / self.units)[: len(t)]
        moved = _left_divide(self.images(vectors), (t @ vectors * weights[..., None, :]).sum(0))
        along = vectors @ _quotients(moved, self.distinct_gaps(vectors))
        # The vectors keep a length of 1.
        along = along - vectors * (vectors.conj() * along).real.sum(-2, keepdims=True)
        return np.where(_is_basis(vectors), along + vectors * _phase_turns(along, vectors), np.nan)

    def tangents(self, t, left, right):
        """Those of `alpha` and `beta`, and of both kinds of vectors. `t` holds that of `a`, and of any `b`."""
        if not right.size:
            return np.zeros(t.shape[:-1], right.dtype), left, right
        _, duals, _, is_sound = self.duals(left, right)
        along_parts = np.where(is_sound, (duals * (t @ right)).sum(-2), np.nan)
        return along_parts, self.adjoint().along_vectors(_adjoint(t), left), self.along_vectors(t, right)


def eig(g, x, out):
    by_parts = None if g[0] is None else g[0][None]
    return _Pencil(x, None, out[0], np.ones_like(out[0])).gradients(by_parts, *g[1:], *out[1:])[0]


def eig_forward(t, x, out):
    along_parts, *along_vectors = _Pencil(x, None, out[0], np.ones_like(out[0])).tangents(t[None], *out[1:])
    return along_parts[0], *along_vectors


def pencil(g, x, out):
    problem = _Pencil(*np.split(x, 2, -1), *np.moveaxis(out[0], -2, 0))
    by_parts = None if g[0] is None else np.moveaxis(g[0], -2, 0)
    return np.concatenate(problem.gradients(by_parts, *g[1:], *out[1:]), -1)


def pencil_forward(t, x, out):
    problem = _Pencil(*np.split(x, 2, -1), *np.moveaxis(out[0], -2, 0))
    along_parts, *along_vectors = problem.tangents(np.stack(np.split(t, 2, -1)), *out[1:])
    return np.moveaxis(along_parts, 0, -2), *along_vectors


def svd(g, out):
    s, u, vh = out
    k = s.shape[-1]
    if g[1] is None and g[2] is None:
        return ((u[..., :k] * g[0][..., None, :]) @ vh[..., :k, :]).conj()
    by_u, u = _thin(g[1], u, k, "svd")
    by_v, v = _thin(None if g[2] is None else _adjoint(g[2]), _adjoint(vh), k, "svd")
    left, right = _adjoint(u) @ by_u, _adjoint(v) @ by_v
    _check_phase(_diagonal(left + right), abs(left) + abs(right))
    is_used, is_zero = by_u.any(-2) | by_v.any(-2), s <= _doubt(s) * _largest(s)
    if g[0] is not None:
        # A value of zero ties with its own negative.
        is_used = is_used | (is_zero & _stands_out(g[0][..., None], g[0])[..., 0])
    turns = (left - _adjoint(left)) * s[..., None, :] + s[..., None] * (right - _adjoint(right))
    sums = s[..., None, :] + s[..., None]
    by_turns = _over_gaps(turns / np.where(sums > 0, sums, 1), _gaps(s), is_used, g[0])
    core = by_turns + (0 if g[0] is None else _on_diagonal(g[0]))
    divisor = np.where(is_zero, (~is_used).astype(s.dtype), s)
    if u.dtype.kind == "c":
        core = core + _on_diagonal(1j * _diagonal(left).imag / divisor)
    result = u @ core @ _adjoint(v)
    # The longer vectors can also turn out of the space that they span.
    if u.shape[-2] > k:
        result = result + ((by_u - u @ left) / divisor[..., None, :]) @ _adjoint(v)
    if v.shape[-2] > k:
        result = result + u @ _adjoint((by_v - v @ right) / divisor[..., None, :])
    return result.conj()


def svd_forward(t, out):
    s, k = out[0], out[0].shape[-1]
    u, v = out[1][..., :k], _adjoint(out[2])[..., :k]
    core = _adjoint(u) @ t @ v
    divisor = np.where(s <= _doubt(s) * _largest(s), 0, s)[..., None, :]
    shared = _quotients(core + _adjoint(core), _gaps(s)) / 2
    opposed = _quotients(core - _adjoint(core), divisor + divisor.mT) / 2
    along_u, along_v = u @ (shared + opposed), v @ (shared - opposed)
    # The longer vectors can also turn out of the space that they span.
    if u.shape[-2] > k:
        along_u = along_u + (t @ v - u @ core) / divisor
    if v.shape[-2] > k:
        along_v = along_v + (_adjoint(t) @ u - v @ _adjoint(core)) / divisor
    if u.dtype.kind == "c" and k:
        along_u = along_u + u * (1j * _diagonal(core).imag[..., None, :] / divisor)
        # The reduction to a bidiagonal matrix leaves the first row of the shorter vectors real.
        along, vectors = (along_v, v) if v.shape[-2] == k else (along_u, u)
        turns = _phase_turns(along[..., :1, :], vectors[..., :1, :] + (vectors[..., :1, :] == 0))
        along_u, along_v = along_u + u * turns, along_v + v * turns
    return _diagonal(core).real, _beside_unknown(along_u, out[1]), _adjoint(_beside_unknown(along_v, _adjoint(out[2])))


def svdvals(g, x):
    u, s, vh = np.linalg.svd(x, full_matrices=False, errors="nan")
    return svd((g, None, None), (s, u, vh))
