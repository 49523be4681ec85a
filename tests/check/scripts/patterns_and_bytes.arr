"""A match is followed where its subject is known. What changes out of a check's sight is not known."""
import csv
import io
import re
import struct
import sys

import numpy as np

match sys.argv:
    case [_, "wide", *rest] | [_, *rest]:
        size = 3
    case _:
        size, rest = 2, []
np.ones(size) + np.ones(3)

match np.ones((2, 3)).shape:
    case (length,):
        np.ones(length) + np.ones(7)
    case (rows, columns):
        np.ones(rows) + np.ones(columns)  # ValueError

room, text = bytearray(), io.StringIO()
if rest:
    room.append(1)
    text.write("a")
if len(room) == 1 and text.getvalue():
    room[0], text.getvalue()[0]
rows = csv.reader(["a", "b,c"])
if rest:
    next(rows)
next(rows)[1]

globals()["made"] = 1
for name in rest:
    globals()[name] = 2
print(made, perhaps_named_by_an_argument)

struct.unpack("<2h", b"abcd")[2]  # IndexError
re.match("(a)", "ab").group(2)  # IndexError
b"a" + "b"  # TypeError
