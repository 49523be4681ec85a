# SciPy's forms of the solvers, with their own defaults and dtypes.
import numpy as np
import scipy.linalg as sl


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


def show(*arrays):
    print(*[f"{a.dtype}{a.shape} {(a.astype(complex).round(4) + 0).ravel().tolist()[:6]}" for a in map(np.asarray, arrays)])


for dtype in (np.float32, float, complex):
    a, b = sample(3, 3, dtype=dtype) + np.eye(3, dtype=dtype), sample(3, 2, dtype=dtype)
    positive = a @ a.conj().T + np.eye(3, dtype=dtype)
    show(*sl.lu(b), *sl.lu(a, p_indices=True), *sl.lu_factor(a))
    show(*[sl.lu_solve(sl.lu_factor(a), b, trans) for trans in (0, 1, 2)])
    show(sl.cho_factor(positive)[0], sl.cho_solve(sl.cho_factor(positive, True), b[:, 0]), sl.cholesky(positive))
    show(sl.solve_triangular(a, b, "C", True), sl.solve(a, b, assume_a="sym"), sl.inv(a), sl.det(a), sl.pinv(b))
    show(*sl.qr(b), *sl.qr(a, mode="r", pivoting=True), sl.svd(b)[1], sl.expm(a / 4), sl.norm(b), sl.norm(b[0]))
    w, v = sl.eigh(a + a.conj().T, positive, subset_by_index=[1, 2])
    show(w, abs(v), sl.eigh(positive, eigvals_only=True))

for n in (2, 5, 24):
    for dtype in (float, complex):
        a = sample(n, n, dtype=dtype)
        w, left, right = sl.eig(a, left=True)
        p, lower, upper = sl.lu(np.where(np.arange(n) == 1, 0, a))
        triangle = (a + 20 * np.eye(n))[::-1, ::-1]
        solved = np.allclose(np.triu(triangle) @ sl.solve_triangular(triangle, a), a)
        print(np.allclose(a @ right, right * w), np.allclose(left.conj().T @ a, w[:, None] * left.conj().T), np.allclose((p @ lower @ upper)[:, 2:], a[:, 2:]), solved)

show(sl.expm([[0, 30], [-30, 0]]), sl.expm([[1, 1e8], [0, -1]]) / 1e4, sl.expm(np.zeros((2, 1, 1))))
print(sl.toeplitz([1, 2], [9, 3, 4]).tolist(), sl.block_diag([1, 2], 3, [[4], [5]]).tolist(), sl.block_diag().shape)
print(failure(sl.inv, [[np.inf]]), failure(sl.solve_triangular, np.zeros((2, 2)), [1, 1]), failure(sl.cholesky, [[-1]]))
