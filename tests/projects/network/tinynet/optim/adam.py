from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..layers import Parameter


@dataclass(frozen=True, kw_only=True)
class Settings:
    rate: float = 1e-3
    betas: tuple[float, float] = (0.9, 0.999)


class Adam:
    def __init__(self, parameters, **settings):
        self.parameters: list[Parameter] = list(parameters)
        self.settings, self.steps = Settings(**settings), 0
        self._mean, self._square = defaultdict(float), defaultdict(float)

    def step(self):
        self.steps += 1
        first, second = self.settings.betas
        for p in self.parameters:
            self._mean[p] += (1 - first) * (p.grad - self._mean[p])
            self._square[p] += (1 - second) * (p.grad**2 - self._square[p])
            size = np.sqrt(self._square[p] / (1 - second**self.steps)) + 1e-8
            p.value -= self.settings.rate * self._mean[p] / (1 - first**self.steps) / size
