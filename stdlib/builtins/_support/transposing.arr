"""Forward mode for a backward rule of the script's, which may branch on its gradient or not be linear at all."""
import numpy as np
from numpy import _gradient

# Loose enough for a rule that iterates to a tolerance of its own.
_TOLERANCE = 1e-3


def _probe(model, turn):
    """A gradient of no special kind, whose elements have sizes from 0.5 to 1.5 and both signs."""
    places = np.arange(1, np.size(model) + 1).reshape(np.shape(model))
    angles = turn * places * np.sqrt(places + 1.0)
    direction = np.exp(1j * angles) if np.iscomplexobj(model) else np.copysign(1, np.cos(angles))
    return ((0.5 + angles % 1) * direction).astype(np.result_type(model))[()]


def _largest(value):
    return np.abs(value).max(initial=0)


def _check_linear(pulled, tangents, probes, pushed):
    """Pulling a gradient back and pushing a tangent forward must give the same product."""
    difference = allowed = 0.0
    signs = [1] * len(pulled) + [-1] * len(probes)
    for sign, gradient, tangent in zip(signs, pulled + probes, tangents + pushed):
        if gradient is not None and tangent is not None:
            epsilon = float(np.finfo(np.result_type(tangent)).eps)
            difference += sign * np.sum(np.multiply(gradient, tangent, dtype=complex).real)
            error = max(_TOLERANCE, 10 * epsilon) * _largest(gradient).astype(float) + 10 * epsilon
            allowed += error * _largest(tangent) * np.size(tangent) ** 0.5
    if abs(difference) > allowed:
        raise TypeError("forward mode needs a backward rule that is linear in the gradient; use grad, vjp or jacrev")


def transposed(backward, models, tangents):
    """The tangent of each output, or None where it has no model. `backward` takes and gives lists of gradients."""

    def for_each_output(values):
        values = iter(values)
        return [None if model is None else next(values) for model in models]

    def probes(turn):
        return [_probe(model, turn) for model in models if model is not None]

    _, tape = _gradient.trace(lambda gradients: backward(for_each_output(gradients)), probes(1))
    pushed = _gradient.pull(tape, tangents, True)
    _check_linear(backward(for_each_output(probes(2))), tangents, probes(2), pushed)
    return for_each_output(pushed)
