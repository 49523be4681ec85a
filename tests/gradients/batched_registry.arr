"""Holds `vmap` of everything in the numeric library to the loop, on floats and on integers."""
import numpy as np
from library import LIBRARY, UNCHECKED, walk
from loops import COUNT, compare, compare_each_way

runs = []
walk(lambda call, *arguments: runs.append(compare_each_way(call, *arguments)))
# A `vmap` that always looped would pass all that.
assert runs.count(1) > 0.75 * len(runs), f"only {runs.count(1)} of {len(runs)} calls ran together"

# A mapped integer may be an element, a size, an axis or an index.
rng = np.random.default_rng(1)
counts, flags = rng.integers(1, 3, COUNT), rng.integers(0, 2, COUNT).astype(bool)
rows, table = rng.integers(0, 3, (COUNT, 3)), np.arange(9.0).reshape(3, 3) / 7 + np.eye(3)
WAYS = [
    (lambda f, n: f(n), counts),
    (lambda f, n: f(n), flags),
    (lambda f, n: f(n, n + 1), counts),
    (lambda f, n: f(table.copy(), n - 1), counts),
    (lambda f, row: f(row), rows),
    (lambda f, row: f(row, row[::-1]), rows),
    (lambda f, row: f(table.copy(), row), rows),
]
UNREPEATABLE = ("settings", "files", "types")
failures = []
for path, function in LIBRARY.items():
    is_odd = path.endswith(("empty", "empty_like", "ndarray", "as_strided", "matrix"))
    if is_odd or UNCHECKED.get(path, "").endswith(UNREPEATABLE):
        continue
    for number, (way, stack) in enumerate(WAYS):
        try:
            compare(lambda own: way(function, own), stack)
        except Exception as error:
            failures.append(f"{path}, way {number}: {error!r}"[:300])
assert not failures, "\n".join(failures)
