"""Subdivide an octahedron into a sphere, measure it, register it and outline it."""
from pathlib import Path

import numpy as np


def subdivide(points, faces):
    edges = np.sort(faces[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    unique, inverse = np.unique(edges, axis=0, return_inverse=True)
    middle = points[unique].mean(axis=1)
    middle /= np.linalg.norm(middle, axis=1, keepdims=True)
    (a, b, c), (ab, bc, ca) = faces.T, inverse.reshape(-1, 3).T + len(points)
    parts = [np.c_[a, ab, ca], np.c_[b, bc, ab], np.c_[c, ca, bc], np.c_[ab, bc, ca]]
    return np.vstack((points, middle)), np.concatenate(parts)


def rotation(axis, degrees):
    k = np.cross(np.eye(3), np.divide(axis, np.linalg.norm(axis)))
    t = np.deg2rad(degrees)
    return np.eye(3) + np.sin(t) * k + (1 - np.cos(t)) * k @ k


def half_hull(points):
    chain = []
    for p in points:
        while len(chain) > 1 and np.linalg.det([chain[-1] - chain[-2], p - chain[-2]]) <= 0:
            del chain[-1]
        chain += [p]
    return chain[:-1]


points = np.r_[np.eye(3), -np.eye(3)]
faces = np.array([(i, j, k) for i in (0, 3) for j in (1, 4) for k in (2, 5)])
inward = np.linalg.det(points[faces]) < 0
faces[inward] = faces[inward, ::-1]
for level in range(1, 6):
    points, faces = subdivide(points, faces)
    a, b, c = np.unstack(points[faces], axis=1)
    area = np.linalg.vector_norm(np.cross(b - a, c - a), axis=-1).sum() / 2
    volume = np.vecdot(a, np.cross(b, c)).sum() / 6
    print(f"{level=} {len(faces):5d} faces {area=:.5f} {volume=:.5f}")

rng = np.random.default_rng(5)
shape = points * (3, 2, 1)
moved = shape @ rotation([1, 2, 2], 40).T + [4, 0, -1] + rng.normal(scale=0.01, size=shape.shape)
u, s, vt = np.linalg.svd((moved - moved.mean(0)).T @ shape)
print("angle {:.2f}".format(np.degrees(np.arccos(((u @ vt).trace() - 1) / 2))), s.round(1))
flat = rng.permutation(moved)[:200, :2]
flat = flat[np.lexsort(flat.T[::-1])]
x, y = np.transpose(half_hull(flat) + half_hull(flat[::-1]))
print(len(x), "corners enclose", np.round((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2, 3))
out = Path("outline.obj")
out.write_text("".join(f"v {p:.3f} {q:.3f} 0\n" for p, q in zip(x, y)))
print(out.stem, out.read_text().splitlines()[:2])
