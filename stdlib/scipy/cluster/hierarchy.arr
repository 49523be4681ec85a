"""Clusters that grow by merging, by the algorithms in Müllner (2011)."""
import numpy as np
from numpy import _gradient
from scipy._support import choose, refuse
from scipy.spatial.distance import cdist, pdist, squareform


def _ward(to_a, to_b, between, size_a, size_b, sizes):
    share = 1 / (size_a + size_b + sizes)
    squares = (sizes + size_a) * share * to_a * to_a + (sizes + size_b) * share * to_b * to_b
    return np.sqrt(squares - sizes * share * between * between)


# The distances to the union of two clusters, by Lance and Williams (1967).
_UPDATES = {
    "single": None,
    "complete": lambda to_a, to_b, *_: np.maximum(to_a, to_b),
    "average": lambda to_a, to_b, _, size_a, size_b, sizes: (size_a * to_a + size_b * to_b) / (size_a + size_b),
    "weighted": lambda to_a, to_b, *_: (to_a + to_b) / 2,
    "ward": _ward,
}


def _spanning_tree(table):
    """Prim's algorithm. Each merge is a point of each cluster, and their distance."""
    merges, point = [], 0
    reach, barred = np.full(len(table), np.inf), np.zeros(len(table))
    for _ in range(len(table) - 1):
        barred[point] = np.inf
        reach = np.minimum(reach, table[point]) + barred
        nearest = int(reach.argmin())
        merges.append((point, nearest, reach[nearest]))
        point = nearest
    return merges


def _neighbour_chains(table, update):
    """Follows nearest neighbours until two are each other's, and merges those into the row of the later."""
    merges, chain = [], []
    sizes, barred = np.ones(len(table)), np.zeros(len(table))
    np.fill_diagonal(table, np.inf)
    while len(merges) < len(table) - 1:
        chain = chain or [int(barred.argmin())]
        row = table[chain[-1]] + barred
        nearest = int(row.argmin())
        if not row[nearest] < np.inf:
            raise ValueError("the distances are too large to merge")
        if len(chain) < 2 or row[nearest] < row[chain[-2]]:
            chain.append(nearest)
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        merges.append((a, b, table[a, b]))
        barred[a] = np.inf
        table[b] = table[:, b] = update(table[a] + barred, table[b], table[a, b], sizes[a], sizes[b], sizes)
        sizes[b] += sizes[a]
    return merges


def _numbered(merges):
    """Sorts the merges by distance, and names their clusters, with a forest of disjoint sets."""
    count = len(merges) + 1
    parents, sizes, rows = list(range(2 * count - 1)), [1] * count, []

    def root(node):
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for a, b, distance in sorted(merges, key=lambda merge: merge[2]):
        a, b = sorted([root(a), root(b)])
        parents[a] = parents[b] = len(sizes)
        sizes.append(sizes[a] + sizes[b])
        rows.append((a, b, distance, sizes[-1]))
    return np.array(rows, float)


def linkage(y, method="single", metric="euclidean", optimal_ordering=False):
    """Merges the rows of `y`, or the points whose `pdist` it is, two clusters at a time.

    A row of the result has the two clusters, their distance and their joint size. With `n` points, row `i` makes
    cluster `n + i`. The method is `'single'`, `'complete'`, `'average'`, `'weighted'` or `'ward'`.

    >>> from scipy.cluster.hierarchy import linkage; linkage([[0], [1], [5]], "complete")
    array([[0., 1., 1., 2.],
           [2., 3., 5., 3.]])
    """
    refuse("linkage", optimal_ordering=optimal_ordering)
    update = choose("method", method, _UPDATES, "centroid median")
    y = np.asarray(y, float)
    _gradient.refuse_traced(y, "linkage")
    if y.ndim == 2 and method == "ward" and metric != "euclidean":
        raise ValueError("Ward's method needs the Euclidean metric")
    # Another metric may depend on the set of points, or be slow.
    table = cdist(y, y) if y.ndim == 2 and metric == "euclidean" else squareform(y if y.ndim == 1 else pdist(y, metric))
    if len(table) < 2 or not np.isfinite(table).all():
        raise ValueError("there must be at least two points, and their distances must be finite")
    return _numbered(_spanning_tree(table) if update is None else _neighbour_chains(table, update))


def fcluster(Z, t, criterion="inconsistent", depth=2, R=None, monocrit=None):
    """The cluster of each point, from 1, after the merges of `Z` up to the `'distance'` `t`, or to `'maxclust'` `t`.

    >>> from scipy.cluster.hierarchy import fcluster, linkage; fcluster(linkage([[0], [1], [5]]), 2, "maxclust")
    array([1, 1, 2], dtype=int32)
    """
    choose("criterion", criterion, dict.fromkeys(["distance", "maxclust"]), "inconsistent monocrit maxclust_monocrit")
    Z = np.asarray(Z, float)
    count = len(Z) + 1
    is_shaped = Z.shape == (count - 1, 4) and count > 1
    if not (is_shaped and np.array_equal(np.sort(Z[:, :2], None), np.arange(2 * count - 2))):
        raise ValueError("Z must be a result of linkage")
    children, heights = Z[:, :2].astype(int).tolist(), [-np.inf] * count
    for (a, b), distance in zip(children, Z[:, 2].tolist()):
        heights.append(max(distance, heights[a], heights[b]))
    if criterion == "maxclust":
        if t >= count:
            return np.arange(1, count + 1, dtype=np.int32)
        t = sorted(heights)[-int(t)] if t >= 1 else -np.inf
    labels, total, waiting = np.zeros(count, np.int32), 0, [(2 * count - 2, False)]
    while waiting:
        node, is_in_cluster = waiting.pop()
        if not is_in_cluster and (node < count or heights[node] <= t):
            total, is_in_cluster = total + 1, True
        if node < count:
            labels[node] = total
        else:
            # A cluster of several points is numbered before a lone point.
            both = sorted(children[node - count], key=lambda child: child < count)
            waiting += [(child, is_in_cluster) for child in both[::-1]]
    return labels
