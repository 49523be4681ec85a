"""Times of day."""

import _calendar
from _classes import new_instance
from datetime import _support, timedelta
from datetime._support import DAY, check_zone, checked_offset, clock_fields, difference, order

_DAY_OF_STRFTIME = _calendar.ordinal(1900, 1, 1) * DAY


class time:
    """A time of day, with or without a zone.

    >>> from datetime import time
    >>> time(22, 15).strftime("%I:%M %p")
    '10:15 PM'
    """

    __slots__ = "_microseconds", "_tzinfo", "_fold"

    def __new__(cls, hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0):
        check_zone(tzinfo, fold)
        self = new_instance(cls)
        self._microseconds = _calendar.since_midnight(hour, minute, second, microsecond)
        self._tzinfo, self._fold = tzinfo, fold
        return self

    @classmethod
    def fromisoformat(cls, time_string):
        """The time in ISO 8601 text, such as `22:15:00+01:00`."""
        microseconds, offset = _calendar.read_iso_time(time_string)
        return cls(*clock_fields(microseconds), _support.fixed_zone(offset))

    hour, minute, second, microsecond = _support.hour, _support.minute, _support.second, _support.microsecond
    tzinfo, fold = _support.zone, _support.fold

    def utcoffset(self):
        """How far its zone is ahead of UTC, or `None`."""
        return None if self._tzinfo is None else checked_offset(self._tzinfo.utcoffset(None))

    def dst(self):
        """The part of the offset that is due to summer time, or `None`."""
        return None if self._tzinfo is None else checked_offset(self._tzinfo.dst(None))

    def tzname(self):
        """Its zone's name, or `None`."""
        return None if self._tzinfo is None else self._tzinfo.tzname(None)

    def replace(self, hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, fold=...):
        """A copy with other fields."""
        fields = _support.replaced_clock(self, hour, minute, second, microsecond, tzinfo)
        return type(self)(*fields, fold=self._fold if fold is ... else fold)

    def isoformat(self, timespec="auto"):
        """The time as `HH:MM:SS`, with any fraction and offset. `timespec` names the last unit, such as "minutes"."""
        return _support.clock_text(self._microseconds, timespec) + _support.offset_text(self.utcoffset())

    def strftime(self, format):
        """The text that a format with directives such as `%H` gives."""
        return _support.written(self, format, _DAY_OF_STRFTIME + self._microseconds)

    def __repr__(self):
        zone = "" if self._tzinfo is None else f", tzinfo={self._tzinfo!r}"
        return f"{_support.class_name(self)}({_support.clock_arguments(self)}{zone}{', fold=1' * self._fold})"

    def __str__(self):
        return self.isoformat()

    def __eq__(self, other):
        return difference(self, other) == 0 if isinstance(other, time) else NotImplemented

    def __lt__(self, other):
        return order(self, other) < 0 if isinstance(other, time) else NotImplemented

    def __le__(self, other):
        return order(self, other) <= 0 if isinstance(other, time) else NotImplemented

    def __gt__(self, other):
        return order(self, other) > 0 if isinstance(other, time) else NotImplemented

    def __ge__(self, other):
        return order(self, other) >= 0 if isinstance(other, time) else NotImplemented

    __hash__ = _support.zoned_hash
    __format__ = _support.formatted
    __copy__ = __deepcopy__ = _support.itself


time.min = time()
time.max = time(23, 59, 59, 999_999)
time.resolution = timedelta.resolution
