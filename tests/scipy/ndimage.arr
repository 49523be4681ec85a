"""Derivatives and refusals of `scipy.ndimage`, and its quick methods against slow ones."""
import numpy as np
from checks import assert_gradient, assert_raises
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

rng = np.random.default_rng(0)
image, weights = rng.normal(size=(4, 5)), rng.normal(size=(2, 3))
points = rng.uniform(-1, 5, (2, 6))
scored = lambda values: np.sum(values.ravel() * np.cos(np.arange(values.size)))

FILTERS = [
    lambda x: ndimage.convolve(x, weights, mode="wrap"),
    lambda x: ndimage.correlate1d(x, [1, 0, 2], 0, mode="constant", cval=3),
    lambda x: ndimage.gaussian_filter(x, 1, (0, 1)),
    lambda x: ndimage.uniform_filter(x, (3, 70), mode="nearest"),
    lambda x: ndimage.sobel(x, mode="mirror"),
    lambda x: ndimage.laplace(x),
    lambda x: ndimage.maximum_filter(x, 2),
    lambda x: ndimage.map_coordinates(x, points, mode="nearest"),
    lambda x: ndimage.shift(x, 0.3),
    lambda x: ndimage.zoom(x, 1.5, order=1),
    lambda x: ndimage.rotate(x, 20),
    lambda x: np.stack(ndimage.center_of_mass(x, image > 0, [0, 1])[0]),
]
for apply in FILTERS:
    assert_gradient(lambda x: scored(apply(x)), image)
    batch = rng.normal(size=(13, 4, 5))
    np.testing.assert_allclose(vmap(apply)(batch), [apply(x) for x in batch], atol=1e-12)

assert_gradient(lambda w: scored(ndimage.correlate(image, w)), weights * [1, 0, 1])
assert_gradient(lambda sigma: scored(ndimage.gaussian_filter(image, sigma)), 0.8)
assert_gradient(lambda at: scored(ndimage.map_coordinates(image, at, mode="mirror")), points)
assert_gradient(lambda by: scored(ndimage.shift(image, by, mode="grid-wrap")), [0.3, 1.2])
assert_gradient(lambda angle: scored(ndimage.rotate(image, angle, reshape=False, mode="reflect")), 100.0)
assert_gradient(lambda matrix: scored(ndimage.affine_transform(image, matrix, mode="nearest")), weights)
assert_raises(TypeError, "no derivative", grad(lambda x: ndimage.median_filter(x, 3).sum()), image)
assert_raises(TypeError, "no derivative", grad(lambda x: 1.0 * ndimage.sobel(x, output=int).sum()), image)
assert_raises(NotImplementedError, "'indices'", ndimage.distance_transform_edt, image, indices=image)

# A rank comes from a network, a sorted window or a selection, by the window's size and shape.
for shape, size in [((20, 21), (3, 4)), ((1, 700), (1, 301)), ((1200, 2), (1101, 1)), ((40, 40), (33, 33))]:
    x = rng.integers(0, 50, shape)
    windows = np.sort(sliding_window_view(x, size).reshape(shape[0] - size[0] + 1, shape[1] - size[1] + 1, -1))
    inside = tuple(slice(n // 2, n // 2 + count) for n, count in zip(size, windows.shape))
    assert (ndimage.rank_filter(x, 4, size)[inside] == windows[..., 4]).all()
assert ndimage.median_filter(2**60 + np.array([1, 3, 2]), 3)[1] == 2**60 + 2
assert ndimage.median_filter(np.where(rng.random(900) < 0.3, np.nan, 1), 401).shape == (900,)

mask = rng.random((6, 7, 5)) < 0.95
steps = (np.argwhere(np.ones(mask.shape))[:, None] - np.argwhere(~mask)) * [1, 0.5, 2]
want = np.linalg.norm(steps, axis=2).min(1)
np.testing.assert_allclose(ndimage.distance_transform_edt(mask, [1, 0.5, 2]).ravel(), want)
assert ndimage.map_coordinates(image, [[np.nan, np.inf, 1e300], [0, 0, 0]], mode="wrap").shape == (3,)
