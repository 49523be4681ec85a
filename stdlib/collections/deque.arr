"""The methods of a deque that only compose its others."""

from collections import deque
from operator import ge, gt, le, lt


def _comparison(compare):
    return lambda self, other: compare(list(self), list(other)) if isinstance(other, deque) else NotImplemented


def remove(self, item, /):
    """Removes the first item that equals this one."""
    deque.__delitem__(self, index(self, item))


def index(self, item, start=0, stop=None, /):
    """The position of the first item that equals this one."""
    wanted = range(deque.__len__(self))[start:stop]
    for position, candidate in zip(range(wanted.stop), deque.__iter__(self)):
        if position >= wanted.start and (candidate is item or candidate == item):
            return position
    raise ValueError("the value is not in the deque")


def count(self, item, /):
    """How many items equal this one."""
    return list(deque.__iter__(self)).count(item)


def copy(self):
    """A new deque with the same items and `maxlen`."""
    return type(self)(self) if self.maxlen is None else type(self)(self, self.maxlen)


__copy__ = copy


def __deepcopy__(self, memo):
    """A new deque with copies of the items and attributes."""
    import _classes
    from copy import deepcopy

    result, attributes = _classes.copy_instance(self)
    memo[id(self)] = result
    attributes.update(deepcopy(dict(attributes), memo))
    deque.__init__(result, [deepcopy(item, memo) for item in deque.__iter__(self)], self.maxlen)
    return result


def __add__(self, other):
    """A new deque with the items of both."""
    return self.copy().__iadd__(other) if isinstance(other, deque) else NotImplemented


def __iadd__(self, other):
    """Adds each item on the right."""
    self.extend(other)
    return self


def __mul__(self, count):
    """A new deque with the items repeated."""
    return __imul__(self.copy(), count)


__rmul__ = __mul__


def __imul__(self, count):
    """Repeats the items."""
    deque.__init__(self, list(self) * count, self.maxlen)
    return self


def __eq__(self, other):
    """Whether the items are equal."""
    return len(self) == len(other) and list(self) == list(other) if isinstance(other, deque) else NotImplemented


__lt__ = _comparison(lt)
__le__ = _comparison(le)
__gt__ = _comparison(gt)
__ge__ = _comparison(ge)


def __repr__(self):
    """The class, the items and any `maxlen`."""
    return f"{type(self).__name__}({list(self)}{'' if self.maxlen is None else f', maxlen={self.maxlen}'})"
