"""Linear systems whose entries lie near the diagonal."""
import numpy as np
from numpy import _native


def band_solver(rows, columns, entries, size, wraps=False):
    """A function that solves with the matrix that has these entries, of which any at one place add up.

    If the band `wraps` around the corners, the unknowns are taken from both ends in turn, which makes it a plain one.
    """
    rows, columns, entries = [np.ravel(each) for each in np.broadcast_arrays(rows, columns, entries)]
    places = np.arange(size)
    if wraps:
        places = np.minimum(2 * places, 2 * (size - places) - 1)
        rows, columns = places[rows % size], places[columns % size]
    offsets = rows - columns
    above, below = -offsets.min(initial=0), int(offsets.max(initial=0))
    bands = np.zeros((above + below + 1) * size, entries.dtype)
    np.add.at(bands, (above + offsets) * size + columns, entries)
    bands, order = bands.reshape(-1, size), np.argsort(places)

    def solve(b):
        sides = b.reshape(size, b.size // size)
        x = _native.solve_banded(bands, sides[order] if wraps else sides, below)
        return (x[places] if wraps else x).reshape(b.shape)

    return solve
