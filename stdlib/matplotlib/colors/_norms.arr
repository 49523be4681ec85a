"""Norms: from a value to its share of a colour map."""
import numpy as np
from matplotlib._support import finite_range, given


class Normalize:
    """Maps `vmin` to 0 and `vmax` to 1. A limit that is not given comes from the data."""

    def __init__(self, vmin=None, vmax=None, clip=False):
        self.vmin, self.vmax, self.clip = vmin, vmax, clip

    def _forward(self, values):
        return values

    def _backward(self, values):
        return values

    def autoscale_None(self, A):
        if self.vmin is None or self.vmax is None:
            values = np.asarray(A, dtype=float)
            low, high = finite_range(values[values > 0] if isinstance(self, LogNorm) else values)
            if low <= high:
                self.vmin, self.vmax = given(self.vmin, low), given(self.vmax, high)

    def _ends(self):
        low, high = float(given(self.vmin, 1 if isinstance(self, LogNorm) else 0)), float(given(self.vmax, 1))
        if low > high:
            raise ValueError(f"vmin must not be more than vmax, but they are {low} and {high}")
        return self._forward(np.float64(low)), self._forward(np.float64(high))

    def __call__(self, value):
        self.autoscale_None(value)
        (low, high), values = self._ends(), self._forward(np.asarray(value, dtype=float))
        # In halves, since the width may overflow.
        shares = (values * 0.5 - low / 2) / (high / 2 - low / 2) if high > low else values * 0
        return np.clip(shares, 0, 1) if self.clip else shares

    def inverse(self, value):
        low, high = self._ends()
        return self._backward(2 * (low / 2 + np.asarray(value) * (high / 2 - low / 2)))


class LogNorm(Normalize):
    """`Normalize` on the logarithms. A value that is not positive gets no colour."""

    def _forward(self, values):
        return np.log10(np.where(values > 0, values, np.nan))

    def _backward(self, values):
        return 10.0**values


class PowerNorm(Normalize):
    """`Normalize`, and then the power `gamma`."""

    def __init__(self, gamma, vmin=None, vmax=None, clip=False):
        super().__init__(vmin, vmax, clip)
        self.gamma = gamma

    def __call__(self, value):
        shares = super().__call__(value)
        return np.sign(shares) * np.abs(shares) ** self.gamma

    def inverse(self, value):
        return super().inverse(np.sign(value) * np.abs(value) ** (1 / self.gamma))


class TwoSlopeNorm(Normalize):
    """Maps `vcenter` to the middle, and each side of it to one half."""

    def __init__(self, vcenter, vmin=None, vmax=None):
        super().__init__(vmin, vmax)
        self.vcenter = vcenter

    def _slopes(self):
        below, above = self.vcenter - self.vmin, self.vmax - self.vcenter
        return 2 * (below if below > 0 else above), 2 * (above if above > 0 else below)

    def __call__(self, value):
        self.autoscale_None(value)
        offsets = np.asarray(value, dtype=float) - self.vcenter
        return 0.5 + offsets / np.where(offsets < 0, *self._slopes())

    def inverse(self, value):
        offsets = np.asarray(value) - 0.5
        return self.vcenter + offsets * np.where(offsets < 0, *self._slopes())


class BoundaryNorm(Normalize):
    """Gives the place in a map of `ncolors` for the interval between boundaries that a value is in."""

    def __init__(self, boundaries, ncolors, clip=False):
        self.boundaries, self.Ncmap = np.asarray(boundaries, dtype=float), ncolors
        super().__init__(self.boundaries[0], self.boundaries[-1], clip)

    def __call__(self, value):
        intervals, places = len(self.boundaries) - 1, np.searchsorted(self.boundaries, value, side="right") - 1
        spread = places * (self.Ncmap - 1) // (intervals - 1) if intervals > 1 else places * 0 + (self.Ncmap - 1) // 2
        places = np.where(places < 0, -1, np.where(places >= intervals, self.Ncmap, spread))
        return np.clip(places, 0, self.Ncmap - 1) if self.clip else places
