"""Lines with markers."""
import matplotlib as mpl
import numpy as np
from matplotlib import _support
from matplotlib._support import floats, given, is_filled, marker_outline, one_of
from matplotlib.artist import Artist, styled

_STEP_STYLES = "default", "steps", "steps-pre", "steps-post", "steps-mid"


def staircase(x, y, where):
    """The corners of the steps through some points. The value changes 'pre', 'post' or 'mid' each interval."""
    if one_of("where", where, "pre", "post", "mid") == "mid":
        return np.concatenate([x[:1], np.repeat((x[1:] + x[:-1]) / 2, 2), x[-1:]]), np.repeat(y, 2)
    x, y = np.repeat(x, 2), np.repeat(y, 2)
    return (x[:-1], y[1:]) if where == "pre" else (x[1:], y[:-1])


@styled(
    color="C0", drawstyle="default", fillstyle="full", linestyle="-", linewidth=None, marker=None, markeredgecolor=None,
    markeredgewidth=1.0, markerfacecolor=None, markersize=None, markevery=None, zorder=2,
)
class Line2D(Artist):
    """A line through points, with a gap at each NaN."""

    def __init__(self, xdata, ydata, **properties):
        super().__init__()
        self.set_data(xdata, ydata)
        self.set(linewidth=mpl.rcParams["lines.linewidth"], markersize=mpl.rcParams["lines.markersize"])
        self.set(**properties)

    def get_xdata(self):
        return self._x

    def get_ydata(self):
        return self._y

    def get_data(self):
        return self._x, self._y

    def get_xydata(self):
        return np.column_stack([self._x, self._y])

    def set_xdata(self, x):
        self._x = floats(x).ravel()

    def set_ydata(self, y):
        self._y = floats(y).ravel()

    def set_data(self, *data):
        x, y = data[0] if len(data) == 1 else data
        self.set_xdata(x)
        self.set_ydata(y)

    def set_dashes(self, lengths):
        self.set_linestyle((0, lengths))

    def set_drawstyle(self, drawstyle):
        self._style["drawstyle"] = one_of("drawstyle", drawstyle, *_STEP_STYLES)

    def _data(self):
        return self._x, self._y

    def _obstacles(self):
        points = self._transform().to_page(self._x, self._y)
        if not 1 < len(points) < 200 or _support.dash_pattern(self._style["linestyle"]) is None:
            return points
        places = np.linspace(0, len(points) - 1, 200)
        return np.column_stack([np.interp(places, np.arange(len(points)), along) for along in points.T])

    def _draw(self, painter):
        style = self._style["drawstyle"]
        points = line = self._transform().to_page(self._x, self._y)
        if style != "default":
            line = self._transform().to_page(*staircase(self._x, self._y, style[len("steps-") :] or "pre"))
        every = given(self._style["markevery"], 1)
        if isinstance(every, float):
            every = max(1, round(every * len(points)))
        every = (0, every) if isinstance(every, (int, np.integer)) else every
        self._trace(painter, line, points[slice(every[0], None, every[1]) if isinstance(every, tuple) else every])

    def _draw_key(self, painter, box, scale):
        self._trace(painter, [box.at(0, 0.5), box.at(1, 0.5)], [box.at(0.5, 0.5)], scale)

    def _trace(self, painter, line, marked, scale=1):
        style, outline = self._style, marker_outline(self._style["marker"])
        painter.line(line, self._paint(style["color"]), style["linewidth"], style["linestyle"])
        if outline is not None:
            face, edge = (self._paint(given(style[f"marker{part}color"], style["color"])) for part in ("face", "edge"))
            face = face if is_filled(outline) and style["fillstyle"] != "none" else None
            width = 0 if style["marker"] == "," else style["markeredgewidth"]
            painter.canvas.marks(outline, marked, style["markersize"] * scale, face, edge, width)
