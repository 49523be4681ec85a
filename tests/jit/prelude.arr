import heapq
import math
import random
from collections import defaultdict, deque

import numpy as np

np.seterr(all="ignore")
shared = 0


class Vector:
    def __init__(self, x, y=0.5):
        self.x, self.y = x, y

    def __add__(self, other):
        if not hasattr(other, "x"):
            return NotImplemented
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor) if factor != 3 else NotImplemented

    def __rmul__(self, factor):
        return self * factor

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __getitem__(self, place):
        return (self.x, self.y)[place]

    @property
    def area(self):
        return self.x * self.y

    def size(self):
        return abs(self.x) + abs(self.y)

    def nudge(self, by):
        self.x = self.x * 0.5 + by
        return self


class Body:
    def __init__(self, place, rest):
        self.place, self.rest, self.count, self.mass, self.label = place, rest, 0, 1.5, "b"


def lerp(a, b, share=0.25):
    return a + (b - a) * share


def ordered(a, b):
    if a < b:
        return a, b
    return b, a


def turned(v):
    return np.array([v[1], -v[0], v[2] * 0.5])


def bump(v, by):
    global shared
    shared += 1
    v[0] += by
    return v


def halvings(n):
    count = 0
    while n > 1 and count < 9:
        n //= 2
        count += 1
    return count


def descend(depth, x):
    return x if depth <= 0 else descend(depth - 1, x + depth) - descend(depth - 2, 1)


def chain(link):
    count = 0
    while link:
        count, link = count + 1, link.rest
    return count


def guarded(a, b):
    try:
        return a / b
    except ZeroDivisionError:
        return -1.0


def upto(n):
    for i in range(n):
        yield i * 0.5


def shown(x):
    if isinstance(x, np.ndarray):
        return f"{x.dtype} {x.shape} {x.strides} {x.base is None} {x.tolist()}"
    if isinstance(x, (list, tuple, deque)):
        return f"{type(x).__name__}({', '.join(shown(item) for item in x)})"
    if isinstance(x, (Vector, Body)):
        return shown(list(vars(x).items()))
    return "function" if callable(x) else repr(x)
