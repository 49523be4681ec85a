"""Values from JSON text."""

import _json

_BLANKS = " \t\n\r"


class JSONDecodeError(ValueError):
    """Text that is not JSON, with the place where that shows."""

    def __init__(self, msg, doc, pos):
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class JSONDecoder:
    """Reads JSON with fixed options. Unless it is `strict`, a string may hold control characters as they are."""

    def __init__(self, *, object_hook=None, parse_float=None, parse_int=None, parse_constant=None, strict=True,
                 object_pairs_hook=None):
        self.object_hook, self.object_pairs_hook, self.strict = object_hook, object_pairs_hook, strict
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float

    def decode(self, s):
        """The value that the whole text describes."""
        value, end = self.raw_decode(s, len(s) - len(s.lstrip(_BLANKS)))
        if extra := s[end:].lstrip(_BLANKS):
            raise JSONDecodeError("Extra data", s, len(s) - len(extra))
        return value

    def raw_decode(self, s, idx=0):
        """The value that starts at `idx`, and where it ends."""
        return _json.read(
            s, idx, self.strict, self.object_hook, self.object_pairs_hook, self.parse_float, self.parse_int,
            self.parse_constant,
        )


_PLAIN = JSONDecoder()


def loads(s, *, cls=None, **options):
    """The value that JSON text describes; the options are those of `JSONDecoder`."""
    if isinstance(s, (bytes, bytearray)):
        s = s.decode("utf-16" if s[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    if not isinstance(s, str):
        raise TypeError(f"JSON text must be a string or bytes, not '{type(s).__name__}'")
    if s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return ((cls or JSONDecoder)(**options) if cls or options else _PLAIN).decode(s)


def load(fp, **options):
    """The value in an open JSON file; the options are those of `loads`."""
    return loads(fp.read(), **options)
