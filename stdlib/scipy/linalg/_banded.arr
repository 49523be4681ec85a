"""Matrices that are given by their diagonals."""
import numpy as np
from numpy import _gradient, _native
from scipy._support import EPSILON, choose, length
from scipy.linalg._support import checked_floats

_SELECTIONS = {"a": "a", "all": "a", 0: "a", "v": "v", "value": "v", 1: "v", "i": "i", "index": "i", 2: "i"}


def solve_banded(l_and_u, ab, b, overwrite_ab=False, overwrite_b=False, check_finite=True):
    """The `x` for which `a @ x` is `b`, where `a[i, j]` is `ab[u + i - j, j]`, with `l` bands below and `u` above.

    >>> from scipy.linalg import solve_banded; solve_banded((0, 1), [[0, 1], [2, 2]], [4, 4])
    array([1., 2.])
    """
    (below, above), ab = l_and_u, checked_floats(ab, check_finite)
    if min(below, above) < 0 or ab.shape[-2:-1] != (below + above + 1,):
        raise ValueError(f"ab must have a row for each of the {below + above + 1} diagonals, not the shape {ab.shape}")
    return _native.solve_banded(ab, checked_floats(b, check_finite), below)


def _counts_below(d, squares, points):
    """How many eigenvalues are at most each point, by Sturm's sequence."""
    pivots, counts = np.ones(len(points)), np.zeros(len(points))
    for at in range(len(d)):
        pivots = d[at] - points - squares[at] / pivots
        # A zero counts as just below, which keeps 0 / 0 away.
        pivots = pivots - 1e-300 * (pivots == 0)
        counts = counts + (pivots < 0)
    return counts


def _bisected(d, squares, numbers):
    """The eigenvalues with these numbers, of a matrix whose norm is below 1. A few are each cut in many places."""
    cuts = max(64 // len(numbers), 1)
    low, width = np.full(len(numbers), -1.0), 2.0
    while width > EPSILON / 16:
        width /= cuts + 1
        points = low[:, None] + width * np.arange(1, cuts + 1)
        counts = _counts_below(d, squares, points.ravel()).reshape(points.shape)
        low = low + width * (counts <= numbers[:, None]).sum(axis=1)
    return low + width / 2


def _inverse_iteration(d, e, values):
    """The eigenvectors, as rows. Each is kept orthogonal to those whose eigenvalues are near."""
    vectors = np.random.default_rng(0).uniform(-1, 1, (len(values), len(d)))
    bands, shift = np.array([np.append(0, e), d, np.append(e, 0)]), -np.inf
    for at, value in enumerate(values):
        near = vectors[np.searchsorted(values, value - 1e-3) : at]
        # Equal shifts would all bring out the same vector.
        shift = max(value, shift + 4 * EPSILON)
        vector, turns = vectors[at], 0
        while turns < 4:
            bands[1] = d - shift
            try:
                vector = _native.solve_banded(bands, vector, 1)
            except np.linalg.LinAlgError:
                shift += EPSILON
                continue
            vector = vector / abs(vector).max()
            for _ in range(2):
                vector = vector - (near @ vector) @ near
            vector, turns = vector / length(vector), turns + 1
        vectors[at] = vector * np.sign(vector[abs(vector).argmax()])
    return vectors


def eigh_tridiagonal(d, e, eigvals_only=False, select="a", select_range=None, check_finite=True, tol=0.0,
                     lapack_driver="auto"):
    """The ascending eigenvalues and the eigenvectors of a symmetric matrix with the diagonal `d`, and `e` beside it.

    `select='i'` takes those from one index to another, and `'v'` those above one value and up to another. They are
    found by bisection and inverse iteration (Wilkinson, 1965), in time and memory that grow with the length of `d`.

    >>> from scipy.linalg import eigh_tridiagonal; eigh_tridiagonal([2, 2], [1], eigvals_only=True).round(9)
    array([1., 3.])
    """
    d, e = checked_floats(d, True), checked_floats(e, True)
    dtype = np.result_type(d, e)
    if dtype.kind == "c":
        raise TypeError("the matrix must be real")
    if d.ndim != 1 or e.shape != (len(d) - 1,):
        raise ValueError("d must be a vector, with one element more than e")
    select = choose("select", select, _SELECTIONS)
    first, last = (0, len(d) - 1) if select == "a" else select_range
    if last < first or select == "i" and not 0 <= first.__index__() <= last < len(d):
        raise ValueError("select_range must be two values or indices, in order")
    scale = 2 ** np.ceil(np.log2(stop_gradient(abs(d).max() + 2 * abs(e).max(initial=0)) or 1.0) + 0.01)
    d, e = d.astype(float) / scale, e.astype(float) / scale
    squares = stop_gradient(np.append(0, e * e))
    if select == "v":
        first, end = _counts_below(stop_gradient(d), squares, np.array([first, last]) / scale).astype(int)
        last = end - 1
    numbers = np.arange(first, last + 1)
    is_few = len(d) > (1500 if eigvals_only else 8 * len(numbers)) and len(numbers) > 0
    if is_few and not _gradient.is_traced(d.sum() + e.sum()):
        values = _bisected(d, squares, numbers)
        vectors = None if eigvals_only else _inverse_iteration(d, e, values).T
    elif len(numbers):
        dense = np.diag(d) + np.diag(e, -1)
        values, vectors = (np.linalg.eigvalsh(dense), None) if eigvals_only else np.linalg.eigh(dense)
        values, vectors = values[numbers], None if eigvals_only else vectors[:, first : last + 1]
    else:
        values, vectors = d[:0], np.zeros((len(d), 0))
    values = (scale * values).astype(dtype)
    return values if eigvals_only else (values, vectors.astype(dtype))
