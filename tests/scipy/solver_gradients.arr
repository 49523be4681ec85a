"""Derivatives through the solvers, the integrators and the interpolators, held to differences or to formulas."""
import warnings

import numpy as np
from checks import assert_gradient, assert_raises
from numpy.testing import assert_allclose
from scipy import integrate, interpolate, optimize

warnings.simplefilter("error")
TIGHT = {"rtol": 1e-9, "atol": 1e-11}

# A cube root, by each root finder, to the third derivative.
for cube_root in [
    lambda a: optimize.brentq(lambda x: x**3 - a, 0, 9),
    lambda a: optimize.bisect(lambda x, a: x**3 - a, 0, a, (a,)),
    lambda a: optimize.newton(lambda x: x**3 - a, a),
    lambda a: optimize.newton(lambda x: x**3 - a * np.ones(2), [1, 3], lambda x: 3 * x * x)[1],
    lambda a: optimize.root_scalar(lambda x: x**3 - a, x0=1).root,
    lambda a: optimize.fsolve(lambda x: [x[0] * x[1] - a, x[0] ** 2 - x[1]], [1, 1], xtol=1e-12)[0],
    lambda a: optimize.root(lambda x: x**3 - a, [1], method="lm").x[0],
    lambda a: optimize.minimize_scalar(lambda x: x**4 / 4 - a * x, tol=1e-10).x,
]:
    slopes = [grad(cube_root), jacfwd(grad(cube_root)), grad(grad(grad(cube_root)))]
    assert_allclose([slope(8.0) for slope in slopes], [1 / 12, -1 / 144, 10 / 27 / 256], rtol=1e-6)
assert_allclose(vmap(grad(lambda a: optimize.brentq(lambda x: x * x - a, 0, 9)))(np.array([1.0, 4])), [0.5, 0.25])


def lowest(p, **how):
    found = optimize.minimize(lambda x: np.cosh(x[0] - p[0]) + (x[1] - p[1] * x[0]) ** 2, [0, 0], tol=1e-14, **how)
    return found.x @ [1, 2] + found.fun


assert_gradient(lambda p: lowest(p, jac="3-point"), [1, 2], 1e-4, 1e-3)
assert_gradient(lambda p: lowest(p, bounds=[(None, p[2]), (None, None)]), [1, 2, 0.5], 1e-4, 1e-3)
assert_gradient(lambda p: lowest(p, constraints={"type": "ineq", "fun": lambda x: p[2] - x @ x}), [1, 2, 1], 1e-4, 1e-3)
assert_gradient(lambda p: optimize.minimize_scalar(np.cos, bounds=(0, p[0]), tol=1e-12).fun, [2.0], 1e-4, 1e-3)

walled = lambda p: optimize.minimize(lambda x: (x[0] - p) ** 2, [0.5], method="Powell", bounds=[(0, 1)]).x[0]
assert grad(walled)(2.0) == 0
for unsound in [
    lambda p: optimize.minimize_scalar(lambda x: abs(np.array([1, 2, 7]) * p - x).sum()).x,
    lambda p: optimize.minimize(lambda x: (x[0] - p) ** 2 + 3 * abs(x[0]), [1], method="Nelder-Mead").x[0],
    lambda p: optimize.root(lambda x: x * x + p, [1]).x[0],
]:
    assert_raises(ValueError, "no derivative", grad(unsound), 1.0)

times, readings = np.arange(5.0), np.array([3.1, 1.7, 0.95, 0.52, 0.2])
decay = lambda t, height, rate: height * np.exp(-rate * t)
exact = {"ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15}
for how in {}, {"bounds": (0, [2.5, 9])}, {"method": "trf", "loss": "cauchy", "f_scale": 0.03}:
    for part in 0, 1:
        fitted = lambda y: optimize.curve_fit(decay, times, y, [2, 1], **how, **exact)[part].sum()
        assert_gradient(fitted, readings, 1e-3, 1e-4)
assert_gradient(lambda a: optimize.nnls(a, readings[:3])[0].sum(), [[1, -1], [2, 0.5], [0.3, 1]])
assert_gradient(lambda p: optimize.lsq_linear([[1, 2], [0, 1]], p[:2], (0, p[2])).x.sum(), [4, 0.3, 1])
assert_raises(TypeError, "linprog", grad(lambda c: optimize.linprog([c], bounds=(1, 2)).fun), 1.0)
evolved = lambda a: optimize.differential_evolution(lambda x: a * x[0], [(0, 1)]).fun
assert_raises(TypeError, "search", grad(evolved), 1.0)

assert_gradient(lambda p: integrate.quad(lambda x: np.sin(p[0] * x), p[1], p[2])[0], [3, 0.2, 4])
assert_gradient(lambda p: integrate.quad(lambda x, a: np.exp(-a * x * x), p[1], np.inf, p[0])[0], [2, 0.5])
assert_allclose(grad(lambda a: integrate.quad(lambda x: x**a, 0, 1)[0])(-0.5), -4)
assert_allclose(grad(lambda b: integrate.quad(np.cos, 0, b)[0])(0.0), 1)
assert_gradient(lambda p: integrate.dblquad(lambda y, x: p[0] * x * y, 0, 1, 0, lambda x: p[1] * x)[0], [2, 3])
assert_gradient(lambda x: integrate.simpson(x**2, x) + integrate.cumulative_trapezoid(x, x).sum(), [0, 1, 2.5, 3])

# Derivatives that are rougher than the value, and limits that move past a jump or with a singularity.
bump = lambda p: integrate.quad(lambda x: 1 + p * np.exp(-100 * (x - 3) ** 2), 0, 10)[0]
assert_allclose(grad(bump)(0.0), np.pi**0.5 / 10)
assert_allclose(grad(lambda b: integrate.quad(lambda x: 1.0 * (x > 1), 0, b)[0])(2.3), 1)
assert_allclose(grad(lambda r: integrate.quad(lambda x: x / np.sqrt(r * r - x * x), 0, r)[0])(2.0), 1, rtol=1e-6)
for how in {}, {"method": "Radau"}, TIGHT:
    at_rest = lambda p: integrate.solve_ivp(lambda t, y: p - y, (0, 200), [1], **how).y[0, -1]
    assert_allclose(grad(at_rest)(1.0), 1, rtol=1e-6)
shaken = lambda p: integrate.odeint(lambda y, t: p * np.cos(20 * t), 0, [0, 10])[-1, 0]
assert_allclose(grad(shaken)(0.0), np.sin(200) / 20, rtol=1e-5)
late = lambda start: integrate.solve_ivp(lambda t, y: (t < 1) - y, (start, 2), [0], **TIGHT).y[0, -1]
assert_allclose(grad(late)(0.2), -np.exp(-1.8), rtol=1e-6)

# `y' = -rate * y` from `start` until `end`.
for method in "RK45", "DOP853", "Radau", "LSODA":
    last = lambda p: integrate.solve_ivp(lambda t, y: -p[0] * y, (0, p[2]), [p[1]], method, **TIGHT).y[0, -1]
    assert_allclose(grad(last)(np.array([0.5, 3, 2])), np.exp(-1) * np.array([-6, 1, -1.5]), rtol=1e-6)


def landing(p):
    ground = lambda t, y: y[0]
    ground.terminal = True
    flight = integrate.solve_ivp(lambda t, y: [y[1], -p[0]], (0, 9), [p[1], 0], events=ground, dense_output=True)
    return flight.t_events[0][0] + flight.y_events[0][0, 1] + flight.sol(p[2])[0]


assert_gradient(landing, [9.8, 5, 0.4])
chase = lambda y, t, p: [-p[0] * y[0] ** 2, 1e4 * (y[0] * p[1] - y[1])]
stiff = lambda p: integrate.odeint(chase, [1, 0], [0, 1, 2], (p,))[1:, 1]
assert_allclose(jacobian(stiff)(np.array([1.0, 2])), [[-1 / 2, 1 / 2], [-4 / 9, 1 / 3]], rtol=1e-3)


def sag(p):
    slopes, ends = lambda x, y: [y[1], p[0] * y[0]], lambda a, b: [a[0] - p[1], b[0]]
    return integrate.solve_bvp(slopes, ends, times, np.ones((2, 5))).sol(1.3)[0]


assert_gradient(sag, [0.5, 2])

knots, asked = np.array([0, 0.7, 1.5, 2, 3.2]), np.array([0.3, 1.2, 2.9])
for build in [
    interpolate.interp1d,
    lambda x, y: interpolate.interp1d(x, y, "quadratic", fill_value="extrapolate"),
    interpolate.CubicSpline,
    lambda x, y: interpolate.CubicSpline(x, np.append(y[:-1], y[0]), bc_type="periodic").antiderivative(),
    interpolate.PchipInterpolator,
    lambda x, y: interpolate.make_interp_spline(x, y, bc_type="natural").derivative(),
    interpolate.InterpolatedUnivariateSpline,
    lambda x, y: lambda at: interpolate.splev(at, interpolate.splrep(x, y)),
    lambda x, y: lambda at: interpolate.CubicSpline(x, y).solve(at[1], extrapolate=False),
    lambda x, y: lambda at: interpolate.RegularGridInterpolator((x, x), np.outer(y, y))((at, at[::-1])),
    lambda x, y: lambda at: interpolate.RectBivariateSpline(x, x, np.outer(y, y))(at, at),
    lambda x, y: lambda at: interpolate.RBFInterpolator(np.c_[x, x * x], y)(np.c_[at, at]),
    lambda x, y: lambda at: interpolate.griddata(np.c_[x, x * x], y, np.c_[at, at * at + 0.4]),
]:
    assert_gradient(lambda p: np.sum(build(p[:5], p[5:10])(p[10:]) ** 2), np.r_[knots, readings, asked])
