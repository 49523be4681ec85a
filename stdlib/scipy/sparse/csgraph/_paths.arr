"""Shortest paths."""
import numpy as np
from scipy._support import choose
from scipy.sparse._support import pointers_from
from scipy.sparse.csgraph._support import as_graph

_NO_NODE = -9999


class NegativeCycleError(Exception):
    """Some paths have no shortest, since a cycle's weights add up to less than zero."""


def _edges(csgraph, directed, unweighted):
    """The pointers, targets and weights of each node's edges. Two between the same nodes stay apart."""
    graph = as_graph(csgraph)
    weights, starts, ends = graph._entries()
    weights = np.ones(len(weights)) if unweighted else weights
    if directed:
        return graph.indptr.astype(int), ends.astype(int), weights
    starts, ends = np.append(starts, ends), np.append(ends, starts)
    order = np.argsort(starts, kind="stable")
    pointers = pointers_from(np.bincount(starts, minlength=graph.shape[0]))
    return pointers, ends[order].astype(int), np.tile(weights, 2)[order]


def _spread(pointers, targets, weights, sources, limit, distances, previous, keys, nodes):
    """Dijkstra's search (1959) from all the sources at once. `keys` and `nodes` are room for a binary heap."""
    size = len(sources)
    keys[:size], nodes[:size], distances[sources] = 0, sources, 0
    while size > 0:
        distance, node = keys[0], nodes[0]
        size -= 1
        hole, child = 0, 1
        while child < size:
            child += keys[child + 1] < keys[child]
            if keys[child] >= keys[size]:
                break
            keys[hole], nodes[hole] = keys[child], nodes[child]
            hole, child = child, 2 * child + 1
        keys[hole], nodes[hole] = keys[size], nodes[size]
        if distance > distances[node]:
            continue
        for edge in range(pointers[node], pointers[node + 1]):
            target, further = targets[edge], distance + weights[edge]
            if further < distances[target] and further <= limit:
                distances[target], previous[target] = further, node
                hole = size
                size += 1
                while hole > 0 and keys[(hole - 1) >> 1] > further:
                    parent = (hole - 1) >> 1
                    keys[hole], nodes[hole] = keys[parent], nodes[parent]
                    hole = parent
                keys[hole], nodes[hole] = further, target


def _potentials(pointers, targets, weights):
    """Heights whose differences leave no weight negative (Johnson, J. ACM 24, 1977), by Bellman and Ford's sweeps."""
    n = len(pointers) - 1
    heights = np.zeros(n)
    for _ in range(n + 1):
        has_changed = False
        for node in range(n):
            for edge in range(pointers[node], pointers[node + 1]):
                if heights[node] + weights[edge] < heights[targets[edge]]:
                    heights[targets[edge]] = heights[node] + weights[edge]
                    has_changed = True
        if not has_changed:
            return heights
    raise NegativeCycleError("Negative cycle detected")


def _shortest(edges, indices, return_predecessors, limit=np.inf, min_only=False):
    pointers, targets, weights = edges
    n = len(pointers) - 1
    sources = np.arange(n) if indices is None else np.array(indices, int)
    if ((sources < -n) | (sources >= n)).any():
        raise ValueError("indices out of range 0...N")
    sources = np.where(sources < 0, sources + n, sources)
    heights = None
    if (weights < 0).any():
        if min_only or limit < np.inf:
            raise NotImplementedError("limit and min_only need weights that are not negative")
        heights = _potentials(pointers, targets, weights)
        weights = np.maximum(weights + np.repeat(heights, np.diff(pointers)) - heights[targets], 0)
    searches = sources.reshape(1, -1) if min_only else sources.reshape(-1, 1)
    distances = np.full((len(searches), n), np.inf)
    previous = np.full((len(searches) if return_predecessors else 1, n), _NO_NODE, np.int32)
    room = len(targets) + searches.shape[1] + 1
    heap = np.zeros(room), np.zeros(room, int)
    for number, starts in enumerate(searches):
        found = distances[number], previous[number if return_predecessors else 0]
        _spread(pointers, targets, weights, starts, float(limit), *found, *heap)
    if heights is not None:
        distances += heights - heights[searches]
    shape = n if min_only else (*sources.shape, n)
    if not return_predecessors:
        return distances.reshape(shape)
    if not min_only:
        return distances.reshape(shape), previous.reshape(shape)
    origins = np.where(previous[0] < 0, np.arange(n), previous[0])
    while not np.array_equal(earlier := origins[origins], origins):
        origins = earlier
    return distances[0], previous[0], np.where(distances[0] < np.inf, origins, _NO_NODE).astype(np.int32)


def dijkstra(csgraph, directed=True, indices=None, return_predecessors=False, unweighted=False, limit=np.inf,
             min_only=False):
    """The distance from each node of `indices`, or of all, to each node, and perhaps the node before it on the way.

    That is -9999 where there is none. Under `min_only` the way is from the nearest of `indices`, which is given too.

    >>> from scipy.sparse import csgraph; csgraph.dijkstra([[0, 1, 5], [0, 0, 2], [0, 0, 0]], indices=0)
    array([0., 1., 3.])
    """
    if limit < 0:
        raise ValueError("limit must be >= 0")
    return _shortest(_edges(csgraph, directed, unweighted), indices, return_predecessors, limit, min_only)


def shortest_path(csgraph, method="auto", directed=True, return_predecessors=False, unweighted=False, overwrite=False,
                  indices=None):
    """`dijkstra`, for weights of either sign. Every `method` gives the same distances, and Arr uses Johnson's for all.

    >>> from scipy.sparse import csgraph; csgraph.shortest_path([[0, 1, 5], [0, 0, -2], [0, 0, 0]])[0]
    array([ 0.,  1., -1.])
    """
    choose("method", method, dict.fromkeys(["auto", "FW", "D", "BF", "J"]))
    if method == "FW" and indices is not None:
        raise ValueError("Cannot specify indices with method == 'FW'.")
    return _shortest(_edges(csgraph, directed, unweighted), indices, return_predecessors)
