from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np


@dataclass(eq=False)
class Parameter:
    name: str
    value: np.ndarray
    grad: np.ndarray = field(init=False, repr=False)

    def __post_init__(self):
        self.grad = np.zeros_like(self.value)


class Layer(ABC):
    training = True

    @abstractmethod
    def forward(self, x): ...

    @abstractmethod
    def backward(self, grad): ...

    def parameters(self) -> Iterator[Parameter]:
        yield from (value for value in vars(self).values() if isinstance(value, Parameter))

    def __call__(self, x):
        return self.forward(x)

    def __repr__(self):
        return type(self).__name__


class Dense(Layer):
    def __init__(self, inputs, outputs, rng):
        self.weight = Parameter("weight", rng.normal(0, inputs**-0.5, (inputs, outputs)))
        self.bias = Parameter("bias", np.zeros(outputs))

    def forward(self, x):
        self._x = x
        return x @ self.weight.value + self.bias.value

    def backward(self, grad):
        self.weight.grad, self.bias.grad = self._x.T @ grad, grad.sum(axis=0)
        return grad @ self.weight.value.T

    def __repr__(self):
        return f"{super().__repr__()}{self.weight.value.shape}"


class Elementwise(Layer):
    def __init__(self, function, slope):
        self.function, self.slope = function, slope

    def forward(self, x):
        self._y = self.function(x)
        return self._y

    def backward(self, grad):
        return grad * self.slope(self._y)


class Activation(Enum):
    RELU = auto()
    TANH = auto()

    def layer(self):
        if self is Activation.RELU:
            return Elementwise(lambda x: np.maximum(x, 0), lambda y: y > 0)
        return Elementwise(np.tanh, lambda y: 1 - y**2)


class Dropout(Layer):
    def __init__(self, share, rng):
        self.share, self.rng = share, rng

    def forward(self, x):
        self._mask = (self.rng.random(x.shape) >= self.share) / (1 - self.share) if self.training else 1
        return x * self._mask

    def backward(self, grad):
        return grad * self._mask


class Sequential(Layer):
    def __init__(self, *layers):
        self.layers = list(layers)

    def __len__(self):
        return len(self.layers)

    def __repr__(self):
        return " -> ".join(map(repr, self.layers))

    def forward(self, x):
        for layer in self.layers:
            x = layer(x)
        return x

    def backward(self, grad):
        for layer in reversed(self.layers):
            grad = layer.backward(grad)
        return grad

    def parameters(self):
        for layer in self.layers:
            yield from layer.parameters()

    def state(self):
        return {f"{p.name}{i // 2}": p.value for i, p in enumerate(self.parameters())}

    @contextmanager
    def evaluating(self):
        for layer in self.layers:
            layer.training = False
        try:
            yield self
        finally:
            for layer in self.layers:
                del layer.training
