"""Local maxima, and their heights above their surroundings and widths."""
import math

import numpy as np
from numpy import _gradient


def _signal(x):
    x = np.asarray(x, float)
    if x.ndim != 1:
        raise ValueError("`x` must be a 1-D array")
    return x


def _plateaus(x):
    """The first and the last index of each run of equal samples that has lower ones on both sides."""
    is_rise, is_fall, is_change = x[1:] > x[:-1], x[1:] < x[:-1], x[1:] != x[:-1]
    if is_change.all():
        tops = np.flatnonzero(is_rise[:-1] & is_fall[1:]) + 1
        return tops, tops
    changes = np.flatnonzero(is_change)
    tops = np.flatnonzero(is_rise[is_change][:-1] & is_fall[is_change][1:])
    return changes[tops] + 1, changes[tops + 1]


def _are_within(values, interval, x, peaks):
    """`interval` is a least value, or a pair of a least and a greatest. Each may be None, or vary along `x`."""
    is_pair = isinstance(interval, (tuple, list, np.ndarray)) and len(interval) == 2
    are_within = np.ones(len(peaks), bool)
    for bound, holds in zip(interval if is_pair else [interval], (np.greater_equal, np.less_equal)):
        if np.ndim(bound) and np.size(bound) != len(x):
            raise ValueError("an array of bounds must have the size of `x`")
        if bound is not None:
            are_within &= np.atleast_2d(holds(values, np.asarray(bound)[peaks] if np.ndim(bound) else bound)).all(0)
    return are_within


def _are_apart(peaks, heights, distance):
    """From the highest down, each peak that is left removes those too near it."""
    are_kept = np.ones(len(peaks), bool)
    for peak in np.argsort(heights, kind="stable")[::-1]:
        if are_kept[peak]:
            other = peak - 1
            while other >= 0 and peaks[peak] - peaks[other] < distance:
                are_kept[other] = False
                other -= 1
            other = peak + 1
            while other < len(peaks) and peaks[other] - peaks[peak] < distance:
                are_kept[other] = False
                other += 1
    return are_kept


def _bases(x, peaks, step, reach):
    """The lowest sample on one side of each peak, before a higher one and within `reach`."""
    bases = peaks.copy()
    # The peaks so far that no later one has topped, each with the sample at which its search ended.
    tops, ends, depth = np.zeros(len(peaks), int), np.zeros(len(peaks), int), 0
    may_skip = reach >= len(x)
    for number in np.argsort(-step * peaks):
        peak = peaks[number]
        at = base = peak
        while 0 <= at < len(x) and abs(at - peak) <= reach and x[at] <= x[peak]:
            lowest = at
            if may_skip and depth > 0 and peaks[tops[depth - 1]] == at:
                depth -= 1
                lowest = bases[tops[depth]]
                at = ends[depth]
            else:
                at += step
            if x[lowest] < x[base]:
                base = lowest
        bases[number] = base
        if at != peak:
            tops[depth] = number
            ends[depth] = at
            depth += 1
    return bases


def _checked_peaks(peaks, x):
    peaks = np.asarray(peaks)
    if peaks.size and peaks.dtype.kind not in "iu":
        raise TypeError("peaks must be integers")
    if peaks.ndim != 1 or ((peaks < 0) | (peaks >= len(x))).any():
        raise ValueError("peaks must be a vector of indices into `x`")
    return peaks.astype(int)


def peak_prominences(x, peaks, wlen=None):
    """How far each peak stands above the higher of its two bases, and the indices of those.

    A base is the lowest sample before the signal gets higher than the peak, or a window of `wlen` samples ends.

    >>> from scipy import signal; signal.peak_prominences([0, 5, 2, 3, 1], [1, 3])[0]
    array([4., 1.])
    """
    x = _signal(x)
    peaks = _checked_peaks(peaks, x)
    if wlen is not None and wlen <= 1:
        raise ValueError(f"`wlen` must be larger than 1, was {wlen}")
    reach = len(x) if wlen is None else math.ceil(wlen) // 2
    left, right = [_bases(_gradient.untraced(x), peaks, step, reach) for step in (-1, 1)]
    return x[peaks] - np.maximum(x[left], x[right]), left, right


def _crossings(x, peaks, heights, bases, step):
    """Where the signal, taken as straight between samples, first comes down to each height on one side of its peak."""
    ends = peaks.copy()
    for number in range(len(peaks)):
        at = peaks[number]
        while at != bases[number] and heights[number] < x[at]:
            at += step
        ends[number] = at
    is_between = (x[ends] < heights) & (ends != peaks)
    rise = np.where(is_between, x[np.where(is_between, ends - step, ends)] - x[ends], 1)
    return ends - step * np.where(is_between, heights - x[ends], 0) / rise


def peak_widths(x, peaks, rel_height=0.5, prominence_data=None, wlen=None):
    """The width of each peak at the share `rel_height` of its prominence below it, that height, and the two ends.

    >>> from scipy import signal; signal.peak_widths([0, 2, 4, 0], [2])[0]
    array([1.5])
    """
    x = _signal(x)
    peaks = _checked_peaks(peaks, x)
    if rel_height < 0:
        raise ValueError("`rel_height` must be greater or equal to 0.0")
    prominences, left, right = peak_prominences(x, peaks, wlen) if prominence_data is None else prominence_data
    if not ((0 <= left) & (left <= peaks) & (peaks <= right) & (right < len(x))).all():
        raise ValueError("each peak must lie between its bases")
    heights = x[peaks] - prominences * rel_height
    starts, ends = _crossings(x, peaks, heights, left, -1), _crossings(x, peaks, heights, right, 1)
    return ends - starts, heights, starts, ends


def find_peaks(x, height=None, threshold=None, distance=None, prominence=None, width=None, wlen=None, rel_height=0.5,
               plateau_size=None):
    """The indices of the local maxima that meet the conditions, and a dict of what was measured to test those.

    A condition is a least value, or a pair of a least and a greatest. `threshold` is for the drop to each neighbouring
    sample. Of peaks that are less than `distance` apart the highest is kept, and of equal ones the last.

    >>> from scipy import signal; signal.find_peaks([0, 2, 0, 1, 0, 3, 3, 3, 0], height=2)
    (array([1, 6]), {'peak_heights': array([2., 3.])})
    """
    x = _signal(x)
    if distance is not None and distance < 1:
        raise ValueError("`distance` must be greater or equal to 1")
    firsts, lasts = _plateaus(x)
    peaks, about = (firsts + lasts) >> 1, {}

    def keep(are_kept, **measures):
        nonlocal peaks, about
        peaks = peaks[are_kept]
        about = {name: values[are_kept] for name, values in (about | measures).items()}

    if plateau_size is not None:
        sizes = lasts - firsts + 1
        keep(_are_within(sizes, plateau_size, x, peaks), plateau_sizes=sizes, left_edges=firsts, right_edges=lasts)
    if height is not None:
        keep(_are_within(x[peaks], height, x, peaks), peak_heights=x[peaks])
    if threshold is not None:
        drops = x[peaks] - np.stack([x[peaks - 1], x[peaks + 1]])
        keep(_are_within(drops, threshold, x, peaks), left_thresholds=drops[0], right_thresholds=drops[1])
    if distance is not None:
        keep(_are_apart(peaks, x[peaks], math.ceil(distance)))
    if prominence is not None or width is not None:
        sizes, left, right = peak_prominences(x, peaks, wlen)
        keep(_are_within(sizes, prominence, x, peaks), prominences=sizes, left_bases=left, right_bases=right)
    if width is not None:
        bases = about["prominences"], about["left_bases"], about["right_bases"]
        widths, heights, starts, ends = peak_widths(x, peaks, rel_height, bases)
        are_wide = _are_within(widths, width, x, peaks)
        keep(are_wide, widths=widths, width_heights=heights, left_ips=starts, right_ips=ends)
    return peaks, about


def argrelextrema(data, comparator, axis=0, order=1, mode="clip"):
    """The indices of the elements for which `comparator` holds against `order` neighbours on each side.

    >>> from scipy import signal; signal.argrelextrema(array([2, 1, 3, 0, 4]), less)
    (array([1, 3]),)
    """
    if int(order) != order or order < 1:
        raise ValueError("Order must be an int >= 1")
    data, order = np.asarray(data), int(order)
    n = data.shape[axis]
    are_extreme = np.ones(data.shape, bool)
    wider = np.moveaxis(data.take(np.arange(-order, n + order), axis, mode=mode), axis, 0) if n else data
    for shift in range(1, order + 1):
        if not are_extreme.any():
            break
        for start in order + shift, order - shift:
            are_extreme &= comparator(data, np.moveaxis(wider[start : start + n], 0, axis))
    return np.nonzero(are_extreme)


def argrelmax(data, axis=0, order=1, mode="clip"):
    """`argrelextrema` for strict maxima.

    >>> from scipy import signal; signal.argrelmax(array([2, 1, 3, 0, 4]))
    (array([2]),)
    """
    return argrelextrema(data, np.greater, axis, order, mode)


def argrelmin(data, axis=0, order=1, mode="clip"):
    """`argrelextrema` for strict minima.

    >>> from scipy import signal; signal.argrelmin(array([2, 1, 3, 0, 4]))
    (array([1, 3]),)
    """
    return argrelextrema(data, np.less, axis, order, mode)
