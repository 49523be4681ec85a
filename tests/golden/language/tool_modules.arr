# functools, operator, copy, heapq, bisect and typing.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


import bisect
import copy
import functools
import heapq
import operator
from typing import Callable, Optional


@functools.lru_cache(maxsize=2)
def square(x: Optional[int]):
    """Squares."""
    return x * x


print([square(x) for x in (1, 2, 1, 3, 2)], square.cache_info(), square.__name__, square.__doc__, square.__wrapped__(4), Callable[[int], str])
for known in "__lt__", "__le__", "__gt__", "__ge__":
    class Rank:
        def __init__(self, n):
            self.n = n

        def __eq__(self, other):
            return self.n == other.n

        @functools.cached_property
        def twice(self):
            print("computed", end=" ")
            return 2 * self.n

    setattr(Rank, known, lambda a, b: getattr(operator, known.strip("_"))(a.n, b.n))
    functools.total_ordering(Rank)
    one = Rank(1)
    print([op(one, Rank(n)) for op in (operator.lt, operator.le, operator.gt, operator.ge) for n in range(3)], one.twice, one.twice)
print(sorted("bca", key=functools.cmp_to_key(lambda a, b: ord(b) - ord(a))), functools.partial(max, 1, key=abs), operator.itemgetter(1, 0)("ab"), operator.attrgetter("n.real")(one))
one.links = [one, (1, [2])]
shallow, deep = copy.copy(one), copy.deepcopy(one)
print(shallow.links is one.links, deep.links[0] is deep, deep.links[1] == (1, [2]), deep.links[1][1] is one.links[1][1])
heap = [n * 7 % 10 for n in range(10)]
heapq.heapify(heap)
heapq.heappush(heap, 3)
print(heapq.heappop(heap), heapq.heappushpop(heap, 5), heap, heapq.nlargest(2, heap), list(heapq.merge([5, 1], [4, 2], reverse=True)))
show(lambda: heapq.heappop([]), lambda: bisect.bisect([1, 2, 2], 2), lambda: bisect.bisect_left([1, 2, 2], 2), lambda: operator.index(1.0), lambda: operator.index(True))
