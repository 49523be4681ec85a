"""How the solvers call a script's function, and estimate its slopes."""
import numpy as np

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


def differences(function, x, value, steps, low=None, high=None, is_central=False):
    """The slopes of `function`, which is `value` at `x`, with a row for each element of `x`.

    No point leaves the bounds, so a central difference becomes a one-sided one beside them.
    """
    if low is not None:
        above, below = high - x, x - low
        size = abs(steps)
        is_central = is_central & (size <= above) & (size <= below)
        steps = np.where((size <= above) | (above >= below), np.minimum(size, above), -np.minimum(size, below))
    slopes = np.zeros((len(x), *np.shape(value)), x.dtype)
    for at in range(len(x)):
        ahead = x.copy()
        ahead[at] += steps[at]
        # The step that rounding leaves is the one to divide by.
        step = ahead[at] - x[at]
        if is_central if low is None else is_central[at]:
            behind = x.copy()
            behind[at] -= step
            slopes[at] = (function(ahead) - function(behind)) / (2 * step)
        elif step != 0:
            slopes[at] = (function(ahead) - value) / step
    return slopes
