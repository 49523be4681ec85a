"""Long products of matrices and of numbers, and stacks of small systems."""

import numpy as np
import scipy.linalg
from support import FLOATS, agrees, draw, refused, there

rng = np.random.default_rng(2)

agrees("a sum in several parts", lambda a, b: a.T @ b, draw(rng, "i4", (20_000, 17)), draw(rng, "i4", (20_000, 65)))
agrees("a long dot product", np.dot, draw(rng, "i8", 300_000), draw(rng, "i8", 300_000))
agrees("no terms", np.matmul, np.ones((20, 0)), np.ones((0, 20)))
holes = draw(rng, "f8", (40, 21))
holes[3, 20], holes[39, 0] = np.nan, np.inf
agrees("NaN stays in its row", np.matmul, holes, draw(rng, "f8", (21, 33)), ulps=64, scale=1)

for dtype in FLOATS:
    for side in [1, 2, 3, 7, 32]:
        a = draw(rng, dtype, (5, 2, side, side)) + 3 * side**0.5 * np.eye(side, dtype=dtype)[rng.permutation(side)]
        b, label = draw(rng, dtype, (2, side, 3)), f"{side} by {side} of {dtype}"
        close = dict(ulps=200, scale=1)
        agrees(f"solve {label}", lambda a, b: (np.linalg.solve(a, b), np.linalg.solve(a.mT, b[0, :, 0])), a, b, **close)
        agrees(f"inv {label}", np.linalg.inv, a, **close)
        agrees(f"det {label}", lambda a: (np.linalg.det(a), *np.linalg.slogdet(a)), a, ulps=500, scale=1)
        agrees(f"lu {label}", lambda a: scipy.linalg.lu_factor(a[0, 0]), a, **close)
        agrees(
            f"cholesky {label}", lambda a: (np.linalg.cholesky(a), np.linalg.cholesky(a, upper=True)), a @ a.mT, **close
        )
        lower = np.tril(a[0, 0] @ a[0, 0].T)
        agrees(
            f"triangular {label}", lambda a, b: scipy.linalg.solve_triangular(a, b, lower=True), lower, b[0], **close
        )
    for shape in [(3, 5), (5, 3)]:
        agrees(f"lu of {shape}", scipy.linalg.lu, draw(rng, dtype, shape), ulps=200, scale=1)
agrees("integers", np.linalg.inv, np.array([[2, 1], [1, 1]]))
agrees("a larger matrix", np.linalg.inv, np.eye(33) * 2, stays=False)

mixed = np.array([np.eye(3) * 4, np.arange(1.0, 10).reshape(3, 3) * [1, 1, 0], np.zeros((3, 3)), np.eye(3)])
for function in [np.linalg.inv, np.linalg.cholesky, lambda a, **how: np.linalg.solve(a, np.ones(3), **how)]:
    agrees("errors='nan'", lambda a: function(a, errors="nan"), mixed, scale=1)
    refused(np.linalg.LinAlgError, "matrix 1 of the stack", lambda: function(there(mixed)))
agrees("singular determinants", lambda a: tuple(np.linalg.slogdet(a)), mixed, ulps=4, scale=1)

# Part of a product may be out of range where the whole is not.
for dtype in FLOATS:
    ruined = np.arange(2000, dtype=dtype)
    assert there(ruined).prod() == 0 and not there(ruined).cumprod().any()
    swings = np.tile(np.array([2.0**100, -(2.0**-100), 2, 0.5], dtype), (3, 5001))
    assert there(swings).prod(1).tolist() == [-1, -1, -1] and there(swings).prod() == -1
    factors = 1 + draw(rng, dtype, (700, 300)) / 20
    factors[5, :4] = np.inf, np.nan, -0.0, np.finfo(dtype).max
    factors[6, 3] = 100
    agrees(
        "products", lambda x: (x.prod(0), x[7:].prod(1), x.cumprod(0), np.subtract.accumulate(x, 1)), factors, ulps=200
    )
