"""The methods of both kinds of generator that are written in Arr."""
import math
import operator
import numpy as np
from numpy import _native


def _shape(size):
    return () if size is None else tuple(size) if np.iterable(size) else (operator.index(size),)


def _is_legacy(sampler):
    return isinstance(sampler, np.random.RandomState)


def _chances(p, count):
    is_coarse = isinstance(p, np.ndarray) and p.dtype.kind == "f"
    tolerance = math.sqrt(np.finfo(p.dtype).eps) if is_coarse else 2.0**-26
    if len(p) != count or np.ndim(p) != 1:
        raise ValueError(f"p must have one chance for each of the {count} items")
    p = np.array(p, dtype=float)
    if not (abs(p.sum() - 1) <= tolerance and p.min() >= 0):
        raise ValueError(f"the chances in p must not be negative and must sum to 1; they sum to {p.sum()}")
    return p


def _weighted(sampler, p, size):
    cumulative = p.cumsum()
    cumulative /= cumulative[-1]
    return cumulative.searchsorted(sampler.random(size), "right")


def _weighted_distinct(sampler, p, count):
    """Draws as many as are missing, keeps the first of each, and takes those out of the running."""
    if np.count_nonzero(p) < count:
        raise ValueError(f"fewer than {count} items have a chance of being chosen")
    found = np.zeros(0, int)
    while len(found) < count:
        drawn = _weighted(sampler, p, count - len(found))
        found = np.concatenate((found, drawn[np.sort(np.unique(drawn, return_index=True)[1])]))
        p[drawn] = 0
    return found


# effects: Changes
def shuffle(self, x, axis=0):
    """Puts a list, or the entries along an axis of an array, in random order, in place.

    >>> x = [1, 2, 3]; np.random.default_rng(0).shuffle(x); x
    [3, 1, 2]
    """
    if isinstance(x, np.ndarray):
        if x.ndim == 0:
            raise TypeError("an array with no axes cannot be shuffled")
        x = x.swapaxes(0, axis) if axis else x
        if x.size or _is_legacy(self):
            x[...] = x[self._permutations(len(x))]
    elif axis != 0:
        raise NotImplementedError("only an array can be shuffled along an axis")
    elif len(x) > 1:
        for at, item in enumerate([x[at] for at in self._permutations(len(x)).tolist()]):
            x[at] = item


def permutation(self, x, axis=0):
    """A shuffled copy of an array, or for an integer, of `arange(x)`.

    >>> np.random.default_rng(0).permutation(4)
    array([2, 0, 1, 3])
    """
    if isinstance(x, (int, np.integer)):
        return self._permutations(max(int(x), 0))
    x = np.asarray(x)
    axis = _native.axes(axis, x.ndim)[0]
    return x.take(self._permutations(x.shape[axis]), axis)


def choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True):
    """Random entries of `a`, or of `arange(a)`, equally likely or with the chances `p`.

    >>> np.random.default_rng(0).choice([10, 20, 30], 2, replace=False)
    array([20, 30])
    """
    a = np.asarray(a)
    if (a.ndim == 0 and a.dtype.kind in "fc") or (a.ndim > 1 and _is_legacy(self)):
        raise ValueError("a must be an integer or a sequence of numbers")
    population = int(a) if a.ndim == 0 else a.shape[axis]
    if population <= 0 and 0 not in _shape(size):
        raise ValueError("there is nothing to choose from")
    if p is not None:
        p = _chances(p, population)
    if replace and p is not None:
        chosen = np.asarray(_weighted(self, p, size))
    elif replace:
        chosen = self.randint(population, size=size) if _is_legacy(self) else self.integers(population, size=size)
    else:
        count = math.prod(_shape(size))
        if not 0 <= count <= population:
            raise ValueError(f"cannot take {count} of {population} items without replacement")
        if p is not None:
            chosen = _weighted_distinct(self, p, count)
        elif _is_legacy(self):
            chosen = self._permutations(population)[:count]
        else:
            chosen = self._sample(population, count, shuffle)
        chosen = chosen[0] if size is None else chosen.reshape(size)
    if a.ndim == 0:
        return int(chosen) if size is None else chosen
    if a.ndim > 1:
        return a.take(chosen, axis)
    return a[chosen] if size is None else np.asarray(a[chosen])


def multinomial(self, n, pvals, size=None):
    """How often each outcome comes up in `n` trials. The last outcome takes whatever chance is left.

    >>> np.random.default_rng(0).multinomial(10, [0.5, 0.3, 0.2])
    array([6, 3, 1])
    """
    pvals = np.asarray(pvals, dtype=float)
    if pvals.ndim == 0 or pvals.shape[-1] == 0:
        raise ValueError("pvals must have at least one outcome")
    if not ((pvals >= 0) & (pvals <= 1)).all() or (pvals[..., :-1].sum(axis=-1) > 1 + 1e-12).any():
        raise ValueError("the chances in pvals must be from 0 to 1, with a sum of at most 1")
    if np.any(np.less(n, 0)):
        raise ValueError("n cannot be negative")
    shape = np.broadcast_shapes(np.shape(n), pvals.shape[:-1]) if size is None else _shape(size)
    return self._multinomial(np.broadcast_to(n, shape), np.broadcast_to(pvals, shape + pvals.shape[-1:]))


def dirichlet(self, alpha, size=None):
    """Shares that sum to 1, whose means are in proportion to `alpha`.

    >>> np.random.default_rng(0).dirichlet([2, 1]).round(2)
    array([0.99, 0.01])
    """
    count, alpha = len(alpha), np.asarray(alpha, dtype=float)
    if alpha.ndim != 1 or (alpha <= 0 if _is_legacy(self) else alpha < 0).any():
        raise ValueError("alpha must be a sequence of positive numbers")
    shape = _shape(size) + (count,)
    if _is_legacy(self) or not (alpha < 0.1).all():
        gammas = self.standard_gamma(alpha, shape)
        return gammas * (1 / gammas.sum(axis=-1, keepdims=True))
    # Such gammas could all underflow, so each share is broken off what is left instead.
    shares = np.zeros(shape)
    if alpha.any():
        last = np.flatnonzero(alpha)[-1]
        breaks = min(last + 1, count - 1)
        later = alpha[:0:-1].cumsum()[::-1]
        parts = self._share(alpha[:breaks], later[:breaks], shape[:-1] + (breaks,))
        shares[..., : breaks + 1] = 1
        shares[..., 1 : breaks + 1] = (1 - parts).cumprod(axis=-1)
        shares[..., :breaks] *= parts
    return shares


def multivariate_normal(self, mean, cov, size=None, check_valid="warn", tol=1e-8, *, method="svd"):
    """Normal vectors with this mean and covariance. `method` says how the covariance is factored.

    >>> np.random.default_rng(0).multivariate_normal([0, 5], [[4, 0], [0, 1]], method="cholesky").round(2)
    array([0.25, 4.87])
    """
    mean, cov = np.asarray(mean), np.asarray(cov)
    if "c" in (mean.dtype.kind, cov.dtype.kind):
        raise TypeError("mean and cov must be real")
    if mean.ndim != 1 or cov.shape != mean.shape * 2:
        raise ValueError(f"a mean of shape {mean.shape} and a covariance of shape {cov.shape} do not fit")
    if method not in ("svd", "eigh", "cholesky") or check_valid not in ("warn", "raise", "ignore"):
        raise ValueError("method must be 'svd', 'eigh' or 'cholesky', and check_valid 'warn', 'raise' or 'ignore'")
    normals, cov = self.standard_normal(_shape(size) + mean.shape), cov.astype(float)
    if method == "cholesky":
        return mean + normals @ np.linalg.cholesky(cov).T
    if method == "svd":
        left, variances, right = np.linalg.svd(cov)
        is_valid = np.allclose(right.T * variances @ right, cov, rtol=tol, atol=tol)
        axes = right if _is_legacy(self) else left.T
    else:
        variances, vectors = np.linalg.eigh(cov)
        is_valid = not (variances < -tol).any()
        axes = vectors.T
    if check_valid != "ignore" and not is_valid:
        complaint = "cov is not symmetric and positive semidefinite"
        if check_valid == "raise":
            raise ValueError(complaint)
        import warnings

        warnings.warn(complaint, RuntimeWarning)
    return mean + normals @ (np.sqrt(abs(variances))[:, None] * axes)
