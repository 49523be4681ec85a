"""Where records go."""

import _introspection
import _scripts
import os
import sys
from logging import Formatter, getLevelName
from logging._support import Filtering

_PLAIN = Formatter()


class Handler(Filtering):
    """The base of handlers. A subclass defines `emit`."""

    name = formatter = None

    def setFormatter(self, fmt):
        """Gives it a `Formatter`. Without one, it writes just the message."""
        self.formatter = fmt

    def format(self, record):
        """The record's text."""
        return (self.formatter or _PLAIN).format(record)

    def handle(self, record):
        """Emits the record if the filters pass it, and tells whether they did."""
        passes = self.filter(record)
        if passes:
            self.emit(record)
        return passes

    def emit(self, record):
        """Writes the record."""
        raise NotImplementedError("a Handler subclass must implement emit()")

    def handleError(self, record):
        """Reports on standard error why a record could not be written. The script goes on."""
        reason = _scripts.exception_line(_introspection.handled()[0])
        print(f"--- Logging error ---\n{reason}\nMessage: {record.msg!r}\nArguments: {record.args}", file=sys.stderr)

    def flush(self):
        """Writes out what is buffered."""

    def close(self):
        """Releases what it holds."""

    def _target(self):
        return ""

    def __repr__(self):
        return f"<{type(self).__name__} {self._target()}({getLevelName(self.level)})>"


class NullHandler(Handler):
    """Drops every record. A library adds one, so that it is silent until a program sets logging up."""

    def emit(self, record):
        """Does nothing."""


class StreamHandler(Handler):
    """Writes each record as a line to a stream, by default standard error."""

    terminator = "\n"

    def __init__(self, stream=None):
        super().__init__()
        self.stream = sys.stderr if stream is None else stream

    def emit(self, record):
        """Writes the record, and flushes."""
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:
            self.handleError(record)

    def flush(self):
        """Flushes the stream."""
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def _target(self):
        return f"{self.stream.name} " if hasattr(self.stream, "name") else ""


class FileHandler(StreamHandler):
    """Writes each record as a line to a file. With `delay`, that is opened for the first record."""

    def __init__(self, filename, mode="a", encoding=None, delay=False, errors=None):
        Handler.__init__(self)
        self.baseFilename, self.mode, self.encoding, self.errors = os.path.abspath(filename), mode, encoding, errors
        self.stream, self._is_closed = None if delay else self._open(), False

    def _open(self):
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record):
        """Writes the record. A file that was closed is not opened again if that would empty it."""
        if self.stream is None and not (self._is_closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream is not None:
            super().emit(record)

    def close(self):
        """Closes the file."""
        if self.stream is not None:
            self.stream.close()
        self.stream, self._is_closed = None, True

    def _target(self):
        return self.baseFilename + " "
