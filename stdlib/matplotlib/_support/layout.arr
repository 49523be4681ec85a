"""Gives each axes of a figure its box, with room for the labels between and around them."""
from matplotlib._support import Box, union

_DEFAULTS = {"left": 0.125, "right": 0.9, "bottom": 0.11, "top": 0.88, "wspace": 0.2, "hspace": 0.2}
# Moving the boxes changes the ticks, and so the room that they need.
_ROUNDS = 3
_LEAST_ROOM = 0.15


class _Spacing:
    """The margins before and after the grid along x or y, and the gap between its cells, in points."""

    def __init__(self, figure, index, cells, is_tight):
        names = ("bottom", "top", "hspace") if index else ("left", "right", "wspace")
        chosen = {**cells[0]._spec._grid._spacing, **figure._spacing} if cells else {}
        before, after, self.share = (chosen.get(name, _DEFAULTS[name]) for name in names)
        self.index, self.length = index, figure._box.span(index)[1]
        self.count = max([axes._spec._grid.get_geometry()[1 - index] for axes in cells], default=1)
        self.usual = [before * self.length, (1 - after) * self.length]
        self.is_fixed = [name in chosen for name in names]
        self.is_tight, self.margins = is_tight, self.usual
        self.gap = self._usual_gap()

    def _usual_gap(self):
        return self.share * (self.length - sum(self.margins)) / (self.count + self.share * (self.count - 1))

    def span(self, spec):
        pitch = self.length - sum(self.margins) + self.gap
        start, end = (self.margins[0] + share * pitch for share in spec._shares(self.index))
        return start, max(end - self.gap, start + 1)

    def fit(self, cells, extents, pad, gap, reserved):
        """Makes room for what reaches out of each cell. `reserved` is kept free at the two edges."""
        outer, inner, lines = [0, 0], 0, {}
        for axes, extent in zip(cells, extents):
            (start, end), (low, high) = self.span(axes._spec), extent.span(self.index)
            for side, share, reach in zip((0, 1), axes._spec._shares(self.index), (start - low, high - end)):
                if abs(share - side) < 1e-9:
                    outer[side] = max(outer[side], reach)
                else:
                    lines.setdefault(round(share, 6), ([], []))[side].append(
                        (reach, *axes._spec._shares(1 - self.index))
                    )
        # Only cells that face each other across a line of the grid compete for the gap.
        for after, before in lines.values():
            for reach, start, end in after:
                inner = max(
                    [inner, *(reach + other for other, first, last in before if max(start, first) < min(end, last))]
                )

        def choose(needed, usual, is_fixed):
            return usual if is_fixed else needed if self.is_tight else max(needed - pad * 0.6, usual)

        needed = [outer[side] + pad + reserved[side] for side in (0, 1)]
        self.margins = [choose(*choices) for choices in zip(needed, self.usual, self.is_fixed)]
        self.gap = choose(inner + gap, self._usual_gap(), self.is_fixed[2])
        excess = (sum(self.margins) + self.gap * (self.count - 1)) / (self.length * (1 - _LEAST_ROOM))
        if excess > 1:
            self.margins, self.gap = [margin / excess for margin in self.margins], self.gap / excess


def _place(figure, painter, across, up):
    """Gives the extent of each axes with its labels. One that follows another comes after it in the list."""
    slots = {}
    for axes in figure.axes:
        if axes._spec is not None:
            (x0, x1), (y0, y1) = across.span(axes._spec), up.span(axes._spec)
            slots[axes] = Box(x0, y0, x1, y1)
        elif axes._position is not None:
            slots[axes] = figure._box.part(*axes._position)
    for colorbar in figure._colorbars:
        colorbar._take_room(slots)
    for axes in figure.axes:
        axes._place(slots[axes] if axes in slots else axes._locate())
        axes._box = painter.on_cells(axes._box)
    return {axes: axes._arrange(painter) for axes in figure.axes}


def lay_out(figure, painter):
    """Places everything, and gives the box that holds it all."""
    cells = [axes for axes in figure.axes if axes._spec is not None]
    tight = figure._tight or ({} if painter.cell else None)
    pad = painter.cell[0] if painter.cell else (tight or {}).get("pad", 1.08) * figure._font_size
    spacings = [_Spacing(figure, index, cells, tight is not None) for index in (0, 1)]
    gaps = [pad, pad] if painter.cell or not tight else [gap * figure._font_size for gap in tight["gaps"]]
    left, bottom, right, top = (tight or {}).get("rect") or (0, 0, 1, 1)
    page, headings = figure._box, figure._heading_extents(painter)
    reserved = [
        [max(left * page.width, headings["left"]), (1 - right) * page.width],
        [max(bottom * page.height, headings["bottom"]), max((1 - top) * page.height, headings["top"])],
    ]
    extents = _place(figure, painter, *spacings)
    for _ in range(_ROUNDS if cells else 0):
        before = [(*spacing.margins, spacing.gap) for spacing in spacings]
        wholes = [
            union([extents[axes], *(extents[other] for other in axes._followers if other in extents)]) for axes in cells
        ]
        for spacing, gap, free in zip(spacings, gaps, reserved):
            spacing.fit(cells, wholes, pad, gap, free)
        if before == [(*spacing.margins, spacing.gap) for spacing in spacings]:
            break
        extents = _place(figure, painter, *spacings)
    return union(
        [*extents.values(), *(artist._extent(painter) for artist in figure._artists if artist._is_shown())] or [page]
    )
