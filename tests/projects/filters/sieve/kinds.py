import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .base import Filter


class Windowed(Filter):
    def __init__(self, width):
        self.width = width
        self.reset()

    def reset(self):
        self.state = np.zeros(self.width - 1)

    def process(self, block):
        padded = np.concatenate([self.state, block])
        self.state = padded[len(block) :]
        return self.combine(sliding_window_view(padded, self.width))


class Median(Windowed):
    @staticmethod
    def combine(windows):
        return np.median(windows, axis=-1)


class Fir(Windowed):
    def __init__(self, taps):
        super().__init__(len(taps))
        self.taps = taps

    def combine(self, windows):
        return windows @ self.taps[::-1]


class Biquad(Filter):
    def __init__(self, b, a):
        self.b, self.a = np.divide(b, a[0]), np.divide(a, a[0])
        self.reset()

    def reset(self):
        self.state = 0.0, 0.0

    def process(self, block):
        (b0, b1, b2), (_, a1, a2), out = self.b, self.a, np.empty_like(block)
        for i, x in enumerate(block):
            y = out[i] = b0 * x + self.state[0]
            self.state = b1 * x - a1 * y + self.state[1], b2 * x - a2 * y
        return out

    def response(self, frequencies):
        z = np.exp(2j * np.pi * np.asarray(frequencies))
        return np.polyval(self.b, z) / np.polyval(self.a, z)
