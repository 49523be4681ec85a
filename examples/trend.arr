"""Fits a trend and a yearly cycle to monthly readings, and bootstraps how sure the fit is."""
import numpy as np

rng = np.random.default_rng(7)
years = np.arange(240) / 12
readings = 370 + 2.1 * years + 3 * np.sin(2 * np.pi * years + 0.4) + rng.normal(0, 0.8, years.size)

terms = {
    "level": np.ones_like(years),
    "rise a year": years,
    "sine": np.sin(2 * np.pi * years),
    "cosine": np.cos(2 * np.pi * years),
}
design = np.column_stack(list(terms.values()))
fit, *_ = np.linalg.lstsq(design, readings)
residuals = readings - design @ fit

# One matrix product refits all 2,000 resampled series at once.
resampled = design @ fit + rng.choice(residuals, size=(2000, years.size))
refits = resampled @ np.linalg.pinv(design).T
low, high = np.percentile(refits, [2.5, 97.5], axis=0)

print(f"{'term':<12}{'fit':>9}   95% interval")
for name, *numbers in zip(terms, fit, low, high):
    print("{:<12}{:9.3f}   {:.3f} to {:.3f}".format(name, *numbers))
print(f"the cycle swings by {np.hypot(*fit[2:]):.2f}, and the noise by {residuals.std(ddof=len(fit)):.2f}")
