"""Each shortcut for small or packed arrays must give what the general path gives, bit for bit."""
import itertools
import operator

import numpy as np

rng = np.random.default_rng(3)
ARITHMETIC = [
    (operator.add, operator.iadd, np.add),
    (operator.sub, operator.isub, np.subtract),
    (operator.mul, operator.imul, np.multiply),
    (operator.truediv, operator.itruediv, np.divide),
]


def same(quick, general, where):
    quick, general = np.asarray(quick), np.asarray(general)
    assert (quick.dtype, quick.shape) == (general.dtype, general.shape), where
    bits = [np.where(x != x, np.zeros_like(x), x).ravel().view(np.uint8) for x in (quick, general)]
    assert ((quick != quick) == (general != general)).all() and (bits[0] == bits[1]).all(), where


def floats(*shape):
    x = rng.normal(size=shape)
    odd = rng.random(shape) < 0.1
    x[odd] = rng.choice([0.0, -0.0, np.inf, np.nan, 1e-310], odd.sum())
    return x


def planned(ufunc, *operands):
    """On operands that are repeated until they need the executor."""
    shape = np.broadcast_shapes(*map(np.shape, operands))
    copies = 4096 // int(np.prod(shape)) + 1
    return ufunc(*[np.broadcast_to(x, (copies, *shape)) if np.ndim(x) else x for x in operands])[-1]


def arithmetic(a, b):
    kept = a.copy(), b.copy()
    for x, y in (a, b), (a, 3), (0.1, b), (a, np.float64(7)), (a, a):
        # A sum with -0.0 is a temporary with the same elements.
        results = [
            (x + y, (x + -0.0) + y, x + (y + -0.0)),
            (x - y, (x + -0.0) - y, x - (y + -0.0)),
            (x * y, (x + -0.0) * y, x * (y + -0.0)),
            (x / y, (x + -0.0) / y, x / (y + -0.0)),
        ]
        for (_, update, ufunc), quick in zip(ARITHMETIC, results):
            for result in *quick, update(np.array(np.broadcast_to(x, a.shape)), y):
                same(result, planned(ufunc, x, y), (ufunc, a.shape))
    same(a**2, planned(np.square, a), "square")
    same((a + -0.0) ** 2, planned(np.square, a), "square of a temporary")
    same(np.stack([a, b]), np.stack(kept), "an operand was overwritten")
    for ufunc in np.exp, np.sin, np.sqrt, np.negative, np.isnan:
        same(ufunc(a), planned(ufunc, a), ufunc)
        same(ufunc(a.flat[0]), planned(ufunc, a).flat[0], ufunc)


for shape in (1,), (3,), (17,), (5, 7), (2, 1, 3, 2, 2), (5000,):
    arithmetic(floats(*shape), floats(*shape))

grid = floats(6, 8)
OPERANDS = [grid, grid[0], grid[:, :1], grid[::-1, ::-1], floats(8, 6).T, grid.astype("f4"), grid > 0, np.arange(8), 2]
for a, b in itertools.product(OPERANDS[:-1], OPERANDS):
    for ufunc in np.add, np.less, np.arctan2:
        same(ufunc(a, b), planned(ufunc, a, b), (ufunc, np.shape(a), np.shape(b)))
    for target in np.ones((6, 8), "f4"), np.ones((8, 12))[:, ::2].T:
        target[...] = b
        same(target, planned(lambda x: x.astype(target.dtype), np.broadcast_to(b, (6, 8))), "store")

for shape, dtype in itertools.product([(5,), (131,), (255,), (3, 4), (300, 2), (7, 1, 9), (2, 40, 3)], "?bifdD"):
    a = (rng.normal(size=shape) * 3).astype(dtype)
    for axis, name in itertools.product([None, *range(a.ndim)], ["sum", "prod", "max", "min", "any", "mean", "var"]):
        for keepdims in False, True:
            quick = getattr(a, name)(axis, keepdims=keepdims)
            # A mask that leaves nothing out takes the general path.
            start = {"initial": getattr(a, "min" if name == "max" else "max")()} if name in ("max", "min") else {}
            if name in ("mean", "var") and dtype in "fD":
                continue
            same(quick, getattr(a, name)(axis, keepdims=keepdims, where=np.ones(shape, bool), **start), (name, shape, dtype))
same(np.array([[-0.0, -0.0]]).sum(axis=0), [0.0, 0.0], "a sum starts from zero")

for size, dtype in itertools.product([16, 100, 1500, 200_000], "fd"):
    a = (rng.normal(size=size) - 5 * (size == 100)).astype(dtype)
    items = a.tolist()
    assert (a.max(), a.min(), a.argmax()) == (max(items), min(items), items.index(max(items)))
    a[size // 3] = -np.nan
    assert np.isnan(a.max()) and np.isnan(a.min()) and a.argmin() == size // 3

for left, right in [((3, 4), (4, 2)), ((5,), (5, 3)), ((2, 17), (17,)), ((8, 8), (8, 8)), ((40,), (40,))]:
    a, b = rng.normal(size=left), rng.normal(size=right[::-1]).T
    same(a @ b, ((a if a.ndim > 1 else a[None])[None] @ b).reshape((a @ b).shape), (left, right))

cube = np.arange(60).reshape(3, 4, 5)
KEYS = [0, -1, np.int64(2), None, slice(None), slice(1, None), slice(None, None, -2), slice(7, 9), slice(-9, 2, 3)]
for key in itertools.chain.from_iterable(itertools.product(KEYS, repeat=count) for count in (1, 2, 3)):
    quick, general = cube[key], cube[(*key, ...)]
    same(quick, general, key)
    assert quick.strides == general.strides and (quick.ndim == 0 or quick.base is cube.base)

for size, density, dtype in itertools.product([9, 200, 70_000], [0, 0.4, 0.999], "bdD"):
    a, flags = rng.integers(99, size=size).astype(dtype), rng.random(size) < density
    flags.view(np.uint8)[...] *= np.uint8(128)
    places = (np.arange(size) + 1) * flags
    places = np.sort(places)[size - sum(flags.tolist()) :] - 1
    same(np.flatnonzero(flags), places, "nonzero")
    same(a[flags], a[places], "compress")
    assert (flags.sum(), flags.any(), flags.all()) == (len(places), len(places) > 0, len(places) == size)
    for values in 7, -a[places]:
        quick, general = a.copy(), a.copy()
        quick[flags], general[places] = values, values
        same(quick, general, "place")
cube[cube % 7 == 0] = 0
same(np.ravel_multi_index(np.nonzero(cube), cube.shape), np.flatnonzero(cube), "indices along each axis")
order = np.array([2, 0, 1])
order[order] = [5, 6, 7]
same(order, [6, 7, 5], "an array that indexes itself")

for axis in range(3):
    same(np.concatenate([cube, cube[::-1].copy()], axis), np.concatenate([cube, cube[::-1]], axis), "concatenate")
    same(np.repeat(cube, 2, axis), np.repeat(cube, [2] * cube.shape[axis], axis), "repeat")

for size in 300, 5000, 40_000:
    uniform = rng.random(size)
    for a in uniform, np.exp(-600 * uniform), np.round(uniform * 5), np.sort(uniform), np.append(uniform, [1e300, -np.inf]):
        items = a.tolist()
        same(np.sort(a), sorted(items), ("sort", size))
        same(np.argsort(a), sorted(range(len(a)), key=items.__getitem__), ("argsort", size))

for a in rng.normal(size=99) * 1e6, np.array([2.0**31, -(2.0**40) - 0.5, 1.5]):
    same(a.astype(int), [int(x) for x in a.tolist()], "truncation")

starts = [0, 3, 3, 200, 7, 299]
for a in rng.integers(-9, 9, (4, 300)), rng.integers(-9, 9, (4, 300)).astype(np.float32), rng.random((4, 300)) < 0.5:
    for ufunc in np.add, np.maximum, np.logical_or:
        same(ufunc.reduceat(a, starts, 1), ufunc.reduceat(a.T, starts, 0).T, "reduceat")
    same(np.einsum("ij,ij->j", a, a[::-1]), np.diag(a.T @ a[::-1]), "short dots")

wide = rng.integers(-9, 9, (5, 512)) * 1.0
same(wide.T @ wide, (wide[:, :, None] * wide[:, None]).sum(axis=0), "a wide product of a transposed matrix")
