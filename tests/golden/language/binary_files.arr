# Binary files, files in memory, wide encodings and gzip, also on damaged input.
import gzip
import io
import os
import sys
from pathlib import Path

import numpy as np


def attempt(action):
    try:
        print(repr(action()))
    except (OSError, EOFError, ValueError, TypeError) as error:
        print(type(error).__name__)


with open("data.bin", "wb") as file:
    print(file.write(b"one\r\ntwo\n"), file.write(np.arange(2, dtype=np.int16)), file.tell(), file.mode, file)
    attempt(lambda: file.write("text"))
    attempt(file.read)
with open("data.bin", "r+b") as file:
    print(file.read(2), file.write(b"E"), file.readline(), next(file), file.seek(-2, 2), file.truncate(), file.mode)
    attempt(lambda: file.seek(-1))
with open("data.bin", "ab") as file:
    file.writelines([b"a", bytearray(b"b")])
    print(file.tell())
room = np.zeros(3, np.uint16)
print(open("data.bin", "rb").readinto(room), room, Path("data.bin").read_bytes(), file.closed)
attempt(lambda: open("data.bin", "xb"))
attempt(lambda: open("data.bin", "rb", encoding="utf-8"))
attempt(lambda: open("data.bin", "rbt"))
attempt(lambda: Path("data.bin").write_bytes("text"))
attempt(file.tell)

for encoding in "utf-16", "utf-16-be", "utf-32", "utf-8-sig", "cp1252":
    for mode in "w", "a":
        with open("data.bin", mode, encoding=encoding, errors="replace") as file:
            file.write("a€\r\n")
            file.write("x" + "😀" * 2000 + "\n")
    with open("data.bin", encoding=encoding) as file:
        print(os.path.getsize("data.bin"), file.read(2), [len(line) for line in file], file.seek(0), repr(file.readline()))
os.remove("data.bin")

memory = io.BytesIO(b"abc")
print(memory.seek(5), memory.read(), memory.write(b"z"), memory.getvalue(), memory.seek(-9, 1), memory.truncate(2), list(memory))
print(isinstance(memory, io.IOBase), isinstance(memory, io.TextIOBase), isinstance(sys.stdout, io.TextIOBase))
for newline in None, "", "\n", "\r", "\r\n":
    text = io.StringIO("é\r\nb\rc\nd", newline)
    print(list(text), text.tell(), text.seek(1), text.write("X\n"), text.readline(1), repr(text.getvalue()))
text = io.StringIO()
print(text.seek(2), text.write("a"), repr(text.getvalue()), text.truncate(1), text.tell(), repr(text.read()))
attempt(lambda: text.write(b"a"))
text.close()
attempt(text.getvalue)
sys.stdout.flush()
sys.stdout.buffer.write(b"raw\n")
sys.stdout.reconfigure(encoding="ascii", errors="replace")
print("é")

rows = "".join(f"{n} {n * n}\n" for n in range(30000))
with gzip.open("rows.gz", "wt") as file:
    file.write(rows)
gzip.open(Path("rows.gz"), "ab").write(b"end")
with gzip.open("rows.gz") as file:
    print(file.readline(), file.seek(200000), file.read(5), file.seek(4), file.read(3), file.tell(), file.read()[-5:])
print(gzip.open("rows.gz", "rt").read() == rows + "end")
os.remove("rows.gz")

packed = gzip.compress(rows.encode(), 6)
print(len(packed) < len(rows) // 2, gzip.decompress(b""), len(gzip.decompress(packed + bytes(9) + packed)))
print(gzip.open(io.BytesIO(packed), "rt").readline())
for cut in 2, 9, 11, len(packed) // 2, len(packed) - 1:
    attempt(lambda: gzip.decompress(packed[:cut]))
attempt(lambda: gzip.decompress(b"plain"))
attempt(lambda: gzip.decompress(packed + b"junk"))
attempt(lambda: gzip.decompress(packed[:-8] + bytes(8)))
attempt(lambda: gzip.open("missing.gz"))
