"""Where arrays are, what travels, and what works unchanged."""

import io

import numpy as np
from numpy.testing import assert_array_equal, assert_raises
from support import agrees, draw, refused, there, traffic

rng = np.random.default_rng(3)
a = draw(rng, "f8", (60, 50))
g = there(a)

makers = [
    lambda **to: np.array([[1, 2]], **to),
    lambda **to: np.array(1.5, **to),
    lambda **to: np.asarray(a.T, **to),
    lambda **to: np.zeros((2, 3), order="F", **to),
    lambda **to: np.ones(5, bool, **to),
    lambda **to: np.full(3, 1j, **to),
    lambda **to: np.full_like(a, 2, **to),
    lambda **to: np.empty_like(a[:0], **to),
    lambda **to: np.eye(3, k=1, **to),
    lambda **to: np.arange(2, 9, 3, **to),
    lambda **to: np.arange("2020-01", "2020-04", dtype="M8[M]", **to),
    lambda **to: np.linspace(0, 1, 5, **to),
    lambda **to: np.fft.fftfreq(4, **to),
    lambda **to: np.astype(a, "f2", **to),
]
for make in makers:
    made, plain = make(device="gpu"), make()
    assert (made.device, plain.device, made.strides, repr(made)) == ("gpu", "cpu", plain.strides, repr(plain))
    assert_raises(ValueError, make, device="cuda")
assert g.to_device("gpu") is g and np.asarray(g) is g and a.to_device("cpu") is a
assert (np.zeros_like(g).device, np.zeros_like(g, device="cpu").device, g.sum().device) == ("gpu", "cpu", "cpu")
assert_raises(ValueError, np.asarray, a, device="gpu", copy=False)
refused(TypeError, "text", lambda: there(np.array(["a"])))
assert g.astype(str)[0, 0] == str(a[0, 0])

# A target stays where it is, and a copy on another device is a copy.
target = np.zeros((60, 50))
target += g
copy = g.to_device("cpu")
copy[0] = 0
assert target.device == "cpu"
assert_array_equal(target, g)

# Only what is asked for travels, and only once.
large = np.ones(1_000_000, device="gpu")
counted = lambda work: tuple(traffic(work)[1].values())
assert counted(lambda: there(a)) == (0, a.nbytes, 0)
assert counted(lambda: np.exp(large * 2 + 1) - large / 3) == (1, 0, 0)
assert counted(lambda: large[5]) == (0, 0, 8)
assert counted(lambda: large[::1000].to_device("cpu")) == (1, 0, 8000)
assert counted(lambda: large + np.broadcast_to(np.ones(1), large.shape)) == (1, 8, 0)
assert counted(lambda: repr(large))[2] < 1000
assert counted(lambda: (np.sort(large), np.sort(large)))[2] == large.nbytes


def running_sum(x):
    for i in range(1, 20_000):
        x[i] += x[i - 1]
    return x


# A loop over elements moves to the host, and the GPU then sees its writes.
result, counts = traffic(lambda: running_sum(large * 1).sum())
assert result == running_sum(np.ones(1_000_000)).sum() and counts["launches"] < 100

# The library builds its results beside its arguments.
agrees("joining", lambda a: (np.stack([a, a]), np.array([a, -a]), np.pad(a, 2), np.tile(a, 2), np.block([[a], [a]])), a)
agrees(
    "compositions",
    lambda a: (np.diff(a), np.triu(a), np.var(a, 0), np.gradient(a, axis=1), np.kron(a[:2], a)),
    a,
    ulps=16,
    scale=1,
)
agrees(
    "through the CPU",
    lambda a: (np.unique(a.round()), np.fft.fft(a), a * 1j, a.astype("f2") + 1, a[a > 0]),
    a,
    ulps=4,
    scale=1,
    stays=False,
)
agrees("what depends on the order", lambda a: np.subtract.reduce(a), a, stays=False)
agrees("a table on the CPU", lambda picks: np.arange(10.0)[picks + 0], rng.integers(0, 10, 99))
agrees("a mask for the CPU", lambda flags: a[flags], a > 0, stays=False)
agrees("other widths", lambda a: a.view("u1")[:, 3::8] + a.view("i2")[:, ::4] + a, a)
agrees("no places", lambda a: a[np.array([], int)] + 1, a, stays=False)
dates = there(np.arange("2020-01", "2021-01", dtype="M8[D]"))
assert (dates + 1)[::-1].max() == np.datetime64("2021-01-01")
saved = io.BytesIO()
np.save(saved, g.T * 1)
saved.seek(0)
assert_array_equal(np.load(saved), a.T)
grown = np.ones(3, device="gpu") * 2
grown.resize(5, refcheck=False)
assert (grown.device, (grown + 1).tolist()) == ("gpu", [3, 3, 3, 1, 1])

# A bad index is an error at once, and writes nothing.
bad = np.array([0, 60], device="gpu") + 0
refused(IndexError, "index 60 is out of bounds for axis 0", lambda: g[bad])
with assert_raises(IndexError):
    g[bad] = 0
assert_array_equal(g, a)
with np.errstate(divide="raise"), assert_raises(FloatingPointError):
    g / 0


def loss(w, x, rows):
    hidden = np.tanh(x @ w[:, :20])[rows]
    hidden[1:] *= hidden[:-1].copy()
    return np.sum(hidden.cumsum(0) ** 2) + np.max(w) + np.linalg.slogdet(w[:4, :4])[1]


w, rows = draw(rng, "f8", (50, 50)) / 9, rng.integers(0, 60, 80)
close = dict(ulps=4096, scale=1)
agrees("grad", lambda w, x: grad(loss)(w, x, rows), w, a, stays=False, **close)
agrees("grad of slices", grad(lambda w: np.sum(w[1:] * w[:-1]) + np.sum(np.sin(w[rows % 50]))), w, **close)
agrees("grad of a sum", grad(np.sum), w, stays=False)
agrees("grad of nothing", grad(lambda w: 1.0), w, stays=False)
windows = lambda x: np.sum(np.lib.stride_tricks.sliding_window_view(x, 5)[rows % 40] ** 2)
agrees("grad of windows", grad(windows), w[0], stays=False, **close)
agrees("jvp", lambda w, x: jvp(lambda w: np.exp(x @ w), (w,), (w,))[1], w, a, **close)
agrees("vmap", vmap(lambda row: np.outer(row, row) @ row / np.sum(row**2)), a, stays=False, **close)
across = grad(lambda w: np.sum(w.to_device("gpu") ** 2))(w)
assert across.device == "cpu"
assert_array_equal(across, 2 * w)
for count in [0, 3, 40]:
    agrees(f"vmap of {count} to scalars", vmap(lambda row: (row.max(), 1.5)), a[:count], stays=False)
assert rng.normal(g).device == np.vectorize(round)(g[0]).device == "gpu"

for dtype in ["u1", "i4", "f4"]:
    for update, value in [(np.add, 1), (np.subtract, 3), (np.multiply, 2), (np.maximum, 9)]:
        at = lambda counts: (update.at(counts, rows, value), counts)[1]
        agrees(f"{update} at {dtype}", at, np.ones(60, dtype))
for start, factor in [(1e-30, 1e40), (1e30, 1e-50)]:
    scale_first = lambda x: (np.multiply.at(x, [0], factor), x)[1]
    agrees(f"a factor of {factor}", scale_first, np.full(2, start, "f4"), stays=False)
agrees("a value that does not fit", lambda x: (np.maximum.at(x, [0], 300), x)[1], np.full(9, 99, "u1"), stays=False)


def table_of_paths(table):
    for i in range(1, 300):
        table[i, :2] = table[i - 1, 1:3] + 1
        for j in range(2, 40):
            table[i, j] = table[i, j - 1] / 2 + table[i - 1, j] / 4
        table[i, 40] = table[i, :3].max()
    return table


# Small uses of a large buffer, from both sides in turn, do not carry it to and fro.
table, counts = traffic(lambda: table_of_paths(np.zeros((2000, 2000), device="gpu")))
assert counts["uploaded"] + counts["downloaded"] < 8 * table.nbytes, counts
assert_array_equal(table, table_of_paths(np.zeros((2000, 2000))))
table = table + 1
assert counted(lambda: (table[5, :3].tolist(), table[:3, 5].tobytes()))[2] == 48
