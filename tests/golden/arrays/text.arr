# Arrays of text: widths, order, moves, casts, files, and the table that keeps their characters.
import io
import numpy as np


def outcome(action):
    try:
        return action()
    except Exception as error:
        return next(kind.__name__ for kind in (IndexError, OverflowError, TypeError, ValueError) if isinstance(error, kind))


fruit = np.array(["pear", "fig", "Émile", "", "pear", "it's"])
print(repr(fruit), fruit.nbytes, fruit.strides, fruit.base, repr(fruit[0]), repr(str(fruit[0])), repr(fruit[0].lower()))
print(repr(np.array([1, "a"])), repr(np.array([1.5, None], dtype=str)), repr(np.array([], str)), repr(np.array(["a\0"])))
print(repr(np.zeros(2, str)), repr(np.ones(2, "U3")), repr(np.eye(2, dtype=str)[0]), repr(np.full(2, "abc", str)))
print(fruit == "pear", fruit == 3, fruit != None, fruit < "fig", "fig" >= fruit, fruit == fruit[::-1], 3 in fruit)
print(repr(fruit[:2] + "s"), "<" + fruit[:2], repr(np.add("a", "b")), "%s" % fruit[:2], f"{np.array('ab'):>4}")
print(fruit.any(), np.count_nonzero(fruit), fruit.nonzero()[0], fruit.argmax(), fruit.argmin())

edited = fruit.copy()
edited[0], edited[1:3], edited[[3]] = 1234.5678, [True, None], "a long one"
edited[edited == "pear"] = 7
edited += "!"
print(edited)
edited.resize(8, refcheck=False)
np.copyto(edited, "kept short", where=edited == "")
print(edited, np.where(fruit == "", "nothing", fruit), np.select([fruit < "g"], ["low"], "high"), sep="\n")
print(np.concatenate([fruit[:1], [1.5]]).dtype, np.pad(fruit[:1], 1), np.c_[fruit[:2], [1, 2]], np.diag(fruit[:2]), sep="\n")

# Long shared beginnings, which are sorted eight bytes at a time.
rng = np.random.default_rng(5)
codes = np.array([f"station-{'é' * a}{b}" for a, b in rng.integers(0, [9, 500], (4000, 2))])
in_order = sorted(codes.tolist())
print(np.sort(codes).tolist() == in_order, codes[codes.argsort(kind="stable")].tolist() == in_order)
distinct, inverse = np.unique(codes, return_inverse=True)
print(len(distinct), (distinct[inverse] == codes).all(), (distinct.searchsorted(codes) == inverse).all())
print(np.sort(fruit.reshape(2, 3), axis=0), np.lexsort((-np.arange(6), fruit)), np.isin(fruit, codes), sep="\n")

print(np.array([0.1, 1e20, np.inf], "f4").astype(str), np.array([[1, 22], [333, 4]]).T.astype("U2").flags.f_contiguous)
print(np.array([" 1", "1_0"]).astype(int), np.array(["1e3", "nan"], float), np.array(["", "0"]).astype(bool))
for action in [
    lambda: np.array(["300"]).astype("i1"),
    lambda: np.array(["1.0"]).astype(int),
    lambda: fruit.sum(),
    lambda: fruit.max(),
    lambda: fruit @ fruit,
    lambda: fruit < 1,
    lambda: np.sqrt(np.array(["4"])),
    lambda: np.where([True], "a", 1),
    lambda: np.arange(3)[np.array(["1"])],
]:
    print(outcome(action), end=" ")
print()

file = io.BytesIO()
np.save(file, fruit.reshape(2, 3).T)
np.save(file, np.array("one"))
file.seek(0)
print(repr(np.load(file)), repr(np.load(file)), file.getvalue()[-12:], np.frombuffer(fruit.tobytes(), "U5")[2])
print(np.loadtxt(['a, b ,"c,d"'], str, delimiter=",", quotechar='"'), np.genfromtxt([" a, b "], str, delimiter=","))

# Many texts come and go, and those that are still held keep their characters.
held = np.array(["first", "second"], "U40")
for turn in range(30):
    passing = (np.arange(3000) + 3000 * turn).astype(str) + "-" * 25
    held[1] = passing[-1]
print(held, fruit[2], codes[0], held == np.array(["first", "89999" + "-" * 25]))

# Texts that tie in their first words, in an array that is long enough to be compared a word at a time.
rng = np.random.default_rng(1)
stems = ["", "a", "a\0b", "é" * 4, "x" * 8, "x" * 16, "x" * 31, "x" * 40]
pool = np.array([stem + end for stem in stems for end in ("", "0", "1", "\0z", "😀")])
for kinds in pool, pool[-10:]:
    left, right = kinds[rng.integers(len(kinds), size=(2, 20_001))]
    by_python = [a < b for a, b in zip(left.tolist(), right.tolist())]
    print((left < right).tolist() == by_python, (left <= right).sum(), (left > kinds[7]).sum(), (kinds[:, None] >= kinds).sum())
print(pool[:0] < pool[:0], pool[:0] < "a", pool[0:1] < pool[0:1])
