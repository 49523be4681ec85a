# The classes of collections.abc: what they recognise, and the methods that they lend.
import collections
from collections import abc
import numpy as np

NAMES = """Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView
MutableMapping MutableSequence MutableSet Reversible Sequence Set Sized ValuesView""".split()


def count() -> abc.Generator[int, None, None]:
    yield 1


for value in (
    1, "a", (), [], {}, set(), frozenset(), range(1), {}.keys(), {}.values(), {}.items(), iter([]), count(), count,
    collections.deque(), collections.OrderedDict(), collections.Counter(), np.zeros(1), np.float64(1),
):
    print(*[name for name in NAMES if isinstance(value, getattr(abc, name))])


class Table(abc.MutableMapping):
    def __init__(self):
        self.entries = {}

    def __getitem__(self, key):
        return self.entries[key]

    def __setitem__(self, key, value):
        self.entries[key] = value

    def __delitem__(self, key):
        del self.entries[key]

    def __iter__(self):
        return iter(self.entries)

    def __len__(self):
        return len(self.entries)


table = Table()
table.update({"a": 1}, b=2)
table.update([("c", 3)])
print(table.setdefault("d", 4), table.pop("b"), table.pop("z", None), table.popitem(), dict(table))
print(table.keys() == {"c", "d"}, sorted(table.keys() - {"c"}), ("c", 3) in table.items(), 4 in table.values())
print(isinstance(table, abc.Sized), isinstance(table, abc.Container), isinstance(table, abc.Reversible))
table.clear()
print(len(table))


class Row(abc.MutableSequence):
    def __init__(self):
        self.items = []

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index] = value

    def __delitem__(self, index):
        del self.items[index]

    def __len__(self):
        return len(self.items)

    def insert(self, index, value):
        self.items.insert(index, value)


row = Row()
row += [1, 2, 3]
row.extend(row)
row.remove(2)
row.reverse()
print(row.pop(), list(row), list(reversed(row)), isinstance(row, abc.Reversible))


class Bag(abc.MutableSet):
    def __init__(self, items=()):
        self.items = dict.fromkeys(items)

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)

    def add(self, item):
        self.items[item] = None

    def discard(self, item):
        self.items.pop(item, None)


bag = Bag([1, 2, 3])
print(*map(sorted, (bag & [2, 9], bag | {9}, bag - {1}, {1, 9} - bag, bag ^ {3, 4})), bag <= {1, 2, 3}, bag > {1}, bag == [1])
bag ^= {3, 4}
bag &= {1, 4}
bag |= {5}
bag -= {1}
print(list(bag), bag.isdisjoint([1]), bag.pop())
for kind in abc.MutableSet, abc.Generator, abc.Container:
    try:
        kind()
    except TypeError:
        print(kind.__name__, "is abstract")

for name in NAMES:
    class Registered:
        __hash__ = None

    getattr(abc, name).register(Registered)
    print(name, [other for other in NAMES if isinstance(Registered(), getattr(abc, other))])
