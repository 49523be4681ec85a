# Seeded streams. The last number of each line shows that a draw used the right amount of its stream.
import copy
import numpy as np


def show(rng, drawn):
    flat = np.ravel(drawn)
    print(type(drawn).__name__, flat.dtype, np.shape(drawn), flat[-3:].astype(float).round(5), rng.random())


for seed in 0, 2**70 + 5, [1, 2, 3, 4, 5, 6], np.arange(3):
    print(np.random.default_rng(seed).random())
for seed in 2**32 - 1, [7], np.array([7]), range(624):
    print(np.random.RandomState(seed).random())

new, old = np.random.default_rng(11), np.random.RandomState(11)
for rng, integers in (new, new.integers), (old, old.randint):
    for size in None, (), 0, 70_001:
        for draw in rng.random, rng.standard_normal, rng.standard_exponential:
            show(rng, draw(size))
    show(rng, rng.uniform([0, 10], [[11], [20]]))
    show(rng, rng.normal(np.arange(6).reshape(2, 3).T[::-1], 2, (4, 3, 2)))
    for dtype in np.int8, np.uint8, np.int16, np.uint32, np.int64, np.uint64:
        info = np.iinfo(dtype)
        show(rng, integers(info.min, info.max + 1, 5, dtype))
        show(rng, integers(info.max // 3 * 2, size=99, dtype=dtype))
        show(rng, integers([1, 2, 3], [[4], [100]], dtype=dtype))
    show(rng, integers(2, size=37, dtype=bool))
    show(rng, integers(5))
    show(rng, integers(5, dtype=int))
    show(rng, rng.choice(9))
    show(rng, rng.choice([1.5, 2.5], p=[0.2, 0.8]))
    show(rng, rng.choice(5, 4, False, [0.8, 0.05, 0.05, 0.05, 0.05]))
    for count in 30, 900:
        show(rng, rng.choice(12_000, count, replace=False))
    show(rng, rng.permutation(np.arange(12).reshape(4, 3)))
    words = list("shuffled")
    rng.shuffle(words)
    print(words, copy.deepcopy(rng).random() == rng.random())

grid = np.arange(12).reshape(3, 4)
show(new, new.random(5, np.float32))
show(new, new.standard_normal(50_001, np.float32))
show(new, new.random(out=np.empty((2, 3)).T))
show(new, new.integers(1, 6, 9, endpoint=True))
show(new, new.choice(grid, 2, replace=False, axis=1, shuffle=False))
show(new, new.permuted(grid, axis=0))
new.shuffle(grid[::-1], axis=1)
print(grid)
np.random.seed(3)
print(np.random.rand(2), np.random.randn(), np.random.randint(9), np.random.default_rng(new) is new)

for wrong in (
    lambda: np.random.seed(2**32),
    lambda: np.random.default_rng(1.5),
    lambda: new.integers(3, 3),
    lambda: new.integers(257, dtype=np.uint8),
    lambda: new.integers(3, dtype=float),
    lambda: new.normal([1, 2], size=3),
    lambda: new.uniform(0, np.inf),
    lambda: new.choice(3, 4, replace=False),
    lambda: new.choice(2, p=[0.5, np.nan]),
    lambda: new.shuffle((1, 2, 3)),
    lambda: old.choice(grid),
):
    try:
        wrong()
    except Exception as error:
        print(type(error).__name__)

# Every layer of the exponential ziggurat is right to the last bit.
x = np.random.default_rng(4).exponential(size=9000)
print(np.bitwise_xor.reduce(x[x < 7].view(np.uint64)))
print(np.random.default_rng(11).standard_normal(50_000).view(np.uint64).sum())
