"""What stands in for an object array of axes."""
import numpy as np

# NumPy's functions that only move or count elements. Those that are written in Arr start from one of these.
_ARRANGING = """array array_split asarray asanyarray atleast_1d atleast_2d atleast_3d copy delete expand_dims flip moveaxis
ndim ravel reshape roll rot90 shape size squeeze swapaxes take tile transpose""".split()


def _numbered(nest, found):
    """The nest of axes and grids, with each axes appended to `found` and replaced by its place there."""
    if isinstance(nest, (list, tuple, AxesGrid)) and getattr(nest, "ndim", 1):
        return [_numbered(item, found) for item in nest]
    found.append(nest.item() if isinstance(nest, AxesGrid) else nest)
    return len(found) - 1


def arranged(self, name, nest, *args, dtype=None, **options):
    """The `__array_function__` of an axes and of a grid: NumPy's function works on their places."""
    if name not in _ARRANGING:
        return NotImplemented
    found = []
    numbers = np.array(_numbered(nest, found), int)
    places = getattr(np, name)(numbers, *[arg for arg in args if arg is not object], **options)
    if isinstance(places, list):
        return [AxesGrid(found, part) for part in places]
    if isinstance(places, np.integer):
        return found[places]
    return AxesGrid(found, places) if isinstance(places, np.ndarray) else places


class AxesGrid:
    """The axes of `subplots`. It is indexed, unpacked and flattened as an array is."""

    __array_function__ = arranged

    def __init__(self, axes, places):
        self._axes, self._places = axes, places
        self.shape, self.ndim, self.size = places.shape, places.ndim, places.size

    def __repr__(self):
        return f"<grid of Axes with shape {self.shape}>"

    def __len__(self):
        return len(self._places)

    def __getitem__(self, key):
        places = self._places[key]
        return AxesGrid(self._axes, places) if places.ndim else self._axes[places]

    def __iter__(self):
        return (self[number] for number in range(len(self)))

    def reshape(self, *shape):
        return AxesGrid(self._axes, self._places.reshape(*shape))

    def ravel(self, order="C"):
        return AxesGrid(self._axes, self._places.ravel(order))

    def squeeze(self, axis=None):
        return AxesGrid(self._axes, self._places.squeeze(axis))

    def transpose(self, *axes):
        return AxesGrid(self._axes, self._places.transpose(*axes))

    flatten, flat, T = ravel, property(ravel), property(transpose)

    def item(self, *index):
        return self._axes[self._places.item(*index)]

    def tolist(self):
        return [row.tolist() if self.ndim > 1 else row for row in self] if self.ndim else self.item()
