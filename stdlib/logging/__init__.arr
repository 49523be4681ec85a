"""Messages with levels, which go to standard error, to files or to a program's own handlers."""
# effects of the package: Outside

import logging
from logging._support import NAMES, NUMBERS

NOTSET = 0
DEBUG = 10
INFO = 20
WARNING = 30
WARN = WARNING
ERROR = 40
CRITICAL = 50
FATAL = CRITICAL

_BASIC_FORMATS = {"%": "%(levelname)s:%(name)s:%(message)s", "{": "{levelname}:{name}:{message}"}
_BASIC_FORMATS["$"] = "${levelname}:${name}:${message}"


def getLevelName(level):
    """The name of a level, or for a name its level.

    >>> import logging; logging.getLevelName(20)
    'INFO'
    """
    return NAMES.get(level, NUMBERS.get(level, f"Level {level}"))


def addLevelName(level, levelName):
    """Gives a level a name."""
    NAMES[level], NUMBERS[levelName] = levelName, level


def basicConfig(
    *,
    level=None,
    format=None,
    datefmt=None,
    style="%",
    stream=None,
    filename=None,
    filemode="a",
    encoding=None,
    errors=None,
    handlers=None,
    force=False,
):
    """Gives the root logger a level, and a handler for a stream or a file. If it has handlers, this needs `force`.

    >>> import logging, sys; logging.basicConfig(stream=sys.stdout, force=True); logging.warning("%d left", 3)
    WARNING:root:3 left
    """
    root = logging.root
    while force and root.handlers:
        root.handlers.pop().close()
    if root.handlers:
        return
    if sum([given is not None for given in (stream, filename, handlers)]) > 1:
        raise ValueError("basicConfig takes only one of stream, filename and handlers")
    formatter = logging.Formatter(format or _BASIC_FORMATS.get(style), datefmt, style)
    if filename:
        handlers = [logging.FileHandler(filename, filemode, encoding, errors=errors)]
    for handler in [logging.StreamHandler(stream)] if handlers is None else handlers:
        handler.formatter = handler.formatter or formatter
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


def _configured_root():
    basicConfig()
    return logging.root


def log(level, msg, *args, **options):
    """Logs `msg % args` with the root logger, after `basicConfig()` if that has no handler."""
    _configured_root().log(level, msg, *args, **options)


def debug(msg, *args, **options):
    """`log` at the level `DEBUG`."""
    log(DEBUG, msg, *args, **options)


def info(msg, *args, **options):
    """`log` at the level `INFO`."""
    log(INFO, msg, *args, **options)


def warning(msg, *args, **options):
    """`log` at the level `WARNING`."""
    log(WARNING, msg, *args, **options)


def error(msg, *args, **options):
    """`log` at the level `ERROR`."""
    log(ERROR, msg, *args, **options)


def critical(msg, *args, **options):
    """`log` at the level `CRITICAL`."""
    log(CRITICAL, msg, *args, **options)


def exception(msg, *args, exc_info=True, **options):
    """As `error`, with the traceback of the exception that is being handled."""
    log(ERROR, msg, *args, exc_info=exc_info, **options)


warn = warning
fatal = critical
