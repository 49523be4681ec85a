"""The settings that new figures start from."""
# effects of the package: Outside
import contextlib
import matplotlib as mpl
from matplotlib import _support


class _Cycler:
    def __init__(self, colors):
        self._colors = list(colors)

    def __iter__(self):
        return ({"color": color} for color in self._colors)

    def __len__(self):
        return len(self._colors)

    def by_key(self):
        return {"color": list(self._colors)}


def cycler(*pair, **values):
    """The colours that curves take in turn, as in `cycler(color=['r', 'g'])`."""
    values.update([pair] if pair else [])
    if list(values) != ["color"]:
        raise NotImplementedError("a cycler can have only colours")
    return _Cycler(values["color"])


rcParamsDefault = {
    "axes.edgecolor": "black", "axes.facecolor": "white", "axes.grid": False, "axes.labelcolor": "black",
    "axes.labelsize": "medium", "axes.linewidth": 0.8, "axes.spines.bottom": True, "axes.spines.left": True,
    "axes.spines.right": True, "axes.spines.top": True, "axes.titlesize": "large", "axes.unicode_minus": True,
    "axes.prop_cycle": cycler(color=[mpl.colors.to_rgb(color) for color in mpl.colors.TABLEAU_COLORS.values()]),
    "figure.autolayout": False, "figure.dpi": 100.0, "figure.facecolor": "white", "figure.figsize": [6.4, 4.8],
    "figure.titlesize": "large", "font.size": 10.0, "grid.alpha": 1.0, "grid.color": "#b0b0b0", "grid.linestyle": "-",
    "grid.linewidth": 0.8, "image.aspect": "equal", "image.cmap": "viridis", "image.interpolation": "auto",
    "image.origin": "upper", "legend.fontsize": "medium", "legend.frameon": True, "lines.linewidth": 1.5,
    "lines.markersize": 6.0, "savefig.bbox": None, "savefig.dpi": "figure", "text.color": "black",
    "xtick.color": "black", "xtick.direction": "out", "xtick.labelsize": "medium",
    "ytick.color": "black", "ytick.direction": "out", "ytick.labelsize": "medium",
}
rcParams = dict(rcParamsDefault)


def rc(group, **values):
    """Sets `rcParams` whose names start with `group` and a dot."""
    for prefix in [group] if isinstance(group, str) else group:
        rcParams.update({f"{prefix}.{_support.ALIASES.get(name, name)}": value for name, value in values.items()})


def rcdefaults():
    """Puts all `rcParams` back."""
    rcParams.clear()
    rcParams.update(rcParamsDefault)


@contextlib.contextmanager
def rc_context(rc=None):
    """A context in which `rcParams` has other values."""
    saved = dict(rcParams)
    rcParams.update(rc or {})
    try:
        yield
    finally:
        rcParams.clear()
        rcParams.update(saved)


def use(backend, *, force=True):
    """Does nothing: there is one way to draw."""


class _Colormaps:
    def __call__(self):
        return [name for name in dir(mpl.cm) if isinstance(getattr(mpl.cm, name), mpl.colors.Colormap)]

    def __iter__(self):
        return iter(self())

    def __getitem__(self, name):
        if name not in self():
            raise KeyError(f"{name!r} is not a known colormap")
        return mpl.cm.get_cmap(name)

    def get_cmap(self, cmap):
        return mpl.cm.get_cmap(cmap)


colormaps = _Colormaps()
