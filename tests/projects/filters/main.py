"""Cleans a noisy tone in blocks, and tracks a moving point."""

import random
import warnings
from contextlib import closing, redirect_stdout

import numpy as np
from sieve import Band, Biquad, Fir, Median, design, stream
from sieve.tracking import Kalman


def clean_tone():
    random.seed(4)
    t = np.arange(128) / 128
    noisy = np.sin(2 * np.pi * 3 * t) + [random.gauss(0, 0.3) for _ in t]
    noisy[random.sample(range(128), 4)] = 6
    chain = Median(3) | Fir(design.windowed_sinc(15, 0.1)) | Biquad(*design.biquad(Band.LOW, 0.15))
    print(chain, len(chain), isinstance(chain[1], Fir))
    whole = chain(noisy)
    chain.reset()
    with closing(stream(chain)) as pipe:
        next(pipe)
        pieces = [pipe.send(block) for block in np.array_split(noisy, 5)]
    print(np.allclose(whole, np.concatenate(pieces)), np.abs(np.fft.rfft(whole)).argmax(), whole[::32].round(4))
    for band in Band:
        print(f"{band.name:<4} {band:d}", np.abs(Biquad(*design.biquad(band, 0.15)).response([0, 0.15, 0.5])).round(3))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        print(len(design.windowed_sinc(8, 0.2)), caught[0].category.__name__, caught[0].message)
    design.windowed_sinc(15, 0.1)
    print(design.windowed_sinc.cache_info())


def track_point():
    readings = 2.0 * np.arange(20) + np.random.RandomState(0).normal(0, 1, 20)
    *_, last = Kalman.constant_velocity(noise=1.0).follow(readings)
    with open("track.txt", "w") as log, redirect_stdout(log):
        print(*last.mean.round(4), np.trace(last.covariance).round(4))
    print(last._fields, np.loadtxt("track.txt"))


if __name__ == "__main__":
    clean_tone()
    track_point()
