"""`vectorize`: a script's function, mapped over the elements of arrays."""
import numpy as np


def _core_axes(signature):
    """The names of the last axes of each input and of each output, from a signature such as `(m,n),(n)->(m)`."""
    sides = "".join(signature.split()).split("->")
    cores = [[core.split(",") if core else [] for core in side[1:-1].split("),(")] for side in sides]
    names = [name for side in cores for core in side for name in core]
    is_bracketed = all(side[:1] + side[-1:] == "()" for side in sides)
    if len(sides) != 2 or not is_bracketed or not all(f"_{name}".isidentifier() and name for name in names):
        raise ValueError(f"{signature!r} is not a signature such as '(m,n),(n)->(m)'")
    return cores


def _outer_shape(shape, core, sizes):
    """The axes before the core ones, whose sizes are noted in `sizes` or held to it."""
    outer = len(shape) - len(core)
    if outer < 0 or any(sizes.setdefault(name, size) != size for name, size in zip(core, shape[outer:])):
        raise ValueError(f"the shape {shape} does not fit the signature's ({','.join(core)}), with sizes {sizes}")
    return shape[:outer]


def _map_over_cores(function, arrays, inputs, outputs, otypes):
    if len(arrays) != len(inputs):
        raise TypeError(f"the signature has {len(inputs)} arguments, but {len(arrays)} were given")
    sizes = {}
    outer = np.broadcast_shapes(*[_outer_shape(a.shape, core, sizes) for a, core in zip(arrays, inputs)])

    def full_shape(core):
        return outer + tuple(sizes[name] for name in core)

    arrays = [np.broadcast_to(a, full_shape(core)) for a, core in zip(arrays, inputs)]
    columns = [[] for _ in outputs]
    for index in np.ndindex(outer):
        result = function(*[a[index] for a in arrays])
        parts = result if isinstance(result, tuple) else (result,)
        if len(parts) != len(outputs):
            raise ValueError(f"the signature has {len(outputs)} results, but the function gave {len(parts)}")
        for part, core, column in zip(parts, outputs, columns):
            column.append(np.array(part))
            if _outer_shape(column[-1].shape, core, sizes):
                raise ValueError(f"a result has more axes than the signature's ({','.join(core)})")
    if 0 in outer and (otypes is None or any(name not in sizes for core in outputs for name in core)):
        raise ValueError("with no elements, vectorize needs otypes, and results whose sizes the arguments give")
    dtypes = otypes or [column[0].dtype for column in columns]
    results = [np.array(parts, dtype).reshape(full_shape(core)) for parts, dtype, core in zip(columns, dtypes, outputs)]
    return tuple(results) if len(results) > 1 else results[0]


class vectorize:
    """Wraps a function of numbers so that it is called for each element of its broadcast arguments.
    With a `signature` such as `'(n),(n)->()'`, it is called for each block of their last axes instead.

    >>> vectorize(lambda n: n // 2 if n % 2 == 0 else 3 * n + 1)([6, 7])
    array([ 3, 22])
    """

    def __new__(cls, pyfunc=None, *args, **options):
        # With only options, it is a decorator.
        return (lambda function: cls(function, **options)) if pyfunc is None else object.__new__(cls)

    def __init__(self, pyfunc, otypes=None, doc=None, excluded=None, cache=False, signature=None):
        self.pyfunc, self.otypes, self.excluded = pyfunc, otypes, set(excluded or ())
        self._cores = None if signature is None else _core_axes(signature)
        self.__name__, self.__doc__ = getattr(pyfunc, "__name__", "vectorized"), doc or getattr(pyfunc, "__doc__", None)

    def __call__(self, *args, **kwargs):
        given = {**dict(enumerate(args)), **kwargs}
        keys = [key for key in given if key not in self.excluded]
        if not keys:
            return self.pyfunc(*args, **kwargs)

        def call(*items):
            given.update(zip(keys, items))
            return self.pyfunc(*(given[at] for at in range(len(args))), **{name: given[name] for name in kwargs})

        function = call if kwargs or self.excluded else self.pyfunc
        if self._cores:
            return _map_over_cores(function, [np.asarray(given[key]) for key in keys], *self._cores, self.otypes)
        arrays = np.broadcast_arrays(*(given[key] for key in keys))
        results = list(map(function, *(a.ravel().tolist() for a in arrays)))
        if not results and self.otypes is None:
            raise ValueError("with no elements, vectorize needs otypes")
        has_several = isinstance(results[0], tuple) if results else len(self.otypes) > 1
        columns = (list(zip(*results)) or [()] * len(self.otypes)) if has_several else [results]
        dtypes = self.otypes or [np.asarray(column[0]).dtype for column in columns]
        # Text is as wide as the longest result, and not the first.
        dtypes = [str if np.dtype(dtype).kind == "U" else dtype for dtype in dtypes]
        outputs = tuple(np.array(column, dtype).reshape(arrays[0].shape) for column, dtype in zip(columns, dtypes))
        if any([isinstance(given[key], np.ndarray) and type(given[key]) is not np.ndarray for key in keys]):
            outputs = tuple(map(np.matrix, outputs))
        return outputs if has_several else outputs[0]
