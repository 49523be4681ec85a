import random
import statistics as st

import numpy as np


def attempt(function, *args, **options):
    try:
        return repr(function(*args, **options))
    except (ValueError, TypeError) as error:
        return type(error).__name__


random.seed(4)
noisy = [random.gauss(1e9, 1) for _ in range(50)]
samples = [noisy, [1e-300, 3e-300, 4e-300], [1e150, 1, 3e150], [10**30, 10**30 + 3], [True, 2.5], [2, 2], [7], [], np.array([1.0, 2, 4])]
for function in st.mean, st.fmean, st.variance, st.pvariance, st.stdev, st.pstdev, st.harmonic_mean, st.median, st.quantiles:
    print(function.__name__, *[attempt(function, sample) for sample in samples])
print(attempt(st.mean, np.array([1, 2, 4])), attempt(st.mean, ["1"]), st.mean([1, float("inf")]), st.mean(x for x in (1, 2)))
print(st.variance([1, 2, 4], 2), st.stdev(noisy, 1e9), st.harmonic_mean([1, 0]), st.harmonic_mean([40, 60], [5, 30]))
print(attempt(st.harmonic_mean, [1, -1]), attempt(st.geometric_mean, [1, 0]), st.quantiles([1, 9], n=10), attempt(st.mode, []))
print(attempt(st.correlation, [1, 1], [1, 2]), attempt(st.covariance, [1], [1]), st.linear_regression([1, 2], [3, 5], proportional=True))

normal = st.NormalDist()
print([f"{normal.inv_cdf(p):.13g}" for p in (1e-300, 1e-9, 0.025, 0.3, 0.5, 0.5 + 1e-12, 0.9, 1 - 1e-15)])
a, b = st.NormalDist(2.4, 1.6), st.NormalDist(3.2, 2)
print(a + b, 3 - a, a * -2, a / 4, round(a.overlap(b), 12), round(a.overlap(a + 1), 12), a == +a, attempt(a.inv_cdf, 1))
