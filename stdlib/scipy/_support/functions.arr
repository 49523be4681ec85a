"""How the solvers call a script's function, and estimate its slopes."""
import numpy as np
from numpy import _gradient

EPSILON = 2.0**-52
ROOT_EPSILON = 2.0**-26


def with_args(function, args):
    """A function of one argument, which passes `args` after it. What is no tuple counts as one more argument."""
    if not isinstance(args, tuple):
        args = (args,)
    if not args or not callable(function):
        return function
    if len(args) == 1:
        (only,) = args
        return lambda x: function(x, only)
    return lambda x: function(x, *args)


def parameter_names(function):
    """Those that a call can fill by position, also for a method, a wrapper, a `partial` or a callable object."""
    if hasattr(function, "__func__"):
        return parameter_names(function.__func__)[1:]
    if hasattr(function, "__wrapped__"):
        return parameter_names(function.__wrapped__)
    if hasattr(function, "func") and hasattr(function, "keywords"):
        names = parameter_names(function.func)[len(function.args) :]
        return names[: min([names.index(name) for name in function.keywords if name in names], default=None)]
    if type(getattr(type(function), "__call__", None)) is type(parameter_names):
        return parameter_names(function.__call__)
    return [name for name, *_ in _gradient.positional_parameters(function)]


def as_dense(matrix):
    """An array of floats, from anything that stands for a matrix."""
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, float)


def as_number(value):
    if isinstance(value, float):
        return np.float64(value)
    value = np.asarray(value)
    if value.size != 1:
        raise ValueError(f"the function must return one number, not an array of shape {value.shape}")
    if value.dtype.kind == "c":
        raise TypeError("the function must return a real number")
    return value.astype(float).reshape(())[()]


def length(vector):
    return np.sqrt(vector @ vector)


def _moved_values(function, x, value, steps):
    """A row for each element of `x`, with the function's value when that alone takes its step."""
    rows = np.empty((len(x), *value.shape), x.dtype)
    for at in range(len(x)):
        point, step = x.copy(), steps[at]
        point[at] += step
        rows[at] = function(point) if step else value
    return rows


def differences(function, x, value, steps, low=None, high=None, is_central=False):
    """The slopes of `function`, which is `value` at `x`, with a column for each element of `x`.

    No point leaves the bounds, so a central difference becomes a one-sided one beside them.
    """
    back = steps if is_central else None
    if low is not None:
        above, below = high - x, x - low
        back = steps * (steps <= np.minimum(above, below)) if is_central else None
        steps = np.where((steps <= above) | (above >= below), np.minimum(steps, above), -np.minimum(steps, below))
    # The step that rounding leaves is the one to divide by.
    spans = (x + steps) - (x if back is None else x - back)
    changes = _moved_values(function, x, value, steps)
    changes -= value if back is None else _moved_values(function, x, value, -back)
    return changes.T / (spans + (spans == 0))
