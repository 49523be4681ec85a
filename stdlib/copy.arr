"""Shallow and deep copies."""

import _classes

_CONTAINERS = list, dict, set


def _check_is_constant(x):
    if hasattr(x, "__next__") or type(x).__name__ in ("module", "dict_keys", "dict_values", "dict_items"):
        raise TypeError(f"a '{type(x).__name__}' object cannot be copied")
    if type(x).__module__.startswith("numpy.random"):
        raise NotImplementedError(f"copying a '{type(x).__name__}' is not supported")
    return x


def copy(x):
    """A new container, array or instance that holds the same values. What cannot change is returned as it is."""
    if isinstance(x, type):
        return x
    if type(x) in _CONTAINERS:
        return x.copy()
    if hasattr(type(x), "__copy__"):
        return x.__copy__()
    if _is_array(x):
        return x.copy(order="K")
    parts = _blank_copy(x)
    return _check_is_constant(x) if parts is None else _restored(*parts)


def _blank_copy(original):
    """An instance with no state, the dict in which its attributes go, and the state for it."""
    kind = type(original)
    parts = _classes.copy_instance(original)
    if parts is None:
        return None
    for name in "__reduce__", "__reduce_ex__":
        if hasattr(kind, name):
            raise NotImplementedError(f"copying by {name} is not supported; define __copy__ and __deepcopy__")
    result, attributes = parts
    state = original.__getstate__() if hasattr(kind, "__getstate__") else dict(attributes) or None
    attributes.clear()
    if not isinstance(original, BaseException) and kind.__new__ is not object.__new__:
        result = kind.__new__(kind, *(original.__getnewargs__() if hasattr(kind, "__getnewargs__") else ()))
        attributes = getattr(result, "__dict__", None)
    return result, attributes, state


def _restored(result, attributes, state):
    if state is not None and hasattr(type(result), "__setstate__"):
        result.__setstate__(state)
    elif state is not None and attributes is not None:
        attributes.update(state)
    elif state is not None:
        for name, value in state.items():
            setattr(result, name, value)
    return result


def _is_array(x):
    return type(x).__name__ == "ndarray" and type(x).__module__ == "numpy"


def deepcopy(x, memo=None):
    """A copy that shares nothing changeable with `x`. Cycles and shared parts keep their shape."""
    kind = type(x)
    if kind in (int, float, str, bool, complex) or x is None or isinstance(x, type):
        return x
    if memo is None:
        memo = {}
    if id(x) in memo:
        return memo[id(x)]
    # An id is only unique while its value lives.
    memo.setdefault(id(memo), []).append(x)
    if kind is list:
        # A slice of a text column is one too.
        result = memo[id(x)] = x[:0]
        result += [deepcopy(item, memo) for item in x]
    elif kind is dict:
        result = memo[id(x)] = {}
        for key, value in x.items():
            result[deepcopy(key, memo)] = deepcopy(value, memo)
    elif isinstance(x, (tuple, set, frozenset)):
        items = [deepcopy(item, memo) for item in x]
        is_unchanged = isinstance(x, tuple) and all([new is old for new, old in zip(items, x)])
        result = x if is_unchanged else getattr(kind, "_make", kind)(items)
    elif hasattr(x, "__deepcopy__"):
        result = x.__deepcopy__(memo)
    elif kind.__name__ == "method":
        result = getattr(deepcopy(x.__self__, memo), x.__name__)
    elif parts := _blank_copy(x):
        blank, attributes, state = parts
        memo[id(x)] = blank
        result = _restored(blank, attributes, deepcopy(state, memo))
    else:
        result = copy(x)
    return memo.setdefault(id(x), result)
