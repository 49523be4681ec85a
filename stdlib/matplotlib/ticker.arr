"""Where the ticks go, and what they say."""
import math
import matplotlib as mpl
import numpy as np
from matplotlib._support import given

_MOST_TICKS = 1000
# The largest power of ten that is a float.
_LAST_POWER = 308


def _finite(ticks):
    return ticks[np.isfinite(ticks)]


def _multiples(step, low, high):
    """The multiples of a step, from the last before `low` to the first after `high`."""
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    if last - first > _MOST_TICKS:
        raise ValueError(f"a step of {step} from {low} to {high} would make more than {_MOST_TICKS} ticks")
    return _finite((first + np.arange(last - first + 1.0)) * step)


def _with_minus(text):
    return text.replace("-", "−") if mpl.rcParams["axes.unicode_minus"] else text


class Locator:
    """`_ticks(low, high, room)` gives ticks for a view in which about `room` intervals fit."""

    # Whether it gives fewer ticks for less room.
    _adapts = False

    def tick_values(self, vmin, vmax):
        return self._ticks(min(vmin, vmax), max(vmin, vmax), 9)


class FixedLocator(Locator):
    """Ticks at just these places."""

    def __init__(self, locs):
        self.locs = np.array(locs, dtype=float).ravel()

    def _ticks(self, low, high, room):
        return self.locs


class NullLocator(FixedLocator):
    """No ticks."""

    def __init__(self):
        super().__init__([])


class MultipleLocator(Locator):
    """Ticks at the multiples of `base`."""

    def __init__(self, base=1.0, offset=0.0):
        self._base, self._offset = base, offset

    def _ticks(self, low, high, room):
        return _multiples(self._base, low - self._offset, high - self._offset) + self._offset


class MaxNLocator(Locator):
    """At most `nbins` intervals of a round size."""

    _adapts = True

    def __init__(self, nbins=10, *, steps=(1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10), integer=False, min_n_ticks=2,
                 prune=None):
        self._bins, self._steps, self._integer, self._fewest, self._prune = nbins, steps, integer, min_n_ticks, prune

    def set_params(self, *, nbins=None, integer=None, prune=None):
        self._bins, self._integer = given(nbins, self._bins), given(integer, self._integer)
        self._prune = given(prune, self._prune)

    def _ticks(self, low, high, room):
        count = room if self._bins == "auto" else min(self._bins, 2 * room)
        # In halves, since the width may overflow.
        least = min((high / 2 - low / 2) / count * 2, 10.0**_LAST_POWER)
        powers = [min(math.floor(math.log10(least)) + shift, _LAST_POWER) for shift in (-1, 0, 1)]
        sizes = [step * 10.0**power for power in powers for step in self._steps]
        sizes = [size for size in sizes if math.isfinite(size)]
        if self._integer and math.floor(high) - math.ceil(low) + 1 >= self._fewest:
            sizes = [size for size in [*sizes, 1.0] if size >= 1 and abs(size - round(size)) < 1e-3]
        sizes.sort()
        chosen = next(number for number, size in enumerate(sizes) if size >= least * (1 - 1e-9))
        for size in sizes[chosen::-1]:
            ticks = _multiples(size, low, high)
            if np.count_nonzero((ticks >= low) & (ticks <= high)) >= self._fewest:
                break
        return ticks[self._prune in ("lower", "both") : len(ticks) - (self._prune in ("upper", "both"))]


class AutoLocator(MaxNLocator):
    """As many round ticks as there is room for."""

    def __init__(self):
        super().__init__("auto", steps=(1, 2, 2.5, 5, 10))


class AutoMinorLocator(Locator):
    """Minor ticks that cut each major interval into `n` parts."""

    def __init__(self, n=None):
        self._parts = n

    def _between(self, majors, low, high):
        if len(majors) < 2:
            return np.empty(0)
        step = abs(majors[1] - majors[0])
        parts = self._parts or (4 if round(10 ** (math.log10(step) % 1), 6) == 2 else 5)
        return _multiples(step / parts, low - majors[0], high - majors[0]) + majors[0]


class LogLocator(Locator):
    """Ticks at `subs` times the powers of `base`. With `subs='auto'`, at the multiples between the powers."""

    _adapts = True

    def __init__(self, base=10.0, subs=(1.0,), numticks=None):
        self._base, self._subs, self._most = base, subs, numticks

    def _ticks(self, low, high, room):
        first, last = (math.log(end, self._base) for end in (low, high))
        is_minor, room = self._subs is None or isinstance(self._subs, str), self._most or room
        stride = math.ceil((math.floor(last + 1e-9) - math.ceil(first - 1e-9) + 1) / max(room, 2)) or 1
        powers = float(self._base) ** _multiples(stride, first, last)
        if is_minor:
            return _finite(np.outer(powers, np.arange(2.0, self._base))) if stride == 1 else np.empty(0)
        for subs in self._subs, (1, 2, 5):
            ticks = _finite(np.outer(powers, subs))
            if np.count_nonzero((ticks >= low * (1 - 1e-9)) & (ticks <= high * (1 + 1e-9))) >= 2:
                return ticks
        ticks = AutoLocator()._ticks(low, high, room)
        return ticks[ticks > 0]


class SymmetricalLogLocator(Locator):
    """Ticks at 0, and at the powers of `base` from `linthresh` outwards on both sides."""

    _adapts = True

    def __init__(self, *, linthresh, base):
        self._threshold, self._base = linthresh, base

    def _ticks(self, low, high, room):
        first, last = (math.log(end, self._base) for end in (self._threshold, max(-low, high, self._threshold)))
        stride = math.ceil((last - first + 1) * (2 if low < 0 < high else 1) / (room + 1))
        powers = float(self._base) ** np.arange(math.ceil(first - 1e-9) + stride - 1, last + stride, stride)
        return _finite(np.concatenate([-powers[::-1], [0], powers]))


class Formatter:
    """Calling it with a tick and its position gives the label."""

    def _labels(self, ticks, low, high):
        """The labels, and what they all leave out."""
        return [str(self(tick, position)) for position, tick in enumerate(ticks)], ""


class FuncFormatter(Formatter):
    """Labels by `func(tick, position)`."""

    def __init__(self, func):
        self.func = func

    def __call__(self, x, pos=None):
        return self.func(x, pos)


class FixedFormatter(FuncFormatter):
    """These labels, in order."""

    def __init__(self, seq):
        super().__init__(lambda tick, position: seq[position] if position < len(seq) else "")


class NullFormatter(FixedFormatter):
    """No labels."""

    def __init__(self):
        super().__init__([])


class FormatStrFormatter(FuncFormatter):
    """Labels by `fmt % tick`."""

    def __init__(self, fmt):
        super().__init__(lambda tick, position: fmt % tick)


class StrMethodFormatter(FuncFormatter):
    """Labels by `fmt.format(x=tick, pos=position)`."""

    def __init__(self, fmt):
        super().__init__(lambda tick, position: _with_minus(fmt.format(x=tick, pos=position)))


def _with_fewest_decimals(values):
    """The values with as many decimals as any needs."""
    size = np.ptp(values) or np.abs(values).max() or 1
    decimals = next((count for count in range(20) if np.abs(values - np.round(values, count)).max() < 1e-3 * size), 20)
    return [_with_minus(f"{round(value, decimals) + 0.0:.{decimals}f}") for value in values.tolist()]


class PercentFormatter(Formatter):
    """Labels in percent of `xmax`."""

    def __init__(self, xmax=100, decimals=None, symbol="%"):
        self._whole, self._decimals, self._symbol = xmax, decimals, symbol or ""

    def _labels(self, ticks, low, high):
        shares = ticks * 100 / self._whole
        texts = (
            _with_fewest_decimals(shares)
            if self._decimals is None
            else [f"{share:.{self._decimals}f}" for share in shares]
        )
        return [text + self._symbol for text in texts], ""


class ScalarFormatter(Formatter):
    """Plain numbers. Digits that all share, and a large or small power of ten, are written once."""

    def __init__(self, useOffset=True, useMathText=None):
        self._has_offset, self._is_scientific, self._powers = useOffset, True, (-5, 6)

    def set_useOffset(self, val):
        self._has_offset = val

    def set_scientific(self, b):
        self._is_scientific = b

    def set_powerlimits(self, lims):
        self._powers = lims

    def _labels(self, ticks, low, high):
        shown = ticks[(ticks >= low) & (ticks <= high)]
        shown, offset = shown if shown.size else ticks, 0
        if self._has_offset and np.abs(shown).min() > 1e4 * (high - low):
            unit = 10.0 ** math.ceil(math.log10(high - low) + 0.3)
            inside = math.ceil(low / unit) * unit
            offset = inside if inside <= high else math.trunc(low / unit) * unit
        power = math.floor(math.log10(np.abs(shown - offset).max() or 1))
        power = power if self._is_scientific and not self._powers[0] < power < self._powers[1] else 0
        shared = (f"×$10^{{{power}}}$" if power else "") + (_with_minus(f" {offset:+.15g}") if offset else "")
        return _with_fewest_decimals((ticks - offset) / 10.0**power), shared.strip()


class LogFormatterSciNotation(Formatter):
    """Powers of `base`, with a factor where a tick lies between two."""

    def __init__(self, base=10.0):
        self._base = base

    def _labels(self, ticks, low, high):
        """With the fewest digits, from three, that tell the ticks apart."""
        for digits in range(3, 16):
            labels = [self._label(tick, digits) for tick in ticks.tolist()]
            if len(set(labels)) == len(labels):
                break
        return labels, ""

    def __call__(self, x, pos=None):
        return self._label(x, 3)

    def _label(self, x, digits):
        if x == 0:
            return "0"
        power = math.floor(math.log(abs(x), self._base) + 1e-9)
        factor = f"{abs(x) / float(self._base) ** power:.{digits}g}"
        base = "e" if self._base == math.e else f"{self._base:g}"
        return f"{'−' if x < 0 else ''}{'' if factor == '1' else factor + '×'}${base}^{{{power}}}$"
