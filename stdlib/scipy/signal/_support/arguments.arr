"""Checks and conversions that the files of `scipy.signal` share."""
import numpy as np
from numpy import _gradient


def inexact_dtype(*arrays):
    """The dtype that these promote to, or `float64` if that is exact."""
    dtype = np.result_type(*map(np.asarray, arrays))
    return np.promote_types(dtype, np.float32) if dtype.kind in "fc" else np.dtype(float)


def checked_sections(sos):
    """Second-order sections, each as a numerator over a denominator."""
    sos = np.atleast_2d(sos)
    if sos.ndim != 2 or sos.shape[1] != 6 or len(sos) == 0:
        raise ValueError(f"sos must have the shape (n_sections, 6), not {sos.shape}")
    if (sos[:, 3] != 1).any():
        raise ValueError("sos[:, 3] should be all ones")
    return sos.reshape(-1, 2, 3).astype(np.result_type(sos, float))


def checked_rate(fs):
    if np.ndim(fs) != 0:
        raise ValueError("the sampling frequency fs must be a single number")
    return 1.0 * fs


def expanded(roots):
    """The monic polynomial with these roots, which is real if they come in conjugate pairs."""
    roots = np.asarray(roots)
    polynomial = np.ones(1, np.result_type(roots, float))
    for root in roots:
        polynomial = np.convolve(polynomial, np.stack([1, -root]))
    return polynomial.real.copy() if (np.sort(roots) == np.sort(roots.conj())).all() else polynomial


def trimmed(polynomial):
    """Without its leading zeros, at which the degree would jump if they were varied."""
    polynomial = np.atleast_1d(polynomial)
    if polynomial[0] == 0:
        _gradient.refuse_traced(polynomial, "a polynomial whose first coefficient is zero")
    return np.trim_zeros(polynomial, "f")


def normalized(num, den):
    """A ratio of polynomials with no leading zeros, whose denominator starts with 1. `num` may have several rows."""
    num, den = np.atleast_1d(num, den)
    if den.ndim != 1 or num.ndim > 2 or not den.any():
        raise ValueError("the denominator must be a vector that is not zero, and the numerator a vector or a matrix")
    is_varied = _gradient.is_traced(num)
    den = trimmed(den)
    num = np.atleast_2d(num / den[0])
    # What a conversion from state space leaves of a zero is dropped too, but not a zero that has a derivative.
    is_kept = (abs(num) > 1e-14).any(0) | is_varied
    is_kept[-1] = True
    num = num[:, np.argmax(is_kept) :]
    return num[0] if len(num) == 1 else num, den / den[0]
