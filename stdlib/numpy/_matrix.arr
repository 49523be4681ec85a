"""`matrix`: an array that always has two axes, and whose `*` is the matrix product."""
import _classes
import numpy as np
import operator
from numpy._matrices import call_with_arrays, reduced, rounded, with_matrices, without_matrices

_KEEPING_THE_CLASS = """
    argpartition argsort astype choose clip compress conj conjugate copy cumprod cumsum diagonal dot flatten ravel
    repeat reshape squeeze swapaxes transpose
"""
_REDUCING = "all any argmax argmin max mean min prod ptp std sum var"


def _number(text):
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            pass
    return complex(text)


def _parsed(text):
    rows = text.replace("[", "").replace("]", "").replace(",", " ").split(";")
    numbers = [[_number(cell) for cell in row.split()] for row in rows]
    if any([len(row) != len(numbers[0]) for row in numbers]):
        raise ValueError("the rows of a matrix must have the same length")
    return numbers


def _forwarded(name):
    return property(
        lambda self: with_matrices(getattr(self._array, name)),
        lambda self, value: setattr(self._array, name, without_matrices(value)),
        doc=f"As `ndarray.{name}`.",
    )


class matrix(np.ndarray):
    """An array that always has two axes, and whose `*` and `**` are matrix products. In text, `;` ends a row.

    >>> np.matrix("1 1; 0 1") ** 3
    matrix([[1, 3],
            [0, 1]])
    """

    __array_subclass__ = call_with_arrays
    __array_ufunc__ = __hash__ = None

    def __new__(cls, data, dtype=None, copy=True):
        data = _parsed(data) if isinstance(data, str) else without_matrices(data)
        array = np.array(data, dtype) if copy else np.asarray(data, dtype).view()
        if array.ndim > 2 and not (isinstance(data, np.ndarray) and array.squeeze().ndim <= 2):
            raise ValueError(f"a matrix has two axes, not shape {array.shape}")
        return matrix._of(array)

    @staticmethod
    def _of(array):
        if array.ndim > 2:
            array = array.squeeze()
            if array.ndim > 2:
                raise ValueError(f"the shape {array.shape} has too many axes for a matrix")
        self = _classes.new_instance(matrix)
        self._array = array if array.ndim == 2 else array.reshape(1, array.size)
        return self

    def __array__(self, dtype=None, copy=None):
        return np.array(self._array.view(), dtype, copy=copy)

    def getA(self):
        """The same elements as a plain array."""
        return self._array.view()

    def getA1(self):
        """The elements as a plain array with one axis."""
        return self._array.ravel()

    def getT(self):
        """The transpose."""
        return matrix._of(self._array.T)

    def getH(self):
        """The conjugate transpose."""
        return matrix._of(self._array.T.conj() if self.dtype.kind == "c" else self._array.T)

    def getI(self):
        """The inverse, or if it is not square, the pseudo-inverse."""
        rows, columns = self.shape
        return matrix._of((np.linalg.inv if rows == columns else np.linalg.pinv)(self._array))

    A, A1, T, H, I = map(property, (getA, getA1, getT, getH, getI))
    mT, real, imag, flat, dtype, flags = map(_forwarded, ("mT", "real", "imag", "flat", "dtype", "flags"))

    @property
    def shape(self):
        """The numbers of rows and of columns."""
        return self._array.shape

    @shape.setter
    def shape(self, shape):
        view = self._array.view()
        view.shape = shape
        self._array = matrix._of(view)._array

    def setflags(self, *args, **keywords):
        """As `ndarray.setflags`."""
        self._array.setflags(*args, **keywords)

    def round(self, decimals=0, out=None):
        """As `ndarray.round`. As in NumPy, floats that are rounded to some places give a plain array."""
        return rounded(self._array.round(decimals, without_matrices(out)), decimals)

    def trace(self, *args, **keywords):
        """The sum of the diagonal, as a matrix of one element."""
        return matrix(self._array.trace(*args, **keywords))

    def take(self, *args, **keywords):
        """As `ndarray.take`, as a matrix."""
        return matrix(self._array.take(*without_matrices(args), **keywords), copy=False)

    def view(self, dtype=None):
        """The same memory as a matrix of another dtype, or for `np.ndarray` as a plain array."""
        if dtype is np.ndarray:
            return self.A
        return matrix._of(self.A if dtype is None or dtype is matrix else self._array.view(dtype))

    def resize(self, *args, **keywords):
        """Fails: use `reshape`."""
        raise NotImplementedError("a matrix cannot be resized in place")

    def __getitem__(self, key):
        part = self._array[without_matrices(key)]
        if not isinstance(part, np.ndarray):
            return part
        if part.ndim > 2:
            raise IndexError("this subscript would give a matrix more than two axes; use it on np.asarray(m)")
        is_column = part.ndim == 1 and isinstance(key, tuple) and len(key) > 1 and np.isscalar(key[1])
        return matrix._of(part[:, None] if is_column else part)

    def __setitem__(self, key, value):
        # A column keeps its second axis, so that it takes a column.
        is_column = isinstance(key, tuple) and len(key) == 2 and isinstance(key[0], slice) and np.isscalar(key[1])
        if is_column:
            self._array[key][:, None] = without_matrices(value)
        else:
            self._array[without_matrices(key)] = without_matrices(value)

    def __len__(self):
        return len(self._array)

    def __iter__(self):
        return map(matrix._of, self._array)

    def __contains__(self, item):
        return without_matrices(item) in self._array

    def __mul__(self, other):
        if isinstance(other, (np.ndarray, list, tuple)):
            return matrix._of(np.dot(self._array, matrix(other, copy=False)._array))
        return matrix._of(self._array * other) if np.isscalar(other) else NotImplemented

    def __rmul__(self, other):
        return matrix._of(np.dot(other, self._array))

    def __pow__(self, exponent):
        return matrix._of(np.linalg.matrix_power(self._array, exponent))

    def __imul__(self, other):
        self._array[...] = (self * other)._array
        return self

    def __ipow__(self, exponent):
        self._array[...] = (self**exponent)._array
        return self

    def __copy__(self, memo=None):
        return matrix._of(self._array.copy(order="K"))

    __deepcopy__ = __copy__

    def __repr__(self):
        # The name is one letter longer than `array`.
        with np.printoptions(linewidth=np.get_printoptions()["linewidth"] - 1):
            return "matrix" + repr(self._array).removeprefix("array").replace("\n", "\n ")

    def __str__(self):
        return str(self._array)

    def __format__(self, spec):
        return format(self._array, spec)


def _method(apply):
    def method(self, *args, **keywords):
        keywords = {name: without_matrices(value) for name, value in keywords.items()}
        return with_matrices(apply(self._array, *without_matrices(args), **keywords))

    return method


def _reduction(name):
    def method(self, axis=None, *args, **keywords):
        return reduced(getattr(self._array, name)(axis, *args, **keywords), axis)

    return method


def _operator(apply, is_reflected=False):
    def method(self, other):
        if other is not None and not isinstance(other, (np.ndarray, np.generic, int, float, complex, str, list, tuple)):
            return NotImplemented
        other = without_matrices(other)
        return with_matrices(apply(other, self._array) if is_reflected else apply(self._array, other))

    return method


def _update(apply):
    def method(self, other):
        apply(self._array, without_matrices(other))
        return self

    return method


def _add_methods():
    methods = {name: _method(getattr(np.ndarray, name)) for name in _KEEPING_THE_CLASS.split()}
    methods |= {name: _reduction(name) for name in _REDUCING.split()}
    for name, method in methods.items():
        method.__doc__ = f"As `ndarray.{name}`, with a matrix in place of an array."
    unary = dict(neg=operator.neg, pos=operator.pos, abs=abs, invert=operator.invert, bool=bool, int=int, float=float)
    methods |= {f"__{name}__": _method(apply) for name, apply in unary.items()}
    methods |= {f"__{name}__": _operator(getattr(operator, name)) for name in "eq ne lt le gt ge".split()}
    methods |= {"__divmod__": _operator(divmod), "__rdivmod__": _operator(divmod, True)}
    for name in "add sub truediv floordiv mod matmul lshift rshift and or xor".split():
        apply = getattr(operator, name + "_" if name in ("and", "or") else name)
        methods[f"__{name}__"], methods[f"__r{name}__"] = _operator(apply), _operator(apply, True)
        methods[f"__i{name}__"] = _update(getattr(operator, "i" + name))
    for name, method in methods.items():
        _classes.define(matrix, name, method)


_add_methods()


def asmatrix(data, dtype=None):
    """A `matrix` that shares the memory of `data`, if that is an array.

    >>> np.asmatrix([1, 2]).shape
    (1, 2)
    """
    return matrix(data, dtype, copy=False)


def bmat(obj):
    """A `matrix` that is put together from a list of rows of blocks.

    >>> np.bmat([[np.eye(1), np.ones((1, 2))]])
    matrix([[1., 1., 1.]])
    """
    if isinstance(obj, str):
        raise NotImplementedError("bmat does not look up names in text; give it lists of the blocks")
    if isinstance(obj, np.ndarray):
        return matrix(obj)
    rows = [obj] if isinstance(obj[0], np.ndarray) else obj
    return matrix(np.concatenate([np.concatenate(row, axis=-1) for row in rows]))
