"""Decompositions of structured matrices, judged by their residuals. `residuals.rs` calls the `check_` functions."""
import numpy as np
import scipy.linalg
from numpy.linalg import norm

EPS = np.finfo(float).eps
rng = np.random.default_rng(2026)


def bands(n, diagonal, below, above):
    return diagonal * np.eye(n) + below * np.eye(n, k=-1) + above * np.eye(n, k=1)


def orthogonal(n):
    return np.linalg.qr(rng.normal(size=(n, n))).Q


def disguised(a):
    q = orthogonal(len(a))
    return q @ a @ q.T


def grades(n):
    return rng.permutation(np.geomspace(1, 1e-14, n))


def oscillators(n):
    links = 1e-9 * (np.arange(n) % 2) * np.eye(n, k=-1)
    return np.kron(np.eye(n), [[0, 1], [1, 0]])[:n, :n] + links.T - links


FAMILIES = {
    "zero": lambda n: np.zeros((n, n)),
    "constant": lambda n: np.ones((n, n)),
    "normal": lambda n: rng.normal(size=(n, n)),
    "signs": lambda n: rng.integers(-1, 2, (n, n)) * 1.0,
    "chessboard": lambda n: (np.arange(n)[:, None] // 2 + np.arange(n) // 2) % 2.0,
    "hilbert": lambda n: 1 / (np.arange(n)[:, None] + np.arange(n) + 1),
    "low rank": lambda n: rng.normal(size=(n, 2)) @ rng.normal(size=(2, n)),
    "graded columns": lambda n: rng.normal(size=(n, n)) * grades(n),
    "graded spectrum": lambda n: disguised(np.diag(grades(n))),
    "repeated spectrum": lambda n: disguised(np.diag(np.arange(n) % 3.0)),
    "lower triangle": np.tri,
    "jordan": lambda n: bands(n, 2, 0, 1),
    "hidden jordan": lambda n: disguised(bands(n, 1, 0, 1)),
    "cycle": lambda n: np.roll(np.eye(n), 1, axis=0),
    "orthogonal": orthogonal,
    "second difference": lambda n: bands(n, 2, -1, -1),
    "wilkinson": lambda n: bands(n, abs(np.arange(n) - (n - 1) / 2), 1, 1),
    "oscillators": oscillators,
}


def cases(small, large):
    """Each family at each size, some of them complex. The large sizes reach the blocked algorithms."""
    for number, (name, family) in enumerate(FAMILIES.items()):
        for n in small + large[number % 3 :: 3]:
            a = family(n)
            if (number + n) % 3 == 0:
                phases = np.exp(1j * rng.uniform(0, 7, n))
                a = phases[:, None] * a * phases.conj()
            yield f"{name}, {n}, {a.dtype}", a


def scales(a):
    """Powers of two, so they round nothing. At the extremes, squares overflow or underflow."""
    return (1.0, 2.0**600, 2.0**-600) if len(a) < 6 else (1.0,)


def assert_small(label, error, size=1):
    assert norm(error) <= 30 * EPS * max(np.shape(error) + (1,)) * size, f"{label}: {norm(error)} beside {size}"


def assert_orthonormal(label, q):
    assert_small(label, q.conj().T @ q - np.eye(q.shape[1]))


def check_svd():
    for label, square in cases([1, 2, 3, 5, 12], [27, 54]):
        for a in square, square[:, : len(square) // 3 + 1], square[: len(square) * 3 // 4 + 1]:
            for scale in scales(a):
                u, s, vh = np.linalg.svd(a * scale)
                assert (np.diff(s, append=0) <= 0).all(), label
                assert_small(label, u[:, : len(s)] * (s / scale) @ vh[: len(s)] - a, norm(a))
                assert_small(label, (np.linalg.svdvals(a * scale) - s) / scale, norm(a))
                assert_orthonormal(label, u)
                assert_orthonormal(label, vh)


def check_eigh():
    for label, square in cases([1, 2, 3, 5, 12], [27, 54, 60]):
        a = square + square.conj().T
        for scale in scales(a):
            for side, triangle in ("L", np.tril), ("U", np.triu):
                w, v = np.linalg.eigh(triangle(a) * scale, side)
                assert (np.diff(w) >= 0).all(), label
                assert_small(label, a @ v - v * (w / scale), norm(a))
                assert_small(label, (np.linalg.eigvalsh(a * scale, side) - w) / scale, norm(a))
                assert_orthonormal(label, v)


def check_eig():
    for label, a in cases([1, 2, 3, 4, 5, 12], [84]):
        for scale in scales(a):
            w, left, right = scipy.linalg.eig(a * scale, left=True)
            # Undoing the balance of graded columns magnifies a residual, in NumPy too.
            size = norm(a) * (1e7 if "graded columns" in label else 1)
            assert_small(label, a @ right - right * (w / scale), size)
            assert_small(label, left.conj().T @ a - (w / scale)[:, None] * left.conj().T, size)
            assert_small(label, norm([left, right], axis=1) - 1)
            assert_small(label, np.linalg.eigvals(a * scale).sum() / scale - a.trace(), norm(a) * len(a))


def check_pencils():
    for label, a in cases([1, 2, 3, 5], [14]):
        n = len(a)
        for b in bands(n, 4, 1, 1), np.diag(np.arange(n) % 3 != 1), disguised(np.diag(grades(n))), rng.normal(size=(n, n)):
            (alpha, beta), left, right = scipy.linalg.eig(a, b, left=True, homogeneous_eigvals=True)
            sizes = np.maximum(abs(beta) * norm(a) + abs(alpha) * norm(b), 1e-300)
            assert_small(label, (a @ right * beta - b @ right * alpha) / sizes)
            assert_small(label, (a.T @ left.conj() * beta - b.T @ left.conj() * alpha) / sizes)
            assert_small(label, norm([left, right], axis=1) - 1)


def check_pivoted_qr():
    for label, a in cases([1, 2, 5], [14, 52]):
        for scale in scales(a):
            q, r, order = scipy.linalg.qr(a * scale, pivoting=True)
            assert_small(label, q @ (r / scale) - a[:, order], norm(a))
            assert_small(label, np.maximum(np.diff(abs(r.diagonal())) / scale, 0), norm(a))
            assert_orthonormal(label, q)


def check_expm():
    for label, square in cases([1, 2, 5], [14]):
        a = square + square.conj().T
        w, v = np.linalg.eigh(a)
        assert_small(label, scipy.linalg.expm(a) - v * np.exp(w) @ v.conj().T, np.exp(w[-1]) * (1 + norm(a)))
        assert_small(label, scipy.linalg.expm(1j * a) - v * np.exp(1j * w) @ v.conj().T, 1 + norm(a))
    for n in 2, 5, 9:
        rates = 0.7 / grades(n)
        decayed = scipy.linalg.expm(np.diag(-rates) + np.diag(rates[:-1], -1))
        assert_small(f"decay chain, {n}", decayed.diagonal() - np.exp(-rates))
