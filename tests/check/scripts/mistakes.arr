"""All in one run."""
import numpy as np
from dataclasses import dataclass

x = np.random.rand(50, 3)
x - x.mean(axis=1)  # ValueError
x.sum(axis=2)  # AxisError
x[0, 1, 2]  # IndexError
x[x.argmax() % 3].reshape(2, 2)  # ValueError
x[x[0] > 0.5]  # IndexError
x[int(x[0, 0])] = np.ones(4)  # ValueError
x & x  # TypeError
counts = np.zeros(3, int)
counts += x[0]  # TypeError
np.linalg.inv(x)  # LinAlgError
np.vstack([x, x.T])  # ValueError
a, b = x.T  # ValueError
np.random.normal(x.mean(0), 1) @ x  # ValueError
grad(lambda w: (x @ w).sum())(np.ones(3)) + np.ones(4)  # ValueError
print(undefined)  # NameError
np.sum(np.load("x.npy"), axs=0)  # TypeError
eval("1")  # NameError
import pandas  # ModuleNotFoundError
pandas.anything(a @ b)
if x > 0:  # ValueError
    pass


class Names(list):  # TypeError
    pass


@dataclass
class Layer:
    weights: np.ndarray

    def __call__(self, inputs):
        return inputs @ self.weights  # ValueError


Layer(np.ones((4, 2)))(x)
Layer()  # TypeError


def batches():
    for start in range(0, 50, 10):
        yield x[start : start + 10]


for batch in batches():
    batch.T @ x  # ValueError

w = np.zeros(3)
while np.linalg.norm(x @ w - 1) > 1e-3:
    w = w - x @ (x @ w)  # ValueError

for row in x:
    if row[0] > 0.5:
        row + np.ones(2)  # ValueError

with open("data.txt") as lines:
    for line in lines:
        x.T + x  # ValueError

try:
    x @ x  # ValueError
except KeyError:
    pass


def never_called(values):
    return scale(values)  # NameError


assert x.shape == (3, 50)  # AssertionError
