"""One place in the source meets many classes, and classes that change after it has met them."""
import copy


def attempt(work, *args):
    try:
        return work(*args)
    except Exception as error:
        return type(error).__name__


class Base:
    kind = "base"

    def __init__(self, *names):
        for number, name in enumerate(names):
            setattr(self, name, number)

    def describe(self):
        return "first"


class Middle(Base):
    pass


class Leaf(Middle):
    pass


def look(thing):
    return [attempt(read, thing) for read in (lambda t: t.a, lambda t: t.kind, lambda t: t.describe())]


def store(thing, value):
    thing.a = value


leaf = Leaf("a", "b")
changes = [
    lambda: None,
    lambda: setattr(Base, "kind", "changed"),
    lambda: setattr(Middle, "kind", "middle"),
    lambda: setattr(Base, "describe", lambda self: "second"),
    lambda: setattr(Middle, "describe", staticmethod(lambda: "static")),
    lambda: setattr(leaf, "describe", lambda: "own"),
    lambda: delattr(leaf, "describe"),
    lambda: delattr(Middle, "describe"),
    lambda: setattr(Base, "a", property(lambda self: "property")),
    lambda: setattr(Base, "a", "data"),
    lambda: delattr(leaf, "a"),
    lambda: setattr(Base, "kind", lambda self: 1) or delattr(Base, "kind"),
]
for change in changes:
    change()
    fresh = Leaf("b")
    print(look(leaf), look(leaf), look(fresh), attempt(store, fresh, 5), attempt(store, fresh, 6), look(fresh)[0])
del Base.a

# Attributes keep the order in which each instance was given them, whatever its siblings did.
for names in "abcdef", "ace", "fa", "aeb", "abcdefg", "":
    thing = Middle(*names)
    store(thing, 9)
    print(list(vars(copy.copy(thing)).items()), hasattr(thing, "d"), list(vars(thing)))
    vars(thing)["a"] = "through the dict"
    print(look(thing)[0], store(thing, 1), vars(thing)["a"])
wide = Base(*[f"n{number}" for number in range(200)])
print(wide.n3, wide.n199, len(vars(wide)))

# More classes than a place keeps apart, each with the attribute somewhere else.
kinds = []
for count in range(9):

    class Kind(Base):
        def describe(self, count=count):
            return count

    kinds.append(Kind(*"uvwxyzpqr"[:count], "a"))
print([look(thing)[::2] for thing in kinds * 2])

# Special methods follow a class and its bases.
x, y = Leaf(), Leaf()
uses = lambda: x == y, lambda: x != y, lambda: bool(x), lambda: x + y, lambda: 1 + x, lambda: x[0], lambda: x(1)
for owner, name, method in [
    (Base, "__len__", lambda self: 0),
    (Middle, "__bool__", lambda self: True),
    (Base, "__eq__", lambda self, other: True),
    (Leaf, "__ne__", lambda self, other: "ne"),
    (Base, "__add__", lambda self, other: "add"),
    (Middle, "__radd__", lambda self, other: "radd"),
    (Base, "__getitem__", lambda self, key: key),
    (Base, "__call__", lambda self, value, more=2: value + more),
]:
    setattr(owner, name, method)
    print(name, [attempt(use) for use in uses])
del Middle.__bool__, Base.__eq__, Base.__add__
print([attempt(use) for use in uses])
for init in (lambda self: setattr(self, "a", 1)), (lambda self, a=2: setattr(self, "a", a)), (lambda self: 3):
    Middle.__init__ = init
    print([attempt(lambda: Leaf().a) for _ in range(2)])


# One call meets functions and built-ins whose parameters differ.
def by_name(a, b=2, *, key=None):
    return a, b, key


def by_rest(*values, key=0):
    return values, key


for _ in range(2):
    print([attempt(lambda: callee(3, -4, key=abs)) == by_name(3, -4, key=abs) for callee in (by_name, by_rest, min)])
    print([attempt(lambda: callee(3, -4)) for callee in (by_name, by_rest, min, divmod, len, range, complex)])
    print([attempt(lambda: owner.pop()) for owner in ([1], {2}, {}, "", [])])

# A loop over `range(...)` means whatever that name means.
for range_like in range, lambda *bounds: bounds:

    def loop(*bounds, range=range_like):
        return [item for item in range(bounds[0], bounds[1], bounds[2])]

    print([attempt(loop, *bounds) for bounds in ((5, 0, -2), (0, 3, 0), (0, 2.0, 1), (2**63 - 2, 2**63, 1))])


# A slice that is kept does not change when its place in the source runs again.
class Keeper:
    def __getitem__(self, key):
        return key


print([Keeper()[start : start + 1] for start in range(3)])


# Pairs reach their names without a tuple, and their sources are read just as far.
def pairs():
    left, right, table = iter(range(5)), iter("ab"), {1: 2}
    for number, letter in zip(left, right):
        yield number, letter
    yield next(left), [pair for pair in zip("ab", left)], [at for at, at in enumerate("ab", -1)]
    yield [at for at, _ in enumerate("ab", 2**63 - 1)], attempt(lambda: [0 for _, _, _ in enumerate("a")])
    for key, value in table.items():
        table[value] = key
        yield key, value


source = pairs()
print([attempt(next, source) for _ in range(7)])

# A set gives each item that stays in it, also where its least was found without a sort.
numbers = set(range(100))
numbers.add(numbers.pop())
seen = []
for number in numbers:
    seen.append(number)
    if len(seen) == 1:
        numbers.remove(number)
        numbers.add(1000)
print(set(range(100)) <= set(seen))

Base.__call__ = Base()
Middle.__init__ = Middle
print(attempt(Base()), attempt(Middle))


# A call's `*` tuple and `**` dict are its own, whether or not an earlier call kept or changed its ones.
def gather(keep, /, *args, **keywords):
    if keep == "change":
        keywords["added"] = len(keywords)
    return (args, keywords) if keep else None


gathered = [gather(keep, at) for at, keep in enumerate([False, True, False, "change", True, False, True])]
gathered[1][1]["later"] = 1
print(gathered)
