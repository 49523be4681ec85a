import numpy as np


def attempt(action):
    try:
        return action()
    except (ValueError, KeyError, OSError, EOFError) as error:
        return type(error).__name__


cube = np.arange(24).reshape(2, 3, 4)
for array in cube.astype(np.float16), cube.T * 1j, cube[::-1, 1, ::2] > 5, np.array(2.5), np.zeros((0, 3), np.uint16):
    np.save("one", array)
    np.savez_compressed("many", array, named=array)
    with np.load("many.npz") as archive:
        copies = np.load("one.npy"), archive["arr_0"], dict(archive)["named"]
        print([copy.dtype == array.dtype and np.array_equal(copy, array) for copy in copies], np.isfortran(copies[0]), archive.files)
print(np.fromfile("one.npy", np.uint8)[:8], attempt(lambda: np.load("many.npz")["absent"]), attempt(lambda: np.load("absent.npy")))

np.save("whole.npy", np.array([1, 2], np.int32))
raw = np.fromfile("whole.npy", np.uint8)
swapped = np.where(raw == ord("<"), ord(">"), raw)
for content in swapped, raw[:-1], raw[:40], raw[:0], raw[1:], np.where(raw == ord("2"), ord("9"), raw):
    content.tofile("changed.npy")
    print(attempt(lambda: np.load("changed.npy").tolist()), end=" ")
print()

np.savetxt("table.csv", cube[0] / 4, fmt="%.2f", delimiter=",", header="a,b\nc")
np.savetxt("complex.txt", [1 - 2j, 0.5j], fmt="%g")
print(open("table.csv").read(), np.loadtxt("table.csv", delimiter=",", usecols=(-1, 0), unpack=True), np.loadtxt("complex.txt", complex))
lines = ["x;y", '"1";2 # note', "", "3;4"]
print(np.loadtxt(lines, int, delimiter=";", skiprows=1, quotechar='"'), np.loadtxt(["1 ff"], converters={1: lambda cell: int(cell, 16)}))
print(np.genfromtxt(lines, delimiter=";"), np.genfromtxt(["1,", "NA,4", "end"], int, delimiter=",", skip_footer=1))
print([attempt(lambda: np.loadtxt(rows, np.uint8)) for rows in (["1 2", "3"], ["1,2"], ["256"], ["1.5"], ["7"])])
cube[0, 0].tofile("numbers.txt", sep=", ")
print(open("numbers.txt").read(), np.fromfile("numbers.txt", sep=","), np.fromstring(" 1\n2 3", int, 2, sep=" "))
