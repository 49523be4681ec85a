"""An axes without its charts: the box, the two directions, the titles, and the order of drawing."""
import matplotlib as mpl
import numpy as np
from matplotlib._support import Box, Transform, given, one_of, union
from matplotlib.artist import Artist, setp, styled
from matplotlib.axis import Axis
from matplotlib.text import Text

_SIDES = "left", "right", "bottom", "top"


@styled(color=None, linestyle="-", linewidth=None, position=("outward", 0))
class Spine(Artist):
    """One side of the frame."""

    def __init__(self, axes, side):
        super().__init__()
        self.axes, self._index, self._is_high = axes, int(side in ("bottom", "top")), side in ("right", "top")
        settings = mpl.rcParams
        self.set(
            color=settings["axes.edgecolor"],
            linewidth=settings["axes.linewidth"],
            visible=settings[f"axes.spines.{side}"],
        )

    def set_edgecolor(self, color):
        self.set_color(color)

    def _place(self):
        position = self.get_position()
        kind, amount = (
            {"zero": ("data", 0), "center": ("axes", 0.5)}[position] if isinstance(position, str) else position
        )
        low, high = self.axes._box.span(self._index)
        if one_of("position", kind, "outward", "axes", "data") == "outward":
            return high + amount if self._is_high else low - amount
        place = (self.axes.transData if kind == "data" else self.axes.transAxes).along(self._index, amount)
        return float(np.clip(place, 2 * low - high, 2 * high - low))

    def _write(self, painter):
        """In a terminal, a spine is a row or a column of line characters just outside the box."""
        (start, end), size = self.axes._box.span(1 - self._index), painter.cell[1 - self._index]
        place, color = self._place() + (1 if self._is_high else -1), self._paint(self.get_color())
        if self._index:
            first, last = "┌┐" if self._is_high else "└┘"
            return painter.characters(first + "─" * round((end - start) / size) + last, (start - 1, place), color)
        for y in np.arange(start, end, size):
            painter.characters("│", (place, y), color)

    def _draw(self, painter):
        if painter.cell:
            return self._write(painter)
        ends = self.axes._box.grown(self.get_linewidth() / 2).span(1 - self._index)
        line = [(self._place(), end)[:: -1 if self._index else 1] for end in ends]
        painter.line(line, self._paint(self.get_color()), self.get_linewidth(), self.get_linestyle())


class _Together:
    """Several spines, which take the same setting."""

    def __init__(self, spines):
        self.set = lambda **properties: setp(spines, **properties)
        for name in Spine._defaults:
            setattr(self, "set_" + name, lambda value, name=name: self.set(**{name: value}))


class _Spines:
    def __init__(self, axes):
        self.left, self.right, self.bottom, self.top = (Spine(axes, side) for side in _SIDES)

    def __getitem__(self, key):
        if isinstance(key, str):
            return vars(self)[key]
        return _Together(self.values() if key == slice(None) else [self[side] for side in key])

    def __iter__(self):
        return iter(_SIDES)

    def values(self):
        return [self[side] for side in self]

    def items(self):
        return list(zip(self, self.values()))


@styled(aspect="auto", adjustable="box", axisbelow="line", box_aspect=None, frame_on=True, zorder=0)
class Frame(Artist):
    """It stands in a grid (`_spec`), at a share of the figure (`_position`), or where `_locate` says."""

    def __init__(self, figure, spec=None, position=None, locate=None, sharex=None, sharey=None):
        super().__init__()
        self.axes, self.figure, self._spec, self._position, self._locate = self, figure, spec, position, locate
        # The axes that move with this one, and the one that this covers as a twin.
        self._followers, self._twin_of, self._shared = [], None, (sharex, sharey)
        self.transData, self.transAxes = Transform(self, "data", "data"), Transform(self, "box", "box")
        self.xaxis = self.yaxis = None
        self.clear()

    def clear(self):
        """Removes all that is drawn, and resets the limits and the labels."""
        old = self.xaxis, self.yaxis
        self.xaxis, self.yaxis = (
            Axis(self, index, other and other._axis(index)) for index, other in enumerate(self._shared)
        )
        for was, axis in zip(old, (self.xaxis, self.yaxis)):
            if was is not None:
                was._scale.members.remove(was)
                if was._scale.members and was._scale is not axis._scale:
                    axis._scale = was._scale
                    axis._scale.members.append(axis)
                axis._tick_sides, axis._label_sides, axis._label_side = (
                    was._tick_sides,
                    was._label_sides,
                    was._label_side,
                )
        self._artists, self.containers, self._legend, self._mappable = [], [], None, None
        self.spines, self.patch = _Spines(self), mpl.patches.Patch(facecolor=mpl.rcParams["axes.facecolor"])
        self._titles = {
            side: Text(fontsize=mpl.rcParams["axes.titlesize"], ha=side) for side in ("left", "center", "right")
        }
        self.title, self._title_pad, self._title_height, self.axison = self._titles["center"], 6.0, None, True
        self.set_prop_cycle(None)
        self.set_aspect("auto")

    def cla(self):
        """The same as `clear`."""
        self.clear()

    def remove(self):
        self.figure.delaxes(self)

    def _axis(self, index):
        return self.yaxis if index else self.xaxis

    def _next_color(self, kind):
        self._colors_used[kind] += 1
        return self._palette[(self._colors_used[kind] - 1) % len(self._palette)]

    def set_prop_cycle(self, cycler=None, *, color=None):
        """Starts the colours again, from a cycler or a list if one is given."""
        colors = given(color, given(cycler, mpl.rcParams["axes.prop_cycle"]).by_key()["color"])
        self._palette, self._colors_used = list(colors), {"line": 0, "fill": 0}

    def add_artist(self, a):
        """Adds an artist, which has no say in the view."""
        return a._join(self, self._artists)

    def add_patch(self, p):
        """Adds an artist, which the view takes in once there is a chart or `autoscale` is called."""
        self._cover(self.add_artist(p), is_chart=False)
        return p

    add_line = add_patch

    def add_collection(self, collection, autolim=True):
        """Adds an artist, and widens the view to show it."""
        return self._chart(collection) if autolim else self.add_artist(collection)

    def _chart(self, artist):
        self._cover(self.add_artist(artist))
        return artist

    def _cover(self, artist, is_chart=True):
        transform, data = artist._transform(), artist._data()
        for index, values in enumerate(() if data is None else data):
            if transform.spaces[index] == "data":
                self._axis(index)._include(values, is_chart)

    def relim(self):
        """Measures the data again, after it has changed."""
        for axis in self.xaxis, self.yaxis:
            axis._least, axis._least_positive, axis._greatest = np.inf, np.inf, -np.inf
        for artist in self._artists:
            self._cover(artist)

    def _of_kind(self, kind):
        return [artist for artist in self._artists if isinstance(artist, kind)]

    lines = property(lambda self: self._of_kind(mpl.lines.Line2D))
    patches = property(lambda self: self._of_kind(mpl.patches.Patch))
    collections = property(lambda self: self._of_kind(mpl.collections.Collection))
    images = property(lambda self: self._of_kind(mpl.image.AxesImage))
    texts = property(lambda self: self._of_kind(Text))

    def _rough_length(self, index):
        """About how long a side will be, before the figure is laid out."""
        share = (
            np.ptp(self._spec._shares(index)) * 0.77
            if self._spec
            else self._position[2 + index]
            if self._position
            else 0.77
        )
        return share * self.figure._box.span(index)[1]

    def _place(self, slot):
        """Takes the largest box in `slot` that has the right shape, or else widens the view to that shape."""
        self._box, axes = slot, (self.xaxis, self.yaxis)
        for axis in axes:
            axis._view = axis._scale.interval()
        shape, aspect = self.get_box_aspect(), {"equal": 1.0}.get(self.get_aspect(), self.get_aspect())
        if aspect != "auto":
            ends = [axis._scale.forward(np.array(axis._view)) for axis in axes]
            shape = float(aspect) * np.ptp(ends[1]) / np.ptp(ends[0])
        if shape is None or self._twin_of:
            return
        excess = slot.height / slot.width / shape
        if aspect != "auto" and self.get_adjustable() == "datalim":
            index = int(excess > 1)
            middle = ends[index].mean()
            axes[index]._view = tuple(
                axes[index]._scale.backward(middle + (ends[index] - middle) * max(excess, 1 / excess))
            )
        else:
            across, up = (max(share, 1e-3) for share in (min(excess, 1), min(1 / excess, 1)))
            self._box = slot.part((1 - across) / 2, (1 - up) / 2, across, up)

    def _shown_axes(self):
        return [axis for axis in (self.xaxis, self.yaxis) if self.axison and axis.get_visible()]

    def _arrange(self, painter):
        """Places the text around the box, and gives the extent of it all."""
        if not self.get_visible():
            return self._box
        box, self._blocks = self._box, [block for axis in self._shown_axes() for block in axis._arrange(painter)]
        self._text_above = [block.box for block in self._blocks if block.box.y0 > box.y1 - 1]
        for twin in self._followers:
            if twin._twin_of is self and twin.xaxis in twin._shown_axes():
                self._text_above += [block.box for block in twin.xaxis._arrange(painter)]
        pad = 1.25 * painter.cell[1] if painter.cell else self._title_pad
        for side, title in self._titles.items():
            if title._is_shown():
                x, y = box.at({"left": 0, "center": 0.5, "right": 1}[side], given(self._title_height, 1))
                block = title._block(painter, (x, y + pad))
                column = Box(block.box.x0, box.y1, block.box.x1, np.inf)
                if self._title_height is None and (
                    below := [other for other in self._text_above if other.overlaps(column)]
                ):
                    block = title._block(painter, (x, union(below).y1 + pad))
                self._blocks.append(block)
        extents = [artist._extent(painter) for artist in self._drawn()]
        return union(
            [
                box.grown(painter.cell[0]) if painter.cell else box,
                *(block.box for block in self._blocks),
                *filter(None, extents),
            ]
        )

    def _drawn(self):
        legend = [self._legend] if self._legend and self._legend not in self._artists else []
        return [artist for artist in self._artists + legend if artist._is_shown()]

    def _draw(self, painter):
        box, has_frame = self._box, self.axison and self.get_frame_on()
        if has_frame and self.patch.get_visible() and not (self._twin_of or painter.is_transparent):
            painter.clip(None)
            self.patch._trace(painter, box.corners(), True)
        below = {True: 0.5, "line": 1.5, False: 2.5}[self.get_axisbelow()]
        steps = [(artist.get_zorder(), artist.get_clip_on(), artist._draw) for artist in self._drawn()]
        steps += [(below, True, axis._draw_grid) for axis in self._shown_axes() if not painter.cell]
        steps += [
            (2.5, False, part._draw)
            for part in self.spines.values() * has_frame + self._shown_axes()
            if part.get_visible()
        ]
        for _, is_clipped, draw in sorted(steps, key=lambda step: step[0]):
            painter.clip(box if is_clipped else None)
            draw(painter)
        painter.clip(None)
        for block in self._blocks:
            block.draw()
