# Microscopy: beads are found in noisy frames and linked, and the stage's turn is told from their wandering.
import numpy as np
from scipy import ndimage, optimize, stats
from scipy.spatial import ConvexHull, distance
from scipy.spatial.transform import Rotation

rng = np.random.default_rng(6)
beads = (np.indices((4, 4)).reshape(2, -1).T - 1.5) * 16 + rng.uniform(-2, 2, (16, 2))
rows, columns = np.indices((80, 80)) - 40
turn = Rotation.from_euler("z", 1.5, degrees=True)
in_space = lambda points: np.column_stack([points, np.zeros(len(points))])


def located(places):
    glow = sum(90 * np.exp(-((rows - y) ** 2 + (columns - x) ** 2) / 5) for y, x in places)
    frame = ndimage.gaussian_filter(rng.poisson(glow + 20 + rows / 8).astype(float), 1)
    frame -= ndimage.uniform_filter(ndimage.minimum_filter(frame, 9), 9)
    labels, count = ndimage.label(ndimage.binary_opening(frame > 20))
    return np.array(ndimage.center_of_mass(frame, labels, np.arange(1, count + 1))) - 40


tracks = [located(beads)]
for _ in range(5):
    beads = turn.apply(in_space(beads))[:, :2] + rng.normal(0, 0.4, beads.shape)
    found = located(beads)
    tracks.append(found[optimize.linear_sum_assignment(distance.cdist(tracks[-1], found, "sqeuclidean"))[1]])
print(np.shape(tracks), f"covering {ConvexHull(tracks[-1]).volume:.2f} square pixels")

steps = []
for before, after in zip(tracks, tracks[1:]):
    stage, _ = Rotation.align_vectors(in_space(after), in_space(before))
    steps.append(after - stage.apply(in_space(before))[:, :2])
    print(f"{stage.as_rotvec(degrees=True)[2]:.4f}", end=" ")
centre, spread = stats.norm.fit(np.ravel(steps))
print(f"\ndiffusion {spread**2 / 2:.5f}, Shapiro p = {stats.shapiro(np.ravel(steps)).pvalue:.4f}")
