"""Folders, files and the environment."""

import os

sep = "/"
linesep = "\n"
curdir = "."
pardir = ".."


def getenv(key, default=None):
    """An environment variable's value, or `default` if it is not set."""
    return os.environ.get(key, default)


def makedirs(name, *, exist_ok=False):
    """Creates a folder, and the folders above it that are missing."""
    parent = os.path.dirname(os.fspath(name).rstrip("/"))
    if parent and not os.path.exists(parent):
        makedirs(parent, exist_ok=True)
    try:
        os.mkdir(name)
    except FileExistsError:
        if not (exist_ok and os.path.isdir(name)):
            raise
