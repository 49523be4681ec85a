# Data that is nearly flat or nearly overflows can be drawn, and a grid of axes passes through NumPy's functions.
import matplotlib.pyplot as plt
import numpy as np


def finish():
    plt.savefig("figure.png", dpi=20)
    plt.close()


for level in 1.0, -3e8, 1e-20, 0.0:
    z = np.full((2, 2), level)
    z[1, 1] = np.nextafter(level, np.inf)
    for draw in plt.contour, plt.contourf:
        print(len(draw(z).levels) > 0, end=" ")
        finish()
plt.colorbar(plt.imshow([[1.0, np.nextafter(1.0, 2.0)]]))
finish()
print()

for values in [1e300, 2e300], [-4e306, 4e306], [-3e305, -1e305], [1e305, 1e305], [1.0, np.nextafter(1.0, 2.0)]:
    for draw in plt.plot, lambda y: plt.scatter([0, 1], y), lambda y: plt.bar([0, 1], y):
        draw(values)
        low, high = plt.ylim()
        print(bool(low <= min(values) and max(values) <= high), end=" ")
        finish()
plt.ylim(1e301, 5e301)
print(*plt.ylim())
plt.close()

for shape in (1, 1), (1, 2), (2, 3):
    figure, axes = plt.subplots(*shape)
    for arrange in (
        np.ravel, np.atleast_1d, np.atleast_2d, np.array, np.asarray, np.squeeze, np.transpose,
        lambda axes: np.reshape(axes, -1), lambda axes: np.array([axes]), lambda axes: np.array(axes, dtype=object),
        lambda axes: np.array(axes, ndmin=2), lambda axes: np.expand_dims(axes, 0), lambda axes: np.flip(np.ravel(axes)),
    ):
        arranged = arrange(axes)
        print(arranged.shape, [figure.axes.index(one) for one in arranged.flat], end=" ")
    print(np.size(axes), np.shape(axes), np.ndim(axes))
    plt.close()
