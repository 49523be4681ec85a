# An operand has its value before a later one is converted, even if converting that one writes to the first's input.
import numpy as np


class Items:
    def __len__(self):
        return 1

    def __getitem__(self, index):
        if index:
            raise IndexError
        a[...] = 100
        return 1.0


class Zero:
    def __index__(self):
        a[...] = 100
        return 0


class Whole:
    def __index__(self):
        a[...] = 100
        return -1


def stored(key, value):
    target = np.zeros(5000)
    target[key] = a * 2 + value
    return target


def stored_at():
    target = np.zeros(5000)
    target[Zero() :] = a * 2
    return target


def updated():
    target = np.zeros(5000)
    target += np.add(a * 2, Items())
    return target


for compute in (
    lambda: np.add(a * 2, Items()),
    lambda: np.add(Items(), a * 2),
    lambda: np.add(a * 2, [Items()]),
    lambda: np.add(a * 2, Items(), dtype=float),
    lambda: np.add(a * 2, 1, out=np.zeros(5000), where=[True]),
    lambda: np.divmod(a * 2, Items())[0],
    lambda: np.maximum(a * 2, Items()),
    lambda: np.add.outer(a * 2, Items()),
    lambda: np.add.reduce(a * 2, axis=Zero()),
    lambda: [Items()] + a * 2,
    lambda: (a * 2).transpose(Zero()),
    lambda: (a * 2).reshape(Whole()),
    lambda: a * 2 + [Items()],
    lambda: a * 2 < np.array(Items()) * 3,
    lambda: a * 2 == [Items()],
    lambda: np.where(a > 50, Items(), a * 2),
    lambda: np.where(Items(), a * 2, 0),
    lambda: np.clip(a * 2, Items(), 500),
    lambda: np.clip(a * 2, a_min=Items(), a_max=500),
    lambda: (a * 2).clip(Items()),
    lambda: (a * 2).sum(Zero()),
    lambda: (a * 2).sum(axis=Zero()),
    lambda: np.sum(a * 2, axis=(Zero(),)),
    lambda: np.max(a * 2, Zero()),
    lambda: (a * 2)[Zero() :],
    lambda: np.dot((a * 2)[:, None], Items()),
    lambda: stored(slice(Zero(), None), 0),
    stored_at,
    updated,
):
    a = np.ones(5000)
    print(np.ravel(compute())[0])

# A large target that runs backward, with operands that run either way, repeat, or are the target itself.
grid = np.arange(60_000.0).reshape(200, 300)
ways = [np.s_[:, :], np.s_[::-1, :], np.s_[:, ::-1], np.s_[::-1, ::-1]]
for to in ways:
    for first in ways:
        for other in *[grid[way] for way in ways], grid[0, ::-1], grid[::-1, :1], 2.0:
            whole = grid.copy()
            np.subtract(grid[first], other, out=whole[to])
            assert np.array_equal(whole[to], grid[first].copy() - np.copy(other))
            expected = whole[to] * whole[first] + other
            whole[to] = whole[to] * whole[first] + other
            whole[to] -= other
            assert np.array_equal(whole[to], expected - other)

# Copies, shifts and fills within views that run backward.
for dtype in np.uint8, np.float64:
    for whole in grid.astype(dtype), grid[:5, :7].astype(dtype):
        for way in ways:
            for to, start in np.s_[1:, :-1], np.s_[:-1, 1:], ((..., np.s_[1:]), (..., np.s_[:-1])), np.s_[:, :1]:
                view = whole.copy()[way]
                expected = view.copy()
                expected[to] = view[start].copy()
                view[to] = view[start]
                assert np.array_equal(view, expected)
                view[to] = expected[to] = 7
                assert np.array_equal(view, expected)
