"""Find a planet in a star's radial velocities, and measure the star in an image."""
import numpy as np


def eccentric_anomaly(mean, e, tolerance=1e-12):
    """Solve Kepler's equation by Newton's method, only where it has not converged."""
    anomaly = np.array(mean, copy=True, ndmin=1)
    active = np.ones(anomaly.shape, bool)
    while active.any():
        a = anomaly[active]
        step = (a - e * np.sin(a) - mean[active]) / (1 - e * np.cos(a))
        anomaly[active] -= step
        active[active] = np.abs(step) > tolerance
    return anomaly


def velocity(t, period, k, e, omega):
    half = eccentric_anomaly(np.mod(t / period, 1) * 2 * np.pi, e) / 2
    true = 2 * np.arctan2(np.sqrt(1 + e) * np.sin(half), np.sqrt(1 - e) * np.cos(half))
    return k * (np.cos(true + omega) + e * np.cos(omega))


def periodogram(t, y, periods):
    phase = 2 * np.pi * t / periods[:, None]
    design = np.dstack([np.sin(phase), np.cos(phase), np.ones_like(phase)])
    fit = np.linalg.solve(design.mT @ design, design.mT @ y[:, None])
    return 1 - np.var(y - (design @ fit)[..., 0], axis=1) / y.var()


rng = np.random.default_rng(51)
t = np.cumsum(rng.exponential(2.0, 120))
rv = velocity(t, period=17.3, k=55, e=0.2, omega=1.0) + 4 * rng.standard_normal(t.size)
with open("rv.txt", "w") as f:
    print("# day, velocity", file=f)
    for i, (day, v) in enumerate(zip(t, rv)):
        f.write(f"{day:.4f},{'' if i % 17 == 5 else format(v, '.2f')}\n")
table = np.genfromtxt("rv.txt", delimiter=",")
t, rv = table[~np.isnan(table).any(axis=1)].T
periods = np.geomspace(3, 60, 700)
power = periodogram(t, rv, periods)
best = periods[np.nanargmax(power)]
print(f"{t.size} nights, period {best:.3f} d, power {power.max():.3f}")
which = np.digitize(t / best % 1, np.linspace(0, 1, 7)[1:-1])
print([np.median(rv[which == b]).round(1) for b in np.unique(which)])

yy, xx = np.meshgrid(*[np.arange(80)] * 2, indexing="ij", sparse=True)
frames = 900 * np.exp(-((xx - 41.3) ** 2 + (yy - 37.8) ** 2) / 12) + rng.normal(100, 5, (5, 80, 80))
frames.reshape(-1)[rng.integers(frames.size, size=30)] += 5000
frames[np.abs(frames - np.median(frames, axis=0)) > 40] = np.nan
image = np.nanmean(frames, axis=0)
image -= np.nanpercentile(frames, 50)
star = image * (image > 20)
print("rejected", np.isnan(frames).sum(axis=(1, 2)))
print("centre", [f"{np.average(np.arange(80), weights=star.sum(axis=a)):.2f}" for a in (0, 1)])
