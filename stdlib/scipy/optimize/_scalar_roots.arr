"""Roots of a function of one number."""
import warnings

import numpy as np
from scipy._support import EPSILON, ROOT_EPSILON, choose, constant, constant_results, follow_roots, with_args
from scipy.optimize import OptimizeResult


def _report(root, iterations, calls, is_found, method):
    flag = "converged" if is_found else "convergence error"
    return OptimizeResult(converged=is_found, flag=flag, function_calls=calls, iterations=iterations, root=root,
                          method=method)


def _answer(function, method, root, iterations, calls, is_found, full_output, disp):
    if disp and not is_found:
        raise RuntimeError(f"{method} found no root in {iterations} iterations; it ended at {root}")
    root = follow_roots(function, root)
    return (root, _report(root, iterations, calls, is_found, method)) if full_output else root


def _height(function, x):
    value = float(function(x))
    if value != value:
        raise ValueError(f"the function is NaN at {x}")
    return value


def _brent(function, other, x, other_value, value, xtol, rtol, turns):
    """Brent, "Algorithms for Minimization without Derivatives", chapter 4. The root is between `x` and `other`."""
    last, last_value = other, other_value
    step = earlier_step = x - other
    for turn in range(turns):
        if abs(other_value) < abs(value):
            last, x, other = x, other, x
            last_value, value, other_value = value, other_value, value
        least, half = (xtol + rtol * abs(x)) / 2, (other - x) / 2
        if value == 0 or abs(half) < least:
            return x, turn, True
        guess = np.inf
        if abs(earlier_step) > least and abs(value) < abs(last_value):
            # `x` as a line or a parabola in the value, in Newton's form.
            run = (x - last) / (value - last_value)
            if last_value != other_value:
                run -= last_value * (run - (last - other) / (last_value - other_value)) / (value - other_value)
            guess = -value * run
        if guess * half >= 0 and 2 * abs(guess) < min(abs(earlier_step), 3 * abs(half) - least):
            earlier_step, step = step, guess
        else:
            earlier_step = step = half
        last, last_value = x, value
        x += step if abs(step) > least else least if half > 0 else -least
        value = _height(function, x)
        if (value > 0) == (other_value > 0):
            other, other_value = last, last_value
            earlier_step = step = x - last
    return x, turns, False


def _halving(function, a, b, a_value, b_value, xtol, rtol, turns):
    x, width = a, b - a
    for turn in range(turns):
        width /= 2
        x = a + width
        value = _height(function, x)
        if value == 0 or abs(width) < xtol + rtol * abs(x):
            return x, turn + 1, True
        if (value > 0) == (a_value > 0):
            a = x
    return x, turns, False


def _bracketed(search, method, function, a, b, xtol, rtol, maxiter, full_output, disp):
    if not xtol > 0 or not rtol >= 4 * EPSILON or maxiter < 0:
        raise ValueError(f"xtol must be above 0, rtol at least {4 * EPSILON:g}, and maxiter at least 0")
    plain = constant_results(function)
    a, b = float(constant(a)), float(constant(b))
    a_value, b_value = _height(plain, a), _height(plain, b)
    if a_value == 0 or b_value == 0:
        root, turns, is_found = a if a_value == 0 else b, 0, True
    elif (a_value > 0) == (b_value > 0):
        raise ValueError("f(a) and f(b) must have different signs")
    else:
        root, turns, is_found = search(plain, a, b, a_value, b_value, xtol, rtol, maxiter)
    return _answer(function, method, root, turns, turns + 2, is_found, full_output, disp)


def brentq(f, a, b, args=(), xtol=2e-12, rtol=4 * EPSILON, maxiter=100, full_output=False, disp=True):
    """A root of `f` between two points where its signs differ, by Brent's method.

    >>> from scipy.optimize import brentq; round(brentq(lambda x: x * x - 2, 0, 2), 9)
    1.414213562
    """
    return _bracketed(_brent, "brentq", with_args(f, args), a, b, xtol, rtol, maxiter, full_output, disp)


def bisect(f, a, b, args=(), xtol=2e-12, rtol=4 * EPSILON, maxiter=100, full_output=False, disp=True):
    """A root of `f` between two points where its signs differ, by halving.

    >>> from scipy.optimize import bisect; bisect(lambda x: x - 1.5, 0, 2)
    1.5
    """
    return _bracketed(_halving, "bisect", with_args(f, args), a, b, xtol, rtol, maxiter, full_output, disp)


def _tangent_steps(function, slope, bend):
    """Newton's, or with a second derivative Halley's. Each function here gives a step and whether the value is 0."""

    def step_from(x):
        value, rate = function(x), slope(x)
        step = np.divide(value, rate)
        if bend is not None:
            correction = step * bend(x) / rate / 2
            step = np.where(abs(correction) < 1, step / (1 - correction), step)[()]
        return step, value == 0

    return step_from


def _secant_steps(function, last):
    last_value = function(last)

    def step_from(x):
        nonlocal last, last_value
        value = function(x)
        step = np.divide(value * (x - last), value - last_value)
        last, last_value = x, value
        return step, value == 0

    return step_from


def _iterate_one(step_from, x, tol, rtol, turns):
    for turn in range(turns):
        step, is_root = step_from(x)
        if is_root or not np.isfinite(step):
            return x, turn, bool(is_root)
        x = x - step
        if abs(step) <= tol + rtol * abs(x):
            return x, turn + 1, True
    return x, turns, False


def _iterate_many(step_from, x, tol, rtol, turns):
    """The points, which of them are roots, and which met a slope of zero."""
    is_found, is_stuck = np.zeros((2, *x.shape), bool)
    for _ in range(turns):
        step, is_root = step_from(x)
        is_found |= is_root
        is_stuck |= ~is_found & ~np.isfinite(step)
        step = np.where(is_found | is_stuck, 0, step)
        x = x - step
        is_found |= ~is_stuck & (abs(step) <= tol + rtol * abs(x))
        if (is_found | is_stuck).all():
            break
    return x, is_found, is_stuck


def newton(func, x0, fprime=None, args=(), tol=1.48e-8, maxiter=50, fprime2=None, x1=None, rtol=0.0, full_output=False,
           disp=True):
    """A root near `x0` by the secant method, by Newton's with `fprime`, or by Halley's with `fprime2` as well.

    An array of starts finds a root for each element.

    >>> from scipy.optimize import newton; newton(lambda x: x * x - [4, 9], [1, 1]).round(6)
    array([2., 3.])
    """
    if not tol > 0 or maxiter < 1:
        raise ValueError("tol and maxiter must be above 0")
    function = with_args(func, tuple(args))
    plain, slope, bend = [constant_results(with_args(each, tuple(args))) for each in (func, fprime, fprime2)]
    x = np.asarray(constant(x0))[()] * 1.0
    if slope is not None:
        step_from, method = _tangent_steps(plain, slope, bend), "newton" if bend is None else "halley"
    elif x1 is not None and np.any(x1 == x):
        raise ValueError("x0 and x1 must differ")
    else:
        step_from, method = _secant_steps(plain, x), "secant"
        x = x * 1.0001 + np.copysign(1e-4, x.real) if x1 is None else np.asarray(constant(x1))[()] * 1.0
    if x.size == 1:
        x, turns, is_found = _iterate_one(step_from, x, tol, rtol, maxiter)
        calls = turns + 1 if slope is None else turns * (2 if bend is None else 3)
        return _answer(function, method, x, turns, calls, is_found, full_output, disp)
    x, is_found, is_stuck = _iterate_many(step_from, x, tol, rtol, maxiter)
    if x.size and not is_found.any():
        raise RuntimeError(f"no element converged in {maxiter} iterations")
    if not is_found.all():
        warnings.warn(f"some elements did not converge in {maxiter} iterations", RuntimeWarning, 2)
    x = follow_roots(function, x)
    if not full_output:
        return x
    from collections import namedtuple

    return namedtuple("result", "root converged zero_der")(x, is_found, is_stuck)


def root_scalar(f, args=(), method=None, bracket=None, fprime=None, fprime2=None, x0=None, x1=None, xtol=None,
                rtol=None, maxiter=None, options=None):
    """A result with `root` and `converged`, from 'brentq', 'bisect', 'newton', 'secant' or 'halley'.

    By default the method follows from what is given. `fprime=True` says that `f` returns its derivative too.

    >>> from scipy.optimize import root_scalar; root_scalar(lambda x: 2 * x - 1, bracket=[0, 4]).root
    0.5
    """
    if method is None:
        method = "brentq" if bracket is not None else "halley" if fprime2 else "newton" if x1 is None else "secant"
    solvers = {"brentq": brentq, "bisect": bisect, "newton": newton, "secant": newton, "halley": newton}
    method = method.lower()
    solver = choose("method", method, solvers, "brenth ridder toms748")
    f, fprime, fprime2 = [with_args(each, args) for each in (f, fprime, fprime2)]
    if fprime is True or fprime2 is True:
        whole = f
        f, fprime = lambda x: whole(x)[0], lambda x: whole(x)[1]
        fprime2 = (lambda x: whole(x)[2]) if fprime2 is True else fprime2
    given = {"xtol": xtol, "rtol": rtol, "maxiter": maxiter} | (options or {})
    settings = {name: value for name, value in given.items() if value is not None}
    settings.update(full_output=True, disp=False)
    if solver is not newton:
        if bracket is None:
            raise ValueError(f"the method {method} needs a bracket")
        return solver(f, *bracket[:2], **settings)[1]
    if x0 is None or method == "halley" and not (fprime and fprime2):
        raise ValueError("give a bracket or x0, and for the method halley both derivatives")
    settings["tol"] = settings.pop("xtol", 1.48e-8)
    if method == "secant":
        return newton(f, x0, x1=x1, **settings)[1]
    return newton(f, x0, fprime or _estimated_slope(f), fprime2=fprime2 if method == "halley" else None, **settings)[1]


def _estimated_slope(function):
    def slope(x):
        ahead = x + ROOT_EPSILON * max(abs(x), 1)
        return (function(ahead) - function(x)) / (ahead - x)

    return slope
