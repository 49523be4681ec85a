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


bit_generator = property(lambda self: self._origin(), doc="The `PCG64` that supplies the bits, and has the `state`.")


def spawn(self, n_children):
    """A list of new generators, whose streams are independent of this one's and of each other.

    >>> [int(child.integers(100)) for child in np.random.default_rng(0).spawn(2)]
    [80, 66]
    """
    return [np.random.Generator(bits) for bits in self.bit_generator.spawn(n_children)]


def multivariate_hypergeometric(self, colors, nsample, size=None, method="marginals"):
    """How many items of each kind are among `nsample` that are drawn without replacement. `colors` counts each kind.

    >>> np.random.default_rng(0).multivariate_hypergeometric([2, 3], 5)
    array([2, 3])
    """
    if method not in ("marginals", "count"):
        raise ValueError("method must be 'marginals' or 'count'")
    colors = np.asarray(colors)
    if colors.ndim != 1 or colors.size and (colors.dtype.kind not in "iu" or colors.min() < 0):
        raise ValueError("colors must be a sequence of integers that are not negative")
    later = int(colors.sum())
    if not isinstance(nsample, (int, np.integer)) or not 0 <= nsample <= later:
        raise ValueError(f"nsample must be an integer from 0 to the {later} items")
    wanted = np.full(() if size is None else size, nsample)
    counts = np.zeros(wanted.shape + colors.shape, int)
    for kind, count in enumerate(colors.tolist()):
        later -= count
        counts[..., kind] = self.hypergeometric(count, later, wanted)
        wanted -= counts[..., kind]
    return counts
