# The modules that the calls use, and what does not fit on the line of a call.
import abc, argparse, bisect, builtins, cmath, collections, collections.abc, contextlib, copy, dataclasses, enum
import functools, heapq, itertools, json, math, numbers, operator, os, pathlib, random, sys, typing, warnings

import numpy as np
import scipy


def raised(function, /, *args, **kwargs):
    """The name of the exception that the call raises, or None."""
    try:
        function(*args, **kwargs)
    except TypeError:
        # NumPy has private subclasses of it.
        return "TypeError"
    except BaseException as error:
        return type(error).__name__


def caught(function, /, *args, **kwargs):
    """The exception that the call raises."""
    try:
        function(*args, **kwargs)
    except BaseException as error:
        return error


def within(manager, function):
    with manager as entered:
        return function(entered)


def written(path, text):
    with open(path, "w") as file:
        file.write(text)
    return path


def text_of(path):
    with open(path) as file:
        return file.read()


def printed(function, /, *args, **kwargs):
    with open("printed.txt", "w") as file, contextlib.redirect_stdout(file):
        raised(function, *args, **kwargs)
    return text_of("printed.txt")


def warned(action):
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter("always")
        action()
    return [(entry.category.__name__, str(entry.message)) for entry in log]


def tree(folder):
    """Makes a folder with `a.txt`, `b.csv` and `sub/c.txt` in it."""
    os.makedirs(f"{folder}/sub")
    for name in ("a.txt", "b.csv", "sub/c.txt"):
        written(f"{folder}/{name}", name)
    return folder


def files_in(folder):
    return sorted(os.path.join(root, name) for root, folders, files in os.walk(folder) for name in folders + files)


def rng():
    return np.random.default_rng(7)


def legacy():
    return np.random.RandomState(7)


def reseeded():
    np.random.seed(7)
    return np.random


def ordered(values):
    """Complex values in an order that rounding cannot change."""
    return values[np.lexsort((values.imag.round(6), values.real.round(6)))]


def signed(value):
    """Text, in which the sign of a zero counts."""
    return repr(np.asarray(value).tolist())


def echo(*args, **kwargs):
    """Gives back its arguments."""
    return args, kwargs


def running_total():
    total = 0
    while True:
        try:
            step = yield total
        except ValueError:
            step = -total
        total += step


def logged(log):
    log.append("enter")
    try:
        yield "value"
    finally:
        log.append("exit")


def parser(**options):
    result = argparse.ArgumentParser(prog="fit", description="Fits\n  a curve.", **options)
    result.add_argument("path", help="the table")
    result.add_argument("-d", "--degree", type=int, default=2, help="of the\npolynomial")
    return result


class Shape:
    sides = 0

    def __init__(self, size=1):
        self.size = size

    def name(self):
        return "shape"


class Square(Shape):
    sides = 4

    def name(self):
        return "square " + super().name()


@dataclasses.dataclass(order=True)
class Point:
    x: int
    y: float = 0.5
    tags: list = dataclasses.field(default_factory=list)


@dataclasses.dataclass(frozen=True)
class Scaled:
    size: int
    factor: dataclasses.InitVar[int]
    _: dataclasses.KW_ONLY
    unit: str = "m"

    def __post_init__(self, factor):
        object.__setattr__(self, "size", self.size * factor)


class Colour(enum.Enum):
    RED = enum.auto()
    GREEN = 5
    BLUE = enum.auto()
    LIME = 5


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 3


class Solver(abc.ABC):
    @abc.abstractmethod
    def solve(self): ...


class Sized(metaclass=abc.ABCMeta):
    @abc.abstractproperty
    def size(self): ...


class Newton(Solver):
    def solve(self):
        return 1


@functools.total_ordering
class Version:
    def __init__(self, number):
        self.number = number
        self.reads = 0

    def __eq__(self, other):
        return self.number == other.number

    def __lt__(self, other):
        return self.number < other.number

    @functools.cached_property
    def label(self):
        self.reads += 1
        return f"v{self.number}"


class Gauge:
    @property
    def level(self):
        return getattr(self, "stored", None)

    @level.setter
    def level(self, value):
        self.stored = 2 * value

    @level.deleter
    def level(self):
        self.stored = "deleted"

    @classmethod
    def kind(cls, suffix):
        return cls.__name__ + suffix

    @staticmethod
    def double(x):
        return 2 * x


class Squares(collections.abc.Sequence):
    def __len__(self):
        return 4

    def __getitem__(self, at):
        return [0, 1, 4, 1][at]


class Lengths(collections.abc.Mapping):
    def __len__(self):
        return 2

    def __iter__(self):
        return iter(["a", "bcd"])

    def __getitem__(self, key):
        return {"a": 1, "bcd": 3}[key]


def backed(base, items):
    """An instance of an abstract container, whose required methods act on `items`."""

    class Backed(base):
        def __init__(self, items):
            self.held = items

        __len__ = lambda self: len(self.held)
        __iter__ = lambda self: iter(self.held)
        __contains__ = lambda self, item: item in self.held
        __getitem__ = lambda self, key: self.held[key]
        __setitem__ = lambda self, key, value: operator.setitem(self.held, key, value)
        __delitem__ = lambda self, key: operator.delitem(self.held, key)
        insert = lambda self, at, item: self.held.insert(at, item)
        add = lambda self, item: self.held.add(item)
        discard = lambda self, item: self.held.discard(item)

    return Backed(items)


class Echo(collections.abc.Generator):
    def send(self, value):
        return value

    def throw(self, *error):
        super().throw(*error)


class SetEncoder(json.JSONEncoder):
    def default(self, value):
        return sorted(value) if isinstance(value, set) else super().default(value)


class Pair(typing.NamedTuple):
    first: int
    second: str = "b"


class Options(typing.TypedDict):
    depth: int
