"""Runs the calls in calls/, or in the tables given, under CPython, NumPy and SciPy, and writes answers/."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CORPUS = Path(__file__).resolve().parent


def calls_in(table: str) -> Iterator[str]:
    """Each call once for each of its row's names. `table.rs` reads the same form."""
    names: list[str] = []
    for line in table.splitlines():
        if not line or line.startswith(("#", "[")):
            continue
        call = line
        if not line.startswith(" "):
            heading, _, call = line.partition(":")
            names = heading.split()
        if call:
            yield from (call.strip().replace("$", name) for name in names)


def as_function(call: str) -> str:
    """What follows the last semicolon is the result."""
    *steps, result = call.split("; ")
    return f"@report\ndef _(): {'; '.join([*steps, f'return {result}'])}\n"


def answers_to(calls: list[str]) -> list[str]:
    prelude = "".join(path.read_text("utf-8") for path in sorted((CORPUS / "prelude").iterdir()))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "calls.py").write_text(prelude + "".join(map(as_function, calls)), "utf-8")
        command = [sys.executable, "-W", "ignore", "calls.py"]
        # argparse would wrap its help to the terminal.
        env = os.environ | {"COLUMNS": "80"}
        run = subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(run.stderr)
    return run.stdout.splitlines()


def record(table: Path) -> list[str]:
    """Writes the table's answers. If any calls fail, gives those instead: an error is recorded only by `raised`."""
    calls = list(calls_in(table.read_text("utf-8")))
    pairs = list(zip(calls, answers_to(calls), strict=True))
    failures = [f"{table.name}: {call}\n    {answer}" for call, answer in pairs if answer.startswith("failed:")]
    if not failures:
        text = "".join(f"{call}\n\t{answer}\n" for call, answer in pairs)
        (CORPUS / "answers" / table.name).write_text(text, "utf-8", newline="\n")
    return failures


def main() -> None:
    tables = [Path(name) for name in sys.argv[1:]] or sorted((CORPUS / "calls").iterdir())
    failures = [failure for table in tables for failure in record(table)]
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
