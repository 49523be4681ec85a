"""The methods of `str`, for each element of an array of text. Their arguments broadcast."""
import itertools
import operator

import numpy as np
from numpy import _native


def _each(function, dtype, a, *arguments):
    """An array of `function` of each text. Where the other arguments are the same for all, it runs once for each
    different text.
    """
    a = np.asarray(a)
    if a.dtype.kind != "U":
        raise TypeError(f"expected text, not {a.dtype}")
    if all(argument is None or np.ndim(argument) == 0 for argument in arguments):
        arguments = [argument if argument is None else np.asarray(argument).item() for argument in arguments]
        distinct, codes = _native.factors(a)
        results = np.array([function(text, *arguments) for text in distinct.tolist()], dtype)
        return results[codes.ravel()].reshape(a.shape)
    shape = np.broadcast_shapes(*(np.shape(each) for each in (a, *arguments) if each is not None))

    def column(each):
        return itertools.repeat(None) if each is None else np.broadcast_to(each, shape).ravel().tolist()

    return np.array(list(map(function, column(a), *map(column, arguments))), dtype).reshape(shape)


def _numbers(function, dtype, a, *arguments):
    return _each(function, dtype, a, *arguments)[()]


def _as_wide(function, a, *arguments):
    a = np.asarray(a)
    return _each(function, a.dtype, a, *arguments)


def str_len(a):
    """How many characters each text has.

    >>> np.strings.str_len(['ab', 'é'])
    array([2, 1])
    """
    return _numbers(len, int, a)


def find(a, sub, start=0, end=None):
    """Where `sub` first is in each text, or -1.

    >>> np.strings.find(['a-b', 'c'], '-')
    array([ 1, -1])
    """
    return _numbers(str.find, int, a, sub, start, end)


def rfind(a, sub, start=0, end=None):
    """Where `sub` last is in each text, or -1.

    >>> np.strings.rfind(['a-b-c'], '-')
    array([3])
    """
    return _numbers(str.rfind, int, a, sub, start, end)


def count(a, sub, start=0, end=None):
    """How often `sub` is in each text.

    >>> np.strings.count(['a-b-c'], '-')
    array([2])
    """
    return _numbers(str.count, int, a, sub, start, end)


def startswith(a, prefix, start=0, end=None):
    """Whether each text starts with `prefix`.

    >>> np.strings.startswith(['ab', 'b'], 'a')
    array([ True, False])
    """
    return _numbers(str.startswith, bool, a, prefix, start, end)


def endswith(a, suffix, start=0, end=None):
    """Whether each text ends with `suffix`.

    >>> np.strings.endswith(['ab', 'a'], 'b')
    array([ True, False])
    """
    return _numbers(str.endswith, bool, a, suffix, start, end)


def isdigit(a):
    """Whether each text is all digits, and not empty.

    >>> np.strings.isdigit(['12', '1.2'])
    array([ True, False])
    """
    return _numbers(str.isdigit, bool, a)


def isdecimal(a):
    """Whether each text is all decimal digits, and not empty.

    >>> np.strings.isdecimal(['12', '²'])
    array([ True, False])
    """
    return _numbers(str.isdecimal, bool, a)


def isnumeric(a):
    """Whether each text is all numerals, and not empty.

    >>> np.strings.isnumeric(['½', 'x'])
    array([ True, False])
    """
    return _numbers(str.isnumeric, bool, a)


def isalpha(a):
    """Whether each text is all letters, and not empty.

    >>> np.strings.isalpha(['é', 'a1'])
    array([ True, False])
    """
    return _numbers(str.isalpha, bool, a)


def isalnum(a):
    """Whether each text is all letters and digits, and not empty.

    >>> np.strings.isalnum(['a1', 'a 1'])
    array([ True, False])
    """
    return _numbers(str.isalnum, bool, a)


def isspace(a):
    """Whether each text is all white space, and not empty.

    >>> np.strings.isspace([' ', ''])
    array([ True, False])
    """
    return _numbers(str.isspace, bool, a)


def islower(a):
    """Whether each text has letters, and all are small.

    >>> np.strings.islower(['a1', 'Ab'])
    array([ True, False])
    """
    return _numbers(str.islower, bool, a)


def isupper(a):
    """Whether each text has letters, and all are capitals.

    >>> np.strings.isupper(['A1', 'Ab'])
    array([ True, False])
    """
    return _numbers(str.isupper, bool, a)


def lower(a):
    """Each text in small letters.

    >>> np.strings.lower(['aB cd'])
    array(['ab cd'], dtype='<U5')
    """
    return _as_wide(str.lower, a)


def upper(a):
    """Each text in capitals.

    >>> np.strings.upper(['aB cd'])
    array(['AB CD'], dtype='<U5')
    """
    return _as_wide(str.upper, a)


def capitalize(a):
    """Each text with only its first letter a capital.

    >>> np.strings.capitalize(['aB cd'])
    array(['Ab cd'], dtype='<U5')
    """
    return _as_wide(str.capitalize, a)


def title(a):
    """Each text with each word capitalised.

    >>> np.strings.title(['aB cd'])
    array(['Ab Cd'], dtype='<U5')
    """
    return _as_wide(str.title, a)


def swapcase(a):
    """Each text with small letters and capitals exchanged.

    >>> np.strings.swapcase(['aB cd'])
    array(['Ab CD'], dtype='<U5')
    """
    return _as_wide(str.swapcase, a)


def strip(a, chars=None):
    """Each text without white space, or `chars`, at both ends.

    >>> np.strings.strip([' a '])
    array(['a'], dtype='<U3')
    """
    return _as_wide(str.strip, a, chars)[()]


def lstrip(a, chars=None):
    """Each text without white space, or `chars`, at the start.

    >>> np.strings.lstrip([' a '])
    array(['a '], dtype='<U3')
    """
    return _as_wide(str.lstrip, a, chars)[()]


def rstrip(a, chars=None):
    """Each text without white space, or `chars`, at the end.

    >>> np.strings.rstrip([' a '])
    array([' a'], dtype='<U3')
    """
    return _as_wide(str.rstrip, a, chars)[()]


def replace(a, old, new, count=-1):
    """Each text with `new` for `old`.

    >>> np.strings.replace(['a-b'], '-', ' to ')
    array(['a to b'], dtype='<U6')
    """
    return _each(str.replace, str, a, old, new, count)


def zfill(a, width):
    """Each text with zeros before it, after any sign, up to a width.

    >>> np.strings.zfill(['-4'], 4)
    array(['-004'], dtype='<U4')
    """
    return _each(str.zfill, str, a, width)


def center(a, width, fillchar=" "):
    """Each text with `fillchar` around it, up to a width.

    >>> np.strings.center(['a'], 3, '*')
    array(['*a*'], dtype='<U3')
    """
    return _each(str.center, str, a, width, fillchar)


def ljust(a, width, fillchar=" "):
    """Each text with `fillchar` after it, up to a width.

    >>> np.strings.ljust(['a'], 3, '*')
    array(['a**'], dtype='<U3')
    """
    return _each(str.ljust, str, a, width, fillchar)


def rjust(a, width, fillchar=" "):
    """Each text with `fillchar` before it, up to a width.

    >>> np.strings.rjust(['a'], 3, '*')
    array(['**a'], dtype='<U3')
    """
    return _each(str.rjust, str, a, width, fillchar)


def add(x1, x2):
    """Each pair of texts, joined.

    >>> np.strings.add(['a', 'b'], '1')
    array(['a1', 'b1'], dtype='<U2')
    """
    return np.add(x1, x2)


def multiply(a, i):
    """Each text, `i` times over.

    >>> np.strings.multiply(['ab'], 2)
    array(['abab'], dtype='<U4')
    """
    return _each(operator.mul, str, a, i)


def mod(a, values):
    """Each text as a `%` template for a value.

    >>> np.strings.mod('%03d', [5, 42])
    array(['005', '042'], dtype='<U3')
    """
    return _each(operator.mod, str, a, values)
