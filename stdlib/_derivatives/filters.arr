"""The gradient rules of the primitives behind SciPy's filters and sparse matrices."""
import numpy as np
from scipy import _filters, _sparse


def _feed_back_by_drive(g, x):
    return _filters.feed_back(x, g[..., ::-1])[..., ::-1]


def _feed_back_by_coefficients(g, x, out):
    adjoint = _feed_back_by_drive(g, x)
    return -np.stack([np.sum(adjoint[..., lag:] * out[..., :-lag]) for lag in range(1, len(x) + 1)])


feed_back = _feed_back_by_coefficients, _feed_back_by_drive


def _weigh_by_source(g, y):
    return _filters.weigh_windows(np.pad(g, [(n - 1, n - 1) for n in y.shape]), np.flip(y))


weigh_windows = _weigh_by_source, lambda g, x: _filters.weigh_windows(x, g)
weigh_windows_forward = lambda t, y: _filters.weigh_windows(t, y), lambda t, x: _filters.weigh_windows(x, t)


def _sparse_product_by_values(g, y, z, pointers, is_transposed):
    rows = np.repeat(np.arange(len(pointers) - 1), np.diff(pointers))
    products = g[z] * y[rows] if is_transposed else g[rows] * y[z]
    return products.sum(tuple(range(1, g.ndim)))


def _sparse_product_by_dense(g, x, z, shape, pointers, is_transposed):
    columns = len(g) if is_transposed else shape[0]
    return _sparse.times_dense((x, z, pointers, columns), g, not is_transposed)


sparse_product = _sparse_product_by_values, _sparse_product_by_dense, None
