"""Holds work on the GPU to the same work on the CPU."""

import numpy as np

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
FLOATS = ["f4", "f8"]
DTYPES = ["?"] + INTEGERS + FLOATS


def there(value):
    return value.to_device("gpu") if isinstance(value, np.ndarray) else value


def traffic(work):
    """What `work` gives, and how much each of the GPU's counters rose."""
    before = gpu_info()
    result = work()
    return result, {name: count - before[name] for name, count in gpu_info().items() if name != "name"}


def assert_same(got, want, label, ulps=0, scale=0):
    """Floats may be off by `ulps`, measured at their own size or at `scale`. NaN, infinities and signs must match."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape), f"{label}: {got.dtype} {got.shape}"
    assert got.size == 1 or got.device == "gpu", f"{label} is on the CPU"
    got, want = np.asarray(got, device="cpu"), np.asarray(want, device="cpu")
    is_right = got == want
    if want.dtype.kind in "fc":
        limits = np.finfo(want.dtype)
        # A GPU may flush subnormal numbers to zero.
        allowed = ulps * limits.eps * np.maximum(abs(want), scale) + limits.tiny
        is_right |= np.isfinite(want) & (abs(got - want) <= allowed) | np.isnan(want) & np.isnan(got)
    if want.dtype.kind == "f" and not scale:
        is_right &= np.isnan(want) | (np.signbit(got) == np.signbit(want))
    wrong = np.flatnonzero(~is_right)[:3]
    assert not len(wrong), f"{label} at {wrong}: {got.ravel()[wrong].tolist()}, not {want.ravel()[wrong].tolist()}"


def agrees(label, work, *operands, ulps=0, scale=0, stays=True):
    """Unless `stays` is false, the GPU must do the work, and may send back only flags and scalars."""
    moved = [there(operand) for operand in operands]
    got, counts = traffic(lambda: work(*moved))
    want = work(*[operand.copy() if isinstance(operand, np.ndarray) else operand for operand in operands])
    for g, w in zip(got, want, strict=True) if isinstance(want, tuple) else [(got, want)]:
        assert_same(g, w, label, ulps, scale)
    assert not stays or counts["launches"] > 0 and counts["downloaded"] <= 32, f"{label} left the GPU: {counts}"


def refused(error, words, work):
    try:
        work()
    except error as raised:
        assert words in str(raised), str(raised)
    else:
        raise AssertionError(f"no {error.__name__} about {words!r}")


def draw(rng, dtype, shape):
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        return rng.normal(size=shape).astype(dtype)
    return rng.integers(0, 2, shape).astype(bool) if dtype.kind == "b" else rng.integers(-99, 100, shape).astype(dtype)
