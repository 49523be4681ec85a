"""An age-structured SEIR epidemic, with its reproduction number and a school closure."""
import numpy as np
from dataclasses import dataclass, field, replace

GROUPS = ("children", "adults", "seniors")


@dataclass(frozen=True)
class Model:
    beta: float = 0.035
    latent: float = 3.0
    infectious: float = 5.0
    contacts: np.ndarray = field(
        default_factory=lambda: np.array([[11, 5, 1], [2, 8, 1.5], [0.7, 3, 3]]), repr=False
    )

    @property
    def r0(self):
        return np.abs(np.linalg.eigvals(self.beta * self.infectious * self.contacts)).max()

    def rates(self, state):
        s, e, i, _ = state
        force = self.beta * self.contacts @ (i / state.sum(axis=0))
        flows = np.stack([force * s, e / self.latent, i / self.infectious])
        return -np.diff(flows, axis=0, prepend=0, append=0)


def integrate(f, y, days, dt=0.5):
    for _ in range(int(days / dt)):
        k1 = f(y)
        k2 = f(y + dt / 2 * k1)
        k3 = f(y + dt / 2 * k2)
        k4 = f(y + dt * k3)
        y = y + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        yield y


population = np.array([2e5, 6e5, 2e5])
start = np.zeros((4, 3))
start[2, 1] = 20
start[0] = population - start[1:].sum(0)
base = Model()
closed = base.contacts.copy()
closed[np.ix_([0], [0, 1])] *= [0.3, 0.9]

for name, model in {"baseline": base, "schools closed": replace(base, contacts=closed)}.items():
    path = np.array(list(integrate(model.rates, start, 240)))
    sick = path[:, 2].sum(axis=-1)
    print(f"{name:-^40}\n{model}  R0={model.r0:.3f}")
    print(f"peak of {sick.max():,.0f} on day {sick.argmax() / 2}")
    for group, rate in zip(GROUPS, path[-1, 3] / population, strict=True):
        print(f"  {group:<10}{rate:7.1%}")
    slope, _ = np.polyfit(np.arange(40, 80) / 2, np.log(sick[40:80]), 1)
    print("doubling time", round(np.log(2) / slope, 2))
    np.testing.assert_allclose(path.sum(axis=1), np.broadcast_to(population, (480, 3)))
np.savetxt("weekly.csv", path[::14, 2], fmt="%.1f", delimiter=",", header=",".join(GROUPS), comments="")
print(np.loadtxt("weekly.csv", delimiter=",", skiprows=1, usecols=(0, -1), max_rows=4, unpack=True))
