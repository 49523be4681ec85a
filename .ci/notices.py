"""Writes NOTICES.txt from the licence files of the crates that the binary links. With --check it only compares."""

import argparse
import json
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICES = ROOT / "NOTICES.txt"
TARGETS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
MIT_FILE = re.compile(r"licen[cs]e-mit\b", re.IGNORECASE)
# What a crate offers instead of MIT. COPYING, beside the Unlicense, only states the choice.
ALTERNATIVE_FILE = re.compile(r"licen[cs]e-(apache|zlib|0?bsd)|unlicense|copying$", re.IGNORECASE)
# This covers only its crate's examples and tests.
UNLINKED_FILES = {("crossbeam-channel", "LICENSE-THIRD-PARTY")}
# What comes before this differs between crates: a title and the copyright holders.
START_OF_TERMS = re.compile(r"^[ \t]*(Permission is hereby granted|Redistribution and use)", re.MULTILINE)
# These differ between crates only in spacing, unlike what stands before and after them.
APACHE_TERMS = re.compile(r"TERMS AND CONDITIONS FOR USE, REPRODUCTION.*?END OF TERMS AND CONDITIONS", re.DOTALL)
TITLE = re.compile(r"^\W*(the )?mit licen[cs]e( \(mit\))?\W*$", re.IGNORECASE | re.MULTILINE)

PREFACE = """\
Notices for the arr binary
==========================

Ship this file and LICENSE with the binary. It is generated: python .ci/notices.py

Arr is under the MIT licence. The binary also holds the Rust standard library (MIT OR Apache-2.0, by the Rust
Project Developers), the DejaVu Sans font (see the crate dejavu), colour maps, and the crates listed below, some
only on one of Linux, macOS and Windows. Where a crate offers MIT among other licences, Arr takes it under MIT.
The source of each is at https://crates.io/crates/NAME/VERSION.

One part is under the Mozilla Public License 2.0, whose text is below: the divide-and-conquer SVD that the crate
faer ported from Eigen, in its file src/linalg/svd/bidiag_svd.rs. Arr does not change it. Its source is at
https://crates.io/crates/faer/{faer.version} and {faer.repository}.
The rest of faer is under MIT, with the BSD notices of LAPACK and SuiteSparse for what it ported from those.

Colour maps
===========

{colour_maps}
"""


@dataclass(frozen=True, order=True)
class Crate:
    name: str
    version: str
    licence: str
    authors: str
    repository: str
    folder: Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked", "--all-features"], cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[Crate]:
    """Build scripts, procedural macros and tests leave no code of their own in the binary."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    packages = json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]
    return sorted(
        Crate(
            name=package["name"],
            version=package["version"],
            licence=package["license"],
            authors=", ".join(re.sub(r"\s*<.*>", "", author) for author in package["authors"]),
            repository=package["repository"],
            folder=Path(package["manifest_path"]).parent,
        )
        for package in packages
        if package["source"] and (package["name"], package["version"]) in linked
    )


def licence_files(crate: Crate) -> list[Path]:
    files = sorted(path for path in crate.folder.rglob("*") if LICENCE_FILE.match(path.name) and path.is_file())
    files = [path for path in files if (crate.name, path.name) not in UNLINKED_FILES]
    if any(MIT_FILE.match(path.name) for path in files):
        return [path for path in files if not ALTERNATIVE_FILE.match(path.name)]
    return files


def index_line(crate: Crate) -> str:
    line = f"{crate.name} {crate.version}: {crate.licence}"
    if any(path.name.lower().startswith("licen") for path in licence_files(crate)):
        return line
    return f"{line}, in its standard words. Copyright {crate.authors or 'its authors'}."


def licence_sections(crates: list[Crate]) -> list[str]:
    """Each set of terms once, after the copyright notices of all the crates that use it."""
    terms_by_words: dict[str, str] = {}
    users: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for crate in crates:
        for path in licence_files(crate):
            text = "\n".join(line.rstrip() for line in path.read_text("utf-8").splitlines())
            start = match.start() if (match := START_OF_TERMS.search(text)) else 0
            words = re.sub(r"\W+", " ", text[start:]).strip().lower()
            terms = terms_by_words.setdefault(words, text[start:].strip("\n"))
            notice = TITLE.sub("", text[:start]).strip()
            users[terms][notice].add(crate.name)
    sections = [licence_section(terms, notices) for terms, notices in users.items()]
    first_apache = next(section for section in sections if APACHE_TERMS.search(section))
    pointer = "[The terms of the Apache License 2.0 stand here, as given above.]"
    return [section if section is first_apache else APACHE_TERMS.sub(pointer, section) for section in sections]


def licence_section(terms: str, users_by_notice: dict[str, set[str]]) -> str:
    lines = ["=" * 100]
    for notice, names in users_by_notice.items():
        lines.append(textwrap.fill(f"{', '.join(sorted(names))}:", 100, break_on_hyphens=False))
        if notice:
            lines.append(textwrap.indent(notice, "    "))
    return "\n".join([*lines, "-" * 100, terms, ""])


def notices() -> str:
    crates = linked_crates()
    under_mpl = [
        crate
        for crate in crates
        if "MPL" in crate.licence or any("Mozilla Public" in path.read_text("utf-8") for path in licence_files(crate))
    ]
    if [crate.name for crate in under_mpl] != ["faer"]:
        sys.exit(f"Rewrite the preface: the crates with parts under the MPL are now {under_mpl}")
    credits = (ROOT / "docs/plots.md").read_text("utf-8").partition("## Credits")[2]
    colour_maps = "\n".join(line for line in credits.splitlines() if line.startswith("|"))
    preface = PREFACE.format(faer=under_mpl[0], colour_maps=colour_maps)
    return "\n".join([preface, "Crates\n======\n", *map(index_line, crates), "", *licence_sections(crates)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        NOTICES.write_text(notices(), "utf-8", newline="\n")
    elif NOTICES.read_text("utf-8") != notices():
        sys.exit("NOTICES.txt is out of date. Run: python .ci/notices.py")


if __name__ == "__main__":
    main()
