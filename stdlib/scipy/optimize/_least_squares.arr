"""Nonlinear least squares, and fitting a curve."""
import warnings

import numpy as np
from numpy import _gradient, _native
from scipy._support import EPSILON, choose, constant, follow_minimum, parameter_names, with_args
from scipy.optimize import OptimizeResult, OptimizeWarning
from scipy.optimize._support import Residuals, box_of_sides, column_norms, fit, flat_residuals, gaps_to_bounds
from scipy.optimize._support import is_stopped_by, minpack_residuals, takes_result

_UNBOUNDED = -np.inf, np.inf
_MESSAGES = {
    -2: "The callback stopped the search.",
    -1: "The residuals or their Jacobian are not finite.",
    0: "The limit on calls of the function was reached.",
    1: "The gradient is within `gtol`.",
    2: "The change of the cost is within `ftol`.",
    3: "The step is within `xtol`.",
    4: "The change of the cost is within `ftol`, and the step within `xtol`.",
}


def _huber(z):
    root = np.sqrt(np.maximum(z, 1))
    return np.where(z <= 1, z, 2 * root - 1), 1 / root, np.where(z <= 1, 0, -0.5 / root**3)


# Each gives the loss of a squared residual, and its first two derivatives.
_LOSSES = {
    "linear": None,
    "soft_l1": lambda z: (2 * z / (np.sqrt(1 + z) + 1), (1 + z) ** -0.5, -0.5 * (1 + z) ** -1.5),
    "huber": _huber,
    "cauchy": lambda z: (np.log1p(z), 1 / (1 + z), -1 / (1 + z) ** 2),
    "arctan": lambda z: (np.arctan(z), 1 / (1 + z * z), -2 * z / (1 + z * z) ** 2),
}


class _Loss:
    def __init__(self, shape, scale):
        self.shape, self.scale = shape, scale

    def cost(self, values):
        if self.shape is None:
            return values @ values / 2
        return self.scale**2 * np.sum(self.shape((values / self.scale) ** 2)[0]) / 2

    def weighted(self, values, slopes):
        """Residuals and a Jacobian whose plain squares follow the loss to second order (Triggs et al., 2000)."""
        if self.shape is None:
            return values, slopes
        z = (values / self.scale) ** 2
        _, first, second = self.shape(z)
        weights = np.sqrt(np.maximum(first + 2 * second * z, EPSILON))
        return values * first / weights, slopes * weights[:, None]


def _start(x0):
    x = np.atleast_1d(constant(x0))
    if x.ndim > 1 or x.dtype.kind == "c" or not x.size:
        raise ValueError("x0 must be real, with one axis and an element")
    return x.astype(float)


def _followed(function, loss, x, active=lambda x: x[:0]):
    """The point, the residuals and the Jacobian, with their derivatives."""
    vector = lambda x: flat_residuals(function(x))
    x = follow_minimum(lambda x: loss.cost(vector(x)), x, active)
    return x, vector(x), jacfwd(vector)(x)


def _active_mask(x, slope, slopes, low, high):
    """A bound is active if `x` is as good as on it, or near it with a Newton step that would cross it."""
    push = np.nan_to_num(slope / column_norms(slopes) ** 2)
    is_held = lambda gap, push: (gap <= 1e-10 * abs(x)) | (gap < 1e-3 * push)
    return np.where(is_held(x - low, push), -1, is_held(high - x, -push))


def least_squares(fun, x0, jac="2-point", bounds=_UNBOUNDED, method="trf", ftol=1e-8, xtol=1e-8, gtol=1e-8,
                  x_scale=None, loss="linear", f_scale=1.0, diff_step=None, tr_solver=None, tr_options=None,
                  jac_sparsity=None, max_nfev=None, verbose=0, args=(), kwargs=None, callback=None, workers=None):
    """The `x` within the bounds that minimises the sum of the squares of `fun(x)`, or of a robust `loss` of them.

    Both methods, 'trf' and 'lm', are Levenberg and Marquardt's on a dense Jacobian. The tolerances are all relative.

    >>> from scipy.optimize import least_squares; least_squares(lambda x: x - [1, 2, 6], [0]).x.round(6)
    array([3.])
    """
    is_lm = choose("method", method, {"trf": False, "lm": True}, "dogbox")
    x = _start(x0)
    given_low, given_high = box_of_sides(bounds, len(x))
    low, high = constant(given_low), constant(given_high)
    is_bounded = np.isfinite(low).any() or np.isfinite(high).any()
    if not (low < high).all() or not ((low <= x) & (x <= high)).all():
        raise ValueError("each lower bound must be below its upper bound, with x0 between them")
    if is_lm and (is_bounded or loss != "linear"):
        raise ValueError("the method 'lm' takes no bounds and no loss; use 'trf'")
    if max_nfev is not None and max_nfev <= 0 or max(ftol or 0, xtol or 0, gtol or 0) < EPSILON:
        raise ValueError("max_nfev must be above 0, and one tolerance above rounding")
    if isinstance(x_scale, str) or x_scale is None and is_lm:
        x_scale = choose("x_scale", x_scale or "jac", {"jac": None})
    elif not ((x_scale := np.full(len(x), 1 if x_scale is None else x_scale, float)) > 0).all():
        raise ValueError("x_scale must be 'jac', or above 0")
    shape = loss if callable(loss) else choose("loss", loss, _LOSSES)
    plain_loss, loss = _Loss(shape, constant(f_scale)), _Loss(shape, f_scale)

    bind = lambda f: (lambda x: f(x, *args, **kwargs)) if kwargs and callable(f) else with_args(f, tuple(args))
    margin = np.minimum(1e-10 * np.maximum(abs(x), 1), (high - low) / 2)
    x = np.where(x == low, x + margin, np.where(x == high, x - margin, x))
    residuals = Residuals(bind(fun), bind(jac), x, *((low, high) if is_bounded else (None, None)), diff_step)
    if len(residuals.given_shape) > 1 or not np.isfinite(residuals.first).all():
        raise ValueError("the residuals at x0 must be finite, with at most one axis")
    if is_lm and len(residuals.first) < len(x):
        raise ValueError("the method 'lm' needs as many residuals as variables")
    trials = 1

    def must_stop(x, values, is_new):
        nonlocal trials
        trials += 1
        if callback is not None and is_new:
            state = OptimizeResult(x=x.copy(), fun=values, cost=plain_loss.cost(values))
            state.update(nit=residuals.njev, nfev=trials)
            if is_stopped_by(callback, state if takes_result(callback) else state.x):
                return -2
        return 0 if trials >= (max_nfev or 100 * len(x) * (1 + is_lm * len(x))) else None

    first_radius = 100 if is_lm else 1
    x, values, _, status = fit(residuals, x, plain_loss, x_scale, first_radius, (ftol, xtol, gtol), must_stop)
    slopes, _ = residuals.jacobian(x, values)
    mask = _active_mask(x, np.matmul(*plain_loss.weighted(values, slopes)), slopes, low, high)
    if _gradient.depth():
        x, values, slopes = _followed(bind(fun), loss, x, gaps_to_bounds(given_low, given_high, mask))
    misfit, slopes = loss.weighted(values, slopes)
    slope = misfit @ slopes
    gaps = np.where(slope < 0, high - x, x - low)
    found = OptimizeResult(message=_MESSAGES[status], success=status > 0, status=status, fun=values, x=x)
    found.update(cost=loss.cost(values), jac=slopes, grad=slope, active_mask=mask, nfev=trials, njev=residuals.njev)
    found["optimality"] = abs(slope * np.where(gaps < np.inf, gaps, 1)).max()
    if verbose:
        print(f"{found.message}\nThe cost is {found.cost:.4e} after {trials} calls of the function.")
    return found


def _covariance(slopes, is_singular_allowed):
    """The inverse of `slopes.T @ slopes`. That of a singular matrix is a pseudo-inverse, or None."""
    norms = column_norms(constant(slopes))
    if not np.isfinite(norms).all():
        return None
    if len(slopes) >= len(norms) and norms.all():
        triangle = np.linalg.qr(slopes / norms, "r")
        if abs(triangle.diagonal()).min() > EPSILON * len(slopes):
            inverse = _native.solve_triangular(triangle, np.eye(len(norms)), False) / norms[:, None]
            return inverse @ inverse.T
    if not is_singular_allowed:
        return None
    inverse = np.linalg.pinv(slopes, rtol=None)
    return inverse @ inverse.T


def leastsq(func, x0, args=(), Dfun=None, full_output=False, col_deriv=False, ftol=1.49012e-8, xtol=1.49012e-8,
            gtol=0.0, maxfev=0, epsfcn=None, factor=100, diag=None):
    """The `x` that minimises the sum of the squares of `func(x)`, and a flag that is 1 to 4 on success.

    `full_output` gives `x`, the unscaled covariance, a dict with `fvec` and `nfev`, a message, and the flag.

    >>> from scipy.optimize import leastsq; leastsq(lambda x: x - [1, 2, 6], [0])[0].round(6)
    array([3.])
    """
    x, function, jac = _start(np.ravel(x0)), with_args(func, args), with_args(Dfun, args)
    residuals = minpack_residuals(function, jac, x, col_deriv, epsfcn)
    if len(residuals.first) < len(x):
        raise TypeError(f"there are {len(x)} unknowns, but only {len(residuals.first)} residuals")
    maxfev = maxfev or (100 if jac else 200) * (len(x) + 1)
    loss, x_scale = _Loss(None, 1), None if diag is None else 1 / np.asarray(diag, float)
    must_stop = lambda x, values, is_new: 0 if residuals.nfev >= maxfev else None
    x, values, slopes, status = fit(residuals, x, loss, x_scale, factor, (ftol, xtol, gtol), must_stop)
    if _gradient.depth():
        x, values, slopes = _followed(function, loss, x)
    flag = {-1: 0, 0: 5, 1: 4, 2: 1, 3: 2, 4: 3}[status]
    if full_output:
        covariance = _covariance(slopes, False) if status > 0 else None
        return x, covariance, {"fvec": values, "nfev": residuals.nfev}, _MESSAGES[status], flag
    if status <= 0:
        warnings.warn(_MESSAGES[status], RuntimeWarning, 2)
    return x, flag


def _whitening(sigma, count):
    """A function that divides residuals, or the rows of a Jacobian, by the errors."""
    if sigma is None:
        return lambda rows: rows
    if sigma.size == 1 or sigma.shape == (count,):
        return lambda rows: (rows.T / sigma.ravel()).T
    if sigma.shape != (count, count):
        raise ValueError("sigma must be a number, a vector like ydata, or a matrix of covariances")
    factor = np.linalg.cholesky(sigma)
    return lambda rows: _native.solve_triangular(factor, rows, True)


def _default_start(f, bounds):
    count = len(parameter_names(f)) - 1
    if count < 1:
        raise ValueError("give p0, since the function does not show how many parameters it has")
    low, high = box_of_sides(bounds, count)
    one_sided = np.where(low > -np.inf, low + 1, np.where(high < np.inf, high - 1, 1))
    return np.where(np.isfinite(high - low), (low + high) / 2, one_sided)


def _usable_data(xdata, ydata, sigma, check_finite, nan_policy):
    # `xdata` is only passed to the model, so it may be any object.
    is_numeric = isinstance(xdata, (list, tuple, np.ndarray))
    xdata, ydata = np.asarray(xdata, float) if is_numeric else xdata, np.asarray(ydata, float)
    sigma = None if sigma is None else np.asarray(sigma, float)
    if not ydata.size:
        raise ValueError("ydata is empty")
    if nan_policy is None if check_finite is None else check_finite:
        if not np.isfinite(ydata).all() or is_numeric and not np.isfinite(xdata).all():
            raise ValueError("the data hold NaN or infinity; nan_policy='omit' leaves out NaN")
    elif nan_policy is not None:
        is_omitted = choose("nan_policy", nan_policy, {"raise": False, "omit": True})
        kept = ~np.isnan(ydata) & ~np.isnan(xdata).reshape(-1, len(ydata)).any(axis=0)
        if not is_omitted and not kept.all():
            raise ValueError("the data hold NaN")
        xdata, ydata = xdata[..., kept], ydata[kept]
        sigma = sigma[np.ix_(*[kept] * sigma.ndim)] if sigma is not None and sigma.size > 1 else sigma
    return xdata, ydata, sigma


def curve_fit(f, xdata, ydata, p0=None, sigma=None, absolute_sigma=False, check_finite=None, bounds=_UNBOUNDED,
              method=None, jac=None, *, full_output=False, nan_policy=None, **kwargs):
    """The parameters that bring `f(xdata, *parameters)` nearest to `ydata`, and their covariance.

    `sigma` gives the errors of `ydata`, or their covariance. Other keywords go to `leastsq`, or with bounds or
    `method='trf'` to `least_squares`. A fit that does not converge is a `RuntimeError`.

    >>> from scipy.optimize import curve_fit; curve_fit(lambda x, a, b: a * x + b, [0, 1, 2], [1, 3, 5])[0].round(6)
    array([2., 1.])
    """
    p0 = _default_start(f, bounds) if p0 is None else np.atleast_1d(p0)
    is_bounded = bounds is not _UNBOUNDED and np.isfinite(box_of_sides(bounds, p0.size)).any()
    method = method or ("trf" if is_bounded else "lm")
    if method == "lm" and is_bounded or "args" in kwargs:
        raise ValueError("the method 'lm' takes no bounds, and curve_fit no args")
    xdata, ydata, sigma = _usable_data(xdata, ydata, sigma, check_finite, nan_policy)
    whiten = _whitening(sigma, ydata.size)
    misfit = (lambda p: f(xdata, *p) - ydata) if sigma is None else lambda p: whiten(f(xdata, *p) - ydata)
    slopes = (lambda p: whiten(np.asarray(jac(xdata, *p), float))) if callable(jac) else jac
    # Taking `ydata` away hides that the model rounds coarsely, which differences must know.
    if np.asarray(f(xdata, *p0.astype(float))).dtype == np.float32:
        rounding = np.finfo(np.float32).eps
        kwargs.setdefault(*(("epsfcn", rounding) if method == "lm" else ("diff_step", rounding**0.5)))
    if method == "lm":
        best, covariance, info, message, flag = leastsq(misfit, p0, Dfun=slopes, full_output=True, **kwargs)
    else:
        kwargs.setdefault("max_nfev", kwargs.pop("maxfev", None))
        found = least_squares(misfit, p0, slopes or "2-point", bounds, method, **kwargs)
        best, covariance, message, flag = found.x, _covariance(found.jac, True), found.message, found.status
        info = {"nfev": found.nfev, "fvec": found.fun}
    if not 1 <= flag <= 4:
        raise RuntimeError(f"Optimal parameters not found: {message}")
    if covariance is not None and not absolute_sigma:
        squares = info["fvec"] @ info["fvec"] if method == "lm" else 2 * found.cost
        covariance = covariance * (squares / (ydata.size - p0.size)) if ydata.size > p0.size else None
    if covariance is None:
        warnings.warn("the data do not determine the covariance of the parameters", OptimizeWarning, 2)
        covariance = np.full((p0.size, p0.size), np.inf)
    return (best, covariance, info, message, flag) if full_output else (best, covariance)
