# Work on large arrays waits for the rest of its expression. Nothing may show that it did.
import numpy as np

N = 20_000


def fresh():
    return np.arange(N, dtype=float)


def spoil(array, how):
    how(array)
    return 1


def set_first(array):
    array[0] = 1e6


def set_all(array):
    array[...] = 7


def update(array):
    array += 1


def reshape(array):
    array.shape = (N, 1)


writes = [set_first, set_all, update, reshape, lambda a: a.fill(2), lambda a: np.add.at(a, [0], 5), lambda a: np.negative(a, out=a)]
for how in writes + [lambda a: set_all(a[::2]), lambda a: np.copyto(a, 3), lambda a: np.put(a, [1], 9)]:
    a = fresh()
    print(((a * 2 + 1) * spoil(a, how)).sum(), np.add(a - 1, spoil(a, update)).sum())

a = fresh()
kept = a + 1
inside = [a * 2, {"k": -a}, (lambda x: x)(a + a)]
a[:] = 0
print(kept[-1], inside[0][-1], inside[1]["k"][-1], inside[2][-1])

a = fresh()
try:
    (a + 1) * (a[:3] + 1) + spoil(a, set_all)
except ValueError:
    print("shapes are checked at each operator", a[1])
try:
    np.arange(N) ** (np.arange(N) - 1) + spoil(a, set_all)
except ValueError:
    print("and so is an integer power", a[1])

a = fresh()
a[1:] += a[:-1] * 2
a[::-1] = a - 1
grid = fresh().reshape(100, 200)
grid[1:-1] = grid[:-2] + grid[2:]
grid[:, :100] -= grid[:, :100].T
print(a[:3], a.sum(), grid[1, :3], grid.sum())


class Wrapper:
    __array_ufunc__ = None

    def __radd__(self, other):
        return type(other).__name__, other[1]

    def __setitem__(self, key, value):
        self.value = value


w = Wrapper()
w[0] = a * 0
a += 1
print(fresh() * 2 + w, w.value.sum(), (fresh() + 1).take([1]), (fresh() * 2).T[1], len(a + 1), bool((a > 0).all()))
