import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np


def attempt(action):
    try:
        return action()
    except (TypeError, AttributeError, RecursionError) as error:
        return type(error).__name__


print("reading")


class Lazy:
    def __init__(self):
        self.asked = 0

    @property
    def odd(self):
        if self.asked % 2:
            raise AttributeError("odd")
        return 100

    def __getattr__(self, name):
        self.asked += 1
        if name == "kept":
            self.kept = 5
        return len(name) if name != "twice" else lambda x: 2 * x


def read_all():
    total = 0
    for step in range(400):
        lazy = Lazy()
        lazy.asked = step % 3
        total += lazy.odd + lazy.kept + lazy.kept + lazy.twice(step) + lazy.other + lazy.asked
    return total


class Strict:
    __slots__ = ("x",)

    def __getattr__(self, name):
        return object.__getattribute__(self, "x") if name == "alias" else 0 if name == "x" else self.missing


print(read_all(), hasattr(Lazy(), "anything"), attempt(lambda: Lazy.anything), attempt(lambda: len(Lazy())))
print(Strict().x, attempt(lambda: Strict().alias), attempt(lambda: Strict().endless), getattr(Strict(), "alias", None))

print("writing")


class Clamped:
    def __init__(self, x):
        self.x = x

    def __setattr__(self, name, value):
        self.__dict__[name] = min(value, 10)

    def __delattr__(self, name):
        print("deleting", name)
        super().__delattr__(name)


class Plain:
    def __init__(self, x):
        self.x = x


def write_all(kind):
    total = 0
    for step in range(300):
        box = kind(step)
        box.x += 1
        total += box.x
    return total


print(write_all(Clamped), write_all(Plain))
Plain.__setattr__ = lambda self, name, value: object.__setattr__(self, name, -value)
print(write_all(Plain), vars(copy.copy(Plain(3))))
box = Clamped(50)
del box.x
print(vars(box), attempt(lambda: delattr(box, "x")))

print("making")


class Single:
    only = None

    def __new__(cls, *args):
        if cls.only is None:
            cls.only = super().__new__(cls)
        return cls.only

    def __init__(self, value=0):
        self.value = value


class Shape(ABC):
    def __new__(cls, sides):
        return object.__new__(Triangle if sides == 3 else cls)

    @abstractmethod
    def area(self): ...


class Triangle(Shape):
    def __init__(self, sides):
        self.sides = sides

    def area(self):
        return 0.5


class Coded(Exception):
    def __new__(cls, code):
        return super().__new__(cls, f"code {code}")


class Careless:
    def __new__(cls, x):
        return super().__new__(cls, x)


print(Single(1) is Single(2), Single.only.value, copy.copy(Single.only) is Single.only, vars(Shape(3)), attempt(lambda: Shape(4)))
print(vars(Triangle.__new__(Triangle, 3)), vars(Clamped.__new__(Clamped)), type(Coded(2)).__name__, attempt(lambda: Careless(1)))
print(attempt(lambda: object.__new__(int)), attempt(lambda: object.__new__(3)))

print("deriving")


class Plugin:
    def __init_subclass__(cls, /, order=0, **rest):
        super().__init_subclass__(**rest)
        print("plugin", cls.__name__, order)


class Logged:
    @classmethod
    def __init_subclass__(cls, level="info", **rest):
        super().__init_subclass__(**rest)
        cls.level = level


@dataclass
class Export(Plugin, Logged, order=2, level="debug"):
    path: str


def derive(base):
    class Wrong(base, colour="red"): ...


print(Export("a"), Export.level, attempt(lambda: derive(Export)), attempt(lambda: derive(Lazy)))

print("as an array")


class Samples:
    def __array__(self, dtype=None, copy=None):
        return np.array([1.0, 4.0], dtype)


samples, target = Samples(), np.zeros(2)
target += samples
print(np.ones(2) * samples, samples - np.ones(2), np.float64(2) * samples, np.ones(2) < samples, np.eye(2) @ samples, target)
print(np.sqrt(samples), np.mean(samples), np.concatenate([samples, samples]), np.asarray(samples, int), np.shape(samples))
print(np.diff(samples), np.linalg.norm(samples).round(3), np.where([True, False], samples, 0), attempt(lambda: samples + 1))
