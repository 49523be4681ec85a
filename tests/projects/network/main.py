"""Trains a small classifier on two noisy rings, and restores its best weights."""

import copy

import numpy as np
import tinynet as nn
from tinynet.data import batches, make_rings
from tinynet.optim import Adam


def main():
    rng = np.random.default_rng(3)
    train, test = make_rings(120, rng).split(0.75)
    model = nn.Sequential(nn.Dense(2, 12, rng), nn.Activation.TANH.layer(), nn.Dropout(0.1, rng), nn.Dense(12, 2, rng))
    print(model, len(model), sum(p.value.size for p in model.parameters()))
    optimizer = Adam(model.parameters(), rate=0.05)
    best, best_loss = None, np.inf
    for epoch in range(12):
        for x, y in batches(train, 30, rng):
            _, gradient = nn.cross_entropy(model(x), y)
            model.backward(gradient)
            optimizer.step()
        with model.evaluating():
            loss, _ = nn.cross_entropy(model(test.x), test.y)
        if loss < best_loss:
            best, best_loss = copy.deepcopy(model), loss
        if epoch % 3 == 0:
            print(f"epoch {epoch:2d}  loss {loss:.4f}")

    np.savez("weights.npz", **best.state())
    with np.load("weights.npz") as saved, best.evaluating():
        print({name: saved[name].shape for name in sorted(saved.files)})
        print(f"accuracy {np.mean(best(test.x).argmax(axis=1) == test.y):.1%}")
    print(optimizer.settings, [kind.name for kind in nn.Activation])
    try:
        nn.Layer()
    except TypeError as error:
        print(type(error).__name__)


if __name__ == "__main__":
    main()
