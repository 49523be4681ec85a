"""Finds colour maps, and colours data by them."""
import matplotlib as mpl
import numpy as np
from matplotlib._support import floats, given, one_of
from matplotlib.artist import Artist
from matplotlib.colors import Colormap, LogNorm, Normalize


def get_cmap(name=None, lut=None):
    """The colour map of this name, with `lut` colours if that is given. A name that ends in `_r` is the reverse."""
    found = given(name, mpl.rcParams["image.cmap"])
    if not isinstance(found, Colormap):
        found = getattr(mpl.cm, found, None)
        if not isinstance(found, Colormap):
            raise ValueError(f"{name!r} is not a known colormap; plt.colormaps() lists them")
        found = found.copy()
    return found if lut is None else found.resampled(lut)


class ScalarMappable(Artist):
    """Values with a norm and a colour map, which a colour bar can explain."""

    def __init__(self, norm=None, cmap=None, vmin=None, vmax=None):
        super().__init__()
        if isinstance(norm, Normalize) and (vmin is not None or vmax is not None):
            raise ValueError("give vmin and vmax to the norm, not beside it")
        self._values, self.colorbar = None, None
        self.set_cmap(cmap)
        self.set_norm(norm)
        self.set_clim(vmin, vmax)

    def get_cmap(self):
        return self.cmap

    def set_cmap(self, cmap):
        self.cmap = get_cmap(cmap)

    def set_norm(self, norm):
        if not isinstance(norm, Normalize):
            norm = LogNorm() if one_of("norm", norm, None, "linear", "log") == "log" else Normalize()
        self.norm = norm

    def get_array(self):
        return self._values

    def set_array(self, A):
        self._values = None if A is None else floats(A)
        if A is not None:
            self.norm.autoscale_None(self._values)

    def get_clim(self):
        return self.norm.vmin, self.norm.vmax

    def set_clim(self, vmin=None, vmax=None):
        """Sets the values at the two ends of the colour map."""
        if vmax is None and np.ndim(vmin) == 1:
            vmin, vmax = vmin
        self.norm.vmin, self.norm.vmax = given(vmin, self.norm.vmin), given(vmax, self.norm.vmax)

    def autoscale(self):
        self.norm.vmin = self.norm.vmax = None
        self.norm.autoscale_None(self._values)

    def to_rgba(self, x, alpha=None, bytes=False):
        shares = np.asarray(self.norm(x))
        if shares.dtype.kind != "f":
            shares = (shares + 0.5) / self.cmap.N
        return self.cmap(np.where(np.isfinite(x), shares, np.nan), alpha, bytes)

    def _bands(self):
        """For a colour bar of separate colours, their boundaries and the colours. Otherwise `None`."""
        edges = getattr(self.norm, "boundaries", None)
        return None if edges is None else (edges, self.to_rgba((edges[1:] + edges[:-1]) / 2))
