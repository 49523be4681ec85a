"""Products that are rearrangements of `matmul` and `multiply`."""
import numpy as np


def _with_axes(x, least, function):
    x = np.asarray(x)
    if x.ndim < least:
        raise ValueError(f"{function} needs an operand with at least {least} axes, not shape {x.shape}")
    return x


def _conjugated(x):
    return x.conj() if x.dtype.kind == "c" else x


def _product(a, b, out, new_axes, casting, dtype):
    """`a @ b` without the axes of size 1, at `new_axes`, that made matrices of vectors."""
    result = np.matmul(a, b, casting=casting, dtype=dtype).squeeze(new_axes)
    if out is None:
        return result[()] if result.ndim == 0 else result
    np.copyto(out, result, casting=casting)
    return out


def vecdot(x1, x2, /, out=None, *, casting="same_kind", dtype=None, axis=-1, keepdims=False):
    """The sum of `conj(x1) * x2` along an axis. The other axes are broadcast.

    >>> vecdot([[1, 2], [3, 4]], [10, 1])
    array([12, 34])
    """
    x1 = np.moveaxis(_with_axes(x1, 1, "vecdot"), axis, -1)
    x2 = np.moveaxis(_with_axes(x2, 1, "vecdot"), axis, -1)
    if keepdims and out is not None:
        vecdot(x1, x2, out.squeeze(axis), casting=casting, dtype=dtype)
        return out
    result = _product(_conjugated(x1)[..., None, :], x2[..., None], out, (-2, -1), casting, dtype)
    return np.expand_dims(result, axis) if keepdims else result


def matvec(x1, x2, /, out=None, *, casting="same_kind", dtype=None):
    """Each matrix of the stack `x1` times the matching vector of the stack `x2`.

    >>> matvec([[1, 2], [3, 4]], [10, 1])
    array([12, 34])
    """
    return _product(_with_axes(x1, 2, "matvec"), _with_axes(x2, 1, "matvec")[..., None], out, -1, casting, dtype)


def vecmat(x1, x2, /, out=None, *, casting="same_kind", dtype=None):
    """The conjugate of each vector of the stack `x1` times the matching matrix of the stack `x2`.

    >>> vecmat([10, 1], [[1, 2], [3, 4]])
    array([13, 24])
    """
    rows = _conjugated(_with_axes(x1, 1, "vecmat"))[..., None, :]
    return _product(rows, _with_axes(x2, 2, "vecmat"), out, -2, casting, dtype)


def kron(a, b):
    """The Kronecker product: a block, shaped like `b`, for each element of `a`.

    >>> kron([1, 10], [1, 2, 3])
    array([ 1,  2,  3, 10, 20, 30])
    """
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return a * b
    ndim = max(a.ndim, b.ndim)
    blocks, block = (1,) * (ndim - a.ndim) + a.shape, (1,) * (ndim - b.ndim) + b.shape
    spread_a = a.reshape([size for count in blocks for size in (count, 1)])
    spread_b = b.reshape([size for count in block for size in (1, count)])
    return (spread_a * spread_b).reshape([m * n for m, n in zip(blocks, block)])
