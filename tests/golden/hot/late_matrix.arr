# A function that became native code before any matrix existed still gives a matrix for one.
import numpy as np


def mirrored(a):
    return np.fliplr(a)


def many(a):
    for _ in range(20_000):
        result = mirrored(a), np.flipud(a)
    return result


print(*many(np.eye(2)), *map(repr, many(np.matrix([[1, 2], [4, 3]]))), sep="\n")
