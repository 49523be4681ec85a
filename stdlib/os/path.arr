"""Paths as strings, with `/` between their parts."""

import _os
import os
from os import fspath

sep = "/"
_MOST_LINKS = 40


def exists(path):
    """Whether anything is at the path."""
    return _os.kind(path) is not None


def isfile(path):
    """Whether the path leads to a regular file."""
    return _os.kind(path) == "file"


def isdir(s):
    """Whether the path leads to a folder."""
    return _os.kind(s) == "folder"


def islink(path):
    """Whether the path is a symbolic link."""
    return _os.link(path) is not None


def isabs(s):
    """Whether the path starts at the root."""
    return fspath(s).startswith("/")


def join(a, *p):
    """The parts as one path, which starts again at any absolute part."""
    path = fspath(a)
    for part in map(fspath, p):
        path = part if part.startswith("/") or not path else path + part if path.endswith("/") else f"{path}/{part}"
    return path


def split(p):
    """The folder and the last part of a path."""
    head, slash, tail = fspath(p).rpartition("/")
    return head.rstrip("/") or head + slash, tail


def dirname(p):
    """The path without its last part."""
    return split(p)[0]


def basename(p):
    """The last part of a path."""
    return split(p)[1]


def splitext(p):
    """The path without its extension, and the extension with its dot."""
    path = fspath(p)
    if "." not in basename(path).lstrip("."):
        return path, ""
    stem, dot, extension = path.rpartition(".")
    return stem, dot + extension


def normpath(path):
    """The path without `.`, repeated slashes and any `..` that can be cancelled."""
    path, kept = fspath(path), []
    slashes = len(path) - len(path.lstrip("/"))
    for part in path.split("/"):
        if part == ".." and (slashes or kept and kept[-1] != ".."):
            del kept[-1:]
        elif part not in ("", "."):
            kept.append(part)
    return "/" * (1 if slashes > 2 else slashes) + "/".join(kept) or "."


def abspath(path):
    """The normalised path from the root."""
    return normpath(path if isabs(path) else join(os.getcwd(), path))


def relpath(path, start="."):
    """The way to a path from the folder `start`."""
    goal, here = ([name for name in abspath(end).split("/") if name] for end in (path, start))
    while goal and here and goal[0] == here[0]:
        del goal[0], here[0]
    return "/".join([".."] * len(here) + goal) or "."


def realpath(filename):
    """The path from the root, with its symbolic links followed."""
    # The working folder's path has no links, and a confined script may not look at all of it.
    resolved = "/" if isabs(filename) else os.getcwd()
    waiting, links = fspath(filename).split("/")[::-1], 0
    while waiting:
        name = waiting.pop()
        path = normpath(join(resolved, name))
        target = None if name in ("", ".", "..") else _os.link(path)
        if target is None:
            resolved = path
            continue
        links += 1
        if links > _MOST_LINKS:
            raise OSError(f"too many levels of symbolic links: {fspath(filename)!r}")
        resolved = "/" if isabs(target) else resolved
        waiting += target.split("/")[::-1]
    return resolved


def expanduser(path):
    """The path with the home folder in place of a leading `~`."""
    first, slash, rest = fspath(path).partition("/")
    if not first.startswith("~"):
        return fspath(path)
    if first != "~" or "HOME" not in os.environ:
        raise NotImplementedError("only the home folder that HOME names is supported")
    return os.environ["HOME"].rstrip("/") + slash + rest or "/"
