"""Correct code that changes things through values that the checker does not know."""
import abc, argparse, enum, json, sys
import numpy as np

yes = len(sys.argv) == 1
hidden = lambda value: value if yes else None
three = np.ones(3)

first, second = [], []
(first if yes else second).append(three)
first[0] + three
np.ones(len(sum([[1], first, [2]], []))) + three
nested = [first]
np.ones(3 * list(map(len, nested))[0]) + three

sizes = np.array([[2], [2]])
sizes[int(yes)][0] = 3
np.ones(sizes[1, 0]) + three

settings = {"size": 2}
settings.update(json.loads(hidden('{"size": 3}')))
np.ones(settings["size"]) + three


class Model:
    fitted = 0

    def __init__(self):
        self.weights = None

    def fit(self):
        self.weights = three
        Model.fitted += 1
        history.append(1)

    def __str__(self):
        return hidden("model")


history = []
model = Model()
f"{model}", str(model)
hidden(model).fit()
model.weights @ three / Model.fitted
history = []
hidden(model).fit()
history[0]

for name in hidden(["size"]):
    setattr(other := Model(), name, 3)
other.size

arguments = argparse.ArgumentParser().parse_args([])
arguments.model = kept = Model()
arguments.model.fit()
kept.weights @ three


def define():
    global late
    late = three


hidden(define)()
late + three


def counter():
    count = 0

    def step(_):
        nonlocal count
        count += 1

    list(map(step, hidden([1, 2, 3])))
    return count


np.ones(counter()) + three


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


class Square(Shape):
    sides = hidden(4)
    area = lambda self: 1


class Edge(enum.Enum):
    WALL = hidden(1)
    OPEN = enum.auto()


setattr(Model, hidden("extra"), 1)
Square().area() + Edge.OPEN.value + Model.extra
table = None


def load():
    global table, columns
    table, columns = np.eye(3), 3


def use():
    import pandas

    return table[:, :columns] @ three
