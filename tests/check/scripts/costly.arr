"""A statement that takes too much work does not hide the ones after it."""
import numpy as np


class Particle:
    def __init__(self):
        self.x, self.v = np.random.rand(2), np.zeros(2)


def run():
    for _ in range(12):
        for _ in range(12):
            for particle in particles:
                if particle.x[0] > 0.5:
                    particle.v = -particle.v
    finish()


def finish():
    global summary
    summary = results.append(1)


particles, results = [Particle() for _ in range(2000)], []
for _ in range(12):
    run()
print(summary, results[0])
np.ones(2) + np.ones(3)  # ValueError
print(sumary)  # NameError
