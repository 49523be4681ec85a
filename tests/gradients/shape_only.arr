"""On arrays that have only a shape and a dtype, each primitive gives the layout that it gives on real ones.

No script can make such an array, so `src/engine/tests.rs` runs this one, and gives it `shape_only`.
"""
import numpy as np


def assigned(a, key, value):
    a[key] = value
    return a


def leaves(result):
    return [leaf for item in result for leaf in leaves(item)] if isinstance(result, (tuple, list)) else [result]


CALLS = [
    lambda a: (np.sin(a) * 2 + a[0], a > 1, a**a, np.where(a, a, 0), a.astype(complex), a.T.copy(), a.T.ravel()),
    lambda a: (a.sum(), a.mean(0), a.max(1, keepdims=True), a.std(), np.subtract.reduce(a), a.cumsum(1), a.argmax(0)),
    lambda a: (a[0, 1], a[1:, None], a[[0, 2]], a[:, a.argmin(0)], list(a[0]), a.repeat(2, 1), np.array([a[0], a[1]])),
    lambda a: (assigned(a.copy(), 0, 1), assigned(np.zeros(3), 0, a[0, 0]), assigned(np.zeros(3), [0, 1], a[0, :2])),
    lambda a: (np.concatenate([a, np.ones((1, 3))]), np.stack([a, a], -1), np.sort(a), a.argsort(), a[0].searchsorted(a)),
    lambda a: (a @ a[0], np.dot(a[0], a[0]), np.einsum("ij,kj", a, a), np.cross(a[0], a[1]), np.linalg.norm(a)),
    lambda a: (np.linalg.solve(a, a[0]), np.linalg.det(a), np.linalg.svd(a[:2]), np.linalg.qr(a), np.linalg.eigh(a)),
    lambda a: (np.fft.rfft(a), np.convolve(a[0], a[1]), np.interp(a, a[0], a[1])),
]

real = np.array([[2, 1, 0], [1, 3, 1], [0, 1, 4]], np.float32)
describe = lambda leaf: (type(leaf), leaf.dtype, leaf.shape, leaf.strides)
for call in CALLS:
    for want, got in zip(leaves(call(real)), leaves(call(shape_only(real))), strict=True):
        assert describe(want) == describe(got), (describe(want), describe(got))
        try:
            got.tolist()
        except BaseException as error:
            assert "not known" in str(error)
        else:
            raise AssertionError("a shape-only result has elements")

huge = shape_only(np.broadcast_to(0.0, (10**6, 10**6)))
assert (np.exp(huge) @ np.concatenate([huge, huge], 1)).sum(0).shape == (2 * 10**6,)
