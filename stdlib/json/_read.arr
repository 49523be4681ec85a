"""Values from JSON text."""

_ESCAPES = {'"': '"', "\\": "\\", "/": "/", "n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_WORDS = {"null": None, "true": True, "false": False}
_CONSTANTS = "NaN", "Infinity", "-Infinity"
_BLANKS = " \t\n\r"
_SPACES, _DIGITS, _HEX_DIGITS = frozenset(_BLANKS), frozenset("0123456789"), frozenset("0123456789abcdefABCDEF")


class JSONDecodeError(ValueError):
    """Text that is not JSON, with the place where that shows."""

    def __init__(self, msg, doc, pos):
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class _Reader:
    def __init__(self, text, position, options):
        # A list is indexed in constant time whatever the text holds. The empty string marks the end.
        self.characters = [*text, ""]
        self.text, self.position, self.options = text, min(position, len(text)), options

    def fail(self, message, position=None):
        raise JSONDecodeError(message, self.text, self.position if position is None else position)

    def skip(self, wanted, position):
        characters = self.characters
        while characters[position] in wanted:
            position += 1
        return position

    def peek(self):
        """The next character that is not a space."""
        self.position = self.skip(_SPACES, self.position)
        return self.characters[self.position]

    def take(self, character):
        found = self.peek() == character
        self.position += found
        return found

    def between(self, start, stop):
        return "".join(self.characters[start:stop])

    def value(self):
        """A level of nesting takes one call, so that the text can nest about as deep as the recursion limit."""
        first = self.peek()
        if first != "[" and first != "{":
            return self.string() if first == '"' else self.scalar(first)
        self.position += 1
        items = []
        while not self.take("]" if first == "[" else "}"):
            if items and not self.take(","):
                self.fail("Expecting ',' delimiter")
            items.append(self.value() if first == "[" else (self.key(), self.value()))
        if first == "[":
            return items
        if self.options.object_pairs_hook is not None:
            return self.options.object_pairs_hook(items)
        return dict(items) if self.options.object_hook is None else self.options.object_hook(dict(items))

    def scalar(self, first):
        if self.characters[self.position + (first == "-")] in _DIGITS:
            return self.number()
        for word in (*_WORDS, *_CONSTANTS):
            if self.between(self.position, self.position + len(word)) == word:
                self.position += len(word)
                return _WORDS[word] if word in _WORDS else self.options.parse_constant(word)
        self.fail("Expecting value")

    def key(self):
        if self.peek() != '"':
            self.fail("Expecting property name enclosed in double quotes")
        key = self.string()
        if not self.take(":"):
            self.fail("Expecting ':' delimiter")
        return key

    def number(self):
        characters, start = self.characters, self.position
        end = start + (characters[start] == "-")
        end = whole_end = end + 1 if characters[end] == "0" else self.skip(_DIGITS, end)
        if characters[end] == "." and characters[end + 1] in _DIGITS:
            end = self.skip(_DIGITS, end + 1)
        if characters[end] in ("e", "E"):
            exponent = end + 1 + (characters[end + 1] in ("+", "-"))
            if characters[exponent] in _DIGITS:
                end = self.skip(_DIGITS, exponent)
        self.position = end
        return (self.options.parse_int if end == whole_end else self.options.parse_float)(self.between(start, end))

    def code_unit(self, backslash):
        digits = self.between(backslash + 2, backslash + 6)
        if len(digits) < 4 or not _HEX_DIGITS.issuperset(digits):
            self.fail("Invalid \\uXXXX escape", backslash + 1)
        return int(digits, 16)

    def string(self):
        characters, at, found = self.characters, self.position + 1, []
        while (character := characters[at]) != '"':
            if character == "" or character == "\\" and characters[at + 1] == "":
                self.fail("Unterminated string starting at")
            if character < " " and self.options.strict:
                self.fail("Invalid control character at", at)
            if character == "\\" and characters[at + 1] == "u":
                code = self.code_unit(at)
                if 0xD800 <= code < 0xDC00 and self.between(at + 6, at + 8) == "\\u":
                    if 0xDC00 <= (low := self.code_unit(at + 6)) < 0xE000:
                        code, at = ((code - 0xD7C0) << 10) + (low & 0x3FF), at + 6
                character, at = chr(code), at + 5
            elif character == "\\":
                character, at = _ESCAPES.get(characters[at + 1]) or self.fail("Invalid \\escape", at), at + 1
            found.append(character)
            at += 1
        self.position = at + 1
        return "".join(found)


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
        reader = _Reader(s, idx, self)
        if reader.characters[reader.position] in _SPACES:
            reader.fail("Expecting value")
        return reader.value(), reader.position


def loads(s, *, cls=None, **options):
    """The value that JSON text describes; the options are those of `JSONDecoder`."""
    if not isinstance(s, str):
        raise TypeError(f"JSON text must be a string, not '{type(s).__name__}'")
    if s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return (cls or JSONDecoder)(**options).decode(s)


def load(fp, **options):
    """The value in an open JSON file; the options are those of `loads`."""
    return loads(fp.read(), **options)
