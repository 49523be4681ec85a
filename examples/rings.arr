"""Trains a small network to tell three rings apart, with `value_and_grad` on a dict of parameters."""
import numpy as np

rng = np.random.default_rng(0)
labels = np.arange(90) % 3
angles, radii = rng.uniform(0, 2 * np.pi, labels.size), 0.5 + labels + rng.normal(0, 0.15, labels.size)
points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])

network = {
    "hidden": rng.normal(0, 0.7, (2, 12)),
    "bias": rng.normal(0, 1, 12),
    "output": rng.normal(0, 0.3, (12, 3)),
}


def loss(network):
    scores = np.tanh(points @ network["hidden"] + network["bias"]) @ network["output"]
    scores -= scores.max(axis=1, keepdims=True)
    surprise = np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(labels.size), labels]
    return surprise.mean(), np.mean(scores.argmax(axis=1) == labels)


step = value_and_grad(loss, has_aux=True)
velocity = {name: np.zeros_like(weights) for name, weights in network.items()}
for epoch in range(201):
    (value, accuracy), slopes = step(network)
    for name in network:
        velocity[name] = 0.9 * velocity[name] - 0.2 * slopes[name]
        network[name] += velocity[name]
    if epoch % 40 == 0:
        print(f"epoch {epoch:3}: loss {value:.3f}, accuracy {accuracy:.0%}")
