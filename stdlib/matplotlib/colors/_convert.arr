"""The ways to name a colour."""
import matplotlib as mpl
import numpy as np
from matplotlib.colors import BASE_COLORS, CSS4_COLORS, TABLEAU_COLORS


def _from_text(text):
    name = text.lower()
    if text[:1] == "C" and text[1:].isdigit():
        colors = mpl.rcParams["axes.prop_cycle"].by_key()["color"]
        return to_rgba(colors[int(text[1:]) % len(colors)])
    name = TABLEAU_COLORS.get(name.replace("grey", "gray")) or CSS4_COLORS.get(name, name)
    if name.startswith("#") and len(name) in (4, 5, 7, 9):
        digits = name[1:] if len(name) > 5 else "".join(digit * 2 for digit in name[1:])
        return [int(digits[at : at + 2], 16) / 255 for at in range(0, len(digits), 2)]
    return BASE_COLORS.get(text) or [float(text)] * 3


def _channels(color):
    """Three or four numbers from 0 to 1, or `None` for what is no colour."""
    try:
        if isinstance(color, tuple) and len(color) == 2 and (base := _channels(color[0])):
            color = *base[:3], color[1]
        if isinstance(color, str):
            color = _from_text(color) if color.lower() != "none" else (0, 0, 0, 0)
        elif isinstance(color, np.ndarray):
            color = color[0] if color.shape[:-1] == (1,) else color
        if len(color) not in (3, 4) or any(isinstance(part, str) or np.ndim(part) for part in color):
            return None
        channels = tuple(float(part) for part in color)
    except (TypeError, ValueError):
        return None
    return channels if all(0 <= channel <= 1 for channel in channels) else None


def is_color_like(c):
    """Whether `c` is one colour."""
    return _channels(c) is not None


def to_rgba(c, alpha=None):
    """Red, green, blue and alpha from 0 to 1."""
    channels = _channels(c)
    if channels is None:
        raise ValueError(f"{c!r} is not a colour")
    if alpha is None or (isinstance(c, str) and c.lower() == "none"):
        return (*channels, 1.0)[:4]
    return *channels[:3], float(alpha)


def to_rgb(c):
    """Red, green and blue from 0 to 1."""
    return to_rgba(c)[:3]


def to_hex(c, keep_alpha=False):
    """The colour as '#rrggbb'."""
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in to_rgba(c)[: 4 if keep_alpha else 3])


def to_rgba_array(c, alpha=None):
    """One colour or many, as the rows of an array."""
    if isinstance(c, np.ndarray) and c.ndim == 2 and c.shape[1] in (3, 4):
        if c.size and not (c.min() >= 0 and c.max() <= 1):
            raise ValueError("the channels of a colour must be from 0 to 1")
        rows = np.column_stack([c, np.ones(len(c))])[:, :4]
    elif isinstance(c, str) or not np.iterable(c) or is_color_like(c):
        rows = np.array([to_rgba(c)])
    else:
        named = {color: to_rgba(color) for color in {color for color in c if isinstance(color, str)}}
        rows = np.array([named[color] if isinstance(color, str) else to_rgba(color) for color in c]).reshape(-1, 4)
    if alpha is not None:
        rows = np.repeat(rows, np.size(alpha), axis=0) if len(rows) == 1 else rows
        rows[:, 3] = np.where(rows[:, 3] > 0, alpha, 0)
    return rows


def hsv_to_rgb(hsv):
    """Converts hue, saturation and value along the last axis."""
    hue, saturation, value = (np.asarray(hsv, dtype=float)[..., channel, None] for channel in range(3))
    sector = (6 * hue + np.array([5, 3, 1])) % 6
    return value * (1 - saturation * np.clip(np.minimum(sector, 4 - sector), 0, 1))


rgb2hex = to_hex
