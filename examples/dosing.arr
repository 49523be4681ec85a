"""Fits how a drug moves through the body, then finds a dose, by differentiating through the solvers."""
import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq, least_squares
from scipy.stats import t as student

HOURS = np.array([0.5, 1, 2, 3, 4, 6, 8, 12, 18, 24])
NAMES = ["absorption /h", "volume L", "capacity mg/h"]


def course(drug, dose, **options):
    """The gut empties into the blood, which a liver of limited capacity clears."""
    absorption, volume, capacity = drug

    def rates(t, state):
        gut, level = state
        return [-absorption * gut, (absorption * gut - capacity * level / (4 + level)) / volume]

    return solve_ivp(rates, (0, 24), [dose, 0], "DOP853", rtol=1e-10, atol=1e-10, **options)


def levels(drug):
    return course(drug, 400, t_eval=HOURS).y[1]


def misfit(drug):
    return np.log(levels(drug) / measured)


measured = levels([1.1, 35, 28]) * np.exp(np.random.default_rng(3).normal(0, 0.04, len(HOURS)))

# `jacobian` goes through every step of the integration.
fit = least_squares(misfit, [2, 50, 20], jacobian(misfit), bounds=(0, np.inf))
freedom = len(HOURS) - len(fit.x)
covariance = 2 * fit.cost / freedom * np.linalg.inv(fit.jac.T @ fit.jac)
reach = student.ppf(0.975, freedom)
for name, value, error in zip(NAMES, fit.x, np.sqrt(np.diag(covariance))):
    print(f"{name:<15}{value:6.2f} ± {reach * error:.2f}")


def hours_above(drug, dose, effective=5):
    rise, fall = course(drug, dose, events=lambda t, state: state[1] - effective).t_events[0]
    return fall - rise


def dose_for_half_a_day(drug):
    return brentq(lambda dose: hours_above(drug, dose) - 12, 300, 550, xtol=1e-9)


# This one goes through a root of a function of two events of an integration.
slopes = jacobian(dose_for_half_a_day)(fit.x)
doubt = reach * np.sqrt(slopes @ covariance @ slopes)
print(f"12 hours above 5 mg/L take {dose_for_half_a_day(fit.x):.0f} ± {doubt:.0f} mg")
for name, share in zip(NAMES, slopes * fit.x / 100):
    print(f"1% more {name.split()[0]} adds {share:5.2f} mg")
