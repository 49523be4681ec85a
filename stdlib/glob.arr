"""The paths that match a pattern with wildcards."""

# effects of the package: Outside

import os
from _wildcards import character_tests, matches

_WILDCARDS = frozenset("*?[")


class _Search:
    """Finds paths that are relative to `root`. What cannot be read, or may not be, is left out."""

    def __init__(self, root, recursive, include_hidden):
        self.root, self.recursive, self.include_hidden = root, recursive, include_hidden

    def place(self, path):
        return os.path.join(self.root, path) or "."

    def passes(self, test, path):
        try:
            return test(self.place(path))
        except OSError:
            return False

    def names(self, folder, part):
        """Only a part that starts with a dot finds names that do."""
        try:
            names = os.listdir(self.place(folder))
        except OSError:
            return []
        return names if self.include_hidden or part.startswith(".") else [name for name in names if name[0] != "."]

    def descendants(self, folder):
        for name in self.names(folder, "**"):
            path = os.path.join(folder, name)
            yield path
            yield from self.descendants(path)

    def within(self, folder, part):
        """The paths that one part of a pattern finds in a folder."""
        path = os.path.join(folder, part)
        if part == "**" and self.recursive:
            if self.passes(os.path.isdir, folder):
                yield os.path.join(folder, "")
            yield from self.descendants(folder)
        elif not _WILDCARDS.isdisjoint(part):
            tests = character_tests(part)
            yield from [os.path.join(folder, name) for name in self.names(folder, part) if matches(name, tests)]
        elif self.passes(os.path.exists, path) or self.passes(os.path.islink, path):
            yield path

    def paths(self, pattern):
        head, last = os.path.split(pattern)
        for folder in [head] if _WILDCARDS.isdisjoint(head) else self.paths(head):
            yield from self.within(folder, last)


def iglob(pathname, *, root_dir=None, recursive=False, include_hidden=False):
    """An iterator over what `glob` gives."""
    search = _Search("" if root_dir is None else os.fspath(root_dir), recursive, include_hidden)
    return filter(None, search.paths(os.fspath(pathname)))


def glob(pathname, *, root_dir=None, recursive=False, include_hidden=False):
    """The paths that match a pattern with `*`, `?` and `[...]`, in no order. If `recursive`, `**` spans folders."""
    return list(iglob(pathname, root_dir=root_dir, recursive=recursive, include_hidden=include_hidden))


# effects: none
def escape(pathname):
    """A pattern that matches just this path.

    >>> import glob; glob.escape('run[1].csv')
    'run[[]1].csv'
    """
    return "".join([f"[{character}]" if character in _WILDCARDS else character for character in os.fspath(pathname)])
