"""Colour maps: from a share between 0 and 1 to a colour."""
import numpy as np
from matplotlib.colors import to_rgba, to_rgba_array


class Colormap:
    """`N` colours. A float from 0 to 1 picks one by its share, and an integer by its place."""

    def __init__(self, name, N, make_rows):
        self.name, self.N, self._make_rows, self._rows, self._extremes = name, N, make_rows, None, {}

    def _table(self):
        """The colours, and then those for under, over and NaN."""
        if self._rows is None:
            self._rows = self._make_rows(self.N)
        usual = {"under": self._rows[0], "over": self._rows[-1], "bad": (0, 0, 0, 0)}
        return np.vstack([self._rows, *{**usual, **self._extremes}.values()])

    def __call__(self, X, alpha=None, bytes=False):
        values, table, count = np.asarray(X), self._table(), self.N
        if alpha is not None:
            table[:, 3] = np.where(table[:, 3] > 0, alpha, 0)
        places = np.where(values == 1, count - 1, values * count) if values.dtype.kind == "f" else values.astype(int)
        places = np.where(places < 0, count, np.where(places >= count, count + 1, places))
        places = np.where(np.isnan(places), count + 2, places).astype(int)
        colors = np.take((table * 255).astype(np.uint8) if bytes else table, places, axis=0)
        return colors if values.ndim else tuple(colors)

    def __repr__(self):
        return f"<Colormap {self.name!r}>"

    @property
    def colors(self):
        return [tuple(row) for row in self._table()[: self.N, :3].tolist()]

    def _derived(self, name, count, make_rows):
        derived = Colormap(name, count, make_rows)
        derived._extremes = dict(self._extremes)
        return derived

    def copy(self):
        return self._derived(self.name, self.N, self._make_rows)

    def reversed(self, name=None):
        return self._derived(name or self.name + "_r", self.N, lambda count: self._make_rows(count)[::-1])

    def resampled(self, lutsize):
        return self._derived(self.name, lutsize, self._make_rows)

    def set_bad(self, color="k", alpha=None):
        self._extremes["bad"] = to_rgba(color, alpha)

    def set_under(self, color="k", alpha=None):
        self._extremes["under"] = to_rgba(color, alpha)

    def set_over(self, color="k", alpha=None):
        self._extremes["over"] = to_rgba(color, alpha)

    def with_extremes(self, *, bad=None, under=None, over=None):
        changed, chosen = self.copy(), {"bad": bad, "under": under, "over": over}
        changed._extremes.update({name: to_rgba(color) for name, color in chosen.items() if color is not None})
        return changed


class ListedColormap(Colormap):
    """A map of just these colours."""

    def __init__(self, colors, name="from_list"):
        def make_rows(count):
            places = np.minimum((np.linspace(0, 1, count) * len(colors)).astype(int), len(colors) - 1)
            return to_rgba_array(list(colors))[places]

        super().__init__(name, len(colors), make_rows)


class LinearSegmentedColormap(Colormap):
    """A map that blends between rows of (share, value before, value after) for 'red', 'green' and 'blue'."""

    def __init__(self, name, segmentdata, N=256):
        def channel(rows, count):
            rows = np.asarray(rows, dtype=float)
            return np.interp(np.linspace(0, 1, count), np.repeat(rows[:, 0], 2)[1:-1], rows[:, 1:].ravel()[1:-1])

        channels = [segmentdata[name] for name in ("red", "green", "blue")] + [
            segmentdata.get("alpha", [(0, 1, 1), (1, 1, 1)])
        ]
        super().__init__(name, N, lambda count: np.column_stack([channel(rows, count) for rows in channels]))

    @staticmethod
    def from_list(name, colors, N=256):
        """A map that blends evenly spaced colours, or pairs of a share and a colour."""
        colors = list(colors)
        has_shares = all(
            not isinstance(item, str) and len(item) == 2 and not isinstance(item[0], str) for item in colors
        )
        shares, colors = zip(*colors) if has_shares else (np.linspace(0, 1, len(colors)), colors)
        rows = np.array([to_rgba(color) for color in colors])
        segments = [np.column_stack([shares, channel, channel]) for channel in rows.T]
        return LinearSegmentedColormap(name, dict(zip(("red", "green", "blue", "alpha"), segments)), N)
