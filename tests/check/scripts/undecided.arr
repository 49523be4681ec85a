"""Correct code in which the checker cannot tell which way is taken."""
import sys
import numpy as np

yes = len(sys.argv) == 1
three = np.ones(3)

x = np.ones((3, 3)) if yes else np.ones(2)
if yes:
    x.sum(axis=1) + three

previous = None
for at in range(len(sys.argv) + 2):
    if at > 0:
        previous + three
    previous = three

total = np.zeros(2)
for word in sys.argv * 2:
    if total.size == 2 and word:
        total = three
    else:
        total = total + three

for at in range(10):
    if at == len(sys.argv):
        break
    three[at]
else:
    raise ValueError("no end")


def width(flag):
    if flag:
        return 3
    return 2


def checked(flag):
    try:
        if not flag:
            raise ValueError("wrong")
        return three
    finally:
        log.append(flag)


log = []
np.ones(width(yes)) + checked(yes)
log[0]

sizes = np.array([2])
if yes:
    sizes[0] = 3
np.ones(sizes[0]) + three

flat = np.ones((3, 1))
if yes:
    flat.shape = (3,)
three @ flat + three[flat.ndim]

items = iter([2, 3])
if yes:
    next(items)
np.ones(next(items)) + three


def chosen():
    for size in 2, 3:
        if size > 1 + len(sys.argv):
            yield np.ones(size)


[part + three for part in chosen()]
np.array([1 for size in (1, 2, 3, 4) if size > len(sys.argv)]) + three

rng = np.random.default_rng(0)
if yes:
    rng.random()
assert rng.random() < 0.5

grown = []
for at in range(200_000):
    grown.append(at)
np.array(grown).reshape(1000, 200)
assert at == 199_999

if yes:
    sys.exit()
raise RuntimeError("not reached")
