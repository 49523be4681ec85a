from functools import cached_property

import numpy as np


class System:
    def __init__(self, bodies):
        self.mass, self.position, self.velocity = (
            np.array([getattr(body, name) for body in bodies], dtype=float) for name in ("mass", "position", "velocity")
        )

    @cached_property
    def pairs(self):
        return np.triu_indices(len(self.mass), 1)

    def acceleration(self):
        apart = self.position[None] - self.position[:, None]
        distance = np.linalg.norm(apart, axis=-1)
        np.fill_diagonal(distance, np.inf)
        return np.einsum("j,ijk->ik", self.mass, apart / distance[..., None] ** 3)

    @property
    def energy(self):
        i, j = self.pairs
        potential = self.mass[i] * self.mass[j] / np.linalg.norm(self.position[i] - self.position[j], axis=1)
        return 0.5 * self.mass @ (self.velocity**2).sum(axis=1) - potential.sum()
