"""The tree of loggers."""

import _introspection
import sys
from logging import CRITICAL, DEBUG, ERROR, INFO, NOTSET, WARNING, LogRecord, StreamHandler, getLevelName
from logging._support import Filtering, as_number

_UNKNOWN_PLACE = "(unknown file)", 0, "(unknown function)", ""
_loggers = {}


def _exception_details(exc_info):
    if isinstance(exc_info, tuple) or not exc_info:
        return exc_info or None
    error = exc_info if isinstance(exc_info, BaseException) else _introspection.handled()[0]
    return None if error is None else type(error), error, None


def _at(level):
    def method(self, msg, *args, **options):
        if self.isEnabledFor(level):
            self.log(level, msg, *args, **options)

    method.__doc__ = f"Logs `msg % args` at the level `{getLevelName(level)}`."
    return method


class _Levels:
    """The methods that follow from `log`."""

    debug, info, warning, error, critical = map(_at, (DEBUG, INFO, WARNING, ERROR, CRITICAL))
    warn = warning

    def exception(self, msg, *args, exc_info=True, **options):
        """As `error`, with the traceback of the exception that is being handled."""
        self.log(ERROR, msg, *args, exc_info=exc_info, **options)


class Logger(Filtering, _Levels):
    """Hands records to its handlers, and to those of the loggers above it. `getLogger` gives one."""

    _disabled_up_to = NOTSET
    fatal = _Levels.critical

    def __init__(self, name, level=NOTSET):
        super().__init__(level)
        self.name, self.parent, self.handlers, self.propagate, self.disabled = name, None, [], True, False

    def getEffectiveLevel(self):
        """Its own level, or else that of the nearest logger above it that has one."""
        logger = self
        while not logger.level and logger.parent is not None:
            logger = logger.parent
        return logger.level

    def isEnabledFor(self, level):
        """Whether it makes records at this level."""
        return not self.disabled and level > Logger._disabled_up_to and level >= self.getEffectiveLevel()

    def getChild(self, suffix):
        """The logger below it with this name."""
        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def addHandler(self, hdlr):
        """Adds a handler, unless it has that one."""
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr):
        """Undoes `addHandler`."""
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def _all_handlers(self):
        is_top = self.parent is None or not self.propagate
        return self.handlers + ([] if is_top else self.parent._all_handlers())

    def hasHandlers(self):
        """Whether any handler would get its records."""
        return bool(self._all_handlers())

    def log(self, level, msg, *args, exc_info=None, extra=None):
        """Logs `msg % args`. `exc_info=True` adds a traceback, and `extra` has more attributes for the record."""
        if not isinstance(level, int):
            raise TypeError("level must be an integer")
        if not self.isEnabledFor(level):
            return
        file, line, function, _ = _introspection.logging_call() or _UNKNOWN_PLACE
        record = LogRecord(self.name, level, file, line, msg, args, _exception_details(exc_info), function)
        for name, value in (extra or {}).items():
            if name in ("message", "asctime") or name in vars(record):
                raise KeyError(f"Attempt to overwrite {name!r} in LogRecord")
            setattr(record, name, value)
        self.handle(record)

    def handle(self, record):
        """Gives a record to the handlers. With none, a warning or worse goes to standard error."""
        if self.disabled or not self.filter(record):
            return
        handlers = self._all_handlers()
        if not handlers and record.levelno >= WARNING:
            handlers = [StreamHandler(sys.stderr)]
        for handler in handlers:
            if record.levelno >= handler.level:
                handler.handle(record)

    def __repr__(self):
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __deepcopy__(self, memo=None):
        return self

    __copy__ = __deepcopy__


class LoggerAdapter(_Levels):
    """Logs through a logger, with `extra` attributes on each record."""

    def __init__(self, logger, extra=None):
        self.logger, self.extra = logger, extra

    def process(self, msg, kwargs):
        """The message and the keywords to log. A subclass may change both."""
        return msg, kwargs | {"extra": self.extra}

    def isEnabledFor(self, level):
        """Whether its logger makes records at this level."""
        return self.logger.isEnabledFor(level)

    def setLevel(self, level):
        """Sets its logger's level."""
        self.logger.setLevel(level)

    def log(self, level, msg, *args, **options):
        """As `Logger.log`."""
        if self.isEnabledFor(level):
            msg, options = self.process(msg, options)
            self.logger.log(level, msg, *args, **options)


class RootLogger(Logger):
    """The class of `root`, the logger above all others."""


root = RootLogger("root", WARNING)


def _nearest_above(name):
    while "." in name:
        name = name.rpartition(".")[0]
        if name in _loggers:
            return _loggers[name]
    return root


def getLogger(name=None):
    """The one logger with this name, or else the root. `"a.b"` is below `"a"`.

    >>> import logging; logging.getLogger("solver.inner").getEffectiveLevel()
    30
    """
    if not name or name == root.name:
        return root
    if not isinstance(name, str):
        raise TypeError("a logger's name must be a string")
    if name not in _loggers:
        _loggers[name] = Logger(name)
        for other, logger in _loggers.items():
            if other.startswith(name):
                logger.parent = _nearest_above(other)
    return _loggers[name]


def disable(level=CRITICAL):
    """Makes every logger drop the records up to this level. `NOTSET` undoes that."""
    Logger._disabled_up_to = as_number(level)


def shutdown():
    """Flushes and closes the handlers of all loggers."""
    for handler in [handler for logger in (root, *_loggers.values()) for handler in logger.handlers]:
        handler.flush()
        handler.close()
