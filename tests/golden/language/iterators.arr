# Built-in iterators, generators and itertools.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


import itertools as it


def echo():
    try:
        while True:
            try:
                got = yield "ready"
                if got == "stop":
                    return 7
            except KeyError:
                yield "caught"
    finally:
        print("done")


first, second = echo(), echo()
show(first.__next__, lambda: first.throw(KeyError), first.close, lambda: next(first), lambda: second.send(1), lambda: next(second))
try:
    second.send("stop")
except StopIteration as stop:
    print(stop.value)
print([type(x).__name__ for x in (map(abs, ""), filter(None, ""), zip(), enumerate(""), reversed(""))], isinstance(zip(), zip))
show(lambda: list(zip("ab", "a", strict=True)), lambda: list(map(next, [iter("a"), iter("")])), lambda: list(enumerate("ab", 2**63 - 1)))
for make in it.permutations, it.combinations, it.combinations_with_replacement, lambda pool, r: it.product(pool, repeat=r):
    show(*[lambda args=args: " ".join(map("".join, make(*args))) for args in [("abc", 2), ("abc", 3), ("ab", 0), ("", 0), ("a", 2), ("", 1), ("a", -1)]])
source = iter(range(10))
print(list(it.islice(source, 1, 6, 3)), next(source), list(it.islice(source, 2, 1)), list(source), list(it.islice(it.cycle("ab"), 5)))
print([(key, list(group)) for key, group in it.groupby("aAbca", str.lower)], [list(group) for _, group in list(it.groupby("aab"))], [list(x) for x in it.tee(iter("xy"))])
print(list(it.zip_longest("a", "xyz", fillvalue=0)), list(it.pairwise("abc")), list(it.compress("abc", [1, 0, 1])), list(it.starmap(pow, [(2, 3)])), list(it.repeat(1, -1)))
print([list(f(bool, [1, 0, 2])) for f in (it.takewhile, it.dropwhile, it.filterfalse)], list(it.accumulate([], initial=1)), list(zip("ab", it.count(0.5, 2))))
show(lambda: it.count("a"), lambda: it.islice([], -1), lambda: it.groupby(1), lambda: it.tee([], -1))
