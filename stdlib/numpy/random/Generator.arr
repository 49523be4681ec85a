"""The methods that only a `Generator` has and that are written in Arr."""
import numpy as np


def permuted(self, x, *, axis=None, out=None):
    """A copy in which each row along `axis` is shuffled on its own. With no axis, all elements are.

    >>> np.random.default_rng(0).permuted([[1, 2, 3], [4, 5, 6]], axis=1)[1]
    array([6, 5, 4])
    """
    x = np.asarray(x)
    if out is None:
        out = np.empty_like(x)
    elif not isinstance(out, np.ndarray):
        raise TypeError("out must be an array")
    elif out.shape != x.shape:
        raise ValueError(f"out has shape {out.shape}, but x has shape {x.shape}")
    if axis is None:
        order = "F" if out.flags.f_contiguous and not out.flags.c_contiguous else "C"
        shuffled = x.ravel(order)[self._permutations(x.size)].reshape(x.shape, order=order)
    else:
        rows = np.moveaxis(x, axis, -1)
        shuffled = np.moveaxis(np.take_along_axis(rows, self._permutations(rows.shape), -1), -1, axis)
    np.copyto(out, shuffled, casting="safe")
    return out
