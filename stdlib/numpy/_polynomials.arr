"""Polynomials, as arrays of coefficients with the highest power first."""
import numpy as np
from numpy import _gradient


def _is_object(p):
    """Whether it is a `poly1d`. That class is not named, so that other calls do not load it."""
    return hasattr(p, "_coefficients")


def _like(result, *given):
    """A `poly1d` of the result, if any of the arguments was one."""
    return np.poly1d(result) if any(map(_is_object, given)) else result


def polyval(p, x):
    """The polynomial's value at each of `x`.

    >>> np.polyval([1, 0, -1], [2, 3])
    array([3, 8])
    """
    x = x if _is_object(x) else np.asarray(x)
    y = 0 if _is_object(x) else np.zeros_like(x)
    for coefficient in np.asarray(p):
        y = y * x + coefficient
    return y


def _aligned(*polynomials):
    polynomials = [np.atleast_1d(p) for p in polynomials]
    longest = max(len(p) for p in polynomials)
    return [np.concatenate((np.zeros(longest - len(p), p.dtype), p)) if len(p) < longest else p for p in polynomials]


def polyadd(a1, a2):
    """The sum of two polynomials.

    >>> np.polyadd([1, 2], [10])
    array([ 1, 12])
    """
    return _like(np.add(*_aligned(a1, a2)), a1, a2)


def polysub(a1, a2):
    """The first polynomial less the second.

    >>> np.polysub([1, 2], [10])
    array([ 1, -8])
    """
    return _like(np.subtract(*_aligned(a1, a2)), a1, a2)


def _trimmed(p):
    p = np.atleast_1d(p)
    if p.ndim != 1:
        raise ValueError(f"a polynomial has one axis, not shape {p.shape}")
    return p[p.nonzero()[0][0] :] if p.any() else np.zeros(1, p.dtype)


def polymul(a1, a2):
    """The product of two polynomials.

    >>> np.polymul([1, 1], [1, -1])
    array([ 1,  0, -1])
    """
    # A leading zero that is traced has a derivative, so it stays.
    factors = [p if _gradient.is_traced(p) else _trimmed(p) for p in map(np.atleast_1d, (a1, a2))]
    return _like(np.convolve(*factors), a1, a2)


def polydiv(u, v):
    """The quotient and the remainder of two polynomials.

    >>> np.polydiv([1, 0, 1], [1, 1])
    (array([ 1., -1.]), array([2.]))
    """
    given = u, v
    u, v = np.atleast_1d(u) + 0.0, np.atleast_1d(v) + 0.0
    rest, terms = u.astype((u[0] + v[0]).dtype), len(u) - len(v) + 1
    quotient = np.zeros(max(terms, 1), rest.dtype)
    for at in range(terms):
        quotient[at] = 1.0 / v[0] * rest[at]
        rest[at : at + len(v)] -= quotient[at] * v
    # What is left of the remainder may be zero and yet have a derivative.
    while len(rest) > (max(len(v) - 1, 1) if _gradient.is_traced(rest) else 1) and abs(rest[0]) <= 1e-8:
        rest = rest[1:]
    return _like(quotient, *given), _like(rest, *given)


def _order(m):
    if int(m) < 0:
        raise ValueError(f"the order cannot be negative, but it is {m}")
    return int(m)


def polyder(p, m=1):
    """The `m`th derivative of a polynomial.

    >>> np.polyder([1, 0, 0, 5])
    array([3, 0, 0])
    """
    result = np.asarray(p)
    for _ in range(_order(m)):
        result = result[:-1] * np.arange(len(result) - 1, 0, -1)
    return _like(result, p)


def polyint(p, m=1, k=None):
    """The `m`th antiderivative of a polynomial. `k` has the constant of each integration, or one for all.

    >>> np.polyint([3, 0, 0], k=5)
    array([1., 0., 0., 5.])
    """
    result, m = np.asarray(p), _order(m)
    constants = np.atleast_1d(0.0 if k is None else k)
    if len(constants) != 1 and len(constants) < m:
        raise ValueError(f"k must be one constant, or one for each of the {m} integrations")
    for step in range(m):
        result = np.concatenate((result / np.arange(len(result), 0, -1), [constants[step % len(constants)]]))
    return _like(result, p)


def poly(seq_of_zeros):
    """The polynomial that has these roots and starts with 1, or a square matrix's characteristic one.

    >>> np.poly([1, -1])
    array([ 1.,  0., -1.])
    """
    zeros = np.atleast_1d(seq_of_zeros)
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] != 0:
        zeros = np.linalg.eigvals(zeros)
    elif zeros.ndim != 1:
        raise ValueError(f"poly needs roots or a square matrix, not shape {zeros.shape}")
    if len(zeros) == 0:
        return 1.0
    p = np.ones(1, zeros.dtype if zeros.dtype.char in "fFD" else float)
    for zero in zeros.astype(p.dtype):
        p = np.convolve(p, np.array([1, -zero], p.dtype))
    return p.real.copy() if p.dtype.kind == "c" and (np.sort(zeros) == np.sort(zeros.conj())).all() else p


def roots(p):
    """Where a polynomial is zero: the eigenvalues of its companion matrix.

    >>> np.roots([2, -6])
    array([3.])
    """
    p = _trimmed(p)
    if not p.any():
        return np.array([])
    # Trailing zeros give roots at exactly zero, which have derivatives only as eigenvalues.
    degree, found = len(p) - 1 if _gradient.is_traced(p) else p.nonzero()[0][-1], np.array([])
    if degree:
        companion = np.eye(degree, k=-1, dtype=p.dtype if p.dtype.kind in "fc" else float)
        companion[0] = -p[1 : degree + 1].astype(companion.dtype) / p[0]
        found = np.linalg.eigvals(companion)
    return np.concatenate((found, np.zeros(len(p) - 1 - degree, found.dtype)))


def polyfit(x, y, deg, rcond=None, full=False, w=None, cov=False):
    """The polynomial of degree `deg` that is nearest to the points by least squares. `full` adds what
    `lstsq` reports, and `cov` the covariance of the coefficients.

    >>> np.polyfit([0, 1, 2], [1, 3, 5], 1)
    array([2., 1.])
    """
    terms, x, y = _order(deg) + 1, np.asarray(x) + 0.0, np.asarray(y) + 0.0
    if x.ndim != 1 or x.size == 0 or y.ndim not in (1, 2) or len(y) != len(x):
        raise TypeError(f"x of shape {x.shape} and y of shape {y.shape} are not the same points")
    if rcond is None:
        rcond = len(x) * np.finfo(x.dtype).eps
    powers = np.vander(x, terms)
    if w is not None:
        w = np.asarray(w) + 0.0
        if w.shape != x.shape:
            raise TypeError(f"w must have one weight for each of the {len(x)} points")
        powers *= w[:, None]
        y *= w if y.ndim == 1 else w[:, None]
    # Columns of equal length make the problem better conditioned.
    lengths = np.sqrt((powers * powers).sum(axis=0))
    powers /= lengths
    scaled, residuals, rank, singular_values = np.linalg.lstsq(powers, y, rcond)
    p = (scaled.T / lengths).T
    if full:
        return p, residuals, rank, singular_values, rcond
    if not cov:
        return p
    if cov != "unscaled" and len(x) <= terms:
        raise ValueError("scaling the covariance needs more points than coefficients")
    spread = np.linalg.inv(powers.T @ powers) / np.outer(lengths, lengths)
    variance = 1 if cov == "unscaled" else residuals / (len(x) - terms)
    return p, (spread if y.ndim == 1 else spread[:, :, None]) * variance
