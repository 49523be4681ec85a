"""Compares `vmap` with a loop and `np.stack`."""
import numpy as np

# Enough for `vmap` to run them together.
COUNT = 13


def leaves(result):
    if isinstance(result, (tuple, list)):
        return [leaf for item in result for leaf in leaves(item)]
    return [result] if isinstance(result, (np.ndarray, np.generic, float, complex, int)) else []


def looped(function, *stacks):
    rows = [function(*[stack[at].copy() for stack in stacks]) for at in range(len(stacks[0]))]
    if len({len(row) for row in rows}) > 1:
        raise ValueError("the examples give different numbers of results")
    return [np.stack(column) for column in zip(*rows)]


def assert_same(got, want):
    for own, other in zip(got, want, strict=True):
        assert (own.shape, own.dtype) == (other.shape, other.dtype), (own.shape, own.dtype, other.shape, other.dtype)
        if own.dtype.kind in "fc":
            tolerance = min(1e4 * np.finfo(own.dtype).eps, 1e-2)
            assert np.allclose(own, other, tolerance, tolerance, equal_nan=True), f"vmap gives {own}, not {other}"
        else:
            assert np.array_equal(own, other), f"vmap gives {own}, not {other}"


def compare(function, *stacks):
    """Fails unless `vmap` gives or raises what the loop does. Returns how often it ran `function`."""
    runs = []

    def counted(*example):
        runs.append(None)
        return leaves(function(*example))

    try:
        want = looped(lambda *example: leaves(function(*example)), *stacks)
    except Exception as error:
        try:
            vmap(counted)(*stacks)
        except type(error):
            return len(runs)
        raise AssertionError(f"vmap does not raise {error!r}")
    assert_same(vmap(counted)(*stacks), want)
    return len(runs)


def near(rng, x):
    """Examples that are like `x`."""
    return x * rng.uniform(0.97, 1.03, (COUNT, *np.shape(x)))


def compare_each_way(function, *arguments):
    """As `compare` on examples near `arguments`: with all of them mapped, and with each one alone."""
    rng = np.random.default_rng(0)
    stacks = [near(rng, argument) for argument in arguments]
    runs = compare(function, *stacks)
    for at in range(len(stacks) if len(stacks) > 1 else 0):
        compare(lambda own: function(*[own if x is stacks[at] else x[0].copy() for x in stacks]), stacks[at])
    return runs
