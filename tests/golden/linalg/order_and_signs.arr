# Small matrices get NumPy's order of eigenvalues, and its signs of vectors.
import numpy as np

rng = np.random.default_rng(5)
matrices = [[[1, 2], [3, 4]], [[2, 1], [1, 2]], [[1, -2], [3, 1]]] + [rng.normal(size=(n, n)) for n in (3, 4)]
np.set_printoptions(precision=4, suppress=True, linewidth=120)
for a in map(np.array, matrices):
    factors = [*np.linalg.eig(a), np.linalg.eigh(a)[1], np.linalg.eigh(a, "U")[1], *np.linalg.svd(a)[::2]]
    for x in factors:
        print(x.round(4) + 0)
for shape in (3, 2), (2, 3), (5, 2), (2, 5):
    for x in np.linalg.svd(rng.normal(size=shape))[::2]:
        print(x.round(4) + 0)
