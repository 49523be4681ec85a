"""The distances between two vectors. `w` has a weight for each coordinate."""
import numpy as np


def _vectors(u, v):
    u, v = np.asarray(u), np.asarray(v)
    if u.ndim != 1 or v.ndim != 1:
        raise ValueError("each vector must have one axis")
    return u, v


def _gaps(u, v):
    u, v = _vectors(u, v)
    # Flags cannot be subtracted, and unsigned integers would wrap around.
    return abs(u - v if u.dtype.kind in "ifc" else u * 1.0 - v)


def _weighted(terms, w):
    if w is not None and np.any(np.less(w, 0)):
        raise ValueError("the weights must not be negative")
    return terms if w is None else terms * w


def minkowski(u, v, p=2, w=None):
    """The norm of order `p` of `u - v`.

    >>> from scipy.spatial.distance import minkowski; minkowski([0, 0], [3, 4], 3).round(4)
    np.float64(4.4979)
    """
    if not p > 0:
        raise ValueError("p must be greater than 0")
    if p == np.inf:
        return chebyshev(u, v, w) * 1.0
    if p == 2:
        return euclidean(u, v, w)
    return _weighted((_gaps(u, v) * 1.0) ** p, w).sum() ** (1 / p)


def euclidean(u, v, w=None):
    """The length of `u - v`.

    >>> from scipy.spatial.distance import euclidean; euclidean([0, 0], [3, 4])
    np.float64(5.0)
    """
    length = np.sqrt(sqeuclidean(u, v, w))
    return length.item() if w is not None or _gaps(u, v).dtype.kind == "f" else length


def sqeuclidean(u, v, w=None):
    """The squared length of `u - v`.

    >>> from scipy.spatial.distance import sqeuclidean; sqeuclidean([0, 0], [3, 4])
    np.float64(25.0)
    """
    gaps = _gaps(u, v) * 1.0
    return _weighted(gaps, w) @ gaps


def cityblock(u, v, w=None):
    """The sum of the gaps between the coordinates.

    >>> from scipy.spatial.distance import cityblock; cityblock([0, 0], [3, 4])
    np.int64(7)
    """
    return _weighted(_gaps(u, v), w).sum()


def chebyshev(u, v, w=None):
    """The largest gap between coordinates whose weight is not 0.

    >>> from scipy.spatial.distance import chebyshev; chebyshev([0, 0], [3, 4])
    np.int64(4)
    """
    return _weighted(_gaps(u, v), None if w is None else np.sign(w).astype(int)).max()


def cosine(u, v, w=None):
    """1 less the cosine of the angle between the vectors.

    >>> from scipy.spatial.distance import cosine; cosine([1, 0], [0, 2])
    np.float64(1.0)
    """
    u, v = [vector * 1.0 for vector in _vectors(u, v)]
    return np.clip(1 - _weighted(u, w) @ v / np.sqrt((_weighted(u, w) @ u) * (_weighted(v, w) @ v)), 0, 2)


def correlation(u, v, w=None, centered=True):
    """1 less Pearson's correlation.

    >>> from scipy.spatial.distance import correlation; correlation([1, 2, 3], [3, 2, 1])
    np.float64(2.0)
    """
    return cosine(*[x - np.average(x, weights=w) if centered else x for x in _vectors(u, v)], w)


def hamming(u, v, w=None):
    """The share of the coordinates that differ.

    >>> from scipy.spatial.distance import hamming; hamming([1, 0, 2, 5], [1, 1, 2, 5])
    np.float64(0.25)
    """
    u, v = _vectors(u, v)
    if u.shape != v.shape:
        raise ValueError("the vectors must have the same length")
    return np.average(u != v, weights=w)


def jaccard(u, v, w=None):
    """Among the coordinates that are not 0 in either vector, the share that are 0 in the other.

    >>> from scipy.spatial.distance import jaccard; jaccard([1, 1, 0, 0], [1, 0, 0, 0])
    np.float64(0.5)
    """
    u, v = [vector != 0 for vector in _vectors(u, v)]
    return _weighted(u ^ v, w).sum() / (_weighted(u | v, w).sum() or 1)


def mahalanobis(u, v, VI):
    """The length of `u - v` in standard deviations. `VI` is the inverse of the covariance.

    >>> from scipy.spatial.distance import mahalanobis; mahalanobis([0, 0], [6, 4], [[0.25, 0], [0, 1]])
    np.float64(5.0)
    """
    gap = np.subtract(*_vectors(u, v))
    return np.sqrt(gap @ np.atleast_2d(VI) @ gap)
