"""Records, and their text."""

import _scripts
import logging
import os
import string
import time

_STARTED = time.time()
_DEFAULT_FORMATS = {"%": "%(message)s", "{": "{message}", "$": "${message}"}


class LogRecord:
    """One message, with its level, its time and the place that it came from."""

    def __init__(self, name, level, pathname, lineno, msg, args, exc_info, func=None):
        is_by_name = isinstance(args, tuple) and len(args) == 1 and isinstance(args[0], dict) and args[0]
        self.name, self.msg, self.args = name, msg, args[0] if is_by_name else args
        self.levelno, self.levelname = level, logging.getLevelName(level)
        self.pathname, self.lineno, self.funcName = pathname, lineno, func
        self.filename = os.path.basename(pathname)
        self.module = os.path.splitext(self.filename)[0]
        self.exc_info, self.exc_text = exc_info, None
        self.created = time.time()
        self.msecs, self.relativeCreated = self.created % 1 * 1000 // 1, (self.created - _STARTED) * 1000
        # A script has one thread, and is not told the numbers that the system gave it.
        self.threadName, self.processName, self.thread, self.process = "MainThread", "MainProcess", 1, 1

    def getMessage(self):
        """The message with its arguments filled in."""
        return str(self.msg) % self.args if self.args else str(self.msg)


class Formatter:
    """Makes a record's text from a format such as `"%(asctime)s %(levelname)s %(message)s"`.

    With `style="{"` or `"$"`, the fields are those of `str.format` or `string.Template`.
    """

    converter = staticmethod(time.localtime)

    def __init__(self, fmt=None, datefmt=None, style="%", validate=True, *, defaults=None):
        if style not in _DEFAULT_FORMATS:
            raise ValueError("style must be '%', '{' or '$'")
        self._fmt, self.datefmt = fmt or _DEFAULT_FORMATS[style], datefmt
        self._style, self._defaults = style, defaults or {}
        if validate and ("%(" if style == "%" else style) not in self._fmt:
            raise ValueError(f"the format {fmt!r} has no field in the style {style!r}")

    def formatTime(self, record, datefmt=None):
        """The record's local time, by a format for `strftime`."""
        fields = self.converter(record.created)
        if datefmt:
            return time.strftime(datefmt, fields)
        return time.strftime("%Y-%m-%d %H:%M:%S", fields) + ",%03d" % record.msecs

    def formatException(self, ei):
        """The traceback for a record's `exc_info`."""
        return "NoneType: None" if ei[1] is None else _scripts.traceback_text(ei[1])

    def formatMessage(self, record):
        """The format with the record's attributes filled in."""
        fields = self._defaults | vars(record)
        if self._style == "$":
            return string.Template(self._fmt).substitute(fields)
        return self._fmt % fields if self._style == "%" else self._fmt.format(**fields)

    def format(self, record):
        """The record's whole text."""
        record.message = record.getMessage()
        if "asctime" in self._fmt:
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        return text.removesuffix("\n") + "\n" + record.exc_text if record.exc_text else text


class Filter:
    """Passes the records of the logger with this name, and of those below it."""

    def __init__(self, name=""):
        self.name = name

    def filter(self, record):
        """Whether the record passes."""
        return not self.name or (record.name + ".").startswith(self.name + ".")
