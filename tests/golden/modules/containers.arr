# The classes of collections, and named tuples.
import copy
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from typing import NamedTuple

import numpy as np


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


class Vector(NamedTuple):
    x: float
    y: float = 0.0

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __rmul__(self, factor):
        return Vector(factor * self.x, factor * self.y)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


class Tally(namedtuple("Tally", "index count", defaults=[1])):
    __slots__ = ()

    def __str__(self):
        return f"{self.count} of {self.index}"


v = Vector(1.0)
v += Vector(y=2.0, x=1.0)
print(v, 2 * v, v * 2, v.size, np.array([v, v]).sum(0), type(v).__name__, v[:1], "%s %s" % v, v.count(2.0))
print(Tally(3), [Tally(3)], f"{Tally(1, 2)}", Tally._field_defaults, Tally._make("ab"), copy.deepcopy(Tally([1], 2)))
print(NamedTuple("Pair", [("a", int), ("b", int)])(1, 2), namedtuple("T", "a def a", rename=True)._fields)
attempt(Vector, lambda: Vector(1, 2, 3), lambda: Vector(1, x=2), lambda: v._replace(z=1), lambda: setattr(v, "x", 0))

queue = deque(maxlen=50)
for number in range(300):
    queue.append(number) if number % 7 else queue.appendleft(number)
    queue.rotate(number % 5 - 2)
print(list(queue)[::7], np.mean(queue), 299 in queue, next(reversed(queue)), queue == copy.deepcopy(queue))
attempt(lambda: [queue.pop() for _ in queue], lambda: queue[1:2], lambda: queue[99], lambda: deque("ab") + deque("c"))

counts = Counter("mississippi")
counts.subtract("mmp")
print(counts, +counts, -counts, counts & Counter("sip"), counts | Counter(z=2), counts.total(), Counter())
print("".join(counts.elements()), Counter("a") < Counter("ab"), Counter("ab") >= Counter("a"), {"a": 1} == Counter("a"))
nested = defaultdict(lambda: defaultdict(int))
nested["a"]["b"] += 2
print(nested["a"], {**nested["a"]}, copy.deepcopy(nested)["a"], nested["a"] | {"c": 1}, "{q}".format_map(nested["a"]))
ordered = OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("c", last=False)
print(ordered, ordered.keys(), ordered == OrderedDict(a=1, b=2, c=3), ordered == dict(a=1, b=2, c=3))
print(ordered.popitem(last=False), OrderedDict(), isinstance(ordered, dict))
kinds = Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
for value in 1, "a", [], {}, {1}, range(2), v, queue, counts, len, int, np.sin, np.ones(2), np.float64(1), iter([]), (x for x in ""), {}.keys(), None:
    print([kind.__name__ for kind in kinds if isinstance(value, kind)])
