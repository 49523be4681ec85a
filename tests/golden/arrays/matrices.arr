import copy

import numpy as np
import scipy.linalg


def show(action):
    try:
        result = action()
    except (TypeError, ValueError, IndexError) as error:
        result = type(error).__name__
    with np.printoptions(precision=4, suppress=True):
        print(" ".join(repr(result).split()))


m, row, plain = np.matrix("4 1; 2 3.5"), np.matrix([1, 2]), np.array([[1.0, 2], [3, 4]])
for action in [
    lambda: (np.matrix([]), np.matrix("[1, 2j]"), np.matrix(m, int), np.bmat([[m, row.T], [row, np.eye(1)]])),
    lambda: (m[0], m[:, 0], m[..., 1], m[[0, 1], [1, 0]], m[[0, 1], 0], m[1, 1], m[m > 2], plain[np.asarray(m) > 2]),
    lambda: (m * plain, plain * m, m * [[1], [2]], row.T * np.ones(2), np.float64(2) * m, m * np.int64(2), [1, 2] * m),
    lambda: (m + plain, plain - m, 1 / m, m // 2, -m, abs(m), m @ np.ones(2), np.ones(2) @ m, plain < m, divmod(row, 2)),
    lambda: m * [1, 2],
    lambda: 2**m,
    lambda: m**0.5,
    lambda: bool(m),
    lambda: (m.std(1), m.argmin(0), m.ptp(1), m.cumsum(), m.trace(), m.take([0, 3]), m.reshape(4), row.squeeze(), m.real),
    lambda: (m.round(), m.round(1), np.round(row, 1), m.astype(int), m.view(np.ndarray), m.nonzero(), m.item(1), m.flat[2]),
    lambda: (np.mean(m, 1), np.max(m), np.average(m, axis=0), np.median(m, axis=1), np.cumsum(m, 1), np.nansum(m, axis=-1)),
    lambda: (np.modf(m), np.add.reduce(m, 1), np.maximum(m, 3), np.isnan(m)),
    lambda: (np.kron(m, row), np.tile(row, 2), np.zeros_like(m), np.transpose(row), np.sort(m), np.diff(m), np.delete(m, 0, 1)),
    lambda: (np.concatenate((m, row)), np.hstack([plain, m]), np.block([[m], [row]]), np.append(m, row, 0)),
    lambda: (np.asanyarray(m), np.asarray(m), np.copy(m), np.atleast_2d(m), np.where(m > 2, m, 0), np.outer(row, row)),
    lambda: [type(part).__name__ for f in (np.linalg.eig, np.linalg.svd, np.linalg.qr) for part in f(m)],
    lambda: (np.linalg.solve(m, np.ones(2)), np.linalg.solve(plain, row.T), np.linalg.lstsq(plain, row.T), np.linalg.pinv(row)),
    lambda: (scipy.linalg.expm(m / 9), np.linalg.norm(m).round(4), np.vectorize(abs)(m), np.shape(m), np.fft.fft(row)),
    lambda: (copy.deepcopy(m), m.dtype, m.ndim, m.size, len(m), 2 in m, list(row), f"{row}", m.tolist()),
]:
    show(action)
print(repr(np.matrix(np.arange(60).reshape(2, 30) * 1.5, np.float32)))

target, alias = plain.copy(), m
view = target[:]
target += m
target[0] = row
m[:, 0] = row.T
m[0] = 7
m -= 1
m **= 2
np.fill_diagonal(m, 0)
target *= m
print(view, type(target).__name__, alias, np.add(m, 1, out=plain) is plain)


def trace_of_square(a):
    return (np.kron(a, a) * np.kron(a, a)).sum()


print([sum([trace_of_square(a) for _ in range(200)]) for a in (view, np.asmatrix(view))])

joined = np.matrix([[2.0, 1], [1, 3]])
print(repr(np.r_[joined, joined]), repr(np.c_[joined, np.ones(2)]), repr(np.r_["r", 1:3, 4]), repr(np.r_["c", 1:3]))
print(repr(joined == None), repr(joined.sum(axis=(0, 1))), repr(np.cumsum(a=joined)))
joined.flat = 7
joined.setflags(write=False)
print(joined, joined.flags.writeable)
