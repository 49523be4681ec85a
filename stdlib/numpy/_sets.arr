"""Distinct elements, arrays as sets, and the orders and searches that build on sorting."""
import math
import numpy as np
from numpy import _native


def argwhere(a):
    """The indices of the elements that are not zero, one element to a row.

    >>> np.argwhere([[0, 7], [0, 0]])
    array([[0, 1]])
    """
    a = np.asarray(a)
    return np.zeros((int(bool(a)), 0), int) if a.ndim == 0 else np.array(a.nonzero()).T


def sort_complex(a):
    """A complex copy, sorted by real part and then by imaginary part.

    >>> np.sort_complex([2, 1j])
    array([0.+1.j, 2.+0.j])
    """
    a = np.sort(a)
    return a if a.dtype.kind == "c" else a.astype(np.complex64 if a.dtype.char in "bhBH" else complex)


def _narrow_range(a, room):
    """The least and the largest of an array of integers, if a table of `room` entries can span them."""
    if a.dtype.kind in "iu" and a.size:
        least, most = int(a.min()), int(a.max())
        if most - least < room and most < 2**63:
            return least, most
    return None


def _run_starts(ordered, equal_nan):
    """Marks each entry along the first axis that differs from the one before it."""
    starts = np.ones(len(ordered), bool)
    differs = ordered[1:] != ordered[:-1]
    if ordered.ndim > 1:
        differs = differs.any(axis=1)
    elif equal_nan and len(ordered) and ordered[-1] != ordered[-1]:
        differs &= ~np.isnan(ordered[:-1])
    starts[1:] = differs
    return starts


def unique(
    ar, return_index=False, return_inverse=False, return_counts=False, axis=None, *, equal_nan=True, sorted=True
):
    """The distinct elements in order, or the distinct entries along an axis. The flags add where each
    first occurs, the indices that rebuild the input, and how often each occurs.

    >>> np.unique([3, 1, 3], return_counts=True)
    (array([1, 3]), array([1, 2]))
    """
    ar = np.asarray(ar)
    if axis is not None:
        axis = _native.axes(axis, ar.ndim)[0]
    is_flat, needs_order = axis is None or ar.ndim == 1, return_index or return_inverse
    if is_flat:
        items = ar.ravel()
        if not needs_order and items.size > 1000 and (span := _narrow_range(items, items.size)):
            counts = np.bincount(items.astype(int, copy=False) - span[0])
            present = counts.nonzero()[0]
            values = (present + span[0]).astype(ar.dtype)
            return (values, counts[present]) if return_counts else values
        order = items.argsort() if needs_order else None
        ordered = items[order] if needs_order else np.sort(items)
    else:
        entries = np.moveaxis(ar, axis, 0)
        items = entries.reshape(len(entries), math.prod(entries.shape[1:]))
        order = np.lexsort(items.T[::-1]) if items.size else np.arange(len(items))
        ordered = items[order]
    starts = _run_starts(ordered, equal_nan)
    results = [ordered[starts] if is_flat else np.moveaxis(entries[order[starts]], 0, axis)]
    if return_index:
        results.append(order[starts])
    if return_inverse:
        inverse = np.empty(len(items), int)
        inverse[order] = starts.cumsum() - 1
        results.append(inverse.reshape(ar.shape) if axis is None else inverse)
    if return_counts:
        bounds = np.concatenate((starts.nonzero()[0], [len(items)]))
        results.append(bounds[1:] - bounds[:-1])
    return tuple(results) if len(results) > 1 else results[0]


def unique_values(x, /):
    """The distinct elements. Each NaN counts as distinct.

    >>> np.unique_values([2.0, 2.0])
    array([2.])
    """
    return unique(x, equal_nan=False)


def unique_counts(x, /):
    """The distinct elements and how often each occurs, as `values` and `counts`.

    >>> np.unique_counts([3, 1, 3]).counts
    array([1, 2])
    """
    return _native.unique_result(unique(x, return_counts=True, equal_nan=False), "UniqueCountsResult")


def unique_inverse(x, /):
    """The distinct elements and the indices that rebuild `x`, as `values` and `inverse_indices`.

    >>> np.unique_inverse([3, 1, 3]).inverse_indices
    array([1, 0, 1])
    """
    return _native.unique_result(unique(x, return_inverse=True, equal_nan=False), "UniqueInverseResult")


def unique_all(x, /):
    """All that `unique` can tell, as `values`, `indices`, `inverse_indices` and `counts`.

    >>> np.unique_all([3, 1, 3]).indices
    array([1, 0])
    """
    return _native.unique_result(unique(x, True, True, True, equal_nan=False), "UniqueAllResult")


def isin(element, test_elements, assume_unique=False, invert=False, *, kind=None):
    """Whether each of `element` is among `test_elements`, or with `invert`, is not.

    >>> np.isin([1, 2, 3], [3, 1])
    array([ True, False,  True])
    """
    element, members = np.asarray(element), np.ravel(test_elements)
    if kind not in (None, "sort", "table"):
        raise ValueError(f"kind must be None, 'sort' or 'table', not {kind!r}")
    are_integers = element.dtype.kind in "biu" and members.dtype.kind in "biu"
    if kind == "table" and not are_integers:
        raise ValueError("kind='table' is only for integers and bools")
    flat = element.ravel()
    found = np.zeros(flat.shape, bool)
    # A pass for each member has a fixed cost, but is many times quicker for each element than a search.
    are_unlike = (flat.dtype.kind == "U") != (members.dtype.kind == "U")
    if members.size <= 8 or are_unlike or members.size <= min(flat.size // 500, 24):
        for member in members:
            found |= flat == member
    elif are_integers and flat.dtype != np.uint64 and (span := _narrow_range(members, 6 * (flat.size + members.size))):
        table, flat = np.zeros(span[1] - span[0] + 1, bool), flat.astype(int, copy=False)
        table[members.astype(int) - span[0]] = True
        found = table[flat.clip(*span) - span[0]] & (flat >= span[0]) & (flat <= span[1])
    else:
        members, sought = np.sort(members), flat
        if are_integers and np.result_type(flat, members).kind == "f":
            # Signed integers and uint64 would meet as floats, which cannot tell them all apart.
            members, sought = members[members >= 0].astype(np.uint64), flat.astype(np.uint64)
        if members.size:
            found = members[np.minimum(members.searchsorted(sought), members.size - 1)] == flat
    return (~found if invert else found).reshape(element.shape)


def union1d(ar1, ar2):
    """The distinct elements that are in either array, in order.

    >>> np.union1d([3, 1], [2, 3])
    array([1, 2, 3])
    """
    return unique(np.concatenate((np.ravel(ar1), np.ravel(ar2))))


def _as_set(a, assume_unique):
    return np.ravel(a) if assume_unique else unique(a)


def intersect1d(ar1, ar2, assume_unique=False, return_indices=False):
    """The distinct elements that are in both arrays, in order, and if asked where each first is in them.

    >>> np.intersect1d([3, 1], [2, 3])
    array([3])
    """
    if not return_indices:
        both = np.sort(np.concatenate((_as_set(ar1, assume_unique), _as_set(ar2, assume_unique))))
        return both[:-1][both[1:] == both[:-1]]
    (ar1, first1), (ar2, first2) = [
        (np.ravel(a), np.arange(np.size(a))) if assume_unique else unique(a, return_index=True) for a in (ar1, ar2)
    ]
    both, firsts = np.concatenate((ar1, ar2)), np.concatenate((first1, first2))
    order = both.argsort()
    both, firsts = both[order], firsts[order]
    twice = both[1:] == both[:-1]
    return both[:-1][twice], firsts[:-1][twice], firsts[1:][twice]


def setxor1d(ar1, ar2, assume_unique=False):
    """The distinct elements that are in just one of the arrays, in order.

    >>> np.setxor1d([3, 1], [2, 3])
    array([1, 2])
    """
    both = np.sort(np.concatenate((_as_set(ar1, assume_unique), _as_set(ar2, assume_unique))))
    starts = np.concatenate((_run_starts(both, False), [True]))
    return both[starts[:-1] & starts[1:]]


def setdiff1d(ar1, ar2, assume_unique=False):
    """The distinct elements of the first array that are not in the second.

    >>> np.setdiff1d([3, 1], [2, 3])
    array([1])
    """
    ar1 = _as_set(ar1, assume_unique)
    return ar1[isin(ar1, ar2, invert=True)]
