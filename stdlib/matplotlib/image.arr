"""Grids of coloured cells, which are sampled at the picture's pixels."""
import numpy as np
from matplotlib import _native
from matplotlib._support import Box, floats, given
from matplotlib.artist import styled
from matplotlib.cm import ScalarMappable

_SHARP = "auto", "antialiased", "nearest", "none"
# Colouring makes temporary arrays, so a large grid is coloured this many cells at a time.
_STRIP = 1 << 18


def _as_bytes(colors):
    """Red, green, blue and alpha from 0 to 255. NaN is transparent."""
    colors = np.concatenate([colors, np.ones((*colors.shape[:2], 1))], axis=-1)[..., :4]
    return np.where(np.isnan(colors).any(axis=-1, keepdims=True), 0, np.clip(colors, 0, 1) * 255 + 0.5).astype(np.uint8)


def _positions(edges, places):
    """Places on the page, counted in cells."""
    order = 1 if edges[-1] >= edges[0] else -1
    return np.interp(places, edges[::order], np.arange(float(len(edges)))[::order])


@styled(edgecolor=None, interpolation="nearest", linewidth=0.5)
class CellGrid(ScalarMappable):
    """Values or colours between edges along x and y."""

    def __init__(self, x_edges, y_edges, values, norm=None, cmap=None, vmin=None, vmax=None):
        super().__init__(norm, cmap, vmin, vmax)
        self._edges, self._values = (x_edges, y_edges), None
        self.set_array(values)

    def set_array(self, A):
        values, is_whole = floats(A), np.asarray(A).dtype.kind in "iu"
        if values.ndim == 1 and self._values is not None:
            values = values.reshape(self._values.shape)
        values = values[..., 0] if values.shape[2:] == (1,) else values
        if values.ndim < 2 or values.shape[2:] not in ((), (3,), (4,)) or not values.size:
            raise TypeError(
                f"an image needs the shape (rows, columns), with 3 or 4 channels or none, not {values.shape}"
            )
        if values.ndim == 2:
            self.norm.autoscale_None(values)
        self._values = values / 255 if values.ndim == 3 and is_whole else values

    def set_edgecolor(self, color):
        self._style["edgecolor"] = None if isinstance(color, str) and color == "face" else color

    def _data(self):
        return self._edges

    def _sample(self, values, axis, edges, places):
        """The values along one axis at places on the page."""
        count = len(edges) - 1
        positions = _positions(edges, places)
        if self._style["interpolation"] in _SHARP:
            return np.take(values, np.clip(positions.astype(int), 0, count - 1), axis=axis)
        positions = np.clip(positions - 0.5, 0, count - 1)
        before, share = positions.astype(int), (positions % 1).reshape(-1, *[1] * (values.ndim - axis - 1))
        return (
            np.take(values, before, axis=axis) * (1 - share)
            + np.take(values, np.minimum(before + 1, count - 1), axis=axis) * share
        )

    def _colored(self, pick):
        """The part of the grid that `pick` takes from an array, as bytes."""
        values, alpha = pick(self._values), self._style["alpha"]
        colors = self.to_rgba(values, bytes=True) if values.ndim == 2 else _as_bytes(values)
        if alpha is not None:
            colors[..., 3] = colors[..., 3] * (pick(floats(alpha)) if np.ndim(alpha) else alpha)
        return colors

    def _is_averaged(self, edges, pixel):
        """Whether any cells along an axis are so small that sampling would lose some, or make patterns."""
        interpolation = self._style["interpolation"]
        cell = np.abs(np.diff(edges)).min()
        return interpolation not in ("nearest", "none") and cell < pixel * (3 if interpolation in _SHARP else 1)

    def _spans(self, edges, centres, pixel):
        """The cells in view along an axis, as a slice, and what each pixel covers of those."""
        if self._is_averaged(edges, pixel):
            spans = _positions(edges, centres[:, None] + [-pixel / 2, pixel / 2])
        else:
            # A mean over the width of one cell is a linear interpolation.
            reach = 0 if self._style["interpolation"] in _SHARP else 0.5
            spans = _positions(edges, centres)[:, None] + [-reach, reach]
        first = int(np.clip(spans.min(), 0, len(edges) - 2))
        return slice(first, min(int(spans.max()) + 1, len(edges) - 1)), spans - first

    def _averaged(self, x, y, columns, rows, pixel):
        across, column_spans = self._spans(x, columns, pixel)
        down, row_spans = self._spans(y, rows, pixel)
        colors = np.empty((down.stop - down.start, across.stop - across.start, 4), np.uint8)
        height = _STRIP // colors.shape[1] + 1
        for top in range(0, len(colors), height):
            colors[top : top + height] = self._colored(lambda grid: grid[down, across][top : top + height])
        return _native.average(colors, row_spans, column_spans)

    def _draw(self, painter):
        x, y = (np.clip(self._transform().along(index, edges), -1e9, 1e9) for index, edges in enumerate(self._edges))
        view = self.axes._box
        box = Box(max(x.min(), view.x0), max(y.min(), view.y0), min(x.max(), view.x1), min(y.max(), view.y1))
        if not (box.width > 0 and box.height > 0):
            return
        pixel = 72 / painter.dpi
        corner, columns, rows = painter.pixel_centres(box)
        if columns.size and rows.size:
            if self._is_averaged(x, pixel) or self._is_averaged(y, pixel):
                pixels = self._averaged(x, y, columns, rows, pixel)
            else:
                pixels = self._colored(lambda grid: self._sample(self._sample(grid, 0, y, rows), 1, x, columns))
            painter.canvas.image(pixels, corner)
        if self._style["edgecolor"] is not None:
            lines = [[(at, y[0]), (at, y[-1])] for at in x] + [[(x[0], at), (x[-1], at)] for at in y]
            painter.line(lines, self._paint(self._style["edgecolor"]), self._style["linewidth"])


@styled(zorder=0)
class AxesImage(CellGrid):
    """The image of `imshow`."""

    def __init__(self, values, extent, origin, **coloring):
        self._origin, self._limits = origin, extent
        super().__init__(None, None, values, **coloring)

    def set_array(self, A):
        super().set_array(A)
        rows, columns = self._values.shape[:2]
        vertical = (rows - 0.5, -0.5) if self._origin == "upper" else (-0.5, rows - 0.5)
        self.set_extent(given(self._limits, (-0.5, columns - 0.5, *vertical)))

    set_data = set_array

    def get_extent(self):
        return self._limits

    def set_extent(self, extent):
        self._limits = left, right, bottom, top = tuple(float(end) for end in extent)
        (rows, columns), vertical = self._values.shape[:2], (top, bottom) if self._origin == "upper" else (bottom, top)
        self._edges = np.linspace(left, right, columns + 1), np.linspace(*vertical, rows + 1)
