import numpy as np

cube = np.arange(12).reshape(2, 3, 2)
for a in cube, cube.T, cube.transpose(1, 2, 0), cube[::-1, :, ::-1], cube[:, :1].T, np.array(5):
    print(*["".join(f"{int(x):x}" for x in np.nditer(a, order=order)) for order in "KCFA"])
grid = cube[..., 0]
for operands in (grid.T, grid.T.copy()), (grid.T, np.arange(2)), (grid[::-1], grid), (grid[::-1], 1):
    print([(int(a), int(b)) for a, b in np.nditer(operands)])

it = np.nditer(grid[::-1].T, flags=["multi_index", "f_index"])
print([(it.multi_index, it.index, it.iterindex) for _ in it], it.finished, it.itersize)
it.reset()
print(it[0], it.iternext(), it.value, len(it))
with np.nditer([grid, None]) as it:
    for x, y in it:
        y[...] = x * x
    print(it.operands[1])
total = np.zeros((2, 3))
for x, y in np.nditer([grid, total], op_flags=[["readonly"], ["writeonly"]]):
    y += x / 2
print(total, list(np.nditer(np.zeros(0), ["zerosize_ok"])))

for action in (
    lambda: next(np.nditer(grid)).__setitem__(..., 1),
    lambda: np.nditer(np.zeros(0)),
    lambda: np.nditer(grid).multi_index,
    lambda: np.nditer([grid, np.arange(2)]),
    lambda: np.nditer([grid, np.arange(3)], op_flags=["readwrite"]),
    lambda: np.nditer([[1, 2]], op_flags=["readwrite"]),
):
    try:
        action()
    except (TypeError, ValueError) as error:
        print(type(error).__name__)
print(repr(np.vectorize(lambda n: "ab" * n)([1, 3])), repr(np.vectorize(str, otypes=[str])([5, 100])))


@np.vectorize(signature="(n)->()")
def spread(row):
    return row.max() - row.min()


print(spread([[1, 5], [2, 3]]))
