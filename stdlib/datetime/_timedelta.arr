"""Spans of time."""

import math
import numpy as np
from _classes import new_instance
from datetime._support import DAY, HOUR, MINUTE, SECOND, class_name, clock_text, itself

_LONGEST = 1_000_000_000 * DAY
_ORDINARY = 2**62
_UNITS = 1, 1000, SECOND, MINUTE, HOUR, DAY, 7 * DAY


def _span(microseconds, cls=None):
    # The first test spares ordinary spans a comparison with large integers.
    if not -_ORDINARY < microseconds < _ORDINARY and not DAY - _LONGEST <= microseconds < _LONGEST:
        raise OverflowError(f"days={microseconds // DAY}; must have magnitude <= 999999999")
    span = new_instance(cls or timedelta)
    span._microseconds = microseconds
    return span


def _total(amounts):
    """The microseconds in so many of each of the units. Only the sum of the fractions is rounded."""
    total, leftover = 0, 0.0
    for amount, unit in zip(amounts, _UNITS):
        if isinstance(amount, int):
            total += int(amount) * unit
        elif isinstance(amount, float):
            whole = int(amount)
            fraction, part = math.modf((amount - whole) * unit)
            total += whole * unit + int(part)
            leftover += fraction
        else:
            raise TypeError(f"a timedelta is made of ints and floats, not '{type(amount).__name__}'")
    is_odd = total % 2
    return total - is_odd + round(leftover + is_odd)


def _nearest_quotient(numerator, denominator):
    """A tie goes to the even integer."""
    quotient, remainder = divmod(numerator, denominator)
    excess = 2 * abs(remainder) - abs(denominator)
    return quotient + (excess > 0 or excess == 0 and quotient % 2 == 1)


def _ratio(number):
    """A number as an exact fraction, or `None` if it is not one."""
    if isinstance(number, (float, np.floating)):
        return float(number).as_integer_ratio()
    return (int(number), 1) if isinstance(number, (int, np.integer)) else None


class timedelta:
    """A span of time, to the microsecond.

    >>> from datetime import timedelta
    >>> timedelta(hours=36) / 2
    datetime.timedelta(seconds=64800)
    """

    __slots__ = ("_microseconds",)

    def __new__(cls, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0):
        are_ints = type(days) is type(seconds) is type(minutes) is type(hours) is int
        if are_ints and not (microseconds or milliseconds or weeks):
            return _span((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * SECOND, cls)
        return _span(_total((microseconds, milliseconds, seconds, minutes, hours, days, weeks)), cls)

    @property
    def days(self):
        """The whole days, rounded down."""
        return self._microseconds // DAY

    @property
    def seconds(self):
        """The whole seconds beyond `days`."""
        return self._microseconds % DAY // SECOND

    @property
    def microseconds(self):
        """The microseconds beyond `seconds`."""
        return self._microseconds % SECOND

    def total_seconds(self):
        """The whole span in seconds."""
        return self._microseconds / SECOND

    def __repr__(self):
        parts = {"days": self.days, "seconds": self.seconds, "microseconds": self.microseconds}
        return f"{class_name(self)}({', '.join([f'{name}={part}' for name, part in parts.items() if part]) or 0})"

    def __str__(self):
        clock, days = clock_text(self._microseconds).removeprefix("0"), self.days
        return f"{days} day{'' if abs(days) == 1 else 's'}, {clock}" if days else clock

    def __add__(self, other):
        return _span(self._microseconds + other._microseconds) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other):
        return _span(self._microseconds - other._microseconds) if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, other):
        if type(other) is int:
            return _span(self._microseconds * other)
        ratio = _ratio(other)
        return _span(_nearest_quotient(self._microseconds * ratio[0], ratio[1])) if ratio else NotImplemented

    def __truediv__(self, other):
        if isinstance(other, timedelta):
            return self._microseconds / other._microseconds
        ratio = _ratio(other)
        return _span(_nearest_quotient(self._microseconds * ratio[1], ratio[0])) if ratio else NotImplemented

    def __floordiv__(self, other):
        if isinstance(other, timedelta):
            return self._microseconds // other._microseconds
        return _span(self._microseconds // int(other)) if isinstance(other, (int, np.integer)) else NotImplemented

    def __mod__(self, other):
        return _span(self._microseconds % other._microseconds) if isinstance(other, timedelta) else NotImplemented

    def __divmod__(self, other):
        return (self // other, self % other) if isinstance(other, timedelta) else NotImplemented

    def __neg__(self):
        return _span(-self._microseconds)

    def __pos__(self):
        return _span(self._microseconds)

    def __abs__(self):
        return _span(abs(self._microseconds))

    def __bool__(self):
        return self._microseconds != 0

    def __hash__(self):
        return self._microseconds

    def __eq__(self, other):
        return self._microseconds == other._microseconds if isinstance(other, timedelta) else NotImplemented

    def __lt__(self, other):
        return self._microseconds < other._microseconds if isinstance(other, timedelta) else NotImplemented

    def __le__(self, other):
        return self._microseconds <= other._microseconds if isinstance(other, timedelta) else NotImplemented

    def __gt__(self, other):
        return self._microseconds > other._microseconds if isinstance(other, timedelta) else NotImplemented

    def __ge__(self, other):
        return self._microseconds >= other._microseconds if isinstance(other, timedelta) else NotImplemented

    __rmul__ = __mul__
    __copy__ = __deepcopy__ = itself
    _of = staticmethod(_span)


timedelta.min = _span(DAY - _LONGEST)
timedelta.max = _span(_LONGEST - 1)
timedelta.resolution = _span(1)
