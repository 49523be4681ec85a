"""Random formulas, views, writes, reductions, scans, subscripts and products. The host sets `seed` and `turns`."""

import numpy as np
from support import DTYPES, FLOATS, agrees, draw

rng = np.random.default_rng(seed)
# The modest profile has no 64-bit numbers and few bindings, so some of its work goes through the CPU.
stays = not is_modest


def pick(options):
    return options[rng.integers(len(options))]


def random_shape(least=1):
    sizes = [int(pick([1, 2, 3, 5, 8])) for _ in range(rng.integers(least, 5))]
    sizes[rng.integers(len(sizes))] = int(pick([4, 33, 70] if is_modest else [4, 33, 70, 300, 1100]))
    return tuple(sizes)


def random_view(shape):
    """The shape of an array, and a function that takes a view of `shape` from it."""
    order = rng.permutation(len(shape))
    steps = [int(pick([1, 1, 1, -1, 2, -2])) for _ in shape]
    skips = [int(pick([0, 0, 1])) for _ in shape]
    whole = [shape[axis] * abs(steps[axis]) + skips[axis] for axis in order]

    def view(array):
        array = array.transpose(np.argsort(order))
        return array[tuple(slice(skip, None) for skip in skips)][tuple(slice(None, None, step) for step in steps)]

    return whole, view


def random_operand(shape, dtype, may_broadcast=True):
    if may_broadcast and rng.random() < 0.3:
        shape = [size if rng.random() < 0.5 else 1 for size in shape[rng.integers(len(shape)) :]]
    whole, view = random_view(shape)
    return draw(rng, dtype, whole), view


# Each of these rounds once, so the GPU must give the very bits.
STEPS = [
    lambda a, b: a + b,
    lambda a, b: a * b,
    lambda a, b: a * 3 - b,
    lambda a, b: np.maximum(a, b),
    lambda a, b: np.where(a < b, a, b + 1),
    lambda a, b: (a > 0) & (b != 1),
    lambda a, b: abs(a).astype("i2") // 3 + b,
    lambda a, b: a.astype("f4") / (abs(b) + 1),
]


def random_formula(count, depth):
    """The steps' numbers, nested, over the numbers of operands."""
    if depth == 0 or rng.random() < 0.15:
        return int(rng.integers(count))
    return int(rng.integers(len(STEPS))), random_formula(count, depth - 1), random_formula(count, depth - 1)


def run(formula, operands):
    if isinstance(formula, int):
        return operands[formula]
    return STEPS[formula[0]](run(formula[1], operands), run(formula[2], operands))


def formulas():
    shape = random_shape()
    arrays, views = zip(*[random_operand(shape, pick(DTYPES), number > 0) for number in range(3)])
    formula = (0, 0, random_formula(3, 2))
    fused = pick(
        [
            lambda a, b, c: (a * 2 + b) * c - np.minimum(a, c),
            lambda a, b, c: np.where(b > c, a + 1, (b * c).astype("f4") / 7) * a,
            lambda a, b, c: ((a > b) ^ (c == 0)) | (a.astype("u1") + 200 < 100),
            lambda a, b, c: run(formula, [a, b, c]),
        ]
    )
    work = lambda *arrays: fused(*[view(array) for view, array in zip(views, arrays)])
    dtypes = [array.dtype.name for array in arrays]
    # Only the CPU compares `uint64` with a signed integer.
    agrees(f"formula {formula} on {dtypes} of {shape}", work, *arrays, stays=stays and "uint64" not in dtypes)


def writes():
    shape, dtype = random_shape(), pick(DTYPES)
    (target, view), (source, source_view) = random_operand(shape, dtype, False), random_operand(shape, pick(DTYPES[:9]))
    axis = rng.integers(len(shape))

    def work(target, source):
        part = view(target)
        part[...] = source_view(source)
        part += np.flip(part, axis)
        lined = np.moveaxis(part, axis, 0)
        lined[1:] = lined[:-1]
        part[part > 20] = 7
        return target

    agrees(f"writes to {dtype} of {shape}", work, target, source, stays=stays)


def reductions():
    shape, dtype = random_shape(), pick(DTYPES)
    (a, view), (b, other) = random_operand(shape, dtype, False), random_operand(shape, dtype)
    axes = tuple(int(axis) for axis in rng.permutation(len(shape))[: rng.integers(1, len(shape) + 1)])
    keepdims, label = bool(rng.integers(2)), f"{dtype} of {shape} along {axes}"
    exact = pick([np.max, np.min, np.any, np.all] + ([] if dtype in FLOATS else [np.prod, np.bitwise_xor.reduce]))
    agrees(f"extreme {label}", lambda a, b: exact(view(a) * other(b), axis=axes, keepdims=keepdims), a, b, stays=stays)
    agrees(f"sum {label}", lambda a: view(a).sum(axes, keepdims=keepdims), a, ulps=64, scale=a.size**0.5, stays=stays)
    place = pick([np.argmax, np.argmin])
    agrees(f"place {label}", lambda a: place(view(a), axis=axes[0], keepdims=keepdims), a, stays=stays)


def scans():
    shape, dtype = random_shape(), pick(DTYPES)
    a, view = random_operand(shape, dtype, False)
    axis = int(np.argmax(shape)) if rng.random() < 0.6 else int(rng.integers(len(shape)))
    ufunc = pick([np.add, np.add, np.maximum, np.minimum])
    label = f"{ufunc.__name__}.accumulate {dtype} of {shape} along {axis}"
    agrees(label, lambda a: ufunc.accumulate(view(a), axis), a, ulps=64, scale=shape[axis] ** 0.5, stays=stays)


def subscripts():
    shape, dtype = random_shape(), pick(DTYPES)
    a, view = random_operand(shape, dtype, False)
    axes = rng.permutation(len(shape))[: rng.integers(1, 3)].tolist()
    picked = pick([(1,), (5,), (3, 4), (90,)] if is_modest else [(1,), (5,), (3, 4), (1500,)])
    indices = [
        rng.integers(-shape[axis], shape[axis], picked[rng.integers(len(picked)) :]).astype(pick(["i2", "i4", "i8"]))
        for axis in axes
    ]
    if a.size * np.prod(picked) > 3e6 * shape[axes[0]]:
        return
    # Adding zero leaves indices that the host has never seen.
    is_computed = bool(rng.integers(2))

    def key(indices):
        given = {axis: index + 0 if is_computed else index for axis, index in zip(axes, indices)}
        return tuple(given.get(axis, slice(None)) for axis in range(len(shape)))

    label = f"{dtype} of {shape} at {picked} along {axes}"
    agrees(f"gather {label}", lambda a, *indices: view(a)[key(indices)], a, *indices, stays=stays)
    full = view(a)[key(indices)].shape
    values = draw(rng, dtype, full[rng.integers(len(full) + 1) :])
    update = pick([None, None, np.add, np.add, np.maximum])

    def scatter(a, values, *indices):
        if update is None:
            view(a)[key(indices)] = values
        else:
            update.at(view(a), key(indices), values)
        return a

    ulps = 64 * np.prod(picked) ** 0.5 if update is np.add else 0
    agrees(
        f"scatter {update} {label}",
        scatter,
        a,
        np.asarray(values),
        *indices,
        ulps=ulps,
        scale=np.prod(picked) ** 0.5,
        stays=stays,
    )


def products():
    rows, inner, columns = (
        int(pick([1, 3, 16, 17, 40] if is_modest else [1, 3, 16, 17, 64, 70, 130])) for _ in range(3)
    )
    batch = pick([(), (), (2,), (3, 1)])
    a, left = random_operand(pick([(inner,), (rows, inner), batch + (rows, inner)]), pick(DTYPES + FLOATS * 3), False)
    b, right = random_operand(
        pick([(inner,), (inner, columns), (2, inner, columns)]), pick([a.dtype, "i1", "f4"]), False
    )
    scale = float(abs(a.astype(float)).max() * abs(b.astype(float)).max()) * inner**0.5 + 1
    label = f"{a.dtype} {left(a).shape} @ {b.dtype} {right(b).shape}"
    agrees(label, lambda a, b: left(a) @ right(b), a, b, ulps=8, scale=scale, stays=stays)


for turn in range(turns):
    for trial in [formulas, writes, reductions, scans, subscripts, products]:
        trial()
