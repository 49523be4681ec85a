# Numbers whose bytes are swapped compute as any others do, and keep their order when they are only moved.
import numpy as np

FUNCTIONS = [
    np.sort, np.argsort, np.argmax, np.cumsum, np.mean, np.var, np.abs, np.nonzero, np.unique, np.diff, np.median, np.fft.fft,
    np.linalg.norm, lambda a: a @ a, lambda a: a * 2 + a[::-1], lambda a: np.where(a, a, 7), lambda a: a.astype(str),
    lambda a: np.searchsorted(np.sort(a), a), lambda a: np.add(a, 1, where=a != 0, out=a.copy()), lambda a: a.tolist(),
]
for code in "i2", "u4", "i8", "f2", "f4", "f8", "c8", "c16":
    for repeats in 1, 3000:
        own = np.tile(np.array([5, 3, 0, 100, 2], code), repeats)
        swapped = own.astype(own.dtype.newbyteorder())
        with np.errstate(all="ignore"):
            print(all(np.array_equal(function(own), function(swapped)) for function in FUNCTIONS), end=" ")
print()

samples = np.zeros(4, ">i2")
samples[0], samples[1:3], samples[[3]] = 1, [2, 3], np.int64(4)
samples += 1
samples[samples > 4] = 258
np.add.at(samples, [0, 0], 1)
np.put(samples, 1, np.array(6, "<i8"))
print(repr(samples), samples.tobytes(), samples[::-1][[0]].tobytes(), repr(samples[0]), samples.view("u1"))
print(repr(samples + 1), np.concatenate([samples] * 2).dtype == np.int16, np.ones(1, ">c8").real.dtype, np.arange(2, dtype=">u4").tobytes())
print(np.arange(300)[samples], samples.astype("<f4").tobytes()[:4], samples.dtype == np.int16, samples.dtype.name)
np.save("samples.npy", samples)
samples.tofile("samples.bin")
print(np.load("samples.npy"), np.fromfile("samples.bin", ">i2"), np.fromfile("samples.bin", "<i2"))
