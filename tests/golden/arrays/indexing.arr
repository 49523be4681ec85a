import numpy as np


def attempt(action):
    try:
        return action()
    except Exception as error:
        return type(error).__name__


a = np.arange(60).reshape(3, 4, 5)
rows, mask = np.array([[2], [0]]), a[0] % 3 == 0
keys = [
    np.s_[1], np.s_[-1, ::-2, 3], np.s_[..., None, 1:2], np.s_[5:, 1], np.s_[rows, [1, 3]], np.s_[rows, :, [0, 4]],
    np.s_[:, [0, 1], ..., [2, 3]], np.s_[1, :, [4, 0]], np.s_[:, mask], np.s_[[True, False, True], 2], np.s_[True],
    np.s_[[], 1], np.s_[np.array(1), np.uint8(2)], np.s_[a > 55], np.s_[None, [1], None, [2]],
]
for key in keys:
    picked, b = a[key], a.copy()
    b[key] = -1
    b[key] *= 2
    print(picked.shape, picked.ravel()[:5], np.may_share_memory(picked, a), b.sum())
print([attempt(lambda: a[key]) for key in (3, (0, 0, 0, 0), 1.0, [0.5], mask, ([0, 1], [0, 1, 2]), (..., ...), "x", 2**70)])

b = np.zeros(4, dtype=np.uint8)
for value in 255, 256, -1, 2.9, float("nan"), 1j, [1], np.int64(300), "7":
    print(attempt(lambda: b.put(0, 0) or [0 for b[0] in [value]]), b[0], end="; ")
print()
b[[1, 1, 2]] += 1
np.add.at(b, [3, 3], 5)
print(b, repr(a[1, 2, 3]), repr(a[1, 2, 3, ...]), a[1].base is a.base, attempt(lambda: np.broadcast_to(b, (2, 4)).fill(0)))
c = np.arange(6)
c[[2, 1, 0]] = c[:3]
c[3:] = np.array([[9]])
print(c, attempt(lambda: [0 for c[:2] in [[1, 2, 3]]]), attempt(lambda: [0 for c[:2] in [[[1]]]]))
