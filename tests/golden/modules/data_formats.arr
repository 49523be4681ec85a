# struct, csv, tomllib and glob, also on input that is hard or wrong.
import csv
import glob
import io
import os
import struct
import tomllib

import numpy as np


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__)


for order in "", "@", "=", "<", ">", "!":
    form = order + "b H x i 2l Q ? e f d c 3s 4p 0s"
    packed = struct.pack(form, -1, 65535, -2, 3, np.int8(4), 2**64 - 1, [0], 0.1, 0.1, np.float32(2), b"c", b"a", b"long", b"z")
    print(packed.hex(), struct.unpack(form, packed))
header = struct.Struct("<2H")
room = bytearray(6)
header.pack_into(room, -4, 1, 2)
print(room, header.unpack_from(room, 2), list(header.iter_unpack(np.arange(4, dtype=np.uint16))), header.size, header.format)
for form, values in [
    ("B", [256]), ("b", [-129]), ("<Q", [-1]), ("i", [1.5]), ("f", ["1"]), ("<f", [1e39]), ("e", [65520.0]), ("e", [65519.9]),
    ("c", [b"ab"]), ("s", ["a"]), ("2i", [1]), ("3", []), ("z", [1]), ("<n", [1]), ("9" * 30 + "x", []), ("2 i", [1, 2]), (1, []),
]:
    attempt(lambda: struct.pack(form, *values))
attempt(lambda: header.unpack(b"abc"))
attempt(lambda: header.unpack_from(b"abcd", 1))
attempt(lambda: header.unpack_from(b"abcd", -5))
attempt(lambda: header.pack_into(b"abcd", 0, 1, 2))
attempt(lambda: header.iter_unpack(b"abc"))

TEXTS = ['\ufeffa,"b ""c""",\r\n\r\n"x\ny", z', 'a"b,"c"d,"e', ' "a", 1,  \n  ', "a\rb", '"",""\n,\n', '"é\\"é",1e3', '1,"2"\n\n"\n\n"']
for settings in {}, {"skipinitialspace": True}, {"strict": True}, {"quoting": csv.QUOTE_NONE}, {"quoting": csv.QUOTE_NONNUMERIC}:
    for text in TEXTS:
        attempt(lambda: list(csv.reader(io.StringIO(text), **settings)))
attempt(lambda: list(csv.reader(['"a\\"b",c', '"d', 'e"'], escapechar="\\", doublequote=False)))
attempt(lambda: len(next(csv.reader(["x" * 200000]))))
print(csv.field_size_limit(10**6), len(next(csv.reader(["x" * 200000]))[0]))
attempt(lambda: next(csv.reader([b"a"])))
attempt(lambda: csv.reader([], delimiter=";;"))
attempt(lambda: csv.reader([], delimeter=";"))
ROWS = [[1, np.float64(0.5), None, True, 'a"b', "c,d", "e\nf", "g\\", " "], [""], [], "xy"]
for settings in [
    {}, {"dialect": "excel-tab"}, {"dialect": csv.unix_dialect}, {"quoting": csv.QUOTE_NONNUMERIC}, {"quoting": csv.QUOTE_NONE},
    {"quoting": csv.QUOTE_NONE, "escapechar": "\\"}, {"doublequote": False, "escapechar": "\\"}, {"quotechar": "'", "delimiter": " "},
]:
    text = io.StringIO()
    attempt(lambda: csv.writer(text, **settings).writerows(ROWS))
    print(repr(text.getvalue()))
table = csv.DictReader(["a,b", "1", "", "1,2,3"], restkey="more")
print(table.fieldnames, [(table.line_num, row) for row in table])
attempt(lambda: csv.DictWriter(io.StringIO(), ["a"]).writerow({"b": 1}))

SETTINGS = """
z = 0xff\r
a.b = [1_000, -0.5e1, +inf, nan, true, 'c:\\d', "\\u00e9", {x = 99999999999999999999}]
text = \"""\r\nx\r\ny\"""
[t.u]
when = [2024-05-01T08:30:00.5+02:00, 2024-05-01 08:30:00Z, 2024-05-01T08:30:00, 2024-05-01, 08:30:00]
[[s]]
[v]
[t]
w = 1
[[s]]
"""
print(*tomllib.loads(SETTINGS).items(), tomllib.load(io.BytesIO(b"x = 1.10"), parse_float=str), sep="\n")
for text in "a = 1\na = 2", "a =", "a = 01", "a = 2024-02-30", "a = 08:30", "[t]\n[t]", "a = 'é", "a = 1.", "a = 0x", "a = 1__0":
    attempt(lambda: tomllib.loads(text))
attempt(lambda: tomllib.load(io.StringIO("a = 1")))

FILES = ["tree/a.txt", "tree/.hidden.txt", "tree/b[1]/c.txt", "tree/b[1]/deep/d.npy"]
os.makedirs("tree/b[1]/deep")
for name in FILES:
    open(name, "w").close()
for pattern in "tree/*", "tree/.*", "tree/*/", "tree/**", "tree/**/*.txt", "tree/**/", "tree/[!b].???", "tree/a.txt", "tree/no/*", "":
    print(pattern, sorted(glob.glob(pattern)), sorted(glob.iglob(pattern, recursive=True)))
print(glob.glob(glob.escape(FILES[2])), sorted(glob.glob("**", root_dir="tree", recursive=True, include_hidden=True)))
for name in FILES:
    os.remove(name)
for name in "tree/b[1]/deep", "tree/b[1]", "tree":
    os.rmdir(name)
