"""Places on the page, in points from its bottom left corner, and the painter that draws there."""
import numpy as np
from matplotlib import _native
from matplotlib._support import dash_pattern


class Box:
    def __init__(self, x0, y0, x1, y1):
        self.x0, self.y0, self.x1, self.y1 = x0, y0, x1, y1
        self.width, self.height = x1 - x0, y1 - y0
        self.bounds = x0, y0, self.width, self.height

    def __iter__(self):
        return iter((self.x0, self.y0, self.x1, self.y1))

    def span(self, index):
        """Its two ends along x (0) or y (1)."""
        return (self.y0, self.y1) if index else (self.x0, self.x1)

    def at(self, x, y):
        """The point at these shares of its width and height."""
        return self.x0 + x * self.width, self.y0 + y * self.height

    def part(self, x, y, width, height):
        return Box(*self.at(x, y), *self.at(x + width, y + height))

    def grown(self, margin):
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def corners(self):
        return [(self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1)]

    def overlaps(self, other):
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1


def union(boxes):
    x0, y0, x1, y1 = zip(*boxes)
    return Box(min(x0), min(y0), max(x1), max(y1))


class Transform:
    """Says for x and for y whether a coordinate is 'data', or a share of the 'box' of an axes or a figure."""

    def __init__(self, owner, *spaces):
        self.owner, self.spaces = owner, spaces

    def along(self, index, values):
        if self.spaces[index] == "data":
            return self.owner._axis(index)._to_page(values)
        start, end = self.owner._box.span(index)
        return start + np.asarray(values) * (end - start)

    def to_page(self, x, y):
        """Points with x and y along a last axis."""
        return np.stack(np.broadcast_arrays(self.along(0, x), self.along(1, y)), axis=-1)


class Painter:
    """Measures text from the start, and draws once it has a canvas."""

    def __init__(self, format, dpi, cell=None):
        self.format, self.dpi, self.cell, self.is_transparent = format, dpi, cell, False

    def open(self, area):
        self.area, self.canvas = area, _native.canvas(self.format, tuple(area), self.dpi)

    def clip(self, box):
        self.canvas.clip(box and tuple(box))

    def line(self, points, color, width, style="-"):
        self.shape(points, None, color, width, style, closed=False)

    def shape(self, points, fill, edge=None, width=0, style="-", closed=True, smooth=True):
        """One outline, or a stack of them with a colour each."""
        dashes = dash_pattern(style)
        if np.size(points):
            edge = None if dashes is None else edge
            self.canvas.paths(points, fill, edge, width, [length * width for length in dashes or ()], closed, smooth)

    def on_cells(self, box):
        """In a terminal, the nearest box of whole characters."""
        if not self.cell:
            return box
        x0, y0, x1, y1 = (round(end / size) * size for end, size in zip(box, self.cell * 2))
        return Box(x0, y0, max(x1, x0 + self.cell[0]), max(y1, y0 + self.cell[1]))

    def characters(self, text, at, color):
        """In a terminal, writes from the cell that holds a point."""
        x, y = (place // size * size for place, size in zip(at, self.cell))
        self.canvas.label([(text, 1, 0, False, False)], (x, y + self.cell[1] / 4), 0, 0, color)

    def pixel_centres(self, box):
        """The top left corner of the pixels in a box, and the middles of their columns and rows."""
        size, area = 72 / self.dpi, self.area
        left, right = (round((min(max(x, area.x0), area.x1) - area.x0) / size) for x in box.span(0))
        bottom, top = (round((area.y1 - min(max(y, area.y0), area.y1)) / size) for y in box.span(1))
        across = np.arange(left, right) + 0.5
        down = np.arange(top, bottom) + 0.5
        return (area.x0 + left * size, area.y1 - top * size), area.x0 + across * size, area.y1 - down * size
