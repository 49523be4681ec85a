"""Grids that say where axes go."""
import numpy as np


class GridSpec:
    """A grid of cells. Indexing it gives the place for one axes."""

    def __init__(self, nrows, ncols, figure=None, left=None, bottom=None, right=None, top=None, wspace=None,
                 hspace=None, width_ratios=None, height_ratios=None):
        if not all(isinstance(count, (int, np.integer)) and count > 0 for count in (nrows, ncols)):
            raise ValueError(f"a grid needs positive whole numbers of rows and columns, not {nrows!r} and {ncols!r}")
        self.nrows, self.ncols, self._spacing, self._ends = nrows, ncols, {}, []
        for count, ratios in (ncols, width_ratios), (nrows, height_ratios):
            if ratios is not None and len(ratios) != count:
                raise ValueError(f"expected {count} ratios, not {len(ratios)}")
            ends = np.cumsum([0, *([1] * count if ratios is None else ratios)])
            self._ends.append((ends / ends[-1]).tolist())
        self.update(left=left, bottom=bottom, right=right, top=top, wspace=wspace, hspace=hspace)

    def update(self, **spacing):
        """Fixes margins or gaps, as `Figure.subplots_adjust` does."""
        self._spacing.update({name: value for name, value in spacing.items() if value is not None})

    def get_geometry(self):
        return self.nrows, self.ncols

    def __getitem__(self, key):
        def covered(key, count):
            chosen = range(count)[key]
            if chosen == range(0):
                raise IndexError("this part of the grid has no cell")
            return (chosen[0], chosen[-1]) if isinstance(chosen, range) else (chosen, chosen)

        if isinstance(key, tuple):
            return SubplotSpec(self, *map(covered, key, self.get_geometry()))
        return self._between(*covered(key, self.nrows * self.ncols))

    def _between(self, first, last):
        return SubplotSpec(self, *(sorted(pair) for pair in zip(divmod(first, self.ncols), divmod(last, self.ncols))))


class SubplotSpec:
    """A block of cells in a grid."""

    def __init__(self, grid, rows, columns):
        self._grid, self.rowspan, self.colspan = grid, range(rows[0], rows[1] + 1), range(columns[0], columns[1] + 1)

    def _shares(self, index):
        """Where it starts and ends along x or y, as shares of the grid."""
        span, ends = (self.colspan, self.rowspan)[index], self._grid._ends[index]
        return (1 - ends[span.stop], 1 - ends[span.start]) if index else (ends[span.start], ends[span.stop])

    def _is_at(self, other):
        return other is not None and all(self._shares(index) == other._shares(index) for index in (0, 1))

    def is_first_col(self):
        return self.colspan.start == 0

    def is_last_row(self):
        return self.rowspan.stop == self._grid.nrows
