"""Matches one nest of tuples, lists, dicts and dataclasses with the form of another."""
import _nests
import numpy as np
from _nests import flattened, kinds_of


def _match(form, nest, leaves, covers):
    if isinstance(form, int):
        leaves[form] = nest
    elif covers is not None and covers(nest):
        for number in flattened(form)[0]:
            leaves[number] = nest
    else:
        own, given = _nests.parts(form), _nests.parts(nest)
        if given is None or own.keys() != given.keys() or (form is None) != (nest is None):
            return False
        return all([_match(own[key], given[key], leaves, covers) for key in own])
    return True


def leaves_like(form, count, nest, covers=None):
    """What `nest` has at each of the `count` leaves of `form`, or None if it is nested in another way.

    A value for which `covers` is true stands for all the leaves below its place.
    """
    leaves = [None] * count
    return leaves if _match(form, nest, leaves, covers) else None


def is_none(value):
    return value is None


def zeros_for(leaf):
    """The derivative of something that does not vary."""
    dtype = np.result_type(leaf) if kinds_of([leaf], "the values") in "fc" else float
    return np.zeros(np.shape(leaf), dtype)[()]


def model_of(leaf):
    """Something with a leaf's shape and dtype that holds none of its elements. None if it is no number or array."""
    if isinstance(leaf, (np.ndarray, np.generic)):
        return np.broadcast_to(np.zeros((), leaf.dtype), leaf.shape)
    return leaf if isinstance(leaf, (int, float, complex)) else None


def check_derivative(derivative, leaf, name):
    """Fails unless `derivative` suits `leaf` as its tangent or its gradient."""
    if np.shape(derivative) != np.shape(leaf):
        raise ValueError(f"a value of shape {np.shape(leaf)} cannot take a {name} of shape {np.shape(derivative)}")
    if np.iscomplexobj(derivative) and not np.iscomplexobj(leaf):
        raise TypeError(f"a real value cannot take a complex {name}")
