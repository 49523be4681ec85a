# Quantiles, histograms, convolution and interpolation.
import numpy as np

np.set_printoptions(precision=6, suppress=True)
rng = np.random.default_rng(2)
x = rng.normal(size=140_000)

for method in """inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen weibull
        linear median_unbiased normal_unbiased lower higher midpoint nearest""".split():
    print(method, np.quantile([9, 1, 4, 16, 25, 2, 7, 8], [0, 0.1, 0.25, 0.3125, 0.5, 0.99, 1], method=method))
cube = x[:24].reshape(2, 3, 4).copy()
cube[0, 1, 2] = cube[1, 0] = np.nan
print(np.median(x[:9000]).round(9), np.median(cube, (0, 2)), np.nanmedian(cube, -1), np.nanpercentile(cube, [10, 60], 2))
print(np.quantile([3, 1, 2], [0, 0.6], method="inverted_cdf", weights=[1, 0, 1]), repr(np.percentile(np.float32([1, 2]), 50)))

print(np.histogram(x, 7, (-2, 2))[0], np.histogram(x[:999], [-1, 0, 0.5, 3], weights=x[:999], density=True)[0])
print(np.histogram(np.arange(101) / 10, 100)[0].tolist().count(1), np.histogram2d(x[:99], x[99:198], (2, 3))[0])
print([len(np.histogram_bin_edges(x[:300], rule)) for rule in "auto fd doane scott stone rice sturges sqrt".split()])
print(np.bincount((x > 1) + 2 * (x < 0)), np.bincount([1, 1], [0.5, 2], 3), np.digitize([1, 2.5], [3, 2, 1], True))

for long, short in (5, 2), (4, 4), (100, 7), (100, 70), (9000, 10):
    a, v = rng.integers(-9, 9, long), rng.integers(-9, 9, short)
    results = [f(p, q, mode) for f in (np.convolve, np.correlate) for p, q in ((a, v), (v, a / 2)) for mode in ("full", "same", "valid")]
    print([int((r * np.arange(1, len(r) + 1)).sum()) for r in results])
print(np.convolve(np.int8([100, 100]), np.int8([2, 1])), np.correlate([1j, 2], [1j]), np.convolve([1, 2], [np.inf, 1]))

print(np.interp(x[:9000], np.arange(-2, 3), [0, 5, 1, 1, 7], left=-1).sum().round(6), np.interp([np.nan, 1], [0, 1], [2, 3]))
print(np.interp(350, [10, 180], [1, 2j], period=360).round(6), np.gradient([1, 4, 9, 20], [0, 1, 3, 4], edge_order=2))
print(np.cov(x[:12].reshape(2, 6), aweights=np.arange(6)), np.polyfit([0, 1, 2, 3], [1, 2, 9, 11], 2), np.sort(np.roots([1, -3, 2, 0])))
