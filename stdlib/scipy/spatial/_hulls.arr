"""Convex hulls and Delaunay triangulations."""
from functools import cached_property

import numpy as np
from scipy._support import EPSILON, refuse
from scipy.spatial import KDTree
from scipy.spatial._native import triangles

# A distance that only rounding can explain, between points whose largest coordinate is about 1.
_TOLERANCE = 8 * EPSILON


class QhullError(RuntimeError):
    """The points are too few or too flat to enclose anything."""


def _read(shape, points, dimensions, **options):
    """Gives a hull or a triangulation its points, and returns plain ones whose largest coordinate is about 1."""
    name = type(shape).__name__
    refuse(name, **options)
    shape.points = points = np.array(points, float)
    if points.ndim != 2 or points.shape[1] < 2 or len(points) == 0 or not np.isfinite(points).all():
        raise ValueError("the points must be the rows of a table of finite numbers, with at least two columns")
    shape.npoints, shape.ndim = points.shape
    if shape.ndim not in dimensions:
        raise NotImplementedError(f"{name} does not support points in {shape.ndim} dimensions")
    shape.min_bound, shape.max_bound = points.min(0), points.max(0)
    points = stop_gradient(points)
    return np.ldexp(points, -np.frexp(abs(points).max())[1])


def _first_simplex(points):
    """Each corner is the point that is furthest from the span of those before it."""
    corners = [int(points[:, 0].argmin())]
    rest = points - points[corners[0]]
    for _ in range(points.shape[1]):
        squares = np.vecdot(rest, rest)
        corners.append(int(squares.argmax()))
        if squares[corners[-1]] <= _TOLERANCE**2:
            raise QhullError("the points are too few or too flat to enclose anything")
        axis = rest[corners[-1]] / np.sqrt(squares[corners[-1]])
        rest = rest - (rest @ axis)[:, None] * axis
    return tuple(corners)


def _triangles(points):
    return np.hsplit(triangles(points, _first_simplex(points), _TOLERANCE), 2)


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _left_turns(x, y, margin):
    """The places of the points that stay if a path through them may only turn left, by more than a distance."""
    kept, count = np.zeros(len(x), int), 0
    for c in range(len(x)):
        while count > 1:
            a, b = kept[count - 2], kept[count - 1]
            across, up = x[c] - x[a], y[c] - y[a]
            if (x[b] - x[a]) * up - (y[b] - y[a]) * across > margin * (abs(across) + abs(up)):
                break
            count -= 1
        kept[count] = c
        count += 1
    return kept[:count]


def _outline(points):
    """The corners of a hull in the plane, anticlockwise, by Andrew's monotone chain (1979)."""
    _first_simplex(points)
    # What lies inside the polygon of some extremes is no corner (Akl and Toussaint, 1978).
    x, y = points.T.copy()
    extremes = [pick(values) for pick in (np.argmax, np.argmin) for values in (x, x + y, y, y - x)]
    is_inside = True
    for a, b in zip(extremes, np.roll(extremes, -1)):
        if a != b:
            is_inside &= (x[b] - x[a]) * (y - y[a]) - (y[b] - y[a]) * (x - x[a]) > _TOLERANCE
    order = np.flatnonzero(~is_inside)
    order = order[np.lexsort((y[order], x[order]))]
    ring = np.concatenate([path[_left_turns(x[path], y[path], 0.0)[:-1]] for path in (order, order[::-1])])
    # Only now can nearly straight corners go, since rounding may have mixed up their order along an upright edge.
    furthest = np.hypot(x[ring] - x[ring].mean(), y[ring] - y[ring].mean()).argmax()
    ring = np.concatenate([ring[furthest:], ring[: furthest + 1]])
    return ring[_left_turns(x[ring], y[ring], _TOLERANCE)[:-1]]


def _normals(points, faces):
    """Outward, and as long as an edge is, or twice a triangle's area."""
    a, b, *c = [points[corner] for corner in faces.T]
    return np.cross(b - a, c[0] - a) if c else (b - a)[:, ::-1] * [1, -1]


def _volume(points, faces, normals):
    return np.sum((points[faces[:, 0]] - points[faces[0, 0]]) * normals) / (2 if points.shape[1] == 2 else 6)


def _surface(points):
    """The triangles of a hull in space, and their neighbours."""
    faces, neighbours = _triangles(points)
    # A point within a flat side or a straight edge is no corner: along its normal it stands no higher than a neighbour.
    normals, ends = _normals(points, faces), np.roll(faces, 1, 1)
    sums = [np.bincount(faces.ravel(), np.repeat(along_axis, 3), len(points)) for along_axis in normals.T]
    outward = np.column_stack(sums)[faces]
    is_level = np.vecdot(points[faces] - points[ends], outward) <= _TOLERANCE * np.linalg.norm(outward, axis=-1)
    corners = np.setdiff1d(faces, faces[is_level])
    if is_level.any() and len(corners) > 3:
        fewer = points[corners]
        fewer_faces, their_neighbours = _triangles(fewer)
        # Two points that nearly coincide can each make the other seem needless.
        if _volume(fewer, fewer_faces, _normals(fewer, fewer_faces)) > _volume(points, faces, normals) * (1 - 1e-12):
            return corners[fewer_faces], their_neighbours
    return faces, neighbours


class ConvexHull:
    """The least convex shape around points in two or three dimensions.

    It has `vertices`, which run anticlockwise in the plane, `simplices`, their `neighbors` and their `equations`,
    `area` and `volume`. In the plane those two are the perimeter and the area.

    >>> from scipy.spatial import ConvexHull
    >>> hull = ConvexHull([[0, 0], [4, 0], [1, 1], [0, 3]]); hull.area, hull.volume
    (12.0, 6.0)
    """

    def __init__(self, points, incremental=False, qhull_options=None):
        plain = _read(self, points, (2, 3), incremental=incremental, qhull_options=qhull_options)
        if self.ndim == 2:
            vertices = _outline(plain)
            places = np.arange(len(vertices))
            faces = np.column_stack([vertices, np.roll(vertices, -1)])
            neighbours = np.column_stack([np.roll(places, -1), np.roll(places, 1)])
        else:
            faces, neighbours = _surface(plain)
            vertices = np.unique(faces)
        self.simplices, self.neighbors, self.nsimplex = faces.astype(np.int32), neighbours.astype(np.int32), len(faces)
        self.vertices = vertices.astype(np.int32)
        normals = _normals(self.points, faces)
        sizes = np.linalg.norm(normals, axis=1, keepdims=True)
        self.equations = np.column_stack([normals, -np.vecdot(normals, self.points[faces[:, 0]])]) / sizes
        self.area = (sizes.sum() / (self.ndim - 1)).item()
        self.volume = _volume(self.points, faces, normals).item()


def _distinct_triangles(points):
    """Delaunay's triangles and their neighbours. Of points that only rounding sets apart, the first serves."""
    faces, neighbours = _triangles(points)
    ends, spots = np.roll(faces, 1, 1), points @ [1, 1j]
    doubles = np.maximum(faces, ends)[abs(spots[faces] - spots[ends]) <= _TOLERANCE]
    if len(doubles) == 0:
        return faces, neighbours
    kept = np.setdiff1d(faces, doubles)
    faces, neighbours = _distinct_triangles(points[kept])
    return kept[faces], neighbours


def _without_slivers(points, faces, neighbours):
    """Peels off the triangles that only rounding has put along a straight border."""
    is_kept = np.ones(len(faces) + 1, bool)
    is_kept[-1] = False
    exposed = np.flatnonzero((neighbours < 0).any(1))
    while len(exposed):
        corners = points[faces[exposed]]
        sides = np.roll(corners, 1, 1) - np.roll(corners, -1, 1)
        lengths = np.hypot(sides[..., 0], sides[..., 1])
        is_open = ~is_kept[neighbours[exposed, lengths.argmax(1)]]
        slivers = exposed[is_open & (_cross(sides[:, 0], sides[:, 1]) <= _TOLERANCE * lengths.max(1))]
        is_kept[slivers] = False
        exposed = np.unique(neighbours[slivers])
        exposed = exposed[is_kept[exposed]]
    numbers = np.where(is_kept, is_kept.cumsum() - 1, -1)
    return faces[is_kept[:-1]], numbers[neighbours[is_kept[:-1]]]


class Delaunay:
    """The triangles between points in the plane whose circles hold no other point.

    The corners in `simplices` run anticlockwise. Each of `neighbors` is across from a corner, and is -1 at the border.

    >>> from scipy.spatial import Delaunay; mesh = Delaunay([[0, 0], [4, 0], [0, 3], [5, 5]])
    >>> np.sort(mesh.simplices[mesh.find_simplex([1, 1])])
    array([0, 1, 2], dtype=int32)
    """

    def __init__(self, points, furthest_site=False, incremental=False, qhull_options=None):
        options = {"furthest_site": furthest_site, "incremental": incremental, "qhull_options": qhull_options}
        plain = _read(self, points, (2,), **options)
        faces, neighbours = _without_slivers(plain, *_distinct_triangles(plain))
        if len(faces) == 0:
            raise QhullError("the points are too flat to enclose anything")
        self.simplices, self.neighbors, self.nsimplex = faces.astype(np.int32), neighbours.astype(np.int32), len(faces)

    @cached_property
    def transform(self):
        """For each triangle, the matrix and then the origin that give a point's first two barycentric coordinates."""
        a, b, origin = [self.points[corner] for corner in self.simplices.T]
        a, b = a - origin, b - origin
        rows = np.stack([b[:, ::-1] * [1, -1], a[:, ::-1] * [-1, 1]], 1) / _cross(a, b)[:, None, None]
        return np.concatenate([rows, origin[:, None]], 1)

    @cached_property
    def convex_hull(self):
        """The two ends of each edge of the border."""
        faces, sides = np.nonzero(self.neighbors < 0)
        return self.simplices[faces[:, None], (sides[:, None] + [1, 2]) % 3]

    @cached_property
    def vertex_neighbor_vertices(self):
        """`starts` and `indices`, such that `indices[starts[k]:starts[k + 1]]` are the neighbours of point `k`."""
        inner = np.stack([self.simplices, np.roll(self.simplices, -1, 1)], -1).reshape(-1, 2)
        points, others = np.concatenate([inner, self.convex_hull[:, ::-1]]).T
        starts = np.append(0, np.bincount(points, minlength=self.npoints).cumsum())
        return starts.astype(np.int32), others[np.lexsort((others, points))]

    @cached_property
    def _centres(self):
        return KDTree(stop_gradient(self.points)[self.simplices].mean(1))

    def find_simplex(self, xi, bruteforce=False, tol=None):
        """The triangle that holds each point, or -1. A barycentric coordinate may be `tol` below 0."""
        xi, tol = stop_gradient(np.asarray(xi, float)), 100 * EPSILON if tol is None else tol
        if xi.shape[-1:] != (2,):
            raise ValueError("each point must have 2 coordinates")
        spots = xi.reshape(-1, 2)
        found = np.full(len(spots), -1, np.int32)
        margin = tol * (self.max_bound - self.min_bound)
        walkers = np.flatnonzero(((spots >= self.min_bound - margin) & (spots <= self.max_bound + margin)).all(1))
        faces = self._centres.query(spots[walkers])[1]
        # Each walks across an edge that has it on the far side, which never leads in a circle (Edelsbrunner, 1990).
        for _ in range(self.nsimplex):
            if len(walkers) == 0:
                break
            offsets = self.points[self.simplices[faces]] - spots[walkers, None]
            areas = _cross(offsets[:, [1, 2, 0]], offsets[:, [2, 0, 1]])
            is_inside = areas.min(1) >= -tol * areas.sum(1)
            found[walkers[is_inside]] = faces[is_inside]
            faces = self.neighbors[faces, areas.argmin(1)]
            goes_on = ~is_inside & (faces >= 0)
            walkers, faces = walkers[goes_on], faces[goes_on]
        return found.reshape(xi.shape[:-1])
