# Samples for the statistics, and what their calls share.
import numpy as np

SAMPLE_A, SAMPLE_B, SAMPLE_C = v40[:12], v40[12:21] + 1, v40[21:] / 2
SAMPLE_TIED = k12 + 1
SAMPLE_GAPS = np.where(np.arange(12) % 5 == 1, np.nan, SAMPLE_A)
SAMPLE_TABLE = v40.reshape(10, 4)
ALTERNATIVES = "two-sided", "less", "greater"


def normal_sample(size, seed=3):
    return np.random.default_rng(seed).normal(size=size)


def each_alone(values):
    """Scalars, so that a tiny one is held to its own digits."""
    return tuple(np.ravel(values))


def fields_of(result, names):
    return [getattr(result, name) for name in names.split()]


def answers_of(model, points):
    """Everything that a frozen distribution says without chance."""
    density = "pdf logpdf" if hasattr(model.dist, "pdf") else "pmf logpmf"
    at_points = [method(points) for method in fields_of(model, f"{density} cdf sf logcdf logsf")]
    quantiles = [method([0, 0.01, 0.4, 0.93, 1, 2]) for method in (model.ppf, model.isf)]
    wholes = [method() for method in fields_of(model, "mean median var std support entropy")]
    return at_points, quantiles, wholes, model.interval(0.8), np.array(model.stats("mvsk")), model.moment(2)
