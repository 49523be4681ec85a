"""Questions about dates and spans."""
import numpy as np

_UNITS = "D", "m", "s", "ms", "us"
_ROOM_FOR_ANY_DATE = "U62"


def isnat(x, /, out=None):
    """Whether each date or span is NaT, which stands for a gap.

    >>> isnat(array(['2024-03-05', 'NaT'], 'datetime64[D]'))
    array([False,  True])
    """
    x = np.asarray(x)
    if x.dtype.kind not in "Mm":
        raise TypeError(f"isnat is defined only for datetime64 and timedelta64, not {x.dtype}")
    return np.isnan(x, out)


def _shortest_text(dates):
    """Each date in the coarsest unit that loses nothing, from days on. Hours are never written without minutes."""
    texts = dates.astype("M8[ns]").astype(str)
    for unit in reversed(_UNITS):
        rounded = dates.astype(f"M8[{unit}]")
        texts = np.where(rounded == dates, rounded.astype(str), texts)
    return texts.astype(_ROOM_FOR_ANY_DATE)


def datetime_as_string(arr, unit=None, timezone="naive", casting="same_kind"):
    """Dates as ISO text, down to `unit`. With 'auto', each ends where only zeros would follow.

    >>> datetime_as_string(datetime64('2024-03-05T07:08:09'), unit='m', timezone='UTC')
    np.str_('2024-03-05T07:08Z')
    """
    dates = np.asarray(arr)
    if dates.dtype.kind != "M":
        raise TypeError(f"datetime_as_string takes datetime64, not {dates.dtype}")
    if timezone not in ("naive", "UTC"):
        raise ValueError(f"timezone must be 'naive' or 'UTC'; {timezone!r} is not supported")
    if unit == "auto":
        texts = _shortest_text(dates)
    else:
        texts = dates.astype(f"M8[{unit}]" if unit else dates.dtype, casting=casting).astype(str)
    if timezone == "UTC":
        has_clock = (np.strings.find(texts, "T") >= 0) & ~np.isnan(dates)
        texts = np.where(has_clock, texts + "Z", texts).astype(texts.dtype)
    return np.asarray(texts)[()]
