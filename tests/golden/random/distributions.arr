# The moments of seeded draws, which equal NumPy's because the streams do.
import numpy as np

CASES = """beta 2 5, beta 0.4 0.7, binomial 20 0.3, binomial 900 0.8, binomial 1e9 0.4, chisquare 3, gamma 0.3 2,
gamma 4 0.5, geometric 0.05, geometric 0.7, gumbel 1 2, laplace 1 2, logistic 1 2, lognormal 0 0.5, pareto 6,
poisson 3, poisson 400, rayleigh 2, standard_cauchy, standard_gamma 1, standard_t 7, triangular 0 1 5, weibull 2"""

for make in np.random.default_rng, np.random.RandomState:
    for case in CASES.split(","):
        name, *parameters = case.split()
        x = getattr(make(5), name)(*[int(float(p)) if float(p) >= 1 else float(p) for p in parameters], size=4000)
        print(name, x.dtype, f"{x.mean():.4g} {x.std():.3g}")
    rng = make(6)
    print(rng.multinomial(50, [0.1, 0.6, 0.3]), rng.dirichlet([1, 2, 3], 500).mean(axis=0).round(4))
    points = rng.multivariate_normal([1, -1], [[2, 0.8], [0.8, 1]], 5000)
    print(np.allclose(points.mean(axis=0), [1, -1], atol=0.1), np.allclose(np.cov(points.T), [[2, 0.8], [0.8, 1]], atol=0.2))
    print(rng.multinomial(9, [0.5, 0.5, 0], (2, 2)).sum(axis=-1), rng.dirichlet([0.01, 0.02]).sum().round(9))

# Rejection loops end whatever the parameters are.
rng = np.random.default_rng(7)
print(rng.gamma(np.nan), rng.gamma(np.inf), rng.gamma(1e-300), rng.beta(np.nan, 1), rng.beta(1e-320, 1e-320) in (0, 1))
print(rng.poisson(1e18) > 0, rng.binomial(2**62, 0.5) > 0, rng.geometric(1e-300), rng.geometric(1), rng.binomial(5, 1))
for name, parameters in ("poisson", [np.nan]), ("binomial", [3, np.nan]), ("geometric", [0]), ("beta", [[1, 0], 1]):
    try:
        getattr(rng, name)(*parameters)
    except ValueError:
        print(name, "refuses", parameters)
