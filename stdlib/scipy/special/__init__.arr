"""Special functions. Their arguments are real, but for `wofz` and `lambertw`."""
import numpy as np
from numpy import _gradient
from scipy.special import digamma, gamma
from scipy.special._native import hurwitz_zeta, lambert_w, riemann_zeta


def zeta(x, q=None, out=None):
    """The sum of `(k + q) ** -x` over `k` from 0. Without `q` it is Riemann's function, for any `x`.

    >>> from scipy.special import zeta; zeta([2, -1])
    array([ 1.64493407, -0.08333333])
    """
    return riemann_zeta(x, out=out) if q is None else hurwitz_zeta(x, q, out=out)


def polygamma(n, x):
    """The `n`th derivative of `digamma`.

    >>> from scipy.special import polygamma; polygamma([0, 1], 1)
    array([-0.57721566,  1.64493407])
    """
    _gradient.refuse_traced(n, "polygamma's order")
    n, x = np.asarray(n, float), np.asarray(x)
    power = n + 1 + (n == 0)
    derivative = (-1.0) ** power * gamma(power) * hurwitz_zeta(power, x)
    return np.where(n == 0, digamma(x), derivative) if np.any(n == 0) else np.asarray(derivative)


def lambertw(z, k=0, tol=1e-8):
    """The complex `w` on branch `k` for which `w * exp(w)` is `z`. It has full accuracy, whatever `tol` is.

    >>> from scipy.special import lambertw; lambertw([1, np.e]).real
    array([0.56714329, 1.        ])
    """
    return lambert_w(z, np.asarray(k).astype(int))
