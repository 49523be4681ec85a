"""The methods of `bytes` and `bytearray` that are compositions of others. Only ASCII has letters and digits."""

_ALL = bytes(range(256))
_DIGITS, _UPPER, _LOWER = _ALL[48:58], _ALL[65:91], _ALL[97:123]


@staticmethod
def maketrans(old, new, /):
    """A table for `translate`, from each byte of `old` to that of `new`."""
    if len(old) != len(new):
        raise ValueError("maketrans() needs two runs of bytes of one length")
    changes = dict(zip(b"" + old, b"" + new))
    return bytes([changes.get(byte, byte) for byte in _ALL])


_TO_UPPER = _ALL.replace(_LOWER, _UPPER)
_TO_LOWER = _ALL.replace(_UPPER, _LOWER)
_TO_OTHER_CASE = _TO_LOWER[:97] + _TO_UPPER[97:]


def _found(index):
    if index < 0:
        raise ValueError("subsection not found")
    return index


def index(self, sub, start=None, end=None, /):
    """As `find`, with a `ValueError` in place of -1."""
    return _found(self.find(sub, start, end))


def rindex(self, sub, start=None, end=None, /):
    """As `rfind`, with a `ValueError` in place of -1."""
    return _found(self.rfind(sub, start, end))


def rsplit(self, /, sep=None, maxsplit=-1):
    """As `split`, but `maxsplit` counts from the right."""
    parts = self[::-1].split(None if sep is None else sep[::-1], maxsplit)
    return [part[::-1] for part in reversed(parts)]


def partition(self, sep, /):
    """What comes before the first `sep`, the `sep` itself, and what comes after."""
    empty = self[:0]
    before, *after = self.split(empty + sep, 1)
    return (before, empty + sep, after[0]) if after else (before, empty, self[:0])


def rpartition(self, sep, /):
    """As `partition`, at the last `sep`."""
    return tuple([part[::-1] for part in reversed(self[::-1].partition(sep[::-1]))])


def removeprefix(self, prefix, /):
    """The bytes without the prefix, if they have it."""
    return self[len(prefix) :] if self.startswith(b"" + prefix) else self[:]


def removesuffix(self, suffix, /):
    """The bytes without the suffix, if they have it."""
    return self[: len(self) - len(suffix)] if self.endswith(b"" + suffix) else self[:]


def _as_text(self, method, *args):
    """What a method of `str` makes of the bytes, with a character for each."""
    return type(self)(method(self.decode("latin-1"), *args), "latin-1")


def _fill(fillbyte):
    return (b"" + fillbyte).decode("latin-1")


def ljust(self, width, fillbyte=b" ", /):
    """The bytes, filled on the right to `width`."""
    return _as_text(self, str.ljust, width, _fill(fillbyte))


def rjust(self, width, fillbyte=b" ", /):
    """The bytes, filled on the left to `width`."""
    return _as_text(self, str.rjust, width, _fill(fillbyte))


def center(self, width, fillbyte=b" ", /):
    """The bytes, filled on both sides to `width`."""
    return _as_text(self, str.center, width, _fill(fillbyte))


def zfill(self, width, /):
    """The bytes, filled to `width` with zeros after any sign."""
    return _as_text(self, str.zfill, width)


def expandtabs(self, /, tabsize=8):
    """The bytes with spaces up to the next tab stop in place of each tab."""
    return _as_text(self, str.expandtabs, tabsize)


def upper(self, /):
    """The bytes with each letter in upper case."""
    return self.translate(_TO_UPPER)


def lower(self, /):
    """The bytes with each letter in lower case."""
    return self.translate(_TO_LOWER)


def swapcase(self, /):
    """The bytes with each letter in the other case."""
    return self.translate(_TO_OTHER_CASE)


def capitalize(self, /):
    """The bytes with the first in upper case, and the others in lower case."""
    return self[:1].upper() + self[1:].lower()


def title(self, /):
    """The bytes with each run of letters capitalized."""
    titled = self.decode("ascii", "replace").title()
    return type(self)([byte if byte > 127 else ord(new) for byte, new in zip(self, titled)])


def _consists_of(self, allowed):
    return len(self) > 0 and not self.lstrip(allowed)


def isascii(self, /):
    """Whether every byte is below 128."""
    return not self.lstrip(_ALL[:128])


def isdigit(self, /):
    """Whether there are bytes, and all are digits."""
    return _consists_of(self, _DIGITS)


def isalpha(self, /):
    """Whether there are bytes, and all are letters."""
    return _consists_of(self, _UPPER + _LOWER)


def isalnum(self, /):
    """Whether there are bytes, and all are letters or digits."""
    return _consists_of(self, _UPPER + _LOWER + _DIGITS)


def isspace(self, /):
    """Whether there are bytes, and all are white space."""
    return _consists_of(self, None)


def isupper(self, /):
    """Whether there are letters, and all are in upper case."""
    return self == self.upper() != self.lower()


def islower(self, /):
    """Whether there are letters, and all are in lower case."""
    return self == self.lower() != self.upper()


def istitle(self, /):
    """Whether there are letters, and each run of them is capitalized."""
    return self == self.title() != self.lower()
