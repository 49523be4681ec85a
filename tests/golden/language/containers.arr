# Lists, dicts, sets, ranges and sorting.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


a = [3, 1, 2]
a += "x"
a *= 2
a.insert(-100, 0)
show(lambda: a.pop(-2), lambda: a.pop(9), lambda: a.index(1, -5), lambda: a.remove(7), lambda: a.count("x"), a.sort, lambda: len(a))
nan = float("nan")
print(sorted([3.0, nan, 1.0, 2.0, nan, 0.5]), sorted([0.0, -1.5, -0.0, 2.0], reverse=True), sorted(["bb", "a", "cc"], key=len, reverse=True))
pairs = [(n * 37 % 11, -n) for n in range(300)]
print(sorted(pairs)[::40], sorted(pairs, key=lambda pair: pair[:1], reverse=True)[::40])
b = [2, 1]
show(lambda: b.sort(key=b.append), lambda: b.sort(key=lambda x: b.append(x) or x), lambda: b)
d = dict([(1, 2)], b=3)
keys, items = d.keys(), d.items()
d |= [(0, 0)]
show(lambda: keys, lambda: (0, 0) in items, lambda: list(reversed(d.values())), lambda: keys == {0, 1, "b"}, lambda: {0, 1, 5} - keys, lambda: keys & [1], lambda: d | {1: 9}, d.popitem, lambda: d.pop(5), lambda: dict(["abc"]))
s = alias = {0, 1, 2}
s ^= {2, 3}
s &= {0, 3, 4}
s -= {0}
show(lambda: alias, lambda: s < {3, 4}, lambda: s >= s, lambda: s != frozenset(s), lambda: frozenset([1]) | s, lambda: s | [1], lambda: s.union([0], (1,)), lambda: s.issubset(range(4)), lambda: s.remove(9), s.pop, s.pop)
show(lambda: range(0, 9, 3).index(6.0), lambda: range(1.0), lambda: list(reversed(range(1, 8, 3))), lambda: slice(-9, None, 2).indices(4), lambda: slice(3), lambda: hasattr(a, "__len__"))
wide = range(10**40, -(10**50), -7)
show(lambda: wide[-1], lambda: wide[3 :: 10**30], lambda: 10**40 - 14 in wide, lambda: next(reversed(wide)), lambda: list(wide[:2]), lambda: len(wide), lambda: list(range(2, 2, -1)))
show(lambda: min(2, 1.0, 1), lambda: max([], default=None), lambda: max(1, 2, key=lambda x: -x), lambda: min(), lambda: sum([0.1] * 3, 1), lambda: any(iter(int, 0)))
