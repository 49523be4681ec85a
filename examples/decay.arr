"""Fits a damped oscillator to noisy readings, with error bars, by differentiating the loop that simulates it."""
import numpy as np

STEP, COUNT = 0.15, 32


def simulate(parameters):
    stiffness, damping, start = parameters
    state, positions = np.array([start, 0.0]), np.zeros(COUNT)
    for i in range(COUNT):
        positions[i] = state[0]
        state[1] -= STEP * (stiffness * state[0] + damping * state[1])
        state[0] += STEP * state[1]
    return positions


truth = np.array([4.0, 0.5, 1.2])
readings = simulate(truth) + np.random.default_rng(1).normal(0, 0.03, COUNT)


def misfit(parameters):
    return np.sum((simulate(parameters) - readings) ** 2)


# Gauss-Newton: each turn solves the linear problem that the Jacobian poses.
fit = np.array([3.5, 0.8, 1.0])
for turn in range(4):
    fit += np.linalg.lstsq(jacobian(simulate)(fit), readings - simulate(fit))[0]
    print(f"turn {turn}: misfit {misfit(fit):.4f}")

# The same Jacobian turns the noise in the readings into error bars.
slopes = jacobian(simulate)(fit)
covariance = misfit(fit) / (COUNT - len(fit)) * np.linalg.inv(slopes.T @ slopes)
for name, value, error, true in zip(["stiffness", "damping", "start"], fit, np.sqrt(np.diag(covariance)), truth):
    print(f"{name:<10}{value:.3f} ± {error:.3f}   (truly {true})")

# How far the last position is in doubt: from its slopes, and from a simulation for each of many plausible fits.
draws = fit + np.random.default_rng(2).normal(size=(2000, 3)) @ np.linalg.cholesky(covariance).T
linear, sampled = np.sqrt(slopes[-1] @ covariance @ slopes[-1]), vmap(simulate)(draws)[:, -1].std()
print(f"last position {simulate(fit)[-1]:.3f} ± {linear:.4f}, or ± {sampled:.4f} from {len(draws)} simulations")
