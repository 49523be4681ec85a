# Structures: the sag and the modes of a truss, and the lightest bars that carry its load.
import numpy as np
from scipy import optimize, sparse, spatial
from scipy.sparse import csgraph, linalg

BAYS, YOUNG, AREA, STRENGTH = 12, 210e9, 2e-3, 160e6
joints = np.array([(3.0 * i, 0) for i in range(BAYS + 1)] + [(3.0 * i + 1.5, 2.4) for i in range(BAYS)])
bars = np.array(sorted(spatial.KDTree(joints).query_pairs(3.01)))
along = joints[bars[:, 1]] - joints[bars[:, 0]]
lengths = np.hypot(*along.T)
graph = sparse.coo_array((lengths, tuple(bars.T)), shape=(len(joints),) * 2)
print(len(bars), "bars in", csgraph.connected_components(graph, directed=False)[0], "piece")

places = (2 * bars[:, :, None] + [0, 1]).reshape(-1, 4)
cosines = np.hstack([-along, along]) / lengths[:, None]
stretch = sparse.csr_array((cosines.ravel(), (np.repeat(np.arange(len(bars)), 4), places.ravel())))
free = np.setdiff1d(np.arange(2 * len(joints)), [0, 1, 2 * BAYS + 1])
stretch = stretch[:, free]
stiffness = (stretch.T @ sparse.diags_array(YOUNG * AREA / lengths) @ stretch).tocsc()
load = np.zeros(joints.shape)
load[1:BAYS, 1] = -20e3
moves = linalg.spsolve(stiffness, load.ravel()[free])
forces = YOUNG * AREA / lengths * (stretch @ moves)
print(f"sag {-1e3 * moves.min():.4f} mm, forces from {forces.min() / 1e3:.3f} to {forces.max() / 1e3:.3f} kN")

masses = 500 + np.bincount(bars.ravel(), np.repeat(7850 * AREA * lengths / 2, 2))
squares = linalg.eigsh(stiffness, 4, sparse.diags_array(np.repeat(masses, 2)[free]).tocsc(), sigma=0)[0]
print("hertz", (np.sqrt(np.sort(squares)) / (2 * np.pi)).round(4))

# Each bar's force is a pull less a push.
plan = optimize.linprog(np.tile(lengths, 2), A_eq=sparse.hstack([stretch.T, -stretch.T]), b_eq=load.ravel()[free])
print(f"{7850 * plan.fun / STRENGTH:.2f} kg would do, of {7850 * AREA * lengths.sum():.2f}")
