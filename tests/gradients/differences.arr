"""Compares first and second derivatives, and tangents, with central differences, along seeded directions."""
import numpy as np

STEP = 1e-6


def float_leaves(result):
    if isinstance(result, (tuple, list)):
        return [leaf for item in result for leaf in float_leaves(item)]
    is_number = isinstance(result, (np.ndarray, np.generic, float, complex))
    return [result] if is_number and np.asarray(result).dtype.kind in "fc" else []


def like(rng, x):
    noise = rng.uniform(-1, 1, np.shape(x))
    return noise + 1j * rng.uniform(-1, 1, np.shape(x)) if np.iscomplexobj(x) else noise


def _inner(gradients, directions):
    return sum(np.sum(gradient * direction).real for gradient, direction in zip(gradients, directions))


def check(function, *arguments):
    """Fails unless the derivatives of `function` by all its arguments are right."""
    rng = np.random.default_rng(0)
    call = lambda points: float_leaves(function(*[point.copy() for point in points]))
    arguments = [np.asarray(argument)[()] for argument in arguments]
    weights = [like(rng, leaf) for leaf in call(arguments)]
    first, second = [[like(rng, argument) for argument in arguments] for _ in range(2)]

    def loss(points):
        return sum((np.sum(np.sin((leaf * weight).real)) for leaf, weight in zip(call(points), weights)), 0.0)

    def slope(points):
        return _inner(grad(loss)(points), first)

    for order, scalar, directions in (1, loss, first), (2, slope, second):
        value, gradients = value_and_grad(scalar)(arguments)
        above, below = [scalar([x + step * d for x, d in zip(arguments, directions)]) for step in (STEP, -STEP)]
        exact, estimate = _inner(gradients, directions), (above - below) / (2 * STEP)
        assert abs(value - (above + below) / 2) <= 1e-6 * (1 + abs(value) + abs(estimate)), "tracing changed the value"
        assert abs(exact - estimate) <= 2e-5 * (1 + abs(estimate)), f"derivative {order} is {exact}, not {estimate}"
        for gradient, argument in zip(gradients, arguments):
            assert (gradient.shape, gradient.dtype) == (argument.shape, argument.dtype)

    values, tangents = jvp(call, (arguments,), (first,))
    above, below = [call([x + step * d for x, d in zip(arguments, first)]) for step in (STEP, -STEP)]
    for value, tangent, high, low in zip(values, tangents, above, below, strict=True):
        assert (np.shape(tangent), np.result_type(tangent)) == (np.shape(value), np.result_type(value))
        estimate = (np.asarray(high) - low) / (2 * STEP)
        tolerance = 2e-5 * (1 + abs(estimate).max(initial=0))
        assert (abs(tangent - estimate) <= tolerance).all(), f"the tangent is {tangent}, not {estimate}"
    curvature = jvp(slope, (arguments,), (second,))[1]
    assert abs(curvature - exact) <= 1e-6 * (1 + abs(exact)), f"forward over reverse gives {curvature}, not {exact}"
