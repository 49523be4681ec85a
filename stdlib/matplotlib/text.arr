"""Text, and text with an arrow."""
import math
import matplotlib as mpl
import numpy as np
from matplotlib import _native
from matplotlib._support import Box, canonical, font_size, given, ignore, one_of, text_runs
from matplotlib.artist import Artist, styled
from matplotlib.colors import to_rgba

_SHARES = {"left": 0, "center": 0.5, "right": 1, "bottom": 0, "top": 1, "center_baseline": 0.5, "baseline": 0}
_HEAVY = "bold", "semibold", "demibold", "demi", "heavy", "extra bold", "black"
_RAISED, _LOWERED = str.maketrans("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _on_one_line(text, rise):
    """A run for a terminal, which cannot raise text."""
    moved = text.replace("\u2009", "").translate(_RAISED if rise > 0 else _LOWERED if rise < 0 else {})
    return ("^" if rise > 0 else "_") + text if rise and any(letter.isalpha() for letter in moved) else moved


class Block:
    """A text as it stands on the page: its lines, and the box around them."""

    def __init__(self, painter, text, style, at):
        size, weight = font_size(style["fontsize"]), style["fontweight"]
        face = weight in _HEAVY if isinstance(weight, str) else weight >= 600, style["fontstyle"] != "normal"
        self.painter, self.style, self.lines = (
            painter,
            style,
            [text_runs(line, size, *face) for line in text.split("\n")],
        )
        self.angle = float({"vertical": 90, "horizontal": 0}.get(style["rotation"], style["rotation"]))
        self.ascent, descent, self.pitch, unit = 0.76 * size, 0.22 * size, style["linespacing"] * size, 1
        if painter.cell:
            self.lines = [[(_on_one_line(run[0], run[2]), *run[1:]) for run in runs] for runs in self.lines]
            self.angle = 90 if abs(math.sin(math.radians(self.angle))) > 0.9 else 0
            unit, self.pitch = painter.cell[::-1] if self.angle else painter.cell
            self.ascent, descent = (self.pitch, 0) if self.angle else (0.75 * self.pitch, 0.25 * self.pitch)
        elif any(run[2] > 0 for run in self.lines[0]):
            self.ascent *= 1.2
        self.width = max(sum(_native.width(run, bool(painter.cell)) for run in runs) for runs in self.lines) * unit
        self.height = self.ascent + self.pitch * (len(self.lines) - 1) + descent
        across, up = _SHARES[style["horizontalalignment"]], _SHARES[style["verticalalignment"]]
        lift = descent if style["verticalalignment"] == "baseline" else 0
        self.origin = 0, 0
        if style["rotation_mode"] == "anchor":
            x, y = self._point(across * self.width, up * self.height + lift)
        else:
            x, y = self._bounds().at(across, up)
            y += lift * math.cos(math.radians(self.angle))
        self.origin = at[0] - x, at[1] - y
        self.box = self._bounds()

    def _point(self, along, above):
        """From the bottom left corner of the unturned text to the page."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.origin[0] + along * cos - above * sin, self.origin[1] + along * sin + above * cos

    def corners(self, pad=0):
        return [self._point(*corner) for corner in Box(0, 0, self.width, self.height).grown(pad).corners()]

    def _bounds(self):
        x, y = zip(*self.corners())
        return Box(min(x), min(y), max(x), max(y))

    def draw(self):
        style = self.style
        if style["bbox"] is not None:
            frame = {"edgecolor": "black", **canonical(style["bbox"])}
            shape, pad = frame.pop("boxstyle", None), frame.pop("pad", None)
            if shape is not None:
                pad = float(shape.partition("pad=")[2].split(",")[0] or given(pad, 0.3)) * font_size(style["fontsize"])
            mpl.patches.Patch(**frame)._trace(self.painter, self.corners(given(pad, 4)), True)
        anchor, color = (
            _SHARES[style["multialignment"] or style["horizontalalignment"]],
            to_rgba(style["color"], style["alpha"]),
        )
        for number, runs in enumerate(self.lines):
            at = self._point(anchor * self.width, self.height - self.ascent - number * self.pitch)
            self.painter.canvas.label(runs, at, anchor, self.angle, color)


@styled(
    bbox=None, clip_on=False, color=None, fontsize=None, fontstyle="normal", fontweight="normal",
    horizontalalignment="left", linespacing=1.2, multialignment=None, rotation=0, rotation_mode=None,
    verticalalignment="baseline", x=0, y=0, zorder=3,
)
class Text(Artist):
    """Text at a point. TeX between dollar signs gives symbols, and raised and lowered text."""

    def __init__(self, x=0, y=0, text="", **properties):
        super().__init__()
        self.set(x=x, y=y, color=mpl.rcParams["text.color"], fontsize=mpl.rcParams["font.size"])
        self.set_text(text)
        self.set(**properties)

    def __repr__(self):
        return f"Text({self.get_x()}, {self.get_y()}, {self._text!r})"

    def get_text(self):
        return self._text

    def set_text(self, s):
        self._text = "" if s is None else str(s)

    def get_position(self):
        return self.get_x(), self.get_y()

    def set_position(self, xy):
        self.set(x=xy[0], y=xy[1])

    def set_fontdict(self, fontdict):
        self.set(**fontdict)

    def set_backgroundcolor(self, color):
        self.set_bbox({"color": color})

    def set_horizontalalignment(self, align):
        self._style["horizontalalignment"] = one_of("horizontalalignment", align, "left", "center", "right")

    def set_verticalalignment(self, align):
        self._style["verticalalignment"] = one_of(
            "verticalalignment", align, "top", "bottom", "center", "baseline", "center_baseline"
        )

    set_ha, set_va = set_horizontalalignment, set_verticalalignment

    def set_size(self, size):
        self.set_fontsize(size)

    def set_weight(self, weight):
        self.set_fontweight(weight)

    def _is_shown(self):
        return self._style["visible"] and bool(self._text)

    def _anchor(self):
        return self._transform().to_page(*self.get_position()).ravel().tolist()

    def _block(self, painter, at=None, **placement):
        return Block(painter, self._text, {**self._style, **placement}, at or self._anchor())

    def _extent(self, painter):
        # Text at data that is out of view must not squeeze the axes.
        at = self._anchor()
        is_near = self.axes is None or self.axes._box.grown(self.axes._box.width).overlaps(Box(*at, *at))
        return self._block(painter).box if is_near else None

    def _draw(self, painter):
        self._block(painter).draw()


class Annotation(Text):
    """Text about the point `xy`, with an arrow to it if there are `arrowprops`."""

    def __init__(self, text, xy, xytext, xycoords, textcoords, arrowprops, annotation_clip=None, **properties):
        super().__init__(*given(xytext, xy), text, **properties)
        self.xy, self._arrow, self._needs_point_in_view = xy, arrowprops, given(annotation_clip, xycoords == "data")
        self._spaces = xycoords, xycoords if xytext is None else given(textcoords, xycoords)

    def _locate(self, point, space):
        if space in ("offset points", "offset pixels", "offset fontsize"):
            unit = {"points": 1, "pixels": 72 / self.figure.dpi, "fontsize": font_size(self.get_fontsize())}[space[7:]]
            return self._locate(self.xy, self._spaces[0]) + np.multiply(point, unit)
        if isinstance(space, tuple):
            return np.array([self._locate(point, part)[index] for index, part in enumerate(space)])
        named = {
            "data": self.axes.transData,
            "axes fraction": self.axes.transAxes,
            "figure fraction": self.figure.transFigure,
        }
        return (
            (named[one_of("coordinates", space, *named)] if isinstance(space, str) else space).to_page(*point).ravel()
        )

    def _anchor(self):
        return self._locate(self.get_position(), self._spaces[1]).tolist()

    def _is_shown(self):
        tip = self._locate(self.xy, self._spaces[0])
        return self._style["visible"] and (
            not self._needs_point_in_view or self.axes._box.grown(0.01).overlaps(Box(*tip, *tip))
        )

    def _draw(self, painter):
        block = self._block(painter)
        if self._arrow is not None:
            self._draw_arrow(painter, block.box if self._text else Box(*self._anchor(), *self._anchor()))
        if self._text:
            block.draw()

    def _draw_arrow(self, painter, box):
        arrow, start = canonical(self._arrow), np.array(box.at(0.5, 0.5))
        along = self._locate(self.xy, self._spaces[0]) - start
        length, shape = max(np.hypot(*along), 1e-9), arrow.pop("arrowstyle", "simple").split(",")[0]
        if arrow.pop("connectionstyle", "arc3") != "arc3":
            ignore("connectionstyle=")
        gap = arrow.pop("shrink", 0) * length
        leaving = min(np.array([box.width / 2 + 2, box.height / 2 + 2]) / np.abs(along)) * length
        unit, sizes = (
            along / length,
            [arrow.pop(*size) for size in (("width", 4), ("headwidth", 12), ("headlength", 12))],
        )
        tail, tip = start + unit * (leaving + gap), start + unit * (length - gap - arrow.pop("shrinkB", 2))
        head = 0.4 * arrow.pop("mutation_scale", font_size(self.get_fontsize()))
        arrow.pop("shrinkA", None)
        patch = mpl.patches.Patch(**{**({} if "color" in arrow else {"edgecolor": "black"}), **arrow})
        if "-" not in shape:
            return patch._trace(painter, mpl.patches.arrow_outline(tail, tip, *sizes), True)
        color, width = patch._paint(patch.get_edgecolor()), patch.get_linewidth()
        painter.line([tail, tip], color, width, patch.get_linestyle())
        for mark, other, end in (">", tail, tip), ("<", tip, tail):
            if mark in shape:
                barbs = mpl.patches.arrow_outline(other, end, 0, head, head)[2:5]
                painter.shape(barbs, color if "|" in shape else None, color, width, closed="|" in shape)
