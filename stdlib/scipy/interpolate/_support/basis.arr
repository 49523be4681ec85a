"""B-splines, by the recurrence of Cox and de Boor (de Boor, "A Practical Guide to Splines", chapters 9 and 10)."""
import itertools

import numpy as np
from scipy.interpolate._support import beside


def spline_basis(t, k, x, order=0):
    """The number of the first of the `k + 1` B-splines that reach each point, and a list of their derivatives there."""
    first = np.searchsorted(t[k + 1 : len(t) - k - 1], x, "right")
    if k and (t[k] == t[k + 1] or t[-k - 1] == t[-k - 2]):
        # A point at or past an end belongs to the nearest piece that has a width.
        first = np.clip(first, np.searchsorted(t, t[k], "right") - k - 1, np.searchsorted(t, t[-k - 1]) - k - 1)
    knots = [t[at:][first] for at in range(1, 2 * k + 1)]
    values = [x * 0 + (order <= k)]
    for degree in range(1, k + 1):
        carried, raised = 0.0, []
        for value, left, right in zip(values, knots[k - degree :], knots[k:]):
            share = value / (right - left)
            is_slope = degree > k - order
            raised.append(carried - degree * share if is_slope else carried + share * (right - x))
            carried = degree * share if is_slope else share * (x - left)
        values = raised + [carried]
    return first, values


def product_spline(coefficients, bases):
    """A spline of several variables, from what `spline_basis` gives for each of its first axes."""
    sizes, rest = coefficients.shape[: len(bases)], coefficients.shape[len(bases) :]
    flat = coefficients.reshape(np.prod(sizes), *rest)
    strides = [int(np.prod(sizes[axis + 1 :])) for axis in range(len(bases))]
    corner = sum([first * stride for (first, _), stride in zip(bases, strides)])
    total = 0.0
    for picks in itertools.product(*[enumerate(values) for _, values in bases]):
        offset, weight = 0, 1.0
        for (at, value), stride in zip(picks, strides):
            offset, weight = offset + at * stride, weight * value
        total = total + beside(weight, flat) * flat[offset:][corner]
    return total
