import abc
import collections.abc
import copy
import os
import sys
from dataclasses import KW_ONLY, InitVar, dataclass, field
from pathlib import Path
from typing import Callable, Generic, Iterable, List, Mapping, Optional, Protocol, Sequence, TypedDict, TypeVar, Union

T = TypeVar("T")


def failure(action):
    try:
        return action()
    except Exception as error:
        return type(error).__name__


class Box(Generic[T]):
    def __init__(self, item):
        self.item = item


class Pair(Sequence[int]):
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return (4, 5)[index]


class Ones(collections.abc.Iterator[int]):
    def __next__(self):
        return 1


class Shape(Protocol):
    def area(self): ...


class Square(Shape):
    def area(self):
        return 4


class Options(TypedDict):
    rate: float


class Old(abc.ABC):
    @abc.abstractproperty
    def size(self): ...


print(Box[int](3).item, list(Pair()), next(iter(Ones())), Square().area(), Options(rate=0.5), failure(Old))
for kind in Iterable, List, Mapping, Sequence, Callable, Union[int, str], Optional[list], List[int], Shape:
    print([failure(lambda: isinstance(value, kind)) for value in ([], {}, "a", len, None)])


@dataclass
class Odd:
    self: int
    scale: InitVar[int] = 2
    items: list = field(default_factory=list)
    seen: set = field(init=False, default_factory=set)
    _: KW_ONLY
    object: str = "o"

    def __post_init__(self, scale):
        self.self *= scale


print(Odd(1), Odd(self=2, scale=3, items=None, object="p"), Odd(1).items is Odd(1).items)
print(failure(Odd), failure(lambda: Odd(1, 2, [], "p")), failure(lambda: Odd(1, seen=2)))


class Cached:
    def __init__(self):
        self.data, self.cache = [1], "full"

    def __getstate__(self):
        return {"data": self.data}


class Rebuilt(Cached):
    def __setstate__(self, state):
        self.data, self.cache = state["data"], "empty"


for original in Cached(), Rebuilt():
    print([(vars(twin), twin.data is original.data) for twin in (copy.copy(original), copy.deepcopy(original))])

os.makedirs("top/a/b")
Path("top/a/f.txt").write_text("")
print(list(os.walk("top")), [row[0] for row in os.walk("top", False)], list(os.walk("nowhere")))
print(os.path.relpath("top/a", "top/c/d"), os.path.relpath("."), Path("a/b").is_relative_to("a"))
print(sys.version_info >= (3, 8), sys.version_info.major, sys.version_info[:2])
