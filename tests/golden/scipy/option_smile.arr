# Finance: implied volatilities from prices, a smile through them, and the distribution that it implies.
import numpy as np
from scipy import integrate, interpolate, optimize, stats

SPOT, RATE, YEARS = 100.0, 0.03, 0.75


def call(strike, volatility):
    spread = volatility * np.sqrt(YEARS)
    d = (np.log(SPOT / strike) + RATE * YEARS) / spread + spread / 2
    return SPOT * stats.norm.cdf(d) - strike * np.exp(-RATE * YEARS) * stats.norm.cdf(d - spread)


def with_jumps(strike):
    counts = np.arange(30)
    return stats.poisson(0.6 * YEARS).pmf(counts) @ call(strike, np.sqrt(0.03 + 0.05 * counts / YEARS))


strikes = np.array([40, 60, 75, 90, 100, 110, 130, 160, 220.0])
prices = np.array([with_jumps(strike) for strike in strikes])
implied = np.array([optimize.brentq(lambda v: call(k, v) - price, 0.01, 2) for k, price in zip(strikes, prices)])
print(implied.round(6))
print(np.allclose(optimize.newton(lambda v: call(strikes, v) - prices, np.full(9, 0.4)), implied))
smile = interpolate.CubicSpline(np.log(strikes), implied, bc_type="natural")
print(f"calmest at {np.exp(smile.derivative().roots(extrapolate=False)[0]):.4f}")


def density(strike, step=0.05):
    around = strike + np.array([-step, 0, step])
    return np.exp(RATE * YEARS) * np.diff(call(around, smile(np.log(around))), 2)[0] / step**2


mass, _ = integrate.quad(density, 40, 220, points=strikes[1:-1], epsabs=1e-6)
below = lambda strike: integrate.quad(density, 40, strike, epsabs=1e-6)[0]
tail = optimize.root_scalar(lambda strike: below(strike) - 0.05, bracket=(50, 100), xtol=1e-6)
print(f"mass {mass:.5f}, one year in twenty ends below {tail.root:.2f}")
