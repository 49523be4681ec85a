"""Shortest paths."""
import numpy as np
from scipy import _sparse
from scipy._support import choose
from scipy.sparse import csr_array
from scipy.sparse.csgraph._support import as_graph

_NO_NODE = -9999


class NegativeCycleError(Exception):
    """Some paths have no shortest, since a cycle's weights add up to less than zero."""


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


def _shortest(csgraph, directed, indices, return_predecessors, unweighted, limit=np.inf, min_only=False):
    graph = as_graph(csgraph)
    graph = graph._mapped(np.ones_like) if unweighted else graph
    n = graph.shape[0]
    sources = np.arange(n) if indices is None else np.array(indices, int)
    if ((sources < -n) | (sources >= n)).any():
        raise ValueError("indices out of range 0...N")
    sources = np.where(sources < 0, sources + n, sources)
    heights = None
    if (graph.data < 0).any():
        if not directed:
            raise NegativeCycleError("an edge of negative weight in an undirected graph is a negative cycle")
        if min_only or limit < np.inf:
            raise NotImplementedError("limit and min_only need weights that are not negative")
        weights, starts, ends = graph._entries()
        heights = _potentials(graph.indptr, ends, weights)
        graph = graph._mapped(lambda weights: np.maximum(weights + heights[starts] - heights[ends], 0))
    backwards = csr_array(graph.shape) if directed else graph.T.tocsr()
    searches = sources.reshape(1, -1) if min_only else sources.reshape(-1, 1)
    edges = graph._parts(), backwards._parts()
    distances, previous = _sparse.shortest_paths(*edges, searches, limit, return_predecessors)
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
    return _shortest(csgraph, directed, indices, return_predecessors, unweighted, limit, min_only)


def shortest_path(csgraph, method="auto", directed=True, return_predecessors=False, unweighted=False, overwrite=False,
                  indices=None):
    """`dijkstra`, for weights of either sign. Every `method` gives the same distances, and Arr uses Johnson's for all.

    >>> from scipy.sparse import csgraph; csgraph.shortest_path([[0, 1, 5], [0, 0, -2], [0, 0, 0]])[0]
    array([ 0.,  1., -1.])
    """
    choose("method", method, dict.fromkeys(["auto", "FW", "D", "BF", "J"]))
    if method == "FW" and indices is not None:
        raise ValueError("Cannot specify indices with method == 'FW'.")
    return _shortest(csgraph, directed, indices, return_predecessors, unweighted)
