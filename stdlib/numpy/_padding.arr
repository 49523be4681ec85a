"""`pad`, which extends one axis after another."""
import numpy as np
from numpy import _native

_OPTIONS = {
    "constant": ("constant_values", 0),
    "linear_ramp": ("end_values", 0),
    "maximum": ("stat_length", None),
    "minimum": ("stat_length", None),
    "mean": ("stat_length", None),
    "median": ("stat_length", None),
    "reflect": ("reflect_type", "even"),
    "symmetric": ("reflect_type", "even"),
    "edge": (None, None),
    "wrap": (None, None),
    "empty": (None, None),
}
_COPYING = {"constant", "empty", "edge", "wrap", "reflect", "symmetric"}
_STATISTICS = {"maximum": "max", "minimum": "min", "mean": "mean", "median": "median"}


def _pairs(value, ndim):
    """One value for the start of each axis and one for its end."""
    return [(None, None)] * ndim if value is None else np.broadcast_to(value, (ndim, 2))


def _mirrored_oddly(rows, width, mode):
    """Each pass reflects through the edge that the pass before has reached."""
    skip = int(mode == "reflect" and len(rows) > 1)
    extended = rows = rows[: width + skip]
    while len(extended) < len(rows) + width:
        image = extended[skip : len(rows)][::-1]
        extended = np.concatenate((2 * extended[0] - image, extended)).astype(rows.dtype)
    return extended[len(extended) - len(rows) - width :][:width]


def _before(rows, width, mode, option):
    """The `width` entries that go before `rows`. The other end is padded in reverse."""
    if len(rows) == 0:
        raise ValueError(f"an empty axis cannot be padded in mode {mode!r}")
    if mode == "linear_ramp":
        return np.linspace(option, rows[0], width, endpoint=False, dtype=rows.dtype)
    if mode in _STATISTICS:
        value = getattr(np, _STATISTICS[mode])(rows[:option], axis=0)
        return value.round() if rows.dtype.kind in "iu" else value
    return _mirrored_oddly(rows, width, mode)


def pad(array, pad_width, mode="constant", **kwargs):
    """A larger array, with entries before and after each axis whose values `mode` chooses.

    Modes, with the keyword that each takes: constant (constant_values); linear_ramp (end_values);
    maximum, minimum, mean and median (stat_length); reflect and symmetric (reflect_type); edge, wrap, empty.

    >>> pad([1, 2, 3], 2, mode='reflect')
    array([3, 2, 1, 2, 3, 2, 1])
    """
    if mode not in _OPTIONS:
        raise ValueError(f"pad has no mode {mode!r}")
    name, default = _OPTIONS[mode]
    option = kwargs.pop(name, default)
    if kwargs:
        raise ValueError(f"mode {mode!r} does not take {', '.join(kwargs)}")
    if mode in _COPYING and not (name == "reflect_type" and option == "odd"):
        return _native.padded(array, pad_width, mode, option if mode == "constant" else None)
    array = np.asarray(array)
    result, widths = _native.padded(array, pad_width, "constant", None), _pairs(pad_width, array.ndim).tolist()
    options = [(option, option)] * array.ndim if name == "reflect_type" else _pairs(option, array.ndim)
    inside = [slice(before, before + size) for (before, _), size in zip(widths, array.shape)]
    for axis, size in enumerate(array.shape):
        rows = np.moveaxis(result[(..., slice(None), *inside[axis + 1 :])], axis, 0)
        for end, width, option in zip((rows, rows[::-1]), widths[axis], options[axis]):
            if width:
                end[:width] = _before(end[width : width + size], width, mode, option)
    return result
