"""`deque`, the subclasses of `dict`, and `bisect`."""
import bisect
import copy
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Hashable, MutableSequence


def attempt(work, *args, **keywords):
    try:
        return work(*args, **keywords)
    except Exception as error:
        return type(error).__name__


for most in None, 0, 1, 4:
    queue = deque(range(3), maxlen=most)
    for name, *args in [
        ("append", 5), ("appendleft", 6), ("extend", queue), ("extendleft", "ab"), ("rotate", 2), ("rotate", -9),
        ("insert", -2, 7), ("remove", 6), ("index", 5), ("index", 5, -1, 99), ("count", 5), ("reverse",), ("pop",),
        ("popleft",), ("__getitem__", -1), ("__setitem__", 0, 8), ("__delitem__", 1), ("__getitem__", slice(1)),
        ("copy",), ("__mul__", 2), ("clear",), ("pop",),
    ]:  # fmt: skip
        print(attempt(getattr(queue, name), *args), "".join(map(str, queue)), end="; ")
    print(queue, bool(queue))
print(attempt(deque, maxlen=-1), attempt(hash, deque()), isinstance(deque(), Hashable), issubclass(deque, MutableSequence))
queue = deque([1, 2])
print(attempt(lambda: [queue.append(item) for item in queue]), list(reversed(queue)), 2 in queue, queue < deque([2]))


class Window(deque):
    def __init__(self, size):
        super().__init__(maxlen=size)
        self.seen = 0

    def append(self, item):
        self.seen += 1
        super().append(item)


window = Window(2)
for item in "abc":
    window.append(item)
print(window, window.seen, len(window), window[0], isinstance(window, deque), vars(window))
nested = deque([[1]], 3)
twin = copy.deepcopy(nested)
twin[0].append(2)
print(nested, twin, copy.copy(nested)[0] is nested[0])


class Upper(defaultdict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)

    def __missing__(self, key):
        return key * 2


upper = Upper(None, a=1)
upper["b"] = 2
print(upper["B"], upper["c"], dict(upper), "c" in upper, upper.get("c"), len(upper), {**upper})
groups = defaultdict(list, a=[0])
groups["b"].append(1)
twin = copy.deepcopy(groups)
twin["a"].append(2)
del twin["b"]
print(groups, twin, dict.get(groups, "a"), list(reversed(groups)), groups | {1: 2}, {1: 2} | groups, groups == dict(groups))
counts = Counter("abca")
counts["z"] += 1
print(counts, counts["y"], counts - Counter("aa"), copy.deepcopy(counts).most_common(1), counts.pop("z"), attempt(hash, counts))
ordered = OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("c", last=False)
print(ordered, ordered.pop("x", default=0), ordered.setdefault("d", default=4), copy.deepcopy(ordered).popitem(False))

items = [1, 2, 2, 3.5]
for search in bisect.bisect_left, bisect.bisect:
    print([search(items, x) for x in (0, 2, 3.5, 9)], search(items, 2, 2), search(range(9), 4, hi=3), search("abc", "b"))
    print(search(items, -2, key=lambda x: x - 4), attempt(search, items, 1, -1), attempt(search, items, 9, 0, 99))
queue = deque([(1, "a")])
bisect.insort_left(queue, (1, "b"), key=lambda pair: pair[0])
bisect.insort(items, 2.0)
print(queue, items)


class Backwards(deque):
    def __iter__(self):
        return reversed(self)


class Shifted(OrderedDict):
    def __getitem__(self, key):
        return super().__getitem__(key) + 1


backwards = Backwards([1, 2, 3])
backwards.remove(1)
print(backwards[0], attempt(lambda: backwards[10**30]), dict(Shifted(a=1)))
for queue in backwards, deque():
    print(attempt(setattr, queue, "maxlen", 1), queue.maxlen)

# Any mix of moves, additions and removals leaves the order that a list would have.
for size in 3, 9, 60:
    ordered, model, state = OrderedDict(), [], 1
    for _ in range(3000):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        key, action = (state >> 40) % size, state >> 61
        if key not in ordered:
            ordered[key] = -key
            model.append(key)
        elif action == 0:
            del ordered[key]
            model.remove(key)
        else:
            ordered.move_to_end(key, last=action > 4)
            model.remove(key)
            model.insert(len(model) if action > 4 else 0, key)
        assert list(ordered) == model and all(ordered[key] == -key for key in model)
    print(model, attempt(ordered.move_to_end, "absent"))
