"""Runs a script's text, for `timeit` and `doctest`."""

import _introspection
import numpy


def module_of(variables, is_shared):
    """A module that has these variables. With `is_shared`, what `globals()` gave stands for its own module."""
    own = getattr(variables, "_module", None) if is_shared else None
    return own or _introspection.new_module(dict(variables))


def run(code, file_name, module):
    """The value of the text's final expression. Names mean what they do in the file that the variables are from."""
    file = getattr(module, "__file__", None) or getattr(_introspection.main_module(), "__file__", "")
    is_python = str(file).endswith(".py") or getattr(module, "np", None) is numpy
    return _introspection.run(code, file_name, module, is_python)


def exception_line(error):
    """The last line of a traceback."""
    kind, message = type(error), str(error)
    module = "" if kind.__module__ in ("builtins", "__main__") else kind.__module__ + "."
    return module + kind.__qualname__ + (f": {message}" if message else "")


def traceback_text(error):
    """What Python prints for an exception. Only one that is being handled has its places."""
    handled, places = _introspection.handled()
    places = places if handled is error else []
    lines = [f'  File "{file}", line {line}, in {function}\n    {text}\n' for file, line, function, text in places]
    return "Traceback (most recent call last):\n" + "".join(lines) + exception_line(error)
