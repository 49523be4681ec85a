"""`minimize` and its older forms."""
import warnings

import numpy as np
from numpy import _gradient
from scipy._support import EPSILON, as_number, choose, constant, follow_minimum, with_args
from scipy.optimize import OptimizeWarning, _support
from scipy.optimize._support import Objective, box_of_pairs, gaps_to_bounds

# The solver, the options that `tol` sets, and whether it takes bounds.
_METHODS = {
    "nelder-mead": ("nelder_mead", "xatol fatol", True),
    "powell": ("powell", "xtol ftol", True),
    "cg": ("conjugate_gradients", "gtol", False),
    "bfgs": ("bfgs", "gtol", False),
    "l-bfgs-b": ("limited_bfgs", "ftol gtol", True),
    "slsqp": ("sequential_quadratic", "ftol", True),
    "trust-constr": ("sequential_quadratic", "gtol", True),
}
_OTHER_METHODS = "newton-cg tnc cobyla cobyqa dogleg trust-ncg trust-exact trust-krylov"
# These only tune SciPy's own steps or reports.
_IDLE_OPTIONS = """iprint workers finite_diff_rel_step verbose xtol barrier_tol sparse_jacobian initial_tr_radius
    initial_constr_penalty initial_barrier_parameter initial_barrier_tolerance factorization_method""".split()


def _solver_options(solver, options):
    names = [name for name, *default in _gradient.positional_parameters(solver) if default]
    unknown = [name for name in options if name not in names and name not in _IDLE_OPTIONS]
    if unknown:
        warnings.warn(f"this method has no such options: {', '.join(unknown)}", OptimizeWarning, 3)
    return {name: value for name, value in options.items() if name in names and value is not None}


def _with_state(callback, objective):
    """A callback of trust-constr may take the state as well as the point, and stops it by returning True."""

    def adapted(state):
        state.update(nit=objective.nit, niter=objective.nit, nfev=objective.nfev)
        if callback(state) if _support.takes_result(callback) else callback(state.x, state):
            raise StopIteration

    return adapted


def _as_trust_result(found, objective, constraints):
    x, slope, multipliers = found.x, found.pop("jac"), found.pop("multipliers")
    rest = slope - multipliers @ constraints.normals(x, objective.estimate)
    rest = np.clip(rest, x - objective.high, x - objective.low)
    found.update(status={0: 1, 9: 0, 99: 3}.get(found.status, 4), grad=slope, lagrangian_grad=rest, niter=found.nit)
    found.update(optimality=abs(rest).max(), constr=constraints.values(x) + [x] * objective.is_bounded)
    found["constr_violation"] = constraints.violations(constraints.margins(x)).max(initial=0)


def _follow(found, function, low, high, constraints):
    """Gives `x` and `fun` their derivatives."""
    x = found.x
    is_near = lambda bound: np.isfinite(bound) & (abs(x - bound) <= 1e-9 * (1 + abs(bound)))
    active = on_bounds = gaps_to_bounds(low, high, np.where(is_near(low), -1, is_near(high)))
    if constraints is not None:
        is_active = (found.multipliers > 0) | (np.arange(len(found.multipliers)) < constraints.equalities)
        active = lambda x: np.concatenate([on_bounds(x), constraints.margins(x)[is_active]])
    x = follow_minimum(function, x, active)
    found.update(x=x, fun=function(x))


def minimize(fun, x0, args=(), method=None, jac=None, hess=None, hessp=None, bounds=None, constraints=(), tol=None,
             callback=None, options=None):
    """A local minimum of `fun(x, *args)`, from the start `x0`.

    | method | takes | options, beside `maxiter` and `disp` |
    | Nelder-Mead | bounds | xatol, fatol, maxfev, adaptive, initial_simplex |
    | Powell | bounds | xtol, ftol, maxfev, direc |
    | CG, BFGS (the default) | jac | gtol, norm, eps, c1, c2; for BFGS xrtol, hess_inv0 |
    | L-BFGS-B (with bounds) | jac, bounds | ftol, gtol, eps, maxcor, maxfun, maxls |
    | SLSQP (with constraints) | jac, bounds, constraints | ftol, eps |
    | trust-constr | the same, and it runs SLSQP to a tighter tolerance | gtol |

    `jac=grad(fun)` gives exact gradients, and `jac=True` says that `fun` returns its own. No method needs `hess`.

    >>> from scipy.optimize import minimize; minimize(lambda x: (x[0] - 3) ** 2, [0], bounds=[(0, 2)]).x
    array([2.])
    """
    x = np.array(constant(x0), float, ndmin=1)
    if x.ndim != 1 or not x.size:
        raise ValueError(f"x0 must have one axis and an element, not the shape {x.shape}")
    given = _support.constraint_list(constraints) if constraints else []
    if callable(method):
        raise NotImplementedError("a function as the method is not supported")
    method = (method or ("SLSQP" if given else "BFGS" if bounds is None else "L-BFGS-B")).lower()
    name, tolerances, takes_bounds = choose("method", method, _METHODS, _OTHER_METHODS)
    solver, is_sequential = getattr(_support, name), name == "sequential_quadratic"
    if given and not is_sequential:
        warnings.warn(f"the method {method} ignores constraints", RuntimeWarning, 2)
    if bounds is not None and not takes_bounds:
        warnings.warn(f"the method {method} ignores bounds", RuntimeWarning, 2)
    low, high = box_of_pairs(bounds if takes_bounds else None, len(x))
    if (low > high).any():
        raise ValueError("a lower bound is above its upper bound")

    function = with_args(fun, args)
    objective = Objective(function, with_args(jac, args), constant(low), constant(high), callback)
    x = objective.inside(x)
    options = dict.fromkeys(tolerances.split(), tol) | (options or {})
    objective.step = options.pop("eps", 1e-8 if method == "l-bfgs-b" else objective.step)
    objective.points = [x] if options.pop("return_all", False) else None
    is_shown = options.pop("disp", False)
    if method == "trust-constr":
        # Near a minimum, the value changes as the square of the gradient.
        options["ftol"] = (options.pop("gtol") or 1e-8) ** 2
        options.setdefault("maxiter", 1000)
        objective.callback, objective.wants_state = callback and _with_state(callback, objective), True
        objective.sharpen()
    constraints = _support.Constraints(given, x) if is_sequential else None
    found = solver(objective, x, *[constraints] * is_sequential, **_solver_options(solver, options))

    if _gradient.depth():
        _follow(found, lambda x: as_number(function(x)[0] if jac is True else function(x)), low, high, constraints)
    if method == "trust-constr":
        _as_trust_result(found, objective, constraints)
    if is_shown and method != "l-bfgs-b":
        _show(found)
    return found


def _show(found):
    print(found.message)
    print(f"         Current function value: {found.fun:f}")
    print(f"         Iterations: {found.nit}")
    print(f"         Function evaluations: {found.nfev}")
    if "njev" in found:
        print(f"         Gradient evaluations: {found.njev}")


def fmin(func, x0, args=(), xtol=1e-4, ftol=1e-4, maxiter=None, maxfun=None, full_output=0, disp=1, retall=0,
         callback=None, initial_simplex=None):
    """The `x` that `minimize` finds by Nelder-Mead. `full_output` adds its value, the two counts and the status.

    >>> from scipy.optimize import fmin; fmin(lambda x: abs(x[0] - 2), [1], disp=False).round(3)
    array([2.])
    """
    options = {"xatol": xtol, "fatol": ftol, "maxiter": maxiter, "maxfev": maxfun, "initial_simplex": initial_simplex}
    options.update(disp=disp, return_all=retall)
    found = minimize(func, np.ravel(x0), args, "Nelder-Mead", callback=callback, options=options)
    extras = [found.fun, found.nit, found.nfev, found.status] if full_output else []
    extras += [found.allvecs] if retall else []
    return (found.x, *extras) if extras else found.x


def fmin_l_bfgs_b(func, x0, fprime=None, args=(), approx_grad=0, bounds=None, m=10, factr=1e7, pgtol=1e-5,
                  epsilon=1e-8, iprint=None, maxfun=15000, maxiter=15000, disp=None, callback=None, maxls=20):
    """The `x` that L-BFGS-B finds, its value, and a dict. With no `fprime`, `func` returns its gradient too.

    >>> from scipy.optimize import fmin_l_bfgs_b; fmin_l_bfgs_b(lambda x: (x @ x, 2 * x), [3], bounds=[(1, 4)])[0]
    array([1.])
    """
    options = {"maxcor": m, "ftol": factr * EPSILON, "gtol": pgtol, "eps": epsilon, "maxls": maxls}
    options.update(maxfun=maxfun, maxiter=maxiter)
    jac = None if approx_grad else fprime or True
    found = minimize(func, np.ravel(x0), args, "L-BFGS-B", jac, bounds=bounds, callback=callback, options=options)
    info = {"grad": found.jac, "task": found.message, "funcalls": found.nfev, "nit": found.nit}
    return found.x, found.fun, info | {"warnflag": min(found.status, 2)}
