"""The parts of a graph, its cheapest tree, and its Laplacian."""
import numpy as np
from scipy._support import choose, connected_parts, join_along_edges
from scipy.sparse import coo_array, issparse
from scipy.sparse.csgraph._support import as_graph


def _strong_parts(pointers, targets):
    """By Tarjan's search (SIAM J. Computing 1, 1972), which takes each node's edges from the last."""
    n = len(pointers) - 1
    parts, turns, lowest = np.full(n, -1, np.int32), np.full(n, -1, np.int32), np.zeros(n, np.int32)
    path, open_nodes, edges_left = np.zeros(n, int), np.zeros(n, int), pointers[1:].copy()
    count = turn = opened = 0
    for root in range(n):
        depth = 0 if turns[root] < 0 else -1
        path[0] = root
        while depth >= 0:
            node = path[depth]
            if turns[node] < 0:
                turns[node] = lowest[node] = turn
                open_nodes[opened] = node
                turn += 1
                opened += 1
            if edges_left[node] > pointers[node]:
                edges_left[node] -= 1
                target = targets[edges_left[node]]
                if turns[target] < 0:
                    depth += 1
                    path[depth] = target
                elif parts[target] < 0:
                    lowest[node] = min(lowest[node], turns[target])
                continue
            depth -= 1
            if lowest[node] < turns[node]:
                lowest[path[depth]] = min(lowest[path[depth]], lowest[node])
                continue
            while parts[node] < 0:
                opened -= 1
                parts[open_nodes[opened]] = count
            count += 1
    return count, parts


def connected_components(csgraph, directed=True, connection="weak", return_labels=True):
    """The number of connected parts, and each node's. In a `'strong'` one, edges lead from each node to all.

    >>> from scipy.sparse import csgraph; csgraph.connected_components([[0, 0, 1], [0, 0, 0], [0, 0, 0]])
    (2, array([0, 1, 0], dtype=int32))
    """
    is_strong = choose("connection", connection.lower(), {"weak": False, "strong": True})
    graph = as_graph(csgraph)
    if is_strong and directed:
        count, parts = _strong_parts(graph.indptr, graph.indices)
    else:
        count, parts = connected_parts(graph.shape[0], *graph._entries()[1:])
    return (count, parts) if return_labels else count


def minimum_spanning_tree(csgraph, overwrite=False):
    """The lightest edges that connect all that the graph does, whatever their directions (Kruskal, 1956).

    >>> from scipy.sparse import csgraph; csgraph.minimum_spanning_tree([[0, 1, 5], [0, 0, 2], [0, 0, 0]]).sum()
    np.float64(3.0)
    """
    graph = as_graph(csgraph)
    weights, starts, ends = graph._entries()
    order = np.argsort(weights, kind="stable")
    tree = order[join_along_edges(graph.shape[0], starts[order], ends[order])[1]]
    return graph._like("csr", weights[tree], starts[tree], ends[tree])._without_zeros()


def laplacian(csgraph, normed=False, return_diag=False, use_out_degree=False):
    """The nodes' degrees on the diagonal, less the weights. Under `normed` it is scaled to have ones there.

    >>> from scipy.sparse import csgraph; csgraph.laplacian(array([[0, 2], [2, 0]])).tolist()
    [[2, -2], [-2, 2]]
    """
    graph = csgraph if issparse(csgraph) else coo_array(np.asarray(csgraph))
    n = graph.shape[0]
    if graph.shape != (n, n):
        raise ValueError("csgraph must be a square matrix or array")
    weights, starts, ends = graph._entries()
    weights, starts, ends = [part[starts != ends] for part in (weights, starts, ends)]
    degrees = np.zeros(n, weights.dtype)
    np.add.at(degrees, starts if use_out_degree else ends, weights)
    diagonal = degrees
    if normed:
        diagonal, degrees = degrees != 0, np.sqrt(np.where(degrees == 0, 1, degrees))
        weights = weights / degrees[starts] / degrees[ends]
    nodes = np.arange(n)
    result = graph._like("coo", np.append(-weights, diagonal), np.append(starts, nodes), np.append(ends, nodes))
    result = result._summed() if issparse(csgraph) else result.toarray()
    return (result, degrees) if return_diag else result
