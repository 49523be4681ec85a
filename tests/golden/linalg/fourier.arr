# Transforms agree with their defining sums, at any length and along any axis.
import numpy as np


def sample(*shape, dtype=float):
    """Scattered multiples of 1/8, the same on every machine."""
    index = np.arange(1, 1 + 2 * int(np.prod(shape)))
    parts = ((index * index % 1009 * 31 + index * 17 + index // 1009) % 61 - 30).reshape(2, *shape)
    kind = np.dtype(dtype).kind
    values = (parts[0] + 1j * parts[1]) / 8 if kind == "c" else parts[0] / 8 if kind == "f" else parts[0]
    return np.asarray(values > 20 if kind == "b" else values).astype(dtype)


def failure(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except Exception as error:
        return [kind.__name__ for kind in (np.linalg.LinAlgError, ValueError, TypeError, IndexError) if isinstance(error, kind)][0]


def by_definition(x):
    at = np.arange(x.shape[-1])
    return x @ np.exp(-2j * np.pi * np.outer(at, at) / len(at))


for n in (1, 2, 3, 8, 15, 37, 64, 94):
    z, x = sample(2, n, dtype=complex), sample(3, n)
    forward = np.allclose(np.fft.fft(z), by_definition(z)), np.allclose(np.fft.rfft(x), by_definition(x)[:, : n // 2 + 1])
    print(n, *forward, np.allclose(np.fft.ifft(np.fft.fft(z)), z), np.allclose(np.fft.irfft(np.fft.rfft(x), n), x))

rows = sample(1200, 32)
print(np.allclose(np.fft.fft(rows), by_definition(rows)), np.allclose(np.fft.fft(rows.T[::-1], axis=0), by_definition(rows[:, ::-1]).T))
print(np.fft.fft(rows[:4], axis=0).flags.c_contiguous, np.fft.fft(np.zeros((0, 4))).shape, np.fft.fft([], 2))
print([(np.fft.fft(x).dtype.name, np.fft.irfft(x).dtype.name) for x in (np.ones(4, code) for code in "?befdF")])
for norm in (None, "ortho", "forward"):
    print(np.fft.rfft([1, 2, 3], 4, norm=norm).round(8) + 0, np.fft.hfft([1 + 1j, 2j, 3 - 1j], norm=norm).round(8) + 0)

cube = sample(3, 4, 5)
print(np.fft.rfftn(cube).shape, np.allclose(np.fft.irfftn(np.fft.rfftn(cube), cube.shape, (0, 1, 2)), cube))
print(np.fft.fft2(cube, (2, -1)).shape, np.fft.ifftn(cube, axes=(2, 0))[1, 1, 1].round(8))
out = np.zeros(3, complex)
print(np.fft.rfft([1, 0, 0, 0], out=out) is out, out.real, np.fft.fftshift(np.fft.fftfreq(5, 0.5)), np.fft.rfftfreq(4))
print(failure(np.fft.fft, []), failure(np.fft.rfft, [1j]), failure(np.fft.fft, 1), failure(np.fft.ifft, [1], norm="unit"))
