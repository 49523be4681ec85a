"""Regular expressions, in Python's syntax."""

from re import compile as _compile

_ESCAPES = {ord(mark): "\\" + mark for mark in "\t\n\v\f\r #$&()*+-.?[\\]^{|}~"}


def search(pattern, string, flags=0):
    """The first match anywhere in the text, or `None`.

    >>> import re; re.search(r'\\d+', 'run 42').span()
    (4, 6)
    """
    return _compile(pattern, flags).search(string)


def match(pattern, string, flags=0):
    """The match at the start of the text, or `None`.

    >>> import re; re.match('b', 'ab') is None
    True
    """
    return _compile(pattern, flags).match(string)


def fullmatch(pattern, string, flags=0):
    """The match of the whole text, or `None`.

    >>> import re; re.fullmatch('a|ab', 'ab')[0]
    'ab'
    """
    return _compile(pattern, flags).fullmatch(string)


def finditer(pattern, string, flags=0):
    """An iterator over the matches, which do not overlap.

    >>> import re; [found.start() for found in re.finditer('a', 'banana')]
    [1, 3, 5]
    """
    return _compile(pattern, flags).finditer(string)


def findall(pattern, string, flags=0):
    """For each match its text, that of the pattern's only group, or a tuple of those of its groups.

    >>> import re; re.findall('(.)=(.)', 'a=1 b=2')
    [('a', '1'), ('b', '2')]
    """
    return _compile(pattern, flags).findall(string)


def split(pattern, string, maxsplit=0, flags=0):
    """The parts between the matches, and after each part the texts of the pattern's groups.

    >>> import re; re.split('[,;] *', 'a, b;c')
    ['a', 'b', 'c']
    """
    return _compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    """The text with each match, or the first `count`, replaced by a template or by what a function makes of it.

    >>> import re; re.sub('(.)=(.)', r'\\2:\\1', 'a=1')
    '1:a'
    """
    return _compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    """What `sub` gives, and the number of replacements.

    >>> import re; re.subn('a', 'o', 'banana')
    ('bonono', 3)
    """
    return _compile(pattern, flags).subn(repl, string, count)


def escape(pattern):
    """A pattern that matches just this text.

    >>> import re; print(re.escape('1.5*x'))
    1\\.5\\*x
    """
    if isinstance(pattern, str):
        return pattern.translate(_ESCAPES)
    return str(pattern, "latin-1").translate(_ESCAPES).encode("latin-1")
