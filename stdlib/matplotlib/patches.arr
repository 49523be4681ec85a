"""Filled shapes."""
import numpy as np
from matplotlib._support import floats, given
from matplotlib.artist import Artist, styled


def _rotated(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]]) if degrees else points


@styled(edgecolor=None, facecolor="C0", fill=True, linestyle="-", linewidth=1.0)
class Patch(Artist):
    """A shape with a face and an edge. By itself it has no outline, and serves as a key in a legend."""

    _is_closed = True

    def __init__(self, **properties):
        super().__init__()
        self.set(**properties)

    def set_color(self, color):
        self.set(facecolor=color, edgecolor=color)

    def _outline(self):
        return np.empty((0, 2))

    def _data(self):
        return self._outline().T

    def _obstacles(self):
        points = self._transform().to_page(*self._data())
        if len(points) != 4:
            return points
        across, up = (share.reshape(-1, 1) for share in np.meshgrid(np.linspace(0, 1, 4), np.linspace(0, 1, 12)))
        return points[0] + across * (points[1] - points[0]) + up * (points[3] - points[0])

    def _draw(self, painter):
        self._trace(painter, self._transform().to_page(*self._data()), self._is_closed)

    def _draw_key(self, painter, box, scale):
        self._trace(painter, box.corners(), True)

    def _colors(self):
        style = self._style
        face = self._paint(style["facecolor"] if style["fill"] else "none")
        return face, self._paint(given(style["edgecolor"], "none" if style["fill"] else "black"))

    def _trace(self, painter, points, is_closed):
        style = self._style
        closed = is_closed or style["fill"]
        painter.shape(points, *self._colors(), style["linewidth"], style["linestyle"], closed=closed)


class Polygon(Patch):
    """The shape with these corners."""

    def __init__(self, xy, *, closed=True, **properties):
        super().__init__(**properties)
        self.xy, self._is_closed = floats(xy).reshape(-1, 2), closed

    def get_xy(self):
        return self.xy

    def set_xy(self, xy):
        self.xy = floats(xy)

    def _outline(self):
        return self.xy


@styled(angle=0, height=0, width=0, x=0, y=0)
class Rectangle(Patch):
    """A rectangle from the corner `xy`, turned about it by `angle` degrees."""

    def __init__(self, xy, width, height, *, angle=0, **properties):
        super().__init__(x=xy[0], y=xy[1], width=width, height=height, angle=angle, **properties)

    def get_xy(self):
        return self.get_x(), self.get_y()

    def set_xy(self, xy):
        self.set(x=xy[0], y=xy[1])

    xy = property(get_xy, set_xy)

    def _outline(self):
        width, height = self.get_width(), self.get_height()
        return (
            _rotated(np.array([(0, 0), (width, 0), (width, height), (0, height)], float), self.get_angle())
            + self.get_xy()
        )


class Ellipse(Patch):
    """An ellipse around `xy`, turned by `angle` degrees."""

    def __init__(self, xy, width, height, *, angle=0, **properties):
        super().__init__(**properties)
        self.center, self.width, self.height, self.angle = xy, width, height, angle

    def set_center(self, xy):
        self.center = xy

    def _outline(self):
        turns = np.linspace(0, 2 * np.pi, 120, endpoint=False)
        ring = np.column_stack([self.width * np.cos(turns), self.height * np.sin(turns)]) / 2
        return _rotated(ring, self.angle) + floats(self.center).ravel()


class Circle(Ellipse):
    """A circle around `xy`."""

    def __init__(self, xy, radius=5, **properties):
        super().__init__(xy, 2 * radius, 2 * radius, **properties)

    def get_radius(self):
        return self.width / 2

    def set_radius(self, radius):
        self.width = self.height = 2 * radius

    radius = property(get_radius, set_radius)


def arrow_outline(start, end, width, head_width, head_length):
    """The corners of arrows whose tips are at `end`. Each argument may have leading axes."""
    start, along = np.asarray(start, dtype=float), np.asarray(end, dtype=float) - start
    length = np.hypot(along[..., 0], along[..., 1])
    unit = along / np.where(length > 0, length, 1)[..., None]
    neck, zero = length - head_length, np.zeros_like(length)
    forwards = np.stack([zero, neck, neck, length, neck, neck, zero], axis=-1)
    halves = [zero + width / 2, zero + width / 2, zero + head_width / 2]
    sideways = np.stack([*halves, zero, *(-half for half in halves[::-1])], axis=-1)
    normal = unit[..., ::-1] * (-1, 1)
    return start[..., None, :] + forwards[..., None] * unit[..., None, :] + sideways[..., None] * normal[..., None, :]
