import copy
import csv
import io
import json
from abc import ABC, abstractmethod
from collections import OrderedDict, namedtuple
from collections.abc import Iterable, Sized
from dataclasses import dataclass, fields
from enum import Enum, IntEnum, StrEnum, auto
from typing import Generic, NamedTuple, Protocol, TypeVar


def attempt(action):
    try:
        return action()
    except (TypeError, AttributeError, ValueError) as error:
        return type(error).__name__


def names(classes):
    return [kind.__name__ for kind in classes]


print("a diamond")


class Base:
    scale = 1

    def cost(self, x):
        return x

    @classmethod
    def label(cls):
        return cls.__name__


class Left(Base):
    def cost(self, x):
        return super().cost(x) + 1

    @classmethod
    def label(cls):
        return "left " + super().label()


class Right(Base):
    scale = 2

    def cost(self, x):
        return super().cost(x) * 10

    def __len__(self):
        return 3


class Both(Left, Right):
    pass


def total(models):
    result = 0
    for step in range(300):
        for model in models:
            result += model.cost(step) * model.scale
    return result


models = [Left(), Both(), Right()]
print(total(models), names(Both.mro()), Both.label(), len(Both()), names(Base.__subclasses__()), super(Left, Both()).cost(1))
Right.cost = lambda self, x: -x
Right.__len__ = lambda self: 4
del Right.scale
print(total(models), len(Both()))


def derive(*bases):
    class Derived(*bases):
        pass

    return names(Derived.__mro__)


for bases in (Base, Left), (Left, Left), (object, Left), (Right, Left, Base), (ValueError, OrderedDict), (ABC, Enum):
    print(attempt(lambda: derive(*bases)))
top = Base
for _ in range(40):

    class One(top): ...
    class Other(top): ...
    class top(One, Other): ...


Base.scale = 7
print(top().scale, len(top.__mro__))

print("exceptions")


class Described:
    def describe(self):
        return f"<{self}>"


class ParseError(Exception): ...
class BadNumber(ParseError, ValueError, Described): ...
class Missing(KeyError, AttributeError): ...


for kind in ParseError, ValueError, (OSError, BadNumber):
    try:
        raise BadNumber("1e")
    except kind as error:
        print(error.describe(), error.args, end=" ")
print(names(BadNumber.__mro__), names(Missing.__mro__), Missing("k"), issubclass(Missing, LookupError))

print("abstract and generic")
T = TypeVar("T")


class Solver(ABC, Generic[T]):
    @abstractmethod
    def step(self): ...

    @abstractmethod
    def reset(self): ...


class Steps:
    def step(self):
        return "stepped"


class Named(Protocol):
    def name(self):
        return "named"


class Half(Steps, Solver[int]): ...


class Whole(Half, Named, Sized, Iterable):
    reset = __len__ = __iter__ = lambda self: 0


print(attempt(Half), sorted(Half.__abstractmethods__), Whole().step(), Whole().name(), isinstance(Whole(), Solver))

print("records")


@dataclass
class Position:
    x: float = 0.0


@dataclass
class Mass:
    m: float = 1.0


@dataclass
class Particle(Position, Mass, Steps):
    tag: str = "p"


class Pair(NamedTuple, Generic[T]):
    left: T
    right: T


class Unit(namedtuple("Unit", "x y"), Steps):
    def __new__(cls, x, y):
        return super().__new__(cls, x / (x + y), y / (x + y))


class Ordered(Steps, OrderedDict): ...


print(Particle(2, 3), [item.name for item in fields(Particle)], Particle.__match_args__, Pair(1, 2), Pair.__match_args__)
print(Unit(1, 3), Unit(1, 1).step(), Ordered(a=1), Ordered().step())

print("enumerations")


class Mode(str, Enum):
    FAST = "fast"
    EXACT = "exact"

    def describe(self):
        return self.title() + "!"


class Level(int, Enum):
    LOW = 1


class Shape(StrEnum):
    ROUND = auto()


class Planet(Steps, Enum):
    EARTH = 3, "blue"

    def __new__(cls, number, colour):
        member = object.__new__(cls)
        member._value_, member.colour = number, colour
        return member


print(Mode.FAST, f"{Mode.FAST:>10}", "%s" % Mode.FAST, repr(Mode("exact")), Mode.FAST.describe(), names(Mode.__mro__))
print({"fast": 1}[Mode.FAST], {Mode.FAST: 1}["fast"], "fast" == Mode.FAST != "slow", Mode.FAST in ("fast",), Mode.FAST < "g")
print(Mode.FAST[1:], "as" in Mode.FAST, Mode.FAST in "breakfast", Mode.FAST * 2, "fasten".startswith(Mode.FAST), list(Mode.FAST))
print("+".join(Mode), json.dumps({Mode.FAST: [Mode.EXACT]}), max(Mode), copy.deepcopy(Mode.FAST) is Mode.FAST, bool(Mode.FAST))
print(Level.LOW, Level.LOW + 1, Shape.ROUND, repr(Shape("round")), names(IntEnum.__mro__)[:2], attempt(lambda: Mode("slow")))
print(Planet(3), Planet.EARTH.colour, Planet.EARTH.step(), Enum("Axis", {"X": "x"}, type=str).X == "x")


class Grade(str, Enum):
    GOOD = "good"


written = io.StringIO()
csv.writer(written).writerow([Grade.GOOD, 1])
print(repr(written.getvalue()))
