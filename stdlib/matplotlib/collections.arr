"""Many like shapes as one artist, each with its own colour."""
import matplotlib as mpl
import numpy as np
from matplotlib._support import floats, given, is_filled, marker_outline, nth
from matplotlib.artist import styled
from matplotlib.cm import ScalarMappable
from matplotlib.colors import to_rgba_array
from matplotlib.patches import arrow_outline


@styled(edgecolor="none", facecolor="C0", linestyle="-", linewidth=1.0)
class Collection(ScalarMappable):
    """Its colours are given, or come from its values by a colour map."""

    def __init__(self, cmap=None, norm=None, vmin=None, vmax=None, array=None, **properties):
        super().__init__(norm, cmap, vmin, vmax)
        self.set_array(array)
        self.set(**properties)

    def set_color(self, color):
        self.set(facecolor=color, edgecolor=color)

    def set_edgecolor(self, color):
        self._style["edgecolor"] = None if isinstance(color, str) and color == "face" else to_rgba_array(color)

    def get_facecolor(self):
        is_mapped = self._values is not None and not (
            isinstance(self._style["facecolor"], str) and self._style["facecolor"] == "none"
        )
        return to_rgba_array(
            self.to_rgba(self._values.ravel()) if is_mapped else self._style["facecolor"], self.get_alpha()
        )

    def _colors(self):
        faces, edges = self.get_facecolor(), self._style["edgecolor"]
        return faces, faces if edges is None else to_rgba_array(edges, self.get_alpha())

    def _width(self):
        return float(np.mean(self._style["linewidth"]))


@styled(edgecolor=None, marker="o")
class PathCollection(Collection):
    """The markers of `scatter`."""

    def __init__(self, offsets, sizes, **properties):
        super().__init__(**properties)
        self.set_offsets(offsets)
        self.set_sizes(sizes)

    def get_offsets(self):
        return self._offsets

    def set_offsets(self, offsets):
        self._offsets = floats(offsets).reshape(-1, 2)

    def get_sizes(self):
        return self._sizes

    def set_sizes(self, sizes):
        self._sizes = floats(sizes).ravel()

    def legend_elements(self):
        """For `legend`: a marker and a label for each value of `c`, or for round values if it has more than nine."""
        values = np.unique(self._values[np.isfinite(self._values)]) if self._values is not None else np.empty(0)
        if len(values) > 9:
            ticks = mpl.ticker.MaxNLocator(9, steps=(1, 2, 2.5, 3, 5, 6, 8, 10)).tick_values(values[0], values[-1])
            values = ticks[(ticks >= values[0]) & (ticks <= values[-1])]
        look = {"linestyle": "none", "marker": self.get_marker(), "alpha": self.get_alpha()}
        handles = [mpl.lines.Line2D([], [], color=color, **look) for color in self.to_rgba(values)]
        return handles, [f"{value:g}".replace("-", "−") for value in values]

    def _data(self):
        return self._offsets.T

    def _obstacles(self):
        return self._transform().to_page(*self._data())

    def _draw(self, painter):
        self._mark(painter, self._obstacles(), np.sqrt(self._sizes), *self._colors())

    def _draw_key(self, painter, box, scale):
        size = np.sqrt((self._sizes.min() + self._sizes.max()) / 2) if self._sizes.size else 6
        self._mark(painter, [box.at(0.5, 0.5)], size * scale, *(colors[:1] for colors in self._colors()))

    def _mark(self, painter, centres, sizes, faces, edges):
        outline = marker_outline(self._style["marker"])
        if outline is not None:
            faces, edges = (faces, edges) if is_filled(outline) else (None, faces)
            painter.canvas.marks(outline, centres, sizes, faces, edges, self._width())


class PolyCollection(Collection):
    """Polygons, as a list of arrays of corners or as one array of them all."""

    _is_smooth = True

    def __init__(self, verts, **properties):
        super().__init__(**properties)
        self.set_verts(verts)

    def set_verts(self, verts):
        is_even = isinstance(verts, np.ndarray) or len({len(part) for part in verts}) == 1
        self._stacks = [floats(verts)] if is_even else [floats(part).reshape(1, -1, 2) for part in verts]

    def _data(self):
        return np.concatenate([np.empty((0, 2)), *(stack.reshape(-1, 2) for stack in self._stacks)]).T

    def _obstacles(self):
        return self._transform().to_page(*self._data())

    def _pieces(self, *colors):
        """Each stack of outlines on the page, with its rows of each of the colours."""
        for number, stack in enumerate(self._stacks):
            own = [rows if len(self._stacks) == 1 else nth(rows, number) for rows in colors]
            yield self._transform().to_page(stack[..., 0], stack[..., 1]), *own

    def _draw(self, painter):
        for points, faces, edges in self._pieces(*self._colors()):
            painter.shape(points, faces, edges, self._width(), self._style["linestyle"], smooth=self._is_smooth)

    def _draw_key(self, painter, box, scale):
        painter.shape(
            box.corners(), *(colors[:1] for colors in self._colors()), self._width(), self._style["linestyle"]
        )


class PatchCollection(PolyCollection):
    """Shapes as one artist. With `match_original`, each keeps its colours."""

    def __init__(self, patches, *, match_original=False, **properties):
        patches = list(patches)
        if match_original:
            faces, edges = zip(*[patch._colors() for patch in patches])
            properties = {"facecolor": np.array(faces), "edgecolor": np.array(edges), **properties}
        super().__init__([patch._outline() for patch in patches], **properties)


@styled(linewidth=1.5, zorder=2)
class LineCollection(PolyCollection):
    """Lines, as a list of arrays of points or as one array of them all."""

    def set_segments(self, segments):
        self.set_verts(segments)

    def _draw(self, painter):
        for points, colors in self._pieces(self.get_facecolor()):
            painter.line(points, colors, self._width(), self._style["linestyle"])

    def _draw_key(self, painter, box, scale):
        painter.line(
            [box.at(0, 0.5), box.at(1, 0.5)], self.get_facecolor()[:1], self._width(), self._style["linestyle"]
        )


@styled(
    angles="uv", facecolor="black", headaxislength=4.5, headlength=5, headwidth=3, linewidth=0, pivot="tail",
    scale=None, scale_units=None, units="width", width=None,
)
class Quiver(Collection):
    """The arrows of `quiver`."""

    def __init__(self, x, y, u, v, **properties):
        super().__init__(**properties)
        self.X, self.Y = x.ravel(), y.ravel()
        self.set_UVC(u, v)

    def set_UVC(self, U, V, C=None):
        self.U, self.V = floats(U).ravel(), floats(V).ravel()
        if C is not None:
            self.set_array(C)

    def _data(self):
        return self.X, self.Y

    def _unit(self, name, painter):
        """The length on the page of a unit of this name."""
        box, (across, up) = self.axes._box, (abs(np.diff(self.axes._axis(index)._view)[0]) for index in (0, 1))
        lengths = {
            "width": box.width,
            "height": box.height,
            "x": box.width / across,
            "y": box.height / up,
            "inches": 72,
        }
        lengths.update(dots=72 / painter.dpi, xy=np.hypot(box.width, box.height) / np.hypot(across, up))
        return lengths[name]

    def _vectors(self, starts, painter):
        """Each arrow on the page, from its tail to its tip."""
        style, vectors, count = self._style, np.column_stack([self.U, self.V]), len(self.U)
        in_data = self._transform().to_page(self.X + self.U, self.Y + self.V) - starts
        if style["scale_units"] == "xy":
            lengths = np.hypot(*in_data.T)
        else:
            lengths = np.hypot(*vectors.T) * self._unit(style["scale_units"] or style["units"], painter)
        if isinstance(style["angles"], str):
            turns = np.arctan2(*(in_data if style["angles"] == "xy" else vectors).T[::-1])
        else:
            turns = np.radians(floats(style["angles"]).ravel())
        usual = np.mean(lengths[np.isfinite(lengths)]) * 1.8 * max(10, count**0.5) / self.axes._box.width
        return (lengths / given(style["scale"], usual or 1))[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])

    def _draw(self, painter):
        style, starts = self._style, self._transform().to_page(self.X, self.Y)
        vectors = self._vectors(starts, painter)
        usual = 0.06 * self.axes._box.width / np.clip(len(starts) ** 0.5, 8, 25)
        width = usual if style["width"] is None else style["width"] * self._unit(style["units"], painter)
        # An arrow that is shorter than its head shrinks as a whole, but not to less than a dot.
        length = np.maximum(np.hypot(*vectors.T), 1e-9)
        vectors, length = vectors * np.maximum(1, width / length)[:, None], np.maximum(length, width)
        width = width * np.clip(length / (style["headlength"] * width), 0.3, 1)
        starts = starts - vectors * {"tail": 0, "mid": 0.5, "middle": 0.5, "tip": 1}[style["pivot"]]
        head = np.minimum(style["headaxislength"] * width, length)
        painter.shape(
            arrow_outline(starts, starts + vectors, width, style["headwidth"] * width, head),
            *self._colors(),
            self._width(),
        )

    def _draw_key(self, painter, box, scale):
        painter.shape(box.corners(), self.get_facecolor()[:1])
