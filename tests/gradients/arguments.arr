"""The rules on the shapes, options and special values that the walk of the registry does not reach."""
import numpy as np
import scipy.linalg
import scipy.special
from differences import check

rng = np.random.default_rng(3)


def real(*shape):
    return rng.uniform(0.3, 1.3, shape)


def complex_(*shape):
    return rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape)


def sizes(results):
    return [abs(result) for result in results]


for draw in real, complex_:
    for left, right in [(3,), (3,)], [(3,), (2, 3, 4)], [(2, 4, 3), (3,)], [(2, 4, 3), (3, 2)], [(2, 1, 2, 3), (3, 3, 2)]:
        check(np.matmul, draw(*left), real(*right))
    for right in (3,), (3, 2), (4, 1, 3, 2):
        check(np.linalg.solve, draw(2, 3, 3) + 2 * np.eye(3), draw(*right))
    for lower in False, True:
        for unit in False, True:
            solve = lambda a, b: scipy.linalg.solve_triangular(a, b, "C", lower, unit)
            check(solve, draw(3, 3) + 2 * np.eye(3), draw(3, 2))
        check(lambda a: np.linalg.cholesky(a + 6 * np.eye(3), upper=not lower), draw(2, 3, 3))
        check(lambda a: sizes(np.linalg.eigh(a, "L" if lower else "U")), draw(2, 3, 3))
        check(lambda a: np.linalg.eigvalsh(a, "L" if lower else "U"), draw(2, 3, 3))
    for shape in (2, 4, 2), (2, 2, 4), (3, 3):
        check(np.linalg.qr, draw(*shape))
        check(lambda a: np.linalg.qr(a, "r"), draw(*shape))
        check(lambda a: np.linalg.qr(a, "complete")[1], draw(*shape))
        check(np.linalg.lu, draw(*shape))
        check(np.linalg.pinv, draw(*shape))
        check(lambda a: sizes([np.linalg.svd(a).U[..., :2], np.linalg.svd(a).Vh[..., :2, :]]), draw(*shape))
    check(lambda a: (np.linalg.slogdet(a), np.linalg.det(a), np.linalg.inv(a)), draw(2, 3, 3) + np.eye(3))
    check(lambda a: [np.sort(abs(part), -1) for part in np.linalg.eig(a)], draw(3, 3) - 0.8)
    sorted_sizes = lambda parts: [np.sort(abs(part), -1) for part in parts]
    check(lambda a: sorted_sizes(scipy.linalg.eig(a, left=True)), draw(2, 3, 3) - 0.8)
    check(lambda a, b: sorted_sizes(scipy.linalg.eig(a, b, left=True)), draw(3, 3) - 0.8, draw(3, 3))
    check(lambda a: np.linalg.pinv(a + np.eye(3), hermitian=True), draw(3, 3))
    for points in 3, 4, 7, 8:
        for transform in np.fft.fft, np.fft.ifft, np.fft.irfft, np.fft.hfft:
            check(lambda x: transform(x, points, 0, "ortho"), draw(4, 2))
        check(lambda x: np.fft.rfft(x.real, points, 0), draw(5, 2))
    for mode in "full", "same", "valid":
        for lengths in (5, 2), (2, 5), (4, 4), (3, 6):
            check(lambda x, y: (np.convolve(x, y, mode), np.correlate(x, y, mode)), *map(draw, lengths))
    for axis in None, 1, (0, 2):
        for reduce in np.prod, np.mean, np.var, np.max:
            check(lambda x: reduce(x, axis, keepdims=axis == 1), draw(2, 3, 2))
    check(lambda x: (x.cumprod(1), x.cumsum(0)), draw(2, 7))

# Complex functions, on each side of both axes.
for name in "sqrt log log1p arcsin arccos arctan arcsinh arccosh arctanh sign abs angle".split():
    check(getattr(np, name), np.array([1.5 + 0.3j, -1.5 + 0.3j, -0.4 - 1.6j, 0.4 - 0.2j, -0.4 + 1.6j]))
check(np.power, complex_(3), complex_(3))

signed = np.array([-2.6, -0.7, 0.4, 1.9, 30.5])
for function in scipy.special.gammaln, np.cbrt, np.abs, np.sinc, np.modf, np.frexp:
    check(function, signed)
for function in np.remainder, np.fmod, np.copysign, np.arctan2, np.hypot, np.logaddexp, np.fmax:
    check(function, signed[:, None], np.array([-1.1, 0.75]))
for exponent in 2, 3, 4, 5, 0.5, -1, 0, 1:
    check(lambda x: x**exponent, real(2))

with_zeros = np.array([[1.5, 0, 2], [0, 3, 0]])
check(lambda x: (x.prod(1), x.cumprod(1), x**5, x**0), with_zeros)
check(np.linalg.det, np.array([[[1.0, 2], [2, 4]], [[0, 0], [0, 0]], [[1, 2], [3, 4]]]))
check(lambda x: np.linalg.eigh(np.diag([1.0, 1, 3]) + x * np.outer([0, 0, 1], [0, 0, 1]))[1][:, 2] ** 2, 0.5)
check(lambda x: (x.sum(where=with_zeros > 0), x.max(0, initial=1, where=with_zeros > 0)), real(2, 3))
check(lambda x: (np.hypot.reduce(x, None), np.logaddexp.reduce(x), np.logaddexp2.reduce(x), np.fmax.reduce(x)), real(2, 3))
check(lambda x: [f(x + np.where(with_zeros, 0, np.nan), 1) for f in (np.nanmean, np.nanmax, np.nanmedian, np.nanprod)], real(2, 3))
check(lambda x: [np.linalg.norm(x, order) for order in (1, 2, -2, np.inf, "nuc")] + [np.linalg.norm(x, 3, 0)], real(3, 2))
check(lambda x, q: np.quantile(x, q), real(7), 0.4)
check(lambda x: (x[:0].sum(), x[:0].prod(), x[:0] @ x.T, x[:, :0] @ x[:, :0].T, x[[]], x[:0].cumprod(0)), real(2, 3))

check(lambda x, y: (x.sum(initial=y), x.max(1, initial=y), np.divide.reduce(x, initial=y)), real(2, 3), 1.0)
check(lambda ends: np.interp([-1, 0.5, 2], [0, 1], [3, 4], *ends), real(2))

# Where the library takes a shortcut, or singular values tie.
check(lambda x: (np.sinc(x), np.i0(x) / np.cosh(x)), np.array([0, 1e-9, 0.1, 25]))
check(lambda x, y: (np.linalg.pinv(x), np.linalg.lstsq(x, y)[0]), np.eye(3, 2), real(3))
check(lambda x, y: np.linalg.pinv(np.outer(x, y), 1e-10), real(3), complex_(2))
check(lambda x: np.linalg.pinv(x, 0.3), np.diag([3, 2, 0.5]) + real(3, 3) / 9)
check(lambda p: np.polyval(np.polymul(p, [1, 2]), 0.7), np.array([0, 1.0, 2]))
check(lambda p: np.polyval(np.polydiv(p, [1, 0, 1])[1], 0.7), np.array([1.0, 0, 3]))
check(lambda p: np.sort(np.roots(p)), np.array([1.0, -2, 0]))
check(lambda x, weights: scipy.special.logsumexp(x, b=weights), real(2), np.array([0, 1.0]))
check(scipy.linalg.expm, np.zeros((2, 2)))
check(lambda x: [f(x + np.where(with_zeros, 0, np.nan)) for f in (np.nanstd, np.nansum, np.nancumprod)], real(2, 3))

# Large enough to be fused and shared among threads.
check(lambda x, y: np.tanh(x * y + 1).mean(0), real(100, 50), real(50))
