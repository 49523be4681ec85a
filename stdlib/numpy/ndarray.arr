"""The methods and attributes of an array that are written in Arr."""
import numpy as np
from numpy import _native


def put(self, indices, values, mode="raise"):
    """See `np.put`.

    >>> a = zeros(2); a.put(1, 7); a
    array([0., 7.])
    """
    np.put(self, indices, values, mode)


def choose(self, choices, out=None, mode="raise"):
    """See `np.choose`.

    >>> array([1, 0]).choose([10, 20])
    array([20, 10])
    """
    return np.choose(self, choices, out, mode)


def compress(self, condition, axis=None, out=None):
    """See `np.compress`.

    >>> arange(3).compress([1, 0, 1])
    array([0, 2])
    """
    return np.compress(condition, self, axis, out)


def ptp(self, axis=None, out=None, keepdims=False):
    """See `np.ptp`.

    >>> array([4, 9, 2]).ptp()
    np.int64(7)
    """
    return np.ptp(self, axis, out, keepdims)


def broadcast(self, sizes):
    """A read-only view that repeats the array along new leading axes of these sizes.

    >>> arange(2).broadcast((3,)).shape
    (3, 2)
    """
    return np.broadcast_to(self, tuple(sizes) + self.shape)


def tofile(self, fid, sep="", format="%s"):
    """Writes the raw elements in C order or, with a separator, writes them as text.

    >>> array([1, 2]).tofile('pair.txt', sep=','); open('pair.txt').read()
    '1,2'
    """
    text = sep.join(format % item for item in self.ravel().tolist()) if sep else None
    if hasattr(fid, "write"):
        fid.write(self.tobytes() if text is None else text if hasattr(fid, "encoding") else text.encode())
    elif sep:
        _native.write_text(fid, [text])
    else:
        _native.write_raw(fid, self)


class _Flags:
    """What kind of memory an array has. Each flag is an attribute, and a key in capitals."""

    _SHORT = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable", "O": "owndata", "A": "aligned"}

    def __init__(self, array):
        self._array = array
        self.c_contiguous, self.f_contiguous, _ = _native.layout_flags(array)
        self.contiguous, self.fortran = self.c_contiguous, self.f_contiguous
        self.owndata, self.aligned, self.writebackifcopy = array.base is None, True, False

    @property
    def writeable(self):
        return _native.layout_flags(self._array)[2]

    @writeable.setter
    def writeable(self, value):
        self._array.setflags(write=value)

    def _name(self, key):
        name = self._SHORT.get(key, key.lower())
        if not key.isupper() or not hasattr(self, name):
            raise KeyError(key)
        return name

    def __getitem__(self, key):
        return getattr(self, self._name(key))

    def __setitem__(self, key, value):
        if self._name(key) != "writeable":
            raise KeyError(key)
        self.writeable = value

    def __repr__(self):
        keys = "C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY"
        return "".join(f"  {key} : {self[key]}\n" for key in keys)


flags = property(_Flags, doc=_Flags.__doc__)


class _Flat:
    """An array's elements in C order, to iterate over or to subscript as one axis."""

    def __init__(self, base):
        self.base, self.index = np.asarray(base), 0

    def __len__(self):
        return self.base.size

    def __iter__(self):
        return self

    def __next__(self):
        if self.index >= self.base.size:
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def _subscript(self, key):
        """A view of the array and a subscript of it for the elements that `key` names. It copies none of the others."""
        base, size = self.base, self.base.size
        if base.ndim == 1 or _native.layout_flags(base)[0]:
            return base.reshape(-1), key
        if (type(key) is int or isinstance(key, np.integer)) and -size <= key < size:
            # Loops ask for one element at a time, and a plain integer is far quicker than an array of one.
            positions = int(key)
        elif isinstance(key, slice):
            start, stop, step = key.indices(size)
            positions = np.arange(start, stop, max(-size - 1, min(step, size + 1)))
        elif isinstance(key, (int, np.integer, list, np.ndarray)) and (given := np.asarray(key)).dtype.kind in "iu":
            positions = given.astype(int)
            if ((positions < -size) | (positions >= size)).any():
                raise IndexError(f"an index is out of bounds for size {size}")
        else:
            positions = np.arange(size)[key]
        return base, np.unravel_index(positions % size, base.shape)

    def __getitem__(self, key):
        if isinstance(key, int) and self.base.dtype.kind not in "Mm":
            return self.base.dtype.type(self.base.item(key))
        elements, key = self._subscript(key)
        return elements[key].copy()

    def __setitem__(self, key, value):
        elements, key = self._subscript(key)
        elements[key] = value if np.isscalar(value) else self._repeated(value, elements, key)

    def _repeated(self, values, elements, key):
        if np.size(values) == 1:
            return np.reshape(values, ())
        if np.size(values):
            return np.resize(np.asarray(values, self.base.dtype), np.shape(elements[key]))
        return elements[key]

    def __eq__(self, other):
        return self.copy() == other

    def __ne__(self, other):
        return self.copy() != other

    def copy(self):
        return self.base.flatten()


def _set_flat(self, value):
    _Flat(self)[:] = value


flat = property(_Flat, _set_flat, doc=_Flat.__doc__)
