"""Checks the examples in docstrings."""
# effects of the package: Outside

import _introspection
import sys
from collections import namedtuple
from doctest._support import OPTIONS, docstrings, run_docstring, summarize

ELLIPSIS = OPTIONS["ELLIPSIS"]
IGNORE_EXCEPTION_DETAIL = OPTIONS["IGNORE_EXCEPTION_DETAIL"]
NORMALIZE_WHITESPACE = OPTIONS["NORMALIZE_WHITESPACE"]
SKIP = OPTIONS["SKIP"]

_Results = namedtuple("TestResults", "failed attempted", module="doctest")


def testmod(m=None, name=None, globs=None, verbose=None, report=True, optionflags=0, extraglobs=None):
    """Runs the examples in a module, by default the main one, and prints those that fail.

    Gives the counts `failed` and `attempted`. With `verbose`, or `-v` among the script's arguments, it prints all.
    """
    module = _introspection.main_module() if m is None else m
    if type(module).__name__ != "module":
        raise TypeError(f"testmod needs a module, not '{type(module).__name__}'")
    verbose = "-v" in sys.argv if verbose is None else verbose
    variables = {**(vars(module) if globs is None else globs), **(extraglobs or {})}
    found = sorted(docstrings(module, name or module.__name__, module.__name__, set()))
    counts = {path: run_docstring(path, doc, variables, optionflags, verbose) for path, doc in found}
    if report:
        summarize(counts, verbose)
    return _Results(*map(sum, zip(*counts.values())))


def run_docstring_examples(f, globs, verbose=False, name="NoName", optionflags=0):
    """Runs the examples in one docstring with a copy of `globs`, and prints those that fail."""
    if verbose:
        print("Finding tests in", name)
    run_docstring(name, f if isinstance(f, str) else f.__doc__ or "", globs, optionflags, verbose)
