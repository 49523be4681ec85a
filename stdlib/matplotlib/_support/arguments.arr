"""What the plotting functions do with their arguments."""
import sys
import matplotlib as mpl
import numpy as np

ALIASES = {
    "aa": "antialiased", "c": "color", "ec": "edgecolor", "fc": "facecolor", "ls": "linestyle", "lw": "linewidth",
    "ds": "drawstyle", "mec": "markeredgecolor", "mew": "markeredgewidth", "mfc": "markerfacecolor", "ms": "markersize",
    "ha": "horizontalalignment", "va": "verticalalignment", "ma": "multialignment", "size": "fontsize",
    "weight": "fontweight", "style": "fontstyle", "edgecolors": "edgecolor", "facecolors": "facecolor",
    "linewidths": "linewidth", "linestyles": "linestyle", "colors": "color", "ncol": "ncols",
}
# Keywords that change only the look. Any other unknown keyword is an error, since it might change the data.
_STYLING = set(
    """agg_filter antialiaseds borderaxespad borderpad capstyle columnspacing dash_capstyle dash_joinstyle draggable
    drawedges family fancybox filternorm filterrad font fontfamily fontname fontproperties fontstretch fontvariant
    gapcolor handleheight handlelength handletextpad hatch inline_spacing interpolation_stage joinstyle labelspacing
    markerfirst markerfacecoloralt minlength minshaft mode name numpoints path_effects pil_kwargs resample
    scatterpoints shadow sketch_params solid_capstyle solid_joinstyle spacing stretch usetex variant wrap alignment
    barsabove anchor extendfrac extendrect hatches manual overhang shape head_starts_at_zero rightside_up
    notch relpos subs sym""".split()
)
# Keywords that change nothing in a picture.
_WITHOUT_EFFECT = {"animated", "antialiased", "gid", "metadata", "picker", "pickradius", "rasterized", "snap", "url"}
_FONT_SCALES = {
    "xx-small": 0.579, "x-small": 0.694, "small": 0.833, "smaller": 0.833, "medium": 1.0, "large": 1.2, "larger": 1.2,
    "x-large": 1.44, "xx-large": 1.728,
}
_DASHES = {
    "-": (), "solid": (), "--": (3.7, 1.6), "dashed": (3.7, 1.6), "-.": (6.4, 1.6, 1, 1.6),
    "dashdot": (6.4, 1.6, 1, 1.6), ":": (1, 1.65), "dotted": (1, 1.65), "": None, " ": None, "none": None,
    "None": None,
}
_noted = set()


def ignore(what):
    """Says once that something is not drawn."""
    if what not in _noted:
        _noted.add(what)
        print(f"note: Arr does not draw {what}, and ignores it", file=sys.stderr)


def ignore_styling(owner, keywords):
    """Lets keywords pass that change only the look, and refuses the others."""
    for name in keywords:
        if name in _STYLING:
            ignore(f"{name}=")
        elif name not in _WITHOUT_EFFECT:
            raise AttributeError(f"{owner} does not support the keyword argument {name!r}")


def canonical(keywords):
    """The keywords under their full names, without those that are `None`."""
    return {ALIASES.get(name, name): value for name, value in keywords.items() if value is not None}


def given(value, default):
    return default if value is None else value


def one_of(name, value, *choices):
    if value not in choices:
        raise ValueError(f"{value!r} is not a supported value for {name}; use one of {', '.join(map(repr, choices))}")
    return value


def floats(values):
    """A float copy, so that later writes do not change the plot. `None` is NaN, and imaginary parts are dropped."""
    if not isinstance(values, np.ndarray) and np.iterable(values):
        values = [np.nan if value is None else value for value in values]
    values = np.asarray(values)
    if values.dtype.kind == "M":
        raise TypeError("an axis of dates is not supported; plot (dates - dates[0]) / np.timedelta64(1, 'D')")
    return np.array(np.real(values), dtype=float)


def finite_range(values):
    """The least and the greatest finite value, or infinities the other way round."""
    if values.size and np.isfinite(low := values.min()) and np.isfinite(high := values.max()):
        return float(low), float(high)
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if values.size else (np.inf, -np.inf)


def are_alike(low, high):
    """Whether two numbers are too close for ticks or levels to be told apart between them."""
    return abs(high - low) <= max(1e-13 * max(abs(low), abs(high)), 1e-300)


def font_size(size):
    if isinstance(size, str) and size in _FONT_SCALES:
        return _FONT_SCALES[size] * mpl.rcParams["font.size"]
    return float(size)


def dash_pattern(style):
    """The lengths that are drawn and skipped, in line widths, or `None` for no line."""
    if isinstance(style, str):
        return _DASHES[one_of("linestyle", style, *_DASHES)]
    _, lengths = style
    return tuple(lengths or ()) * (1 + len(lengths or ()) % 2)


def nth(values, number):
    """One of several values, which are used over again, or the only one."""
    return values[number % len(values)] if np.iterable(values) and not isinstance(values, str) else values


class _Stops:
    """Colours in hexadecimal, which are read only when their map is used."""

    def __init__(self, digits):
        self.digits = digits

    def __len__(self):
        return len(self.digits) // 6

    def __iter__(self):
        return (mpl.colors.to_rgb("#" + self.digits[at : at + 6]) for at in range(0, len(self.digits), 6))


def blended_map(name, digits):
    def make_rows(count):
        return mpl.colors.LinearSegmentedColormap.from_list(name, _Stops(digits), count)(np.arange(count))

    return mpl.colors.Colormap(name, 256, make_rows)


def listed_map(name, digits):
    return mpl.colors.ListedColormap(_Stops(digits), name)
