# os, os.path and pathlib.
import os
from pathlib import Path


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


for text in "", "/", "//a", "a/b.tar.gz", "/a/./b/../.c", "../a//", "a.":
    path = Path(text)
    print(os.path.split(text), os.path.splitext(text), os.path.normpath(text), os.path.join(text, "x"))
    print(repr(path), path.parts, path.stem, path.suffixes, path.parent, list(path.parents), "z" / path)
os.makedirs("data/raw/old")
for name in "a1.txt", "b2.csv", "raw/c3.txt", "raw/old/.d.txt":
    Path("data", name).write_text(name)
for pattern in "*.txt", "**/*.txt", "[!a]?.*", "*/", "**", "raw/[a-c]*":
    print(sorted(map(str, Path("data").glob(pattern))))
moved = Path("data/a1.txt").rename("data/raw/a.txt")
print(moved.read_text(), moved.resolve().relative_to(Path.cwd()), os.path.getsize(moved), os.environ.get("NO_SUCH_NAME"))
attempt(lambda: os.rmdir("data"), lambda: os.listdir(moved), moved.mkdir, Path("none").unlink, lambda: moved.with_suffix("x"))
for path in sorted(Path("data").rglob("*"), reverse=True):
    path.rmdir() if path.is_dir() else path.unlink()
os.rmdir("data")
