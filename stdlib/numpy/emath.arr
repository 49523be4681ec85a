"""Functions that go on into the complex plane where a real argument has no real result."""
import numpy as np


def _continued(x, is_outside):
    """`x` as an array, which is complex if any real element is outside the function's domain."""
    x = np.asarray(x)
    if x.dtype.kind == "c" or not is_outside(x).any():
        return x
    is_narrow = x.dtype in (np.float32, np.int8, np.uint8, np.int16, np.uint16)
    return x.astype(np.complex64 if is_narrow else np.complex128)


def _is_negative(x):
    return x < 0


def _is_beyond_one(x):
    return abs(x) > 1


def sqrt(x):
    """The square root, which is imaginary for a negative number.

    >>> np.emath.sqrt([4, -9])
    array([2.+0.j, 0.+3.j])
    """
    return np.sqrt(_continued(x, _is_negative))


def log(x):
    """The natural logarithm, which is complex for a negative number.

    >>> np.emath.log(-1).round(2)
    np.complex128(3.14j)
    """
    return np.log(_continued(x, _is_negative))


def log2(x):
    """The logarithm to base 2, which is complex for a negative number.

    >>> np.emath.log2(-8).round(2)
    np.complex128(3+4.53j)
    """
    return np.log2(_continued(x, _is_negative))


def log10(x):
    """The logarithm to base 10, which is complex for a negative number.

    >>> np.emath.log10(-100).round(2)
    np.complex128(2+1.36j)
    """
    return np.log10(_continued(x, _is_negative))


def logn(n, x):
    """The logarithm of `x` to base `n`, which is complex if either is negative.

    >>> np.emath.logn(2, 8)
    np.float64(3.0)
    """
    return log(x) / log(n)


def power(x, p):
    """`x ** p`, which is complex for a negative `x`, and a float for a negative `p`.

    >>> np.emath.power([2, 4], -1)
    array([0.5 , 0.25])
    """
    p = np.asarray(p)
    return np.power(_continued(x, _is_negative), p * 1.0 if p.dtype.kind != "c" and (p < 0).any() else p)


def arccos(x):
    """The inverse cosine, which is complex beyond 1 and -1.

    >>> np.emath.arccos(2).round(2)
    np.complex128(-1.32j)
    """
    return np.arccos(_continued(x, _is_beyond_one))


def arcsin(x):
    """The inverse sine, which is complex beyond 1 and -1.

    >>> np.emath.arcsin(2).round(2)
    np.complex128(1.57+1.32j)
    """
    return np.arcsin(_continued(x, _is_beyond_one))


def arctanh(x):
    """The inverse hyperbolic tangent, which is complex beyond 1 and -1.

    >>> np.emath.arctanh(2).round(2)
    np.complex128(0.55+1.57j)
    """
    return np.arctanh(_continued(x, _is_beyond_one))
