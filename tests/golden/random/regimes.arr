# Each sampler in each range of parameters that has a method of its own. The last number shows the place in the stream.
import random
import numpy as np

THIRDS = [0.2, 0.3, 0.5]
CASES = {
    "binomial": [
        (0, 0.5), (9, 0), (9, 1), (60, 0.5), (61, 0.5), (100, 0.97), (200, 0.2), (1000, 0.5), (5000, 0.9),
        (10**5, 0.01), (10**9, 0.4), (10**9, 1e-8), (10**15, 0.3), (10**13, 1e-12), ([5, 500], [0.9, 0.3]),
    ],
    "multinomial": [
        (0, THIRDS), (1, THIRDS), (20, THIRDS), (10**4, THIRDS), (7, [1.0]), (7, [0, 0.5, 0, 0.5]), (7, [1, 0, 0]),
        (7, [0.5, 0.5, 0, 0]), (50, [0.1] * 10), (50, [0.1, 0.1, 0.1]),
    ],
    "dirichlet": [
        ([1, 2, 3],), ([0.5] * 12,), ([0.05, 0.02, 0.01],), ([0.05, 0.1],), ([0.05],), ([4.0],), ([0.09] * 9,),
    ],
    "beta": [(0.4, 0.7), (1, 1), (0.5, 3), (20, 50), (1e-3, 1e-3), (1e-5, 1e-4), (1e-200, 2e-200)],
    "gamma": [(0,), (1e-3,), (0.5, 2), (1,), (1.01,), (1e6,)],
    "chisquare": [(0.5,), (2,), (90,)],
    "standard_t": [(0.5,), (2,), (90,)],
    "poisson": [(0,), (1e-3,), (9.99,), (10,), (700,), (1e9,)],
    "geometric": [(1e-12,), (0.05,), (0.3333,), (1 / 3,), (0.9,), (1,)],
    "exponential": [(0,), (3,)],
    "weibull": [(0,), (0.5,), (4,)],
    "pareto": [(0.5,), (40,)],
    "rayleigh": [(0,), (2,)],
    "triangular": [(0, 0, 1), (0, 1, 1), (-1, 2, 9)],
    "lognormal": [(0, 0), (1, 2)],
    "gumbel": [(0, 0), (1, 2)],
    "laplace": [(0, 0), (1, 2)],
    "logistic": [(0, 0), (1, 2)],
    "standard_cauchy": [()],
}


def show(label, rng, drawn):
    weighted = drawn.ravel() * np.arange(drawn.size, dtype=float)
    print(label, drawn.dtype, drawn.shape, f"{weighted.sum():.7g} {rng.random():.9f}")


for make in np.random.default_rng, np.random.RandomState:
    for name, regimes in CASES.items():
        for parameters in regimes:
            rng = make(3)
            show(f"{name}{parameters}", rng, getattr(rng, name)(*parameters, size=(3000, 2)))

rng = np.random.default_rng(8)
for alpha in [0, 0.05, 0.01], [0.05, 0, 0.01, 0], [0.05, 0, 0], [0, 0], [0, 2, 3], [1e-4, 1e-5, 1e-4]:
    show(alpha, rng, rng.dirichlet(alpha, 200))
show("rows", rng, rng.multinomial([[3], [400]], [THIRDS, [0.9, 0.1, 0], [0, 0, 1]]))
show("rows", rng, rng.multinomial([3, 400], THIRDS, (5, 2)))
show("none", rng, rng.multinomial(3, THIRDS, 0))
for method in "zig", "inv":
    print(rng.standard_exponential(5000, np.float32, method)[-3:].round(4), rng.random())
for shape in 0.3, 1, 7:
    print(rng.standard_gamma(shape, 5000, np.float32)[-3:].round(3), rng.random())
for grid in np.arange(24).reshape(4, 6).T, np.arange(24).reshape(2, 3, 4).swapaxes(0, 1), np.arange(24).reshape(4, 6).T[::2]:
    show("permuted", rng, rng.permuted(grid))
show("cholesky", rng, rng.multivariate_normal([1, 2], [[2, 0.3], [0.3, 1]], (4, 3), method="cholesky"))

for words in 623, 624, 625, 1300:
    print(np.random.RandomState(range(words)).random(), random.Random(2 ** (32 * words) - 12345).random())
    print(np.random.default_rng(range(words)).random())
