"""Finds the examples in a docstring, and compares what they print."""

OPTIONS = {
    "DONT_ACCEPT_TRUE_FOR_1": 1,
    "DONT_ACCEPT_BLANKLINE": 2,
    "NORMALIZE_WHITESPACE": 4,
    "ELLIPSIS": 8,
    "SKIP": 16,
    "IGNORE_EXCEPTION_DETAIL": 32,
}
BLANK = "<BLANKLINE>"


class Example:
    """Its `source` and what it should print, each ending in a line break, and its line within the docstring."""

    def __init__(self, source, want, line):
        self.source, self.want, self.line = source, want, line

    def options(self, flags):
        """The flags after its comments such as `# doctest: +ELLIPSIS`."""
        for line in self.source.splitlines():
            code, found, listed = line.rpartition("doctest:")
            if not (found and code.rstrip().endswith("#")) or "'" in listed or '"' in listed:
                continue
            for word in listed.replace(",", " ").split():
                if word[0] not in "+-" or word[1:] not in OPTIONS:
                    raise ValueError(f"the doctest option {word!r} is not supported")
                flags = flags | OPTIONS[word[1:]] if word[0] == "+" else flags & ~OPTIONS[word[1:]]
        return flags

    def wanted_exception(self):
        """The text after the traceback, if it should raise."""
        header, *lines = self.want.splitlines(True) or [""]
        if header.rstrip() not in ("Traceback (most recent call last):", "Traceback (innermost last):"):
            return None
        starts = [at for at, line in enumerate(lines) if line[0].isalnum() or line[0] == "_"]
        return "".join(lines[starts[0] :]) if starts else None


def _after_prompt(line, indent):
    if line[indent + 3 : indent + 4] not in ("", " "):
        raise ValueError(f"a docstring lacks a blank after a prompt: {line!r}")
    return line[indent + 4 :] + "\n"


def examples_in(doc):
    lines, at, examples = doc.expandtabs().split("\n") + [""], 0, []
    while at < len(lines):
        first, at = at, at + 1
        indent = len(lines[first]) - len(lines[first].lstrip(" "))
        if not lines[first].startswith(">>>", indent):
            continue
        source, want = _after_prompt(lines[first], indent), ""
        while lines[at].startswith(" " * indent + "..."):
            source += _after_prompt(lines[at], indent)
            at += 1
        while lines[at].strip() and not lines[at].lstrip().startswith(">>>"):
            if lines[at][:indent].strip():
                raise ValueError(f"a docstring has inconsistent leading whitespace: {lines[at]!r}")
            want += lines[at][indent:] + "\n"
            at += 1
        source = source.removesuffix("\n") if source.endswith("\n\n") else source
        is_comment = source.count("\n") == 1 and source.lstrip()[:1] in ("", "#")
        if not is_comment:
            examples.append(Example(source, want, first))
    return examples


def _fits_around_ellipses(want, got):
    first, *middle, last = want.split("...")
    if not (got.startswith(first) and got.endswith(last) and len(first) + len(last) <= len(got)):
        return False
    at, end = len(first), len(got) - len(last)
    for piece in middle:
        at = got.find(piece, at, end)
        if at < 0:
            return False
        at += len(piece)
    return True


def agrees(want, got, flags):
    if want == got:
        return True
    if not flags & OPTIONS["DONT_ACCEPT_TRUE_FOR_1"] and (want, got) in (("1\n", "True\n"), ("0\n", "False\n")):
        return True
    if not flags & OPTIONS["DONT_ACCEPT_BLANKLINE"]:
        want = "\n".join(["" if line.rstrip() == BLANK else line for line in want.split("\n")])
        got = "\n".join([line if line.strip() else "" for line in got.split("\n")])
    if flags & OPTIONS["NORMALIZE_WHITESPACE"]:
        want, got = " ".join(want.split()), " ".join(got.split())
    return want == got or bool(flags & OPTIONS["ELLIPSIS"]) and "..." in want and _fits_around_ellipses(want, got)
