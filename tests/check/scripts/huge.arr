"""A run would take for ever, or all the memory there is."""
import itertools
import numpy as np

a = np.ones((10**6, 10**6))
for i in range(10**12):
    a = a + 1
a @ np.ones((3, 10**6))  # ValueError

line = np.arange(60000.0)
(line[:, None] * line).sum(0) + np.ones(3)  # ValueError
(line[:, None] @ line[None]).T + np.ones(3)  # ValueError
np.outer(line, line) @ np.eye(10**5)  # ValueError
np.broadcast_to(0.0, (10**7, 10**7)).std(0) @ np.linspace(0, 1, 10**9)  # ValueError
np.linalg.svd(np.random.default_rng(0).normal(size=(10**5, 10**4)))[1] + line  # ValueError


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def naturals():
    for n in itertools.count():
        yield n


fibonacci(200), sum(range(10**15)), [0] * 10**11, "x" * 10**10, list(naturals())
total = 0
for i in range(10**9):
    for j in range(10**9):
        for k in range(10**9):
            for m in range(10**9):
                total += i * j - k * m
(line * total).reshape(7, -1)  # ValueError
while True:
    pass
