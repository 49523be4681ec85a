"""Derivatives of the distributions, the optimality of fits, exact tests against enumeration, and refusals."""
import itertools

import numpy as np
from checks import assert_gradient, assert_raises
from numpy.testing import assert_allclose
from scipy import stats

CONTINUOUS = {
    stats.norm: [], stats.expon: [], stats.uniform: [], stats.gamma: [2.5], stats.chi2: [3], stats.t: [4],
    stats.lognorm: [0.7], stats.weibull_min: [1.6], stats.beta: [2, 0.7], stats.f: [3, 7], stats.truncnorm: [-0.5, 1.5],
}
# The points outside the support must not spoil the derivatives by the parameters.
for family, shapes in CONTINUOUS.items():
    for method in family.pdf, family.cdf, family.sf:
        assert_gradient(lambda p: method(np.append([-9, np.inf], p[0]), *p[1:]).sum(), [0.9, *shapes, 0.1, 2])
    for method in family.logpdf, family.logcdf, family.logsf, family.ppf, family.isf:
        assert_gradient(lambda p: method(*p), [0.9, *shapes, 0.1, 2])
    points = np.array([-9, 0.3, 0.8])
    assert_allclose(vmap(lambda x: family.cdf(x, *shapes))(points), family.cdf(points, *shapes))
    assert_allclose(vmap(grad(lambda x: family.cdf(x, *shapes)))(points), family.pdf(points, *shapes))
assert_gradient(lambda p: stats.truncnorm.logpdf(1.0, -p[0] / p[1], np.inf, p[0], p[1]), [0.5, 2])

for model in stats.bernoulli, stats.geom, stats.poisson, lambda p: stats.binom(5, p), lambda p: stats.nbinom(9 * p, p):
    assert_gradient(lambda p: model(p).logpmf(1) + model(p).pmf([-1, 0, 0.5, 1, 5]).sum(), 0.3)
    assert_gradient(lambda p: model(p).cdf([-1, 0, 1, 4]).sum(), 0.3)
assert_raises(TypeError, "no derivative", grad(lambda n: stats.hypergeom.cdf(2, 20, n, 5)), 7.0)

rng = np.random.default_rng(0)
sample, other = rng.normal(size=(2, 9))
assert_gradient(lambda p: stats.multivariate_normal.logpdf([1, 2], p[:2], np.outer(p, p)[:2, :2] + np.eye(2)), [0.5, 1])
assert_gradient(lambda x: stats.gaussian_kde(x[1:], 0.5).logpdf(x[0])[0], sample)
assert_gradient(lambda x: stats.ttest_ind(x, other, equal_var=False).pvalue + stats.pearsonr(x, other)[0], sample)

# At a fit the likelihood is level, whatever the units are.
for family, shapes, fixed in [
    (stats.gamma, [4], {}), (stats.t, [3], {}), (stats.weibull_min, [25], {"floc": 5e4}), (stats.beta, [3, 5], {}),
    (stats.lognorm, [0.5], {}), (stats.f, [5, 9], {"floc": 5e4, "fscale": 1e3}),
]:
    data = family.rvs(*shapes, 5e4, 1e3, size=400, random_state=1)
    best = np.array(family.fit(data, **fixed), float)
    slopes = grad(lambda p: family.logpdf(data, *p).mean())(best) * best
    is_free = [*[True] * len(shapes), "floc" not in fixed, "fscale" not in fixed]
    assert abs(slopes[is_free]).max() < 1e-6, (family.name, best, slopes)
assert_raises(ValueError, "support", stats.weibull_min.fit, [-1, 2, 3], floc=0)

ranks = np.arange(1, 12)
sums = np.array([sum(chosen) for chosen in itertools.combinations(ranks.tolist(), 4)])
for chosen in [1, 2, 3, 4], [2, 5, 6, 9], [4, 8, 10, 11], [8, 9, 10, 11]:
    result = stats.mannwhitneyu(chosen, np.setdiff1d(ranks, chosen), alternative="less")
    assert_allclose(result.pvalue, np.mean(sums <= sum(chosen)))

assert_raises(NotImplementedError, "MM", stats.gamma.fit, [1, 2], method="MM")
assert_raises(NotImplementedError, "method", stats.ttest_ind, sample, other, method=object())
assert_raises(NotImplementedError, "cauchy", stats.kstest, sample, "cauchy")
assert_raises(NotImplementedError, "2 by 2", stats.fisher_exact, np.ones((2, 3)))
assert_raises(NotImplementedError, "above 4", stats.norm.moment, 5)

# The search for a count ends, whatever the parameters are.
hard = np.array([0, 1e-300, 1, 1e18, 1e308, np.inf, np.nan])
stats.poisson.ppf([[1e-300], [0.5]], hard)
stats.nbinom.isf(0.1, hard[:, None], hard[:3])

# A likelihood with a pole at the least sample still gives a shape near the true one.
assert abs(stats.gamma.fit(np.random.default_rng(0).exponential(2, 60))[0] - 1) < 0.1
