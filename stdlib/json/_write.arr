"""Values as JSON text."""

import _json


class JSONEncoder:
    """Writes JSON with fixed options; a subclass can define `default` for other types."""

    def __init__(
        self,
        *,
        skipkeys=False,
        ensure_ascii=True,
        check_circular=True,
        allow_nan=True,
        sort_keys=False,
        indent=None,
        separators=None,
        default=None,
    ):
        self.skipkeys, self.ensure_ascii, self.check_circular = skipkeys, ensure_ascii, check_circular
        self.allow_nan, self.sort_keys, self.indent = allow_nan, sort_keys, indent
        self.item_separator, self.key_separator = separators or (", " if indent is None else ",", ": ")
        if default is not None:
            self.default = default

    def default(self, o):
        """What to write in place of a value that JSON has no form for."""
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o):
        """The value as JSON text."""
        indent = self.indent if self.indent is None or isinstance(self.indent, str) else " " * self.indent
        return _json.write(
            o, self.default, indent, self.item_separator, self.key_separator, self.skipkeys, self.ensure_ascii,
            self.check_circular, self.allow_nan, self.sort_keys,
        )

    def iterencode(self, o):
        """The text in pieces, of which there is just one."""
        yield JSONEncoder.encode(self, o)


_PLAIN = JSONEncoder()


def dumps(obj, *, cls=None, **options):
    """The value as JSON text; the options are those of `JSONEncoder`."""
    return ((cls or JSONEncoder)(**options) if cls or options else _PLAIN).encode(obj)


def dump(obj, fp, **options):
    """Writes the value to an open file, as `dumps` gives it."""
    fp.write(dumps(obj, **options))
