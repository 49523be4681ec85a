"""Days of the calendar."""

import _calendar
import datetime
import time
from _classes import new_instance
from collections import namedtuple
from datetime import timedelta
from datetime._support import DAY, LAST_DAY, class_name, formatted, itself

_IsoCalendarDate = namedtuple("IsoCalendarDate", "year week weekday", module="datetime")
_IsoCalendarDate.__repr__ = lambda self: "datetime.IsoCalendarDate(year=%d, week=%d, weekday=%d)" % self


def _day(cls, ordinal):
    if not 1 <= ordinal <= LAST_DAY:
        raise OverflowError("date value out of range")
    if cls is not date:
        return cls(*_calendar.fields(ordinal))
    day = new_instance(date)
    day._ordinal = ordinal
    return day


class date:
    """A day of the Gregorian calendar, in the years 1 to 9999.

    >>> from datetime import date
    >>> (date(2024, 3, 1) - date(2023, 3, 1)).days
    366
    """

    __slots__ = ("_ordinal",)
    # A `datetime` is a `date`, but is not compared with one.
    _has_clock = False

    def __new__(cls, year, month, day):
        self = new_instance(cls)
        self._ordinal = _calendar.ordinal(year, month, day)
        return self

    @classmethod
    def today(cls):
        """The local date, or for a `datetime` the local time."""
        return cls.fromtimestamp(time.time())

    @classmethod
    def fromtimestamp(cls, timestamp):
        """The local date so many seconds after the start of 1970 in UTC."""
        return _day(cls, datetime.datetime.fromtimestamp(timestamp // 1)._ordinal)

    @classmethod
    def fromordinal(cls, ordinal):
        """The day with this number, which is 1 for 0001-01-01."""
        if not 1 <= ordinal <= LAST_DAY:
            raise ValueError(f"an ordinal must be in 1..{LAST_DAY}")
        return cls(*_calendar.fields(ordinal))

    @classmethod
    def fromisoformat(cls, date_string):
        """The date in ISO 8601 text, such as `2024-03-01`."""
        return _day(cls, _calendar.read_iso_date(date_string))

    @classmethod
    def fromisocalendar(cls, year, week, day):
        """A day of an ISO week, from 1 for Monday."""
        return _day(cls, _calendar.iso_ordinal(year, week, day))

    @property
    def year(self):
        """From 1 to 9999."""
        return _calendar.fields(self._ordinal)[0]

    @property
    def month(self):
        """From 1 to 12."""
        return _calendar.fields(self._ordinal)[1]

    @property
    def day(self):
        """The day of the month, from 1."""
        return _calendar.fields(self._ordinal)[2]

    def toordinal(self):
        """The day's number, which is 1 for 0001-01-01."""
        return self._ordinal

    def weekday(self):
        """0 for Monday, to 6 for Sunday."""
        return (self._ordinal - 1) % 7

    def isoweekday(self):
        """1 for Monday, to 7 for Sunday."""
        return (self._ordinal - 1) % 7 + 1

    def isocalendar(self):
        """The ISO `year`, `week` and `weekday`, as a named tuple."""
        return _IsoCalendarDate(*_calendar.iso_fields(self._ordinal))

    def timetuple(self):
        """The fields as a `time.struct_time`."""
        return self._as_struct((0, 0, 0), -1)

    def _as_struct(self, clock, is_summer):
        year, month, day = _calendar.fields(self._ordinal)
        day_of_year = self._ordinal - _calendar.ordinal(year, 1, 1) + 1
        return time.struct_time((year, month, day, *clock, self.weekday(), day_of_year, is_summer))

    def replace(self, year=..., month=..., day=...):
        """A copy with other fields."""
        return type(self)(*self._replaced(year, month, day))

    def _replaced(self, year, month, day):
        old_year, old_month, old_day = _calendar.fields(self._ordinal)
        return old_year if year is ... else year, old_month if month is ... else month, old_day if day is ... else day

    def isoformat(self):
        """The date as `YYYY-MM-DD`."""
        return "%04d-%02d-%02d" % _calendar.fields(self._ordinal)

    def strftime(self, format):
        """The text that a format with directives such as `%Y` gives. Names are English."""
        return _calendar.write(format, self._ordinal * DAY, "000000", "", "")

    def ctime(self):
        """Text such as `Fri Mar  1 00:00:00 2024`."""
        return self.strftime("%a %b %e %H:%M:%S %04Y")

    def __repr__(self):
        return f"{class_name(self)}{_calendar.fields(self._ordinal)}"

    def __str__(self):
        return self.isoformat()

    def __add__(self, other):
        if isinstance(other, timedelta):
            return _day(type(self), self._ordinal + other._microseconds // DAY)
        return NotImplemented

    def __sub__(self, other):
        if isinstance(other, timedelta):
            return _day(type(self), self._ordinal - other._microseconds // DAY)
        return timedelta._of((self._ordinal - other._ordinal) * DAY) if _is_day(other) else NotImplemented

    def __hash__(self):
        return self._ordinal

    def __eq__(self, other):
        return self._ordinal == other._ordinal if type(other) is date or _is_day(other) else NotImplemented

    def __lt__(self, other):
        return self._ordinal < other._ordinal if type(other) is date or _is_day(other) else NotImplemented

    def __le__(self, other):
        return self._ordinal <= other._ordinal if type(other) is date or _is_day(other) else NotImplemented

    def __gt__(self, other):
        return self._ordinal > other._ordinal if type(other) is date or _is_day(other) else NotImplemented

    def __ge__(self, other):
        return self._ordinal >= other._ordinal if type(other) is date or _is_day(other) else NotImplemented

    __radd__ = __add__
    __format__ = formatted
    __copy__ = __deepcopy__ = itself


def _is_day(value):
    return isinstance(value, date) and not value._has_clock


date.min = _day(date, 1)
date.max = _day(date, LAST_DAY)
date.resolution = timedelta(days=1)
