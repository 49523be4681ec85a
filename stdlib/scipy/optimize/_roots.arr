"""Roots of a function of a vector."""
import warnings

import numpy as np
from numpy import _gradient
from scipy import optimize
from scipy._support import EPSILON, choose, constant, follow_root, length, with_args
from scipy.optimize import OptimizeResult
from scipy.optimize._support import flat_residuals, minpack_residuals

_MESSAGES = {
    1: "The solution converged.",
    2: "The limit on calls of the function was reached.",
    4: "Five new Jacobians have brought no progress.",
    5: "Ten steps have brought no progress.",
}
_OTHER_METHODS = "broyden1 broyden2 anderson linearmixing diagbroyden excitingmixing krylov df-sane"


def _newton_step(slopes, values):
    step = np.linalg.solve(slopes, -values, errors="nan")
    if np.isfinite(step).all() or not np.isfinite(slopes.sum() + values.sum()):
        return step
    step = np.linalg.lstsq(slopes, -values)[0]
    if length(slopes @ step + values) <= 1e-6 * length(values):
        return step
    # The model has no root. A long step where it is flat may find one.
    tilt = 4 * EPSILON * (abs(slopes).max() or 1)
    return np.linalg.solve(slopes + tilt * np.eye(len(values)), -values, errors="nan")


def _dogleg(slopes, values, newton, radius):
    """Where the path down the gradient, and then on to Newton's point, leaves the radius."""
    downhill = -(values @ slopes)
    if not downhill.any():
        return newton * (radius / length(newton))
    downhill = downhill / length(downhill)
    image = slopes @ downhill
    corner = min(-(values @ image) / (image @ image), radius)
    onward = newton - corner * downhill
    onward = onward / length(onward)
    along = corner * (downhill @ onward)
    return corner * downhill + (np.sqrt(along**2 + radius**2 - corner**2) - along) * onward


def _hybrid(residuals, x, xtol, maxfev, factor, diag):
    """Powell's hybrid method (1970), with Broyden's updates. It gives `x`, its values and a status."""
    values, start = residuals.first, x
    radius = weights = status = None
    failures = 2
    successes = slow_steps = slow_jacobians = 0
    while status is None and values.any():
        is_fresh = failures == 2
        if is_fresh:
            slopes, norms = residuals.jacobian(x, values)
            weights = np.where(norms > 0, norms, 1) if weights is None else np.maximum(weights, norms)
            weights = weights if diag is None else np.asarray(diag, float)
            slopes = slopes / weights
        newton = _newton_step(slopes, values)
        if radius is None:
            radius = min(factor * (length(weights * x) or 1), length(newton))
        step = newton if length(newton) <= radius else _dogleg(slopes, values, newton, radius)
        if not np.isfinite(step).all():
            return x, values, 5
        trial = x + step / weights
        trial_values, expected = residuals(trial), values + slopes @ step
        gain = 1 - (length(trial_values) / length(values)) ** 2
        promised = 1 - (length(expected) / length(values)) ** 2
        ratio = gain / promised if promised > 0 and gain > 0 else 0.0
        if ratio < 0.1:
            failures, successes, radius = failures + 1, 0, radius / 2
        else:
            failures, successes = 0, successes + 1
            if ratio >= 0.5 or successes > 1:
                radius = 2 * length(step) if abs(ratio - 1) <= 0.1 else max(radius, 2 * length(step))
        if np.isfinite(trial_values).all() and step.any():
            slopes = slopes + (trial_values - expected)[:, None] * (step / (step @ step))
        # A root at 0 has no size of its own.
        size = max(length(weights * x), EPSILON * length(weights * start))
        # Only a short step to the model's own root shows that one is near, and only if the model can be trusted.
        is_near = 2 * length(newton) <= max(xtol, 4 * EPSILON) * size and promised > 0.9 and (is_fresh or ratio > 0.1)
        if ratio >= 1e-4:
            x, values = trial, trial_values
        slow_steps = 0 if gain >= 0.001 else slow_steps + 1
        slow_jacobians = 0 if gain >= 0.1 else slow_jacobians + is_fresh
        if is_near:
            status = 1
        elif residuals.nfev >= maxfev:
            status = 2
        elif slow_jacobians == 5 or slow_steps == 10:
            status = 4 if slow_jacobians == 5 else 5
    return x, values, status or 1


def fsolve(func, x0, args=(), fprime=None, full_output=0, col_deriv=0, xtol=1.49012e-8, maxfev=0, band=None,
           epsfcn=None, factor=100, diag=None):
    """A root of `func` near `x0`, by Powell's hybrid method. It warns if it finds none.

    `full_output` gives `x`, a dict with `fvec` and `nfev`, a flag that is 1 on success, and a message. The Jacobian is
    always dense, so `band` has no effect.

    >>> from scipy.optimize import fsolve; fsolve(lambda x: [x[0] + x[1] - 3, x[0] * x[1] - 2], [0, 4]).round(6)
    array([1., 2.])
    """
    x = flat_residuals(constant(x0))
    function, jac = with_args(func, args), with_args(fprime, args)
    residuals = minpack_residuals(function, jac, x, col_deriv, epsfcn)
    if len(residuals.first) != len(x):
        raise TypeError(f"there are {len(x)} unknowns, but the function gives {len(residuals.first)} values")
    x, values, status = _hybrid(residuals, x, xtol, maxfev or (100 if jac else 200) * (len(x) + 1), factor, diag)
    if _gradient.depth():
        x = follow_root(lambda x: flat_residuals(function(x)), x)
    if full_output:
        info = {"nfev": residuals.nfev, "fvec": values} | ({"njev": residuals.njev} if jac else {})
        return x, info, status, _MESSAGES[status]
    if status != 1:
        warnings.warn(f"no root was found: {_MESSAGES[status]}", RuntimeWarning, 2)
    return x


def root(fun, x0, args=(), method="hybr", jac=None, tol=None, callback=None, options=None):
    """A result with a root `x` of `fun`: from `fsolve` for 'hybr', and from `leastsq` for 'lm'.

    The options are the keywords of those. `jac=True` says that `fun` returns its Jacobian too. As in SciPy, 'lm' also
    succeeds at a least sum of squares that is not zero.

    >>> from scipy.optimize import root; root(lambda x: x**3 - 8, [1]).x.round(6)
    array([2.])
    """
    method = method.lower()
    is_lm = choose("method", method, {"hybr": False, "lm": True}, _OTHER_METHODS)
    if callback is not None:
        warnings.warn(f"the method {method} takes no callback", RuntimeWarning, 2)
    fun, jac = with_args(fun, args), with_args(jac, args) or None
    if jac is True:
        both = fun
        fun, jac = lambda x: both(x)[0], lambda x: both(x)[1]
    renamed = {"eps": "epsfcn", "maxiter": "maxfev"}
    options = {renamed.get(name, name): value for name, value in (options or {}).items() if name != "disp"}
    if tol is not None:
        options.setdefault("xtol", tol)
    if is_lm:
        x, covariance, info, message, status = optimize.leastsq(fun, x0, Dfun=jac, full_output=True, **options)
        info["cov_x"] = covariance
    else:
        x, info, status, message = fsolve(fun, x0, fprime=jac, full_output=True, **options)
    success = 1 <= status <= (4 if is_lm else 1)
    values = info.pop("fvec")
    return OptimizeResult(message=message, success=success, status=status, fun=values, x=x, method=method, **info)
