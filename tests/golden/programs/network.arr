"""Shortest paths, PageRank, a spanning tree and communities of a random graph."""
from collections import Counter, deque

import numpy as np

np.random.seed(11)
n = 72
side = np.repeat([0, 1], n // 2)
chance = np.where(side[:, None] == side, 0.2, 0.015)
adjacent = np.triu(np.random.rand(n, n) < chance, 1)
adjacent |= adjacent.T
length = np.random.uniform(1, 9, (n, n))
length = np.where(adjacent, np.minimum(length, length.T), np.inf)
np.fill_diagonal(length, 0)
degree = adjacent.sum(1)
print("degrees", Counter(degree.tolist()).most_common(4))
print("triangles", np.trace(np.linalg.matrix_power(adjacent.astype(int), 3)) // 6)

distance = length.copy()
for k in range(n):
    np.minimum(distance, distance[:, k, None] + distance[k], out=distance)
print(f"diameter {distance.max(initial=0, where=np.isfinite(distance)):.3f}")

hops, queue = np.full(n, -1, np.int8), deque([0])
hops[0] = 0
while queue:
    u = queue.popleft()
    fresh = np.flatnonzero(adjacent[u] & (hops < 0))
    hops[fresh] = hops[u] + 1
    queue.extend(fresh)
print(np.unique_counts(hops))

source, target = adjacent.nonzero()
rank = np.full(n, 1 / n)
for step in range(200):
    new = np.full_like(rank, 0.15 / n)
    np.add.at(new, target, 0.85 * (rank / degree)[source])
    if np.linalg.norm(new - rank, 1) < 1e-9:
        break
    rank = new
else:
    raise RuntimeError("PageRank did not converge")
print(step, [(int(i), f"{rank[i]:.4f}") for i in np.argsort(-rank, kind="stable")[:3]])

label, total = np.arange(n), 0.0
for u, v in sorted(np.argwhere(np.triu(adjacent)), key=lambda e: length[tuple(e)]):
    if label[u] != label[v]:
        label[label == label[v]] = label[u]
        total += length[u, v]
print(f"spanning tree {total:.3f}")
values, vectors = np.linalg.eigh(np.diag(degree) - adjacent)
split = np.signbit(vectors[:, 1] * vectors[0, 1])
print(values[1:4].round(4), (split == side).mean().round(3), np.packbits(split))
