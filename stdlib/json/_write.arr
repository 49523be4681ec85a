"""Values as JSON text."""

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f"}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def _escaped(character, ensure_ascii):
    code = ord(character)
    if character in _ESCAPES:
        return _ESCAPES[character]
    if 32 <= code < 127 or code >= 127 and not ensure_ascii:
        return character
    if code < 0x10000:
        return f"\\u{code:04x}"
    return f"\\u{0xD7C0 + (code >> 10):04x}\\u{0xDC00 + (code & 0x3FF):04x}"


def _quoted(text, ensure_ascii):
    if not (text.isascii() and text.isprintable()) or '"' in text or "\\" in text:
        text = "".join([_escaped(character, ensure_ascii) for character in text])
    return f'"{text}"'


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
        return self._value(o, "\n", set())

    def iterencode(self, o):
        """The text in pieces, of which there is just one."""
        yield JSONEncoder.encode(self, o)

    def _literal(self, value):
        """The text of a number, a bool or `None`, and otherwise `None`."""
        if isinstance(value, float):
            text = repr(float(value))
            if text in _NOT_FINITE and not self.allow_nan:
                raise ValueError(f"{text} cannot be written with allow_nan=False")
            return _NOT_FINITE.get(text, text)
        if isinstance(value, int):
            return "true" if value is True else "false" if value is False else repr(int(value))
        return "null" if value is None else None

    def _entries(self, mapping):
        """Each value, with the text that comes before it."""
        entries = []
        for key, value in sorted(mapping.items()) if self.sort_keys else mapping.items():
            name = key if isinstance(key, str) else self._literal(key)
            if name is not None:
                entries.append((_quoted(name, self.ensure_ascii) + self.key_separator, value))
            elif not self.skipkeys:
                raise TypeError(f"keys must be str, int, float, bool or None, not {type(key).__name__}")
        return entries

    def _value(self, value, margin, enclosing):
        text = _quoted(value, self.ensure_ascii) if isinstance(value, str) else self._literal(value)
        if text is not None:
            return text
        if id(value) in enclosing and self.check_circular:
            raise ValueError("Circular reference detected")
        enclosing.add(id(value))
        inner = margin + (self.indent if isinstance(self.indent, str) else " " * (self.indent or 0))
        if isinstance(value, dict):
            parts = [label + self._value(item, inner, enclosing) for label, item in self._entries(value)]
            text = "{" + self._joined(parts, inner, margin) + "}"
        elif isinstance(value, (list, tuple)):
            text = "[" + self._joined([self._value(item, inner, enclosing) for item in value], inner, margin) + "]"
        else:
            text = self._value(self.default(value), margin, enclosing)
        enclosing.discard(id(value))
        return text

    def _joined(self, parts, inner, margin):
        if self.indent is None or not parts:
            return self.item_separator.join(parts)
        return inner + (self.item_separator + inner).join(parts) + margin


def dumps(obj, *, cls=None, **options):
    """The value as JSON text; the options are those of `JSONEncoder`."""
    return (cls or JSONEncoder)(**options).encode(obj)


def dump(obj, fp, **options):
    """Writes the value to an open file, as `dumps` gives it."""
    fp.write(dumps(obj, **options))
