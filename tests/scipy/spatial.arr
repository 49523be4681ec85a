"""Searches against brute force, hulls and triangulations of degenerate points, derivatives, and refusals."""
import numpy as np
from checks import assert_gradient, assert_raises
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import ConvexHull, Delaunay, KDTree, QhullError
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.spatial.transform import Rotation, Slerp

rng = np.random.default_rng(0)

for count, others, width in [(1, 1, 1), (5, 3, 2), (2, 70, 3), (33, 33, 9), (40, 65, 600)]:
    a, b = rng.random((count, width)), rng.random((others, width))
    for p in 1, 2, 3, 2.5, np.inf:
        assert_allclose(cdist(a, b, "minkowski", p=p), np.linalg.norm(a[:, None] - b, p, -1), rtol=1e-13)
    assert_array_equal(squareform(pdist(b)), cdist(b, b))

# Whole coordinates give many ties and copies.
for count, width, p in [(1, 2, 2), (17, 1, 2), (700, 2, 2), (700, 3, 1), (300, 5, 2), (300, 3, np.inf)]:
    points, asked = rng.integers(0, 6, (count, width)), rng.random((20, width)) * 6
    tree, table = KDTree(points), cdist(asked, points, "minkowski", p=p)
    for k in 1, 7, 60:
        distances, indices = tree.query(asked, np.arange(1, min(k, count) + 1), p=p)
        assert_allclose(distances, np.sort(table)[:, :k])
        assert_allclose(distances, np.take_along_axis(table, indices, 1))
    assert tree.query_ball_point(asked, 1.5, p) == [np.flatnonzero(row <= 1.5).tolist() for row in table]
    assert len(tree.query_pairs(1, p, output_type="ndarray")) == np.sum(pdist(points, "minkowski", p=p) <= 1)

angles = np.linspace(0, 2 * np.pi, 41)
circle = np.column_stack([np.cos(angles), np.sin(angles)])
grid = np.indices((9, 7)).reshape(2, -1).T
turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
grids = grid, grid @ turn / 10 + 50, np.tile(grid, (2, 1)), grid * 1e-150, grid * 1e150
for points in rng.random((300, 2)), circle, *grids:
    mesh, hull = Delaunay(points), ConvexHull(points)
    a, b, c = mesh.points[mesh.simplices].transpose(1, 2, 0)
    areas = ((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0]) / 2
    assert_allclose(areas.sum(), hull.volume)
    assert areas.min() > 1e-9 * areas.max()
    faces, sides = np.nonzero(mesh.neighbors >= 0)
    assert (mesh.neighbors[mesh.neighbors[faces, sides]] == faces[:, None]).any(1).all()
    assert_array_equal(mesh.find_simplex(mesh.points[mesh.simplices].mean(1)), np.arange(mesh.nsimplex))
    assert (mesh.find_simplex(points) >= 0).all()
assert len(ConvexHull(grid @ turn / 10 + 50).vertices) == 4 and len(ConvexHull(circle).vertices) == 40

# The globe repeats its seam and its poles, but for rounding.
polar, azimuth = np.meshgrid(angles[:21:2], angles[::2])
globe = np.stack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], -1).reshape(-1, 3)
cube = np.indices((5, 5, 5)).reshape(3, -1).T
for points, corners in [(globe, 182), (cube, 8), *[(each.apply(cube), 8) for each in Rotation.random(9, 1)]]:
    hull = ConvexHull(points)
    assert (len(hull.vertices), len(hull.simplices)) == (corners, 2 * corners - 4), len(hull.vertices)
    assert (points @ hull.equations[:, :3].T + hull.equations[:, 3]).max() < 1e-12
assert_raises(QhullError, "flat", ConvexHull, Rotation.random(rng=1).apply(cube * [1, 1, 0]))

a, b = rng.random((2, 4, 3))
for metric in "euclidean sqeuclidean cityblock chebyshev cosine correlation mahalanobis".split():
    assert_gradient(lambda x: np.sum(np.sin(cdist(x, b * x[0], metric))) + np.sum(pdist(np.vstack([x, b]), metric)), a)
assert_gradient(lambda x: np.sum(cdist(x[:1], b, "minkowski", p=3, w=x[1])), a)
assert_allclose(vmap(lambda x: cdist(x, b))(np.stack([a, b])), [cdist(a, b), cdist(b, b)])
assert_gradient(lambda x: KDTree(x).query(b * x[0], 2)[0].sum(), a)
assert_gradient(lambda x: ConvexHull(x).volume + ConvexHull(x[:, :2]).area, a)

for start in [0, 0, 0], [0.3, -1, 2]:
    assert_gradient(lambda x: Rotation.from_rotvec(x).apply(a).sum(), start)
    assert_gradient(lambda x: Rotation.from_matrix(Rotation.from_euler("zyx", x).as_matrix()).as_rotvec().sum(), start)
assert_gradient(lambda x: Rotation.from_quat(x).as_euler("ZXZ").sum() + Rotation.from_quat(x).magnitude(), [1, 2, 3, 4])
assert_gradient(lambda x: Rotation.align_vectors(x, b)[0].as_rotvec().sum(), a)
assert_gradient(lambda t: Slerp([0, 1, 2, 3], Rotation.from_rotvec(a))(t).as_quat().sum(), [0.5, 2.2])
assert_allclose(vmap(lambda x: Rotation.from_rotvec(x).as_matrix())(a), Rotation.from_rotvec(a).as_matrix())

assert_raises(NotImplementedError, "3 dimensions", Delaunay, a)
assert_raises(NotImplementedError, "qhull_options", ConvexHull, a, qhull_options="QJ")
assert_raises(NotImplementedError, "canberra", cdist, a, b, "canberra")
assert_raises(NotImplementedError, "centroid", linkage, a, "centroid")
assert_raises(NotImplementedError, "inconsistent", fcluster, linkage(a), 1)
assert_raises(TypeError, "no derivative", grad(lambda x: linkage(x)[-1, 2]), a)
