"""Trains a small neural network to tell three interleaved spirals apart, and draws what it learned."""
import numpy as np

rng = np.random.default_rng(0)


class Layer:
    def __init__(self, inputs, outputs):
        self.weights = rng.normal(size=(inputs, outputs)) / np.sqrt(inputs)
        self.bias = np.zeros(outputs)

    def __call__(self, x):
        self.x = x
        return x @ self.weights + self.bias

    def learn(self, slope, rate):
        """Takes a step down `slope`, the loss's gradient in the output. Returns that in the input."""
        passed_back = slope @ self.weights.T
        self.weights -= rate * self.x.T @ slope
        self.bias -= rate * slope.sum(axis=0)
        return passed_back


def predict(points):
    scores = last(np.tanh(first(points)))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


labels, radius = np.repeat(np.arange(3), 80), np.tile(np.linspace(0.1, 1, 80), 3)
angle = 4 * radius + 2 * np.pi * labels / 3 + rng.normal(0, 0.15, labels.size)
points = 3 * radius[:, None] * np.stack([np.cos(angle), np.sin(angle)], axis=1)

first, last = Layer(2, 24), Layer(24, 3)
for step in range(601):
    chances = predict(points)
    if step % 200 == 0:
        loss = -np.log(chances[np.arange(labels.size), labels]).mean()
        print(f"step {step:3}: loss {loss:.3f}, {(chances.argmax(axis=1) == labels).mean():.0%} right")
    slope = last.learn((chances - np.eye(3)[labels]) / labels.size, rate=0.5)
    first.learn(slope * (1 - last.x**2), rate=0.5)

y, x = np.mgrid[3:-3:17j, -3:3:48j]
for row in predict(np.column_stack([x.ravel(), y.ravel()])).argmax(axis=1).reshape(x.shape):
    print("".join(".+#"[label] for label in row))
