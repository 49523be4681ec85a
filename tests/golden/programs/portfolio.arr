"""Portfolio risk from simulated returns, and a Monte Carlo option price."""
import json
import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import erf


class Risk(NamedTuple):
    var: float
    shortfall: float
    drawdown: float


def risk(returns, level=0.05):
    cut = np.quantile(returns, level, method="lower")
    wealth = np.cumprod(1 + returns)
    fall = 1 - wealth / np.maximum.accumulate(wealth)
    return Risk(*(round(float(v), 5) for v in (-cut, -returns.mean(where=returns <= cut), fall.max())))


def black_scholes(s, k, r, vol, t):
    d1 = (np.log(s / k) + (r + vol**2 / 2) * t) / (vol * math.sqrt(t))
    cdf = lambda x: 0.5 * (1 + erf(x / 2**0.5))
    return s * cdf(d1) - k * np.exp(-r * t) * cdf(d1 - vol * math.sqrt(t))


np.set_printoptions(precision=4, suppress=True)
rng = np.random.default_rng(2024)
vol = np.array([0.010, 0.015, 0.007, 0.02, 0.012])
corr = 0.5 ** np.abs(np.subtract.outer(range(5), range(5)))
returns = rng.standard_normal((1500, 5)) @ np.linalg.cholesky(corr * np.outer(vol, vol)).T + 3e-4
cov = np.cov(returns, rowvar=False, aweights=0.999 ** np.arange(1500)[::-1])
weights = np.linalg.solve(cov, np.ones(5))
weights /= weights.sum()
print("minimum variance:", weights)
print(np.corrcoef(returns.T)[np.triu_indices(5, k=1)])
daily = np.einsum("ti,i->t", returns, weights)
report = {"optimal": risk(daily)._asdict(), "equal": risk(returns.mean(1))._asdict()}
with open("risk.json", "w") as f:
    json.dump(report, f, indent=2, sort_keys=True)
print(open("risk.json").read())
rolling = sliding_window_view(returns, 60, axis=0).std(axis=-1, ddof=1) * np.sqrt(252)
print(rolling.shape, np.percentile(rolling, [5, 50, 95], axis=0), sep="\n")

z = rng.normal(size=40_000)
final = 100 * np.exp(0.03 - 0.02 + 0.2 * np.r_[z, -z])
strikes = np.linspace(90, 110, 3)
payoff = np.clip(final - strikes[:, None], 0, None) * np.exp(-0.03)
for k, mc, exact in zip(strikes, payoff.mean(axis=1), black_scholes(100, strikes, 0.03, 0.2, 1)):
    print("K=%5.1f  simulated %7.4f  exact %7.4f  (%+.1e)" % (k, mc, exact, mc - exact))
