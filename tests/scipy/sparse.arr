"""Derivatives, hard problems and damaged input for `scipy.sparse`."""
import warnings

import numpy as np
from checks import assert_gradient, assert_raises
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import ArpackNoConvergence, cg, eigs, eigsh, gmres, splu, spsolve, svds

rng = np.random.default_rng(0)
scored = lambda values: np.sum(np.ravel(values) * np.cos(np.arange(np.size(values))))


def line(n):
    return sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))


def scattered(n, count):
    return sparse.csr_array((rng.normal(size=count), rng.integers(0, n, (2, count))), shape=(n, n))


# An entry that is zero, or that cancels, still has a derivative.
rows, columns = [0, 0, 1, 2, 2, 1, 0], [0, 2, 1, 0, 2, 2, 0]
values, sides = np.array([3.0, 0, 2, -1, 4, 1, 1]), rng.normal(size=(3, 2))
for kind in sparse.csr_array, sparse.csc_matrix, sparse.coo_array:
    made = lambda values: kind((values, (rows, columns)))
    uses = [
        lambda A, b: A @ b,
        lambda A, b: b[:, 0] @ A,
        lambda A, b: (A @ A.T - A).tolil()[1:, ::2] @ b[:2],
        lambda A, b: sparse.kron(A, b).multiply(2).sum(0),
        lambda A, b: (kind(A.toarray()).diagonal(2) + 1) * b,
        lambda A, b: spsolve(A, b),
        lambda A, b: splu(A).solve(b[:, 0], "T"),
    ]
    for use in uses:
        assert_gradient(lambda values: scored(use(made(values), sides)), values)
        assert_gradient(lambda b: scored(use(made(values), b)), sides)
    assert_gradient(lambda values: scored(grad(lambda v: scored(spsolve(made(v), sides)))(values)), values)
    batch = rng.normal(size=(13, 3, 2))
    for use in uses[0], uses[5]:
        np.testing.assert_allclose(vmap(lambda b: use(made(values), b))(batch), [use(made(values), b) for b in batch])
assert_raises(TypeError, "no derivative", grad(lambda s: cg(s * line(3), np.ones(3))[0][0]), 1.0)
assert_raises(TypeError, "no derivative", grad(lambda s: eigsh(s * line(9), 1)[0][0]), 1.0)
assert_raises(TypeError, "no derivative", grad(lambda s: csgraph.dijkstra(abs(s * line(3)))[0, 2]), 1.0)

grid = sparse.kronsum(line(13), line(13))
ties = sparse.eye_array(40, 169, k=3) + sparse.eye_array(40, 169, k=90)
shuffle = rng.permutation(169)
scales = sparse.diags_array(10.0 ** rng.uniform(-100, 100, 169))
SYSTEMS = {
    "indefinite": grid - 3.99 * sparse.eye_array(169),
    "saddle": sparse.bmat([[grid, ties.T], [ties, None]]),
    "no diagonal": sparse.bmat([[None, grid], [grid, None]]),
    "shuffled": grid[shuffle],
    "badly scaled": scales @ grid,
    "tiny diagonal": scattered(169, 900) + sparse.eye_array(169)[shuffle] + 1e-14 * sparse.eye_array(169),
    "complex": grid - (3 + 0.01j) * sparse.eye_array(169) + scattered(169, 100),
    "dense": sparse.csr_array(rng.normal(size=(110, 110))),
}
for name, A in SYSTEMS.items():
    for A in A.tocsr(), A.tocsc():
        for trans, matrix in ("N", A), ("H", A.T.conj()):
            b = matrix @ rng.normal(size=A.shape[0])
            x = splu(A).solve(b, trans)
            assert (abs(matrix @ x - b) <= 1e-12 * (abs(matrix) @ np.full(len(x), abs(x).max()))).all(), name

for singular in np.ones((3, 3)), np.zeros((2, 2)), [[1, 0, 0], [2, 0, 0], [0, 3, 4]], np.eye(4, k=1):
    assert_raises(RuntimeError, "singular", splu, sparse.csc_array(singular))
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter("always")
        assert np.isnan(spsolve(sparse.csr_array(singular), np.ones(len(singular)))).all() and len(log) == 1
assert np.isnan(spsolve(line(5) * np.nan, np.ones(5))).all()
assert gmres(sparse.diags_array([1.0, 0.0]), np.ones(2))[1] > 0

# Most of the grid's eigenvalues are double, and those of the copies are fourfold.
spectrum = np.linalg.eigvalsh(grid.toarray())
np.testing.assert_allclose(eigsh(grid, 6, which="SA")[0], spectrum[:6])
np.testing.assert_allclose(eigsh(grid, 5, which="BE")[0], spectrum[[0, 1, -3, -2, -1]])
np.testing.assert_allclose(eigsh(grid, 2, which="BE")[0], spectrum[[0, -1]])
np.testing.assert_allclose(eigsh(grid, 4, sigma=spectrum[0] + 1e-13)[0], spectrum[:4])
copies = sparse.block_diag([line(15)] * 4, "csr")
tops = np.repeat(np.linalg.eigvalsh(line(15).toarray())[-2:], [1, 4])
found, vectors = eigsh(copies, 5, v0=np.ones(60))
np.testing.assert_allclose(found, tops)
np.testing.assert_allclose(vectors.T @ vectors, np.eye(5), atol=1e-12)
np.testing.assert_allclose(np.sort(eigs(copies, 5)[0].real), tops)
np.testing.assert_allclose(svds(copies, 5)[1], tops)
np.testing.assert_allclose(eigsh(sparse.eye(70), 3)[0], 1)
np.testing.assert_allclose(eigsh(sparse.csr_array((70, 70)), 3)[0], 0)
lumped = sparse.diags_array(np.arange(80) % 2 * 1.0)
found, vectors = eigsh(line(80), 3, lumped, sigma=0)
np.testing.assert_allclose(line(80) @ vectors, lumped @ vectors * found, atol=1e-12)
general = scattered(90, 700)
np.testing.assert_allclose(abs(eigs(general, 4)[0]), np.sort(abs(np.linalg.eigvals(general.toarray())))[:-5:-1])
assert_raises(ArpackNoConvergence, "No convergence", eigsh, line(300), 3, which="SA", maxiter=2)

# Nothing here may make the matrix dense.
side = 100_000
huge = sparse.csr_array(([1.0, 2.0], ([5, side - 1], [7, 5])), shape=(side, side))
huge[:50_000, 50_000:] = sparse.eye_array(50_000)[::-1] * 0
assert (huge @ huge + huge.T.multiply(np.ones(side)))[1:, ::-1].max(1).sum() == 5

USES = [
    lambda A: A @ np.ones(4),
    lambda A: np.ones((2, 4)) @ A,
    lambda A: A @ A,
    lambda A: A + A,
    lambda A: A.tocsc(),
    lambda A: spsolve(A, np.ones(4)),
    lambda A: csgraph.dijkstra(A),
]
for part, at, value in ("indices", 2, 4), ("indices", 2, -1), ("indptr", 2, 99), ("indptr", 2, -5), ("indptr", 4, 11):
    for use in USES:
        damaged = line(4)
        getattr(damaged, part)[at] = value
        assert_raises(ValueError, "", use, damaged)

assert_raises(NotImplementedError, "'dia'", sparse.eye, 3, format="dia")
assert_raises(NotImplementedError, "'buckling'", eigsh, grid, sigma=1, mode="buckling")
assert_raises(NotImplementedError, "'propack'", svds, grid, solver="propack")
assert_raises(TypeError, "toarray", np.asarray, grid)
