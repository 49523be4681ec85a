"""Minima of a function of one number."""
import warnings

import numpy as np
from numpy import _gradient
from scipy._support import as_number, choose, constant, constant_results, follow_minimum, with_args
from scipy.optimize import OptimizeResult, OptimizeWarning
from scipy.optimize._support import NOT_A_NUMBER, OUT_OF_TURNS, SUCCEEDED, bounded_minimum, bracket_minimum
from scipy.optimize._support import bounds_reached, bracketed_minimum, gaps_to_bounds


def _bracket(function, given):
    if len(given) == 2:
        return bracket_minimum(function, *given)
    if len(given) != 3:
        raise ValueError("a bracket has two or three points")
    a, b, c = points = [np.float64(point) for point in given]
    fa, fb, fc = values = [function(point) for point in points]
    if not (min(a, c) < b < max(a, c) and fb < fa and fb < fc):
        raise ValueError("the middle point of a bracket must lie between the others, and lower than both")
    return points, values


def _followed(function, x, bounds):
    of_vector, x = lambda x: as_number(function(x[0])), np.array([x])
    low, high = np.reshape(bounds or (-np.inf, np.inf), (2, 1))
    return follow_minimum(of_vector, x, gaps_to_bounds(low, high, bounds_reached(of_vector, x, low, high, 1e-3)))[0]


def minimize_scalar(fun, bracket=None, bounds=None, args=(), method=None, tol=None, options=None):
    """A local minimum of a function of one number, by Brent's method.

    'brent' goes downhill from the two points of `bracket`, or stays within its three, to the relative option `xtol`.
    'bounded' stays within `bounds`, to the absolute option `xatol`.

    >>> from scipy.optimize import minimize_scalar; print(minimize_scalar(lambda x: (x - 2) ** 2).x.round(6))
    2.0
    """
    method = (method or ("brent" if bounds is None else "bounded")).lower()
    tolerance, default = choose("method", method, {"brent": ("xtol", 1.48e-8), "bounded": ("xatol", 1e-5)}, "golden")
    options = dict(options or {})
    tol, turns = options.pop(tolerance, default if tol is None else tol), int(options.pop("maxiter", 500))
    options.pop("disp", None)
    if options:
        warnings.warn(f"this method has no such options: {', '.join(options)}", OptimizeWarning, 2)
    if (bounds is None) != (method == "brent"):
        raise ValueError("the method 'bounded' needs bounds, and no other takes them")
    function = with_args(fun, args)
    plain, calls = constant_results(function), 0

    def counted(x):
        nonlocal calls
        calls += 1
        return as_number(plain(x))

    if bounds is None:
        points, values = _bracket(counted, (0, 1) if bracket is None else constant(bracket))
        x, value, turn, is_found = bracketed_minimum(counted, points, values, tol, turns)
    else:
        low, high = bounds = [as_number(bound) for bound in bounds]
        if not -np.inf < low <= high < np.inf:
            raise ValueError("the bounds must be finite, and in order")
        x, value, turn, is_found = bounded_minimum(counted, constant(low), constant(high), tol, turns)
    if np.isnan(value):
        status, message = 2, NOT_A_NUMBER
    elif is_found:
        status, message = 0, SUCCEEDED
    else:
        status, message = 1, OUT_OF_TURNS if turn else "No point was found that is lower than two around it."
    if _gradient.depth():
        x = _followed(function, x, bounds)
        value = as_number(function(x))
    return OptimizeResult(message=message, success=status == 0, status=status, fun=value, x=x, nit=turn, nfev=calls)


def fminbound(func, x1, x2, args=(), xtol=1e-5, maxfun=500, full_output=0, disp=1):
    """The `x` that `minimize_scalar` finds between two bounds. `full_output` adds its value, the status and the calls.

    >>> from scipy.optimize import fminbound; print(fminbound(np.cos, 0, 5).round(4))
    3.1416
    """
    found = minimize_scalar(func, bounds=(x1, x2), args=args, options={"xatol": xtol, "maxiter": maxfun - 1})
    if disp and not found.success:
        warnings.warn(found.message, OptimizeWarning, 2)
    return (found.x, found.fun, found.status, found.nfev) if full_output else found.x
