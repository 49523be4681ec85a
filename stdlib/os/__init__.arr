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
    if exist_ok and os.path.isdir(name):
        return
    parent = os.path.dirname(os.fspath(name).rstrip("/"))
    if parent and not os.path.exists(parent):
        makedirs(parent, exist_ok=True)
    try:
        os.mkdir(name)
    except FileExistsError:
        if not (exist_ok and os.path.isdir(name)):
            raise


def walk(top, topdown=True):
    """For each folder from `top` down: its path, and the names of its folders and of its files."""
    top = os.fspath(top)
    if not os.path.isdir(top):
        return
    names = os.listdir(top)
    folders = [name for name in names if os.path.isdir(os.path.join(top, name))]
    files = [name for name in names if not os.path.isdir(os.path.join(top, name))]
    if topdown:
        yield top, folders, files
    for name in folders:
        if not os.path.islink(os.path.join(top, name)):
            yield from walk(os.path.join(top, name), topdown)
    if not topdown:
        yield top, folders, files
