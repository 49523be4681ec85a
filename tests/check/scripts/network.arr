"""A network whose data is not known."""
import numpy as np
from dataclasses import dataclass, field
from abc import ABC, abstractmethod

@dataclass
class Config:
    hidden: list = field(default_factory=lambda: [32, 16])
    lr: float = 0.05
    epochs: int = 6
    batch: int = 25

class Layer(ABC):
    @abstractmethod
    def forward(self, x): ...
    def params(self):
        return []

class Dense(Layer):
    def __init__(self, n_in, n_out, rng):
        self.W = rng.normal(0, np.sqrt(2 / n_in), (n_in, n_out))
        self.b = np.zeros(n_out)
        self.x = None
    def forward(self, x):
        self.x = x
        return x @ self.W + self.b
    def backward(self, g):
        self.dW = self.x.T @ g
        self.db = g.sum(axis=0)
        return g @ self.W.T
    def params(self):
        return [(self.W, self.dW), (self.b, self.db)]

class Relu(Layer):
    def forward(self, x):
        self.mask = x > 0
        return x * self.mask
    def backward(self, g):
        return g * self.mask

def batches(X, y, size, rng):
    order = rng.permutation(len(X))
    for start in range(0, len(X), size):
        pick = order[start:start + size]
        yield X[pick], y[pick]

def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

def main():
    cfg, rng = Config(), np.random.default_rng()
    X = rng.normal(size=(200, 5))
    y = (X[:, 0] > 0).astype(int) + (X[:, 1] > 0)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    sizes = [5, *cfg.hidden, 3]
    layers = []
    for a, b in zip(sizes, sizes[1:]):
        layers += [Dense(a, b, rng), Relu()]
    layers.pop()
    history, best, patience = [], np.inf, 0
    for epoch in range(cfg.epochs):
        total = 0.0
        for xb, yb in batches(X, y, cfg.batch, rng):
            out = xb
            for layer in layers:
                out = layer.forward(out)
            p = softmax(out)
            total += -np.log(p[np.arange(len(yb)), yb]).mean()
            g = (p - np.eye(3)[yb]) / len(yb)
            for layer in reversed(layers):
                g = layer.backward(g)
            for layer in layers:
                for w, dw in layer.params():
                    w -= cfg.lr * dw
        history.append(total)
        if total < best - 1e-4:
            best, patience = total, 0
        else:
            patience += 1
            if patience > 3:
                break
    out = X
    for layer in layers:
        out = layer.forward(out)
    print(f"{(out.argmax(axis=1) == y).mean():.2f}", np.diff(history).shape)

if __name__ == "__main__":
    main()
