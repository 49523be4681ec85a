"""The probabilities that the statistics of Kolmogorov and Smirnov reach a distance."""
import math

import numpy as np
from scipy.stats import binom, poisson


def one_sided_tail(n, distance):
    """Birnbaum and Tingey (1951)."""
    if distance <= 0:
        return 1.0
    counts = np.arange(math.floor(n * (1 - distance)) + 1)
    shares = np.minimum(distance + counts / n, 1)
    return distance * np.sum(binom.pmf(counts, n, shares) / shares)


def limiting_tail(z):
    """Kolmogorov's series, or below 1 its transform by Jacobi's identity."""
    k = np.arange(1, 8)
    if z >= 1:
        return 2 * np.sum((-1.0) ** (k - 1) * np.exp(-2 * (k * z) ** 2))
    return 1 - (2 * np.pi) ** 0.5 / z * np.sum(np.exp(-(((k - 0.5) * np.pi / z) ** 2) / 2)) if z > 0 else 1.0


def two_sided_tail(n, distance):
    """With the choice of methods of Simard and L'Ecuyer (2011)."""
    if n * distance <= 0.5 or n < 1:
        return 1.0 if n >= 1 else np.nan
    if distance >= 0.5 or n * distance**2 > (4 if n <= 140 else 2.2):
        return 2 * one_sided_tail(n, distance)
    is_exact = n <= 140 or (n <= 100_000 and n * distance**1.5 <= 1.4)
    return 1 - (_by_matrix if is_exact else _by_expansion)(n, distance)


def _by_matrix(n, distance):
    """Durbin's formula, as Marsaglia, Tsang and Wang (2003) give it."""
    k = math.ceil(n * distance)
    size, gap = 2 * k - 1, k - n * distance
    steps = np.arange(1, size + 1)[:, None] - np.arange(size)
    matrix = 1.0 * (steps >= 0)
    matrix[:, 0] -= gap ** steps[:, 0]
    matrix[-1] -= gap ** steps[-1]
    matrix[-1, 0] += max(2 * gap - 1, 0) ** size
    # With this factor of 1 / e the entries are probabilities, so that the power does not overflow.
    matrix *= np.cumprod(np.append(1 / np.e, 1 / steps[:, 0]))[np.maximum(steps, 0)]
    return np.linalg.matrix_power(matrix, n)[k - 1, k - 1] / poisson.pmf(n, n)


def _by_expansion(n, distance):
    """Pelz and Good (1976)."""
    z = distance * n**0.5
    zz, half, whole = z * z, (np.pi * np.arange(0.5, 16)) ** 2, (np.pi * np.arange(1, 17)) ** 2
    over_halves = lambda terms: np.sum(terms * np.exp(-half / (2 * zz)))
    over_wholes = lambda terms: np.sum(terms * whole * np.exp(-whole / (2 * zz)))
    second = np.polyval([1 - 2 * zz, zz * zz * (2 - 5 / zz), zz * zz * (6 * zz + 2)], half)
    third = np.polyval([5 - 30 * zz, zz * (212 * zz - 60), zz * zz * (135 - 96 * zz), -(zz**3) * (30 + 90 * zz)], half)
    terms = [
        over_halves(1) / z,
        over_halves(half - zz) / (6 * z**4),
        over_halves(second) / (72 * z**7) - over_wholes(1) / (36 * z**3),
        over_halves(third) / (6480 * z**10) + over_wholes(3 * zz - whole) / (216 * z**6),
    ]
    return (2 * np.pi) ** 0.5 * np.polyval(terms[::-1], n**-0.5)


def two_sample_tail(m, n, reach, is_two_sided):
    """The share of the paths to `(m, n)` on which `i * n - j * m`, or its size, gets to the positive `reach`."""
    if m == n:
        # By reflection (Gnedenko and Korolyuk, 1951).
        steps = reach // n
        shares = np.cumprod((n - np.arange(n)) / (n + 1 + np.arange(n)))[steps - 1 :: steps]
        return 2 * (shares[::2].sum() - shares[1::2].sum()) if is_two_sided else shares[0]
    # Viehmann's recurrence (2021), for the share among the paths to each point. Outside the band it is 1.
    shares, first = np.ones(n + 2), 0
    for i in range(m + 1):
        left, first = first, max((i * n - reach) // m + 1, 0)
        last = min((i * n + reach - 1) // m, n) if is_two_sided else n
        shares[left + 1 : first + 1] = 1
        for j in range(first, last + 1):
            shares[j + 1] = (i * shares[j + 1] + j * shares[j]) / max(i + j, 1)
    return shares[n + 1]
