"""Draws the Mandelbrot set, and estimates its area. Masks keep the work to the points still in play."""
import numpy as np


def escape_times(c, limit):
    """For each point, the steps until z -> z**2 + c leaves the circle of radius 2, up to the limit."""
    z, steps = np.zeros_like(c), np.zeros(c.shape, dtype=int)
    for _ in range(limit):
        inside = np.abs(z) <= 2
        z[inside] = z[inside] ** 2 + c[inside]
        steps += inside
    return steps


def plane(columns, rows):
    return np.linspace(-2.1, 0.7, columns) + 1j * np.linspace(-1.2, 1.2, rows)[:, None]


shades = " .:-=+*#%@"
steps = escape_times(plane(72, 25), limit=45)
for row in steps * (len(shades) - 1) // steps.max():
    print("".join(shades[shade] for shade in row).rstrip())

never_left = escape_times(plane(280, 240), limit=100) == 100
print(f"area: about {never_left.mean() * 2.8 * 2.4:.2f}")
