"""Exponentials and logarithms that do not overflow. The module's other functions are ufuncs."""
import numpy as np
from numpy import _gradient, _native


def _below_peak(x, axis):
    """The values less their largest finite one, and that one."""
    x = np.asarray(x) * 1.0
    peak = np.max(x, axis, keepdims=True, initial=-np.inf)
    peak = np.where(np.isfinite(peak), peak, 0)
    return x - peak, peak


def logsumexp(a, axis=None, b=None, keepdims=False):
    """`log(sum(b * exp(a)))`, along some axes or all.

    >>> from scipy.special import logsumexp; logsumexp([1000, 1000]).round(3)
    np.float64(1000.693)
    """
    # A weight of zero drops its term, even an infinite one, but a traced weight still has a derivative.
    if b is not None and not _gradient.is_traced(np.asarray(b)):
        a = np.where(np.equal(b, 0), -np.inf, a)
    shifted, peak = _below_peak(np.atleast_1d(a), axis)
    total = np.sum(np.exp(shifted) if b is None else b * np.exp(shifted), axis, keepdims=True)
    result = _native.quietly(np.log, total) + peak
    return result if keepdims else result.squeeze(axis)[()]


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
