"""Integration against a Gaussian weight."""
import numpy as np
from numpy.polynomial._support import gauss_rule


def hermgauss(deg):
    """The nodes and weights of the Gauss-Hermite rule, which integrates `f(x) * exp(-x**2)` over all `x`.

    >>> np.polynomial.hermite.hermgauss(3)[1].round(3)
    array([0.295, 1.182, 0.295])
    """
    return gauss_rule(deg, lambda k: np.sqrt(k / 2), np.sqrt(np.pi))
