"""Diffraction by a telescope's pupil, ray matrices, and a mirror coating."""
from functools import reduce

import numpy as np

N = 272
y, x = np.ogrid[-4:4:N * 1j, -4:4:N * 1j]
rho, theta = np.hypot(x, y), np.arctan2(y, x)
pupil = (rho <= 1) & ~(rho < 0.2)
ZERNIKE = {
    "defocus": np.sqrt(3) * (2 * rho**2 - 1),
    "coma": np.sqrt(8) * (3 * rho**3 - 2 * rho) * np.cos(theta),
}


def spread(waves):
    """The point-spread function for a wavefront error in waves."""
    field = np.where(pupil, np.exp(2j * np.pi * waves), 0)
    return np.abs(np.fft.fftshift(np.fft.fft2(field, norm="ortho"))) ** 2


perfect = spread(0.0)
print("energy", round(perfect.sum(), 6), "of", np.count_nonzero(pupil))
print("peak at", np.unravel_index(perfect.argmax(), perfect.shape))
for name, mode in ZERNIKE.items():
    print(f"{name:>8} Strehl {spread(0.06 * mode).max() / perfect.max():.4f}")
ring = np.hypot(*(np.indices((N, N)) - N // 2)).astype(np.intp)
enclosed = np.bincount(ring.ravel(), weights=perfect.ravel()).cumsum() / perfect.sum()
print(enclosed[:8].round(3), np.searchsorted(enclosed, [0.5, 0.8, 0.9]))


class Element:
    def __init__(self, *rows):
        self.m = np.array(rows, dtype=float)

    def __rshift__(self, other):
        return Element(*(other.m @ self.m))

    def __repr__(self):
        return f"Element({np.array2string(self.m, precision=3, separator=', ', prefix='Element(')})"


print(Element([1, 0], [-1 / 80, 1]) >> Element([1, 30], [0, 1]) >> Element([1, 0], [1 / 120, 1]))


def layer(n, wavelengths):
    phase = np.pi / 2 * 550 / wavelengths
    c, s = np.cos(phase), 1j * np.sin(phase)
    return np.moveaxis(np.array([[c, s / n], [s * n, c]]), -1, 0)


wavelengths = np.arange(400, 751, 50)
b, c = (reduce(np.matmul, [layer(n, wavelengths) for n in (2.3, 1.38) * 4]) @ [1, 1.52]).T
print(dict(zip(wavelengths.tolist(), np.round(abs((b - c) / (b + c)) ** 2, 4).tolist())))
