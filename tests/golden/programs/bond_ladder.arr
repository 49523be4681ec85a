# Finance: coupon schedules from a TOML book, a yield curve as a polynomial, and each bond's yield from its roots.
import tomllib
from datetime import date
from pprint import pprint

import numpy as np
from numpy.polynomial import Polynomial

BOOK = tomllib.loads("""
valued = 2024-02-29

[curve]
years = [0.5, 1, 2, 5, 10]
rates = [5.3, 5.0, 4.6, 4.25, 4.3]

[[bond]]
isin = "US0001"
coupon = 2.5
matures = 2026-08-15

[[bond]]
isin = "DE0002"
coupon = 4.0
matures = 2029-02-15

[[bond]]
isin = "US0003"
coupon = 0
matures = 2025-05-15
""")


class Instrument:
    registry = {}

    def __init_subclass__(cls, kind, **options):
        super().__init_subclass__(**options)
        Instrument.registry[kind] = cls

    def __init__(self, **terms):
        self.terms = terms

    def __getattr__(self, name):
        try:
            return self.terms[name]
        except KeyError:
            raise AttributeError(name) from None


class Discounted:
    def price(self, curve):
        days, amounts = self.flows()
        years = (days - today) / np.timedelta64(365, "D")
        return float(amounts @ np.exp(-curve(years) / 100 * years))


class Zero(Discounted, Instrument, kind="zero"):
    def flows(self):
        return np.array([self.matures], dtype="datetime64[D]"), np.array([100.0])


class Fixed(Zero, kind="fixed"):
    def flows(self):
        last, _ = super().flows()
        months = np.arange(last[0].astype("datetime64[M]"), today.astype("datetime64[M]"), -6)[::-1]
        days = months.astype("datetime64[D]") + (self.matures.day - 1)
        return days, np.where(days == last, 100, 0) + self.coupon / 2


today = np.datetime64(BOOK["valued"])
curve = Polynomial.fit(BOOK["curve"]["years"], BOOK["curve"]["rates"], 2)
bonds = [Instrument.registry["fixed" if terms["coupon"] else "zero"](**terms) for terms in BOOK["bond"]]
print(curve.convert().coef.round(4), [cls.__name__ for cls in Fixed.__mro__])

report = {}
for bond in bonds:
    days, amounts = bond.flows()
    price = bond.price(curve)
    discount = max(root.real for root in np.poly1d([*amounts[::-1], -price]).roots if abs(root.imag) < 1e-9)
    report[bond.isin] = {"price": round(price, 3), "per period": f"{1 / discount - 1:.3%}", "next": days[0].item()}
pprint(report, width=70)

days, amounts = (np.concatenate(column) for column in zip(*(bond.flows() for bond in bonds)))
years, which = np.unique(days.astype("datetime64[Y]"), return_inverse=True)
for year, total in zip(years, np.bincount(which, amounts)):
    print(f"{year!s:>6} {total:8.2f}")
isins = np.array([bond.isin for bond in bonds])
print(isins[np.strings.startswith(isins, "US")], (days < date(2025, 1, 1)).sum(), f"{min(days).item():%d %B %Y}")
