"""Gradients through writes. Seeded programs of views, updates and assignments are checked against differences.

Under `vmap`, the same programs are checked against a loop.
"""
import numpy as np
from differences import check
from loops import compare_each_way

rng = np.random.default_rng(5)
ROWS = [
    lambda a: a[0],
    lambda a: a[2, ::-1],
    lambda a: a[:, 1],
    lambda a: a.T[2],
    lambda a: a.reshape(-1)[1:7:2],
    lambda a: a.reshape(-1)[::4],
]


def assign(target, source):
    target[...] = source


def scale(target, source):
    target *= np.cos(source)


def shift(target, source):
    target[1:] += source[:-1] * target[:-1]


def set_element(target, source):
    target[1] = source[0] * target[2]


def update_element(target, source):
    target[0] -= np.sin(source[1])


def scatter(target, source):
    target[[2, 0, 2]] = source * source


def scatter_add(target, source):
    np.add.at(target, [1, 1, 0], np.sin(source))


def update_picked(target, source):
    target[[0, 2]] *= source[1]


def masked(target, source):
    target[np.array([True, False, True])] = 0.25


def through_out(target, source):
    np.multiply(target, source, out=target, where=np.array([False, True, True]))


def swap(target, source):
    target[0], source[2] = source[2], target[0]


WRITES = [assign, scale, shift, set_element, update_element, scatter, scatter_add, update_picked, masked, through_out, swap]

for trial in range(40):
    program = [[rng.integers(len(choices)) for choices in (WRITES, ROWS, ROWS, "abc", "abc")] for _ in range(6)]

    def run(x, y):
        arrays, seen = [x, y.T.copy(), np.full((3, 3), 0.5, x.dtype)], []
        for write, to, source, to_array, source_array in program:
            WRITES[write](ROWS[to](arrays[to_array]), ROWS[source](arrays[source_array]))
            seen.append(np.sin(arrays[to_array]))
        return arrays + seen

    x, y = rng.uniform(-1, 1, (2, 3, 3))
    arguments = (x + 1j * y, y - 0.5j * x) if trial % 4 == 0 else (x, y)
    check(run, *arguments)
    assert compare_each_way(run, *arguments) == 1
    compare_each_way(grad(lambda *both: sum(run(*both)).real.sum(), (0, 1)), *arguments)


def parts(x, y):
    z = np.zeros(3, complex)
    z.real, z.imag[1:] = x, y[:2]
    z *= z
    z.imag *= x
    return z


def changes_what_was_used(x):
    weights, picks = np.array([1.0, 2, 3]), np.array([0, 0, 1])
    result = np.sin(x * weights) + x[picks]
    weights[:], picks[:] = 7, 2
    np.random.default_rng(0).shuffle(x)
    result.shape = (3, 1)
    return np.exp(result) * x


def sorts_in_place(x):
    squares = x * x
    x.sort()
    return squares, x


check(parts, *rng.uniform(-1, 1, (2, 3)))
check(changes_what_was_used, rng.uniform(-1, 1, 3))
check(sorts_in_place, np.array([0.3, -0.2, 0.1]))
