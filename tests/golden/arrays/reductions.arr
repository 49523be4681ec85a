# Sums along the fastest axis have NumPy's bits. The other paths are checked on whole numbers.
import numpy as np

noise = (np.arange(300_000) * 7919 % 10007 - 5003) / 977
print([float(noise[:n].sum()) for n in (1, 7, 8, 100, 129, 1000, 5000, 300_000)])
print(float(noise.astype(np.float32).sum()), (noise * noise - 1).mean(), noise.reshape(3, -1).sum(axis=1).tolist(), noise[:999].std())

whole = np.arange(288_000) * 7919 % 1009 - 500
for shape in (144_000, 2), (2, 144_000), (480, 600), (9600, 30), (48, 6000), (60, 80, 60), (4, 24_000, 3):
    for a in whole.reshape(shape), whole.reshape(shape).T.astype(float), whole.reshape(shape)[::-1, ::2]:
        results = [f(a, axis=axis) for axis in range(a.ndim) for f in (np.sum, np.max, np.argmin, np.bitwise_xor.reduce if a.dtype == int else np.fmin.reduce)]
        results += [a.sum(axis=(0, -1)), (a > 505).any(axis=0), a.cumsum(axis=0), np.subtract.reduce(a, axis=-1)]
        print(sum(int((np.ravel(result) * (np.arange(np.size(result)) % 13)).sum() + np.sum(result)) for result in results), end=" ")
    print()

gaps = np.array([[1, np.nan, 3], [4, 5, -np.inf]])
print(gaps.max(axis=1), gaps.argmax(), np.nanmean(gaps, axis=0), gaps.sum(where=np.isfinite(gaps), initial=10), np.sum([-0.0]))
print(np.zeros((0, 3)).sum(axis=0), np.prod([]), np.all([]), np.add.reduceat([1, 2, 3, 4], [0, 3, 1]), np.ones(5000, np.float16).mean())
print(np.gcd.reduceat([-4, 6, -9], [0, 1]), np.gcd.reduce([-4]))
