"""Runs the examples of a module, and reports on them."""

import _scripts
import io
from contextlib import redirect_stdout
from doctest._support import BLANK, OPTIONS, agrees, examples_in

_RULE = "*" * 70


def docstrings(owner, name, module_name, seen):
    """The name and the docstring of a module or a class, and those of all that was defined in it."""
    found = [(name, getattr(owner, "__doc__", None) or "")]
    for key, member in vars(owner).items():
        member = member.__func__ if isinstance(member, (staticmethod, classmethod)) else member
        has_doc = isinstance(member, type) or type(member).__name__ == "function" or hasattr(member, "__wrapped__")
        is_own = has_doc and getattr(member, "__module__", None) == module_name
        if id(member) in seen or not (is_own or isinstance(member, property) and isinstance(owner, type)):
            continue
        seen.add(id(member))
        if isinstance(member, type):
            found += docstrings(member, f"{name}.{key}", module_name, seen)
        else:
            found.append((f"{name}.{key}", member.__doc__ or ""))
    return found


def _indented(text):
    return "".join([line if line == "\n" else "    " + line for line in text.splitlines(True)])


def _outcome(example, label, module):
    """What it prints, and the exception that it raises with the text of that."""
    with redirect_stdout(io.StringIO()) as printed:
        try:
            value = _scripts.run(example.source, label, module)
            if value is not None:
                module._ = value
                print(repr(value))
        except (Exception, SystemExit) as error:
            return "", error, _scripts.traceback_text(error) + "\n"
    text = printed.getvalue()
    return text if text[-1:] in ("", "\n") else text + "\n", None, None


def _class_named_in(line):
    return line.partition("\n")[0].partition(":")[0].rpartition(".")[2]


def _complaint(example, label, module, flags):
    """`None` if the example passes."""
    got, error, traceback = _outcome(example, label, module)
    if error is None and agrees(example.want, got, flags):
        return None
    if error is not None:
        wanted, raised, got = example.wanted_exception(), _scripts.exception_line(error) + "\n", traceback
        if wanted is None:
            return "Exception raised:\n" + _indented(traceback)
        is_of_its_class = _class_named_in(wanted) == _class_named_in(raised)
        if agrees(wanted, raised, flags) or flags & OPTIONS["IGNORE_EXCEPTION_DETAIL"] and is_of_its_class:
            return None
    got = "".join([line if line.strip(" \n") else BLANK + "\n" for line in got.splitlines(True)])
    expected = "Expected:\n" + _indented(example.want) if example.want else "Expected nothing\n"
    return expected + ("Got:\n" + _indented(got) if got else "Got nothing\n")


def _place(variables, doc, example):
    """The file, and the example's line if the docstring stands there just as it is."""
    file = variables.get("__file__", "")
    try:
        with open(file) as source:
            before, found, _ = source.read().partition(doc)
    except OSError:
        found = None
    line = before.count("\n") + example.line + 1 if found else "?"
    return f'File "{file}", line {line}'


def run_docstring(name, doc, variables, flags, verbose):
    """How many of its examples failed, and how many were tried. They share one copy of the variables."""
    examples = examples_in(doc)
    module = _scripts.module_of(variables, is_shared=False) if examples else None
    failed = tried = 0
    for number, example in enumerate(examples):
        own_flags = example.options(flags)
        if own_flags & OPTIONS["SKIP"]:
            continue
        if verbose:
            expected = "Expecting:\n" + _indented(example.want) if example.want else "Expecting nothing\n"
            print(f"Trying:\n{_indented(example.source)}{expected}", end="")
        complaint = _complaint(example, f"<doctest {name}[{number}]>", module, own_flags)
        tried += 1
        if complaint is not None:
            failed += 1
            print(f"{_RULE}\n{_place(variables, doc, example)}, in {name}")
            print(f"Failed example:\n{_indented(example.source)}{complaint}", end="")
        elif verbose:
            print("ok")
    return failed, tried


def summarize(counts, verbose):
    """`counts` has the failed and the tried examples for each name."""
    empty = [f"    {name}" for name, (_, tried) in counts.items() if not tried]
    good = [f" {tried:3} tests in {name}" for name, (failed, tried) in counts.items() if tried and not failed]
    bad = [f" {failed:3} of {tried:3} in {name}" for name, (failed, tried) in counts.items() if failed]
    if verbose and empty:
        print(f"{len(empty)} items had no tests:", *empty, sep="\n")
    if verbose and good:
        print(f"{len(good)} items passed all tests:", *good, sep="\n")
    if bad:
        print(_RULE, f"{len(bad)} items had failures:", *bad, sep="\n")
    failed, tried = map(sum, zip(*counts.values()))
    if verbose:
        print(f"{tried} tests in {len(counts)} items.\n{tried - failed} passed and {failed} failed.")
    if failed or verbose:
        print(f"***Test Failed*** {failed} failures." if failed else "Test passed.")
