from collections import namedtuple
from dataclasses import InitVar, dataclass, field

import numpy as np

Belief = namedtuple("Belief", "mean covariance")


@dataclass(slots=True)
class Kalman:
    motion: np.ndarray
    sensor: np.ndarray
    noise: float
    doubt: InitVar[float] = 100.0
    belief: Belief = field(init=False)

    def __post_init__(self, doubt):
        size = len(self.motion)
        self.belief = Belief(np.zeros(size), doubt * np.eye(size))

    @classmethod
    def constant_velocity(cls, **options):
        return cls(np.array([[1.0, 1.0], [0.0, 1.0]]), np.array([1.0, 0.0]), **options)

    def follow(self, readings):
        for reading in readings:
            mean, covariance = self.motion @ self.belief.mean, self.motion @ self.belief.covariance @ self.motion.T
            gain = covariance @ self.sensor / (self.sensor @ covariance @ self.sensor + self.noise)
            mean += gain * (reading - self.sensor @ mean)
            self.belief = Belief(mean, covariance - np.outer(gain, self.sensor @ covariance))
            yield self.belief
