"""Clocks, `sleep`, and the calendar's fields at a number of seconds since 1970."""

import _calendar
import _classes
import math
import time as _clocks
from collections import namedtuple
from datetime._support import DAY, EPOCH, HOUR, MINUTE, SECOND, clock_fields
from functools import cache

_FIELDS = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst"


class struct_time(namedtuple("struct_time", _FIELDS, module="time")):
    """The nine fields of a time, made from a sequence of them. `tm_zone` and `tm_gmtoff` are attributes only."""

    tm_zone = tm_gmtoff = None

    def __new__(cls, sequence):
        return cls._make(sequence)

    def __repr__(self):
        return "time." + super().__repr__()


@cache
def _struct_in(zone, offset):
    """A tuple has no attributes of its own, so each zone has a subclass."""
    attributes = {"__module__": "time", "tm_zone": zone, "tm_gmtoff": offset}
    return _classes.new_class("struct_time", "struct_time", (struct_time,), attributes)


def _whole_seconds(seconds):
    return math.floor(_clocks.time() if seconds is None else seconds)


def _struct_at(seconds, offset, zone, is_summer):
    moment = EPOCH + (seconds + offset) * SECOND
    ordinal = moment // DAY
    year, month, day = _calendar.fields(ordinal)
    day_of_year = ordinal - _calendar.ordinal(year, 1, 1) + 1
    fields = year, month, day, *clock_fields(moment)[:3], (ordinal - 1) % 7, day_of_year, int(is_summer)
    return _struct_in(zone, offset)(fields)


def _check_is_struct(t):
    if not isinstance(t, tuple) or len(t) != 9:
        raise TypeError("a time must be a struct_time, or a tuple of nine fields")


def gmtime(seconds=None, /):
    """The `struct_time` in UTC so many seconds after the start of 1970, or else now.

    >>> import time; time.gmtime(86400 * 365)[:3]
    (1971, 1, 1)
    """
    return _struct_at(_whole_seconds(seconds), 0, "GMT", False)


def localtime(seconds=None, /):
    """As `gmtime`, in the local zone. That is UTC for a script that may not read the environment."""
    seconds = _whole_seconds(seconds)
    return _struct_at(seconds, *_calendar.local_zone_at(seconds))


def mktime(t, /):
    """The seconds since the start of 1970 of a local time. A field that is too large carries into the next."""
    _check_is_struct(t)
    years, month = divmod(t[1] - 1, 12)
    ordinal = _calendar.ordinal(t[0] + years, month + 1, 1) + t[2] - 1
    moment = ordinal * DAY + t[3] * HOUR + t[4] * MINUTE + t[5] * SECOND
    seconds = (moment - EPOCH) // SECOND
    guess = seconds - _calendar.local_offset(moment, t[8] == 0)
    # A time that says whether it is in summer time gets the offset of the nearest season that agrees.
    for days in (0, -91, 91, -182, 182) if t[8] >= 0 else ():
        offset, _, is_summer = _calendar.local_zone_at(guess + days * (DAY // SECOND))
        if is_summer == (t[8] > 0):
            return float(seconds - offset)
    return float(seconds - _calendar.local_offset(moment, False))


def strftime(format, t=None, /):
    """A `struct_time`, or else the local time, as text. The format has directives such as `%Y`.

    >>> import time; time.strftime("%M:%S", time.gmtime(754))
    '12:34'
    """
    t = localtime() if t is None else t
    _check_is_struct(t)
    moment = _calendar.ordinal(t[0], t[1] or 1, t[2] or 1) * DAY + _calendar.since_midnight(t[3], t[4], t[5], 0)
    zone, offset = getattr(t, "tm_zone", None), getattr(t, "tm_gmtoff", None) or 0
    if zone is None:
        zone = localtime(mktime(t)).tm_zone if t[8] >= 0 and "%Z" in format else ""
    offset = "%s%02d%02d" % ("-" if offset < 0 else "+", *divmod(abs(offset) // 60, 60)) if t[8] >= 0 else ""
    return _calendar.write(format, moment, "%f", offset, zone, t[6], t[7] or 1)


def strptime(string, format="%a %b %d %H:%M:%S %Y", /):
    """The `struct_time` in text that follows a format.

    >>> import time; time.strptime("1 Mar 2024", "%d %b %Y").tm_yday
    61
    """
    moment, offset, zone = _calendar.read(string, format)
    fields = gmtime((moment - EPOCH) // SECOND)
    return _struct_in(zone, offset)((*fields[:8], 0 if zone else -1))


def asctime(t=None, /):
    """A `struct_time`, or else the local time, as text such as `Fri Mar  1 04:15:00 2024`."""
    return strftime("%a %b %e %H:%M:%S %Y", t)


def ctime(seconds=None, /):
    """As `asctime`, of the local time so many seconds after the start of 1970."""
    return asctime(localtime(seconds))
