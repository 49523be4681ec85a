"""Calls whose arguments cannot fit, whatever the file holds."""
import math
import numpy as np
import scipy.linalg

data = np.loadtxt("run.txt")


def own(a, b):
    return a + b


def polynomial():
    np.polyfit(data[:, 0], data[:, 1])  # TypeError


def system():
    np.linalg.solve(data)  # TypeError


def scipys():
    scipy.linalg.solve_triangular(data)  # TypeError


def quantile():
    np.percentile(data, axis=0)  # TypeError


def ufunc():
    np.add(data)  # TypeError


def native():
    np.dot(data)  # TypeError


def pythons():
    math.atan2(data)  # TypeError


def constructor():
    np.random.Generator(data, data)  # TypeError


def keyword():
    np.mean(data, axes=0)  # TypeError


def users():
    own(data)  # TypeError


def fitting():
    np.polyfit(*data)
    np.polyfit(data, data, **data)
    np.percentile(data, q=data)
    np.where(data)
    np.arange(data)
    np.clip(data, max=1)
    range(data), max(data), round(data), dict(data)
