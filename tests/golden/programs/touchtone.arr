"""Synthesise telephone tones, compand and filter them, and decode the number."""
import itertools

import numpy as np
from numpy.fft import irfft, rfft, rfftfreq

RATE = 8000
ROWS, COLUMNS = np.array([697, 770, 852, 941]), np.array([1209, 1336, 1477])
KEYS = "123456789*0#"


def tone(key, seconds=0.4):
    row, column = divmod(KEYS.index(key), 3)
    t = np.linspace(0, seconds, int(RATE * seconds), endpoint=False)
    wave = np.sin(2 * np.pi * np.outer([ROWS[row], COLUMNS[column]], t)).mean(0)
    wave *= np.interp(t, [0, 0.01, seconds - 0.01, seconds], [0, 0.8, 0.8, 0])
    return np.pad(wave, (0, 2400))


def decibels(signal, noise):
    return 10 * np.log10(np.square(signal).sum() / np.square(noise).sum())


def compand(x, mu=255):
    code = np.rint(127 * np.sign(x) * np.log1p(mu * np.abs(x)) / np.log1p(mu)).astype("i1")
    return np.copysign(np.expm1(np.abs(code / 127) * np.log1p(mu)) / mu, code)


clean = np.concatenate([tone(key) for key in "0118999#88199*"])
noisy = clean + np.random.default_rng(1).normal(0, 0.03, clean.size)
(noisy.clip(-1, 1) * 32767).astype("<i2").tofile("call.pcm")
pcm = np.fromfile("call.pcm", dtype=np.int16)
print(repr(pcm), pcm.nbytes, pcm[:3].view(np.uint8))
signal = pcm / np.float32(32768)
print(signal.dtype, f"companding: {decibels(signal, compand(signal) - signal):.1f} dB")

n = np.arange(-32, 33)
taps = (0.4 * np.sinc(0.4 * n) - 0.125 * np.sinc(0.125 * n)) * np.kaiser(n.size, 5)
size = 1 << (signal.size + 64).bit_length()
filtered = irfft(rfft(signal, size) * rfft(taps, n=size))[32 : 32 + signal.size]
print(np.allclose(filtered[:3000], np.convolve(signal[:4000], taps, "same")[:3000], atol=1e-5))
print(f"before {decibels(clean, signal - clean):.1f} dB, after {decibels(clean, filtered - clean):.1f} dB")

frames = filtered.reshape(-1, 400) * np.hanning(400)
spectrum = np.abs(rfft(frames, axis=1))
bins = np.abs(rfftfreq(400, d=1 / RATE)[:, np.newaxis] - np.r_[ROWS, COLUMNS]).argmin(axis=0)
low, high = np.hsplit(spectrum.take(bins, axis=1), [4])
keys = np.where(low.max(1) > 10, 3 * low.argmax(1) + high.argmax(1), -1)
print("dialled", "".join(KEYS[k] for k, _ in itertools.groupby(keys) if k >= 0))
for count, edge in zip(*np.histogram(signal, bins=5, range=(-1, 1))):
    print(f"{edge:+.1f} {'#' * (count // 2000):<25}{count:>6}")
