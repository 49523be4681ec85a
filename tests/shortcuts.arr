"""Each shortcut for small or packed arrays must give what the general path gives, bit for bit."""
import itertools
import operator

import numpy as np

rng = np.random.default_rng(3)
DTYPES = "?bBhHiIlLefdFD"
OPERATORS = [
    (operator.add, operator.iadd, np.add),
    (operator.sub, operator.isub, np.subtract),
    (operator.mul, operator.imul, np.multiply),
    (operator.truediv, operator.itruediv, np.divide),
    (operator.floordiv, operator.ifloordiv, np.floor_divide),
    (operator.mod, operator.imod, np.remainder),
    (operator.xor, operator.ixor, np.bitwise_xor),
    (operator.lt, None, np.less),
    (np.maximum, None, np.maximum),
    (np.arctan2, None, np.arctan2),
]


def same(quick, general, where):
    quick, general = np.asarray(quick), np.asarray(general)
    assert (quick.dtype, quick.shape) == (general.dtype, general.shape), where
    bits = [np.where(x != x, np.zeros_like(x), x).ravel().view(np.uint8) for x in (quick, general)]
    assert ((quick != quick) == (general != general)).all() and (bits[0] == bits[1]).all(), where


def drawn(dtype, *shape):
    x = rng.normal(size=shape) * 40
    if dtype in "efdFD":
        odd = rng.random(shape) < 0.1
        x[odd] = rng.choice([0.0, -0.0, np.inf, np.nan, 1e-310], odd.sum())
    return (x + 1j * rng.normal(size=shape) if dtype in "FD" else x > 0 if dtype == "?" else x).astype(dtype)


def layouts(dtype, rows, columns):
    """Arrays that broadcast to this shape: packed, transposed, strided, reversed, a row and a column."""
    grid = drawn(dtype, rows, columns)
    transposed, strided = drawn(dtype, columns, rows).T, drawn(dtype, rows, 2 * columns)[:, ::2]
    return [grid, transposed, strided, grid[::-1, ::-1], grid[0], grid[:, :1]]


def planned(ufunc, *operands):
    """On operands that are repeated until they need the executor."""
    shape = np.broadcast_shapes(*map(np.shape, operands))
    copies = 32768 // min(np.result_type(*operands).itemsize, 8) // int(np.prod(shape)) + 1
    repeated = [x if type(x) in (int, float, complex) else np.broadcast_to(x, (copies, *shape)) for x in operands]
    return ufunc(*repeated)[-1]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, OverflowError, ValueError) as error:
        return type(error)


def agree(quick, general, where):
    if isinstance(quick, type) or isinstance(general, type):
        assert quick is general, where
    else:
        same(quick, general, where)


def operate(x, y):
    for apply, update, ufunc in OPERATORS:
        where = ufunc, np.result_type(x), np.result_type(y), np.shape(x), np.shape(y)
        general = outcome(planned, ufunc, x, y)
        agree(outcome(apply, x, y), general, where)
        if np.ndim(x) and np.shape(x) == np.shape(general) and x.dtype == general.dtype:
            for out in np.zeros_like(x), np.zeros((*x.shape, 2), x.dtype)[..., 1]:
                same(ufunc(x, y, out=out), general, where)
                out[...] = x
                same(update(out, y) if update else ufunc(out, y, out), general, where)


NUMBERS = [3, -7, 300, 2**40, 0.1, 2j, True]
for first, second in itertools.product(DTYPES, repeat=2):
    a, b = drawn(first, 5), drawn(second, 5)
    operate(a, b)
    operate(a[0], b[0])
    target = a.copy()
    if not isinstance(outcome(operator.setitem, target, 1, b[0]), type):
        same(target[1], b[:1].astype(first)[0], ("an element", first, second))
for dtype in DTYPES:
    a = drawn(dtype, 19)
    for number in NUMBERS:
        for x in a, a[0]:
            operate(x, number)
            operate(number, x)
    for exponent in 0, 1, 2, 3, 4, 5, 9, -1, -2, 0.5, 1.5:
        agree(outcome(np.power, a, exponent), outcome(planned, np.power, a, exponent), ("power", dtype, exponent))
        agree(outcome(np.power, a[0], exponent), outcome(planned, np.power, a[0], exponent), ("power", dtype, exponent))
    for x, ufunc in itertools.product([a[0], *layouts(dtype, 3, 4)], [np.exp, np.sin, np.sqrt, np.negative, np.isnan]):
        agree(outcome(ufunc, x), outcome(planned, ufunc, x), (ufunc, dtype))
for dtype, (rows, columns) in zip("BhfdD", [(40, 33), (3, 17), (20, 3), (2, 2), (5, 8)]):
    others = layouts(dtype, rows, columns) + layouts("b", rows, columns)[:2]
    for a, b in itertools.product(layouts(dtype, rows, columns), others):
        operate(a, b)

# A loop takes another way when its second operands are all equal.
for dtype, divisor in itertools.product("bBhHiIlL", [1, 2, 3, 7, 64, 100, 127]):
    limits = np.iinfo(dtype)
    a = np.append(rng.integers(limits.min, limits.max, 300, dtype), np.array([limits.min, limits.max, 0], dtype))
    items = a.tolist()
    assert list(zip((a // divisor).tolist(), (a % divisor).tolist())) == [divmod(x, divisor) for x in items]
    mixed = np.append(0, [divisor] * 302).astype(dtype)
    for ufunc in np.power, np.left_shift, np.right_shift:
        same(ufunc(a, divisor)[1:], ufunc(a, mixed)[1:], (ufunc, dtype, divisor))

# A result that outgrows the cache is stored past it, also where its blocks are not aligned.
rising = np.arange(2_000_003.0)
falling, room = rising[::-1].copy(), np.zeros(len(rising) + 1)
room[1:] = rising + falling
total = rising + falling
assert total.min() == total.max() == room[1:].min() == room.max() == len(rising) - 1 and room[0] == 0

# Copies, against those of single elements.
for dtype, shape in itertools.product("BhfdD", [(3, 2), (17, 35), (5, 4, 3), (150, 230), (9000, 3)]):
    whole = drawn(dtype, *shape)
    for source in whole, whole.T, whole[::-1], whole[..., ::-1], whole[..., ::2], whole.swapaxes(0, 1), whole[1:, ::3]:
        picked = source[tuple(np.indices(source.shape))]
        same(source.copy(), picked, ("copy", dtype, shape))
        for target in np.zeros(source.shape[::-1], dtype).T, np.zeros((*source.shape, 2), dtype)[::-1, ..., 0]:
            target[...] = source
            same(target[tuple(np.indices(source.shape))], picked, ("store", dtype, shape))
            target[...] = 3
            assert (target == 3).all()
    for shifted in whole.copy(), whole.copy().T:
        kept = shifted.copy()
        shifted[1:] = shifted[:-1]
        same(shifted[1:], kept[:-1], ("shift", dtype, shape))

REDUCTIONS = ["sum", "prod", "max", "min", "any", "mean", "var"]
SHAPES = [(5,), (131,), (255,), (3, 4), (300, 2), (7, 1, 9), (2, 40, 3)]
for shape, dtype in itertools.product(SHAPES, "?bHifdD"):
    packed = (rng.normal(size=shape) * 3).astype(dtype)
    for a in packed, packed.T, packed[::-1]:
        axes = [None, *range(a.ndim), *[(0, a.ndim - 1)] * (a.ndim > 1)]
        for axis, name, keepdims in itertools.product(axes, REDUCTIONS, [False, True]):
            quick = getattr(a, name)(axis, keepdims=keepdims)
            # A mask that leaves nothing out takes the general path.
            start = {"initial": getattr(a, "min" if name == "max" else "max")()} if name in ("max", "min") else {}
            if name in ("mean", "var") and dtype in "fD":
                continue
            general = getattr(a, name)(axis, keepdims=keepdims, where=np.ones_like(a, bool), **start)
            same(quick, general, (name, shape, dtype, axis))
        same(a.mean(), a.mean(keepdims=True).reshape(()), ("mean", shape, dtype))
        same(a.var(ddof=1), a.var(ddof=1, keepdims=True).reshape(()), ("var", shape, dtype))
for size, place in itertools.product([5000, 300_000], [0, 2047, 2048, 4999]):
    flags = np.arange(size) == place
    for view in flags, flags[::-1], np.repeat(flags, 2)[::2]:
        assert view.any() and not (~view).all() and not (view & ~view).any() and (view | ~view).all()
for dtype, size in itertools.product("fd", [3, 40, 5000]):
    a = drawn(dtype, 4, size)
    a[0], a[1, 0] = np.nan, -np.inf
    numbers = [[x for x in row if x == x] or [np.nan] for row in a.tolist()]
    for ufunc, pick in (np.fmax, max), (np.fmin, min):
        same(ufunc.reduce(a, 1) + 0, np.array([pick(row) for row in numbers], dtype) + 0, (ufunc, dtype, size))
for dtype in "?bBhHiI":
    a = rng.integers(-(2**31), 2**31, (3, 70_000)).astype(dtype)
    assert a.sum(axis=1).tolist() == [sum(row) for row in a.tolist()], dtype
for dtype, shape in itertools.product("?Bifd", [(5, 300), (300, 9), (3, 40, 11), (2, 1500)]):
    a = drawn(dtype, *shape)
    for axis in range(a.ndim):
        rows = np.moveaxis(a, axis, -1).reshape(-1, shape[axis]).tolist()
        first = [next((at for at, x in enumerate(row) if x != x), None) for row in rows]
        wanted = [row.index(max(row)) if at is None else at for row, at in zip(rows, first)]
        assert a.argmax(axis).ravel().tolist() == wanted, (dtype, shape, axis)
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
    for key in key, (*key, ...), (..., *key), (key[0], ..., *key[1:]):
        # A slice's bound that is no 64-bit integer takes the general path.
        spelled = [slice(part.start, part.stop, part.step or True) if isinstance(part, slice) else part for part in key]
        spelled = [np.int8(part) if isinstance(part, (int, np.int64)) else part for part in spelled]
        quick, general = cube[key], cube[tuple(spelled)]
        same(quick, general, key)
        assert (type(quick), quick.strides) == (type(general), general.strides)
        assert quick.ndim == 0 or quick.base is cube.base
        same(quick + 0, np.array(general.tolist(), int).reshape(general.shape), key)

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

for shape, density, dtype in itertools.product([(3000,), (300, 7), (500, 300)], [0, 0.02], "bhfdD"):
    a, b, flags = drawn(dtype, *shape), drawn(dtype, *shape[::-1]).T, rng.random(shape) < density
    for mask in flags, flags[::-1], flags[..., :1]:
        same(np.multiply(a, b, out=b.copy(order="K"), where=mask), np.where(mask, a * b, b), (shape, dtype))
        for pick in lambda y: y, lambda y: y[::-1]:
            y = a.copy()
            same(np.add(pick(y), b, out=y, where=mask), np.where(mask, pick(a) + b, a), (shape, dtype))
            y = a.copy()
            np.copyto(y, pick(y), where=mask)
            same(y, np.where(mask, pick(a), a), (shape, dtype))

for dtype in "bBhHiI":
    least, most = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    wide = np.r_[least, least + 1, 0, most - 1, most, rng.integers(least, most, 500)]
    for divisor in [*range(1, 128), most // 2 + 2, most - 1, most]:
        same(wide.astype(dtype) // divisor, (wide // divisor).astype(dtype), (dtype, divisor))
        same(wide.astype(dtype) % divisor, (wide % divisor).astype(dtype), (dtype, divisor))
