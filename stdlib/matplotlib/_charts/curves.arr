"""Charts of points and lines."""
import matplotlib as mpl
import numpy as np
from matplotlib._support import MARKERS, canonical, floats, given, ignore_styling, is_filled, marker_outline, nth
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import is_color_like
from matplotlib.lines import Line2D


class Container(Artist):
    """Artists that were made together, and have one entry in a legend."""

    def __init__(self, axes, parts, keys, label):
        super().__init__()
        self._parts, self._keys = parts, keys
        self.set(label=label)
        self._join(axes, axes.containers)

    def __len__(self):
        return len(self._parts)

    def __getitem__(self, index):
        return self._parts[index]

    def __iter__(self):
        return iter(self._parts)

    def _draw_key(self, painter, box, scale):
        for key in self._keys:
            key._draw_key(painter, box, scale)


def parse_format(text):
    """The properties that a format such as 'ro--' stands for."""
    if is_color_like(text) and text not in ("0", "1"):
        return {"color": text}
    found, rest = {}, text
    while rest:
        if rest[0] in "-:":
            name, length = "linestyle", 2 if rest[:2] in ("--", "-.") else 1
        elif rest[0] in MARKERS:
            name, length = "marker", 1
        else:
            name, length = "color", 2 if rest[0] == "C" else 1
        if name in found or (name == "color" and not is_color_like(rest[:length])):
            raise ValueError(f"{text!r} is not a format; it may have one colour, one marker and one line style")
        found[name], rest = rest[:length], rest[length:]
    return {"linestyle": "none", **found} if "marker" in found else found


def series(axes, args):
    """For each curve in arguments such as `x, y, 'r-', x2, y2`: its x, its y and the properties of its format."""
    args = list(args)
    while args:
        count = 2 if len(args) > 1 and not isinstance(args[1], str) else 1
        data, args = args[:count], args[count:]
        style = parse_format(args.pop(0)) if args and isinstance(args[0], str) else {}
        y = np.atleast_1d(axes.yaxis._numbers(data[-1]))
        x = np.atleast_1d(axes.xaxis._numbers(data[0])) if count == 2 else np.arange(float(len(y)))
        if len(x) != len(y) or x.ndim > 2 or y.ndim > 2:
            raise ValueError(
                f"x and y need the same length and at most two axes, but have shapes {x.shape} and {y.shape}"
            )
        x, y = np.broadcast_arrays(*(values.T if values.ndim == 2 else values[None] for values in (x, y)))
        yield from ((*curve, style) for curve in zip(x, y))


def plot(self, *args, **line):
    """Draws `y`, or `x, y`, with a format such as 'ro--' after them. Each column of a matrix is a curve."""
    # Among a line's properties, this would replace its points.
    ignore_styling("plot", line.keys() & {"data"})
    curves, lines, label = list(series(self, args)), [], line.pop("label", None)
    for number, (x, y, style) in enumerate(curves):
        style = {**style, **canonical(line), "label": nth(label, number) if len(curves) > 1 else label}
        if "color" not in style:
            style["color"] = self._next_color("line")
        lines.append(self._chart(Line2D(x, y, **style)))
    return lines


def _plot_on_log_scale(self, letters, args, line):
    scale = {name: line.pop(name) for name in ("base", "nonpositive") if name in line}
    for letter in letters:
        getattr(self, f"set_{letter}scale")("log", **scale)
    return plot(self, *args, **line)


def semilogx(self, *args, **line):
    """`plot` with a logarithmic x."""
    return _plot_on_log_scale(self, "x", args, line)


def semilogy(self, *args, **line):
    """`plot` with a logarithmic y."""
    return _plot_on_log_scale(self, "y", args, line)


def loglog(self, *args, **line):
    """`plot` with a logarithmic x and y."""
    return _plot_on_log_scale(self, "xy", args, line)


def step(self, x, y, *args, where="pre", **line):
    """`plot` in steps, which change 'pre', 'post' or 'mid' each interval."""
    return plot(self, x, y, *args, drawstyle="steps-" + where, **line)


def scatter(self, x, y, s=None, c=None, marker=None, cmap=None, norm=None, vmin=None, vmax=None, alpha=None, **style):
    """A marker at each point. `s` is their areas in square points, and `c` their colours or values to colour by."""
    x, y, style = self.xaxis._numbers(x).ravel(), self.yaxis._numbers(y).ravel(), canonical(style)
    sizes = floats(given(s, mpl.rcParams["lines.markersize"] ** 2))
    if x.size != y.size or sizes.size not in (1, x.size):
        raise ValueError(f"x, y and s must have one size, but have {x.size}, {y.size} and {sizes.size}")
    if c is not None:
        has_names = isinstance(c, str) or (
            not isinstance(c, np.ndarray) and np.iterable(c) and any(isinstance(item, str) for item in c)
        )
        if not has_names and np.size(c) == x.size and np.shape(c) not in ((1, 3), (1, 4)):
            style["array"] = floats(c).ravel()
        else:
            style["facecolor"] = mpl.colors.to_rgba_array(c)
            if len(style["facecolor"]) not in (1, x.size):
                raise ValueError(f"c has {len(style['facecolor'])} colours for {x.size} points")
    elif "color" not in style and "facecolor" not in style:
        style["facecolor"] = self._next_color("fill")
    outline = marker_outline(given(marker, "o"))
    if outline is not None and not is_filled(outline):
        style.setdefault("linewidth", mpl.rcParams["lines.linewidth"])
    coloring = {"cmap": cmap, "norm": norm, "vmin": vmin, "vmax": vmax}
    self._mappable = PathCollection(np.column_stack([x, y]), sizes, marker=marker, alpha=alpha, **coloring, **style)
    return self._chart(self._mappable)


def _parallel_lines(self, index, at, start, end, style):
    """Lines along x (0) or y (1)."""
    along, across = self._axis(index)._numbers, self._axis(1 - index)._numbers
    at, start, end = (values.ravel() for values in np.broadcast_arrays(across(at), along(start), along(end)))
    points = np.stack([np.column_stack([start, at]), np.column_stack([end, at])], axis=1)
    return self._chart(LineCollection(points[..., :: -1 if index else 1], **style))


def hlines(self, y, xmin, xmax, colors=None, linestyles="solid", **style):
    """Level lines at each `y`."""
    return _parallel_lines(self, 0, y, xmin, xmax, {"color": colors, "linestyle": linestyles, **canonical(style)})


def vlines(self, x, ymin, ymax, colors=None, linestyles="solid", **style):
    """Upright lines at each `x`."""
    return _parallel_lines(self, 1, x, ymin, ymax, {"color": colors, "linestyle": linestyles, **canonical(style)})


def axhline(self, y=0, xmin=0, xmax=1, **line):
    """A level line across the axes."""
    return self._chart(
        Line2D([xmin, xmax], [self.yaxis._numbers(y).item()] * 2, transform=self.get_yaxis_transform(), **line)
    )


def axvline(self, x=0, ymin=0, ymax=1, **line):
    """An upright line across the axes."""
    return self._chart(
        Line2D([self.xaxis._numbers(x).item()] * 2, [ymin, ymax], transform=self.get_xaxis_transform(), **line)
    )


class _ErrorKey:
    def __init__(self, bars, caps, index):
        self.bars, self.caps, self.index = bars, caps, index

    def _draw_key(self, painter, box, scale):
        ends = box.at(0.5, 0.5) + np.outer((-0.7, 0.7), (1 - self.index, self.index)) * box.height
        painter.line(ends, self.bars.get_facecolor()[:1], self.bars._width())
        for cap in self.caps[:1]:
            cap._trace(painter, [], ends)


def errorbar(self, x, y, yerr=None, xerr=None, fmt="", ecolor=None, elinewidth=None, capsize=0, *, errorevery=1,
             capthick=None, **line):
    """`plot` with error bars. An error is one number, one for each point, or two rows for below and above."""
    points = [np.atleast_1d(axis._numbers(values)) for axis, values in ((self.xaxis, x), (self.yaxis, y))]
    line, curve = {**({} if fmt == "none" else parse_format(fmt)), **canonical(line)}, None
    label = line.pop("label", None)
    if "color" not in line:
        line["color"] = self._next_color("line")
    shared = {"color": given(ecolor, line["color"]), "alpha": line.get("alpha"), "zorder": line.get("zorder")}
    caps, bars, keys = [], [], []
    for index, errors in enumerate((xerr, yerr)):
        if errors is not None:
            errors, centre = floats(errors), points[index]
            if errors.shape not in ((), (1,), (2, 1), centre.shape, (2, *centre.shape)) or (errors < 0).any():
                raise ValueError(
                    f"{'xy'[index]}err must have the shape (), {centre.shape} or (2, {len(centre)}), "
                    "and no negative value"
                )
            ends, at = (centre + np.array([[-1], [1]]) * errors)[:, ::errorevery], points[1 - index][::errorevery]
            bars.append(
                _parallel_lines(
                    self, index, at, *ends, {"linewidth": given(elinewidth, line.get("linewidth")), **shared}
                )
            )
            look = {
                "linestyle": "none",
                "marker": "|_"[index],
                "markersize": 2 * (capsize or 0),
                "markeredgewidth": capthick,
            }
            own = [
                self._chart(Line2D(*(end, at)[:: -1 if index else 1], **look, **shared)) for end in ends if capsize
            ]
            caps, keys = caps + own, keys + [_ErrorKey(bars[-1], own, index)]
    if fmt != "none":
        (curve,) = plot(self, *points, **line)
    return Container(self, (curve, tuple(caps), tuple(bars)), keys + [curve] * bool(curve), label)


def stem(self, *args, linefmt="C0-", markerfmt=None, basefmt="C3-", bottom=0, label=None):
    """An upright line from `bottom` to each point of `y`, or of `x, y`."""
    ((x, y, _),) = series(self, args)
    line = {"color": "C0", **parse_format(linefmt)}
    stems = vlines(self, x, bottom, y, line["color"], line.get("linestyle", "-"))
    head = {"color": line["color"], "linestyle": "none", **parse_format(given(markerfmt, "o").strip())}
    heads = self._chart(Line2D(x, y, **head))
    base = {"linestyle": "none"} if basefmt.strip() in ("", "none") else parse_format(basefmt.strip())
    return Container(
        self, (heads, stems, self._chart(Line2D([x.min(), x.max()], [bottom] * 2, **base))), [heads], label
    )
