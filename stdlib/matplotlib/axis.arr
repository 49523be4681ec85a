"""One direction of an axes: its scale and limits, its ticks and its label."""
import matplotlib as mpl
import numpy as np
from matplotlib import _support, ticker
from matplotlib._support import are_alike, finite_range, floats, font_size, given, ignore_styling, one_of, union
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.text import Text

_TICK_OPTIONS = "color", "direction", "length", "pad", "width"


def _finite(*ends):
    largest = float(np.finfo(float).max)
    return tuple([min(max(float(end), -largest), largest) for end in ends])


class _Categories(ticker.Formatter):
    def __init__(self, places):
        self.places = places

    def _labels(self, ticks, low, high):
        names = {place: name for name, place in self.places.items()}
        return [names.get(round(tick), "") for tick in ticks.tolist()], ""


class _Scale:
    """What axes that share a direction have in common."""

    def __init__(self):
        self.members, self.categories, self.margin = [], {}, 0.05
        # `limits` is `None` while they follow the data.
        self.limits, self.is_inverted = None, False
        # Shapes alone do not move the view.
        self.has_chart = False
        self.use("linear")

    def use(self, name, base=10, linthresh=2.0, nonpositive=None):
        self.name = one_of("scale", name, "linear", "log", "symlog")
        self.locators, self.formatters = (
            [ticker.AutoLocator(), ticker.NullLocator()],
            [ticker.ScalarFormatter(), ticker.NullFormatter()],
        )
        self.forward = self.backward = lambda values: values
        if name == "log":
            self.locators = [ticker.LogLocator(base), ticker.LogLocator(base, "auto")]
            # What is not positive lies far below the view, so that a bar or a line runs off towards it.
            self.forward = lambda values: np.where(
                values <= 0, np.nan if nonpositive == "mask" else -1000.0, np.log10(values)
            )
            self.backward = lambda places: 10.0 ** np.maximum(places, -307)
        elif name == "symlog":
            self.locators[0], linear = ticker.SymmetricalLogLocator(linthresh=linthresh, base=base), 1 / (1 - 1 / base)
            self.forward = lambda values: np.where(
                abs(values) <= linthresh,
                values * linear / linthresh,
                np.sign(values) * (linear + np.log(abs(values) / linthresh) / np.log(base)),
            )
            self.backward = lambda places: np.where(
                abs(places) <= linear,
                places * linthresh / linear,
                np.sign(places) * linthresh * float(base) ** (abs(places) - linear),
            )
        if name != "linear":
            self.formatters[0] = ticker.LogFormatterSciNotation(base)

    def _widened(self, low, high):
        """Limits that differ."""
        low, high = _finite(low, high)
        if not are_alike(low, high):
            return low, high
        if self.name == "log":
            return _finite(low / 10, high * 10)
        return _finite(low - 0.05 * abs(low), high + 0.05 * abs(high)) if abs(low) > 1e-285 else (-0.05, 0.05)

    def fitted(self):
        """The limits that show all the data, with a margin except at an edge such as a bar's foot."""
        is_log = self.name == "log"
        low, high = (
            min(axis._least_positive if is_log else axis._least for axis in self.members),
            max(axis._greatest for axis in self.members),
        )
        if low > high or not self.has_chart:
            return (1.0, 10.0) if is_log else (0.0, 1.0)
        start, end = self.forward(np.array(self._widened(low, high)))
        # The width itself may overflow.
        margin = (end / 2 - start / 2) * (2 * self.margin)
        padded = self.backward(np.array([start - margin, end + margin]))
        slack = 1e-9 * high - 1e-9 * low
        edges = [
            edge for axis in self.members for edge in axis._sticky_edges if (edge > 0 or not is_log) and low < high
        ]
        return max([padded[0], *(edge for edge in edges if edge <= low + slack)]), min(
            [padded[1], *(edge for edge in edges if edge >= high - slack)]
        )

    def interval(self):
        if self.limits is None:
            return self._widened(*self.fitted())[:: -1 if self.is_inverted else 1]
        usable = [end if end > 0 or self.name != "log" else self.fitted()[0] for end in self.limits]
        return self._widened(*usable)


class Axis(Artist):
    """The x or the y direction of an axes."""

    def __init__(self, axes, index, shared=None):
        super().__init__()
        self.axes, self.figure, self._index, settings, name = axes, axes.figure, index, mpl.rcParams, "xy"[index]
        self._scale = shared._scale if shared else _Scale()
        self._scale.members.append(self)
        self._forget_data()
        self.label = Text(
            color=settings["axes.labelcolor"], fontsize=settings["axes.labelsize"], ha="center", rotation=90 * index
        )
        self.labelpad, self._label_side = 4.0, 0
        # Each pair is for the low side and the high one, or for the major ticks and the minor ones.
        self._tick_sides, self._label_sides = [True, False], [True, False]
        look = {"color": settings[f"{name}tick.color"], "direction": settings[f"{name}tick.direction"], "pad": 3.5}
        self._ticks = [{**look, "length": 3.5, "width": 0.8}, {**look, "length": 2.0, "width": 0.6}]
        self._tick_text = Text(
            color=look["color"], fontsize=settings[f"{name}tick.labelsize"], ha="right" if index else "center"
        )
        grid = {key: settings[f"grid.{key}"] for key in ("alpha", "color", "linestyle", "linewidth")}
        self._grids = [mpl.lines.Line2D([], [], visible=is_on, **grid) for is_on in (settings["axes.grid"], False)]

    def _forget_data(self):
        self._least, self._least_positive, self._greatest, self._sticky_edges = np.inf, np.inf, -np.inf, set()

    def _include(self, values, is_chart=True):
        self._scale.has_chart |= is_chart
        low, high = finite_range(values)
        self._least, self._greatest = min(self._least, low), max(self._greatest, high)
        self._least_positive = min(self._least_positive, low if low > 0 else finite_range(values[values > 0])[0])

    def _numbers(self, values):
        """The values as floats. Strings are categories, which count up from 0."""
        items = [values] if isinstance(values, str) else values
        if np.iterable(items) and (not isinstance(items, np.ndarray) or items.dtype.kind == "U"):
            items = list(items)
        if not (isinstance(items, list) and any(isinstance(item, str) for item in items)):
            return floats(items)
        names = self._scale.categories
        if not names:
            self._scale.formatters[0] = _Categories(names)
        places = floats([names.setdefault(str(item), len(names)) for item in items])
        self._scale.locators[0] = ticker.FixedLocator(range(len(names)))
        return places[0] if isinstance(values, str) else places

    def _set_limits(self, low, high):
        if high is None and np.iterable(low) and not isinstance(low, str):
            low, high = low
        limits = [
            old if new is None else self._numbers(new).item() for old, new in zip(self._scale.interval(), (low, high))
        ]
        if not np.isfinite(limits).all():
            raise ValueError("the limits of an axis cannot be NaN or infinite")
        self._scale.limits = limits
        return self.get_view_interval()

    def get_view_interval(self):
        return tuple(np.array(self._scale.interval()))

    def get_inverted(self):
        low, high = self._scale.interval()
        return low > high

    def set_inverted(self, inverted):
        scale = self._scale
        scale.is_inverted = inverted
        scale.limits = scale.limits and sorted(scale.limits, reverse=bool(inverted))

    def get_scale(self):
        return self._scale.name

    def set_major_locator(self, locator):
        self._scale.locators[0] = locator

    def set_minor_locator(self, locator):
        self._scale.locators[1] = locator

    def get_major_locator(self):
        return self._scale.locators[0]

    def get_major_formatter(self):
        return self._scale.formatters[0]

    def set_major_formatter(self, formatter):
        self._set_formatter(formatter, False)

    def set_minor_formatter(self, formatter):
        self._set_formatter(formatter, True)

    def _set_formatter(self, formatter, minor):
        if not isinstance(formatter, ticker.Formatter):
            formatter = (ticker.StrMethodFormatter if isinstance(formatter, str) else ticker.FuncFormatter)(formatter)
        self._scale.formatters[minor] = formatter

    def _room(self, length):
        """How many intervals fit along a length."""
        return int(np.clip(length / (font_size(self._tick_text.get_fontsize()) * (2 if self._index else 3)), 1, 9))

    def _located(self, view, room, minor=False):
        low, high = sorted(view)
        locator, majors = self._scale.locators[minor], self._located(view, room) if minor else None
        if not minor:
            return locator._ticks(low, high, room)
        ticks = (
            locator._between(majors, low, high)
            if isinstance(locator, ticker.AutoMinorLocator)
            else locator._ticks(low, high, room)
        )
        return ticks[~np.isclose(ticks[:, None], majors, rtol=1e-9, atol=0).any(axis=1)]

    def get_ticklocs(self, *, minor=False):
        return self._located(self._scale.interval(), self._room(self.axes._rough_length(self._index)), minor)

    def set_ticks(self, ticks, labels=None, *, minor=False, **text):
        """Puts the ticks at these places, and widens the view to show them all."""
        ticks, scale = self._numbers(ticks).ravel(), self._scale
        scale.locators[minor] = ticker.FixedLocator(ticks)
        if ticks.size and scale.limits is None:
            (low, high), ends = sorted(scale.interval()), finite_range(ticks)
            outside = [end for end in ends if not low <= end <= high]
            # With no data, one end alone would be all that the view shows.
            edges = ends if outside and not scale.has_chart else outside
            self._sticky_edges |= set(edges)
            self._include(np.array(edges), is_chart=bool(edges))
        elif ticks.size:
            scale.limits = sorted(finite_range(np.append(ticks, scale.limits)), reverse=self.get_inverted())
        if labels is not None:
            self.set_ticklabels(labels, minor=minor, **text)

    def get_ticklabels(self, minor=False):
        """The labels. They share one style, so setting one sets all."""
        ticks, labels = self.get_ticklocs(minor=minor), []
        for text in (
            self._scale.formatters[minor]._labels(ticks, *sorted(self._scale.interval()))[0] if ticks.size else []
        ):
            labels.append(Text(text=text))
            labels[-1]._style = self._tick_text._style
        return labels

    def set_ticklabels(self, labels, *, minor=False, **text):
        """Labels the ticks in order."""
        labels = [label.get_text() if isinstance(label, Text) else str(label) for label in labels]
        locator, ticks = self._scale.locators[minor], self.get_ticklocs(minor=minor)
        if isinstance(locator, ticker.FixedLocator) and labels and len(labels) != len(ticks):
            raise ValueError(f"there are {len(ticks)} ticks but {len(labels)} labels")
        if labels:
            self._scale.locators[minor] = ticker.FixedLocator(ticks)
        self._set_formatter(ticker.FixedFormatter(labels), minor)
        self._tick_text.set(**text)
        return self.get_ticklabels(minor)

    def set_label_text(self, label, **text):
        self.label.set(text=label, **text)
        return self.label

    def set_label_coords(self, x, y, transform=None):
        _support.ignore("set_label_coords")

    def set_label_position(self, position):
        self._label_side = int(position in ("top", "right"))

    def set_ticks_position(self, position):
        self._tick_sides = [position in ("bottom", "left", "both", "default"), position in ("top", "right", "both")]
        if position not in ("both", "none"):
            self._label_sides = list(self._tick_sides)

    def tick_top(self):
        self.set_ticks_position("top")

    def tick_bottom(self):
        self.set_ticks_position("bottom")

    tick_right, tick_left = tick_top, tick_bottom

    def set_tick_params(self, which="major", **options):
        """Changes the look of the ticks, their labels and their grid lines."""
        sides, others = (("bottom", "top"), ("left", "right"))[:: -1 if self._index else 1]
        if "colors" in options:
            options["color"] = options["labelcolor"] = options.pop("colors")
        for name, value in options.items():
            name = {"size": "length", "rotation": "labelrotation"}.get(name, name)
            part = name.removeprefix("label")
            if name in _TICK_OPTIONS:
                for look in self._chosen(self._ticks, which):
                    look[name] = value
            elif name.startswith("grid_"):
                mpl.artist.setp(self._chosen(self._grids, which), **{name[len("grid_") :]: value})
            elif part in sides and which != "minor":
                (self._tick_sides if name == part else self._label_sides)[sides.index(part)] = value
            elif part in sides and name == part and not value:
                self._ticks[1]["length"] = 0
            elif part in ("size", "color", "rotation"):
                self._tick_text.set(**{part: value} if which != "minor" else {})
            elif part not in (*sides, *others):
                ignore_styling("tick_params", [name])

    def _chosen(self, pair, which):
        return {"major": pair[:1], "minor": pair[1:], "both": pair}[one_of("which", which, "major", "minor", "both")]

    def grid(self, visible=None, which="major", **line):
        """Shows or hides the grid lines. With no argument, switches them over."""
        for grid in self._chosen(self._grids, which):
            grid.set(visible=bool(given(visible, line or not grid.get_visible())), **line)

    def _to_page(self, values):
        (start, end), forward = self.axes._box.span(self._index), self._scale.forward
        low, high = forward(np.array(self._view))
        # In halves, since the width of the view may overflow.
        stretch = (end - start) / (high / 2 - low / 2)
        return start + (forward(np.asarray(values, dtype=float)) * 0.5 - low / 2) * stretch

    def _point(self, along, across):
        return (across, along) if self._index else (along, across)

    def _edge(self, side):
        """Where the spine on the low or the high side crosses the other direction."""
        return self.axes.spines[(("bottom", "top"), ("left", "right"))[self._index][side]]._place()

    def _in_view(self, ticks):
        (start, end), places = self.axes._box.span(self._index), self._to_page(ticks)
        return (places >= start - 1e-4) & (places <= end + 1e-4)

    def _label_blocks(self, painter, ticks, minor, side, **changes):
        """The labels of the ticks in view, and what they all leave out."""
        look, style = self._ticks[0], {**self._tick_text._style, **changes}
        reach = look["pad"] + look["length"] * {"out": 1, "inout": 0.5, "in": 0}[look["direction"]]
        across = self._edge(side) + (painter.cell[1 - self._index] if painter.cell else reach) * (1 if side else -1)
        if self._index:
            style.update(
                verticalalignment="center", horizontalalignment="left" if side else style["horizontalalignment"]
            )
        else:
            style.update(verticalalignment="bottom" if side else "top")
        texts, shared = self._scale.formatters[minor]._labels(ticks, *sorted(self._view)) if ticks.size else ([], "")
        places = self._to_page(ticks)
        if painter.cell:
            (start, end), size = self.axes._box.span(self._index), painter.cell[self._index]
            places = (np.clip(places, start + 1, end - 1) // size + 0.5) * size
        shown = sorted(zip(places.tolist(), texts, self._in_view(ticks)))
        return [
            mpl.text.Block(painter, text, style, self._point(at, across)) for at, text, is_in in shown if text and is_in
        ], shared

    def _crowding(self, blocks):
        """How many times as much room as they have the labels need."""
        def need(first, second):
            turn = np.radians(first.angle - 90 * self._index)
            lengths = (first.width + second.width) / 2 + 0.3 * first.height, (first.height + second.height) / 2
            apart = abs(sum(second.box.span(self._index)) - sum(first.box.span(self._index))) / 2
            return min(lengths[0] / max(abs(np.cos(turn)), 1e-9), lengths[1] / max(abs(np.sin(turn)), 1e-9)) / max(
                apart, 1e-9
            )

        return max(map(need, blocks, blocks[1:]), default=0)

    def _spread_labels(self, painter, side):
        """Keeps the labels apart: by fewer ticks, else by turning the labels, else by leaving some out."""
        room = self._room(np.ptp(self.axes._box.span(self._index)))
        while True:
            ticks = self._located(self._view, room)
            blocks, shared = self._label_blocks(painter, ticks, False, side)
            if self._crowding(blocks) <= 1 or room == 1 or not self._scale.locators[0]._adapts:
                break
            room -= 1
        are_words = any(letter.isalpha() for block in blocks for run in block.lines[0] for letter in run[0])
        if are_words and not self._index and not self._tick_text.get_rotation() and not painter.cell:
            for turn, alignment in (45, "left" if side else "right"), (90, "center"):
                if self._crowding(blocks) > 1:
                    blocks, _ = self._label_blocks(
                        painter, ticks, False, side, rotation=turn, horizontalalignment=alignment
                    )
        stride = 1
        while self._crowding(blocks[::stride]) > 1:
            stride += 1 + stride // 4
        return room, blocks[::stride], shared

    def _arrange(self, painter):
        """Chooses the ticks, and gives the blocks of all the text."""
        box, blocks, reach = self.axes._box, [], list(self.axes._box.span(1 - self._index))
        room, shared = self._room(np.ptp(box.span(self._index))), ""
        for side in (0, 1):
            if self._label_sides[side] and self._tick_text.get_visible():
                room, labels, shared = self._spread_labels(painter, side)
                labels += self._label_blocks(painter, self._located(self._view, room, True), True, side)[0]
                reach[side] = union([box, *(label.box for label in labels)]).span(1 - self._index)[side]
                blocks += labels
        self._shown = [
            ticks[self._in_view(ticks)] for ticks in (self._located(self._view, room, minor) for minor in (False, True))
        ]
        if shared:
            is_right = not self._index or self._label_sides[1]
            at, alignment = (box.at(is_right, 1), "bottom") if self._index else ((box.x1, reach[0] - 2), "top")
            style = {**self._tick_text._style, "rotation": 0, "verticalalignment": alignment}
            blocks.append(
                mpl.text.Block(painter, shared, {**style, "horizontalalignment": "right" if is_right else "left"}, at)
            )
        if self.label._is_shown():
            side, outwards = self._label_side, 1 if self._label_side else -1
            at = self._point(
                sum(box.span(self._index)) / 2,
                reach[side] + (self._index * painter.cell[0] if painter.cell else self.labelpad) * outwards,
            )
            across, up = (("right", "left")[side], "center") if self._index else ("center", ("top", "bottom")[side])
            blocks.append(
                self.label._block(
                    painter, at, horizontalalignment=across, verticalalignment=up, multialignment="center"
                )
            )
        return blocks

    def _segments(self, ticks, start, end):
        places = self._to_page(ticks)[:, None]
        return np.stack(np.broadcast_arrays(*self._point(places, np.array([start, end]))), axis=-1)

    def _draw_grid(self, painter):
        for ticks, grid in zip(self._shown, self._grids):
            if grid.get_visible():
                lines = self._segments(ticks, *self.axes._box.span(1 - self._index))
                painter.line(lines, grid._paint(grid.get_color()), grid.get_linewidth(), grid.get_linestyle())

    def _write(self, painter):
        """In a terminal, each major tick is a branch in the spine."""
        (start, end), color = self.axes._box.span(self._index), to_rgba(self._ticks[0]["color"])
        for side, branch in enumerate("┤├" if self._index else "┬┴"):
            for place in np.clip(self._to_page(self._shown[0]), start + 1, end - 1) if self._tick_sides[side] else []:
                painter.characters(branch, self._point(place, self._edge(side) + (1 if side else -1)), color)

    def _draw(self, painter):
        if painter.cell:
            return self._write(painter)
        for ticks, look in zip(self._shown, self._ticks):
            for side in (0, 1):
                if self._tick_sides[side] and look["length"] > 0:
                    length, edge = look["length"] * (1 if side else -1), self._edge(side)
                    start = edge - length * {"out": 0, "inout": 0.5, "in": 1}[look["direction"]]
                    painter.line(self._segments(ticks, start, start + length), to_rgba(look["color"]), look["width"])
