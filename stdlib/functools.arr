"""Tools for functions."""

_MISSING = object()


def reduce(function, iterable, initial=_MISSING, /):
    """Folds the items into one value, from the left, with a function of two arguments."""
    items = iter(iterable)
    value = next(items, _MISSING) if initial is _MISSING else initial
    if value is _MISSING:
        raise TypeError("reduce() of an empty iterable needs an initial value")
    for item in items:
        value = function(value, item)
    return value
