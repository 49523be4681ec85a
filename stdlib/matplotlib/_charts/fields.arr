"""Charts of values on a grid."""
import matplotlib as mpl
import numpy as np
from matplotlib._support import canonical, finite_range, floats, given, one_of
from matplotlib.collections import PolyCollection, Quiver
from matplotlib.image import AxesImage, CellGrid


def _add_field(self, artist):
    """Adds what a colour bar may explain, with no margin around it."""
    self._mappable = self._chart(artist)
    for index, values in enumerate(artist._data()):
        self._axis(index)._sticky_edges |= set(finite_range(values))
    return artist


def imshow(self, X, cmap=None, norm=None, *, aspect=None, interpolation=None, alpha=None, vmin=None, vmax=None,
           origin=None, extent=None, **style):
    """Shows a matrix by a colour map, or an array of shape (rows, columns, 3 or 4) as colours."""
    settings = mpl.rcParams
    if np.iscomplexobj(X):
        raise TypeError("an image cannot be complex; show its abs, real or angle")
    origin = one_of("origin", given(origin, settings["image.origin"]), "upper", "lower")
    image = AxesImage(X, extent, origin, norm=norm, cmap=cmap, vmin=vmin, vmax=vmax)
    image.set(interpolation=given(interpolation, settings["image.interpolation"]).lower(), alpha=alpha, **style)
    self.set_aspect(given(aspect, settings["image.aspect"]))
    left, right, bottom, top = image.get_extent()
    for axis, is_inverted in (self.xaxis, left > right), (self.yaxis, bottom > top):
        if axis._scale.limits is None:
            axis.set_inverted(is_inverted)
            if extent is None:
                axis.set_major_locator(
                    mpl.ticker.MaxNLocator("auto", steps=(1, 2, 2.5, 5, 10), integer=True, min_n_ticks=1)
                )
            # As the latest image decides the view, earlier ones no longer count.
            if self.images:
                axis._forget_data()
    return _add_field(self, image)


def matshow(self, Z, **options):
    """`imshow` for a matrix, with the columns numbered at the top."""
    image = imshow(self, Z, **{"origin": "upper", "interpolation": "nearest", "aspect": "equal", **options})
    self.xaxis.tick_top()
    return image


def _grid(x, y, shape):
    """The x and the y of each node, from matrices, from vectors or from nothing."""
    if x is None:
        x, y = np.arange(shape[1]), np.arange(shape[0])
    x, y = floats(x), floats(y)
    return np.meshgrid(x, y) if x.ndim == y.ndim == 1 else np.broadcast_arrays(x, y)


def _edges_around(centres, axis):
    centres = np.moveaxis(centres, axis, 0)
    halves = np.diff(centres, axis=0) / 2 if len(centres) > 1 else np.zeros_like(centres)
    edges = np.concatenate(
        [centres[:1] - halves[:1], centres[:-1] + halves[: len(centres) - 1], centres[-1:] + halves[-1:]]
    )
    return np.moveaxis(edges, 0, axis)


def pcolormesh(self, *args, cmap=None, norm=None, vmin=None, vmax=None, shading="auto", **style):
    """Colours the cells of `C`, or of `X, Y, C`. `X` and `Y` are the cells' edges or their centres."""
    (x, y, values), coloring = (
        (None, None, *args) if len(args) == 1 else args,
        {"cmap": cmap, "norm": norm, "vmin": vmin, "vmax": vmax},
    )
    if np.ndim(values) not in (2, 3):
        raise TypeError(f"the values must be a matrix, not of shape {np.shape(values)}")
    (rows, columns), one = np.shape(values)[:2], one_of("shading", shading, "auto", "flat", "nearest", "gouraud")
    x, y = _grid(x, y, (rows + 1, columns + 1) if one in ("auto", "flat") else (rows, columns))
    if x.shape == (rows, columns) and shading != "flat":
        x, y = (_edges_around(_edges_around(centres, 0), 1) for centres in (x, y))
    elif x.shape != (rows + 1, columns + 1):
        raise TypeError(f"values of shape {(rows, columns)} do not fit edges or centres of shape {x.shape}")
    is_monotonic = all((steps >= 0).all() or (steps <= 0).all() for steps in (np.diff(x[0]), np.diff(y[:, 0])))
    if is_monotonic and (x == x[0]).all() and (y == y[:, :1]).all():
        mesh = CellGrid(x[0], y[:, 0], values, **coloring)
        mesh.set(interpolation="bilinear" if shading == "gouraud" else "nearest")
    else:
        nodes = np.stack([x, y], axis=-1)
        cells = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
        mesh = PolyCollection(cells.reshape(-1, 4, 2), array=floats(values).reshape(rows, columns), **coloring)
        mesh._is_smooth = False
    mesh.set(**style)
    return _add_field(self, mesh)


def pcolor(self, *args, **options):
    """The same as `pcolormesh`."""
    return pcolormesh(self, *args, **options)


def hist2d(self, x, y, bins=10, range=None, density=False, weights=None, cmin=None, cmax=None, **options):
    """Colours the cells of a grid by how many points are in each. It gives the counts, both edges and the mesh."""
    counts, across, up = np.histogram2d(x, y, bins, range, density, weights)
    counts[(counts < given(cmin, -np.inf)) | (counts > given(cmax, np.inf))] = np.nan
    return counts, across, up, pcolormesh(self, across, up, counts.T, **options)


def _contours(self, args, is_filled, options):
    if not 1 <= len(args) <= 4:
        raise TypeError(f"contours take Z or X, Y, Z, and then the levels, not {len(args)} arguments")
    x, y, z, *levels = args if len(args) > 2 else (None, None, *args)
    z, extent, origin = floats(z), options.pop("extent", None), options.pop("origin", None)
    if z.ndim != 2 or min(z.shape) < 2:
        raise TypeError(f"contours need a matrix with at least 2 rows and 2 columns, not the shape {z.shape}")
    if x is None and (extent is not None or origin):
        ends, counts = np.reshape(given(extent, (0, z.shape[1], 0, z.shape[0])), (2, 2)), z.shape[::-1]
        x, y = (
            np.linspace(*pair, 2 * count + 1)[1::2] if origin else np.linspace(*pair, count)
            for pair, count in zip(ends, counts)
        )
        y = y[::-1] if origin in ("upper", "image") else y
    x, y = _grid(x, y, z.shape)
    if x.shape != z.shape:
        raise TypeError(f"X and Y have the shape {x.shape}, but Z has {z.shape}")
    return _add_field(self, mpl.contour.ContourSet(x, y, z, is_filled, *levels, **options))


def contour(self, *args, **options):
    """Level lines of `Z`, or of `X, Y, Z`. `levels` is their heights, or about how many to draw."""
    return _contours(self, args, False, options)


def contourf(self, *args, **options):
    """`contour` with the bands between the levels filled."""
    return _contours(self, args, True, options)


def clabel(self, CS, levels=None, **options):
    """Writes its height on each level line."""
    return CS.clabel(levels, **options)


def quiver(self, *args, **style):
    """Arrows `U, V`, or `X, Y, U, V`, with values to colour them by after those."""
    if not 2 <= len(args) <= 5:
        raise TypeError(f"quiver takes U, V or X, Y, U, V, and then the colours, not {len(args)} arguments")
    x, y, u, v, *values = args if len(args) > 3 else (None, None, *args)
    u, v = np.atleast_1d(floats(u), floats(v))
    if x is None or (u.ndim == 2 and np.size(x) != u.size and np.ndim(x) == 1):
        x, y = _grid(x, y, np.atleast_2d(u).shape)
    x, y, u, v, *values = np.broadcast_arrays(*(floats(part).ravel() for part in (x, y, u, v, *values)))
    self._mappable = Quiver(x, y, u, v, array=values[0] if values else None, **canonical(style))
    return self._chart(self._mappable)
