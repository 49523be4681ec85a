"""Finding connected regions, and measuring them.

A measure is of all elements, or of those whose `labels` are above 0, or of the region with each label in `index`.
"""
import builtins

import numpy as np
from scipy._support import connected_parts
from scipy.ndimage import generate_binary_structure
from scipy.ndimage._support import delivered, padded


def label(input, structure=None, output=None):
    """A number from 1 for each connected region of elements that are not zero, and how many there are.

    `structure` marks an element's neighbours, by default the nearest. Regions are in the order of a scan by rows.

    >>> from scipy import ndimage; ndimage.label([1, 1, 0, 1])
    (array([1, 1, 0, 2], dtype=int32), 2)
    """
    x = np.asarray(input, bool)
    structure = generate_binary_structure(x.ndim, 1) if structure is None else np.asarray(structure, bool)
    if structure.ndim != x.ndim:
        raise RuntimeError("structure and input must have equal rank")
    if structure.shape != (3,) * x.ndim or (structure != np.flip(structure)).any():
        raise ValueError("structure must be symmetric, with 3 elements along each axis")
    # With a false element after each row and plane, a neighbour is a fixed way back in the flat array.
    framed = padded(np.atleast_1d(x), dict.fromkeys(range(max(x.ndim, 1)), (0, 1)), "constant", False)
    is_set = framed.ravel()
    earlier = np.argwhere(structure)[: int(structure.sum()) // 2].tolist()
    lags = [builtins.sum((1 - at) * stride for at, stride in zip(place, framed.strides)) for place in earlier]
    # The nodes are the runs along the last axis. Two that touch do so where one of them starts.
    is_start = is_set.copy()
    if 1 in lags:
        is_start[1:] &= ~is_set[:-1]
    runs = np.cumsum(is_start, dtype=np.int32 if is_set.size < 2**31 else int)
    starts, ends = [runs[:0]], [runs[:0]]
    for lag in lags:
        if lag > 1:
            touching = np.flatnonzero(is_start[lag:] & is_set[:-lag] | is_set[lag:] & is_start[:-lag])
            starts.append(runs[touching])
            ends.append(runs[lag:][touching])
    count, parts = connected_parts(int(runs[-1]) + 1, np.concatenate(starts), np.concatenate(ends))
    inside = (runs * is_set).reshape(framed.shape)[(slice(-1),) * framed.ndim]
    labels = parts[inside].reshape(x.shape)
    result = delivered(labels, np.int32 if output is None else output, x)
    if result.dtype != labels.dtype and (result != labels).any():
        raise RuntimeError("insufficient bit-depth in requested output type")
    return count - 1 if isinstance(output, np.ndarray) else (result, count - 1)


def find_objects(input, max_label=0):
    """For each label from 1 up, the slices of the least box around its region, or None if it has none.

    >>> from scipy import ndimage; ndimage.find_objects(array([0, 2, 2, 0]))
    [None, (slice(1, 3, None),)]
    """
    labels = np.asarray(input)
    if labels.dtype.kind not in "biu":
        raise TypeError(f"labels must be integers, not {labels.dtype}")
    count = int(labels.max()) if max_label < 1 else max_label
    # Only the two ends of a run along the last axis can widen a box.
    is_end = np.ones(labels.shape, bool)
    is_end[..., 1:-1] = (labels[..., 1:-1] != labels[..., :-2]) | (labels[..., 1:-1] != labels[..., 2:])
    places = np.nonzero(is_end & (labels > 0) & (labels <= count))
    owners = labels[places].astype(int) - 1
    spans = []
    for place, n in zip(places, labels.shape):
        first, last = np.full(max(count, 0), n), np.full(max(count, 0), -1)
        np.minimum.at(first, owners, place)
        np.maximum.at(last, owners, place)
        spans.append(map(slice, first.tolist(), (last + 1).tolist()))
    return [box if box[0].stop else None for box in zip(*spans)]


class _Groups:
    """The elements of the input, and the number of the group that each is in. The last group is of no interest."""

    def __init__(self, input, labels, index):
        self.values, labels = np.broadcast_arrays(np.asarray(input), np.asarray(labels))
        wanted, self.order = np.unique(index, return_inverse=True)
        self.count = len(wanted) + 1
        labels = labels.ravel()
        are_small = all(each.dtype.kind in "biu" and each.size and 0 <= each.min() for each in (labels, wanted))
        if are_small and (top := int(max(labels.max(), wanted[-1]))) <= labels.size:
            table = np.full(top + 1, len(wanted))
            table[wanted.astype(int)] = np.arange(len(wanted))
            self.numbers = table.take(labels)
        else:
            places = np.searchsorted(wanted, labels)
            self.numbers = np.where(np.append(wanted, 0)[places] == labels, places, len(wanted))

    def totals(self, values=None):
        return np.bincount(self.numbers, None if values is None else values.ravel(), self.count)

    def means(self, values):
        return np.divide(self.totals(values), self.totals())

    def asked(self, measures):
        return measures[self.order]


def _is_one_region(labels, index):
    return labels is None or index is None or np.ndim(index) == 0


def _region(labels, index):
    return np.True_ if labels is None else np.asarray(labels) > 0 if index is None else np.asarray(labels) == index


def _selected(input, labels, index):
    values, is_inside = np.broadcast_arrays(np.asarray(input), _region(labels, index))
    return values[is_inside]


def sum_labels(input, labels=None, index=None):
    """The sum over each region.

    >>> from scipy import ndimage; ndimage.sum_labels([1, 2, 4], [1, 1, 2], [1, 2])
    array([3., 4.])
    """
    if _is_one_region(labels, index):
        return _selected(input, labels, index).sum()
    groups = _Groups(input, labels, index)
    return groups.asked(groups.totals(groups.values))


sum = sum_labels


def mean(input, labels=None, index=None):
    """The mean over each region.

    >>> from scipy import ndimage; ndimage.mean([1, 2, 4], [1, 1, 2], [1, 2])
    array([1.5, 4. ])
    """
    if _is_one_region(labels, index):
        values = _selected(input, labels, index)
        return values.sum() / np.float64(values.size)
    groups = _Groups(input, labels, index)
    return groups.asked(groups.means(groups.values))


def variance(input, labels=None, index=None):
    """The variance over each region.

    >>> from scipy import ndimage; ndimage.variance([1, 3, 4], [1, 1, 2], [1, 2])
    array([1., 0.])
    """
    if _is_one_region(labels, index):
        return np.float64(_selected(input, labels, index).var())
    groups = _Groups(input, labels, index)
    return groups.asked(groups.means((groups.values.ravel() - groups.means(groups.values)[groups.numbers]) ** 2))


def standard_deviation(input, labels=None, index=None):
    """The root of `variance`.

    >>> from scipy import ndimage; ndimage.standard_deviation([1, 5, 4], [1, 1, 2], [1, 2])
    array([2., 0.])
    """
    return np.sqrt(variance(input, labels, index))


def _extreme(combine, input, labels, index):
    if _is_one_region(labels, index):
        return combine.reduce(_selected(input, labels, index))
    groups = _Groups(input, labels, index)
    extremes = np.zeros(groups.count, groups.values.dtype)
    extremes[groups.numbers] = groups.values.ravel()
    combine.at(extremes, groups.numbers, groups.values.ravel())
    return groups.asked(extremes)


def minimum(input, labels=None, index=None):
    """The least element of each region, or 0 for one that is empty.

    >>> from scipy import ndimage; ndimage.minimum([1, 2, 4], [1, 1, 2], [1, 2])
    array([1, 4])
    """
    return _extreme(np.minimum, input, labels, index)


def maximum(input, labels=None, index=None):
    """The greatest element of each region, or 0 for one that is empty.

    >>> from scipy import ndimage; ndimage.maximum([1, 2, 4], [1, 1, 2], [1, 2])
    array([2, 4])
    """
    return _extreme(np.maximum, input, labels, index)


def center_of_mass(input, labels=None, index=None):
    """The mean position in each region, weighted by the input.

    >>> from scipy import ndimage; ndimage.center_of_mass(array([0, 1, 3]))
    (np.float64(1.75),)
    """
    x = np.asarray(input)
    grids = np.indices(x.shape, float, sparse=True)
    if _is_one_region(labels, index):
        x = np.where(_region(labels, index), x, 0)
        return tuple((x * grid).sum() / x.sum() for grid in grids)
    groups = _Groups(x, labels, index)
    mass = groups.asked(groups.totals(x))
    return list(zip(*[groups.asked(groups.totals(x * grid)) / mass for grid in grids]))
