"""The gradient rule of the table of distances between two sets of points."""
import numpy as np


def _slopes(x, y, out, order):
    """Of each distance by each coordinate of its first point. At a distance of 0 they are 0."""
    gaps = x[:, None] - y
    if order is None:
        return 2 * gaps
    lengths = (out + (out == 0))[..., None]
    if order == 2:
        return gaps / lengths
    if order == np.inf:
        is_largest = abs(gaps) == out[..., None]
        return np.sign(gaps) * is_largest / is_largest.sum(-1, keepdims=True)
    return np.sign(gaps) * ((abs(gaps) + (gaps == 0)) / lengths) ** (order - 1)


distances = (
    lambda g, x, y, out, order: np.sum(g[..., None] * _slopes(x, y, out, order), 1),
    lambda g, x, y, out, order: -np.sum(g[..., None] * _slopes(x, y, out, order), 0),
)
distances_forward = (
    lambda t, x, y, out, order: np.sum(t[:, None] * _slopes(x, y, out, order), -1),
    lambda t, x, y, out, order: -np.sum(t * _slopes(x, y, out, order), -1),
)
