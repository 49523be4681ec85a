"""What `vmap` promises on plain code: the loop's answer, and one run for all the examples that go the same way."""
import collections
import contextlib
import dataclasses
import functools
import io
import json
import math
import random

import numpy as np
from loops import COUNT, assert_same, compare, looped
from numpy.testing import assert_allclose

rng = np.random.default_rng(2)
rows, table = rng.normal(size=(60, 4)), rng.normal(size=(4, 4))
picks, signs = rng.integers(0, 4, 60), np.where(np.arange(60) % 3, 1.0, -1.0)


def together(function, *stacks, ways=1):
    runs = compare(function, *stacks)
    assert runs == ways, f"{runs} runs"


def fails(kind, words, function, *args):
    try:
        function(*args)
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__} about {words}")


def assigned(target, key, value):
    target = np.array(target)
    target[key] = value
    return target


# Subscripts, with each of the array, the indices and the values mapped or shared.
cube = rng.normal(size=(4, 3, 4))
cubes, index_rows = rng.normal(size=(60, 4, 3, 4)), rng.integers(-4, 4, (60, 2))
for key in (
    lambda i: i,
    lambda i: i[0],
    lambda i: (i[0], 1, i[1]),
    lambda i: (i[0], ..., i[1]),
    lambda i: (slice(None), 1, i),
    lambda i: (slice(None, None, -1), None, slice(1, 3), i[:, None]),
    lambda i: (i, slice(None), i[::-1]),
    lambda i: (i[1], [0, 2, 2]),
    lambda i: (True, i),
):
    together(lambda a, i: a[key(i)], cubes, index_rows)
    together(lambda a: a.T[key(index_rows[0])], cubes)
    together(lambda i: cube[key(i)], index_rows)
    shared = 2 * cube[key(index_rows[1])]
    for value in lambda a, i: a[0, 0, 0], lambda a, i: 2 * a[key(i)], lambda a, i: shared, lambda a, i: 7:
        together(lambda a, i: assigned(a, key(i), value(a, i)), cubes, index_rows)
        together(lambda a: assigned(cube, key(index_rows[0]), value(a, index_rows[0])), cubes)
        together(lambda i: assigned(cube, key(i), value(cube, i)), index_rows)
together(lambda x: assigned(x, x < 0, 0), rows)
together(lambda a: a[cube > 0], cubes)
together(lambda a: a.T[cube.T > 0], cubes)
together(lambda x, i: (np.add.at(y := np.zeros(4), i, x[:2]), np.maximum.at(y, i, x[2]), y), rows, index_rows)

for count in 5, 40:
    assert (vmap(lambda a: a.ravel("K")[1])(cubes[:count].mT) == cubes[:count, 0, 0, 1]).all()

# Products and solutions of every rank.
SHAPES = (3,), (3, 3), (2, 3, 3), (2, 1, 3, 3)
for left in SHAPES:
    for right in SHAPES:
        a, b = rng.normal(size=(COUNT, *left)), rng.normal(size=(COUNT, *right))
        for function in [np.matmul] + [lambda a, b: np.linalg.solve(a + 5 * np.eye(3), b)] * (len(left) > 1):
            together(function, a, b)
            together(lambda own: function(own, b[0]), a)
            together(lambda own: function(a[0], own), b)

# Views as other dtypes, and other layouts.
together(lambda x: (x.view(complex) * 1j).imag + (x + 0j).real[:2] + (x.view(np.int64)[0] & 1), rows)
together(lambda a: (np.asfortranarray(a)[1:].ravel("K"), (a.T * 2)[1], np.sort(a.T, 1)[0]), cubes)
together(lambda x: (x[:0], x[:0].sum(), np.zeros((0, 2)) + x[0]), rows)

# Examples that take the same branches run together.
together(lambda x, s: x if s > 0 else -2 * x, rows, signs, ways=2)
together(lambda x, s: np.zeros(4, int) if s < 0 else x.astype(np.float32), rows, signs, ways=2)
together(lambda x: np.linspace(0, x[0], 5) if x[1] else x, rows)
together(lambda x: x if np.isfinite(x).all() else 1 / 0, rows)
together(lambda x, n: x[:n].sum() + sum(range(n)), np.tile(rows, (4, 1)), np.tile(picks, 4), ways=4)
compare(lambda x: sorted(x) + [max(x), len(x[x > 0]), math.hypot(*x)], rows)

# A mapped integer is an integer to Python.
for use in (
    lambda n: [len([0] * n), len(n * (1, 2)), len("ab" * n), len(b"ab" * n), [5, 6, 7, 8][n], "abcd".index("abcd"[n])],
    lambda n: [{0: 1, 1: 2, 2: 3, 3: 5}[n], n in {1, 2}, n in [1], n in range(2), len({n, 1}), (n, 1) < (2, 0)],
    lambda n: [int(f"{n:03d}"), int("%d" % n), len(repr(n)), len(str(n > 1)), len(bin(n)), ord(chr(65 + n)), hash(n)],
    lambda n: [*divmod(7, n + 1), pow(n, 2), round(n), round(1.2345, n), abs(-n), 1 << n],
    lambda n: [np.random.default_rng(n).normal(), np.random.default_rng([7, n]).normal(), float(n + 1j), int(n + 1j)],
    lambda n: n in n,
    lambda n: [np.where(n > 1, "more", "few") == "few", len(np.select([n > 1], ["more"], "few")[()])],
    lambda n: [n.bit_count(), math.comb(4, n)],
    lambda n: [isinstance(n, np.integer), type(n) is np.int64, np.isscalar(n), isinstance(n > 1, np.bool), n.item()],
    lambda n: [(n > 0) + (n > 1), sum([n > 0, n > 1]), ~(n > 1), not n, (n > 1) and 5, [4, 5][int(n > 1)]],
    lambda n: [table[n > 1].sum(), len(json.dumps(int(n))), collections.Counter([n, n])[n], 2.0**-n],
):
    compare(use, picks)
    # After an effect, no second run on plain values can make up for a fault.
    compare(lambda n: (rng.random(), use(n))[1], picks)
compare(lambda n: 2 ** (n - 1), picks[np.argsort(picks == 0)])
compare(lambda n: 2 ** (n - 1), np.sort(picks))
for store in (
    lambda n: assigned(np.zeros(1, np.int8), 0, n),
    lambda n: assigned(np.zeros(2, np.int8), ..., [n, 1]),
    lambda n: np.array([n, 0], np.int8),
    lambda n: np.pad(np.zeros(1, np.int8), 1, constant_values=n),
):
    compare(store, 50 * np.sort(picks))
    compare(store, np.full(COUNT, np.nan))
compare(lambda n: table[n, 0], np.full(COUNT, 2**64 - 1, np.uint64))


# A row at a mapped index is a view, through which writes pass both ways.
def writes_through_row(x, i):
    grid = np.outer(x, x)
    row = grid[i]
    row += 1
    return grid


def writes_under_row(x, i):
    grid = np.outer(x, x)
    row = grid[i]
    with contextlib.suppress(Exception):
        grid *= 2
    return row


compare(writes_through_row, rows, picks)
compare(writes_under_row, rows, picks)


# What has effects happens once for each example, in order.
def assert_draws_alike(make, draw):
    for function in (
        lambda x, i: x + draw(source),
        lambda x, i: x + draw(source) if x[0] > 0 and i > 1 else x,
        lambda x, i: table[i] + draw(source) + table[i],
        lambda x, i: x + sum([draw(source) for _ in range(300)]),
    ):
        source = make(0)
        want = looped(lambda *own: [function(*own)], rows, picks) + [np.array(draw(source))]
        source = make(0)
        assert_same([vmap(function)(rows, picks), np.array(draw(source))], want)


assert_draws_alike(np.random.default_rng, lambda source: source.normal())
assert_draws_alike(np.random.default_rng, lambda source: source.permutation(5)[0])
assert_draws_alike(np.random.seed, lambda _: np.random.rand())
assert_draws_alike(random.Random, lambda source: source.random())
assert_draws_alike(np.random.SeedSequence, lambda source: source.spawn(1)[0].spawn_key[0])
source = random.Random(0)
source.gauss()
assert len(set(vmap(lambda x: x + source.gauss())(np.zeros(COUNT)))) == COUNT


def insists(i):
    while True:
        try:
            return rng.normal(table[i], 0)
        except BaseException:
            pass


assert (vmap(insists)(picks) == table[picks]).all()
with contextlib.redirect_stdout(io.StringIO()) as printed:
    vmap(lambda x: print("turn") or x)(rows)
assert printed.getvalue() == "turn\n" * len(rows)
log, total = [], np.zeros(4)
vmap(lambda x: log.append(2 * x[0]) or x)(rows)
vmap(lambda x: np.add(total, x, out=total)[0])(rows)
assert log == list(2 * rows[:, 0]) and np.allclose(total, rows.sum(0))


def kept_outside(w):
    parts, total = [], np.zeros(1)
    vmap(lambda x: parts.append(w * x) or x)(signs)
    vmap(lambda x: np.add.at(total, 0, w * x) or x)(signs)
    return sum(parts) + total[0]


assert value_and_grad(kept_outside)(1.0) == (40, 40) and (vmap(kept_outside)(signs) == 40 * signs).all()
cached = functools.cache(lambda n: table[n].sum())
assert vmap(cached)(picks).tolist() == vmap(cached)(picks).tolist() == [table[n].sum() for n in picks]


# Errors are those of the loop, whichever example has them.
def inverse_or_zero(a):
    try:
        return np.linalg.inv(a)
    except np.linalg.LinAlgError:
        return np.zeros_like(a)


for singular in 0, 7:
    matrices = assigned(cubes[:, :2, :2, 0], singular, 0)
    compare(inverse_or_zero, matrices)
    compare(np.linalg.inv, matrices)
    compare(lambda x, i: (x[i], x[0])[1], rows, assigned(picks, singular, 9))
    with np.errstate(divide="raise"):
        compare(lambda x: 1 / x, assigned(rows, singular, 0))
fails(ValueError, "different shapes", vmap(lambda x, s: x[: 1 + (s > 0)]), rows, signs)
fails(ValueError, "different ways", vmap(lambda s: {"a": s} if s > 0 else {"b": s}), signs)
fails(ValueError, "different ways", vmap(lambda s: (s,) if s > 0 else s), signs)
fails(ValueError, "differs", vmap(np.sin, out_axes=None), rows)
fails(ValueError, "in_axes", vmap(np.sin, in_axes=1.5), rows)
fails(ValueError, "out_axes", vmap(np.sin, out_axes=2), rows)
fails(ValueError, "'str'", vmap(len), "text")
fails(RecursionError, "", endless := vmap(lambda x: endless(rows)), rows)

# Arguments do not change, and results are new.
given = rows.copy()
first, second, shared = vmap(lambda x: (np.add(x, 1, out=x), x, table))(given)
assert (given == rows).all() and (first == rows + 1).all() and not np.shares_memory(first, second)
assert shared.flags.writeable and not np.shares_memory(shared, table)
assert not np.shares_memory(vmap(lambda x: x)(rows), rows)
assert vmap(lambda x: (x, "name", table), out_axes=(1, None, None))(rows)[1:] == ("name", table)
assert vmap(lambda x: np.outer(x, x).astype(np.float32))(rows[:0]).shape == (0, 4, 4)
words, days = np.array(["a", "bb"] * 10), np.arange(20).astype("datetime64[D]")
assert vmap(lambda word: word + "!")(words).tolist() == ["a!", "bb!"] * 10
assert (vmap(lambda day, n: day + n)(days, np.arange(20)) == days + np.arange(20)).all()
assert (vmap(lambda n: np.datetime64("2020-01-01") + n)(picks) == np.datetime64("2020-01-01") + picks).all()


@dataclasses.dataclass(frozen=True)
class Line:
    slope: np.ndarray
    offset: float
    name: str = dataclasses.field(default="line", metadata={"static": True})


lines = vmap(lambda line, x: Line(line.slope * x, line.offset), (Line(0, None), None))(Line(rows, 2.0), 3)
assert (lines.slope == 3 * rows).all() and lines.offset.tolist() == [2] * 60 and lines.name == "line"

# Examples with large temporaries run a few at a time.
runs = compare(lambda x: np.sin(x[0] * np.arange(30_000.0)).reshape(-1, 2).sum(0), np.tile(rows, (3, 1)))
assert runs == 1


def logistic(rate):
    x = 0.5
    for _ in range(400):
        x = rate * x * (1 - x)
    return x


# A long loop on scalars is left to native code, unless the examples are many.
assert compare(logistic, np.linspace(1, 3, 20)) == 20 and compare(logistic, np.linspace(1, 3, 600)) == 1


# It nests with itself and with the derivatives, in any order.
def energy(x):
    y = np.zeros(4)
    y[x.argmax()] = x[0]
    for i in range(1, 4):
        y[i] += np.sin(x[i]) * y[i - 1] + table[i] @ x
    return np.sqrt(y @ y) if x[1] > 0 else abs(y).max()


def loop(function):
    return lambda *stacks: np.stack([function(*[stack[at] for stack in stacks]) for at in range(len(stacks[0]))])


for nest in (
    lambda over: over(grad(energy))(rows),
    lambda over: over(hessian(energy))(rows[:30]),
    lambda over: over(lambda x: jvp(energy, (x,), (x[::-1],))[1])(rows),
    lambda over: over(lambda t: jvp(energy, (rows[0],), (t,))[1])(rows),
    lambda over: over(lambda g: vjp(np.cumprod, rows[0])[1](g)[0])(rows),
    lambda over: grad(lambda all: (over(energy)(all) ** 2).sum())(rows),
    lambda over: grad(lambda w: over(lambda x: energy(x * w) * stop_gradient(w @ x))(rows).sum())(table[0]),
    lambda over: grad(lambda w: (over(grad(lambda x: energy(x * w)))(rows) ** 2).sum())(table[0]),
    lambda over: jvp(over(energy), (rows,), (rows**2,))[1],
    lambda over: over(lambda a: over(lambda b: energy(a + b))(rows[:30]))(rows[30:]),
    lambda over: over(lambda a: grad(lambda w: over(lambda b: energy(w * b))(rows[:13]).sum())(a))(rows[:14]),
    lambda over: over(lambda a: over(lambda b: over(lambda c: a * b + c)(signs[:13]))(a * signs[:14]))(signs[:15]),
    # The branch that an example does not take gives it no NaN.
    lambda over: grad(lambda w: over(lambda x: np.sqrt(w * x) if x > 0 else w * x)(rows[:, 0]).sum())(2.0),
):
    assert_allclose(nest(vmap), nest(loop), 1e-9, 1e-12, equal_nan=False)
together(grad(lambda x: np.tanh(table @ x).sum()), rows)
together(lambda a: vmap(lambda b: np.sin(a @ b))(rows), rows)
