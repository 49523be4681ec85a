"""Gauss's rules of integration."""
import numpy as np
import operator


def _orthonormal(x, couplings):
    """The last polynomial and its slope, and the sum of the squares of the earlier ones."""
    value, earlier, slope, earlier_slope, squares, previous = np.ones_like(x), 0, 0, 0, 0, 0
    for coupling in couplings:
        squares = squares + value * value
        slope, earlier_slope = (value + x * slope - previous * earlier_slope) / coupling, slope
        value, earlier = (x * value - previous * earlier) / coupling, value
        previous = coupling
    return value, slope, squares


def gauss_rule(count, coupling, total_weight):
    """The nodes and weights for a weight function that is even, by Golub and Welsch's method.

    `coupling(k)` gives the entries beside the diagonal of its Jacobi matrix.
    """
    if operator.index(count) < 1:
        raise ValueError(f"the number of nodes must be positive, but it is {count}")
    couplings = coupling(np.arange(1.0, count + 1))
    x = np.linalg.eigvalsh(np.diag(couplings[:-1], -1))
    # A step of Newton's method makes the small nodes as accurate as the large ones.
    value, slope, _ = _orthonormal(x, couplings)
    x = x - value / slope
    x = (x - x[::-1]) / 2
    weights = 1 / _orthonormal(x, couplings)[2]
    return x, weights * (total_weight / weights.sum())
