# Dataclasses: options, inheritance, freezing and conversion.
import copy
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import ClassVar


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


@dataclass(frozen=True, order=True)
class Grid:
    cells: int
    width: float = 1.0
    step: float = field(init=False, compare=False)
    made: ClassVar[int] = 0

    def __post_init__(self):
        object.__setattr__(self, "step", self.width / self.cells)


@dataclass
class Run:
    grid: Grid
    scale: InitVar[int] = 1
    _: KW_ONLY
    tags: list = field(default_factory=list)

    def __post_init__(self, scale):
        self.tags.append(scale)


@dataclass(slots=True)
class Cell:
    mass: float = 2.0


def mutable_default():
    @dataclass
    class Bad:
        items: list = []


grid, run = Grid(4), Run(Grid(2, 3.0), 5, tags=["a"])
print(grid, run, asdict(run), astuple(run), replace(grid, width=2), [each.name for each in fields(run)])
print(grid < Grid(5), grid == Grid(4), len({grid, Grid(4)}), copy.deepcopy(run) == run, Cell(), Grid.width)
attempt(lambda: setattr(grid, "cells", 1), lambda: delattr(grid, "cells"), Grid, lambda: Grid(1, 2, 3))
attempt(lambda: Grid(1, cells=2), lambda: hash(run), lambda: replace(grid, step=1), mutable_default)
attempt(lambda: setattr(Cell(), "other", 1), lambda: grid < 3, lambda: asdict(Grid))
