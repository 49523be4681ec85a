"""Time zones."""

import datetime
from _classes import new_instance
from datetime import timedelta
from datetime._support import checked_offset, class_name, itself, offset_text


def _check_is_in(zone, dt):
    if not isinstance(dt, datetime.datetime):
        raise TypeError(f"fromutc needs a datetime, not '{type(dt).__name__}'")
    if dt.tzinfo is not zone:
        raise ValueError("fromutc needs a datetime whose tzinfo is this zone")


class tzinfo:
    """The base of time zones. A subclass defines `utcoffset`, `dst` and `tzname`."""

    __slots__ = ()

    def utcoffset(self, dt):
        """How far the zone is ahead of UTC at a local time."""
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, dt):
        """The part of the offset that is due to summer time."""
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, dt):
        """The zone's name at a local time."""
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, dt):
        """The local time for `dt`, whose fields are in UTC."""
        _check_is_in(self, dt)
        offset, summer = dt.utcoffset(), dt.dst()
        if offset is None or summer is None:
            raise ValueError("fromutc needs a zone whose utcoffset and dst are not None")
        standard = dt + (offset - summer)
        return standard + standard.dst()


def _zone(offset, name):
    zone = new_instance(timezone)
    zone._offset, zone._name = offset, name
    return zone


class timezone(tzinfo):
    """A zone at a fixed offset from UTC.

    >>> from datetime import timedelta, timezone
    >>> str(timezone(timedelta(hours=5, minutes=30)))
    'UTC+05:30'
    """

    __slots__ = "_offset", "_name"

    def __new__(cls, offset, name=...):
        if checked_offset(offset) is None or not (name is ... or isinstance(name, str)):
            raise TypeError("a timezone needs a timedelta, and a string if it has a name")
        return UTC if name is ... and not offset else _zone(offset, name)

    def utcoffset(self, dt):
        """The zone's offset."""
        return self._offset

    def dst(self, dt):
        """`None`: summer time is not known."""
        return None

    def tzname(self, dt):
        """The zone's name, or else one made from its offset."""
        if self._name is not ...:
            return self._name
        return "UTC" + offset_text(self._offset or None)

    def fromutc(self, dt):
        """The local time for `dt`, whose fields are in UTC."""
        _check_is_in(self, dt)
        return dt + self._offset

    def __repr__(self):
        if self is UTC:
            return "datetime.timezone.utc"
        name = "" if self._name is ... else f", {self._name!r}"
        return f"{class_name(self)}({self._offset!r}{name})"

    def __str__(self):
        return self.tzname(None)

    def __eq__(self, other):
        return self._offset == other._offset if isinstance(other, timezone) else NotImplemented

    def __hash__(self):
        return hash(self._offset)

    __copy__ = __deepcopy__ = itself


UTC = _zone(timedelta(0), ...)
timezone.utc = UTC
timezone.max = timezone(timedelta(hours=23, minutes=59))
timezone.min = timezone(-timedelta(hours=23, minutes=59))
