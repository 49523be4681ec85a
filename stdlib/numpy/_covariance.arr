"""How variables vary together."""
import numpy as np


def _variables(m, rowvar, dtype):
    m = np.array(m, dtype, ndmin=2)
    return m if rowvar else m.T


def _observation_weights(name, weights, count):
    weights = np.asarray(weights, float)
    if name == "fweights" and (weights != weights.round()).any():
        raise TypeError("fweights must be whole numbers")
    if weights.shape != (count,):
        raise RuntimeError(f"{name} must have one weight for each of the {count} observations")
    if (weights < 0).any():
        raise ValueError(f"{name} cannot be negative")
    return weights


def cov(m, y=None, rowvar=True, bias=False, ddof=None, fweights=None, aweights=None, *, dtype=None):
    """The covariance of each pair of variables, which are the rows of `m` and `y`, or else the columns.
    `fweights` say how often an observation was made, and `aweights` how much it is trusted.

    >>> np.cov([1, 2, 3], [2, 4, 6])[0]
    array([1., 2.])
    """
    given = [np.asarray(part) for part in (m, y) if part is not None]
    if any(part.ndim > 2 for part in given) or (ddof is not None and ddof != int(ddof)):
        raise ValueError("cov needs arrays with at most two axes, and a whole ddof")
    dtype = np.result_type(*given, float) if dtype is None else dtype
    x = _variables(given[0], rowvar or given[0].ndim == 1, dtype)
    if len(x) == 0:
        return np.zeros((0, 0))
    if y is not None:
        x = np.concatenate((x, _variables(y, rowvar or len(np.atleast_2d(y)) == 1, dtype)))
    ddof, count, weights = (0 if bias else 1) if ddof is None else ddof, x.shape[1], None
    if fweights is not None:
        weights = _observation_weights("fweights", fweights, count)
    if aweights is not None:
        aweights = _observation_weights("aweights", aweights, count)
        weights = aweights if weights is None else weights * aweights
    x -= np.average(x, 1, weights)[:, None]
    if weights is None:
        freedom, weighted = count - ddof, x
    else:
        total, weighted = weights.sum(), x * weights
        freedom = total - (ddof if aweights is None else ddof * (weights * aweights).sum() / total)
    products = x @ weighted.T.conj()
    products *= np.true_divide(1, max(freedom, 0))
    return products.squeeze()


def corrcoef(x, y=None, rowvar=True, *, dtype=None):
    """Pearson's correlation of each pair of variables, which are given as for `cov`.

    >>> np.corrcoef([1, 2, 3], [6, 4, 2])[0]
    array([ 1., -1.])
    """
    c = cov(x, y, rowvar, dtype=dtype)
    if c.ndim == 0:
        return c / c
    deviations = np.sqrt(c.diagonal().real)
    c = c / deviations[:, None] / deviations
    for part in (c.real, c.imag) if c.dtype.kind == "c" else (c,):
        part[...] = part.clip(-1, 1)
    return c
