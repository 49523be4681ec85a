"""Nearest neighbours, hulls and triangulations of points, which are the rows of a table."""
from scipy.spatial.distance import cdist


def distance_matrix(x, y, p=2.0, threshold=1000000):
    """The distance in the norm of order `p` from each row of `x` to each row of `y`.

    >>> from scipy.spatial import distance_matrix; distance_matrix([[0, 0]], [[3, 4], [0, 1]])
    array([[5., 1.]])
    """
    return cdist(x, y, "minkowski", p=p)
