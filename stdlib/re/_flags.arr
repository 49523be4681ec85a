"""The flags of a pattern."""

from enum import IntEnum


class RegexFlag(IntEnum):
    """A flag. Several are joined with `|`, which gives a plain integer."""

    NOFLAG = 0
    IGNORECASE = 2
    MULTILINE = 8
    DOTALL = 16
    UNICODE = 32
    VERBOSE = 64
    ASCII = 256

    def __repr__(self):
        return f"re.{self.name}"

    __str__ = __repr__


NOFLAG = RegexFlag.NOFLAG
IGNORECASE = RegexFlag.IGNORECASE
MULTILINE = RegexFlag.MULTILINE
DOTALL = RegexFlag.DOTALL
UNICODE = RegexFlag.UNICODE
VERBOSE = RegexFlag.VERBOSE
ASCII = RegexFlag.ASCII
I = IGNORECASE
M = MULTILINE
S = DOTALL
U = UNICODE
X = VERBOSE
A = ASCII
