# Enumerations, abstract classes, kinds of number and the methods of object.
import copy
import numbers
from abc import ABC, ABCMeta, abstractmethod
from enum import Enum, IntEnum, auto

import numpy as np


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


class Edge(Enum):
    WALL = auto()
    OPEN = 5
    RING = auto()
    SOLID = 1

    def is_closed(self):
        return self is not Edge.OPEN


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Planet(Enum):
    EARTH = (6.0, 6.4)

    def __init__(self, mass, radius):
        self.ratio = round(mass / radius, 3)


print(Edge, list(Edge), Edge(6), Edge["SOLID"], len(Edge), f"{Edge.OPEN:>12}", Edge.WALL in Edge, list(Edge.__members__))
print(Edge.RING.is_closed(), copy.deepcopy([Edge.WALL])[0] is Edge.WALL, Edge.WALL == 1, Planet.EARTH.ratio, list(reversed(Edge)))
print(Level.HIGH * 3, 1 < Level.HIGH, {1: "a"}[Level.LOW], isinstance(Level.LOW, int), isinstance(Level.LOW, Enum))
print(np.arange(3) == Level.LOW, np.arange(3)[Level.HIGH], "abc"[Level.LOW], f"{Level.HIGH:03d}", list(Enum("Side", "L R")))
print(np.array([Level.LOW, Level.HIGH]), np.full(2, Level.HIGH), np.where(np.arange(2) > 0, Level.LOW, 0), np.arange(2) + Level.LOW)
cells = np.zeros(3, dtype=int)
cells[1] = Level.HIGH
view = cells[:]
cells += Level.LOW
print(view, "%d" % Level.HIGH, range(Level.HIGH), sum(Level), [0] * Level.HIGH)
attempt(lambda: Edge(9), lambda: Edge["x"], lambda: setattr(Edge, "WALL", 2), lambda: setattr(Edge.WALL, "value", 2))
attempt(lambda: Edge.WALL < Edge.OPEN, lambda: Edge.NONE)


class Shape(ABC):
    @property
    @abstractmethod
    def area(self): ...

    @abstractmethod
    def grow(self): ...


class Half(Shape):
    area = 1


class Whole(Half):
    def grow(self):
        return super().grow()

    def __repr__(self):
        return super().__repr__().split(" at ")[0]

    def __str__(self):
        return "a " + super().__str__()

    def __eq__(self, other):
        return super().__eq__(other)

    def __hash__(self):
        return super().__hash__()


class Marked(metaclass=ABCMeta):
    pass


Marked.register(str)
whole = Whole()
attempt(Shape, Half, lambda: whole, lambda: (whole == whole, whole == Whole(), len({whole, whole}), isinstance("", Marked)))
for value in True, 2.5, 1j, np.uint8(1), np.float32(1), np.True_, Level.LOW, "1":
    print([isinstance(value, kind) for kind in (numbers.Integral, numbers.Real, numbers.Number)])
