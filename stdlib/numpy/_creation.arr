"""New arrays that are built from the native ones."""
import math
import numpy as np
from numpy import _native


def identity(n, dtype=None):
    """The square matrix with ones on its diagonal.

    >>> identity(2, int).tolist()
    [[1, 0], [0, 1]]
    """
    return np.eye(n, dtype=dtype)


def ndim(a):
    """The number of axes of an array-like.

    >>> ndim([[1, 2]])
    2
    """
    return len(shape(a))


def shape(a):
    """The size of each axis of an array-like.

    >>> shape([[1, 2]])
    (1, 2)
    """
    if hasattr(a, "shape"):
        return a.shape
    if hasattr(a, "__array__"):
        return np.asarray(a).shape
    if isinstance(a, (str, dict)) or not hasattr(a, "__len__"):
        return ()
    # Only the nesting counts, so strings and other objects are fine as items.
    return np.asarray(a, bool).shape


def size(a, axis=None):
    """The number of elements, in all or along some axes.

    >>> size(ones((2, 3)), 1)
    3
    """
    sizes = shape(a)
    return math.prod(sizes if axis is None else [sizes[each] for each in _native.axes(axis, len(sizes))])


def iterable(y):
    """Whether a for loop accepts the value.

    >>> iterable([1]), iterable(1)
    (True, False)
    """
    try:
        iter(y)
    except TypeError:
        return False
    return True


def asarray_chkfinite(a, dtype=None, order=None):
    """`asarray`, but NaN and infinity are errors.

    >>> asarray_chkfinite([1.5])
    array([1.5])
    """
    a = np.asarray(a, dtype, order)
    if a.dtype.kind in "fc" and not np.isfinite(a).all():
        raise ValueError("the array holds NaN or infinity")
    return a


def require(a, dtype=None, requirements=None):
    """The value as an array with the given flags: C, F, W (writeable) or O (owns its data).

    >>> require(ones((2, 3)), requirements='F').strides
    (8, 16)
    """
    wanted = {flag[0].upper() for flag in requirements or ()}
    if not wanted <= set("CFWOAE") or {"C", "F"} <= wanted:
        raise ValueError(f"these requirements cannot be met: {requirements!r}")
    order = "C" if "C" in wanted else "F" if "F" in wanted else "A"
    a = np.asarray(a, dtype, order)
    if ("W" in wanted and not a.flags.writeable) or ("O" in wanted and a.base is not None):
        return a.copy(order)
    return a


def _inexact_type(*values):
    operands = (value if isinstance(value, (int, float, complex)) else np.asarray(value) for value in values)
    common = np.result_type(*operands)
    if common.kind in "UMm":
        raise TypeError(f"evenly spaced samples are numbers, not {common}; arange counts dates and spans")
    return common if common.kind in "fc" else np.dtype(float)


def linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None, axis=0, *, device=None):
    """`num` evenly spaced numbers from `start` to `stop`.

    >>> linspace(0, 1, 5)
    array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    """
    if isinstance(num, (float, np.floating)):
        raise TypeError(f"num, the number of samples, must be an integer, not {num}")
    if len(range(num)) != num:
        raise ValueError(f"the number of samples cannot be negative: {num}")
    if type(start) in (int, float) and type(stop) in (int, float):
        start, stop = np.float64(start), np.float64(stop)
        span, counts = stop - start, np.arange(num, dtype=float)
    else:
        common = _inexact_type(start, stop)
        start, stop = np.asarray(start, common), np.asarray(stop, common)
        span = stop - start
        counts = np.arange(num, dtype=common).reshape((-1,) + (1,) * span.ndim)
    gaps = num - 1 if endpoint else num
    step = span / gaps if gaps > 0 else np.nan
    if gaps <= 0:
        points = counts * span + start
    elif step.all() if step.ndim else step:
        points = counts * step + start
    else:
        points = counts / gaps * span + start
    if endpoint and num > 1:
        points[-1] = stop
    if axis != 0:
        points = np.moveaxis(points, 0, axis)
    if dtype is not None:
        points = (np.floor(points) if np.dtype(dtype).kind in "iu" else points).astype(dtype)
    if device is not None:
        points = points.to_device(device)
    return (points, step) if retstep else points


def logspace(start, stop, num=50, endpoint=True, base=10.0, dtype=None, axis=0):
    """`base` to the power of evenly spaced numbers.

    >>> logspace(0, 2, 3)
    array([  1.,  10., 100.])
    """
    if not isinstance(base, (int, float)) and np.ndim(base):
        start, stop, base = np.broadcast_arrays(start, stop, base)
        base = np.expand_dims(base, axis)
    points = np.power(base, linspace(start, stop, num, endpoint, axis=axis))
    return points if dtype is None else points.astype(dtype)


def geomspace(start, stop, num=50, endpoint=True, dtype=None, axis=0):
    """`num` numbers from `start` to `stop`, each a fixed multiple of the one before.

    >>> geomspace(1, 100, 3)
    array([  1.,  10., 100.])
    """
    start, stop = np.asarray(start), np.asarray(stop)
    if not (start.all() and stop.all()):
        raise ValueError("a geometric sequence cannot include zero")
    common = np.result_type(start, stop, float(num), np.zeros((), dtype))
    direction = np.sign(start.astype(common))
    start, stop = start / direction, stop / direction
    points = logspace(np.log10(start), np.log10(stop), num, endpoint, dtype=common)
    if num > 0:
        points[0] = start
    if endpoint and num > 1:
        points[-1] = stop
    return np.moveaxis(points * direction, 0, axis).astype(common if dtype is None else dtype)


def _along(vector, axis, ndim):
    return np.asarray(vector).reshape((1,) * axis + (-1,) + (1,) * (ndim - axis - 1))


def _open_grid(lines):
    return tuple([_along(line, axis, len(lines)) for axis, line in enumerate(lines)])


def _full_grid(lines, shape, dtype):
    result = np.empty((len(lines), *shape), dtype)
    later = len(lines)
    for axis, line in enumerate(lines):
        later -= 1
        result[axis] = line[(...,) + (None,) * later] if later else line
    return result


def meshgrid(*xi, copy=True, sparse=False, indexing="xy"):
    """The coordinates of every point of the grid that the vectors span.

    >>> [grid.tolist() for grid in meshgrid([1, 2], [7, 8])]
    [[[1, 2], [1, 2]], [[7, 7], [8, 8]]]
    """
    if indexing not in ("xy", "ij"):
        raise ValueError("indexing must be 'xy' or 'ij'")
    axes = list(range(len(xi)))
    if indexing == "xy" and len(xi) > 1:
        axes[:2] = 1, 0
    grids = [_along(x, axis, len(xi)) for x, axis in zip(xi, axes)]
    if not sparse:
        shape = [grids[axis].size for axis in axes]
        grids = [grid if list(grid.shape) == shape else np.broadcast_to(grid, shape) for grid in grids]
    return tuple([grid.copy() for grid in grids] if copy else grids)


def indices(dimensions, dtype=int, sparse=False):
    """For each axis of a shape, an array of every element's index along that axis.

    >>> indices((2, 2))[0].tolist()
    [[0, 0], [1, 1]]
    """
    dimensions = tuple(dimensions)
    lines = [np.arange(n, dtype=dtype) for n in dimensions]
    return _open_grid(lines) if sparse else _full_grid(lines, dimensions, dtype)


def fromfunction(function, shape, *, dtype=float, **kwargs):
    """Calls `function` once, with an array of indices for each axis.

    >>> fromfunction(lambda i: i**2, (4,))
    array([0., 1., 4., 9.])
    """
    return function(*indices(shape, dtype), **kwargs)


def fromiter(iter, dtype, count=-1):
    """An array of the items of an iterable, or of its first `count`.

    >>> fromiter((n * n for n in range(3)), int)
    array([0, 1, 4])
    """
    items = list(iter) if count < 0 else [item for _, item in zip(range(count), iter)]
    if len(items) < count:
        raise ValueError(f"the iterable has only {len(items)} of {count} items")
    result = np.array(items, dtype)
    if result.ndim != 1:
        raise ValueError("each item must be one number")
    return result


def _points(bounds):
    """What `start:stop:step` means in `r_` and `mgrid`. An imaginary step is a count of points."""
    start, step = 0 if bounds.start is None else bounds.start, 1 if bounds.step is None else bounds.step
    if isinstance(step, (complex, np.complexfloating)):
        return linspace(start, bounds.stop, int(abs(step)))
    return np.arange(start, bounds.stop, step)


class _Grid:
    """The coordinates of the grid that its slices span. An imaginary step is a count of points.

    >>> mgrid[:2, 0:1:3j][1].tolist(), ogrid[:2, :3][0].shape
    ([[0.0, 0.5, 1.0], [0.0, 0.5, 1.0]], (2, 1))
    """

    def __init__(self, sparse):
        self.sparse = sparse

    def __getitem__(self, key):
        if isinstance(key, slice):
            return _points(key)
        lines = [_points(bounds) for bounds in key]
        common = np.result_type(*lines)
        if self.sparse:
            return _open_grid([line.astype(common) for line in lines])
        return _full_grid(lines, [len(line) for line in lines], common)


mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)


class _Joiner:
    """Joins what stands between its brackets. A first entry 'axis,ndmin,place' changes how; 'r' or 'c' gives a matrix.

    >>> r_[0, 2:4], c_[[1, 2], [3, 4]].tolist()
    (array([0, 2, 3]), [[1, 3], [2, 4]])
    """

    def __init__(self, *settings):
        self.settings = settings

    def __getitem__(self, key):
        entries, settings = key if isinstance(key, tuple) else (key,), self.settings
        directive = entries[0] if isinstance(entries[0], str) else ""
        if directive not in ("", "r", "c"):
            given = tuple([int(number) for number in directive.split(",")])
            settings = given + settings[len(given) :]
        joined = _native.join_entries(entries[1:] if directive else entries, _points, *settings)
        if directive == "c" and joined.ndim == 1:
            return np.matrix(joined).T
        has_matrix = any([type(entry) is not np.ndarray and isinstance(entry, np.ndarray) for entry in entries])
        return np.matrix(joined) if has_matrix or directive in ("r", "c") else joined


r_ = _Joiner(0, 1, -1)
c_ = _Joiner(-1, 2, 0)


def diagflat(v, k=0):
    """The matrix with all the elements of `v` on one diagonal.

    >>> diagflat([[1], [2]]).tolist()
    [[1, 0], [0, 2]]
    """
    return np.diag(np.ravel(v), k)


def tri(N, M=None, k=0, dtype=float):
    """A matrix with ones on and below the diagonal that is `k` above the main one.

    >>> tri(2, dtype=int).tolist()
    [[1, 0], [1, 1]]
    """
    return (np.arange(N)[:, None] + k >= np.arange(N if M is None else M)).astype(dtype)


def vander(x, N=None, increasing=False):
    """The matrix whose columns are the first `N` powers of a vector, highest first.

    >>> vander([2, 3], 3).tolist()
    [[4, 2, 1], [9, 3, 1]]
    """
    x = np.asarray(x)
    if x.ndim != 1:
        raise ValueError(f"vander takes a vector, not shape {x.shape}")
    powers = np.ones((len(x), len(x) if N is None else N), np.promote_types(x.dtype, int))
    powers[:, 1:] = x[:, None]
    powers = np.cumprod(powers, axis=1)
    return powers if increasing else powers[:, ::-1].copy()
