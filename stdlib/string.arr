"""Classes of ASCII characters, and templates with `$` fields."""

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = digits + "abcdefABCDEF"
octdigits = digits[:8]
punctuation = "".join([chr(code) for code in range(33, 127) if not chr(code).isalnum()])
whitespace = " \t\n\r\x0b\x0c"
printable = digits + ascii_letters + punctuation + whitespace

_OF_NAMES = ascii_letters + digits + "_"


def capwords(s, sep=None):
    """The text with each word capitalized. With no `sep`, runs of white space become one space.

    >>> import string; string.capwords("flat  plate's drag")
    "Flat Plate's Drag"
    """
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


def _leading_field(text):
    """The name in the field that `text` starts with, and how much of the text the field takes. Else `None` and 0."""
    inner = text.removeprefix("{")
    name = inner[: len(inner) - len(inner.lstrip(_OF_NAMES))]
    if not name.isidentifier():
        return None, 0
    if not text.startswith("{"):
        return name, len(name)
    return (name, len(name) + 2) if inner.startswith("}", len(name)) else (None, 0)


class Template:
    """Text with fields such as `$name` and `${name}`. `$$` stands for `$`.

    >>> import string; string.Template("${n}th of $what").substitute(n=4, what="July")
    '4th of July'
    """

    delimiter = "$"

    def __init__(self, template):
        if any([hasattr(self, name) for name in ("pattern", "idpattern", "braceidpattern", "flags")]):
            raise NotImplementedError("a Template can have its own delimiter, but no pattern")
        self.template = template

    def _parts(self):
        """Pairs of text and the name of its field. That is `""` for plain text, and `None` for a stray delimiter."""
        first, *pieces = self.template.split(self.delimiter)
        yield first, ""
        at = 0
        while at < len(pieces):
            is_escape = pieces[at] == "" and at + 1 < len(pieces)
            at += is_escape
            name, length = ("", 0) if is_escape else _leading_field(pieces[at])
            yield self.delimiter + pieces[at][:length], name
            yield pieces[at][length:], ""
            at += 1

    def _filled(self, mapping, keywords, is_strict):
        filled = []
        for text, name in self._parts():
            if name is None and is_strict:
                raise ValueError(f"a {self.delimiter} in the template starts no field")
            try:
                filled.append(str(keywords[name] if name in keywords else mapping[name]) if name else text)
            except KeyError:
                if is_strict:
                    raise
                filled.append(text)
        return "".join(filled)

    def substitute(self, mapping=None, /, **keywords):
        """The text with each field's value in its place. A keyword comes before the mapping."""
        return self._filled({} if mapping is None else mapping, keywords, is_strict=True)

    def safe_substitute(self, mapping=None, /, **keywords):
        """As `substitute`, but what cannot be filled in stays as it is."""
        return self._filled({} if mapping is None else mapping, keywords, is_strict=False)

    def get_identifiers(self):
        """The names of the fields, each once."""
        return list(dict.fromkeys([name for _, name in self._parts() if name]))

    def is_valid(self):
        """Whether each delimiter starts a field or is doubled."""
        return all([name is not None for _, name in self._parts()])
