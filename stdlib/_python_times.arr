"""Between NumPy's dates and spans and the classes of `datetime`. What those cannot hold gives `None`."""
import time
from datetime import date, datetime, timedelta

import numpy as np

_EPOCH = datetime(1970, 1, 1)
_FIRST_ORDINAL = _EPOCH.toordinal()
_MICROSECOND = timedelta(microseconds=1)


def to_date(days):
    ordinal = days + _FIRST_ORDINAL
    return date.fromordinal(ordinal) if 1 <= ordinal <= date.max.toordinal() else None


def to_timedelta(microseconds):
    try:
        return _MICROSECOND * microseconds
    except OverflowError:
        return None


def to_datetime(microseconds):
    try:
        return _EPOCH + _MICROSECOND * microseconds
    except OverflowError:
        return None


def to_numpy(value):
    if isinstance(value, datetime):
        since = value.replace(tzinfo=None) - _EPOCH - (value.utcoffset() or timedelta())
        return np.datetime64(since // _MICROSECOND, "us")
    if isinstance(value, date):
        return np.datetime64(value.toordinal() - _FIRST_ORDINAL, "D")
    return np.timedelta64(value // _MICROSECOND, "us") if isinstance(value, timedelta) else None


def present(word):
    return to_numpy(date.today()) if word.lower() == "today" else np.datetime64(int(time.time()), "s")
