# Agronomy: three treatments on a field whose soil varies, and the weevils that were counted in it.
import numpy as np
from scipy import interpolate, optimize, special, stats
from scipy.cluster import hierarchy
from scipy.spatial import distance

rng = np.random.default_rng(12)
plots = np.indices((6, 6)).reshape(2, -1).T + rng.uniform(-0.1, 0.1, (36, 2))
treatments = rng.permutation(np.arange(36) % 3)
soil = lambda places: 1.5 * np.sin(places[:, 0] / 2) + 0.1 * places[:, 1] ** 2
yields = 7 + soil(plots) + np.array([0, 0.4, 0.9])[treatments] + rng.normal(0, 0.25, 36)
cores = rng.uniform(-0.5, 5.5, (20, 2))
adjusted = yields - interpolate.RBFInterpolator(cores, soil(cores), smoothing=0.01)(plots)

for name, values in ("raw", yields), ("adjusted", adjusted):
    groups = [values[treatments == kind] for kind in range(3)]
    tests = stats.f_oneway(*groups), stats.kruskal(*groups), stats.levene(*groups)
    print(name, *(f"{test.pvalue:.3e}" for test in tests))
gain = stats.ttest_ind(groups[2], groups[0], equal_var=False).confidence_interval()
print(f"the best adds {gain.low:.4f} to {gain.high:.4f} t/ha")
power = lambda n: stats.norm.sf(stats.t.isf(0.025, 2 * n - 2) - 0.2 / 0.3 * np.sqrt(n / 2))
needed = optimize.brentq(lambda n: power(n) - 0.8, 2, 500)
print(f"showing 0.2 t/ha would take {needed:.2f} plots of each")

weevils = rng.negative_binomial(2, 0.25, 36)
fit = optimize.minimize(
    lambda p: -stats.nbinom.logpmf(weevils, np.exp(p[0]), special.expit(p[1])).sum(), [0, 0], method="Nelder-Mead",
    options={"xatol": 1e-7, "fatol": 1e-10},
)
ratio = 2 * (-fit.fun - stats.poisson.logpmf(weevils, weevils.mean()).sum())
print(f"clumping {np.exp(fit.x[0]):.4f}, against Poisson p = {stats.chi2.sf(ratio, 1) / 2:.3e}")
worst = plots[weevils > np.median(weevils)]
patches = hierarchy.fcluster(hierarchy.linkage(distance.pdist(worst), "single"), 1.25, "distance")
print("patches of", sorted(np.bincount(patches)[1:].tolist()))
