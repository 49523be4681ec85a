"""Files in memory, and the types of open files."""

# effects of the package: Outside

import _io
from abc import ABC
from operator import index as _index

SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2
BytesIO = _io.BytesIO
BufferedReader = _io.BufferedReader
BufferedWriter = _io.BufferedWriter
TextIOWrapper = _io.TextIOWrapper


class IOBase(ABC):
    """What every open file is an instance of."""


class TextIOBase(IOBase):
    """What every open text file is an instance of."""


class BufferedIOBase(IOBase):
    """What every open binary file is an instance of."""


TextIOBase.register(TextIOWrapper)
BufferedIOBase.register(_io._BufferedIOBase)


# effects: Outside, NeverSwallows
class StringIO(TextIOBase):
    """A text file in memory. `newline` is as for `open`, but by default line ends stay as they are.

    >>> import io; file = io.StringIO(); print(1, 2, file=file); file.getvalue()
    '1 2\\n'
    """

    encoding, closed = None, False

    def __init__(self, initial_value="", newline="\n"):
        if newline not in (None, "", "\n", "\r", "\r\n"):
            raise ValueError(f"illegal newline {newline!r}")
        self._text, self._position, self._newline = "", 0, newline
        if initial_value is not None:
            StringIO.write(self, initial_value)
            self._position = 0

    def _check_open(self):
        if self.closed:
            raise ValueError("I/O operation on closed file")
        return True

    def getvalue(self):
        """All the text, wherever the position is."""
        self._check_open()
        return self._text

    def write(self, text, /):
        """Writes the text at the position, and returns its length."""
        if not isinstance(text, str):
            raise TypeError(f"expected a string, not '{type(text).__name__}'")
        self._check_open()
        written = text
        if self._newline is None:
            written = text.replace("\r\n", "\n").replace("\r", "\n")
        elif "\r" in self._newline:
            written = text.replace("\n", self._newline)
        start, end = self._position, self._position + len(written)
        if start == len(self._text):
            self._text += written
        elif written:
            self._text = self._text[:start].ljust(start, "\0") + written + self._text[end:]
        self._position = end
        return len(text)

    def writelines(self, lines, /):
        """Writes each string of an iterable. It adds no line ends."""
        self._check_open()
        for line in lines:
            self.write(line)

    def _read_to(self, end, size):
        self._check_open()
        if size is not None and _index(size) >= 0:
            end = min(end, self._position + size)
        text = self._text[self._position : end]
        self._position += len(text)
        return text

    def _end_of_line(self):
        text, start, mark = self._text, self._position, self._newline or "\n"
        found = text.find(mark, start)
        end = len(text) if found < 0 else found + len(mark)
        if self._newline == "":
            found = text.find("\r", start, end)
            if found >= 0 and not text.startswith("\r\n", found):
                return found + 1
        return end

    def read(self, size=None, /):
        """The rest of the text, or its next `size` characters."""
        return self._read_to(len(self._text), size)

    def readline(self, size=None, /):
        """The next line with its line end, or `''` at the end of the text."""
        return self._read_to(self._end_of_line(), size)

    def readlines(self):
        """A list of the lines that are left."""
        return list(self)

    def tell(self):
        """The position, in characters."""
        self._check_open()
        return self._position

    def seek(self, position, whence=0, /):
        """Goes to a position, or with `seek(0, 2)` to the end."""
        self._check_open()
        if whence not in (SEEK_SET, SEEK_CUR, SEEK_END):
            raise ValueError("whence must be 0, 1 or 2")
        if whence != SEEK_SET and position != 0:
            raise OSError("a text file can only be offset from its start")
        if _index(position) < 0:
            raise ValueError("a position cannot be negative")
        self._position = (_index(position), self._position, len(self._text))[whence]
        return self._position

    def truncate(self, size=None, /):
        """Ends the text after `size` characters, or at the position, and returns that size."""
        self._check_open()
        size = self._position if size is None else _index(size)
        if size < 0:
            raise ValueError("a size cannot be negative")
        self._text = self._text[:size]
        return size

    def flush(self):
        """Does nothing, since nothing waits to be written."""

    def close(self):
        """Lets go of the text."""
        self._text, self.closed = "", True

    def isatty(self):
        """False, since it is no terminal."""
        return not self._check_open()

    def readable(self):
        """True while it is open."""
        return self._check_open()

    writable = seekable = readable

    def __enter__(self):
        self._check_open()
        return self

    def __exit__(self, *exception):
        self.close()

    def __iter__(self):
        self._check_open()
        return self

    def __next__(self):
        if line := self.readline():
            return line
        raise StopIteration
