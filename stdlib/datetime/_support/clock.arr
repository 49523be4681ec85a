"""The parts of `time` and `datetime` that depend only on the time of day and the zone."""

from datetime._support import HOUR, MINUTE, SECOND, clock_fields


def _field(unit, count, doc):
    return property(lambda self: self._microseconds // unit % count, doc=doc)


hour = _field(HOUR, 24, "From 0 to 23.")
minute = _field(MINUTE, 60, "From 0 to 59.")
second = _field(SECOND, 60, "From 0 to 59.")
microsecond = _field(1, SECOND, "From 0 to 999999.")
zone = property(lambda self: self._tzinfo, doc="The time zone, or `None`.")
fold = property(lambda self: self._fold, doc="1 for the later of two times that a zone's clocks show alike.")


def replaced_clock(value, *fields):
    """The hour, minute, second, microsecond and zone of `value`, where `fields` has `...` for them."""
    old = *clock_fields(value._microseconds), value._tzinfo
    return [kept if given is ... else given for kept, given in zip(old, fields)]
