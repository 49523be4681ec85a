from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import reduce
from typing import Generic, TypeVar

import numpy as np

State = TypeVar("State")


class Filter(ABC, Generic[State]):
    """It keeps its state between blocks."""

    state: State

    @abstractmethod
    def reset(self): ...

    @abstractmethod
    def process(self, block): ...

    def __call__(self, signal):
        if not isinstance(signal, Iterable):
            signal = [signal]
        return self.process(np.asarray(signal, dtype=float))

    def __or__(self, other):
        return Chain(*(self if isinstance(self, Chain) else [self]), other)

    def __str__(self):
        return self.__class__.__name__.lower()


class Chain(Filter):
    def __init__(self, *stages):
        self._stages = stages

    def __len__(self):
        return len(self._stages)

    def __getitem__(self, index):
        return self._stages[index]

    def __str__(self):
        return " | ".join(map(str, self))

    def reset(self):
        for stage in self:
            stage.reset()

    def process(self, block):
        return reduce(lambda signal, stage: stage(signal), self, block)


def stream(filter):
    """Takes blocks by `send`, and gives each one filtered."""
    block, count = None, 0
    try:
        while True:
            block = yield None if block is None else filter(block)
            count += len(block)
    finally:
        print(f"closed after {count} samples")
