"""Correct code whose callbacks run out of the checker's sight."""
import numpy as np

np.savetxt("rows.txt", [[1, 2], [3, 4]])
rows = np.loadtxt("rows.txt")
two = np.ones(2)


def measure(row):
    global width
    width = len(row)
    return row.sum()


max(rows, key=measure)
width = 1
min(rows, key=measure)
two.reshape(width)


def note(part):
    means.append(np.mean(part))
    return 0


means = []
np.apply_along_axis(note, 0, rows)
means = []
np.apply_along_axis(note, 1, rows)
two @ np.array(means)


def outer(row):
    return min(rows, key=measure).sum()


width = 1
max(rows, key=outer)
two.reshape(width)

for _ in range(2):
    means = []
    np.piecewise(rows, [rows > 0], [note])
    means[0]


class Counter:
    def __init__(self):
        self.seen = []

    def __call__(self, value):
        self.seen.append(value)
        return 1


whole, by_method, converter = Counter(), Counter(), Counter()
np.piecewise(rows, [rows > 2], (whole, by_method.__call__))
whole.seen[0], by_method.seen[0]
np.loadtxt("rows.txt", converters={0: converter.__call__})
converter.seen[0]

means = []
np.loadtxt("rows.txt", converters={0: lambda cell: note(float(cell))})
means[0]

two + np.ones(3)  # ValueError
