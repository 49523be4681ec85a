# Every loop of the matrix product agrees with multiplying and summing, for every layout.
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


def plain(a, b):
    return (a[..., :, :, None] * b[..., None, :, :]).sum(axis=-2, dtype=np.result_type(a, b))


def layouts(a):
    yield a
    yield a.mT.copy().mT
    yield a[..., ::-1, ::-1].copy()[..., ::-1, ::-1]
    yield np.repeat(a, 2, axis=-1)[..., ::2]
    yield np.broadcast_to(a[..., :1, :], a.shape)


sizes = [(1, 1, 1), (2, 3, 4), (3, 2, 7), (5, 20, 3), (1, 40, 1), (1, 40, 30), (30, 40, 1), (13, 9, 11), (20, 1, 30), (2, 0, 3)]
for dtype in (bool, np.uint8, np.int32, np.uint64, np.float32, float, np.complex64, complex):
    pairs = [(sample(m, k, dtype=dtype), sample(k, n, dtype=dtype)) for m, k, n in sizes]
    same = [np.array_equal(x @ y, plain(x, y)) for a, b in pairs for x in layouts(a) for y in layouts(b)]
    print((pairs[1][0] @ pairs[1][1]).dtype, all(same))

stacks = [((7, 3, 3), (3, 3)), ((3, 3), (7, 3, 2)), ((2, 1, 9, 10), (3, 10, 11)), ((40, 1, 20), (20, 5)), ((5000, 4, 4), (5000, 4, 4))]
stacks += [((130, 130), (130, 130)), ((6, 60, 60), (6, 60, 60)), ((600, 500), (500, 1)), ((1, 300), (300, 1100)), ((0, 2, 2), (2, 2))]
for left, right in stacks:
    a, b = sample(*left), sample(*right)
    print((a @ b).shape, np.array_equal(a @ b, plain(a, b)), np.array_equal(b.mT @ a.mT, plain(a, b).mT))
long = sample(300_000)
print(long @ long, long[::-3] @ long[::3], np.linalg.norm(long) == np.sqrt((long * long).sum()))

a = sample(3, 3)
alias = a
a @= a
print(alias.tolist(), repr(a[0] @ a[1]), repr(np.float16([1, 2]) @ np.int8([3, 4])))
print(failure(np.matmul, a, 2), failure(np.matmul, a, a[:2]), failure(np.dot, a, a, np.zeros((3, 3), "f4")))
print(np.dot(sample(2, 3), sample(4, 3, 2)).shape, np.inner(sample(2, 3), sample(4, 2, 3)).shape, np.dot(2, [1, 2]))
print(np.vdot([[1j, 2]], [[3], [4j]]), np.vecdot([1j, 2], [[1j, 1], [0, 1]]), np.kron([1, 2], [[1], [3]]).tolist())

u, v = sample(5, 3), sample(6, 3)[1:, ::-1]
print(np.array_equal([np.cross(x, y) for x, y in zip(u, v)], np.cross(u, v)), np.cross([1, 2], [3, 4, 5]), np.cross([1, 2], [3, 4]))

x, y, z = sample(2, 3, 4, dtype=int), sample(4, 5, dtype=int), sample(5, 3, dtype=int)
print(np.einsum("abc,cd,db->a", x, y, z), np.einsum(x, [..., 0], y, [0, 1]).shape, np.einsum("ij,ij->j", y[:1], y))
print(np.array_equal(np.tensordot(x, z, ([1], [1])), np.einsum("abc,db", x, z)), repr(np.einsum("i,i", [True], [True])))
square = np.zeros((2, 2))
np.einsum("ii->i", square)[:] = 7
print(square.tolist(), [failure(np.einsum, text, y) for text in ("i", "ii", "ij->k", "i.j", "...j->j", "ij,j")])
print(np.linalg.multi_dot([x[0, 0], y, z, x[0]]), np.linalg.matrix_power([[1, 1], [1, 0]], 30)[0], np.trace(x, 1, 1, 2))
