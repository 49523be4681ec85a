"""Tools for functions."""

import _classes
from collections import namedtuple

_MISSING = object()
_CacheInfo = namedtuple("CacheInfo", "hits misses maxsize currsize")


def reduce(function, iterable, initial=_MISSING, /):
    """Folds the items into one value, from the left, with a function of two arguments."""
    items = iter(iterable)
    value = next(items, _MISSING) if initial is _MISSING else initial
    if value is _MISSING:
        raise TypeError("reduce() of an empty iterable needs an initial value")
    for item in items:
        value = function(value, item)
    return value


class partial:
    """A function with some of its arguments filled in."""

    def __init__(self, func, /, *args, **keywords):
        if not callable(func):
            raise TypeError("partial() needs something that can be called")
        if type(func) is partial:
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        if keywords or self.keywords:
            return self.func(*self.args, *args, **(self.keywords | keywords))
        return self.func(*self.args, *args)

    def __repr__(self):
        named = [f"{name}={value!r}" for name, value in self.keywords.items()]
        return f"functools.partial({', '.join([repr(self.func), *map(repr, self.args), *named])})"


def update_wrapper(wrapper, wrapped):
    """Gives the wrapper the name, doc and attributes of the function that it wraps."""
    for name in "__module__", "__name__", "__qualname__", "__doc__":
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    wrapper.__dict__.update(getattr(wrapped, "__dict__", {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped):
    """A decorator that applies `update_wrapper`."""
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def _full_key(args, keywords, typed):
    types = map(type, (*args, *keywords.values())) if typed else ()
    return (*args, _MISSING, *keywords.items(), *types)


def _cached(function, maxsize, typed):
    # The least recently used result comes first.
    results = {}
    hits = misses = 0

    def wrapper(*args, **keywords):
        nonlocal hits, misses
        key = _full_key(args, keywords, typed) if keywords or typed else _classes.cache_key(args)
        result = results.get(key, _MISSING)
        if result is not _MISSING:
            hits += 1
            if maxsize is not None:
                _classes.move_to_end(results, key, True)
            return result
        misses += 1
        result = results[key] = function(*args, **keywords)
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return result

    def cache_clear():
        nonlocal hits, misses
        hits = misses = 0
        results.clear()

    update_wrapper(wrapper, function)
    wrapper.cache_info = lambda: _CacheInfo(hits, misses, maxsize, len(results))
    wrapper.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    wrapper.cache_clear = cache_clear
    return wrapper


def lru_cache(maxsize=128, typed=False):
    """A decorator that keeps a function's `maxsize` most recently used results, or with `None` all."""
    if callable(maxsize):
        return _cached(maxsize, 128, typed)
    if not (maxsize is None or isinstance(maxsize, int)):
        raise TypeError("lru_cache() needs an integer, None or a function")
    return lambda function: _cached(function, maxsize and max(maxsize, 0), typed)


def cache(function, /):
    """A decorator that keeps all of a function's results."""
    return _cached(function, None, False)


class _Key:
    def __init__(self, compare, obj):
        self._compare, self.obj = compare, obj

    def __lt__(self, other):
        return self._compare(self.obj, other.obj) < 0

    def __le__(self, other):
        return self._compare(self.obj, other.obj) <= 0

    def __gt__(self, other):
        return self._compare(self.obj, other.obj) > 0

    def __ge__(self, other):
        return self._compare(self.obj, other.obj) >= 0

    def __eq__(self, other):
        return self._compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp):
    """A sort key from a function of two values that returns a negative number, zero or a positive one."""
    return lambda obj: _Key(mycmp, obj)


def _derived_comparison(known, wanted):
    same_direction, same_strictness = known[2] == wanted[2], known[3] == wanted[3]
    if_equal = wanted[3] == "e"

    def compare(self, other):
        answer = getattr(type(self), known)(self, other)
        if answer is NotImplemented:
            return answer
        answer = bool(answer) == same_direction
        if not same_direction and not same_strictness:
            return answer
        return answer or self == other if if_equal else answer and self != other

    return compare


def total_ordering(cls):
    """A class decorator that derives the missing comparisons from `==` and any one of the other four."""
    names = "__lt__", "__le__", "__gt__", "__ge__"
    defined = [name for name in names if hasattr(cls, name)]
    if not defined:
        raise ValueError("total_ordering needs a class with one of < <= > >=")
    for name in names:
        if name not in defined:
            setattr(cls, name, _derived_comparison(defined[0], name))
    return cls
