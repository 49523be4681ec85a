"""The outlines of markers, one unit across. A piece that ends where it starts is filled."""
import numpy as np

_GAP = (np.nan, np.nan)


def _ring(corners, turn=0.0, radii=(0.5,)):
    """Corners around the centre, the first at the top unless it is turned by some degrees."""
    angles = np.radians(90 + turn + 360 * (np.arange(corners + 1) % corners) / corners)
    return np.resize(radii, corners + 1)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _closed(*points):
    return np.array([*points, points[0]]) / 2


def _spokes(*ends):
    return np.array([point for end in ends for point in ((0, 0), end, _GAP)]) / 2


def _turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]])


_TRIANGLE = _closed((0, 1), (-1, -1), (1, -1))
_TRIPOD = _spokes((0, -1), (0.8, 0.5), (-0.8, 0.5))
_CROSS = _closed(
    *[point for quarter in range(4) for point in _turned(np.array([[3, -1], [3, 1], [1, 1]]) / 3, 90 * quarter)]
)
_SQUARE = _closed((-1, -1), (1, -1), (1, 1), (-1, 1))

MARKERS = {
    "o": _ring(32), ".": _ring(20) / 2, ",": _SQUARE / 8, "s": _SQUARE, "D": _turned(_SQUARE, 45),
    "d": _turned(_SQUARE, 45) * (0.6, 1), "^": _TRIANGLE, "<": _turned(_TRIANGLE, 90), "v": _turned(_TRIANGLE, 180),
    ">": _turned(_TRIANGLE, 270), "p": _ring(5), "h": _ring(6), "H": _ring(6, 30), "8": _ring(8, 22.5),
    "*": _ring(10, radii=(0.5, 0.191)), "P": _CROSS, "X": _turned(_CROSS, 45) * 1.06,
    "+": _spokes((1, 0), (0, 1), (-1, 0), (0, -1)), "x": _spokes((1, 1), (-1, 1), (-1, -1), (1, -1)),
    "|": _spokes((0, 1), (0, -1)), "_": _spokes((1, 0), (-1, 0)),
    "1": _TRIPOD, "2": _turned(_TRIPOD, 180), "3": _turned(_TRIPOD, 270), "4": _turned(_TRIPOD, 90),
}


def marker_outline(marker):
    """`None` for no marker."""
    if marker is None or marker in ("", " ", "none", "None"):
        return None
    if not isinstance(marker, str) or marker not in MARKERS:
        raise ValueError(f"the marker {marker!r} is not supported; use one of {' '.join(MARKERS)}")
    return MARKERS[marker]


def is_filled(outline):
    return not np.isnan(outline[-1, 0])
