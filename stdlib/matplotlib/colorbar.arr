"""The bar that says which value each colour stands for."""
import numpy as np
from matplotlib import ticker
from matplotlib._support import Box, given, ignore_styling, one_of, union
from matplotlib.artist import Artist
from matplotlib.colors import LogNorm
from matplotlib.image import CellGrid

_TIP = 0.05


class _Colors(Artist):
    """What fills the bar's axes. It reads the norm and the map when it is drawn, so it follows later changes."""

    def __init__(self, bar):
        super().__init__()
        self.bar = bar
        self.set(clip_on=False)

    def _draw(self, painter):
        mappable, index, (axis, box) = self.bar.mappable, self.bar._index, (self.bar._axis(), self.axes._box)
        shares = np.linspace(0, 1, mappable.cmap.N + 1)
        edges, colors = mappable._bands() or (axis._scale.backward(shares), mappable.cmap(np.arange(mappable.cmap.N)))
        if colors is None:
            return painter.line(axis._segments(edges, *box.span(1 - index)), mappable._painted(edges), 1.5)
        strip = CellGrid(
            *(np.array([0.0, 1.0]), edges)[:: 1 if index else -1], colors[:, None] if index else colors[None]
        )
        strip.axes, alpha = self.axes, mappable.get_alpha()
        strip.set(alpha=alpha if not mappable._bands() and np.ndim(alpha) == 0 else None)
        strip._draw(painter)
        (start, end), (one, other) = box.span(index), box.span(1 - index)
        for name, base, outwards, share in ("min", start, -1, -1.0), ("max", end, 1, 2.0):
            if self.bar.extend in (name, "both"):
                corners = (base, one), (base + outwards * _TIP * (end - start), (one + other) / 2), (base, other)
                painter.shape([axis._point(*corner) for corner in corners], mappable.cmap(share), (0, 0, 0, 1), 0.8)


class Colorbar:
    """It takes a share of the room of its parents, unless it is given an axes of its own. `ax` is its axes."""

    def __init__(self, mappable, parents, cax=None, *, orientation=None, location=None, fraction=0.15, pad=None,
                 shrink=1.0, aspect=20, label="", ticks=None, format=None, extend=None, **style):
        ignore_styling("colorbar", style)
        location = given(
            location,
            "bottom" if one_of("orientation", orientation, None, "vertical", "horizontal") == "horizontal" else "right",
        )
        self._index, self._is_high = (
            int(one_of("location", location, "left", "right", "bottom", "top") in ("left", "right")),
            location in ("right", "top"),
        )
        self.mappable, self._parents, self._aspect, self._shrink = mappable, [] if cax else parents, aspect, shrink
        self._fraction, self._pad = fraction, given(pad, {"left": 0.1, "bottom": 0.15}.get(location, 0.05))
        self.extend = given(extend, getattr(mappable, "extend", "neither"))
        self.ax = cax or parents[-1]._follower(self._locate)
        self.ax._chart(_Colors(self))
        self.ax.grid(False)
        self.ax._axis(1 - self._index).set_visible(False)
        self.ax._axis(1 - self._index)._set_limits(0, 1)
        self.outline, mappable.colorbar = self.ax.spines[:], self
        self._axis().set_ticks_position(location)
        self._axis().set_label_position(location)
        self._axis()._scale.use("log" if isinstance(mappable.norm, LogNorm) else "linear")
        if bands := mappable._bands():
            self._axis().set_major_locator(ticker.FixedLocator(bands[0][:: -(-len(bands[0]) // 10)]))
            self._axis().set_minor_locator(ticker.NullLocator())
        self._follow_norm()
        self.set_label(label)
        if ticks is not None:
            self.set_ticks(ticks)
        if format is not None:
            self._axis().set_major_formatter(
                ticker.FormatStrFormatter(format) if isinstance(format, str) and "{" not in format else format
            )
        self.ax.figure._colorbars.append(self)

    def _axis(self):
        return self.ax._axis(self._index)

    def set_label(self, label, *, labelpad=None, **text):
        """Labels the bar."""
        self._axis().labelpad = given(labelpad, self._axis().labelpad)
        self._axis().set_label_text(label, **text)

    def set_ticks(self, ticks, *, labels=None, **text):
        """Puts the ticks at these values."""
        self._axis().set_major_locator(ticks if isinstance(ticks, ticker.Locator) else ticker.FixedLocator(ticks))
        if labels is not None:
            self.set_ticklabels(labels, **text)

    def set_ticklabels(self, ticklabels, **text):
        """Labels the ticks in order."""
        self._axis().set_ticklabels(ticklabels, **text)

    def get_ticks(self):
        return self._axis().get_ticklocs()

    def remove(self):
        self.ax.remove()

    def _follow_norm(self):
        """Makes a length along the bar a share of the colour map."""
        scale, norm, bands = self._axis()._scale, self.mappable.norm, self.mappable._bands()
        if bands and len(bands[0]) > 1:
            edges, shares = bands[0], np.linspace(0, 1, len(bands[0]))
            scale.forward = lambda values: np.interp(values, edges, shares, left=-1, right=2)
            scale.limits = edges[0], edges[-1]
        else:
            norm.vmin, norm.vmax = scale._widened(given(norm.vmin, 0), given(norm.vmax, 1))
            scale.forward, scale.backward, scale.limits = norm, norm.inverse, (norm.vmin, norm.vmax)

    def _take_room(self, slots):
        """Squeezes the slots of the parents towards the other side."""
        self._follow_norm()
        owners = [owner for parent in self._parents if (owner := parent._twin_of or parent) in slots]
        whole, across = union([slots[owner] for owner in owners] or [self.ax.figure._box]), 1 - self._index
        self._room, (low, high) = whole.span(across)[1] - whole.span(across)[0], whole.span(across)
        kept, fixed = max(1 - self._fraction - self._pad, 0.1), low if self._is_high else high
        for owner in owners:
            ends = list(slots[owner])
            ends[across::2] = [fixed + (end - fixed) * kept for end in ends[across::2]]
            slots[owner] = Box(*ends)

    def _locate(self):
        whole, across = union([parent._box for parent in self._parents]), 1 - self._index
        (start, end), outwards = whole.span(self._index), 1 if self._is_high else -1
        length = (end - start) * self._shrink
        gap = self._pad * self._room
        if not self._is_high:
            # The parents' own labels are on this side.
            gap = max(gap, 40)
        near = whole.span(across)[self._is_high] + outwards * gap
        sides = sorted([near, near + outwards * max(min(length / self._aspect, self._fraction * self._room), 4)])
        tips = [length * _TIP * (self.extend in (name, "both")) for name in ("min", "max")]
        ends = (start + end - length) / 2 + tips[0], (start + end + length) / 2 - tips[1]
        (x0, x1), (y0, y1) = (sides, ends) if self._index else (ends, sides)
        return Box(x0, y0, x1, y1)
