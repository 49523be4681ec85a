"""Recursion, a heap and a sampler, on data that is not known."""
import heapq, sys
import numpy as np
rng = np.random.default_rng(1)
rng.random(len(sys.argv))

class Node:
    count = 0
    def __init__(self, value=None, feature=None, left=None, right=None):
        self.value, self.feature, self.left, self.right = value, feature, left, right
        Node.count += 1
    @property
    def is_leaf(self):
        return self.left is None

def grow(X, y, depth=0):
    if depth > 3 or len(y) < 4 or np.all(y == y[0]):
        return Node(value=y.mean())
    best = None
    for f in range(X.shape[1]):
        mask = X[:, f] < np.median(X[:, f])
        if mask.all() or not mask.any():
            continue
        loss = y[mask].var() + y[~mask].var()
        if best is None or loss < best[0]:
            best = (loss, f, mask)
    _, f, mask = best
    return Node(np.median(X[:, f]), f, grow(X[mask], y[mask], depth + 1), grow(X[~mask], y[~mask], depth + 1))

def predict(node, x):
    while not node.is_leaf:
        node = node.left if x[node.feature] < node.value else node.right
    return node.value

X = rng.random((60, 3))
y = X @ np.array([1.0, 2, 3])
tree = grow(X, y)
pred = np.array([predict(tree, x) for x in X])
print(np.mean((pred - y) ** 2), 10 / Node.count)

def dijkstra(W):
    dist, heap, seen = np.full(len(W), np.inf), [(0.0, 0)], set()
    order = []
    while heap:
        d, i = heapq.heappop(heap)
        if i in seen:
            continue
        seen.add(i)
        order.append(i)
        dist[i] = d
        for j in np.flatnonzero(W[i] < 0.8):
            heapq.heappush(heap, (d + W[i, j], int(j)))
    return dist, order

W = np.linalg.norm(X[:, None] - X, axis=-1)
dist, order = dijkstra(W)
print(order[1], dist[:, None] + X)

def metropolis(logp, x, steps):
    chain, accepted = np.empty((steps, x.size)), 0
    samples = np.empty((0, x.size))
    for i in range(steps):
        proposal = x + 0.3 * rng.normal(size=x.shape)
        if np.log(rng.random()) < logp(proposal) - logp(x):
            x, accepted = proposal, accepted + 1
            samples = np.vstack([samples, x])
        chain[i] = x
    return chain, steps / accepted, samples[-1]

P = np.array([[2.0, 0.3, 0], [0.3, 1, 0], [0, 0, 1]])
chain, ratio, last = metropolis(lambda v: -0.5 * v @ P @ v, np.zeros(3), 2000)
centred = chain - chain.mean(axis=0)
print(centred.T @ centred / len(chain) @ P, (centred[1:] * centred[:-1]).mean(axis=0) + last)
