"""Coefficients. Frequencies are in cycles a sample."""

import math
import warnings
from enum import IntEnum
from functools import lru_cache

import numpy as np


class Band(IntEnum):
    LOW = -1
    HIGH = 1


class DesignWarning(UserWarning):
    pass


@lru_cache(maxsize=8)
def windowed_sinc(count, cutoff):
    if count % 2 == 0:
        warnings.warn(f"using {count + 1} taps, for a whole delay", DesignWarning, stacklevel=2)
        count += 1
    taps = np.sinc(2 * cutoff * (np.arange(count) - count // 2)) * np.hamming(count)
    return taps / taps.sum()


def biquad(band, cutoff, quality=0.5**0.5):
    cos, damping = math.cos(math.tau * cutoff), math.sin(math.tau * cutoff) / (2 * quality)
    return (1 + band * cos) * np.array([0.5, -band, 0.5]), [1 + damping, -2 * cos, 1 - damping]
