"""Balance a reaction, find Hückel orbitals, fit a rate law and relax an argon cluster."""
from collections import defaultdict
from enum import Enum

import numpy as np


class Topology(Enum):
    CHAIN = "chain"
    RING = "ring"


def atoms(formula):
    counts = defaultdict(int)
    for part in formula.split():
        symbol = part.rstrip("0123456789")
        counts[symbol] += int(part.removeprefix(symbol) or 1)
    return counts


def huckel(n, topology):
    h = -np.eye(n, k=1)
    if topology is Topology.RING:
        h[0, -1] = -1
    energies, orbitals = np.linalg.eigh(h, UPLO="U")
    filled = orbitals[:, : n // 2]
    return energies, (2 * filled @ filled.T).diagonal(1)


species = ["C3 H8", "O2", "C O2", "H2 O"]
elements = sorted({e for s in species for e in atoms(s)})
matrix = np.array([[atoms(s)[e] for s in species] for e in elements])
null = np.linalg.svd(matrix)[2][-1]
print(*(f"{c:+d} {s.replace(' ', '')}" for c, s in zip(np.rint(null / null[0]).astype(int), species)))
for topology in Topology:
    energies, orders = huckel(6, topology)
    print(topology, np.around(energies, 3), orders.round(3))

np.random.seed(0)
kelvin = np.arange(300.0, 400, 10)
rate = 1e9 * np.exp(-52_000 / 8.314 / kelvin + np.random.normal(0, 0.03, kelvin.shape))
fit, residual, rank, _ = np.linalg.lstsq(np.vander(-1000 / 8.314 / kelvin, 2), np.log(rate), rcond=None)
print(f"Ea = {fit[0]:.2f} kJ/mol, A = {np.exp(fit[1]):.2e}", residual.round(5), rank)

positions = np.mgrid[:2, :2, :3].reshape(3, -1).T * 1.12 + 0.01 * np.random.randn(12, 3)
for step in range(201):
    delta = positions[:, None, :] - positions[None, :, :]
    r2 = np.einsum("ijk,ijk->ij", delta, delta)
    r2.flat[:: len(r2) + 1] = np.inf
    r6 = r2**-3
    positions += 1e-3 * np.sum((24 * (2 * r6**2 - r6) / r2)[..., None] * delta, axis=1)
    if not step % 50:
        print(f"{step:03d} {2 * (r6**2 - r6).sum():10.4f}")
