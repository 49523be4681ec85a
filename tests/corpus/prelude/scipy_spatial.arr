# Points and rotations, and forms of their results that do not depend on an order that is Arr's own.
import numpy as np


def point_cloud(count, width=3, seed=5):
    return np.random.default_rng(seed).random((count, width))


def point_lattice(*sizes):
    return np.indices(sizes).reshape(len(sizes), -1).T * 1.0


def sorted_rows(table):
    return sorted(np.sort(table).tolist())


def tree_of(count, width=3, **options):
    return scipy.spatial.KDTree(point_cloud(count, width), **options)


def rotation_class():
    return scipy.spatial.transform.Rotation


def some_rotations():
    return rotation_class().from_rotvec(np.vstack([A, [[0, 0, 1e-5]]]))


def same_groups(labels):
    """Each point's cluster, named by its first point."""
    return [labels.tolist().index(label) for label in labels.tolist()]
