# Sorts and searches, at sizes on both sides of each change of method.
import numpy as np

rng = np.random.default_rng(1)


def fingerprint(indices):
    return (indices.ravel() * (np.arange(indices.size) % 1009)).sum()


def check(a, axis=-1):
    order = a.argsort(axis, kind="stable")
    print(a.dtype, a.shape, fingerprint(order), np.array_equal(np.sort(a, axis), np.take_along_axis(a, order, axis), True))


for n in 0, 200, 3000, 66_000:
    x = rng.normal(size=n).round(3)
    x[::97], x[1::501], x[2::503] = np.nan, -np.inf, -np.nan
    check(x)
check(np.append(rng.integers(0, 50, 66_000), [2**63 - 1, -(2**63)]))
check(2.0 ** rng.integers(-1000, 1000, 2000))
check(rng.integers(0, 2**64, 1000, np.uint64)[::-1])
for dtype in bool, np.int8, np.uint16, np.float16, np.float32:
    check(rng.integers(0, 9, (300, 3)).astype(dtype), 0)
check(rng.integers(0, 5, 700) + 1j * rng.integers(0, 5, 700))
print(np.sort([complex(np.nan, 0), complex(1, np.nan), 2, complex(np.nan, np.nan), 1j]))
print(np.sort([0.0, -0.0, -1, 0.0], stable=True), np.sort(np.ones((2, 3)).T).flags.f_contiguous)

x = rng.permutation(5000)
parted = np.partition(x, [10, -1, 2500])
print(parted[[10, 2500, -1]], parted[:2500].max(), x[np.argpartition(x, 77)[77]])
grid = np.array([[3, 1, 2], [0, 9, 4]])
grid[:, ::-1].sort()
print(grid)

edges, sought = np.sort(rng.integers(0, 900, 1000)), rng.integers(-5, 905, 9000)
print([fingerprint(edges.searchsorted(sought, side)) for side in ("left", "right")])
print(np.searchsorted([0.0, 1, np.nan], [-0.0, np.nan], "right"), np.searchsorted([], 3), np.searchsorted([5, 1], 3, sorter=[1, 0]))
print([fingerprint(part) for part in np.unique(sought, return_counts=True) + np.unique_all(sought)])
print(np.unique([np.nan, 1, np.nan]), np.unique([[1, 2], [0, 5], [1, 2]], True, True, axis=0), np.unique_counts([2, 2]))
print(np.isin(sought, edges).sum(), np.isin(sought / 2, edges, invert=True).sum(), np.lexsort(([3, 2, 1], [1, 0, 1])))
print(np.intersect1d([4, 1, 4], [9, 4], return_indices=True), np.setxor1d([1, 2], [2, 3]), np.setdiff1d([3, 1], [1]))
