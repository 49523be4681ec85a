from typing import NamedTuple

import numpy as np


class Dataset(NamedTuple):
    x: np.ndarray
    y: np.ndarray

    def split(self, share):
        cut = int(share * len(self.y))
        return Dataset(self.x[:cut], self.y[:cut]), Dataset(self.x[cut:], self.y[cut:])


def make_rings(count, rng):
    y, angle = rng.integers(2, size=count), rng.uniform(0, 2 * np.pi, count)
    radius = 0.5 + y + rng.normal(0, 0.15, count)
    return Dataset(radius[:, None] * np.c_[np.cos(angle), np.sin(angle)], y)


def batches(data, size, rng):
    order = rng.permutation(len(data.y))
    for start in range(0, len(order), size):
        yield tuple(part[order[start : start + size]] for part in data)
