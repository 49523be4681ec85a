"""How an array goes on beyond its edges, for every filter and interpolator."""
import functools

import numpy as np


def _reflected(index, length):
    index = index % (2 * length)
    return np.minimum(index, 2 * length - 1 - index)


def _mirrored(index, length):
    period = max(2 * length - 2, 1)
    index = index % period
    return np.minimum(index, period - index)


# For each mode but the constant one, the index inside that stands for one outside.
_FOLDS = {
    "reflect": _reflected,
    "mirror": _mirrored,
    "nearest": lambda index, length: np.clip(index, 0, length - 1),
    "wrap": lambda index, length: index % length,
}
_SYNONYMS = {"grid-mirror": "reflect", "grid-wrap": "wrap", "grid-constant": "constant"}


def plain_mode(mode):
    """The usual one of a mode's names."""
    plain = _SYNONYMS.get(mode, mode) if isinstance(mode, str) else None
    if plain != "constant" and plain not in _FOLDS:
        raise RuntimeError(f"boundary mode not supported: {mode!r}")
    return plain


@functools.lru_cache(16)
def folded_range(start, stop, length, mode):
    """The indices inside that stand for a range."""
    return _FOLDS[mode](np.arange(start, stop), length)


def along(x, axis, start=None, stop=None, step=None):
    """A slice of one axis."""
    return x[(slice(None),) * (axis % x.ndim) + (slice(start, stop, step),)]


def lying_along(vector, axis, ndim):
    """A vector with `ndim` axes, of which all but one have length 1."""
    shape = [1] * ndim
    shape[axis] = len(vector)
    return vector.reshape(shape)


def padded(x, widths, mode, cval=0, dtype=None):
    """A copy with more elements before and after it on each axis in the dict `widths`."""
    mode = plain_mode(mode)
    if mode != "constant" and widths and x.size < 4096:
        # For a small array, the fewest steps are the quickest.
        for axis, (before, after) in widths.items():
            x = x.take(folded_range(-before, x.shape[axis] + after, x.shape[axis], mode), axis)
        return x.astype(dtype or x.dtype, copy=False)
    margins = [(0, 0)] * x.ndim
    for axis, pair in widths.items():
        margins[axis] = pair
    result = np.empty([before + n + after for n, (before, after) in zip(x.shape, margins)], dtype or x.dtype)
    result[tuple(slice(before, before + n) for n, (before, _) in zip(x.shape, margins))] = x
    for axis, (n, (before, after)) in enumerate(zip(x.shape, margins)):
        for start, stop in (-before, 0), (n, n + after):
            if start < stop:
                margin = along(result, axis, before + start, before + stop)
                if mode == "constant":
                    margin[...] = cval
                else:
                    margin[...] = result.take(before + folded_range(start, stop, n, mode), axis)
    return result
