"""`nditer`: a walk over the elements of arrays, as views that can be written to."""
import numpy as np

_FLAGS = "multi_index", "c_index", "f_index", "zerosize_ok", "refs_ok"
_ACCESS = "readonly", "readwrite", "writeonly"


def _check_flags(given, known):
    for flag in given:
        if flag not in known:
            raise NotImplementedError(f"nditer does not support the flag {flag!r}")


def _access_of_each(op_flags, operands):
    """Whether each operand is written to. One that is `None` will be allocated."""
    if op_flags is None:
        return [operand is None for operand in operands]
    each = [op_flags] * len(operands) if isinstance(op_flags[0], str) else op_flags
    if len(each) != len(operands):
        raise ValueError("op_flags must have one list of flags for each operand")
    for flags in each:
        _check_flags(flags, _ACCESS + ("allocate", "no_broadcast"))
        if sum([flag in _ACCESS for flag in flags]) != 1:
            raise ValueError("each operand needs one of the flags readonly, readwrite and writeonly")
    return ["readonly" not in flags for flags in each]


def _in_memory_order(arrays, ndim):
    """The axes from the slowest to the fastest. One moves inwards only if no array lies otherwise."""
    axes = []
    for axis in reversed(range(ndim)):
        place = 0
        for at, inner in enumerate(axes):
            spanning = [a for a in arrays if min(a.shape[axis], a.shape[inner]) > 1]
            steps = [(abs(a.strides[axis]), abs(a.strides[inner])) for a in spanning]
            verdicts = [own < other for own, other in steps if own and other]
            if not all(verdicts):
                break
            place = at + 1 if verdicts else place
        axes.insert(place, axis)
    return axes


class nditer:
    """Walks the elements of an array, or of several that are broadcast together, in the order of their memory.

    Each comes as a view with no axes. With `op_flags=["readwrite"]`, assign to it by `x[...] = value`.

    >>> it = np.nditer(np.eye(2), flags=["multi_index"]); [it.multi_index for x in it if x]
    [(0, 0), (1, 1)]
    """

    def __init__(self, op, flags=None, op_flags=None, op_dtypes=None, order="K"):
        self._flags = tuple(flags or ())
        _check_flags(self._flags, _FLAGS)
        if order not in ("C", "F", "A", "K"):
            raise ValueError(f"order must be 'C', 'F', 'A' or 'K', not {order!r}")
        if op_dtypes is not None:
            raise NotImplementedError("nditer does not support op_dtypes; convert the operands with astype")
        given = list(op) if isinstance(op, (list, tuple)) else [op]
        are_written = _access_of_each(op_flags, given)
        written = [a for a, is_written in zip(given, are_written) if is_written and a is not None]
        if not all([isinstance(a, np.ndarray) for a in written]):
            raise TypeError("an operand that is written to must be an array")
        inputs = [np.asarray(a) for a in given if a is not None]
        self._shape = np.broadcast_shapes(*[a.shape for a in inputs])
        operands = [np.zeros(self._shape, np.result_type(*inputs)) if a is None else np.asarray(a) for a in given]
        self.operands = tuple(operands)
        self._views = [self._view(a, is_written) for a, is_written in zip(self.operands, are_written)]
        self.nop, self.itersize = len(given), self._views[0].size
        if self.itersize == 0 and "zerosize_ok" not in self._flags:
            raise ValueError("nditer needs the flag 'zerosize_ok' for operands with no elements")
        self._plan(order, [np.broadcast_to(a, self._shape) for a in inputs], is_allocating=len(inputs) < len(given))
        self.reset()

    def _view(self, array, is_written):
        if not is_written:
            return np.broadcast_to(array, self._shape)
        if array.shape != self._shape or not array.flags.writeable:
            raise ValueError("an operand that is written to must be writeable, and cannot be broadcast")
        return array

    def _plan(self, order, arrays, is_allocating):
        axes = list(range(len(self._shape)))
        self._backwards = set()
        if order == "F" or order == "A" and all([a.flags.f_contiguous for a in self.operands]):
            axes.reverse()
        elif order == "K":
            axes = _in_memory_order(arrays, len(axes))
            for axis in () if is_allocating else axes:
                steps = [a.strides[axis] for a in arrays]
                if min(steps) < 0 and max(steps) <= 0:
                    self._backwards.add(axis)
        self._fastest_first = axes[::-1]

    def reset(self):
        """Goes back to the first element."""
        self.iterindex, self._has_given = 0, False

    def iternext(self):
        """Goes on to the next element, and tells whether there is one."""
        self.iterindex = min(self.iterindex + 1, self.itersize)
        return not self.finished

    def close(self):
        """Does nothing, since no operand is copied."""

    @property
    def finished(self):
        """Whether it has passed the last element."""
        return self.iterindex >= self.itersize

    def _position(self):
        if self.finished:
            raise ValueError("the iterator is past its end")
        position, rest = list(self._shape), self.iterindex
        for axis in self._fastest_first:
            rest, at = divmod(rest, self._shape[axis])
            position[axis] = self._shape[axis] - 1 - at if axis in self._backwards else at
        return tuple(position)

    @property
    def multi_index(self):
        """The present element's index along each axis."""
        if "multi_index" not in self._flags:
            raise ValueError("this needs the flag 'multi_index'")
        return self._position()

    @property
    def index(self):
        """The present element's position in C order or in Fortran order."""
        if "c_index" not in self._flags and "f_index" not in self._flags:
            raise ValueError("this needs the flag 'c_index' or 'f_index'")
        return int(np.ravel_multi_index(self._position(), self._shape, order="C" if "c_index" in self._flags else "F"))

    @property
    def value(self):
        """The present element, or a tuple with that of each operand."""
        return self[0] if self.nop == 1 else self[:]

    def __getitem__(self, which):
        key, chosen = (*self._position(), ...), self._views[which]
        return tuple([view[key] for view in chosen]) if isinstance(which, slice) else chosen[key]

    def __setitem__(self, which, value):
        self[which][...] = value

    def __len__(self):
        return self.nop

    def __iter__(self):
        return self

    def __next__(self):
        if self._has_given:
            self.iternext()
        if self.finished:
            raise StopIteration
        self._has_given = True
        return self.value

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        return None
