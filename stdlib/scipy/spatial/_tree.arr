"""Searches for neighbours."""
import numpy as np
from numpy import _gradient
from scipy._support import choose, refuse
from scipy.spatial._native import build_tree, nearest, within


def _finite(points, what):
    if np.iscomplexobj(points):
        raise TypeError(f"{what} must be real")
    points = np.asarray(points, float)
    if not np.isfinite(points).all():
        raise ValueError(f"{what} must be finite")
    return points


def _order(p):
    if not p >= 1:
        raise ValueError("p must be at least 1")
    return p


class KDTree:
    """An index of the rows of `data`, for finding those near a point. With `boxsize`, space wraps around.

    Distances are in the norm of order `p`. Every search is exact, whatever `eps` is, and uses the engine's threads.

    >>> from scipy.spatial import KDTree; KDTree([[0, 0], [3, 4], [9, 9]]).query([3, 0], k=2)
    (array([3., 4.]), array([0, 1]))
    """

    _index_type = np.int64

    def __init__(self, data, leafsize=10, compact_nodes=True, copy_data=False, balanced_tree=True, boxsize=None):
        self.data = np.array(_finite(data, "the data"), copy=copy_data or None)
        if self.data.ndim != 2 or leafsize < 1:
            raise ValueError("the data must have a row for each point, and leafsize must be at least 1")
        (self.n, self.m), self.leafsize, self.boxsize = self.data.shape, leafsize, None
        self._periods = np.full(self.m, np.inf)
        if boxsize is not None:
            self.boxsize = np.full(self.m, boxsize, float)
            self._periods = np.where(self.boxsize > 0, self.boxsize, np.inf)
            if np.any((self.boxsize > 0) & ((self.data < 0) | (self.data >= self._periods))):
                raise ValueError("the data must be at least 0 and below boxsize")
        self.indices, self._boxes = build_tree(self.data)
        self._points = stop_gradient(self.data[self.indices])
        self._numbers = np.append(self.indices, self.n)
        self.mins, self.maxes = self._boxes[-1].copy()

    def _arrays(self, x):
        """What a native search needs to know of the tree and the queries."""
        if x.shape[-1:] != (self.m,):
            raise ValueError(f"each point must have {self.m} coordinates, but the shape is {x.shape}")
        queries = _gradient.untraced(x) if _gradient.is_traced(x) else x
        if self.boxsize is not None:
            queries = np.where(self.boxsize > 0, queries % self._periods, queries)
        return self._points, self._boxes, self._periods, queries.reshape(-1, self.m)

    def _distances(self, x, numbers, p):
        """Measured anew, so that they have derivatives."""
        is_found = numbers < self.n
        gaps = x.reshape(-1, 1, self.m) - self.data[numbers * is_found]
        if self.boxsize is not None:
            gaps = gaps - self.boxsize * np.rint(gaps / self._periods)
        return np.where(is_found, np.linalg.norm(gaps, p, -1), np.inf)

    def query(self, x, k=1, eps=0.0, p=2.0, distance_upper_bound=np.inf, workers=1):
        """The distances and indices of the `k` nearest points, or of those with the ranks that `k` lists.

        A point that is lacking has an infinite distance, and the index `n`.
        """
        x, ranks = _finite(x, "the queries"), np.asarray(k).astype(int)
        if np.any(ranks != k) or ranks.ndim > 1 or ranks.min() < 1:
            raise ValueError("k must be an integer of at least 1, or a list of such")
        distances, places = nearest(self._arrays(x), _order(p), ranks.max(), max(distance_upper_bound, 0))
        numbers = self._numbers[places]
        if _gradient.is_traced(x) or _gradient.is_traced(self.data):
            distances = self._distances(x, numbers, p)
        if ranks.ndim:
            distances, numbers = distances[:, ranks - 1], numbers[:, ranks - 1]
        shape = x.shape[:-1] + (() if ranks.ndim == 0 and k == 1 else numbers.shape[1:])
        if not shape:
            return distances.item(), self._index_type(numbers.item())
        return distances.reshape(shape), numbers.reshape(shape)

    def query_ball_point(self, x, r, p=2.0, eps=0.0, workers=1, return_sorted=None, return_length=False):
        """A sorted list of the indices within `r` of a point, a list of those for several, or only their lengths."""
        x = _finite(x, "the queries")
        radii = np.broadcast_to(stop_gradient(np.asarray(r, float)), x.shape[:-1])
        counts, *places = within((*self._arrays(x), radii.ravel()), _order(p), not return_length, False)
        if return_length:
            return counts.reshape(radii.shape)[()]
        # One sort orders every list, since the lists themselves are in order.
        offsets = np.repeat(np.arange(len(counts)) * self.n, counts)
        numbers = (np.sort(self.indices[places[0]] + offsets) - offsets).tolist()
        ends = counts.cumsum().tolist()
        lists = [numbers[start:end] for start, end in zip([0, *ends], ends)]
        for size in radii.shape[:0:-1]:
            lists = [lists[start : start + size] for start in range(0, len(lists), max(size, 1))]
        return lists if radii.ndim else lists[0]

    def query_ball_tree(self, other, r, p=2.0, eps=0.0):
        """For each point, a list of the indices of the points of another tree that are within `r`."""
        return other.query_ball_point(self.data, r, p)

    def query_pairs(self, r, p=2.0, eps=0.0, output_type="set"):
        """The pairs of indices `i < j` of the points within `r` of each other, as a set or an `'ndarray'`."""
        choose("output_type", output_type, dict.fromkeys(["set", "ndarray"]))
        radii = np.full(self.n, stop_gradient(np.float64(r)))
        counts, places = within((*self._arrays(self._points), radii), _order(p), True, True)
        ends = np.repeat(self.indices, counts), self.indices[places]
        first, second = np.minimum(*ends), np.maximum(*ends)
        return set(zip(first.tolist(), second.tolist())) if output_type == "set" else np.column_stack([first, second])

    def count_neighbors(self, other, r, p=2.0, weights=None, cumulative=True):
        """How many pairs of a point of this tree and one of another are within each `r`."""
        refuse("count_neighbors", weights=weights)
        totals = [other.query_ball_point(self._points, each, p, return_length=True).sum() for each in np.ravel(r)]
        return int(totals[0]) if np.ndim(r) == 0 else np.array(totals) if cumulative else np.diff(totals, prepend=0)


class cKDTree(KDTree):
    """The same as `KDTree`.

    >>> from scipy.spatial import cKDTree; cKDTree([[0, 0], [3, 4]]).query([[3, 3]])
    (array([1.]), array([1]))
    """

    _index_type = int
