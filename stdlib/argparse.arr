"""Command-line options."""

import sys
from os.path import basename

SUPPRESS = "==SUPPRESS=="

_WITH_VALUES = "store", "append", "extend"
_WITHOUT_VALUES = "store_true", "store_false", "store_const", "append_const", "count", "help", "version"
_WIDTH = 78


class ArgumentTypeError(Exception):
    """Raised by a `type` function to refuse a value with a message of its own."""


class Namespace:
    """The parsed options, as attributes."""

    def __init__(self, /, **values):
        vars(self).update(values)

    def __eq__(self, other):
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, name):
        return name in vars(self)

    def __repr__(self):
        return f"{type(self).__name__}({', '.join([f'{name}={value!r}' for name, value in vars(self).items()])})"


class _Argument:
    def __init__(
        self,
        flags,
        dest,
        action="store",
        nargs=None,
        const=None,
        default=None,
        type=None,
        choices=None,
        required=False,
        help=None,
        metavar=None,
        version=None,
    ):
        if action not in _WITH_VALUES + _WITHOUT_VALUES:
            raise NotImplementedError(f"action={action!r} is not supported")
        if not (nargs in (None, "?", "*", "+") or isinstance(nargs, int) and nargs > 0):
            raise ValueError(f"nargs={nargs!r} is not supported; it is a positive count, '?', '*' or '+'")
        if action in _WITHOUT_VALUES and not (nargs is type is choices is None):
            raise TypeError(f"action={action!r} takes no nargs, type or choices")
        if not (type is None or callable(type)):
            raise ValueError(f"type={type!r} cannot be called")
        if isinstance(metavar, tuple):
            raise NotImplementedError("a tuple as metavar is not supported")
        self.option_strings, self.dest, self.action, self.type, self.choices = flags, dest, action, type, choices
        self.const = {"store_true": True, "store_false": False}.get(action, const)
        self.nargs, self.default = 0 if action in _WITHOUT_VALUES else nargs, default
        self.required, self.help, self.metavar, self.version = required, help, metavar, version
        counts = {None: (1, 1), "?": (0, 1), "*": (0, sys.maxsize), "+": (1, sys.maxsize)}
        self.fewest, self.most = counts.get(self.nargs, (self.nargs, self.nargs))
        self.title = "/".join(flags) or metavar or dest

    def placeholder(self):
        if self.metavar is None and self.choices is not None:
            return "{" + ",".join(map(str, self.choices)) + "}"
        return self.metavar or (self.dest.upper() if self.option_strings else self.dest)

    def value_words(self):
        name = self.placeholder()
        forms = {None: [name], "?": [f"[{name}]"], "*": [f"[{name} ...]"], "+": [name, f"[{name} ...]"]}
        return forms[self.nargs] if self.nargs in forms else [name] * self.nargs

    def usage_words(self):
        words = self.option_strings[:1] + self.value_words()
        return words if self.required or not self.option_strings else [f"[{' '.join(words)}]"]

    def heading(self):
        return ", ".join([" ".join([flag, *self.value_words()]) for flag in self.option_strings]) or self.placeholder()


def _wrapped(words, width):
    lines = []
    for word in words:
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def _is_negative_number(word):
    return word.startswith("-") and word[1:].replace(".", "", 1).isdecimal() and not word.endswith(".")


class ArgumentParser:
    """Declares a script's arguments, and reads them from the command line."""

    def __init__(self, prog=None, usage=None, description=None, epilog=None, *, add_help=True, allow_abbrev=True):
        self.prog = prog or basename(sys.argv[0] if sys.argv else "")
        self.usage, self.description, self.epilog, self.allow_abbrev = usage, description, epilog, allow_abbrev
        self._arguments, self._options, self._defaults = [], {}, {}
        if add_help:
            self.add_argument("-h", "--help", action="help", help="show this help message and exit")

    def add_argument(self, *names, dest=None, **settings):
        """Declares a positional argument by its name, or an option by its flags."""
        flags, action = [name for name in names if name.startswith("-")], settings.get("action")
        if flags and len(flags) == len(names):
            longest = ([flag for flag in flags if flag.startswith("--")] or flags)[0]
            dest = dest or longest.lstrip("-").replace("-", "_")
        elif len(names) + (dest is not None) != 1:
            raise ValueError("an argument has either one name, or flags that start with '-'")
        elif "required" in settings:
            raise TypeError("'required' is only for options")
        else:
            dest, nargs = dest or names[0], settings.get("nargs")
            settings["required"] = nargs != "?" and not (nargs == "*" and "default" in settings)
        implied = {"store_true": False, "store_false": True, "help": SUPPRESS, "version": SUPPRESS}.get(action)
        settings.setdefault("default", self._defaults.get(dest, implied))
        if action == "version":
            settings.setdefault("help", "show program's version number and exit")
        argument = _Argument(flags, dest, **settings)
        for flag in flags:
            if flag in self._options:
                raise ValueError(f"the option {flag} is declared twice")
            self._options[flag] = argument
        self._arguments.append(argument)
        return argument

    def set_defaults(self, **values):
        """Sets defaults by name, also for names that no argument has."""
        self._defaults.update(values)
        for argument in self._arguments:
            argument.default = values.get(argument.dest, argument.default)

    def parse_args(self, args=None, namespace=None):
        """The values in a list of words, or on the command line; a mistake exits with status 2."""
        namespace, unknown = self.parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return namespace

    def parse_known_args(self, args=None, namespace=None):
        """As `parse_args`, but returns the words that it does not know beside the values."""
        namespace = Namespace() if namespace is None else namespace
        for name, default in [(each.dest, each.default) for each in self._arguments] + list(self._defaults.items()):
            if default is not SUPPRESS and not hasattr(namespace, name):
                setattr(namespace, name, default)
        waiting, seen, unknown = [each for each in self._arguments if not each.option_strings], [], []
        runs = self._split(sys.argv[1:] if args is None else args)
        for number, (flag, option, attached, words) in enumerate(runs):
            if option is not None:
                words = self._take_option(namespace, flag, option, attached, words, seen)
            elif flag is not None:
                unknown.append(flag)
            if words or number == len(runs) - 1:
                unknown += self._take_positionals(namespace, waiting, words, seen)
        unseen = [each for each in self._arguments if each not in seen]
        if missing := [each.title for each in unseen if each.required]:
            self.error(f"the following arguments are required: {', '.join(missing)}")
        for each in unseen:
            if isinstance(each.default, str) and getattr(namespace, each.dest, None) is each.default:
                setattr(namespace, each.dest, self._converted(each, each.default))
        return namespace, unknown

    def _split(self, words):
        """Runs of a flag, its argument if it is known, a value attached to it, and the plain words after it."""
        runs, only_plain = [(None, None, None, [])], False
        for word in words:
            if word == "--" and not only_plain:
                only_plain = True
                runs.append((None, None, None, []))
            elif not only_plain and (option := self._recognise(word)):
                runs.append((*option, []))
            else:
                runs[-1][-1].append(word)
        return runs

    def _recognise(self, word):
        if not word.startswith("-") or word == "-":
            return None
        name, equals, value = word.partition("=")
        if name in self._options:
            return name, self._options[name], value if equals else None
        if word.startswith("--"):
            flags = [flag for flag in self._options if self.allow_abbrev and flag.startswith(name)]
            found = [(flag, value if equals else None) for flag in flags]
        else:
            flags = [flag for flag in self._options if flag == word[:2] or flag.startswith(word)]
            found = [(flag, word[2:] if flag == word[:2] else None) for flag in flags]
        if len(found) > 1:
            self.error(f"ambiguous option: {word} could match {', '.join([flag for flag, _ in found])}")
        if found:
            return found[0][0], self._options[found[0][0]], found[0][1]
        is_number = _is_negative_number(word) and not any(map(_is_negative_number, self._options))
        return None if is_number or " " in word else (word, None, None)

    def _take_option(self, namespace, flag, option, attached, words, seen):
        """Applies an option, or several that share one dash, and returns the words that are left."""
        while attached is not None and option.most == 0:
            following = "-" + attached[:1]
            if flag.startswith("--") or following not in self._options:
                self.error(f"argument {option.title}: ignored explicit argument {attached!r}")
            self._apply(namespace, option, [], seen)
            option, attached = self._options[following], attached[1:] or None
        values = words[: option.most] if attached is None else [attached]
        if len(values) < option.fewest:
            self.error(f"argument {option.title}: expected {' '.join(option.value_words())}")
        self._apply(namespace, option, values, seen)
        return words[len(values) :] if attached is None else words

    def _take_positionals(self, namespace, waiting, words, seen):
        """Shares the words among as many waiting arguments as they suffice for, and returns the rest."""
        served = list(waiting)
        while sum([each.fewest for each in served]) > len(words):
            served.pop()
        del waiting[: len(served)]
        spare = len(words) - sum([each.fewest for each in served])
        for each in served:
            count = min(each.most, each.fewest + spare)
            self._apply(namespace, each, words[:count], seen)
            words, spare = words[count:], spare - (count - each.fewest)
        return words

    def _converted(self, argument, word):
        try:
            return word if argument.type is None else argument.type(word)
        except ArgumentTypeError as error:
            problem = str(error)
        except (TypeError, ValueError):
            problem = f"invalid {getattr(argument.type, '__name__', 'such')} value: {word!r}"
        self.error(f"argument {argument.title}: {problem}")

    def _chosen(self, argument, word):
        value = self._converted(argument, word)
        if argument.choices is not None and value not in argument.choices:
            choices = ", ".join(map(repr, argument.choices))
            self.error(f"argument {argument.title}: invalid choice: {value!r} (choose from {choices})")
        return value

    def _value(self, argument, words):
        if argument.nargs == 0:
            return argument.const
        if not words and argument.nargs == "?":
            value = argument.const if argument.option_strings else argument.default
            return self._chosen(argument, value) if isinstance(value, str) and value is not SUPPRESS else value
        if not words and not argument.option_strings and argument.default is not None:
            return argument.default
        values = [self._chosen(argument, word) for word in words]
        return values[0] if argument.nargs in (None, "?") else values

    def _apply(self, namespace, argument, words, seen):
        seen.append(argument)
        action, value, before = argument.action, self._value(argument, words), getattr(namespace, argument.dest, None)
        if action in ("help", "version"):
            print(self.format_help().rstrip() if action == "help" else self._filled(argument.version))
            self.exit()
        if action == "count":
            value = (before or 0) + 1
        elif not action.startswith("store"):
            value = [*(before or ()), *(value if action == "extend" else [value])]
        if value is not SUPPRESS:
            setattr(namespace, argument.dest, value)

    def _filled(self, text):
        return text % {"prog": self.prog} if "%(prog)" in text else text

    def _listed(self):
        """The positional arguments and the options that the help shows."""
        shown = [each for each in self._arguments if each.help is not SUPPRESS]
        return [each for each in shown if not each.option_strings], [each for each in shown if each.option_strings]

    def format_usage(self):
        """The summary of how the script is called."""
        if self.usage is not None:
            return f"usage: {self._filled(self.usage)}\n"
        start = f"usage: {self.prog} "
        positionals, options = [[word for each in group for word in each.usage_words()] for group in self._listed()]
        lines = [" ".join(options + positionals)]
        if len(start + lines[0]) > _WIDTH:
            lines = _wrapped(options, _WIDTH - len(start)) + _wrapped(positionals, _WIDTH - len(start))
        return (start + ("\n" + " " * len(start)).join(lines)).rstrip() + "\n"

    def format_help(self):
        """The usage, the description and a line for each argument."""

        def paragraph(text):
            return "\n".join(_wrapped(self._filled(text or "").split(), _WIDTH))

        positionals, options = self._listed()
        column = min(max([len(each.heading()) for each in positionals + options], default=0) + 4, 24)
        sections = [self.format_usage().rstrip(), paragraph(self.description)]
        for title, group in ("positional arguments:", positionals), ("options:", options):
            lines = [title] if group else []
            for each in group:
                heading, text = "  " + each.heading(), (each.help or "") % (vars(each) | {"prog": self.prog})
                body = [" " * column + line for line in _wrapped(text.split(), _WIDTH - column)]
                fits = body and len(heading) + 2 <= column
                lines += [heading + body[0][len(heading) :], *body[1:]] if fits else [heading, *body]
            sections.append("\n".join(lines))
        return "\n\n".join(filter(None, [*sections, paragraph(self.epilog)])) + "\n"

    def print_usage(self, file=None):
        """Prints the usage."""
        print(self.format_usage(), end="", file=file)

    def print_help(self, file=None):
        """Prints the help."""
        print(self.format_help(), end="", file=file)

    def exit(self, status=0, message=None):
        """Ends the script, after writing any message to standard error."""
        print(message or "", end="", file=sys.stderr)
        sys.exit(status)

    def error(self, message):
        """Ends the script with the usage, the message and status 2."""
        self.exit(2, f"{self.format_usage()}{self.prog}: error: {message}\n")
