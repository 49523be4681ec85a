"""Level lines, and the bands between them."""
import matplotlib as mpl
import numpy as np
from matplotlib import _native, _support
from matplotlib._support import are_alike, finite_range, floats, given, nth, one_of
from matplotlib.artist import styled
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, to_rgba_array


@styled(linestyle=None, linewidth=1.5)
class ContourSet(ScalarMappable):
    """The result of `contour` and `contourf`."""

    def __init__(self, x, y, z, filled, levels=None, *, colors=None, cmap=None, norm=None, vmin=None, vmax=None,
                 extend="neither", locator=None, linestyles=None, negative_linestyles="dashed", **style):
        super().__init__(
            "log" if isinstance(locator, mpl.ticker.LogLocator) and norm is None else norm, cmap, vmin, vmax
        )
        self.filled, self.extend = filled, one_of("extend", extend, "neither", "min", "max", "both")
        self._grid, self._colors, self._labels = (x, y, z), None if colors is None else to_rgba_array(colors), None
        self.levels = floats(levels) if np.ndim(levels) else self._round_levels(given(levels, 7), locator)
        if (np.diff(self.levels) <= 0).any() or len(self.levels) < 1 + filled:
            raise ValueError("the levels must increase, and filled contours need at least two")
        self.set_array(self.levels)
        self._styles, self._negative_style = linestyles, negative_linestyles
        self.set(**{"zorder": 1 if filled else 2, **style})

    def _round_levels(self, count, locator):
        z, is_log = self._grid[2], isinstance(self.norm, LogNorm)
        low, high = finite_range(z[z > 0] if is_log else z)
        if low > high:
            low, high = 1, 10
        elif are_alike(low, high):
            margin = abs(low) * 1e-9 + (0 if is_log else 1e-13)
            low, high = low - margin, high + margin
        locator = locator or (mpl.ticker.LogLocator() if is_log else mpl.ticker.MaxNLocator(count + 1, min_n_ticks=1))
        levels = locator._ticks(low, high, 9 if is_log else count + 1)
        trimmed = levels[int(self._extends("min")) : len(levels) - self._extends("max")]
        return trimmed if len(trimmed) > 2 else levels

    def _extends(self, end):
        return self.extend in (end, "both")

    def _data(self):
        return self._grid[:2]

    def _painted(self, values):
        colors = (
            self.to_rgba(values) if self._colors is None else self._colors[np.arange(len(values)) % len(self._colors)]
        )
        return to_rgba_array(colors, self.get_alpha())

    def _bands(self):
        if not self.filled:
            return self.levels, None
        low, high = self.levels[:-1], self.levels[1:]
        middles = low**0.5 * high**0.5 if isinstance(self.norm, LogNorm) else low / 2 + high / 2
        return self.levels, self._painted(middles)

    def _traced(self, level):
        return self._transform().to_page(*_native.contour(*self._grid, level, self.filled).T)

    def _draw(self, painter):
        self._draw_bands(painter) if self.filled else self._draw_lines(painter)

    def _draw_bands(self, painter):
        # The lowest band includes its lower level.
        levels, colors = [np.nextafter(self.levels[0], -np.inf), *self.levels[1:]], list(self._bands()[1])
        if self._extends("min"):
            levels, colors = [-np.inf, *levels], [self.cmap(-1.0, self.get_alpha()), *colors]
        if self._extends("max"):
            levels, colors = [*levels, np.inf], [*colors, self.cmap(2.0, self.get_alpha())]
        below = self._traced(levels[0])
        for level, color in zip(levels[1:], colors):
            above = self._traced(level)
            painter.shape(np.concatenate([below, above]), color, smooth=False)
            below = above

    def _draw_lines(self, painter):
        is_monochrome, placed = self._colors is not None and len(self._colors) == 1, []
        for number, (level, color) in enumerate(zip(self.levels, self._painted(self.levels))):
            points, usual = self._traced(level), self._negative_style if is_monochrome and level < 0 else "-"
            if self._labels and np.isclose(level, self._labels[0], rtol=1e-9, atol=0).any():
                points = self._label(painter, points, number, color, placed)
            style = given(self.get_linestyle(), nth(given(self._styles, usual), number))
            painter.line(points, color, nth(self.get_linewidth(), number), style)
        for block in placed:
            block.draw()

    def clabel(self, levels=None, *, fontsize=None, inline=True, fmt=None, colors=None, **text):
        """Writes its height on each level line that is long enough."""
        if fmt is None:
            names = [f"{level + 0.0:.6g}".replace("-", "−") for level in self.levels]
        else:
            names = [
                fmt % level if isinstance(fmt, str) else fmt.get(level, "") if isinstance(fmt, dict) else fmt(level)
                for level in self.levels
            ]
        texts = [
            mpl.text.Text(text=name, fontsize=fontsize, ha="center", va="center", rotation_mode="anchor", **text)
            for name in names
        ]
        self._labels = floats(given(levels, self.levels)), texts, colors, inline
        return texts

    def _label(self, painter, points, number, color, placed):
        """Finds each line a straight stretch for its label, and gives the lines with gaps there."""
        (_, texts, colors, inline), kept = self._labels, [np.empty((0, 2))]
        text, color = texts[number], color if colors is None else nth(to_rgba_array(colors), number)
        reach = text._block(painter, (0, 0)).width / 2 + 3
        for line in np.split(points, np.flatnonzero(np.isnan(points[:, 0])) + 1)[:-1]:
            travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line[:-1], axis=0).T))])

            def at(distances):
                return np.column_stack([np.interp(distances, travelled, along) for along in line[:-1].T])

            places = np.linspace(reach, travelled[-1] - reach, 15)[1:-1] if travelled[-1] > 5 * reach else np.empty(0)
            chords = at(places + reach) - at(places - reach)
            for place in np.argsort(-np.hypot(*chords.T)):
                angle = (np.degrees(np.arctan2(*chords[place][::-1])) + 90) % 180 - 90
                block = text._block(painter, at(places[place : place + 1])[0].tolist(), rotation=angle, color=color)
                is_inside = list(_support.union([self.axes._box, block.box])) == list(self.axes._box)
                if is_inside and not any(block.box.overlaps(other.box) for other in placed):
                    start, end = places[place] - reach, places[place] + reach
                    parts = (
                        line[:-1][travelled < start],
                        at([start]),
                        line[-1:],
                        at([end]),
                        line[:-1][travelled > end],
                        line[-1:],
                    )
                    placed.append(block)
                    line = np.concatenate(parts) if inline else line
                    break
            kept.append(line)
        return np.concatenate(kept)
