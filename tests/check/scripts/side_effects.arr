"""Correct code whose effects lie beside, or behind, a value that the checker does not know."""
import contextlib, functools, itertools, math, sys
import numpy as np

one = len(sys.argv)
name = sys.argv[0]


def has(items, count):
    np.ones(len(items) + 2) @ np.ones(count + 2)


bounds = [5, 9]
0 < one < bounds.pop()
has(bounds, 1)
bounds = [5, 9]
0 > one < bounds.pop()
has(bounds, 2)
bounds = [5, 9]
f"{name} {bounds.pop()}"
has(bounds, 1)
bounds = [5, 9]
[*sys.argv, bounds.pop()]
has(bounds, 1)
bounds = [5, 9]
max(*sys.argv, str(bounds.pop()))
has(bounds, 1)
bounds = [5, 9]
{name: 1, "last": bounds.pop()}
has(bounds, 1)

losses = []
{name: losses}[name].append(1)
has(losses, 1)
losses = []
runs = {}
runs[name] = losses
runs[name].append(1)
has(losses, 1)
losses = []
dict([(name, losses)])[name].append(1)
has(losses, 1)
losses = []
dict.fromkeys(sys.argv, losses)[name].append(1)
has(losses, 1)
losses = []
{}.get(name, losses).append(1)
has(losses, 1)
losses = []
[[], losses][one].append(1)
has(losses, 1)
for pick in (
    lambda items: next(iter(sys.argv[1:]), items),
    lambda items: getattr(name, "absent", items),
    lambda items: max(sys.argv[1:], default=items),
    lambda items: min(items, [name], key=lambda it: len(it) * one),
    lambda items: dict(zip(sys.argv, sys.argv), own=items)["own"],
    lambda items: next(itertools.repeat(items, one)),
    lambda items: functools.reduce(max, sys.argv[1:], items),
):
    losses = []
    pick(losses).append(1)
    has(losses, 1)


class Item:
    count = 1
    made = []


item = Item() if one else None
type(item).count += 1
assert Item.count == 2
item.made.append(1)
has(Item.made, 1)


class Tally:
    count = 0
    seen = []

    def __init__(self):
        self.own = []

    def add(self):
        added.append(1)


added = []
tally = Tally()
if one:
    tally.tag = 1
type(tally).count += 1
assert Tally.count == 1
tally.__class__.count += 1
assert Tally.count == 2
tally.seen.append(1)
has(Tally.seen, 1)
tally.add()
has(added, 1)
has.calls = 0
if one:
    Tally.extra = has.extra = [1]
has(Tally().own, has.calls)
has(Tally.extra + has.extra, 2)


def record(x=None, seen=[], *, also=[]):
    if x is not None:
        seen.append(x)
        also.append(x)
    return seen, also


list(map(record, sys.argv))
has(record()[0], 1)
has(record()[1], 1)

guard = contextlib.suppress(ValueError) if one else contextlib.nullcontext()
with guard:
    np.ones(3) + np.ones(4)
with contextlib.suppress(ValueError if one else KeyError):
    np.ones(3) + np.ones(4)
try:
    np.ones(3) + np.ones(4)
except ValueError if one else KeyError:
    pass


class Noisy:
    def __init__(self):
        self.log = []

    def __repr__(self):
        self.log.append(1)
        return ""

    def __eq__(self, other):
        self.log.append(1)
        return False

    def __radd__(self, other):
        self.log.append(1)
        return other


for use in (
    print,
    lambda noisy: print(name, [noisy]),
    lambda noisy: print(noisy, end=name),
    lambda noisy: "%s %s" % (name, noisy),
    lambda noisy: "{} {}".format(name, noisy),
    lambda noisy: str([name, noisy]),
    lambda noisy: name in [noisy],
    lambda noisy: one + noisy,
):
    noisy = Noisy()
    use(noisy)
    has(noisy.log, 1)

for use in (
    math.fsum,
    math.prod,
    sum,
    max,
    sorted,
    set,
    lambda values: -1 in values,
    lambda values: np.fromiter(values, float),
    lambda values: ",".join(map(str, values)),
    lambda values: all(value > 0 for value in values),
    lambda values: functools.reduce(max, values),
    lambda values: list(itertools.islice(values, 3 * one)),
    lambda values: print(*values),
):
    values = iter([1 + np.random.rand(), 2.0, 3.0])
    use(values)
    has(list(values), 0)

with np.printoptions(precision=one):
    has(str(np.array([0.123])), 5)
np.set_printoptions(precision=one)
np.ones(np.get_printoptions()["precision"]) @ np.ones(1)
has(str(np.array([0.123])), 5)

np.random.seed(0)
np.random.rand(one)
has(range(int(10 * np.random.rand())), 7)
