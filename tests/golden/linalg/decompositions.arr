# Factors rebuild their matrix: tiny and blocked, full rank and deficient, real and complex.
import numpy as np


def sample(*shape, dtype=float):
    """Scattered multiples of 1/8, the same on every machine."""
    index = np.arange(1, 1 + 2 * int(np.prod(shape)))
    parts = ((index * index % 1009 * 31 + index * 17 + index // 1009) % 61 - 30).reshape(2, *shape)
    kind = np.dtype(dtype).kind
    values = (parts[0] + 1j * parts[1]) / 8 if kind == "c" else parts[0] / 8 if kind == "f" else parts[0]
    return np.asarray(values > 20 if kind == "b" else values).astype(dtype)


def failure(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except Exception as error:
        return [kind.__name__ for kind in (np.linalg.LinAlgError, ValueError, TypeError, IndexError) if isinstance(error, kind)][0]


def close(a, b):
    return bool(np.allclose(a, b, rtol=0, atol=1e-9 * max(np.abs(b).max(initial=0), 1e-300)))


def is_orthonormal(q):
    return close(q.conj().mT @ q, np.eye(q.shape[-1]))


def qr_holds(a, mode):
    q, r = np.linalg.qr(a, mode)
    return close(q @ r, a) and is_orthonormal(q) and not np.tril(r, -1).any()


def svd_holds(a, full):
    u, s, vh = np.linalg.svd(a, full)
    k = s.shape[-1]
    is_sorted = bool((s[..., 1:] <= s[..., :-1]).all()) and close(np.linalg.svdvals(a), s)
    return close((u[..., :k] * s[..., None, :]) @ vh[..., :k, :], a) and is_orthonormal(u) and is_orthonormal(vh.mT) and is_sorted


def eig_holds(a):
    w, v = np.linalg.eig(a)
    return close(a @ v + a, v * w + a) and close(np.linalg.norm(v, axis=0), np.ones(len(a)))


def eigh_holds(a):
    w, v = np.linalg.eigh(np.triu(a), "U")
    return close((v * w) @ v.conj().T, a) and is_orthonormal(v) and bool((w[1:] >= w[:-1]).all())


for dtype in (float, complex):
    for m, n in [(1, 1), (3, 2), (2, 5), (9, 9), (70, 36), (34, 40), (3, 0), (0, 2)]:
        a = sample(m, n, dtype=dtype)
        gapped = np.where(np.arange(n) % 3 == 1, 0, a)
        kinds = [a, gapped, np.ones_like(a)] + ([a * 1e200, a * 1e-200, a * 0] if m < 10 else [])
        qr = [qr_holds(x, mode) for x in kinds for mode in ("reduced", "complete")]
        print(m, n, all(qr), [svd_holds(x, m < 10) for x in kinds])
    for n in (1, 2, 3, 4, 5, 17, 40):
        a, b = sample(2, n, n, dtype=dtype) + 9 * np.eye(n)[::-1], sample(n, 3)
        positive = a[0] @ a[0].conj().T
        lower, upper = np.linalg.cholesky(np.tril(positive)), np.linalg.cholesky(np.triu(positive), upper=True)
        solved = close(a @ np.linalg.solve(a, b), b) and close(a @ np.linalg.inv(a), np.eye(n)) and close(a[1] @ np.linalg.solve(a[1], b[:, 0]), b[:, 0])
        factored = close(lower @ lower.conj().T, positive) and close(upper, lower.conj().T)
        print(n, solved, factored, eig_holds(a[0]), eigh_holds(positive), np.linalg.slogdet(a).logabsdet.round(6))

for n in (2, 3, 6, 20):
    awkward = [np.eye(n), np.zeros((n, n)), np.ones((n, n)), np.eye(n, k=1), np.eye(n) + np.eye(n, k=-1), np.roll(np.eye(n), 1, 0)]
    print([eig_holds(a) for a in awkward], [eigh_holds(a + a.T) for a in awkward], [svd_holds(a, True) for a in awkward])
print(eig_holds(np.eye(30, k=1)), eig_holds(np.eye(30) + 1j * np.eye(30, k=1)), np.linalg.det(np.arange(1, 10).reshape(3, 3)))
graded = np.array([[1, 1e12, 0], [1e-12, 2, 1e12], [0, 1e-12, 3]])
print(sorted(np.linalg.eigvals(graded).round(8).tolist()), np.linalg.eigvals([[0, 1], [-1, 0]]).dtype)

print(np.linalg.qr([[1, 0, 2], [2, 0, 1], [2, 0, 5]], "r").round(8) + 0)
print(*[part.round(8) + 0 for part in np.linalg.qr(sample(3, 2, dtype=complex), "raw")])
many = sample(3000, 3, 3) + 12 * np.eye(3)
print(close(np.linalg.inv(many) @ many, np.eye(3)), np.linalg.det(np.ones((20, 20))), np.linalg.det(np.zeros((0, 0))))
many[2900] = 1
print(failure(np.linalg.inv, many), failure(np.linalg.cholesky, -np.eye(2)), failure(np.linalg.eig, [[np.nan]]))
print(failure(np.linalg.inv, np.eye(2, dtype="f2")), failure(np.linalg.solve, np.eye(2), [1, 2, 3]), failure(np.linalg.det, [1]))
print([part.dtype.name for part in np.linalg.svd(np.eye(2, dtype="c8"))], np.linalg.slogdet(np.eye(2)))

tall = sample(6, 3)
x, residuals, rank, values = np.linalg.lstsq(tall, np.arange(6))
print(x.round(8), residuals.round(8), repr(rank), values.round(8), close(np.linalg.pinv(tall) @ np.arange(6), x))
print(np.linalg.matrix_rank(np.ones((2, 4, 3))), np.linalg.cond(np.ones((2, 2)), 1), np.linalg.svd([[1, 9], [2, -3]], hermitian=True).S.round(8))
print([round(float(np.linalg.norm(tall, order)), 8) for order in (None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf)])
print([round(float(np.linalg.norm(tall[:, 0], order)), 8) for order in (None, 0, 1, 2, 3, -1, np.inf)])
