"""The distances between all pairs of points.

A metric takes `pairs` and the sets of points. It changes the coordinates until one of the native distances serves.
"""
import math

import numpy as np
from numpy import _gradient
from scipy._support import choose
from scipy.spatial._native import distances
from scipy.spatial.distance import hamming, mahalanobis


def _scaled(sets, w, power):
    if w is None:
        return sets
    w = np.asarray(w, float)
    if w.shape != sets[0].shape[1:] or np.any(w < 0):
        raise ValueError("w must have a weight for each coordinate, and none may be negative")
    return [points * (w**power if power else w > 0) for points in sets]


def _minkowski(pairs, sets, p=2.0, w=None):
    if not p > 0:
        raise ValueError("p must be greater than 0")
    return pairs(_scaled(sets, w, 1 / p), p)


def _cosine(pairs, sets, w=None):
    # For unit vectors this is 1 less their product, without its cancellation.
    units = [points / np.linalg.norm(points, axis=1, keepdims=True) for points in _scaled(sets, w, 0.5)]
    result = pairs(units, "squared")
    result *= 0.5
    return result


def _correlation(pairs, sets, w=None):
    return _cosine(pairs, [points - np.average(points, 1, w, keepdims=True) for points in sets], w)


def _hamming(pairs, sets, w=None):
    return pairs(sets, "unequal") / sets[0].shape[1] if w is None else pairs(sets, lambda u, v: hamming(u, v, w))


def _jaccard(pairs, sets, w=None):
    flags = _scaled([points != 0 for points in sets], w, 1)
    union = pairs(flags, "union")
    return pairs(flags, 1) / (union + (union == 0))


def _seuclidean(pairs, sets, V=None):
    return _minkowski(pairs, sets, 2, 1 / (np.vstack(sets).var(0, ddof=1) if V is None else np.asarray(V)))


def _mahalanobis(pairs, sets, VI=None):
    points = np.vstack(sets)
    if VI is None and len(points) <= points.shape[1]:
        raise ValueError("there are too few points to estimate their covariance; give VI")
    VI = np.linalg.inv(np.atleast_2d(np.cov(points.T))) if VI is None else np.atleast_2d(VI)
    try:
        root = np.linalg.cholesky((VI + VI.T) / 2)
    except np.linalg.LinAlgError:
        return pairs(sets, lambda u, v: mahalanobis(u, v, VI))
    return pairs([(own - points[:1]) @ root for own in sets], 2)


_METRICS = {
    "euclidean": lambda pairs, sets, w=None: _minkowski(pairs, sets, 2, w),
    "sqeuclidean": lambda pairs, sets, w=None: pairs(_scaled(sets, w, 0.5), "squared"),
    "cityblock": lambda pairs, sets, w=None: _minkowski(pairs, sets, 1, w),
    "chebyshev": lambda pairs, sets, w=None: _minkowski(pairs, sets, np.inf, w),
    "minkowski": _minkowski,
    "cosine": _cosine,
    "correlation": _correlation,
    "hamming": _hamming,
    "jaccard": _jaccard,
    "seuclidean": _seuclidean,
    "mahalanobis": _mahalanobis,
}
_LACKING = "braycurtis canberra dice jensenshannon matching rogerstanimoto russellrao sokalsneath yule"


def _measure(pairs, sets, metric, out, options):
    sets = [np.asarray(points) for points in sets]
    if any(points.ndim != 2 or points.shape[1] != sets[0].shape[1] for points in sets):
        raise ValueError("the points must be the rows of tables that have the same number of columns")
    if callable(metric):
        result = pairs(sets, (lambda u, v: metric(u, v, **options)) if options else metric)
    elif any(points.dtype.kind not in "biuf" for points in sets):
        raise TypeError("the points must be real numbers")
    else:
        metric = choose("metric", metric.lower(), _METRICS, _LACKING)
        result = metric(pairs, [points.astype(float, copy=False) for points in sets], **options)
    if out is None:
        return result
    if out.shape != result.shape or out.dtype != float:
        raise ValueError(f"out must be an array of float64 with the shape {result.shape}")
    out[...] = result
    return out


def _between(sets, distance):
    first, second = sets
    if callable(distance):
        others = list(second)
        return np.array([[distance(u, v) for v in others] for u in first], float).reshape(len(first), len(second))
    # The native loop rearranges the second set, which pays only if the first has several points.
    if len(first) < min(len(second), 4):
        return np.ascontiguousarray(distances(second, first, distance).T)
    return distances(first, second, distance)


def _among(sets, distance):
    (points,) = sets
    if callable(distance):
        rows = list(points)
        return np.array([distance(u, v) for at, u in enumerate(rows) for v in rows[at + 1 :]], float).reshape(-1)
    # Only the whole table has a gradient rule.
    if _gradient.is_traced(points):
        return distances(points, points, distance)[np.triu_indices(len(points), 1)]
    return distances(points, None, distance)


def cdist(XA, XB, metric="euclidean", *, out=None, **kwargs):
    """The distance from each row of `XA` to each row of `XB`.

    The metric is a function of two vectors, the name of one in this module, or `'seuclidean'`. It gets the keywords.

    >>> from scipy.spatial.distance import cdist; cdist([[0, 0], [3, 0]], [[3, 4]])
    array([[5.],
           [4.]])
    """
    return _measure(_between, [XA, XB], metric, out, kwargs)


def pdist(X, metric="euclidean", *, out=None, **kwargs):
    """The distance from each row of `X` to each later one, in one vector. The metrics are those of `cdist`.

    >>> from scipy.spatial.distance import pdist; pdist([[0, 0], [3, 0], [3, 4]])
    array([3., 5., 4.])
    """
    return _measure(_among, [X], metric, out, kwargs)


def squareform(X, force="no", checks=True):
    """The symmetric matrix for a vector of distances as `pdist` gives it, or that vector for the matrix.

    >>> from scipy.spatial.distance import squareform; squareform([3, 5, 4])
    array([[0, 3, 5],
           [3, 0, 4],
           [5, 4, 0]])
    """
    X = np.asarray(X)
    if X.ndim not in {"tomatrix": [1], "tovector": [2]}.get(force.lower(), [1, 2]):
        raise ValueError(f"an array with {X.ndim} axes cannot be converted so")
    count = len(X) if X.ndim == 2 else (1 + math.isqrt(1 + 8 * len(X))) // 2
    if X.shape not in [(count, count), (count * (count - 1) // 2,)]:
        raise ValueError(f"the shape {X.shape} is not that of the distances between some points")
    if X.ndim == 2:
        if checks and not (np.array_equal(X, X.T) and not X.diagonal().any()):
            raise ValueError("the matrix must be symmetric, with zeros on its diagonal")
        return np.concatenate([X[:0].ravel(), *[X[row, row + 1 :] for row in range(count)]])
    matrix, end = np.zeros((count, count), X.dtype), 0
    for row in range(count - 1):
        start, end = end, end + count - row - 1
        matrix[row, row + 1 :] = matrix[row + 1 :, row] = X[start:end]
    return matrix
