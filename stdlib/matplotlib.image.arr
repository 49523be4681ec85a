"""Grids of coloured cells, which are sampled at the picture's pixels."""
import numpy as np
from matplotlib._support import Box, floats, given
from matplotlib.artist import styled
from matplotlib.cm import ScalarMappable

_SHARP = "auto", "antialiased", "nearest", "none"
_MOST_SAMPLES = 3


def _as_bytes(colors):
    """Red, green, blue and alpha from 0 to 255. NaN is transparent."""
    colors = np.concatenate([colors, np.ones((*colors.shape[:2], 1))], axis=-1)[..., :4]
    return np.where(np.isnan(colors).any(axis=-1, keepdims=True), 0, np.clip(colors, 0, 1) * 255 + 0.5).astype(np.uint8)


def _averaged(pixels, across, down):
    """The mean of each block of samples, in which a transparent sample has no say in the colour."""
    is_opaque = pixels[..., 3].min() == 255
    total = np.zeros((len(pixels) // down, pixels.shape[1] // across, 4), np.float32)
    for row in range(down):
        for column in range(across):
            sample = pixels[row::down, column::across].astype(np.float32)
            if not is_opaque:
                sample[..., :3] *= sample[..., 3:] / 255
            total += sample
    if not is_opaque:
        total[..., :3] *= 255 * across * down / np.maximum(total[..., 3:], 1)
    return (total / (across * down) + 0.5).astype(np.uint8)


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
        count, order = len(edges) - 1, 1 if edges[-1] >= edges[0] else -1
        positions = np.interp(places, edges[::order], np.arange(count + 1.0)[::order])
        if self._style["interpolation"] in _SHARP:
            return np.take(values, np.clip(positions.astype(int), 0, count - 1), axis=axis)
        positions = np.clip(positions - 0.5, 0, count - 1)
        before, share = positions.astype(int), (positions % 1).reshape(-1, *[1] * (values.ndim - axis - 1))
        return (
            np.take(values, before, axis=axis) * (1 - share)
            + np.take(values, np.minimum(before + 1, count - 1), axis=axis) * share
        )

    def _draw(self, painter):
        x, y = (np.clip(self._transform().along(index, edges), -1e9, 1e9) for index, edges in enumerate(self._edges))
        view, alpha = self.axes._box, self._style["alpha"]
        box = Box(max(x.min(), view.x0), max(y.min(), view.y0), min(x.max(), view.x1), min(y.max(), view.y1))
        if not (box.width > 0 and box.height > 0):
            return
        # Cells that are about as small as pixels are sampled several times in each, or they would make patterns.
        densities = [(len(edges) - 1) * 72 / (np.ptp(edges) * painter.dpi) for edges in (x, y)]
        is_blended = self._style["interpolation"] not in ("nearest", "none")
        samples = [min(int(density + 1.67), _MOST_SAMPLES) if is_blended else 1 for density in densities]
        corner, columns, rows = painter.pixel_centres(box, samples)

        def sampled(values):
            return self._sample(self._sample(values, 0, y, rows), 1, x, columns)

        values = sampled(self._values)
        if values.size:
            pixels = self.to_rgba(values, bytes=True) if values.ndim == 2 else _as_bytes(values)
            if alpha is not None:
                pixels[..., 3] = pixels[..., 3] * (sampled(floats(alpha)) if np.ndim(alpha) else alpha)
            painter.canvas.image(pixels if samples == [1, 1] else _averaged(pixels, *samples), corner)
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
