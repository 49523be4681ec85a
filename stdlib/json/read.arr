"""Values from JSON text."""

_ESCAPES = {'"': '"', "\\": "\\", "/": "/", "n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_WORDS = {"null": None, "true": True, "false": False}
_CONSTANTS = "NaN", "Infinity", "-Infinity"
_SPACES, _DIGITS, _HEX_DIGITS = frozenset(" \t\n\r"), frozenset("0123456789"), frozenset("0123456789abcdefABCDEF")


class JSONDecodeError(ValueError):
    """Text that is not JSON, with the place where that shows."""

    def __init__(self, msg, doc, pos):
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class _Reader:
    def __init__(self, text, from_pairs, parse_float, parse_int, parse_constant):
        # A list is indexed in constant time whatever the text holds. The empty string marks the end.
        self.text, self.characters, self.position = text, [*text, ""], 0
        self.from_pairs, self.parse_constant = from_pairs, parse_constant
        self.parse_float, self.parse_int = parse_float, parse_int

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
        first = self.peek()
        if first == '"':
            return self.string()
        if first == "[":
            return self.items("]", self.value)
        if first == "{":
            return self.from_pairs(self.items("}", self.entry))
        if self.characters[self.position + (first == "-")] in _DIGITS:
            return self.number()
        for word in (*_WORDS, *_CONSTANTS):
            if self.between(self.position, self.position + len(word)) == word:
                self.position += len(word)
                return _WORDS[word] if word in _WORDS else self.parse_constant(word)
        self.fail("Expecting value")

    def items(self, closing, read):
        self.position += 1
        items = []
        while not self.take(closing):
            if items and not self.take(","):
                self.fail("Expecting ',' delimiter")
            items.append(read())
        return items

    def entry(self):
        if self.peek() != '"':
            self.fail("Expecting property name enclosed in double quotes")
        key = self.string()
        if not self.take(":"):
            self.fail("Expecting ':' delimiter")
        return key, self.value()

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
        return (self.parse_int if end == whole_end else self.parse_float)(self.between(start, end))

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
            if character < " ":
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


def loads(s, *, object_hook=None, object_pairs_hook=None, parse_float=None, parse_int=None, parse_constant=None):
    """The value that JSON text describes."""
    if not isinstance(s, str):
        raise TypeError(f"JSON text must be a string, not '{type(s).__name__}'")
    from_pairs = object_pairs_hook or (dict if object_hook is None else lambda pairs: object_hook(dict(pairs)))
    reader = _Reader(s, from_pairs, parse_float or float, parse_int or int, parse_constant or float)
    value = reader.value()
    if reader.peek():
        reader.fail("Extra data")
    return value


def load(fp, **options):
    """The value in an open JSON file; the options are those of `loads`."""
    return loads(fp.read(), **options)
