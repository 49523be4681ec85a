"""Two sources of waves, and the pattern that they leave on a screen. Writes ripples.png."""
import matplotlib.pyplot as plt
import numpy as np

x, y = np.meshgrid(np.linspace(0, 12, 600), np.linspace(-4, 4, 400))
wave = sum(np.exp(8j * r) / np.sqrt(r + 0.3) for r in (np.hypot(x, y - 1.5), np.hypot(x, y + 1.5)))
brightness = np.abs(wave[:, -1]) ** 2
counts = np.random.default_rng(0).poisson(200 * brightness[::10])

figure, (tank, screen) = plt.subplots(1, 2, figsize=(9, 3.4), width_ratios=(3, 2), layout="tight")
image = tank.imshow(wave.real, extent=(0, 12, -4, 4), cmap="RdBu_r", vmin=-1.5, vmax=1.5, aspect="auto")
figure.colorbar(image, label="height")
tank.set(title="Two sources", xlabel="x", ylabel="y")
screen.plot(y[:, -1], 200 * brightness, label=r"$|\psi|^2$")
screen.errorbar(y[::10, -1], counts, np.sqrt(counts), fmt=".", label="counted")
screen.set(title="At x = 12", xlabel="y", ylim=(-5, 95))
screen.legend(ncols=2)
figure.savefig("ripples.png")
print(f"{counts.sum()} counted, at most {counts.max()} in one place")
