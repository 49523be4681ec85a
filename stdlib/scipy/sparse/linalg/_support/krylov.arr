"""Invariant subspaces of a large operator, by the Krylov-Schur method (Stewart, SIAM J. Matrix Anal. 23, 2001).

One Krylov space holds only one vector of a repeated eigenvalue. So what has converged is *locked*, and the search
starts again in its complement, until it finds nothing better.
"""
import numpy as np
from scipy._support import EPSILON

# A last search ends once its best residual is this share of the gap to what is locked.
_CERTAINTY = 1e-4
# Values that are smaller beside the largest may be spoilt by its rounding, and wait for a later search.
_RANGE = 1e-5


def _columns_spanning(vectors, values, is_real):
    """A real basis takes the two parts of one vector for a conjugate pair."""
    if is_real and vectors.dtype.kind == "c":
        vectors = np.hstack([vectors.real[:, values.imag >= 0], vectors.imag[:, values.imag > 0]])
    return vectors


def _schur_vectors(matrix, values):
    """A basis for these eigenvalues, one deflation at a time, which holds even where eigenvectors coincide."""
    is_real = matrix.dtype.kind != "c"
    basis, done = np.eye(len(matrix), dtype=matrix.dtype), 0
    for value in values[values.imag >= 0] if is_real else values:
        rest = basis[:, done:]
        if done < len(values):
            found, vectors = np.linalg.eig(rest.conj().T @ matrix @ rest)
            nearest = [np.argmin(abs(found - value) + np.where(is_real & (found.imag < 0), np.inf, 0))]
            columns = _columns_spanning(vectors[:, nearest], found[nearest], is_real)
            basis[:, done:] = rest @ np.linalg.qr(columns, "complete")[0]
            done += columns.shape[1]
    return basis[:, :done]


class Search:
    """`apply` is the operator, and `weigh` the matrix of the inner product.

    If the operator is an inverse, `inverted_size` is the rough norm of what it inverts.
    """

    def __init__(self, apply, weigh, n, dtype, is_hermitian, inverted_size, random):
        self.apply, self.weigh, self.random = apply, weigh, random
        self.is_hermitian, self.is_inverse = is_hermitian, inverted_size is not None
        self.inverted_size = inverted_size or 0
        self.locked = np.zeros((0, n), dtype)
        self.values = np.zeros(0)

    def _orthogonal(self, w, basis, is_nearly_so=0):
        """The unit vector along what is left of `w` beside the basis, its shares in that, and the length of the rest.

        The length is 0 if nothing is left but rounding.
        """
        shares = np.zeros(len(basis), basis.dtype)
        if is_nearly_so:
            shares[-is_nearly_so:] = (basis[-is_nearly_so:] @ self.weigh(w).conj()).conj()
            w = w - shares[-is_nearly_so:] @ basis[-is_nearly_so:]
        weighed = self.weigh(w)
        length = np.sqrt(abs(np.vdot(w, weighed)))
        for _ in range(3):
            more = (basis @ weighed.conj()).conj()
            w = w - more @ basis
            shares += more
            weighed = self.weigh(w)
            before, length = length, np.sqrt(abs(np.vdot(w, weighed)))
            if length > 0.7 * before:
                return w / length, shares, length
        return w, shares, 0

    def _fresh(self, basis, start=None):
        for _ in range(5):
            w = self.random.standard_normal(basis.shape[1]).astype(basis.dtype) if start is None else start
            w, _, length = self._orthogonal(w, basis)
            if length > 0:
                return w
            start = None
        raise np.linalg.LinAlgError("the operator gives no more directions, or values that are not finite")

    def _ritz(self, projection):
        """The eigenvalues and eigenvectors, from the most wanted on."""
        values, vectors = np.linalg.eigh(projection) if self.is_hermitian else np.linalg.eig(projection)
        order = np.argsort(-self.merit(values), kind="stable")
        return values[order], vectors[:, order]

    def _subspace(self, projection, values, vectors, count):
        """An orthonormal basis for the first `count` eigenvalues, and for any conjugate of one, and those values."""
        if self.is_hermitian:
            return vectors[:, :count], values[:count]
        is_real = projection.dtype.kind != "c"
        is_chosen = np.arange(len(values)) < count
        if is_real:
            is_chosen |= np.isin(values, values[:count].conj()) & (values.imag != 0)
        basis = np.linalg.qr(_columns_spanning(vectors[:, is_chosen], values[is_chosen], is_real))[0]
        image = projection @ basis
        if abs(image - basis @ (basis.conj().T @ image)).max() > 100 * EPSILON * abs(projection).max():
            basis = _schur_vectors(projection, values[is_chosen])
        return basis, values[is_chosen]

    def _lock(self, basis, values):
        for vector in basis:
            # One more product removes what a singular inner product cannot see.
            vector = self._fresh(self.locked, self.apply(vector) if self.is_inverse else vector)
            self.locked = np.vstack([self.locked, vector])
        self.values = np.append(self.values, values)

    def _search(self, count, bar, width, restarts, tol, start):
        """Locks up to `count` more eigenvalues, unless the best that is left has less merit than `bar`.

        It gives how many restarts are left, which is negative if it failed, and whether it locked any.
        """
        first = len(self.locked)
        width = min(width, self.locked.shape[1] - first - 1)
        basis = np.vstack([self.locked, np.zeros((width + 1, self.locked.shape[1]), self.locked.dtype)])
        own, projection, kept = basis[first:], np.zeros((width + 1, width), basis.dtype), 0
        own[0] = self._fresh(self.locked, start)
        for restarts in range(restarts - 1, -1, -1):
            for step in range(kept, width):
                known = basis[: first + step + 1]
                w, shares, length = self._orthogonal(self.apply(own[step]), known, min(step + 1, 2) * self.is_hermitian)
                projection[: step + 1, step], projection[step + 1, step] = shares[first:], length
                own[step + 1] = w if length > 0 else self._fresh(known)
            square = projection[:width]
            values, vectors = self._ritz(square)
            residuals, scale = abs(projection[width] @ vectors), abs(values).max()
            if residuals[0] < _CERTAINTY * (bar - self.merit(values)[0]):
                return restarts, False
            is_blurred = abs(values[:count]) < _RANGE * scale if self.is_inverse else np.zeros(count, bool)
            wanted = max(np.argmax(is_blurred), 1) if is_blurred.any() and not is_blurred[0] else count
            # An inverse is known only as well as rounding in the matrix allows.
            sizes = abs(values[:wanted])
            if (residuals[:wanted] <= tol * sizes + EPSILON * (scale + self.inverted_size * sizes**2)).all():
                chosen, values = self._subspace(square, values, vectors, wanted)
                self._lock(chosen.T @ own[:width], values)
                return restarts, True
            chosen, _ = self._subspace(square, values, vectors, min(wanted + (width - wanted) // 3 + 1, width - 3))
            kept = chosen.shape[1]
            own[:kept], own[kept] = chosen.T @ own[:width], own[width]
            projection = np.vstack([chosen.conj().T @ square @ chosen, projection[width] @ chosen])
            projection = np.pad(projection, (0, width - kept))
        return -1, False

    def find(self, merit, count, width, restarts, tol, start):
        """Locks at least the `count` eigenvalues of most `merit`, and says whether the restarts were enough."""
        self.merit = merit
        # A single value needs no second search, unless the first had a start that may lack it.
        is_one_enough = count == 1 and start is None
        while restarts >= 0:
            merits = np.sort(self.merit(self.values))[::-1]
            if len(merits) > self.locked.shape[1] - 8:
                return len(merits) >= count
            bar = merits[count - 1] if len(merits) >= count else -np.inf
            restarts, has_locked = self._search(max(count - len(merits), 1), bar, width, restarts, tol, start)
            start = None
            rounding = 0 if self.is_inverse else 100 * EPSILON * abs(self.values).max(initial=0)
            slack = max(tol, 1e-10) * abs(bar) + rounding
            is_better = has_locked and (bar == -np.inf or self.merit(self.values[len(merits) :]).max() > bar + slack)
            if restarts >= 0 and (is_one_enough or not is_better):
                return True
        return False
