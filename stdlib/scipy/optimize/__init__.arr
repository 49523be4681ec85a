"""Minima, roots, fits and linear programs."""
import numpy as np
from scipy._support import ROOT_EPSILON, differences


class OptimizeWarning(UserWarning):
    """A solver has ignored an option, or could not work out part of its result."""


class OptimizeResult(dict):
    """What a solver found, such as `x`, `fun`, `success` and `message`, to be read by attribute or by key."""

    def __getattr__(self, name):
        if name not in self:
            raise AttributeError(f"this result has no {name!r}; it has {', '.join(self)}")
        return self[name]

    def __setattr__(self, name, value):
        self[name] = value

    def __dir__(self):
        return list(self)

    def __repr__(self):
        first = [name for name in ("message", "success", "status", "fun", "x") if name in self]
        names = first + [name for name in self if name not in first]
        width = max([len(name) for name in names], default=0)
        lines = [f"{name:>{width}}: " + _brief(self[name]).replace("\n", "\n" + " " * (width + 2)) for name in names]
        return "\n".join(lines) or "OptimizeResult()"


def _brief(value):
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.array2string(value, threshold=10, edgeitems=2, formatter={"float_kind": "{: .3e}".format})
    return str(value)


def approx_fprime(xk, f, epsilon=ROOT_EPSILON, *args):
    """The gradient or the Jacobian of `f`, by forward differences. `grad` and `jacobian` are exact.

    >>> from scipy.optimize import approx_fprime; approx_fprime([3.0], lambda x: x[0] ** 2).round(4)
    array([6.])
    """
    x = np.atleast_1d(np.asarray(xk, float))
    function = lambda x: np.array(f(x, *args), float, ndmin=1)
    value = function(x)
    if x.ndim > 1 or value.ndim > 1:
        raise ValueError("the point and the function's value can have at most one axis")
    steps = np.where(x + epsilon == x, ROOT_EPSILON * x, epsilon)
    slopes = differences(function, x, value, steps)
    return slopes[0] if len(value) == 1 else slopes


def rosen(x):
    """Rosenbrock's function: a curved valley that is lowest where every element is 1.

    >>> from scipy.optimize import rosen; print(rosen([0, 1]))
    101.0
    """
    x = np.asarray(x) * 1.0
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2, axis=0)


def rosen_der(x):
    """The gradient of `rosen`.

    >>> from scipy.optimize import rosen_der; rosen_der([0, 1])
    array([ -2., 200.])
    """
    x = np.asarray(x) * 1.0
    wall = 200 * (x[1:] - x[:-1] ** 2)
    slope = np.zeros_like(x)
    slope[1:] = wall
    slope[:-1] -= 2 * (x[:-1] * wall + 1 - x[:-1])
    return slope
