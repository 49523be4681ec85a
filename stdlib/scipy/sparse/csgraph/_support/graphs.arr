"""Graphs as matrices, where element `[i, j]` is the weight of an edge from `i` to `j`."""
import numpy as np
from numpy import _gradient
from scipy import _sparse
from scipy.sparse import csr_array, issparse


def as_graph(csgraph):
    """Compressed rows of floats. Each sparse entry is an edge, but a dense 0, inf or NaN is none."""
    if issparse(csgraph):
        graph = csgraph.tocsr()
        graph = graph._rebuilt(graph.data.astype(float, copy=False), graph.indices, graph.indptr)
    else:
        dense = np.asarray(csgraph, float)
        graph = csr_array(np.where(np.isfinite(dense), dense, 0))
    if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
        raise ValueError(f"a graph's matrix must be square, unlike the shape {graph.shape}")
    _gradient.refuse_traced(graph.data, "a search of a graph")
    # This fails for indices outside the matrix.
    _sparse.is_canonical(graph._parts())
    return graph
