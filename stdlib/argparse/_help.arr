"""The usage and the help of a parser, as text."""

SUPPRESS = "==SUPPRESS=="

_WIDTH = 78
_LAST_COLUMN = 24


def _wrapped(words, width):
    lines = []
    for word in words:
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def _shown(arguments):
    return [each for each in arguments if each.help is not SUPPRESS]


def _option_words(parser):
    words = []
    for each in _shown(parser._arguments):
        group = next((group for group in parser._exclusive if each in group.arguments), None)
        if group is None and each.option_strings:
            words += each.usage_words()
        elif group is not None and each is _shown(group.arguments)[0]:
            choices = " | ".join([" ".join(one.usage_words(is_bare=True)) for one in _shown(group.arguments)])
            words.append(f"({choices})" if group.required else f"[{choices}]")
    return words


class HelpFormatter:
    """Wraps the description and each argument's help."""

    def __init__(self, prog):
        self._prog = prog

    def _filled(self, text):
        return text % {"prog": self._prog} if "%(prog)" in text else text

    def _paragraph(self, text, margin=""):
        return "\n".join([margin + line for line in _wrapped(self._filled(text or "").split(), _WIDTH - len(margin))])

    def _help_lines(self, text, width):
        return _wrapped(text.split(), width)

    def _help_of(self, argument):
        return argument.help

    def _usage(self, parser):
        if parser.usage is not None:
            return f"usage: {self._filled(parser.usage)}\n"
        start, options = f"usage: {self._prog} ", _option_words(parser)
        grouped = [each for group in parser._exclusive for each in group.arguments]
        plain = [each for each in _shown(parser._arguments) if not each.option_strings and each not in grouped]
        positionals = [word for each in plain for word in each.usage_words()]
        lines = [" ".join(options + positionals)]
        if len(start + lines[0]) > _WIDTH:
            lines = _wrapped(options, _WIDTH - len(start)) + _wrapped(positionals, _WIDTH - len(start))
        return (start + ("\n" + " " * len(start)).join(lines)).rstrip() + "\n"

    def _entries(self, group):
        """The margin, the heading and the text of each line of a group."""
        for each in _shown(group.arguments):
            values = {name: getattr(value, "__name__", value) for name, value in vars(each).items()}
            values.update(prog=self._prog, choices=", ".join(map(str, each.choices or ())))
            yield "  ", each.heading(), self._help_of(each) % values if each.help else ""
            yield from (("    ", *command) for command in each.commands)

    def _help(self, parser):
        entries = [list(self._entries(group)) for group in parser._groups]
        column = min(max([len(heading) for rows in entries for _, heading, _ in rows], default=0) + 4, _LAST_COLUMN)
        sections = [self._usage(parser).rstrip(), self._paragraph(parser.description)]
        for group, rows in zip(parser._groups, entries):
            lines = [self._paragraph(group.description, "  ") + "\n"] if group.description else []
            for margin, heading, text in rows:
                heading = margin + heading
                body = [" " * column + line for line in self._help_lines(text, _WIDTH - column)]
                fits = body and len(heading) + 2 <= column
                lines += [heading + body[0][len(heading) :], *body[1:]] if fits else [heading, *body]
            sections.append("\n".join([f"{group.title}:"] * bool(group.title and lines) + lines))
        sections.append(self._paragraph(parser.epilog))
        return "\n\n".join([section.strip("\n") for section in sections if section]) + "\n"


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    """Adds each argument's default to its help."""

    def _help_of(self, argument):
        has_default = argument.default is not SUPPRESS and (argument.option_strings or argument.nargs in ("?", "*"))
        return argument.help + " (default: %(default)s)" * bool(has_default and "%(default)" not in argument.help)


class RawDescriptionHelpFormatter(HelpFormatter):
    """Keeps the lines of the description and the epilog."""

    def _paragraph(self, text, margin=""):
        return "\n".join([margin + line for line in self._filled(text or "").splitlines()])


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    """Keeps the lines of all the text."""

    def _help_lines(self, text, width):
        return text.splitlines()
