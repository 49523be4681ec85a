"""Errors that the script deals with."""
import contextlib
import numpy as np

wrong = lambda: np.ones(2) + np.ones(3)
try:
    wrong()
except (KeyError, ValueError):
    pass
with contextlib.suppress(ValueError):
    wrong()
for _ in range(2):
    try:
        wrong()
    finally:
        continue
try:
    import numba
except ImportError:
    numba = None

singular = np.zeros((2, 2)) * np.random.rand()
try:
    np.linalg.inv(singular)
    size = 2
except np.linalg.LinAlgError:
    size = 3
np.ones(size) + np.ones(3)
with np.testing.assert_raises(np.linalg.LinAlgError):
    np.linalg.inv(singular)


class Rows:
    data = np.eye(2)

    def __getitem__(self, at):
        return self.data[at]

    @property
    def missing(self):
        return self.nothing


assert len(list(Rows())) == 2 and not hasattr(Rows(), "missing")

slots, source = np.zeros(3), iter(np.random.rand(3).tolist())
try:
    for at in range(10):
        slots[at] = next(source)
except StopIteration:
    pass
