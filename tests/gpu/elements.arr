"""Each function of elements and each cast, on edge values and on every magnitude."""

import numpy as np
from support import DTYPES, FLOATS, INTEGERS, agrees

rng = np.random.default_rng(1)
COUNT = 20_000


def edges(dtype):
    if dtype == "?":
        return np.array([False, True] * 4)
    if dtype in INTEGERS:
        limits = np.iinfo(dtype)
        small = np.array([0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 100, -1, -2, -3, -7, -100]).astype(dtype)
        return np.concatenate([small, np.array([limits.min, limits.min + 1, limits.max - 1, limits.max], dtype)])
    limits = np.finfo(dtype)
    sizes = [0, 0.1, 0.5, 1, 1 + limits.eps, 1.5, 2, 2.5, 3, np.pi / 2, np.pi, 8, 88.5, 89.3, 709.5, 710.3, 1e10]
    sizes += [2**24 + 2, limits.tiny * 2**60, limits.max, np.inf, np.nan]
    return np.array(sizes + [-size for size in sizes], dtype)


def spread(dtype):
    """A third of them near 1, a third near 20, and the rest of any size."""
    if dtype not in FLOATS:
        return rng.integers(-(2**63), 2**63, COUNT).astype(dtype) if dtype != "?" else rng.random(COUNT) < 0.5
    reach = np.finfo(dtype).maxexp - 40
    sizes = np.where(rng.random(COUNT) < 2 / 3, rng.choice([1, 20], COUNT), 2.0 ** rng.uniform(-reach, reach, COUNT))
    return (rng.normal(size=COUNT) * sizes).astype(dtype)


def check(names, dtypes, ulps=0):
    for dtype in dtypes:
        a, b = np.meshgrid(edges(dtype), edges(dtype))
        operands = [np.concatenate([grid.ravel(), spread(dtype)]) for grid in (a, b)]
        for name in names.split():
            function = getattr(np, name)
            agrees(f"{name} of {dtype}", function, *operands[: function.nin], ulps=ulps)


check("equal not_equal less less_equal greater greater_equal maximum minimum add multiply absolute isnan", DTYPES)
check("logical_and logical_or logical_xor logical_not", ["?", "i2", "f4"])
check("bitwise_and bitwise_or bitwise_xor invert", ["?"] + INTEGERS)
check("left_shift right_shift", INTEGERS)
check("subtract negative positive sign square conjugate floor ceil trunc isinf isfinite fmax fmin", INTEGERS + FLOATS)
check("floor_divide remainder fmod divmod", INTEGERS + FLOATS)
check("divide reciprocal sqrt rint fabs signbit copysign heaviside", FLOATS)
check("exp exp2 expm1 log log2 log10 log1p cbrt hypot power radians degrees", FLOATS, ulps=3)
check("sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh", FLOATS, ulps=4)

for dtype in FLOATS:
    a, b = np.meshgrid(edges(dtype), edges(dtype))
    agrees("logaddexp", np.logaddexp, a, b, ulps=4, scale=1)
    agrees("sigmoid", sigmoid, spread(dtype), ulps=4)
    for exponent in [2, 3, 4, 5, -1, -3, 0.5]:
        agrees(f"power {exponent} of {dtype}", lambda x: x**exponent, np.append(a[0], spread(dtype)), ulps=3)
    agrees(
        "what a compiler would fold", lambda x: (x - x, x / x, x * 0, x + -x, x != x, ~(x < 1), (x + 1e30) - 1e30), a
    )
    # These are exact, so that rounding them down gives the whole number.
    whole = np.arange(1, 11, dtype=dtype)
    agrees("exact results", lambda x: (2**x, np.exp2(x), np.log2(2**x), np.log10(10**x), np.cbrt(x**3), x**2.0), whole)

for dtype in INTEGERS:
    agrees(f"power of {dtype}", np.power, spread(dtype), rng.integers(0, 70, COUNT).astype(dtype))

for source in DTYPES:
    values = np.concatenate([edges(source), spread(source)])
    for target in DTYPES:
        given = values
        if source in FLOATS and target in ("u4", "u8"):
            # NumPy defines no result for the rest.
            given = values[(values > -(2**31)) & (values < float(np.iinfo(target).max))]
        agrees(f"{source} as {target}", lambda x: x.astype(target), given, ulps=0.5)

# A compiler may narrow the steps that follow a cast.
for left in ["i1", "u1", "i4", "u4", "i8", "f4"]:
    for right in ["i2", "u2", "i4", "i8", "f8"]:
        a, b = np.meshgrid(edges(left), edges(right))
        mixed = lambda a, b: (a // b, b % a, (a < b) * a, np.maximum(a, b) * abs(b - a))
        agrees(f"{left} beside {right}", mixed, a, b)
