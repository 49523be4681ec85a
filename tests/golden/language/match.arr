# The match statement, with every kind of pattern, and globals().
import math
from collections import OrderedDict, defaultdict, deque

import numpy as np


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def kind(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1.5 | 1 + 2j | "a" "b" | b"x" | math.pi:
            return "literal"
        case []:
            return "empty"
        case [[a, b], (c, *_)] if a < b:
            return "nested", a, b, c
        case ["go", ("up" | "down") as way] | [way, "go"]:
            return "go", way
        case [first, *middle, 9]:
            return "ends in 9", first, middle
        case (*_, last) if last == 2:
            return "ends in 2"
        case {"k": [x], 1: y, **rest}:
            return "keys", x, y, rest
        case {}:
            return "mapping", len(subject)
        case Point(0, y=0):
            return "origin"
        case Point(x, y) if x == y:
            return "diagonal", x
        case Point(z=z):
            return "never"
        case int(n) | float(n):
            return "number", n
        case str() | bytes():
            return "text"
        case other:
            return "other", other is subject


subjects = [None, True, 1, False, -1.5, 1 + 2j, "ab", b"x", math.pi, (), [[1, 2], (3, 4)], [[2, 1], [3]], ["go", "up"]]
subjects += [["left", "go"], range(6, 10), deque([1, 2]), {"k": [1], 1: 2, "z": 3}, OrderedDict(k=1), defaultdict(int, a=1, b=2)]
subjects += [Point(0, 0), Point(2, 2), Point(1, 2), np.float64(3), np.int64(3), "abc", b"ab", bytearray(2), {1}, iter([])]
for subject in subjects:
    print(kind(subject))

# Names are bound only by a pattern that matches, even if its guard then fails.
a = b = "unset"
match 1, 2:
    case a, 3:
        pass
    case _, b if False:
        pass
print(a, b, [name for name in dir() if not name.isidentifier()])


def walk(tree):
    match tree:
        case [left, right]:
            yield from walk(left)
            yield from walk(right)
        case {"value": value}:
            match value:
                case int():
                    yield value
                    yield lambda: value
        case _:
            yield "?"


print([item() if callable(item) else item for item in walk([[{"value": 1}, 5], {"value": 2}])])

total = 0
for step in range(3000):
    match step % 3, step:
        case 0, _:
            continue
        case 1, 2998:
            break
        case _, n:
            total += n
print(total)


class Settings:
    match "fast":
        case "slow": rate = 1
        case name: rate = 2


print(Settings.rate, Settings.name, [name for name in vars(Settings) if not name.isidentifier()])

match = {"case": [1]}
case: int = 2
match["case"][0]: int = 3
print(match, case)

for subject, cls in (Point(1, 2), Point), (1, 2):
    try:
        match subject:
            case cls(_, _, _):
                pass
    except TypeError:
        print("TypeError")


def define(name, value):
    globals()[name] = value
    return globals().get("missing", "none"), "total" in globals(), globals()["kind"](0)


print(define("made", 5), made, "{made}".format(**globals()), [name for name in globals() if name.startswith("sub")])
globals().update(made=6)
del globals()["total"]
print(made, "total" in globals())
