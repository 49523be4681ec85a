"""The connected parts of a graph, for images and for sparse matrices."""
import numpy as np


def join_along_edges(count, starts, ends):
    """For each node an earlier one in its part, or itself if it is the first, and which edges joined two parts.

    It is union-find with path halving (Tarjan and van Leeuwen, J. ACM 31, 1984).
    """
    leaders, is_joining = np.arange(count), np.zeros(len(starts), bool)
    starts, ends = starts.astype(int), ends.astype(int)
    for edge in range(len(starts)):
        a, b = starts[edge], ends[edge]
        while leaders[a] != a:
            leaders[a] = leaders[leaders[a]]
            a = leaders[a]
        while leaders[b] != b:
            leaders[b] = leaders[leaders[b]]
            b = leaders[b]
        leaders[max(a, b)] = min(a, b)
        is_joining[edge] = a != b
    return leaders, is_joining


def connected_parts(count, starts, ends):
    """How many parts these edges make of `count` nodes, and each node's, in the order of their first nodes."""
    leaders, _ = join_along_edges(count, starts, ends)
    while not np.array_equal(higher := leaders[leaders], leaders):
        leaders = higher
    is_first = leaders == np.arange(count)
    return int(is_first.sum()), (np.cumsum(is_first, dtype=np.int32) - 1)[leaders]
