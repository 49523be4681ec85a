"""Hard problems whose answers are known, and what the solvers refuse."""
import warnings

import numpy as np
from checks import assert_raises
from numpy.testing import assert_allclose
from scipy import integrate, interpolate, linalg, optimize, sparse

rng = np.random.default_rng(5)
equal = lambda function: {"type": "eq", "fun": function}

# Hock and Schittkowski's problem 61, whose constraints are dependent at the start.
for method in "SLSQP", "trust-constr":
    found = optimize.minimize(
        lambda x: 4 * x[0] ** 2 + 2 * x[1] ** 2 + 2 * x[2] ** 2 - 33 * x[0] + 16 * x[1] - 24 * x[2], [0, 0, 0],
        method=method, constraints=equal(lambda x: [3 * x[0] - 2 * x[1] ** 2 - 7, 4 * x[0] - x[2] ** 2 - 11]),
    )
    assert found.success and abs(found.fun + 143.646142) < 1e-4, found
# A constraint that is given twice, on a huge objective.
twice = [equal(lambda x: x.sum() - 1), equal(lambda x: 2 * x.sum() - 2)]
huge = lambda x: 1e9 * np.sum((x - [1, 2, 3]) ** 2)
found = optimize.minimize(huge, [0, 0, 0], bounds=[(0, 1)] * 3, constraints=twice)
assert found.success
assert_allclose(found.x, [0, 0, 1], atol=1e-8)
assert not optimize.minimize(lambda x: x @ x, [1, 1], jac=lambda x: -x, method="SLSQP").success


def only_inside(x):
    assert (0 <= x).all() and (x <= 1).all()
    return x - [-1, 0.3, 2]


for method in "Nelder-Mead", "Powell", "L-BFGS-B", "SLSQP", "trust-constr":
    found = optimize.minimize(lambda x: np.sum(only_inside(x) ** 2), [1, 0.6, 0.5], method=method, bounds=[(0, 1)] * 3)
    assert_allclose(found.x, [0, 0.3, 1], atol=1e-2)
found = optimize.least_squares(only_inside, [1, 0, 0], bounds=(0, 1))
assert found.active_mask.tolist() == [-1, 0, 1]

# Tiny data, and a start in a corner, stop no fit early.
times = np.arange(8.0)
for scale in 1e-12, 1, 1e12:
    misfit = lambda p: scale * (p[0] * np.exp(-p[1] * times) - 3 * np.exp(-times / 2))
    assert_allclose(optimize.least_squares(misfit, [0, 0], bounds=(0, 9)).x, [3, 0.5], rtol=1e-6)

coarse = lambda t, height, rate: np.float32(height * np.exp(-rate * t))
assert_allclose(optimize.curve_fit(coarse, times, 3 * np.exp(-times / 2))[0], [3, 0.5], rtol=1e-5)

# A linear program's prices prove its optimum. Small integers make many of these degenerate.
for _ in range(30):
    a, c = rng.integers(-2, 3, (6, 5)), rng.integers(-3, 4, 5)
    b = a @ rng.integers(0, 2, 5)
    found = optimize.linprog(c, a[:4], b[:4], a[4:], b[4:], (0, 3))
    prices = np.r_[found.ineqlin.marginals, found.eqlin.marginals]
    assert (found.slack > -1e-9).all() and (prices[:4] < 1e-9).all()
    assert_allclose(np.r_[found.con, prices @ a + found.lower.marginals + found.upper.marginals - c], 0, atol=1e-9)
    assert_allclose(prices @ b + 3 * found.upper.marginals.sum(), found.fun, atol=1e-9)
# Beale's, on which the plain simplex method cycles.
beale = optimize.linprog([-0.75, 150, -0.02, 6], [[0.25, -60, -0.04, 9], [0.5, -90, -0.02, 3], [0, 0, 1, 0]], [0, 0, 1])
assert_allclose(beale.fun, -0.05)

# Steps that stiffness lets grow must still follow the solution between them (Prothero and Robinson).
times = np.linspace(0, 20, 41)
follower = lambda t, y: -1e6 * (y - np.cos(t)) - np.sin(t)
for method in "Radau", "LSODA":
    run = integrate.solve_ivp(follower, (0, 20), [1], method, times, rtol=1e-6)
    assert_allclose(run.y[0], np.cos(times), atol=3e-5)

# Heat in a rod, with each way to give or find a large Jacobian.
count = 60
second = sparse.diags_array([1.0, -2.0, 1.0], offsets=[-1, 0, 1], shape=(count, count)) * (count + 1) ** 2
mode = np.sin(np.pi * np.arange(1, count + 1) / (count + 1))
cooled = mode * np.exp(0.1 * (second @ mode)[0] / mode[0])
for how in {}, {"jac": second}, {"jac": second.toarray() + 1e-9}, {"jac_sparsity": second}, {"lband": 1, "uband": 1}:
    run = integrate.solve_ivp(lambda t, u: second @ u, (0, 0.1), mode, "BDF", rtol=1e-5, **how)
    assert_allclose(run.y[:, -1], cooled, rtol=1e-5)
    assert run.nfev < 200

with warnings.catch_warnings(record=True) as log:
    warnings.simplefilter("always")
    states = integrate.odeint(lambda y, t: y * y, 1, [0, 0.5, 2])
assert [entry.category for entry in log] == [integrate.ODEintWarning]
assert_allclose(states[:, 0], [1, 2, np.nan], rtol=1e-6)
for method in "RK45", "Radau", "LSODA":
    assert integrate.solve_ivp(lambda t, y: y * np.nan, (0, 1), [1], method).status == -1
    assert integrate.solve_ivp(lambda t, y: 0 * y, (0, np.inf), [1], method).status == -1

# Wilkinson's matrix has pairs of eigenvalues that agree to rounding.
d, e = abs(np.arange(-30.0, 31)), np.ones(60)
values, vectors = linalg.eigh_tridiagonal(d, e, select="i", select_range=(55, 60))
assert_allclose((np.diag(d) + np.diag(e, 1) + np.diag(e, -1)) @ vectors, vectors * values, atol=1e-12)
assert_allclose(vectors.T @ vectors, np.eye(6), atol=1e-12)
a = rng.normal(size=(40, 40))
assert_allclose(linalg.expm(linalg.logm(a)), a, atol=1e-11)
x = linalg.solve_continuous_lyapunov(a, np.eye(40))
assert_allclose(a @ x + x @ a.T, np.eye(40), atol=1e-12 * abs(x).max())

# The infinities that solvers make on purpose spring no trap, and the trap is back afterwards.
with np.errstate(all="raise"):
    assert optimize.minimize(optimize.rosen, [0, 0], bounds=[(0, 0.5), (None, None)]).success
    assert optimize.linprog([1, 0], [[-1, 0]], [-1]).fun == 1
    assert_raises(FloatingPointError, "divide", np.divide, 1.0, 0.0)

line = [0, 1, 2, 3, 4]
for words, function, args, keywords in [
    ("tnc", optimize.minimize, (np.sum, [0]), {"method": "TNC"}),
    ("dogbox", optimize.least_squares, (np.sin, [0]), {"method": "dogbox"}),
    ("integrality", optimize.linprog, ([1],), {"integrality": 1}),
    ("krylov", optimize.root, (np.sin, [0]), {"method": "krylov"}),
    ("weight", integrate.quad, (np.sin, 0, 1), {"weight": "cos"}),
    ("'s'", interpolate.splrep, (line, line), {"s": 1}),
    ("cubic", interpolate.griddata, (np.eye(3, 2), line[:3], [0, 0]), {"method": "cubic"}),
]:
    assert_raises(NotImplementedError, words, function, *args, **keywords)
