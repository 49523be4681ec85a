"""A figure: its axes, and how it becomes a file or a picture in the terminal."""
import os
import matplotlib as mpl
import numpy as np
from matplotlib import _native
from matplotlib._support import AxesGrid, Box, Painter, Transform, given, ignore, ignore_styling, lay_out, one_of
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.text import Text

_MOST_COLUMNS = 160


class _Canvas:
    """There is no window, so nothing here has an effect."""

    def __init__(self):
        self.manager = self

    def draw(self, *arguments):
        """Does nothing."""

    draw_idle = flush_events = mpl_connect = mpl_disconnect = set_window_title = draw


class Figure(Artist):
    """A page with axes on it. Its size is in inches."""

    def __init__(self, figsize=None, dpi=None, *, facecolor=None, edgecolor=None, frameon=True, layout=None,
                 tight_layout=None, constrained_layout=None):
        super().__init__()
        settings, self.figure, self.canvas = mpl.rcParams, self, _Canvas()
        for name in settings:
            if name not in mpl.rcParamsDefault:
                ignore(f"rcParams[{name!r}]")
        self.dpi, self.transFigure, self._font_size = (
            float(given(dpi, settings["figure.dpi"])),
            Transform(self, "box", "box"),
            settings["font.size"],
        )
        self.patch = mpl.patches.Patch(facecolor=given(facecolor, settings["figure.facecolor"]), visible=frameon)
        self.set_size_inches(given(figsize, settings["figure.figsize"]))
        is_tight = layout not in (None, "none") or tight_layout or constrained_layout or settings["figure.autolayout"]
        # `_tight` is the arguments of `tight_layout`, and `_spacing` those of `subplots_adjust`.
        self._tight = {} if is_tight else None
        self.clear()

    def __repr__(self):
        width, height = self.get_size_inches() * self.dpi
        return f"<Figure size {width:g}x{height:g} with {len(self.axes)} Axes>"

    def clear(self):
        """Removes all axes and text."""
        self.axes, self._artists, self._colorbars = [], [], []
        self._current, self._headings, self._spacing = None, {}, {}

    clf = clear

    def get_size_inches(self):
        return np.array(self._box.at(1, 1)) / 72

    def set_size_inches(self, w, h=None, forward=True):
        """Sets the width and the height."""
        width, height = w if h is None else (w, h)
        if not (0 < width < np.inf and 0 < height < np.inf):
            raise ValueError(f"a figure's size must be positive and finite, not {(width, height)}")
        self._box = Box(0, 0, 72 * float(width), 72 * float(height))

    def get_figwidth(self):
        return self.get_size_inches()[0]

    def get_figheight(self):
        return self.get_size_inches()[1]

    def get_dpi(self):
        return self.dpi

    def set_figwidth(self, val):
        self.set_size_inches(val, self._box.height / 72)

    def set_figheight(self, val):
        self.set_size_inches(self._box.width / 72, val)

    def set_dpi(self, val):
        self.dpi = val

    def set_facecolor(self, color):
        self.patch.set_facecolor(color)

    def get_facecolor(self):
        return mpl.colors.to_rgba(self.patch.get_facecolor())

    def get_axes(self):
        return list(self.axes)

    def sca(self, a):
        """Makes an axes the current one."""
        self._current = a
        return a

    def gca(self):
        """The current axes. One is made if there is none."""
        return self._current or self.add_subplot()

    def delaxes(self, ax):
        """Removes an axes, with its twins and colour bars."""
        self.axes.remove(ax)
        self._colorbars = [bar for bar in self._colorbars if bar.ax is not ax]
        for follower in ax._followers:
            if follower in self.axes:
                self.delaxes(follower)
        if self._current is ax:
            self._current = self.axes[-1] if self.axes else None

    def _add(self, place, projection=None, polar=False, sharex=None, sharey=None, frameon=None, **properties):
        if polar or projection not in (None, "rectilinear"):
            raise NotImplementedError(
                f"the projection {projection or 'polar'!r} is not supported; axes are flat and rectangular"
            )
        axes = Axes(self, sharex=sharex, sharey=sharey, **place)
        axes.set(frame_on=frameon, **properties)
        self.axes.append(axes)
        return self.sca(axes)

    def _spec_of(self, args):
        if len(args) == 1 and isinstance(args[0], SubplotSpec):
            return args[0]
        if len(args) == 1 and not (isinstance(args[0], (int, np.integer)) and 100 < args[0] < 1000):
            raise ValueError(f"one argument must be a number of three digits or a part of a GridSpec, not {args[0]!r}")
        rows, columns, place = map(int, str(args[0])) if len(args) == 1 else args or (1, 1, 1)
        grid, (first, last) = GridSpec(rows, columns), place if isinstance(place, tuple) else (place, place)
        if not 1 <= first <= last <= rows * columns:
            raise ValueError(f"a subplot's number must be from 1 to {rows * columns}, not {place}")
        return grid._between(first - 1, last - 1)

    def add_subplot(self, *args, **properties):
        """Adds an axes at `rows, columns, number`, at three digits such as 221, or at a part of a `GridSpec`."""
        return self._add({"spec": self._spec_of(args)}, **properties)

    def add_axes(self, rect, **properties):
        """Adds an axes at a left, a bottom, a width and a height, as shares of the figure."""
        return self._add({"position": tuple(rect)}, **properties)

    def add_gridspec(self, nrows=1, ncols=1, **options):
        """A grid for `add_subplot`."""
        return GridSpec(nrows, ncols, **options)

    def subplots(self, nrows=1, ncols=1, *, sharex=False, sharey=False, squeeze=True, width_ratios=None,
                 height_ratios=None, subplot_kw=None, gridspec_kw=None):
        """Adds a grid of axes. They share limits if `sharex` or `sharey` is `True`, 'row' or 'col'."""
        grid = GridSpec(
            nrows, ncols, **{"width_ratios": width_ratios, "height_ratios": height_ratios, **(gridspec_kw or {})}
        )
        modes, made = (
            [
                one_of("sharing", {True: "all", False: "none"}.get(mode, mode), "all", "none", "row", "col")
                for mode in (sharex, sharey)
            ],
            [],
        )
        for number in range(nrows * ncols):
            leaders = [
                {"all": 0, "row": number - number % ncols, "col": number % ncols, "none": number}[mode]
                for mode in modes
            ]
            across, up = (made[leader] if leader < number else None for leader in leaders)
            axes = self.add_subplot(grid[number], sharex=across, sharey=up, **(subplot_kw or {}))
            axes.xaxis._label_sides[0] = modes[0] in ("none", "row") or axes._spec.is_last_row()
            axes.yaxis._label_sides[0] = modes[1] in ("none", "col") or axes._spec.is_first_col()
            made.append(axes)
        places = np.arange(len(made)).reshape(nrows, ncols)
        return AxesGrid(made, places.squeeze() if squeeze else places)[...]

    def colorbar(self, mappable, cax=None, ax=None, **options):
        """Adds a colour bar for an image, a mesh, contours or a scatter, beside `ax` or in `cax`."""
        ax = given(ax, mappable.axes)
        if ax is None and cax is None:
            raise ValueError("these colours belong to no axes, so ax= or cax= must say where the bar goes")
        parents = [ax] if isinstance(ax, Axes) or ax is None else list(getattr(ax, "flat", ax))
        return mpl.colorbar.Colorbar(
            mappable, sorted(parents, key=self.axes.index) if cax is None else [], cax, **options
        )

    def legend(self, *args, **options):
        """One legend for all the axes."""
        return mpl.legend.Legend(self, self.axes, *args, **options)._join(self, self._artists)

    def text(self, x, y, s, fontdict=None, **style):
        """Writes text at shares of the figure's width and height."""
        return Text(x, y, s, fontdict=fontdict, **style)._join(self, self._artists)

    def _heading(self, side, text, style):
        if side in self._headings:
            self._headings[side].remove()
        self._headings[side] = self.text(0, 0, text, fontsize=mpl.rcParams["figure.titlesize"])
        self._headings[side].set(**style)
        return self._headings[side]

    def suptitle(self, t, **style):
        """Writes a title above all the axes."""
        return self._heading("top", t, {"x": 0.5, "y": 0.98, "ha": "center", "va": "top", **style})

    def supxlabel(self, t, **style):
        """Writes a label below all the axes."""
        return self._heading("bottom", t, {"x": 0.5, "y": 0.01, "ha": "center", "va": "bottom", **style})

    def supylabel(self, t, **style):
        """Writes a label left of all the axes."""
        return self._heading("left", t, {"x": 0.02, "y": 0.5, "ha": "left", "va": "center", "rotation": 90, **style})

    def _heading_extents(self, painter):
        """How far the headings reach in from each side."""
        boxes = {side: text._extent(painter) for side, text in self._headings.items() if text._is_shown()}
        reach = {"top": lambda box: self._box.y1 - box.y0, "bottom": lambda box: box.y1, "left": lambda box: box.x1}
        return {side: max(reach[side](boxes[side]), 0) if side in boxes else 0 for side in reach}

    def tight_layout(self, *, pad=1.08, h_pad=None, w_pad=None, rect=None):
        """Makes the margins and the gaps just wide enough for the labels. `pad` is in font sizes."""
        self._tight, self._spacing = {"pad": pad, "gaps": (given(w_pad, pad), given(h_pad, pad)), "rect": rect}, {}

    def set_tight_layout(self, tight):
        self._tight = {} if tight else None

    def align_labels(self, axs=None):
        ignore("align_labels")

    align_xlabels = align_ylabels = align_labels

    def subplots_adjust(self, left=None, bottom=None, right=None, top=None, wspace=None, hspace=None):
        """Fixes the edges of the grid as shares of the figure, or its gaps as shares of an axes."""
        chosen = {"left": left, "bottom": bottom, "right": right, "top": top, "wspace": wspace, "hspace": hspace}
        self._spacing.update({name: value for name, value in chosen.items() if value is not None})

    def autofmt_xdate(self, rotation=30, ha="right"):
        """Slants the labels along x."""
        for axes in self.axes:
            axes.xaxis._tick_text.set(rotation=rotation, ha=ha)

    def _paint_all(self, painter, margin=None, background=None):
        """With a margin, the picture is cut to what is drawn. The background 'none' is also the axes'."""
        extent = lay_out(self, painter)
        painter.open(self._box if margin is None else extent.grown(margin))
        painter.is_transparent = isinstance(background, str) and background == "none"
        if self.patch.get_visible():
            painter.shape(
                painter.area.grown(1).corners(), self.patch._paint(given(background, self.patch.get_facecolor()))
            )
        for artist in sorted(self.axes + self._artists, key=Artist.get_zorder):
            if artist._is_shown():
                artist._draw(painter)
        return painter.canvas

    def savefig(self, fname, *, dpi=None, format=None, bbox_inches=None, pad_inches=0.1, transparent=False,
                facecolor=None, edgecolor=None, bbox_extra_artists=None, **style):
        """Writes a PNG or an SVG file, by the ending of its name. A failed save leaves the old file."""
        ignore_styling("savefig", style)
        path, dpi = os.fspath(fname), given(dpi, mpl.rcParams["savefig.dpi"])
        ending = os.path.splitext(path)[1][1:]
        if format is None and not ending:
            path = path.rstrip(".") + ".png"
        painter = Painter(
            one_of("format", (format or ending or "png").lower(), "png", "svg"),
            self.dpi if dpi == "figure" else float(dpi),
        )
        is_cut = (
            one_of("bbox_inches", given(bbox_inches, mpl.rcParams["savefig.bbox"]), None, "standard", "tight")
            == "tight"
        )
        background = (
            "none" if transparent else None if isinstance(facecolor, str) and facecolor == "auto" else facecolor
        )
        self._paint_all(painter, 72 * pad_inches if is_cut else None, background).save(path)

    def show(self):
        """Draws the figure in the terminal, if there is one."""
        screen = _native.screen()
        if screen is None:
            return
        (has_images, (columns, rows), cell), page = screen, self._box
        if has_images:
            return self._paint_all(Painter("png", self.dpi)).show()
        # A point stands for a pixel, on a page that has the size of the terminal.
        rows, columns = max(rows - 2, 12), min(max(columns, 30), _MOST_COLUMNS)
        columns = min(columns, max(80, round(rows * cell[1] * page.width / page.height / cell[0])))
        rows = min(rows, max(12, round(columns * cell[0] * page.height / page.width / cell[1])))
        self._box = Box(0, 0, columns * cell[0], rows * cell[1])
        try:
            self._paint_all(Painter("cells", 72, cell)).show()
        finally:
            self._box = page
