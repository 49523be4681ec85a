"""A cart and pole: discretisation, an LQR gain, and a Kalman filter in the loop."""
import numpy as np
import numpy.linalg as la
from scipy import linalg


class Plant:
    __slots__ = ("a", "b")

    def __init__(self, a, b):
        self.a, self.b = np.asarray(a, float), np.atleast_2d(b).T

    def sampled(self, dt):
        n = len(self.a)
        both = linalg.expm(np.block([[self.a, self.b], [np.zeros((1, n + 1))]]) * dt)
        return type(self)(both[:n, :n], both[:n, n])

    def controllable(self):
        powers = [la.matrix_power(self.a, k) @ self.b for k in range(len(self.a))]
        return la.matrix_rank(np.hstack(powers)) == len(self.a)


def riccati(a, b, q, r, *, limit=2000):
    p = q
    for _ in range(limit):
        gain = linalg.solve(r + b.T @ p @ b, b.T @ p @ a, assume_a="pos")
        if np.allclose(p, p := q + la.multi_dot([a.T, p, a - b @ gain]), rtol=1e-9):
            return gain
    raise la.LinAlgError("no convergence")


np.set_printoptions(precision=3, suppress=True, sign=" ", floatmode="fixed")
plant = Plant([[0, 1, 0, 0], [0, -0.1, -1, 0], [0, 0, 0, 1], [0, 0.2, 21, 0]], [0, 1, 0, -2])
print("controllable:", plant.controllable())
print("poles", np.sort(np.roots(np.poly(plant.a)).real).round(3) + 0.0)
d = plant.sampled(0.05)
gain = riccati(d.a, d.b, linalg.block_diag(np.eye(2), np.diag([10, 1])), np.eye(1))
print("gain", gain.squeeze())
print("closed loop", np.sort_complex(la.eigvals(d.a - d.b @ gain).round(6)))

random = np.random.RandomState(3)
c = np.eye(4)[::2]
x, estimate, p = np.array([0.5, 0, 0.1, 0]), np.zeros(4), np.identity(4)
log = np.empty((120, 5))
for row in log:
    u = (-gain @ estimate).clip(min=-10, max=10)
    x = d.a @ x + d.b @ u
    estimate = d.a.dot(estimate) + d.b.dot(u)
    p = d.a @ p @ d.a.T + 1e-6 * np.eye(4)
    k = linalg.cho_solve(linalg.cho_factor(c @ p @ c.T + 1e-4 * np.eye(2)), c @ p).T
    estimate += k @ (c @ (x - estimate) + 0.01 * random.randn(2))
    p -= k @ c @ p
    p = (p + p.T) / 2
    row[:] = *x, u.item()
print(log[::20])
print(f"effort {np.trapezoid(log[:, -1] ** 2, dx=0.05):.3f}")
