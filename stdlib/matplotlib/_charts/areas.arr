"""Charts of bars and filled areas."""
import numpy as np
from matplotlib._charts import Container, errorbar, series
from matplotlib._support import canonical, floats, given, nth, one_of
from matplotlib.collections import PolyCollection
from matplotlib.colors import is_color_like
from matplotlib.lines import staircase
from matplotlib.patches import Polygon, Rectangle


def _colored(self, style):
    """The style with the next colour, unless it has its own."""
    style = canonical(style)
    return style if "color" in style or "facecolor" in style else {"facecolor": self._next_color("fill"), **style}


def _nth_color(colors, number):
    return colors if colors is None or is_color_like(colors) else nth(colors, number)


def _bars(self, index, places, lengths, width, base, align, style):
    """Bars that grow along x (0) or y (1)."""
    across, along, style = self._axis(1 - index), self._axis(index), _colored(self, style)
    places, lengths, width, base = np.broadcast_arrays(
        np.atleast_1d(across._numbers(places)), floats(lengths), floats(width), floats(base)
    )
    if places.ndim > 1:
        raise TypeError(f"bars need vectors, not the shape {places.shape}")
    starts = places - width / 2 if one_of("align", align, "center", "edge") == "center" else places
    errors = {name: style.pop(name) for name in ("xerr", "yerr", "capsize") if name in style}
    errors = {"ecolor": style.pop("ecolor", "black"), **errors, **style.pop("error_kw", {})}
    faces = style.pop("facecolor", style.pop("color", None))
    edges, widths, label, names = (style.pop(name, None) for name in ("edgecolor", "linewidth", "label", "tick_label"))
    if style.pop("log", False):
        along._scale.use("log")
    has_own_labels, bars, order = np.iterable(label) and not isinstance(label, str), [], 1 if index else -1
    for number, (start, foot, *size) in enumerate(np.column_stack([starts, base, width, lengths]).tolist()):
        own = {
            "facecolor": _nth_color(faces, number),
            "edgecolor": _nth_color(edges, number),
            "linewidth": nth(widths, number),
        }
        bar = Rectangle(
            (start, foot)[::order], *size[::order], label=label[number] if has_own_labels else None, **own, **style
        )
        bars.append(bar._join(self, self._artists))
    across._include(np.concatenate([starts, starts + width]))
    along._include(np.concatenate([base, base + lengths]))
    along._sticky_edges |= set(base.tolist())
    # Where each error bar along a bar starts and ends, so that a label can stand clear of it.
    reach = errors.get("xy"[index] + "err")
    reach = None if reach is None else (base + lengths + np.array([[-1], [1]]) * floats(reach)).T
    if "xerr" in errors or "yerr" in errors:
        errorbar(self, *(starts + width / 2, base + lengths)[::order], fmt="none", **errors)
    if names is not None:
        across.set_ticks(places, [nth(names, number) for number in range(len(places))])
    container = Container(self, bars, bars[:1], None if has_own_labels else label)
    container.patches, container.datavalues, container._index, container._reach = bars, lengths, index, reach
    return container


def bar(self, x, height, width=0.8, bottom=None, *, align="center", **style):
    """Upright bars. `x` may be names, and `yerr` adds error bars."""
    return _bars(self, 1, x, height, width, given(bottom, 0), align, style)


def barh(self, y, width, height=0.8, left=None, *, align="center", **style):
    """Level bars."""
    return _bars(self, 0, y, width, height, given(left, 0), align, style)


def _formatted(fmt, value):
    return fmt(value) if callable(fmt) else fmt.format(value) if "{" in fmt else fmt % value


def bar_label(self, container, labels=None, *, fmt="%g", label_type="edge", padding=0, **text):
    """Writes each bar's value at its 'edge' or 'center'."""
    index, written, is_centred = container._index, [], one_of("label_type", label_type, "edge", "center") == "center"
    for number, (bar, length) in enumerate(zip(container, container.datavalues)):
        at, sign = bar._outline().mean(axis=0), -1 if length < 0 else 1
        at[index] += 0 if is_centred else length / 2
        value = length if is_centred else at[index]
        if not is_centred and container._reach is not None:
            at[index] = container._reach[number, int(sign > 0)]
        label = _formatted(fmt, value) if labels is None else labels[number]
        side = "center" if is_centred else (("left", "right"), ("bottom", "top"))[index][sign < 0]
        place = {"ha": "center", "va": side} if index else {"ha": side, "va": "center"}
        offset = (0, sign * padding)[:: 1 if index else -1]
        written.append(self.annotate(label, at, offset, textcoords="offset points", **{**place, **text}))
    return written


def datasets_in(x):
    if not isinstance(x, np.ndarray) and np.iterable(x) and any(np.iterable(part) for part in x):
        return [floats(part).ravel() for part in x]
    x = np.atleast_1d(floats(x))
    if x.ndim > 2:
        raise ValueError(f"a histogram takes a vector or the columns of a matrix, not the shape {x.shape}")
    return list(x.T) if x.ndim == 2 else [x]


def _are_integers(x):
    if isinstance(x, (np.ndarray, str)) or not np.iterable(x):
        return np.asarray(x).dtype.kind in "iu"
    return all(map(_are_integers, x))


def _counts(datasets, are_whole, bins, limits, weights, density, cumulative, stacked):
    """The height of each dataset in each bin, and the edges."""
    everything = np.concatenate(datasets)
    everything = everything[~np.isnan(everything)]
    # The rules for the number of bins never cut integers finer than 1.
    edges = np.histogram_bin_edges(everything.astype(int) if are_whole else everything, bins, limits).astype(float)
    weights = [None] * len(datasets) if weights is None else datasets_in(weights)
    counts = np.array(
        [np.histogram(data, edges, weights=own)[0] for data, own in zip(datasets, weights, strict=True)], float
    )
    if stacked:
        counts = counts.cumsum(axis=0)
    if density:
        counts /= (counts[-1].sum() if stacked else counts.sum(axis=1, keepdims=True)) * (
            1 if cumulative else np.diff(edges)
        )
    order = -1 if cumulative < 0 else 1
    return counts[:, ::order].cumsum(axis=1)[:, ::order] if cumulative else counts, edges


def hist(self, x, bins=None, range=None, density=False, weights=None, cumulative=False, bottom=None, histtype="bar",
         align="mid", orientation="vertical", rwidth=None, log=False, color=None, label=None, stacked=False, **style):
    """A histogram of one dataset or several. It gives the counts, the edges and the bars."""
    stacked = stacked or one_of("histtype", histtype, "bar", "barstacked", "step", "stepfilled") == "barstacked"
    are_whole = isinstance(bins, str) and _are_integers(x)
    counts, edges = _counts(datasets_in(x), are_whole, given(bins, 10), range, weights, density, cumulative, stacked)
    index = int(one_of("orientation", orientation, "vertical", "horizontal") == "vertical")
    abreast = 1 if stacked else len(counts)
    sizes, base, drawn = np.diff(edges), np.zeros(len(edges) - 1) + given(bottom, 0), []
    shift = {"left": -0.5, "mid": 0, "right": 0.5}[one_of("align", align, "left", "mid", "right")]
    if log:
        self._axis(index)._scale.use("log")
    for number, heights in enumerate(counts):
        feet = base + (counts[number - 1] if stacked and number else 0)
        paint = self._next_color("fill") if color is None else _nth_color(color, number)
        own = {"label": None if isinstance(label, str) and number else nth(label, number)}
        if histtype.startswith("bar"):
            width = sizes * given(rwidth, 0.8 if abreast > 1 else 1) / abreast
            centres = edges[:-1] + sizes * (0.5 + shift) + width * (number % abreast - (abreast - 1) / 2)
            drawn.append(
                _bars(
                    self, index, centres, base + heights - feet, width, feet, "center", {"color": paint, **own, **style}
                )
            )
            drawn[-1][0].set_label(drawn[-1].get_label())
            drawn[-1].set_label("")
        else:
            across, is_filled = np.repeat(edges + shift * sizes[0], 2), histtype == "stepfilled"
            along = np.concatenate([feet[:1], np.repeat(base + heights, 2), feet[-1:]])
            if is_filled:
                across, along = np.append(across, across[-2:0:-1]), np.append(along, np.repeat(feet, 2)[::-1])
            own.update({"facecolor": paint} if is_filled else {"edgecolor": paint, "fill": False, "zorder": 2})
            outline = np.column_stack((across, along)[:: 1 if index else -1])
            drawn.append([self._chart(Polygon(outline, closed=is_filled, **{**own, **canonical(style)}))])
            self._axis(index)._sticky_edges.add(feet.min())
    return (counts[0], edges, drawn[0]) if len(counts) == 1 else (counts, edges, drawn)


def _fill_between(self, index, at, first, second, where, interpolate, step, style):
    """The area between two curves that run along x (0) or y (1)."""
    across = self._axis(1 - index)._numbers
    curves = np.array(np.broadcast_arrays(self._axis(index)._numbers(at), across(first), across(second)))
    if curves.ndim != 2 or (where is not None and np.size(where) != curves.shape[1]):
        raise ValueError("the curves and where= must be vectors of one length")
    is_known = np.isfinite(curves).all(axis=0)
    is_kept = is_known & np.asarray(given(where, True), dtype=bool)

    def crossing(inside, outside):
        if not (interpolate and 0 <= outside < len(is_known) and is_known[outside]):
            return np.empty((3, 0))
        gaps = curves[1, [inside, outside]] - curves[2, [inside, outside]]
        share = np.clip(gaps[0] / (gaps[0] - gaps[1]), 0, 1) if gaps[0] != gaps[1] else 0
        return (curves[:, inside] + share * (curves[:, outside] - curves[:, inside]))[:, None]

    outlines = []
    for start, end in np.flatnonzero(np.diff(np.concatenate([[False], is_kept, [False]]))).reshape(-1, 2).tolist():
        along, one, other = np.hstack([crossing(start, start - 1), curves[:, start:end], crossing(end - 1, end)])
        if step is not None:
            (_, one), (along, other) = staircase(along, one, step), staircase(along, other, step)
        outlines.append(
            np.column_stack((np.append(along, along[::-1]), np.append(one, other[::-1]))[:: -1 if index else 1])
        )
    return self._chart(PolyCollection(outlines, **_colored(self, style)))


def fill_between(self, x, y1, y2=0, where=None, interpolate=False, step=None, **style):
    """Fills the area between two curves, or only `where` a condition holds."""
    return _fill_between(self, 0, x, y1, y2, where, interpolate, step, style)


def fill_betweenx(self, y, x1, x2=0, where=None, step=None, interpolate=False, **style):
    """`fill_between` for curves that run upwards."""
    return _fill_between(self, 1, y, x1, x2, where, interpolate, step, style)


def fill(self, *args, **style):
    """Fills the polygons `x, y`, each with a colour after it or none."""
    outlines = [
        (np.column_stack([x, y]), {"facecolor": own.get("color"), **canonical(style)})
        for x, y, own in series(self, args)
    ]
    return [self._chart(Polygon(outline, **_colored(self, own))) for outline, own in outlines]


def axhspan(self, ymin, ymax, xmin=0, xmax=1, **style):
    """A level band across the axes."""
    return self._chart(
        Rectangle((xmin, ymin), xmax - xmin, ymax - ymin, transform=self.get_yaxis_transform(), **style)
    )


def axvspan(self, xmin, xmax, ymin=0, ymax=1, **style):
    """An upright band across the axes."""
    return self._chart(
        Rectangle((xmin, ymin), xmax - xmin, ymax - ymin, transform=self.get_xaxis_transform(), **style)
    )
