"""Each sampler is held to its distribution's own cumulative chances, or to its moments."""
import copy
import math

import numpy as np

N = 10_000


def has_chances(draws, values, weights):
    cumulative = np.cumsum(weights)
    return bool(abs((draws[:, None] <= values).mean(axis=0) - cumulative).max() < 2 / math.sqrt(N))


def has_moments(draws, mean, variance):
    squares = (draws - mean) ** 2
    is_near = lambda sample, wanted: abs(sample.mean() - wanted) <= 5 * sample.std() / math.sqrt(N)
    return bool(is_near(draws, mean) and is_near(squares, variance))


k = np.arange(1, 30)
for rng in np.random.default_rng(1), np.random.RandomState(1):
    for good, bad, sample in (3, 4, 2), (1, 90, 5), (40, 9, 45), (25, 25, 25), (1, 1, 1), (5, 0, 5):
        counts = np.arange(sample + 1)
        weights = [math.comb(good, n) * math.comb(bad, sample - n) / math.comb(good + bad, sample) for n in range(sample + 1)]
        print(has_chances(rng.hypergeometric(good, bad, sample, N), counts, weights), end=" ")
    print(has_moments(rng.hypergeometric(10**8, 3 * 10**8, 10**8, N), 2.5e7, 1e8 * 3 / 16 * 0.75))
    print([has_chances(rng.logseries(p, N), k, -(p**k) / k / math.log(1 - p)) for p in (0.01, 0.6, 0.999)], rng.logseries(0))
    print([has_chances(rng.zipf(a, N), k, k**-a / zeta) for a, zeta in ((1.5, 2.612375), (4.0, 1.082323))])
    print([has_moments(rng.negative_binomial(n, p, N), n * (1 - p) / p, n * (1 - p) / p**2) for n, p in ((0.3, 0.1), (50, 0.9), (2, 1))])
    print([has_moments(rng.noncentral_chisquare(df, c, N), df + c, 2 * df + 4 * c) for df, c in ((0.4, 3), (5, 0), (2, 900))])
    print([has_moments(rng.wald(mean, scale, N), mean, mean**3 / scale) for mean, scale in ((1, 1), (0.01, 50), (3, 2))])
    print([has_moments(rng.power(a, N), a / (a + 1), a / (a + 2) / (a + 1) ** 2) for a in (0.1, 7)])
    angles = np.linspace(-np.pi, np.pi, 4000, endpoint=False) + np.pi / 4000
    for kappa in 0, 1e-6, 0.7, 300:
        density = np.exp(kappa * (np.cos(angles - 3) - 1)).reshape(50, 80).sum(axis=1)
        ends = np.linspace(-np.pi, np.pi, 51)[1:]
        print(has_chances(rng.vonmises(3 - 4 * np.pi, kappa, N), ends, density / density.sum()), end=" ")
    print(np.isnan([rng.vonmises(0, np.nan), rng.wald(np.nan, 1), rng.noncentral_chisquare(0.5, np.nan), rng.f(np.nan, 1)]))

rng = np.random.default_rng(3)
rng.integers(5, size=2, dtype=np.uint32)
rng.spawn(1)
twin = copy.deepcopy(rng)
print(rng.bit_generator.state, rng.bit_generator is rng.bit_generator, rng.bit_generator.seed_seq)
print(twin.spawn(1)[0].random() == rng.spawn(1)[0].random(), twin.random(100)[-1], np.random.default_rng(rng.bit_generator).random())
unseeded = np.random.default_rng()
print(np.random.default_rng(unseeded.bit_generator.seed_seq.entropy).random() == unseeded.random())
for action in (
    lambda: np.random.SeedSequence(-1),
    lambda: np.random.SeedSequence(1.5),
    lambda: np.random.set_state(("PCG64", [1] * 624, 0)),
    lambda: setattr(rng.bit_generator, "state", np.random.get_state(legacy=False)),
    lambda: rng.negative_binomial(1, 0),
    lambda: rng.logseries(1),
    lambda: rng.multivariate_hypergeometric([1, 2], 4),
):
    try:
        action()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, end=" ")
