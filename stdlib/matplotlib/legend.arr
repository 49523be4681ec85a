"""The box that explains the artists."""
import sys
import matplotlib as mpl
import numpy as np
from matplotlib import _support
from matplotlib._support import Box, font_size, given, nth, one_of
from matplotlib.artist import Artist, styled
from matplotlib.text import Text

# In the order of their numbers, after 'best'.
_PLACES = {
    "upper right": (1, 1), "upper left": (0, 1), "lower left": (0, 0), "lower right": (1, 0), "right": (1, 0.5),
    "center left": (0, 0.5), "center right": (1, 0.5), "lower center": (0.5, 0), "upper center": (0.5, 1),
    "center": (0.5, 0.5),
}
_MOST_OBSTACLES = 5000


def _entries(sources, args, handles, labels):
    if args:
        handles, labels = args if len(args) > 1 else (handles, args[0])
    if handles is None and labels is None:
        handles = [handle for axes in sources for handle in axes.get_legend_handles_labels()[0]]
    elif handles is None:
        parts = {id(part) for axes in sources for container in axes.containers for part in _leaves(container)}
        everything = [artist for axes in sources for artist in axes._artists + axes.containers]
        handles = [artist for artist in everything if hasattr(artist, "_draw_key") and id(artist) not in parts]
    handles = list(handles)
    return list(zip(handles, [handle.get_label() for handle in handles] if labels is None else labels))


def _label_color(choice, handle, number):
    if isinstance(choice, str) and choice == "linecolor":
        key = _leaves([handle])[0]
        key = key._keys[-1] if hasattr(key, "_keys") else key
        return mpl.colors.to_rgba_array(key.get_color() if hasattr(key, "get_color") else key.get_facecolor())[0]
    return choice if choice is None or mpl.colors.is_color_like(choice) else nth(choice, number)


def _leaves(parts):
    return [leaf for part in parts for leaf in (_leaves(part) if isinstance(part, (tuple, list)) else [part])]


@styled(clip_on=False, frame_on=True, zorder=5)
class Legend(Artist):
    """`loc` is a corner, a side or 'best', which covers the least data. `bbox_to_anchor` moves it."""

    def __init__(self, parent, sources, *args, handles=None, labels=None, loc=None, bbox_to_anchor=None,
                 bbox_transform=None, ncol=1, ncols=None, fontsize=None, prop=None, labelcolor=None, title=None,
                 title_fontsize=None, frameon=None, framealpha=0.8, facecolor=None, edgecolor="0.8", markerscale=1,
                 reverse=False, **style):
        super().__init__()
        self._parent, self._sources, self.figure = parent, sources, parent.figure
        entries = _entries(sources, args, handles, labels)[:: -1 if reverse else 1]
        if not entries:
            print("note: the legend is empty, since nothing that is drawn has a label=", file=sys.stderr)
        font = {"fontsize": given(fontsize, mpl.rcParams["legend.fontsize"]), "fontdict": prop}
        self.legend_handles, self.texts = [handle for handle, _ in entries], []
        for number, (handle, label) in enumerate(entries):
            self.texts.append(Text(text=label, va="center", color=_label_color(labelcolor, handle, number), **font))
        self._title = Text(text=title, fontsize=title_fontsize, ha="center", va="top")
        face = given(facecolor, mpl.rcParams["axes.facecolor"])
        self._frame = mpl.patches.Patch(facecolor=face, edgecolor=edgecolor, alpha=framealpha, linewidth=0.8)
        loc = given(loc, "upper right" if parent is self.figure else "best")
        loc = ["best", *_PLACES][loc] if isinstance(loc, int) else loc
        self._loc = one_of("loc", loc.removeprefix("outside "), "best", *_PLACES) if isinstance(loc, str) else loc
        self._anchor, self._anchor_space = bbox_to_anchor, bbox_transform
        self._columns, self._scale = given(ncols, ncol), markerscale
        self.set(frame_on=given(frameon, mpl.rcParams["legend.frameon"]), **style)

    def get_texts(self):
        return self.texts

    def get_title(self):
        return self._title

    def set_title(self, title):
        self._title.set_text(title)

    def set_draggable(self, state):
        """Does nothing, since there is no window."""

    def get_frame(self):
        return self._frame

    def remove(self):
        self.set_visible(False)

    def _is_shown(self):
        return self.get_visible() and bool(self.texts)

    def _measure(self, painter):
        """The size of a letter, that of the whole, and each entry's left and middle from the top left corner."""
        em = painter.cell[0] if painter.cell else font_size(self.texts[0].get_fontsize())
        blocks, gap = [text._block(painter, (0, 0)) for text in self.texts], 0 if painter.cell else 0.5 * em
        title = self._title._block(painter, (0, 0)) if self._title._is_shown() else None
        x, top, height, places = 0.4 * em, 0.4 * em + (title.height + gap if title else 0), 0, []
        for column in np.array_split(np.arange(len(blocks)), min(self._columns, len(blocks))):
            y = top
            for number in column:
                places.append((x, y + blocks[number].height / 2))
                y += blocks[number].height + gap
            x, height = x + 4.8 * em + max(blocks[number].width for number in column), max(height, y - gap)
        return em, (max(x - 1.6 * em, title.width + 0.8 * em if title else 0), height + 0.4 * em), places

    def _boxes(self, em, size):
        """The places that it may take, in order of preference."""
        region = self._parent._box
        if self._anchor is not None:
            x, y, width, height = (*self._anchor, 0, 0)[:4]
            space = self._anchor_space or _support.Transform(self._parent, "box", "box")
            region = Box(*space.to_page([x, x + width], [y, y + height]).ravel().tolist())
        if isinstance(self._loc, str):
            shares = _PLACES.values() if self._loc == "best" else [_PLACES[self._loc]]
            corners = [np.subtract(region.grown(-0.5 * em).at(*share), np.multiply(share, size)) for share in shares]
        else:
            corners = [np.array(region.at(*self._loc))]
        return [Box(*corner.tolist(), *(corner + size).tolist()) for corner in corners]

    def _extent(self, painter):
        return self._boxes(*self._measure(painter)[:2])[0]

    def _emptiest(self, boxes):
        found = [artist._obstacles() for axes in self._sources for artist in axes._artists if artist._is_shown()]
        found = [points[:: 1 + len(points) // _MOST_OBSTACLES] for points in found if points is not None]
        x, y = np.concatenate([np.empty((0, 2)), *found]).T
        return min(boxes, key=lambda box: np.count_nonzero((x > box.x0) & (x < box.x1) & (y > box.y0) & (y < box.y1)))

    def _draw(self, painter):
        em, size, places = self._measure(painter)
        boxes = self._boxes(em, size)
        box = self._emptiest(boxes) if len(boxes) > 1 else boxes[0]
        if painter.cell:
            box = painter.on_cells(box)
            painter.shape(box.corners(), mpl.colors.to_rgba(self._frame.get_facecolor()))
            places = [(x, y - 0.4 * em) for x, y in places]
        elif self.get_frame_on() and self._frame.get_visible():
            self._frame._trace(painter, box.corners(), True)
        if self._title._is_shown():
            self._title._block(painter, (box.x0 + box.width / 2, box.y1 - 0.4 * em)).draw()
        for handle, text, (x, y) in zip(self.legend_handles, self.texts, places):
            x, y = box.x0 + x, box.y1 - y
            for part in _leaves([handle]):
                part._draw_key(painter, Box(x, y - 0.35 * em, x + 2 * em, y + 0.35 * em), self._scale)
            text._block(painter, (x + 2.8 * em, y)).draw()
