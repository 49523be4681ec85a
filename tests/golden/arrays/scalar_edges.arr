import numpy as np


def attempt(store, dtype, value):
    target = np.zeros(2, dtype)
    try:
        made = store(target, value)
        return (target if made is None else made).tolist()
    except (OverflowError, ValueError) as error:
        return type(error).__name__


def element(target, value):
    target[0] = value


def whole(target, value):
    target[:] = value


def picked(target, value):
    target[[0]] = value


stores = [element, whole, picked, lambda t, v: t.fill(v), lambda t, v: np.array([v], t.dtype)]
stores += [lambda t, v: np.array(v, t.dtype), lambda t, v: np.full(2, v, t.dtype)]
for dtype in ("int8", "uint8"):
    for value in (np.int64(300), np.uint64(2**63 + 300), np.float32(100.5), np.int16(-5), np.True_, np.array(300)):
        print(dtype, repr(value), [attempt(store, dtype, value) for store in stores])
for value in (np.float64("nan"), np.float32("inf")):
    print([attempt(store, "int64", value) for store in (element, whole)])

print(repr(np.float32(3) ** 2), repr(2 ** np.float16(3)), repr(np.int64(4) ** 0.5), repr(np.int8(3) ** 2))
print(np.angle(np.fft.rfft([-1, 0, 1, 0])), np.fft.rfft([1, 0, -1, 0]))

# An argument's conversion may write to what an earlier argument reads.
a = np.ones(5000)


class Zeroing:
    def __index__(self):
        a[:] = 0
        return 0


for call in (lambda: np.sum(a + 1, axis=Zeroing()), lambda: (a + 1).sum(Zeroing()), lambda: np.sum(a + 1, (Zeroing(),))):
    a[:] = 1
    print(call())

print(np.result_type("i2", "u2", "c8"), np.result_type("i1", "u1", "f2"), np.result_type("i1", "u1", "u2"))
tenths = np.full(200000, 0.1, np.float32)[::2]
print(abs(tenths @ np.ones(100000, np.float32) - 10000) < 0.5)
try:
    np.apply_over_axes(np.max, np.arange(3), (2,))
except np.exceptions.AxisError:
    print("no such axis")
