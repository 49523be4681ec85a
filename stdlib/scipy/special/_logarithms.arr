"""Exponentials and logarithms that do not overflow, and the terms of entropies."""
import numpy as np
from numpy import _gradient
from scipy.special import xlogy


def _below_peak(x, axis):
    """The values less their largest finite one, and that one."""
    x = np.asarray(x) * 1.0
    peak = np.max(x, axis, keepdims=True, initial=-np.inf)
    peak = np.where(np.isfinite(peak), peak, 0)
    return x - peak, peak


def logsumexp(a, axis=None, b=None, keepdims=False, return_sign=False):
    """`log(sum(b * exp(a)))`, along some axes or all. With `return_sign`, that of the sum's size, and its sign.

    >>> from scipy.special import logsumexp; logsumexp([1000, 1000]).round(3)
    np.float64(1000.693)
    """
    # A weight of zero drops its term, even an infinite one, but a traced weight still has a derivative.
    if b is not None and not _gradient.is_traced(np.asarray(b)):
        a = np.where(np.equal(b, 0), -np.inf, a)
    shifted, peak = _below_peak(np.atleast_1d(a), axis)
    total = np.sum(np.exp(shifted) if b is None else b * np.exp(shifted), axis, keepdims=True)
    result = np.log(abs(total) if return_sign else total) + peak
    if not keepdims:
        result, total = result.squeeze(axis)[()], total.squeeze(axis)[()]
    return (result, np.sign(total)) if return_sign else result


def softmax(x, axis=None):
    """`exp(x)`, scaled to sum to 1 along some axes or all.

    >>> from scipy.special import softmax; softmax([0, 0])
    array([0.5, 0.5])
    """
    weights = np.exp(x - np.max(x, axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def log_softmax(x, axis=None):
    """The logarithm of `softmax`, accurate where that is tiny.

    >>> from scipy.special import log_softmax; log_softmax([0, 1000])
    array([-1000.,     0.])
    """
    shifted, _ = _below_peak(x, axis)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def log_expit(x):
    """The logarithm of `expit`, accurate where that is near 0 or 1.

    >>> from scipy.special import log_expit; log_expit([-1000, 0]).round(3)
    array([-1.00e+03, -6.93e-01])
    """
    return -np.logaddexp(0, np.multiply(x, -1.0))


def entr(x):
    """`-x * log(x)`, which is 0 at 0 and -inf below it.

    >>> from scipy.special import entr; entr([0, 0.5])
    array([0.        , 0.34657359])
    """
    return np.where(np.less(x, 0), -np.inf, 0 - xlogy(x, x))[()]


def rel_entr(x, y):
    """`x * log(x / y)`, which is 0 where `x` is, and inf for what are no probabilities.

    >>> from scipy.special import rel_entr; rel_entr([0, 0.5], 0.25)
    array([0.        , 0.34657359])
    """
    is_void = np.equal(x, 0) & np.equal(y, 0)
    term = xlogy(x, np.divide(x, np.add(y, is_void)))
    return np.where(np.minimum(x, y) < 0, np.inf, term)[()]
