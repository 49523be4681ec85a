"""Facts about dtypes, and integers in other bases."""
import math
import numpy as np


class iinfo:
    """The range of an integer dtype: `min`, `max` and `bits`.

    >>> iinfo(int8).min
    -128
    """

    def __init__(self, int_type):
        self.dtype = np.dtype(type(int_type) if isinstance(int_type, int) else int_type)
        if self.dtype.kind not in "iu":
            raise ValueError(f"{self.dtype} is not an integer dtype")
        self.kind, self.bits = self.dtype.kind, 8 * self.dtype.itemsize
        self.min = -(2 ** (self.bits - 1)) if self.kind == "i" else 0
        self.max = self.min + 2**self.bits - 1

    def __repr__(self):
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"


class finfo:
    """The limits of a float dtype: `eps`, `max`, `tiny`, `precision` and more.

    >>> finfo(float32).eps
    np.float32(1.1920929e-07)
    """

    def __init__(self, dtype):
        self.dtype = np.zeros((), type(dtype) if isinstance(dtype, float) else dtype).real.dtype
        if self.dtype.kind != "f":
            raise ValueError(f"{self.dtype} is not a float dtype")
        number, self.bits = self.dtype.type, 8 * self.dtype.itemsize
        self.nmant = {16: 10, 32: 23, 64: 52}[self.bits]
        self.nexp = self.iexp = self.bits - 1 - self.nmant
        self.maxexp, self.machep, self.negep = 2 ** (self.nexp - 1), -self.nmant, -self.nmant - 1
        self.minexp = 2 - self.maxexp
        self.eps, self.epsneg = number(2.0**self.machep), number(2.0**self.negep)
        self.max = number(math.ldexp(1 - 2.0**self.negep, self.maxexp))
        self.min = -self.max
        self.tiny = self.smallest_normal = number(2.0**self.minexp)
        self.smallest_subnormal = number(2.0 ** (self.minexp + self.machep))
        self.precision = int(self.nmant * math.log10(2))
        self.resolution = number(10.0**-self.precision)

    def __repr__(self):
        return f"finfo(resolution={self.resolution!s}, min={self.min!s}, max={self.max!s}, dtype={self.dtype})"


def _scalar_type(dtype):
    return dtype if isinstance(dtype, type) and issubclass(dtype, np.generic) else np.dtype(dtype).type


def issubdtype(arg1, arg2):
    """Whether the first dtype is the second, or belongs to a family such as `np.integer`.

    >>> issubdtype(float32, floating)
    True
    """
    return issubclass(_scalar_type(arg1), _scalar_type(arg2))


_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


def isdtype(dtype, kind):
    """Whether a dtype is of a named kind such as 'integral', or is one of some dtypes.

    >>> isdtype(uint8, 'integral')
    True
    """
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return np.dtype(dtype) == kind
    if kind not in _KINDS:
        raise ValueError(f"there is no kind {kind!r}")
    return np.dtype(dtype).kind in _KINDS[kind]


def min_scalar_type(a, /):
    """The smallest dtype of its kind whose range holds a number. For an array it is the array's own.

    >>> min_scalar_type(-200)
    dtype('int16')
    """
    a = np.asarray(a)
    if a.ndim or a.dtype.kind not in "iufc":
        return a.dtype
    value = a.item()
    if isinstance(value, int):
        codes = "BHIL" if value >= 0 else "bhil"
        return next(np.dtype(code) for code in codes if iinfo(code).min <= value <= iinfo(code).max)
    size = max(abs(value.real), abs(value.imag))
    if isinstance(value, complex):
        return np.dtype("F") if size < 3.4e38 else a.dtype
    return np.dtype("e") if size < 65000 or not math.isfinite(size) else np.dtype("f") if size < 3.4e38 else a.dtype


def common_type(*arrays):
    """The float or complex scalar type that all the arrays fit in. Integers count as `float64`.

    >>> common_type(ones(1, float32), ones(1, int8))
    <class 'numpy.float64'>
    """
    if any(a.dtype == bool for a in arrays):
        raise TypeError("bool arrays have no common numeric type")
    return np.result_type(np.float16, *(float if a.dtype.kind in "iu" else a.dtype for a in arrays)).type


def binary_repr(num, width=None):
    """An integer in base 2. With a width, a negative one is in two's complement.

    >>> binary_repr(-3, width=8)
    '11111101'
    """
    if width is None:
        return format(num, "b")
    num = int(num)
    if width < (num if num >= 0 else ~num).bit_length() + (num < 0):
        raise ValueError(f"{num} does not fit in {width} bits")
    return format(num % 2**width, f"0{width}b")


def base_repr(number, base=2, padding=0):
    """An integer in a base from 2 to 36, after `padding` zeros.

    >>> base_repr(255, 16)
    'FF'
    """
    if not 2 <= base <= 36:
        raise ValueError("the base must be from 2 to 36")
    rest, digits = abs(int(number)), ""
    while rest:
        rest, digit = divmod(rest, base)
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[digit] + digits
    return "-" * int(number < 0) + "0" * padding + digits or "0"
