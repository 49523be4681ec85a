# Chemical engineering: the steady states of a cooled tank, a controller for the unstable one, and a catalyst pellet.
import numpy as np
from scipy import integrate, linalg, optimize

np.set_printoptions(precision=4, suppress=True)


def tank(state, coolant=300.0):
    share, kelvin = state
    reaction = 7.2e10 * np.exp(-8750 / kelvin) * share
    return np.array([1 - share - reaction, 350 - kelvin + 209.2 * reaction + 2.092 * (coolant - kelvin)])


states = [optimize.fsolve(tank, guess, xtol=1e-12) for guess in ([0.9, 320], [0.5, 350], [0.2, 370])]
for state in states:
    print(state, "stable" if linalg.eigvals(optimize.approx_fprime(state, tank, 1e-6)).real.max() < 0 else "unstable")

a, b = optimize.approx_fprime(states[1], tank, [1e-7, 1e-5]), np.array([[0], [2.092]])
gain = (b.T @ linalg.solve_continuous_are(a, b, np.diag([100, 1.0]), np.eye(1)))[0]
print("gain", gain.round(2))
steered = lambda state, t: tank(state, np.clip(300 - gain @ (state - states[1]), 270, 330))
print(integrate.odeint(steered, states[0], [0, 1, 2, 8]).round(3))

peak = lambda t, state: tank(state, 305)[1]
peak.direction = -1
warmer = lambda t, state: tank(state, 305)
run = integrate.solve_ivp(warmer, (0, 20), states[1], "BDF", events=peak, rtol=1e-8, atol=1e-10)
print(f"left alone it flares to {run.y_events[0][-1, 1]:.1f} K every {np.diff(run.t_events[0])[-1]:.3f} minutes")

depth = np.linspace(0, 1, 11)
guess = np.array([np.ones(11), np.zeros(11)])
for thiele in 0.5, 3, 15:
    pellet = integrate.solve_bvp(
        lambda x, c: np.array([c[1], thiele**2 * c[0] ** 2]), lambda inner, outer: np.array([inner[1], outer[0] - 1]),
        depth, guess, tol=1e-6, max_nodes=5000,
    )
    guess = pellet.sol(depth)
    print(f"Thiele {thiele}: effectiveness {pellet.y[1, -1] / thiele**2:.5f}")
