"""Work on the index arrays of sparse matrices."""
import numpy as np
from numpy import _gradient


def index_dtype(*bounds):
    return np.int32 if max(bounds) < 2**31 else np.int64


def spans(starts, counts):
    """The ranges with these starts and lengths, one after another."""
    ends = np.cumsum(counts)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - (ends - counts), counts)


def pointers_from(counts):
    pointers = np.zeros(len(counts) + 1, int)
    np.cumsum(counts, out=pointers[1:])
    return pointers


def worth_storing(values):
    """Which are not zero. A traced zero has a derivative, so it counts too."""
    return np.ones(values.shape, bool) if _gradient.is_traced(values) else values != 0


def is_scalar(value):
    return np.isscalar(value) or isinstance(value, np.ndarray) and value.ndim == 0
