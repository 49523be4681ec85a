"""Paths as objects."""

import os
from _wildcards import character_tests, matches
from functools import total_ordering
from os import path as _paths


def _select(folder, patterns):
    if not patterns:
        yield folder
    elif folder.is_dir():
        first, rest = patterns[0], patterns[1:]
        if first == "**":
            yield from _select(folder, rest)
            for child in folder.iterdir():
                if not child.is_symlink():
                    yield from _select(child, patterns)
        elif first in ("", ".."):
            yield from _select(folder / first, rest)
        else:
            tests = character_tests(first)
            for name in os.listdir(folder):
                if matches(name, tests):
                    yield from _select(folder / name, rest)


@total_ordering
class PosixPath:
    """The path of a file or a folder, whose parts are joined with `/`."""

    def __init__(self, *segments):
        text = _paths.join("", *segments)
        slashes = len(text) - len(text.lstrip("/"))
        self._root = "/" * (1 if slashes > 2 else slashes)
        self._names = [name for name in text.split("/") if name not in ("", ".")]

    def __str__(self):
        return self._root + "/".join(self._names) or "."

    __fspath__ = as_posix = __str__

    def __repr__(self):
        return f"{type(self).__name__}({str(self)!r})"

    def __eq__(self, other):
        return self.parts == other.parts if isinstance(other, Path) else NotImplemented

    def __lt__(self, other):
        return self.parts < other.parts if isinstance(other, Path) else NotImplemented

    def __hash__(self):
        return hash(self.parts)

    def __truediv__(self, other):
        return Path(self, other)

    def __rtruediv__(self, other):
        return Path(other, self)

    def joinpath(self, *other):
        """The path with more parts."""
        return Path(self, *other)

    @staticmethod
    def cwd():
        """The working folder."""
        return Path(os.getcwd())

    @staticmethod
    def home():
        """The user's home folder."""
        return Path("~").expanduser()

    @property
    def parts(self):
        """The root, if there is one, and the names."""
        return (self._root, *self._names) if self._root else tuple(self._names)

    @property
    def name(self):
        """The last name."""
        return self._names[-1] if self._names else ""

    @property
    def suffix(self):
        """The name's last extension, with its dot."""
        stem, dot, extension = self.name.rpartition(".")
        return dot + extension if stem and extension else ""

    @property
    def suffixes(self):
        """All of the name's extensions."""
        return [] if self.name.endswith(".") else ["." + part for part in self.name.lstrip(".").split(".")[1:]]

    @property
    def stem(self):
        """The name without its suffix."""
        return self.name.removesuffix(self.suffix)

    @property
    def parent(self):
        """The path without its last name."""
        return Path(self._root, *self._names[:-1])

    @property
    def parents(self):
        """The parent, its parent, and so on."""
        return tuple([Path(self._root, *self._names[:count]) for count in reversed(range(len(self._names)))])

    def with_name(self, name):
        """The path with another last name."""
        if not self.name or name in ("", ".") or "/" in name:
            raise ValueError(f"{self!r} cannot be given the name {name!r}")
        return self.parent / name

    def with_stem(self, stem):
        """The path with another stem."""
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix):
        """The path with another suffix, or with `''` none."""
        if suffix == "." or suffix and not suffix.startswith("."):
            raise ValueError(f"a suffix is a dot and an extension, not {suffix!r}")
        return self.with_name(self.stem + suffix)

    def relative_to(self, *other):
        """The rest of the path after a folder that it starts with."""
        start = Path(*other)
        if not self.is_relative_to(start):
            raise ValueError(f"'{self}' is not inside '{start}'")
        return Path(*self._names[len(start._names) :])

    def is_relative_to(self, *other):
        """Whether the path starts with a folder."""
        start = Path(*other)
        return self._root == start._root and self._names[: len(start._names)] == start._names

    def is_absolute(self):
        """Whether the path starts at the root."""
        return bool(self._root)

    def absolute(self):
        """The path from the root."""
        return self if self._root else Path(os.getcwd(), self)

    def resolve(self):
        """The path from the root, without symbolic links or `..`."""
        return Path(_paths.realpath(self))

    def expanduser(self):
        """The path with the home folder in place of a leading `~`."""
        return Path(_paths.expanduser(self))

    exists, is_file, is_dir, is_symlink = _paths.exists, _paths.isfile, _paths.isdir, _paths.islink

    def iterdir(self):
        """The paths in this folder."""
        for name in os.listdir(self):
            yield self / name

    def glob(self, pattern):
        """The paths under this folder that match a pattern with `*`, `?`, `[...]` and `**`."""
        patterns = Path(pattern)
        if patterns._root:
            raise NotImplementedError("an absolute pattern is not supported")
        if not patterns._names or any(["**" in name and name != "**" for name in patterns._names]):
            raise ValueError(f"a pattern cannot be empty, and '**' must be a whole part: {pattern!r}")
        yield from dict.fromkeys(_select(self, patterns._names + [""] * pattern.endswith("/")))

    def rglob(self, pattern):
        """The paths at any depth under this folder that match a pattern."""
        return self.glob(_paths.join("**", pattern))

    def open(self, mode="r", **options):
        """The file, opened as `open` does."""
        return open(str(self), mode, **options)

    def read_text(self, encoding=None, **options):
        """The file's text."""
        with self.open(encoding=encoding, **options) as file:
            return file.read()

    def write_text(self, data, encoding=None, **options):
        """Replaces the file's text, and returns the number of characters."""
        if not isinstance(data, str):
            raise TypeError(f"write_text() needs a string, not '{type(data).__name__}'")
        with self.open("w", encoding=encoding, **options) as file:
            return file.write(data)

    def read_bytes(self):
        """The file's bytes."""
        with self.open("rb") as file:
            return file.read()

    def write_bytes(self, data):
        """Replaces the file's bytes, and returns how many there are."""
        # What is not bytes must fail before the file is emptied.
        data = b"".join([data])
        with self.open("wb") as file:
            return file.write(data)

    def mkdir(self, *, parents=False, exist_ok=False):
        """Creates the folder, and with `parents` those above it."""
        if not (exist_ok and self.is_dir()):
            (os.makedirs if parents else os.mkdir)(self)

    def rmdir(self):
        """Removes the folder, which must be empty."""
        os.rmdir(self)

    def unlink(self, missing_ok=False):
        """Removes the file."""
        try:
            os.remove(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rename(self, target):
        """Moves the file or folder, and returns its new path."""
        os.rename(self, target)
        return Path(target)

    replace = rename


Path = PosixPath
