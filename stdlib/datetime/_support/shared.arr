"""What the classes of `datetime` share. Each keeps one count of days or microseconds, and computes its fields."""

import _calendar
import datetime

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LAST_DAY = 3_652_059
EPOCH = 719_163 * DAY

_LENGTH_OF_CLOCK = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}


def itself(self, memo=None):
    """Serves as `__copy__` and `__deepcopy__` for what cannot change."""
    return self


def class_name(value):
    kind = type(value)
    return f"datetime.{kind.__name__}" if kind.__module__ == "datetime" else kind.__name__


def clock_fields(microseconds):
    """The hour, the minute, the second and the microsecond."""
    return microseconds // HOUR % 24, microseconds // MINUTE % 60, microseconds // SECOND % 60, microseconds % SECOND


def clock_text(microseconds, timespec="auto"):
    if timespec == "auto":
        timespec = "microseconds" if microseconds % SECOND else "seconds"
    if timespec not in _LENGTH_OF_CLOCK:
        raise ValueError(f"unknown timespec {timespec!r}")
    return ("%02d:%02d:%02d.%06d" % clock_fields(microseconds))[: _LENGTH_OF_CLOCK[timespec]]


def clock_arguments(value):
    """The arguments that `repr` shows for the time of day of a `time` or a `datetime`."""
    fields = list(clock_fields(value._microseconds))
    while len(fields) > 2 and fields[-1] == 0:
        fields.pop()
    return ", ".join(map(str, fields))


def offset_text(offset):
    """A span as `+HH:MM`, with seconds if it has any. `None` gives no text."""
    if offset is None:
        return ""
    size = abs(offset._microseconds)
    return ("-" if offset._microseconds < 0 else "+") + clock_text(size, "auto" if size % MINUTE else "minutes")


def written(value, format, moment):
    """`strftime` for a `time` or a `datetime`."""
    fraction = "%06d" % (moment % SECOND)
    if value._tzinfo is None:
        return _calendar.write(format, moment, fraction, "", "")
    offset = offset_text(value.utcoffset()).replace(":", "") if "%z" in format else ""
    zone = value.tzname() if "%Z" in format else None
    return _calendar.write(format, moment, fraction, offset, zone or "")


def formatted(self, spec):
    """Serves as `__format__`: a format is one for `strftime`."""
    return self.strftime(spec) if spec else str(self)


def checked_offset(offset):
    """What a zone's `utcoffset` or `dst` gave."""
    if offset is None:
        return None
    if not isinstance(offset, datetime.timedelta):
        raise TypeError(f"an offset must be a timedelta, not '{type(offset).__name__}'")
    if abs(offset._microseconds) >= DAY:
        raise ValueError(f"an offset must be less than a day, not {offset!r}")
    return offset


def check_zone(tzinfo, fold=0):
    if tzinfo is not None and not isinstance(tzinfo, datetime.tzinfo):
        raise TypeError(f"a zone must be None or a tzinfo, not '{type(tzinfo).__name__}'")
    if fold != 0 and fold != 1:
        raise ValueError("fold must be either 0 or 1")


def fixed_zone(seconds, name=None):
    """The zone for an offset that was read from text, if there was one."""
    if seconds is None:
        return None
    offset = datetime.timedelta(seconds=seconds)
    return datetime.timezone(offset) if name is None else datetime.timezone(offset, name)


def difference(a, b):
    """The microseconds from `b` to `a`, two times or two datetimes. `None` if just one of them has an offset."""
    if a._tzinfo is b._tzinfo:
        return a._microseconds - b._microseconds
    first, second = a.utcoffset(), b.utcoffset()
    if first is None or second is None:
        return a._microseconds - b._microseconds if first is second else None
    return (a._microseconds - first._microseconds) - (b._microseconds - second._microseconds)


def order(a, b):
    """As `difference`, for a comparison that needs an answer."""
    gap = difference(a, b)
    if gap is None:
        raise TypeError(f"can't compare offset-naive and offset-aware {type(a).__name__}s")
    return gap


def zoned_hash(self):
    """Serves as `__hash__` for a `time` or a `datetime`."""
    offset = None if self._tzinfo is None else self.replace(fold=0).utcoffset()
    return self._microseconds if offset is None else self._microseconds - offset._microseconds
