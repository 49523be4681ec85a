"""`Axes`: its labels, limits and ticks. Its charts are in `matplotlib._charts`."""
import matplotlib as mpl
import matplotlib._charts as charts
import numpy as np
from matplotlib import _support, ticker
from matplotlib._support import Box, Transform, given, ignore_styling, one_of
from matplotlib.axes import Frame


def _methods_for(index):
    """The methods that exist for both x and y. Each has a `#` in its name where the letter goes."""

    def set_label(self, label, fontdict=None, labelpad=None, **text):
        """Labels this direction."""
        axis = self._axis(index)
        axis.labelpad = given(labelpad, axis.labelpad)
        if text.pop("loc", None):
            _support.ignore("loc= of a label")
        return axis.set_label_text(label, fontdict=fontdict, **text)

    def set_lim(self, low=None, high=None, **named):
        """Sets the limits, from one pair or two ends. The ends may be named, as in `left=0` or `top=1`."""
        for first, last in ("xy"[index] + "min", "xy"[index] + "max"), (("left", "right"), ("bottom", "top"))[index]:
            low, high = named.pop(first, low), named.pop(last, high)
        ignore_styling("a limit", named)
        return self._axis(index)._set_limits(low, high)

    def set_scale(self, value, *, base=10, linthresh=2.0, nonpositive=None, **style):
        """Makes this direction 'linear', 'log' or 'symlog'."""
        ignore_styling("a scale", style)
        self._axis(index)._scale.use(value, base, linthresh, nonpositive)

    def set_ticks(self, ticks, labels=None, *, minor=False, **text):
        """Puts the ticks at these places, with these labels."""
        self._axis(index).set_ticks(ticks, labels, minor=minor, **text)

    def set_ticklabels(self, labels, *, minor=False, **text):
        """Labels the ticks in order."""
        return self._axis(index).set_ticklabels(labels, minor=minor, **text)

    def invert(self):
        """Makes this direction run the other way."""
        self._axis(index).set_inverted(not self._axis(index).get_inverted())

    def share(self, other):
        """Makes this direction follow that of another axes."""
        self._axis(index)._scale = other._axis(index)._scale
        self._axis(index)._scale.members.append(self._axis(index))

    return {
        "set_#label": set_label, "set_#lim": set_lim, "set_#scale": set_scale, "set_#ticks": set_ticks,
        "set_#ticklabels": set_ticklabels, "invert_#axis": invert, "share#": share,
        "set_#margin": lambda self, m: self.margins(**{"xy"[index]: m}),
        "get_#axis": lambda self: self._axis(index),
        "get_#label": lambda self: self._axis(index).label.get_text(),
        "get_#lim": lambda self: self._axis(index).get_view_interval(),
        "get_#scale": lambda self: self._axis(index).get_scale(),
        "get_#ticks": lambda self, *, minor=False: self._axis(index).get_ticklocs(minor=minor),
        "get_#ticklabels": lambda self, minor=False: self._axis(index).get_ticklabels(minor),
        "get_#axis_transform": lambda self: Transform(self, *("data", "box")[:: -1 if index else 1]),
        "#axis_inverted": lambda self: self._axis(index).get_inverted(),
    }


class Axes(Frame):
    """One chart in a figure."""

    __array_function__ = _support.arranged

    def _along(self, axis):
        return {"x": [self.xaxis], "y": [self.yaxis], "both": [self.xaxis, self.yaxis]}[
            one_of("axis", axis, "x", "y", "both")
        ]

    def set_title(self, label, fontdict=None, loc="center", pad=None, *, y=None, **text):
        """Writes a title above the axes, at the 'left', 'center' or 'right'."""
        title = self._titles[one_of("loc", loc, *self._titles)]
        title.set(text=label, fontdict=fontdict, **text)
        self._title_pad, self._title_height = given(pad, 6.0), y
        return title

    def get_title(self, loc="center"):
        return self._titles[loc].get_text()

    def set_aspect(self, aspect, adjustable=None):
        """How long a unit of y is beside one of x: a number, 'equal' or 'auto'."""
        if aspect not in ("auto", "equal") and not 0 < float(aspect) < np.inf:
            raise ValueError(f"an aspect must be positive and finite, not {aspect!r}")
        self._style["aspect"] = aspect
        self.set(adjustable=one_of("adjustable", adjustable, None, "box", "datalim"))

    def set_facecolor(self, color):
        self.patch.set_facecolor(color)

    def set_position(self, pos):
        """Puts the axes at a left, a bottom, a width and a height, as shares of the figure."""
        self._spec, self._position = None, pos.bounds if isinstance(pos, Box) else tuple(pos)

    def get_position(self):
        """The box of the axes, in shares of the figure."""
        _support.lay_out(self.figure, _support.Painter("png", self.figure.dpi))
        return Box(*(np.array(list(self._box)) / np.tile(self.figure._box.at(1, 1), 2)).tolist())

    def get_subplotspec(self):
        return self._spec

    def set_axis_off(self):
        self.axison = False

    def set_axis_on(self):
        self.axison = True

    def axis(self, arg=None, /, **limits):
        """Takes [xmin, xmax, ymin, ymax], 'on', 'off', 'equal', 'scaled', 'square', 'image', 'tight' or 'auto'."""
        arg = ("off", "on")[arg] if isinstance(arg, bool) else arg
        if isinstance(arg, str):
            option = one_of("axis", arg.lower(), "on", "off", "equal", "scaled", "square", "image", "tight", "auto")
            if option in ("on", "off"):
                self.axison = option == "on"
            else:
                self.autoscale(tight=option == "image")
                self.set_aspect(
                    "auto" if option in ("tight", "auto") else "equal", "datalim" if option == "equal" else "box"
                )
            if option == "square":
                (left, right), (bottom, top) = self.get_xlim(), self.get_ylim()
                side = max(right - left, top - bottom)
                limits = {"xmin": left, "xmax": left + side, "ymin": bottom, "ymax": bottom + side}
        elif arg is not None:
            limits = dict(zip(("xmin", "xmax", "ymin", "ymax"), arg, strict=True))
        for letter, axis in ("x", self.xaxis), ("y", self.yaxis):
            if letter + "min" in limits or letter + "max" in limits:
                axis._set_limits(limits.pop(letter + "min", None), limits.pop(letter + "max", None))
        ignore_styling("axis", limits)
        return *self.get_xlim(), *self.get_ylim()

    def autoscale(self, enable=True, axis="both", tight=None):
        """Makes the limits follow the data again, or with `False`, stay as they are."""
        for one in self._along(axis):
            scale = one._scale
            scale.is_inverted, scale.margin = one.get_inverted(), 0 if tight else scale.margin
            scale.limits, scale.has_chart = None if enable else scale.interval(), True

    def set_autoscale_on(self, b):
        self.autoscale(b)

    def autoscale_view(self, tight=None, scalex=True, scaley=True):
        """Makes limits that were not set take in the shapes too."""
        for axis, is_chosen in (self.xaxis, scalex), (self.yaxis, scaley):
            axis._scale.has_chart |= is_chosen

    def locator_params(self, axis="both", tight=None, **options):
        """Changes how round ticks are chosen, as in `nbins=4` or `integer=True`."""
        for one in self._along(axis):
            if isinstance(one.get_major_locator(), ticker.MaxNLocator):
                one.get_major_locator().set_params(**options)

    def margins(self, *margins, x=None, y=None):
        """Sets the room around the data, as a share of its range."""
        for axis, margin in zip((self.xaxis, self.yaxis), (margins * 2)[:2] or (x, y)):
            axis._scale.margin, axis._scale.has_chart = given(margin, axis._scale.margin), True

    def grid(self, visible=None, which="major", axis="both", **line):
        """Shows or hides grid lines at the ticks."""
        for one in self._along(axis):
            one.grid(visible, which, **line)

    def tick_params(self, axis="both", **options):
        """Changes the look of ticks and their labels, as in `labelsize=8`, `rotation=45` or `bottom=False`."""
        for one in self._along(axis):
            one.set_tick_params(**options)

    def ticklabel_format(self, *, axis="both", style=None, scilimits=None, useOffset=None, useMathText=None):
        """Says when the tick labels share a power of ten or an offset. The style 'plain' has neither."""
        for formatter in (one.get_major_formatter() for one in self._along(axis)):
            formatter.set_scientific(style != "plain" if style else formatter._is_scientific)
            formatter.set_powerlimits(given(scilimits, formatter._powers))
            formatter.set_useOffset(given(useOffset, formatter._has_offset))

    def minorticks_on(self):
        """Adds minor ticks."""
        for axis in self.xaxis, self.yaxis:
            if axis.get_scale() == "linear":
                axis.set_minor_locator(ticker.AutoMinorLocator())

    def minorticks_off(self):
        """Removes the minor ticks."""
        for axis in self.xaxis, self.yaxis:
            axis.set_minor_locator(ticker.NullLocator())

    def label_outer(self):
        """Keeps labels only on the left and the bottom of the grid."""
        for axis, is_outer in (self.xaxis, self._spec.is_last_row()), (self.yaxis, self._spec.is_first_col()):
            if not is_outer:
                axis._label_sides[0] = False
                axis.set_label_text("")

    def _follower(self, locate, **shared):
        follower = Axes(self.figure, locate=locate, **shared)
        self._followers.append(follower)
        self.figure.axes.append(follower)
        return follower

    def _twin(self, index):
        twin = self._follower(lambda: self._box, **{"share" + "xy"[index]: self})
        twin._twin_of, own = self, twin._axis(1 - index)
        twin._axis(index).set_visible(False)
        own.set_ticks_position("top")
        own.set_label_position("top")
        return self.figure.sca(twin)

    def twinx(self):
        """An axes on top of this one, with the same x and a y of its own on the right."""
        return self._twin(0)

    def twiny(self):
        """An axes on top of this one, with the same y and an x of its own at the top."""
        return self._twin(1)

    def inset_axes(self, bounds, **properties):
        """An axes at a left, a bottom, a width and a height, as shares of this one."""
        inset = self._follower(lambda: self._box.part(*bounds))
        inset.set(**properties)
        return inset

    def get_legend_handles_labels(self):
        """The artists that have labels, and those labels."""
        handles = [artist for artist in self._artists + self.containers if str(artist.get_label() or "_")[0] != "_"]
        return handles, [str(handle.get_label()) for handle in handles]

    def get_lines(self):
        return self.lines

    def get_legend(self):
        return self._legend

    def legend(self, *args, **options):
        """Explains the artists that have labels. It also takes `(labels)` or `(handles, labels)`."""
        self._legend = mpl.legend.Legend(self, [self], *args, **options)
        return self._legend


for _index, _letter in enumerate("xy"):
    for _name, _method in _methods_for(_index).items():
        setattr(Axes, _name.replace("#", _letter), _method)
for _name in charts.METHODS:
    setattr(Axes, _name, getattr(charts, _name))
