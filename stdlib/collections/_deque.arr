"""The double-ended queue."""

from operator import eq, ge, gt, index, le, lt


def _comparison(compare):
    return lambda self, other: compare(list(self), list(other)) if isinstance(other, deque) else NotImplemented


class deque:
    """A sequence that is quick to change at both ends, and with `maxlen` drops items from the far one."""

    # The items are `_slots[_start:]`. The slots before them are room for `appendleft`.
    def __init__(self, iterable=(), maxlen=None):
        if maxlen is not None and index(maxlen) < 0:
            raise ValueError("maxlen cannot be negative")
        self._slots, self._start, self._maxlen, self._changes = [], 0, maxlen, 0
        self.extend(iterable)

    @property
    def maxlen(self):
        """The greatest length, or `None`."""
        return self._maxlen

    def _reset(self, items):
        self._slots, self._start = items, 0
        self._changes += 1

    def append(self, item, /):
        """Adds an item on the right."""
        self._slots.append(item)
        self._changes += 1
        if self._maxlen is not None and len(self._slots) - self._start > self._maxlen:
            deque.popleft(self)

    def appendleft(self, item, /):
        """Adds an item on the left."""
        if self._start == 0:
            self._start = len(self._slots) // 2 + 4
            self._slots = [None] * self._start + self._slots
        self._start -= 1
        self._slots[self._start] = item
        self._changes += 1
        if self._maxlen is not None and len(self._slots) - self._start > self._maxlen:
            self._slots.pop()

    def pop(self):
        """Removes and returns the rightmost item."""
        if self._start == len(self._slots):
            raise IndexError("pop from an empty deque")
        self._changes += 1
        return self._slots.pop()

    def popleft(self):
        """Removes and returns the leftmost item."""
        slots, start = self._slots, self._start
        if start == len(slots):
            raise IndexError("pop from an empty deque")
        item, slots[start] = slots[start], None
        self._start = start + 1
        self._changes += 1
        if start > 32 and 4 * start > 3 * len(slots):
            self._reset(slots[start + 1 :])
        return item

    def extend(self, iterable, /):
        """Adds each item on the right."""
        for item in list(self) if iterable is self else iterable:
            deque.append(self, item)

    def extendleft(self, iterable, /):
        """Adds each item on the left, which reverses their order."""
        for item in list(self) if iterable is self else iterable:
            deque.appendleft(self, item)

    def rotate(self, n=1, /):
        """Moves `n` items from the right end to the left, or if it is negative the other way."""
        size = len(self)
        steps = index(n) % size if size else 0
        if 2 * steps <= size:
            for _ in range(steps):
                deque.appendleft(self, deque.pop(self))
        else:
            for _ in range(size - steps):
                deque.append(self, deque.popleft(self))

    def insert(self, position, item, /):
        """Adds an item before a position."""
        if len(self) == self._maxlen:
            raise IndexError("the deque is already at its maximum size")
        items = self._slots[self._start :]
        items.insert(position, item)
        self._reset(items)

    def remove(self, item, /):
        """Removes the first item that equals this one."""
        del self[self.index(item)]

    def index(self, item, /, *bounds):
        """The position of the first item that equals this one."""
        return self._slots[self._start :].index(item, *bounds)

    def count(self, item, /):
        """How many items equal this one."""
        return self._slots[self._start :].count(item)

    def reverse(self):
        """Reverses the items in place."""
        self._reset(self._slots[self._start :][::-1])

    def clear(self):
        """Removes every item."""
        self._reset([])

    def copy(self):
        """A new deque with the same items and `maxlen`."""
        return type(self)(self, self._maxlen)

    __copy__ = copy

    def _slot(self, position):
        position, size = index(position), len(self._slots) - self._start
        if not -size <= position < size:
            raise IndexError("deque index out of range")
        return position if position < 0 else self._start + position

    def __getitem__(self, position):
        return self._slots[self._slot(position)]

    def __setitem__(self, position, item):
        self._slots[self._slot(position)] = item

    def __delitem__(self, position):
        del self._slots[self._slot(position)]
        self._changes += 1

    def __len__(self):
        return len(self._slots) - self._start

    def _visit(self, positions, changes):
        for position in positions:
            if self._changes != changes:
                break
            yield self._slots[position]
        if self._changes != changes:
            raise RuntimeError("deque mutated during iteration")

    def __iter__(self):
        return self._visit(range(self._start, len(self._slots)), self._changes)

    def __reversed__(self):
        return self._visit(reversed(range(self._start, len(self._slots))), self._changes)

    def __add__(self, other):
        return self.copy().__iadd__(other) if isinstance(other, deque) else NotImplemented

    def __iadd__(self, other):
        self.extend(other)
        return self

    def __mul__(self, count):
        return type(self)(list(self) * count, self._maxlen)

    def __imul__(self, count):
        self._reset(list(self * count))
        return self

    __rmul__ = __mul__
    __eq__, __lt__, __le__, __gt__, __ge__ = map(_comparison, (eq, lt, le, gt, ge))

    def __repr__(self):
        return f"{type(self).__name__}({list(self)}{'' if self._maxlen is None else f', maxlen={self._maxlen}'})"
