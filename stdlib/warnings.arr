"""Warnings, and the filters that hide them or turn them into errors."""
# effects of the package: Outside

import sys

_ACTIONS = "error", "ignore", "always", "default", "module", "once"
_MOST_REMEMBERED = 1000


class _State:
    # The first filter that matches decides. `log` is the list that takes the place of standard error.
    filters, shown, log = [], set(), None


class WarningMessage:
    """A warning that `catch_warnings` recorded."""

    def __init__(self, message):
        self.message, self.category = message, type(message)


def _pattern_pieces(pattern):
    """The runs between each `.*` of a regular expression, as lists of characters with `None` for any."""
    pieces, characters = [[]], iter(pattern.lower().removeprefix("^"))
    for character in characters:
        if character == "*" and pieces[-1][-1:] == [None]:
            pieces[-1].pop()
            pieces.append([])
        elif character == "\\" and not (escaped := next(characters, "end")).isalnum():
            pieces[-1].append(escaped)
        elif character in "\\*+?[](){}|^$":
            raise NotImplementedError(f"a message pattern can hold only text, '.' and '.*': {pattern!r}")
        else:
            pieces[-1].append(None if character == "." else character)
    return pieces


def _starts_with(text, pieces):
    position = 0
    for number, piece in enumerate(pieces):
        for start in range(position, len(text) - len(piece) + 1):
            if all([wanted in (None, found) for wanted, found in zip(piece, text[start : start + len(piece)])]):
                position = start + len(piece)
                break
            if number == 0:
                return False
        else:
            return False
    return True


def filterwarnings(action, message="", category=Warning, module="", lineno=0, append=False):
    """Sets what happens to warnings of a category whose text starts like `message`."""
    if action not in _ACTIONS:
        raise AssertionError(f"the action must be one of {_ACTIONS}, not {action!r}")
    if module or lineno:
        raise NotImplementedError(f"filtering warnings by '{'module' if module else 'lineno'}' is not supported")
    rule = action, _pattern_pieces(message), category
    if append:
        _State.filters = _State.filters + [rule] * (rule not in _State.filters)
    else:
        _State.filters = [rule] + [other for other in _State.filters if other != rule]
    _State.shown = set()


def simplefilter(action, category=Warning, lineno=0, append=False):
    """Sets what happens to all warnings of a category."""
    filterwarnings(action, "", category, "", lineno, append)


def resetwarnings():
    """Removes every filter."""
    _State.filters, _State.shown = [], set()


def warn(message, category=None, stacklevel=1):
    """Writes a warning to standard error, once for each text, unless a filter says otherwise."""
    if not isinstance(message, Warning):
        category = category or UserWarning
        if not (isinstance(category, type) and issubclass(category, Warning)):
            raise TypeError("a warning's category must be a subclass of Warning")
        message = category(message)
    text, action = str(message), "default"
    for candidate, pieces, kind in _State.filters:
        if isinstance(message, kind) and _starts_with(text.lower(), pieces):
            action = candidate
            break
    if action == "error":
        raise message
    if action == "ignore" or (type(message), text) in _State.shown:
        return
    if action != "always":
        # Messages that all differ must not fill an engine that lives long.
        if len(_State.shown) >= _MOST_REMEMBERED:
            _State.shown = set()
        _State.shown.add((type(message), text))
    if _State.log is None:
        print(f"{type(message).__name__}: {text}", file=sys.stderr)
    else:
        _State.log.append(WarningMessage(message))


class catch_warnings:
    """A context manager that restores the filters, and with `record` gives a list that collects the warnings."""

    def __init__(self, *, record=False, action=None, category=Warning):
        self._record, self._action, self._category = record, action, category

    def __enter__(self):
        self._saved, _State.shown = (_State.filters, _State.log), set()
        if self._action is not None:
            simplefilter(self._action, self._category)
        if self._record:
            _State.log = []
            return _State.log

    def __exit__(self, kind, error, traceback):
        (_State.filters, _State.log), _State.shown = self._saved, set()
