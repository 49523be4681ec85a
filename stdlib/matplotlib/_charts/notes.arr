"""Text and arrows among the data."""
import numpy as np
from matplotlib._support import canonical, given
from matplotlib.patches import Polygon, arrow_outline
from matplotlib.text import Annotation, Text


def text(self, x, y, s, fontdict=None, **style):
    """Writes text at a point. With `transform=ax.transAxes`, the point is in shares of the axes."""
    x, y = self.xaxis._numbers(x).item(), self.yaxis._numbers(y).item()
    return self._chart(Text(x, y, s, fontdict=fontdict, **style))


def annotate(self, text, xy, xytext=None, xycoords="data", textcoords=None, arrowprops=None, annotation_clip=None,
             **style):
    """Writes text about the point `xy` at `xytext`, with an arrow between them if there are `arrowprops`."""
    xy = self.xaxis._numbers(xy[0]).item(), self.yaxis._numbers(xy[1]).item()
    return self._chart(Annotation(text, xy, xytext, xycoords, textcoords, arrowprops, annotation_clip, **style))


def arrow(self, x, y, dx, dy, *, width=0.001, head_width=None, head_length=None, length_includes_head=False, **style):
    """An arrow from a point. All its sizes are in the units of the data."""
    start, along = np.array([x, y], float).ravel(), np.array([dx, dy], float).ravel()
    head_width = given(head_width, 3 * width)
    head_length, style = given(head_length, 1.5 * head_width), canonical(style)
    if not length_includes_head and along.any():
        along *= 1 + head_length / np.hypot(*along)
    outline = arrow_outline(start, start + along, width, head_width, head_length)
    return self._chart(Polygon(outline, **{**({} if "color" in style else {"edgecolor": "black"}), **style}))
