"""Command-line options."""
# effects of the package: Outside

import sys
from argparse import SUPPRESS, HelpFormatter
from os.path import basename

_WITH_VALUES = "store", "append", "extend"
_WITHOUT_VALUES = "store_true", "store_false", "store_const", "append_const", "count", "help", "version"


class BooleanOptionalAction:
    """The `action` of a flag such as `--plot` that also has the form `--no-plot`."""


class ArgumentTypeError(Exception):
    """Raised by a `type` function to refuse a value with a message of its own."""


# effects: none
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
    def __init__(self, flags, dest, action="store", nargs=None, const=None, default=None, type=None, choices=None,
                 required=False, help=None, metavar=None, version=None):
        has_no_value = action in (*_WITHOUT_VALUES, BooleanOptionalAction)
        if not has_no_value and action not in (*_WITH_VALUES, _Commands):
            raise NotImplementedError(f"action={action!r} is not supported")
        if not (nargs in (None, "?", "*", "+") or isinstance(nargs, int) and nargs > 0):
            raise ValueError(f"nargs={nargs!r} is not supported; it is a positive count, '?', '*' or '+'")
        if has_no_value and not (nargs is type is choices is None):
            raise TypeError(f"action={action!r} takes no nargs, type or choices")
        if not (type is None or callable(type)):
            raise ValueError(f"type={type!r} cannot be called")
        if isinstance(metavar, tuple) and not (flags and len(metavar) == nargs):
            raise NotImplementedError("a tuple as metavar is supported only for an option with as many values")
        self.option_strings, self.dest, self.action, self.type, self.choices = flags, dest, action, type, choices
        self.const = {"store_true": True, "store_false": False}.get(action, const)
        self.nargs, self.default = 0 if has_no_value else nargs, default
        self.required, self.help, self.metavar, self.version = required, help, metavar, version
        counts = {None: (1, 1), "?": (0, 1), "*": (0, sys.maxsize), "+": (1, sys.maxsize)}
        self.fewest, self.most = counts.get(self.nargs, (self.nargs, self.nargs))
        # For subcommands: the heading and the help of each.
        self.commands = []

    @property
    def title(self):
        if name := "/".join(self.option_strings) or self.metavar:
            return name
        return self.placeholder() if self.dest is SUPPRESS else self.dest

    def placeholder(self):
        if self.metavar is None and self.choices is not None:
            return "{" + ",".join(map(str, self.choices)) + "}"
        return self.metavar or (self.dest.upper() if self.option_strings else self.dest)

    def value_words(self):
        name = self.placeholder()
        if isinstance(name, tuple) or self.action is _Commands:
            return list(name) if isinstance(name, tuple) else [name, "..."]
        forms = {None: [name], "?": [f"[{name}]"], "*": [f"[{name} ...]"], "+": [name, f"[{name} ...]"]}
        return forms[self.nargs] if self.nargs in forms else [name] * self.nargs

    def usage_words(self, is_bare=False):
        flags = [" | ".join(self.option_strings)] if self.action is BooleanOptionalAction else self.option_strings[:1]
        words = flags + self.value_words()
        return words if is_bare or self.required or not self.option_strings else [f"[{' '.join(words)}]"]

    def heading(self):
        return ", ".join([" ".join([flag, *self.value_words()]) for flag in self.option_strings]) or self.placeholder()


class _Group:
    """Arguments under one title in the help."""

    def __init__(self, parser, title, description=None):
        self._parser, self.title, self.description, self.arguments = parser, title, description, []

    def add_argument(self, *names, **settings):
        return self._parser._add(self, *names, **settings)

    def add_mutually_exclusive_group(self, *, required=False):
        return _Exclusive(self._parser, self, required)


class _Exclusive:
    """Arguments of which at most one may be given."""

    def __init__(self, parser, owner, required):
        self._owner, self.required, self.arguments = owner, required, []
        parser._exclusive.append(self)

    def add_argument(self, *names, **settings):
        self.arguments.append(self._owner.add_argument(*names, **settings))
        if self.arguments[-1].required:
            raise ValueError("arguments that exclude each other must be optional")
        return self.arguments[-1]


class _Commands:
    """The parsers of a script's subcommands."""

    def __init__(self, argument, prog):
        self._argument, self._prog, self.choices = argument, prog, argument.choices

    required = property(lambda self: self._argument.required, lambda self, on: setattr(self._argument, "required", on))

    def add_parser(self, name, *, aliases=(), help=None, **options):
        parser = ArgumentParser(**{"prog": f"{self._prog} {name}", **options})
        self.choices.update(dict.fromkeys([name, *aliases], parser))
        if help is not None:
            self._argument.commands.append((f"{name} ({', '.join(aliases)})" if aliases else name, help))
        return parser


def _is_negative_number(word):
    return word.startswith("-") and word[1:].replace(".", "", 1).isdecimal() and not word.endswith(".")


class ArgumentParser:
    """Declares a script's arguments, and reads them from the command line."""

    def __init__(self, prog=None, usage=None, description=None, epilog=None, *, formatter_class=HelpFormatter,
                 add_help=True, allow_abbrev=True):
        self.prog, self.formatter_class = prog or basename(sys.argv[0] if sys.argv else ""), formatter_class
        self.usage, self.description, self.epilog, self.allow_abbrev = usage, description, epilog, allow_abbrev
        self._arguments, self._options, self._defaults, self._exclusive = [], {}, {}, []
        self._groups = [_Group(self, "positional arguments"), _Group(self, "options")]
        if add_help:
            self.add_argument("-h", "--help", action="help", help="show this help message and exit")

    def add_argument(self, *names, **settings):
        """Declares a positional argument by its name, or an option by its flags."""
        return self._add(None, *names, **settings)

    def add_argument_group(self, title=None, description=None):
        """A section of the help, with an `add_argument` of its own."""
        self._groups.append(_Group(self, title, description))
        return self._groups[-1]

    def add_mutually_exclusive_group(self, *, required=False):
        """A group of arguments of which at most one may be given."""
        return _Exclusive(self, self, required)

    def add_subparsers(self, *, title=None, description=None, dest=SUPPRESS, required=False, help=None, metavar=None):
        """Declares subcommands. The result's `add_parser(name)` makes the parser for the words after that name."""
        earlier = [word for each in self._arguments if not each.option_strings for word in each.value_words()]
        group = self.add_argument_group(title or "subcommands", description) if title or description else None
        argument = self._add(group, dest=dest, action=_Commands, choices={}, help=help, metavar=metavar)
        argument.required = required
        return _Commands(argument, " ".join([self.prog, *earlier]))

    def _add(self, group, /, *names, dest=None, **settings):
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
        if action is BooleanOptionalAction:
            flags = [form for flag in flags for form in [flag, "--no-" + flag[2:]][: 1 + flag.startswith("--")]]
        argument = _Argument(flags, dest, **settings)
        for flag in flags:
            if flag in self._options:
                raise ValueError(f"the option {flag} is declared twice")
            self._options[flag] = argument
        self._arguments.append(argument)
        (group or self._groups[bool(flags)]).arguments.append(argument)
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
            if name is not SUPPRESS and default is not SUPPRESS and not hasattr(namespace, name):
                setattr(namespace, name, default)
        waiting, seen, unknown = [each for each in self._arguments if not each.option_strings], [], []
        args = list(sys.argv[1:] if args is None else args)
        runs = self._split(args)
        for number, (flag, option, attached, start, words) in enumerate(runs):
            end = start + len(words)
            if option is not None:
                words = self._take_option(namespace, flag, option, attached, words, seen)
            elif flag is not None:
                unknown.append(flag)
            if words or number == len(runs) - 1:
                command, words = self._take_positionals(namespace, waiting, words, seen)
                if command is not None:
                    # A subcommand's defaults override the parser's, so it starts from nothing.
                    values, words = command.parse_known_args(args[end - len(words) :])
                    for name, value in vars(values).items():
                        setattr(namespace, name, value)
                unknown += words
                if command is not None:
                    break
        self._check_exclusive(seen)
        unseen = [each for each in self._arguments if each not in seen]
        if missing := [each.title for each in unseen if each.required]:
            self.error(f"the following arguments are required: {', '.join(missing)}")
        for each in unseen:
            has_text_default = each.option_strings and isinstance(each.default, str)
            if has_text_default and getattr(namespace, each.dest, None) is each.default:
                setattr(namespace, each.dest, self._converted(each, each.default))
        return namespace, unknown

    def _check_exclusive(self, seen):
        for group in self._exclusive:
            used = [each.title for each in dict.fromkeys(seen) if each in group.arguments]
            if len(used) > 1:
                self.error(f"argument {used[1]}: not allowed with argument {used[0]}")
            if group.required and not used:
                self.error(f"one of the arguments {' '.join([each.title for each in group.arguments])} is required")

    def _split(self, words):
        """Runs of a flag, its argument if known, an attached value, where the plain words after it start, and those."""
        runs, only_plain = [(None, None, None, 0, [])], False
        for following, word in enumerate(words, 1):
            if word == "--" and not only_plain:
                only_plain = True
                runs.append((None, None, None, following, []))
            elif not only_plain and (option := self._recognise(word)):
                runs.append((*option, following, []))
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
        self._apply(namespace, option, values, seen, flag)
        return words[len(values) :] if attached is None else words

    def _take_positionals(self, namespace, waiting, words, seen):
        """Shares the words among as many waiting arguments as they suffice for, up to any subcommand.

        It gives that subcommand's parser, and the words that are left.
        """
        served = list(waiting)
        while sum([each.fewest for each in served]) > len(words):
            served.pop()
        del waiting[: len(served)]
        spare = len(words) - sum([each.fewest for each in served])
        for each in served:
            count = min(each.most, each.fewest + spare)
            self._apply(namespace, each, words[:count], seen)
            if each.action is _Commands:
                return each.choices[words[0]], words[1:]
            words, spare = words[count:], spare - (count - each.fewest)
        return None, words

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

    def _apply(self, namespace, argument, words, seen, flag=""):
        # An optional positional that gets no word has not been given.
        if words or argument.option_strings or argument.required:
            seen.append(argument)
        action, value, before = argument.action, self._value(argument, words), getattr(namespace, argument.dest, None)
        if action in ("help", "version"):
            print(self.format_help().rstrip() if action == "help" else self._formatter()._filled(argument.version))
            self.exit()
        if action == "count":
            value = (before or 0) + 1
        elif action is BooleanOptionalAction:
            value = not flag.startswith("--no-")
        elif action in ("append", "append_const", "extend"):
            value = [*(before or ()), *(value if action == "extend" else [value])]
        if value is not SUPPRESS and argument.dest is not SUPPRESS:
            setattr(namespace, argument.dest, value)

    def _formatter(self):
        return self.formatter_class(prog=self.prog)

    def format_usage(self):
        """The summary of how the script is called."""
        return self._formatter()._usage(self)

    def format_help(self):
        """The usage, the description and a line for each argument."""
        return self._formatter()._help(self)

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
