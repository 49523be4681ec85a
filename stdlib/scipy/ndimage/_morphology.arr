"""Growing and shrinking the true regions of an array (Serra, Image Analysis and Mathematical Morphology, 1982)."""
import itertools
import operator

import numpy as np
from scipy import ndimage
from scipy._support import refuse
from scipy.ndimage._support import checked_axes, delivered, for_each_axis, padded, placed, reduce_footprint


def generate_binary_structure(rank, connectivity):
    """The neighbours of a centre that are one step off along at most `connectivity` of `rank` axes.

    >>> from scipy import ndimage; ndimage.generate_binary_structure(2, 1).astype(int).tolist()
    [[0, 1, 0], [1, 1, 1], [0, 1, 0]]
    """
    return np.array(abs(np.indices([3] * rank) - 1).sum(0) <= max(connectivity, 1))


def _placed_structure(x, structure, origin, axes, is_reversed):
    axes = checked_axes(axes, x.ndim)
    structure = generate_binary_structure(len(axes), 1) if structure is None else np.asarray(structure, bool)
    return placed(structure, origin, axes, x.ndim, is_reversed)


def _morphed(grows, input, structure, iterations, mask, output, border_value, origin, axes):
    x = given = np.asarray(input, bool)
    structure, widths = _placed_structure(x, structure, origin, axes, grows)
    if mask is not None and np.shape(mask) != x.shape:
        raise RuntimeError("mask and input must have equal sizes")
    until_settled = operator.index(iterations) < 1
    for _ in itertools.count() if until_settled else range(iterations):
        if structure.any():
            source = padded(x, widths, "constant", bool(border_value))
            changed = reduce_footprint(np.logical_or if grows else np.logical_and, source, structure)
        else:
            changed = np.full(x.shape, not grows)
        before, x = x, changed if mask is None else np.where(mask, changed, x)
        if iterations != 1 and np.array_equal(x, before):
            break
    return delivered(x, output, given)


def binary_erosion(input, structure=None, iterations=1, mask=None, output=None, border_value=0, origin=0,
                   brute_force=False, *, axes=None):
    """Where all that `structure` marks about an element is true. By default it marks the nearest neighbours.

    Only what `mask` marks may change. With `iterations` below 1, it goes on until nothing does.

    >>> from scipy import ndimage; ndimage.binary_erosion([0, 1, 1, 1, 0]).astype(int)
    array([0, 0, 1, 0, 0])
    """
    return _morphed(False, input, structure, iterations, mask, output, border_value, origin, axes)


def binary_dilation(input, structure=None, iterations=1, mask=None, output=None, border_value=0, origin=0,
                    brute_force=False, *, axes=None):
    """A copy of `structure` about each true element. See `binary_erosion`.

    >>> from scipy import ndimage; ndimage.binary_dilation([0, 0, 1, 0, 0]).astype(int)
    array([0, 1, 1, 1, 0])
    """
    return _morphed(True, input, structure, iterations, mask, output, border_value, origin, axes)


def binary_opening(input, structure=None, iterations=1, output=None, origin=0, mask=None, border_value=0,
                   brute_force=False, *, axes=None):
    """An erosion and then a dilation, which removes what `structure` does not fit in.

    >>> from scipy import ndimage; ndimage.binary_opening([1, 0, 1, 1, 1]).astype(int)
    array([0, 0, 1, 1, 1])
    """
    shrunk = _morphed(False, input, structure, iterations, mask, None, border_value, origin, axes)
    return _morphed(True, shrunk, structure, iterations, mask, output, border_value, origin, axes)


def binary_closing(input, structure=None, iterations=1, output=None, origin=0, mask=None, border_value=0,
                   brute_force=False, *, axes=None):
    """A dilation and then an erosion, which fills the gaps that `structure` does not fit in.

    >>> from scipy import ndimage; ndimage.binary_closing([0, 1, 0, 1, 0]).astype(int)
    array([0, 1, 1, 1, 0])
    """
    grown = _morphed(True, input, structure, iterations, mask, None, border_value, origin, axes)
    return _morphed(False, grown, structure, iterations, mask, output, border_value, origin, axes)


def binary_fill_holes(input, structure=None, output=None, origin=0, *, axes=None):
    """Also true where the false elements have no way out to the edge, in steps that `structure` marks.

    >>> from scipy import ndimage; ndimage.binary_fill_holes([0, 1, 0, 0, 1]).astype(int)
    array([0, 1, 1, 1, 1])
    """
    x = np.asarray(input, bool)
    is_open = ~x
    outside = _morphed(True, np.zeros_like(x), structure, 1, is_open, None, 1, origin, axes)
    steps, widths = _placed_structure(x, structure, origin, axes, True)
    is_centred = all(pair in ((0, 0), (1, 1)) for pair in widths.values())
    if not is_centred or (steps != np.flip(steps)).any():
        return delivered(~_morphed(True, outside, structure, 0, is_open, None, 1, origin, axes), output, x)
    labels, count = ndimage.label(is_open, np.pad(steps, [((3 - n) // 2,) * 2 for n in steps.shape]))
    is_filled = np.ones(count + 1, bool)
    is_filled[labels[outside]] = False
    return delivered(is_filled[labels], output, x)


def _nearest_in_rows(squares, spacing):
    """For each element, the one in its row with the least sum of `squares` and squared distance, and that sum.

    It finds the lower envelope of their parabolas (Felzenszwalb and Huttenlocher, Theory of Computing 8, 2012).
    """
    rows, n = squares.shape
    nearest, sums = np.zeros((rows, n), np.int32), np.full((rows, n), np.inf)
    sites, starts, levels = np.zeros(n, int), np.zeros(n), np.zeros(n)
    unit = spacing * spacing
    for row in range(rows):
        top = -1
        for site in range(n):
            level = squares[row, site] + unit * (site * site)
            if level < np.inf:
                start = -np.inf
                while top >= 0:
                    start = (level - levels[top]) / (2 * unit * (site - sites[top]))
                    if start > starts[top]:
                        break
                    top -= 1
                top += 1
                sites[top], starts[top], levels[top] = site, start, level
        for at in range(n - 1, -1 if top >= 0 else n, -1):
            while top > 0 and starts[top] >= at:
                top -= 1
            site = sites[top]
            nearest[row, at] = site
            sums[row, at] = squares[row, site] + (spacing * (at - site)) ** 2
    return nearest, sums


def _nearest_along_first(x, spacing):
    """The same, straight from the false elements."""
    far = 2 * len(x)
    places = np.arange(len(x), dtype=np.int32).reshape(-1, *[1] * (x.ndim - 1))
    before = np.maximum.accumulate(np.where(x, -far, places))
    after = np.minimum.accumulate(np.where(x, far, places)[::-1])[::-1]
    nearest = np.where(places - before <= after - places, before, after)
    return nearest, np.where(x.all(0), np.inf, (spacing * (nearest - places)) ** 2)


def distance_transform_edt(input, sampling=None, return_distances=True, return_indices=False, distances=None,
                           indices=None):
    """The distance from each element to the nearest zero, with steps of `sampling`, and perhaps that zero's indices.

    >>> from scipy import ndimage; ndimage.distance_transform_edt([0, 1, 1, 1, 0])
    array([0., 1., 2., 1., 0.])
    """
    refuse("distance_transform_edt", distances=distances, indices=indices)
    if not (return_distances or return_indices):
        raise RuntimeError("at least one of return_distances/return_indices must be True")
    x = np.atleast_1d(np.asarray(input, bool))
    spacings = [float(spacing) for spacing in for_each_axis(1 if sampling is None else sampling, x.ndim)]
    if x.all():
        # With no zero at all, SciPy measures from just before the first element.
        found = [np.full(x.shape, -(axis == 0), np.int32) for axis in range(x.ndim)]
        squares = sum((step * (own - index)) ** 2 for step, own, index in zip(spacings, np.indices(x.shape), found))
    else:
        nearest, squares = _nearest_along_first(x, spacings[0])
        found = [nearest]
        for axis in range(1, x.ndim):
            rows = np.moveaxis(squares, axis, -1)
            results = _nearest_in_rows(np.ascontiguousarray(rows).reshape(-1, x.shape[axis]), spacings[axis])
            nearest, squares = [np.moveaxis(result.reshape(rows.shape), -1, axis) for result in results]
            if return_indices:
                found = [np.take_along_axis(index, nearest, axis) for index in found] + [nearest]
    if not return_indices:
        return np.sqrt(squares)
    return (np.sqrt(squares), np.stack(found)) if return_distances else np.stack(found)
