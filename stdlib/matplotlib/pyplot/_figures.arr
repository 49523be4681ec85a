"""The open figures, and which of them and of their axes is current."""
import matplotlib as mpl
from matplotlib import _native, _support

Axes = mpl.axes.Axes
Figure = mpl.figure.Figure
GridSpec = mpl.gridspec.GridSpec
Line2D = mpl.lines.Line2D
Circle = mpl.patches.Circle
Polygon = mpl.patches.Polygon
Rectangle = mpl.patches.Rectangle
Normalize = mpl.colors.Normalize
FormatStrFormatter = mpl.ticker.FormatStrFormatter
FuncFormatter = mpl.ticker.FuncFormatter
MaxNLocator = mpl.ticker.MaxNLocator
MultipleLocator = mpl.ticker.MultipleLocator
NullFormatter = mpl.ticker.NullFormatter
NullLocator = mpl.ticker.NullLocator
cm = mpl.cm
colormaps = mpl.colormaps
cycler = mpl.cycler
get_cmap = mpl.cm.get_cmap
rc = mpl.rc
rc_context = mpl.rc_context
rcdefaults = mpl.rcdefaults
rcParams = mpl.rcParams
setp = mpl.artist.setp
style = mpl.style

# The current figure is last.
_open = []


def _find(key):
    return next((one for one in _open if one is key or key in (one.number, one.get_label() or None)), None)


def figure(num=None, figsize=None, dpi=None, *, clear=False, **options):
    """Makes a figure, or makes the one with this number or name current. `figsize` is in inches."""
    found = None if num is None else _find(num)
    if found:
        _open.remove(found)
    else:
        found = num if isinstance(num, Figure) else Figure(figsize, dpi, **options)
        found.number = max(get_fignums(), default=0) + 1 if num is None or isinstance(num, (str, Figure)) else int(num)
        found.set_label(num if isinstance(num, str) else "")
    if clear:
        found.clear()
    _open.append(found)
    return found


def get_fignums():
    """The numbers of the open figures."""
    return sorted(one.number for one in _open)


def gcf():
    """The current figure. One is made if there is none."""
    return _open[-1] if _open else figure()


def gca():
    """The current axes. One is made if there is none."""
    return gcf().gca()


def sca(ax):
    """Makes an axes and its figure the current ones."""
    figure(ax.figure).sca(ax)


def close(fig=None):
    """Forgets the current figure, the one that is given, or 'all'."""
    for one in list(_open) if fig == "all" else _open[-1:] if fig is None else filter(None, [_find(fig)]):
        _open.remove(one)


def show(*, block=None):
    """Draws the open figures in the terminal, and closes them. Without a terminal it does nothing."""
    if _native.screen() is not None:
        for one in sorted(_open, key=lambda one: one.number):
            close(one)
            one.show()


def subplots(nrows=1, ncols=1, *, sharex=False, sharey=False, squeeze=True, width_ratios=None, height_ratios=None,
             subplot_kw=None, gridspec_kw=None, **figure_options):
    """A new figure, and one axes or a grid of them."""
    made = figure(**figure_options)
    ratios, keywords = (
        {"width_ratios": width_ratios, "height_ratios": height_ratios},
        {"subplot_kw": subplot_kw, "gridspec_kw": gridspec_kw},
    )
    return made, made.subplots(nrows, ncols, sharex=sharex, sharey=sharey, squeeze=squeeze, **ratios, **keywords)


def subplot(*args, **properties):
    """Makes the axes at `rows, columns, number` current, and adds it if it is not there."""
    spec = gcf()._spec_of(args)
    found = next((axes for axes in gcf().axes if spec._is_at(axes._spec)), None)
    return gcf().sca(found) if found and not properties else gcf().add_subplot(spec, **properties)


def subplot2grid(shape, loc, rowspan=1, colspan=1, **properties):
    """Adds an axes that covers some cells of a grid, from the row and the column `loc`."""
    return gcf().add_subplot(GridSpec(*shape)[loc[0] : loc[0] + rowspan, loc[1] : loc[1] + colspan], **properties)


def axes(arg=None, **properties):
    """Adds an axes, at a left, a bottom, a width and a height if they are given."""
    return gcf().add_subplot(**properties) if arg is None else gcf().add_axes(arg, **properties)


def gci():
    """The latest image, mesh, contours or scatter in the current axes, else in the figure, else `None`."""
    candidates = [gcf()._current, *gcf().axes[::-1]]
    return next((axes._mappable for axes in candidates if axes and axes._mappable), None)


def _current_colors():
    if gci() is None:
        raise RuntimeError(
            "nothing in this figure has a colour map; draw an image, a mesh, contours or a scatter first"
        )
    return gci()


def colorbar(mappable=None, cax=None, ax=None, **options):
    """Adds a colour bar for the latest image, mesh, contours or scatter."""
    return gcf().colorbar(mappable or _current_colors(), cax, ax, **options)


def clim(vmin=None, vmax=None):
    """Sets the values at the two ends of the latest colour map."""
    _current_colors().set_clim(vmin, vmax)


def set_cmap(cmap):
    """Makes a colour map the default, and that of the latest image."""
    rcParams["image.cmap"] = get_cmap(cmap)
    if _open and gci():
        gci().set_cmap(cmap)


def gray():
    """`set_cmap('gray')`."""
    set_cmap("gray")


def jet():
    """`set_cmap('jet')`."""
    set_cmap("jet")


def box(on=None):
    """Shows or hides the frame of the current axes. With no argument, switches it over."""
    gca().set_frame_on(not gca().get_frame_on() if on is None else on)


def switch_backend(newbackend):
    """Does nothing: there is one way to draw."""


def matshow(A, fignum=None, **options):
    """Shows a matrix in a new figure."""
    return (gcf() if fignum == 0 else figure(fignum)).gca().matshow(A, **options)


def imsave(fname, arr, *, format=None, **options):
    """Writes an array as a picture with one pixel for each element. It takes the options of `imshow`."""
    page = Figure(_support.floats(arr).shape[1::-1], 1, frameon=False)
    page.add_axes((0, 0, 1, 1)).set_axis_off()
    page.gca().imshow(arr, aspect="auto", interpolation="nearest", **options)
    page.savefig(fname, dpi=1, format=format, bbox_inches="standard", transparent=True)


def ion():
    """Does nothing, since there is no window."""


def ioff():
    """Does nothing, since there is no window."""


def draw():
    """Does nothing, since there is no window."""


def pause(interval):
    """Does nothing, since there is no window."""
