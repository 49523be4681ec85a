"""Loops of which native code must cover every operation."""
import math
import random
import numpy as np

def numbers(n):
    total, x, z = 0, 0.5, 0j
    for i in range(1, n):
        total += (i * i // 3 % 7) << 2 ^ -i
        x = max(0, min(x * 1.5 - i / 7, 3.0)) + math.sqrt(i) * math.sin(x) + abs(x) ** 2 % 3
        z = z * z / (2 + 1j) + complex(0.1, 0.2) if abs(z) < 2 else 0j
    return total, x, z
numbers(50)

def scalars(values):
    total = values[0]
    for i, value in enumerate(values):
        total = np.maximum(total + value * value, value) - abs(value)
        values[i] = total
scalars(np.ones(50, np.float16))

def containers(n):
    rows, counts, seen, found = [[1.0, 2.0, 3.0, 4.0] for _ in range(4)], {}, set(), []
    for i in range(n):
        rows[i % 4][-1] += rows[1][i % 3]
        counts[i % 5] = counts.get(i % 5, 0) + 1
        if i % 9 not in seen:
            seen.add(i % 9)
        low, high = divmod(i, 4)
        found.append((low, high))
        if "abc"[i % 3] == "a":
            found.pop()
containers(50)

class Point:
    def __init__(self, x, y=0.0):
        self.x, self.y = x, y
    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)
    def __rmul__(self, factor):
        return Point(factor * self.x, factor * self.y)
    def __neg__(self):
        return Point(-self.x, -self.y)
    @property
    def area(self):
        return self.x * self.y
    def length(self):
        return math.hypot(self.x, self.y)
here = Point(0.0)
for i in range(50):
    here += Point(1.0, y=0.5)
    here.x -= here.length() / 9 + (-(0.001 * here)).area

def closures(n):
    calls = 0
    def fib(n):
        nonlocal calls
        calls += 1
        return n if n < 2 else fib(n - 1) + fib(n - 2)
    return fib(n)
closures(12)

def draws(rng, n):
    total = 0.0
    for _ in range(n):
        total += rng.normal(1.0, 2.0) + np.random.rand() + random.uniform(0, 1)
        total += rng.integers(6) + random.randint(1, 6) + random.randrange(6) + np.random.randint(6)
draws(np.random.default_rng(1), 50)

def slices(a, x):
    for i in range(1, len(a)):
        x[i] -= a[i, :i] @ x[:i] / 100
        a[i, i:] -= 0.5 * a[i - 1, i:]
        a[:i, i] = np.sum(x[:i] ** 2) + x[i - 1 : i + 1].mean()
slices(np.ones((40, 40)), np.ones(40))

def vectors(places, turn):
    force = np.zeros(3)
    for a, b in zip(places, places[::-1]):
        gap = a - b + np.array([0.0, 1.0, a[0]])
        force += turn @ np.cross(gap, a) / np.linalg.norm(gap) ** 3
vectors(np.ones((50, 3)), np.eye(3))

def sums(xs):
    return sum(x * y for x, y in zip(xs, xs)), [x + 1 for x in xs if x]
total, shifted = sums([1.5] * 50)
largest, has_zero = max(x * 2 for x in shifted), any(x == 0 for x in shifted)

def guarded(n):
    total = 0
    for i in range(1, n):
        try:
            total += 1 / i
        except ZeroDivisionError:
            pass
guarded(50)
