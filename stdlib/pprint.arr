"""Nested containers as text that is broken into lines."""

from collections import Counter, OrderedDict, defaultdict, deque


def _in_order(items, key=lambda item: item):
    """Sorted. Where the keys cannot all be compared, those of each type are kept together."""
    try:
        return sorted(items, key=key)
    except TypeError:
        groups = {}
        for item in items:
            groups.setdefault(str(float if type(key(item)) is int else type(key(item))), []).append(item)
        if len(groups) == 1:
            return list(items)
        return [item for name in sorted(groups) for item in _in_order(groups[name], key)]


def _words(line):
    """Each word with the white space after it."""
    starts = [at for at in range(1, len(line)) if line[at - 1].isspace() and not line[at].isspace()]
    return [line[start:end] for start, end in zip([0] + starts, starts + [len(line)])]


def _is_shown_by_fields(value):
    return getattr(getattr(type(value), "__repr__", None), "_shows_fields", False)


class PrettyPrinter:
    """Writes values with fixed options.

    A container that does not fit in `width` gets a line for each item, or with `compact` as many as fit. What is nested
    deeper than `depth` becomes `...`.
    """

    def __init__(
        self, indent=1, width=80, depth=None, stream=None, *, compact=False, sort_dicts=True, underscore_numbers=False
    ):
        if indent < 0 or not width or depth is not None and depth <= 0:
            raise ValueError("indent cannot be negative, and width and depth must be positive")
        self._indent, self._width, self._depth, self._stream = int(indent), int(width), depth, stream
        self._is_compact, self._sorts, self._groups_digits = compact, sort_dicts, underscore_numbers

    def pprint(self, object):
        """Prints the value."""
        print(self.pformat(object), file=self._stream)

    def pformat(self, object):
        """The value as text."""
        return self._laid_out(object, 0, 0, ())

    def _entries(self, mapping):
        return _in_order(mapping.items(), lambda entry: entry[0]) if self._sorts else list(mapping.items())

    def _flat(self, value, outer):
        """The text on one line. `outer` has the ids of the containers around the value."""
        kind = type(value)
        if kind not in (dict, list, tuple) or not value:
            return f"{value:_}" if kind is int and self._groups_digits else repr(value)
        form = "{%s}" if kind is dict else "[%s]" if kind is list else "(%s,)" if len(value) == 1 else "(%s)"
        if self._depth and len(outer) >= self._depth:
            return form % "..."
        if id(value) in outer:
            return _recursion(value)
        outer += (id(value),)
        if kind is dict:
            items = [f"{self._flat(key, outer)}: {self._flat(item, outer)}" for key, item in self._entries(value)]
        else:
            items = [self._flat(item, outer) for item in value]
        return form % ", ".join(items)

    def _laid_out(self, value, column, after, outer):
        """The text of a value that starts at `column`, and that `after` more characters will follow."""
        if id(value) in outer:
            return _recursion(value)
        flat = self._flat(value, outer)
        if len(flat) <= self._width - column - after:
            return flat
        kind, outer = type(value), outer + (id(value),)
        if _is_shown_by_fields(value):
            return self._record(value, column, after, outer)
        if kind is str and value:
            return self._text(value, column, after, is_alone=len(outer) == 1)
        if kind in _BREAKERS and value:
            return _BREAKERS[kind](self, value, column, after, outer)
        return flat

    def _items(self, items, column, after, outer):
        column += self._indent
        lines, room = [], 0
        for number, item in enumerate(items, 1):
            following = after if number == len(items) else 1
            flat = self._flat(item, outer) if self._is_compact else None
            # Each item is measured with the comma and the space before it.
            needed = len(flat) + 2 + (after if number == len(items) else 0) if self._is_compact else None
            if self._is_compact and needed <= room:
                lines[-1] += ", " + flat
                room -= needed
            elif self._is_compact and needed <= self._width - column + 1:
                lines.append(flat)
                room = self._width - column + 1 - needed
            else:
                lines.append(self._laid_out(item, column, following, outer))
                room = 0
        return " " * (self._indent - 1) + (",\n" + " " * column).join(lines)

    def _labelled(self, pairs, column, after, outer):
        """A line for each pair of a label and a value."""
        lines = []
        for number, (label, item) in enumerate(pairs, 1):
            lines.append(label + self._laid_out(item, column + len(label), after if number == len(pairs) else 1, outer))
        return (",\n" + " " * column).join(lines)

    def _braced(self, entries, column, after, outer):
        pairs = [(self._flat(key, outer) + ": ", item) for key, item in entries]
        return "{" + " " * (self._indent - 1) + self._labelled(pairs, column + self._indent, after + 1, outer) + "}"

    def _dict(self, value, column, after, outer):
        return self._braced(self._entries(value), column, after, outer)

    def _list(self, value, column, after, outer):
        return f"[{self._items(value, column, after + 1, outer)}]"

    def _tuple(self, value, column, after, outer):
        end = ",)" if len(value) == 1 else ")"
        return "(" + self._items(value, column, after + len(end), outer) + end

    def _set(self, value, column, after, outer):
        start, end = ("{", "}") if type(value) is set else ("frozenset({", "})")
        return start + self._items(_in_order(value), column + len(start) - 1, after + len(end), outer) + end

    def _counter(self, value, column, after, outer):
        return f"Counter({self._braced(value.most_common(), column + len('Counter('), after + 1, outer)})"

    def _ordered_dict(self, value, column, after, outer):
        return f"OrderedDict({self._laid_out(list(value.items()), column + len('OrderedDict('), after + 1, outer)})"

    def _default_dict(self, value, column, after, outer):
        column += len("defaultdict(")
        return f"defaultdict({value.default_factory!r},\n{' ' * column}{self._dict(value, column, after + 1, outer)})"

    def _deque(self, value, column, after, outer):
        column += len("deque(")
        if value.maxlen is None:
            return f"deque([{self._items(value, column, after + 2, outer)}])"
        return f"deque([{self._items(value, column, 2, outer)}],\n{' ' * column}maxlen={value.maxlen})"

    def _record(self, value, column, after, outer):
        name = type(value).__name__
        shown = [field.name for field in value.__dataclass_fields__.values() if field.repr and field._is_stored]
        pairs = [(field + "=", getattr(value, field)) for field in shown]
        return f"{name}({self._labelled(pairs, column + len(name) + 1, after, outer)})"

    def _text(self, text, column, after, is_alone):
        """Literals that are joined by standing next to each other. On their own, they need brackets."""
        column, after = column + is_alone, after + is_alone
        lines, pieces = text.splitlines(True), []
        for line_number, line in enumerate(lines, 1):
            words, piece = _words(line), ""
            for number, word in enumerate(words, 1):
                is_last = line_number == len(lines) and number == len(words)
                if piece and len(repr(piece + word)) > self._width - column - after * is_last:
                    pieces.append(piece)
                    piece = ""
                piece += word
            pieces.append(piece)
        joined = ("\n" + " " * column).join(map(repr, pieces))
        return f"({joined})" if is_alone and len(pieces) > 1 else joined


def _recursion(value):
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


_BREAKERS = {
    dict: PrettyPrinter._dict,
    list: PrettyPrinter._list,
    tuple: PrettyPrinter._tuple,
    set: PrettyPrinter._set,
    frozenset: PrettyPrinter._set,
    Counter: PrettyPrinter._counter,
    OrderedDict: PrettyPrinter._ordered_dict,
    defaultdict: PrettyPrinter._default_dict,
    deque: PrettyPrinter._deque,
}


def pformat(object, indent=1, width=80, depth=None, **options):
    """The value as text. The options are those of `PrettyPrinter`.

    >>> import pprint; pprint.pformat({"b": [1, [2]], "a": 0}, depth=2)
    "{'a': 0, 'b': [1, [...]]}"
    """
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pprint(object, stream=None, indent=1, width=80, depth=None, **options):
    """Prints what `pformat` gives.

    >>> import pprint; pprint.pprint(["left", "right"], width=10)
    ['left',
     'right']
    """
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pp(object, *args, sort_dicts=False, **options):
    """As `pprint`, with dicts in their own order.

    >>> import pprint; pprint.pp({"b": 1, "a": 0})
    {'b': 1, 'a': 0}
    """
    pprint(object, *args, sort_dicts=sort_dicts, **options)
