# A script's own sequence as an operand beside an array or a NumPy scalar.
from collections import abc, deque
import numpy as np


class Three(abc.Sequence):
    def __getitem__(self, index):
        return [1, 2, 3][index]

    def __len__(self):
        return 3


class Adding(Three):
    __add__ = __radd__ = lambda self, other: "mine"


class Aloof(Adding):
    __array_ufunc__ = None


x = np.array([3.0, 2.0, 1.0])
for three in Three(), deque([1, 2, 3]):
    print(x + three, three - x, x @ three, three @ x, x == three, three == x, three < x, three != x)
    print(np.float64(2) - three, three / np.float32(2), three >= np.int64(2))
    print((np.ones((5000, 3)) * 2 + three).sum(axis=0), (three - np.ones((5000, 3)) * 2).sum(axis=0))
    y = x.copy()
    y *= three
    print(y)
print(Adding() + x, x + Adding(), x + Aloof())
for refused in lambda: Three() + 1, lambda: x - Aloof(), lambda: Aloof() - x, lambda: np.ones(2) + Three():
    try:
        refused()
    except (TypeError, ValueError) as error:
        print(type(error).__name__)
