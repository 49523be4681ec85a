"""Finds a planet in a star's noisy light: cleans the record, spots the dips, folds them, and fits their shape."""
import numpy as np
from scipy import ndimage, optimize, signal, special, stats

rng = np.random.default_rng(4)
days = np.arange(0, 27, 1 / 144)


def dip(hours, depth, length, edge):
    return -depth * special.expit((length / 2 - abs(hours)) / edge)


def folded(period, first):
    """The hours from the nearest transit."""
    return 24 * ((days - first + period / 2) % period - period / 2)


spots = 4e-3 * np.sin(2 * np.pi * days / 6.3) + 1e-3 * np.sin(2 * np.pi * days / 3.15 + 1)
light = 1 + spots + dip(folded(3.52, 1.3), 2.4e-3, 3, 0.15) + rng.normal(0, 5e-4, len(days))
light[rng.integers(len(days), size=12)] += 0.02

# A running median takes out the flares, and a filter with no delay follows the star's spots.
smooth = ndimage.median_filter(light, 5)
is_flare = light - smooth > 6 * stats.median_abs_deviation(np.diff(light), scale="normal")
light = np.where(is_flare, smooth, light)
slow = signal.butter(3, 0.7, fs=144, output="sos")
trend = signal.sosfiltfilt(slow, light, padlen=400)
turns, power = signal.periodogram(trend, 144, "hann", nfft=1 << 15)
print(f"{is_flare.sum()} flares; the star turns in {1 / turns[power.argmax()]:.2f} days")

dips, _ = signal.find_peaks(-ndimage.gaussian_filter1d(light - trend, 5), height=1e-3, distance=144)
line = stats.linregress(np.arange(len(dips)), days[dips])
print(f"{len(dips)} transits, every {line.slope:.4f} ± {line.stderr:.4f} days")

# The dips pull the trend down, so it is found again without them.
hours = folded(line.slope, line.intercept)
is_out = abs(hours) > 2.5
trend = signal.sosfiltfilt(slow, np.interp(days, days[is_out], light[is_out]), padlen=400)
shape, covariance = optimize.curve_fit(dip, hours, light / trend - 1, [1e-3, 2, 0.3])
(depth, length, _), errors = shape, np.sqrt(np.diag(covariance))
print(f"depth {1e6 * depth:.0f} ± {1e6 * errors[0]:.0f} ppm, for {length:.2f} ± {errors[1]:.2f} hours")
print(f"the planet has {109.1 * np.sqrt(depth):.2f} times the Earth's radius, if the star is like the Sun")
rest = light / trend - 1 - dip(hours, *shape)
print(f"what is left is noise of {1e6 * rest.std():.0f} ppm, normal with p = {stats.normaltest(rest).pvalue:.2f}")
