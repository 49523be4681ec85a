"""Dates with a time of day."""

import _calendar
import math
import operator
from _classes import new_instance
from datetime import UTC, _support, timedelta
from datetime import date as _date
from datetime import time as _time
from datetime._support import DAY, EPOCH, LAST_DAY, SECOND, check_zone, checked_offset, clock_fields, difference, order
from time import time_ns

_END = (LAST_DAY + 1) * DAY


def _moment(cls, microseconds, tzinfo, fold=0):
    if not DAY <= microseconds < _END:
        raise OverflowError("date value out of range")
    if cls is not datetime:
        fields = *_calendar.fields(microseconds // DAY), *clock_fields(microseconds), tzinfo
        return cls(*fields, fold=fold) if fold else cls(*fields)
    moment = new_instance(datetime)
    moment._microseconds = microseconds
    moment._tzinfo = tzinfo
    moment._fold = fold
    return moment


def _in_utc(timestamp):
    """The microseconds of the moment that is so many seconds after 1970."""
    if isinstance(timestamp, float):
        fraction, whole = math.modf(timestamp)
        microseconds = EPOCH + int(whole) * SECOND + round(fraction * SECOND)
    else:
        microseconds = EPOCH + operator.index(timestamp) * SECOND
    if not DAY <= microseconds < _END:
        raise ValueError(f"the timestamp {timestamp} is outside the years 1 to 9999")
    return microseconds


def _seen_from(cls, utc, tz):
    """What the clocks of a zone show at a moment in UTC. With no zone, they are the local ones."""
    check_zone(tz)
    if tz is not None:
        return tz.fromutc(_moment(cls, utc, tz))
    offset = _calendar.local_zone_at((utc - EPOCH) // SECOND)[0]
    local = utc + offset * SECOND
    return _moment(cls, local, None, int(_calendar.local_offset(local, 0) != offset))


class datetime(_date):
    """A date and a time of day, with or without a zone.

    >>> from datetime import datetime, timedelta
    >>> str(datetime(2024, 2, 28, 22, 15) + timedelta(hours=30))
    '2024-03-01 04:15:00'
    """

    __slots__ = "_microseconds", "_tzinfo", "_fold"
    _has_clock = True

    def __new__(cls, year, month, day, hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0):
        if tzinfo is not None or fold:
            check_zone(tzinfo, fold)
        self = new_instance(cls)
        start = _calendar.ordinal(year, month, day) * DAY
        self._microseconds = start + _calendar.since_midnight(hour, minute, second, microsecond)
        self._tzinfo = tzinfo
        self._fold = fold
        return self

    @classmethod
    def now(cls, tz=None):
        """The present time in a zone, or else the local time."""
        return _seen_from(cls, EPOCH + time_ns() // 1000, tz)

    @classmethod
    def utcnow(cls):
        """The present time in UTC, with no zone."""
        return _moment(cls, EPOCH + time_ns() // 1000, None)

    @classmethod
    def fromtimestamp(cls, timestamp, tz=None):
        """The time in a zone, or else the local time, so many seconds after the start of 1970 in UTC."""
        return _seen_from(cls, _in_utc(timestamp), tz)

    @classmethod
    def utcfromtimestamp(cls, timestamp):
        """The time in UTC so many seconds after the start of 1970, with no zone."""
        return _moment(cls, _in_utc(timestamp), None)

    @classmethod
    def combine(cls, date, time, tzinfo=...):
        """A `date` at a `time`."""
        if not (isinstance(date, _date) and isinstance(time, _time)):
            raise TypeError("combine needs a date and a time")
        tzinfo = time._tzinfo if tzinfo is ... else tzinfo
        check_zone(tzinfo)
        return _moment(cls, date._ordinal * DAY + time._microseconds, tzinfo, time._fold)

    @classmethod
    def fromisoformat(cls, date_string):
        """The moment in ISO 8601 text, such as `2024-03-01T04:15:00Z`."""
        microseconds, offset = _calendar.read_iso_moment(date_string)
        return _moment(cls, microseconds, _support.fixed_zone(offset))

    @classmethod
    def strptime(cls, date_string, format):
        """The moment in text that follows a format with directives such as `%Y`."""
        microseconds, offset, name = _calendar.read(date_string, format)
        return _moment(cls, microseconds, _support.fixed_zone(offset, name))

    hour, minute, second, microsecond = _support.hour, _support.minute, _support.second, _support.microsecond
    tzinfo, fold = _support.zone, _support.fold

    @property
    def _ordinal(self):
        return self._microseconds // DAY

    def date(self):
        """The date alone."""
        return _date(*_calendar.fields(self._microseconds // DAY))

    def time(self):
        """The time of day, with no zone."""
        return _time(*clock_fields(self._microseconds), fold=self._fold)

    def timetz(self):
        """The time of day, with the zone."""
        return _time(*clock_fields(self._microseconds), self._tzinfo, fold=self._fold)

    def utcoffset(self):
        """How far its zone is ahead of UTC, or `None`."""
        return None if self._tzinfo is None else checked_offset(self._tzinfo.utcoffset(self))

    def dst(self):
        """The part of the offset that is due to summer time, or `None`."""
        return None if self._tzinfo is None else checked_offset(self._tzinfo.dst(self))

    def tzname(self):
        """Its zone's name, or `None`."""
        return None if self._tzinfo is None else self._tzinfo.tzname(self)

    def _as_utc(self):
        offset = self.utcoffset()
        if offset is None:
            return self._microseconds - _calendar.local_offset(self._microseconds, self._fold) * SECOND
        return self._microseconds - offset._microseconds

    def timestamp(self):
        """The seconds since the start of 1970 in UTC. With no zone, it is taken for a local time."""
        return (self._as_utc() - EPOCH) / SECOND

    def astimezone(self, tz=None):
        """The same moment in another zone, or else in the local one."""
        if tz is not None and tz is self._tzinfo:
            return self
        utc = self._as_utc()
        if tz is None:
            offset, name, _ = _calendar.local_zone_at((utc - EPOCH) // SECOND)
            tz = _support.fixed_zone(offset, name)
        return _seen_from(type(self), utc, tz)

    def timetuple(self):
        """The fields as a `time.struct_time`."""
        summer = self.dst()
        return self._as_struct(clock_fields(self._microseconds)[:3], -1 if summer is None else int(bool(summer)))

    def utctimetuple(self):
        """The fields in UTC as a `time.struct_time`. With no zone, they stay as they are."""
        utc = self if self.utcoffset() is None else self.astimezone(UTC)
        return utc._as_struct(clock_fields(utc._microseconds)[:3], 0)

    def replace(
        self, year=..., month=..., day=..., hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, fold=...
    ):
        """A copy with other fields."""
        clock = _support.replaced_clock(self, hour, minute, second, microsecond, tzinfo)
        return type(self)(*self._replaced(year, month, day), *clock, fold=self._fold if fold is ... else fold)

    def isoformat(self, sep="T", timespec="auto"):
        """The moment in ISO 8601. `timespec` names the last unit, such as "minutes"."""
        if len(sep) != 1:
            raise TypeError("the separator must be one character")
        clock = _support.clock_text(self._microseconds, timespec)
        return _date.isoformat(self) + sep + clock + _support.offset_text(self.utcoffset())

    def strftime(self, format):
        """The text that a format with directives such as `%Y` gives. Names are English."""
        return _support.written(self, format, self._microseconds)

    def __repr__(self):
        fields = "%d, %d, %d, " % _calendar.fields(self._ordinal) + _support.clock_arguments(self)
        zone = "" if self._tzinfo is None else f", tzinfo={self._tzinfo!r}"
        return f"{_support.class_name(self)}({fields}{', fold=1' * self._fold}{zone})"

    def __str__(self):
        return self.isoformat(" ")

    def __add__(self, other):
        if isinstance(other, timedelta):
            return _moment(type(self), self._microseconds + other._microseconds, self._tzinfo)
        return NotImplemented

    def __sub__(self, other):
        if isinstance(other, timedelta):
            return _moment(type(self), self._microseconds - other._microseconds, self._tzinfo)
        if not isinstance(other, datetime):
            return NotImplemented
        gap = difference(self, other)
        if gap is None:
            raise TypeError("can't subtract offset-naive and offset-aware datetimes")
        return timedelta._of(gap)

    def __eq__(self, other):
        return difference(self, other) == 0 if isinstance(other, datetime) else NotImplemented

    def __lt__(self, other):
        if not isinstance(other, datetime):
            return NotImplemented
        # Sorting comes here, so the usual case makes no call.
        return self._microseconds < other._microseconds if self._tzinfo is other._tzinfo else order(self, other) < 0

    def __le__(self, other):
        return order(self, other) <= 0 if isinstance(other, datetime) else NotImplemented

    def __gt__(self, other):
        return order(self, other) > 0 if isinstance(other, datetime) else NotImplemented

    def __ge__(self, other):
        return order(self, other) >= 0 if isinstance(other, datetime) else NotImplemented

    __radd__ = __add__
    __hash__ = _support.zoned_hash


datetime.min = _moment(datetime, DAY, None)
datetime.max = _moment(datetime, _END - 1, None)
datetime.resolution = timedelta.resolution
