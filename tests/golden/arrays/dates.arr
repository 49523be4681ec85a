# Dates and spans: units, NaT, the calendar's far ends, and Python's own classes.
import datetime as dt
import numpy as np

Date, Span = np.datetime64, np.timedelta64


def outcome(action):
    try:
        return action()
    except Exception as error:
        return next(kind.__name__ for kind in (TypeError, ValueError) if isinstance(error, kind))


for unit in "Y M W D h m s ms us ns".split():
    moment = Date("1969-12-31T23:59:58.123456789").astype(f"M8[{unit}]")
    print(repr(moment), moment.astype(int), repr(moment.item()), Span(-3, unit), repr(Span(-3, unit).item()))
print(Date("-4713-11-24") + 2440588, Date("12000-02-28") + 1, Date(10**15, "D"), Date("10000-01-01").item())

days = np.array(["2024-01-31", "NaT", "1999-12-31", "2024-01-31"], "M8[D]")
spans = np.array([90, "NaT", -7, 0], "m8[m]")
print(repr(days + spans), repr(days - days[2]), repr(spans * 1.5), spans / 4, spans // 4, -spans, sep="\n")
print(spans / Span(1, "h"), spans[[0, 2]] // Span(4, "m"), spans % Span(4, "m"), divmod(Span(7, "h"), Span(2, "h")))
print(days == days, days != days, days <= days[0], days > Date("2000"), spans > 0, days == "2024-01-31", days == 3)
print(np.sort(days), days.argsort(kind="stable"), days.argmax(), days.argmin(), np.unique(days, return_counts=True))
print(days.max(), days.min(), np.nanmax(days), np.nanmin(days), np.maximum(days, days[2]), np.fmin(days, days[0]))
print(spans.sum(), spans[2:].sum(), spans[[0, 2, 3]].mean(), np.median(spans), np.nanmedian(spans), spans[::-1].cumsum())
print(np.searchsorted(np.sort(days), [Date("2024-01-31T00:01"), Date("NaT")]), np.maximum.accumulate(days[[2, 0, 2]]))
print(np.ediff1d(days), np.gradient(days[[2, 0, 3]]), np.percentile(spans[[0, 2, 3]], 75), np.isfinite(days))

print(np.arange(Date("2024-01"), Date("2025"), Span(5, "M")), np.arange(Date("2024-02-28"), 3), np.arange(2, dtype="m8[s]"))
print(np.arange(dt.date(2024, 1, 3), dt.date(2024, 1, 1), -1), np.full(1, "2024-05", "M8[D]"), np.zeros(1, "M8[h]"))
edited = days.copy()
edited[0], edited[1], edited[2:] = dt.datetime(2020, 1, 1, 5), "2021", None
edited += Span(1, "W")
totals = np.zeros(2, "m8[s]")
np.add.at(totals, [0, 0], Span(1, "m"))
print(edited, totals, days.astype(str), spans.astype(str), np.array([1.5, np.nan]).astype("m8[s]"), sep="\n")

print(days[0] + dt.timedelta(days=1), dt.date(2024, 2, 1) - days[0], days[[0, 2]] > dt.date(2020, 1, 1))
print(Span(1, "h") == dt.timedelta(hours=1), Date(dt.datetime(2024, 1, 1, 5, 6, 7, 8)), Span(dt.timedelta(1), "h"))
print({Date("2024"): "found"}[Date("2024-01-01T00:00")], len({Span(60, "m"), Span(1, "h"), Span(1, "m")}))
print(Date("2024-01-15T06") in {dt.datetime(2024, 1, 15, 6)}, Span(7, "h") in {dt.timedelta(hours=7)}, days == None)
print(f"{days[0]:>12}|{spans[0]:<12}|{days[1]!r}", sum([Span(1, "h"), Span(30, "m")]), int(Span(5, "ns")))

for action in [
    lambda: days + days,
    lambda: days + 0.5,
    lambda: days.sum(),
    lambda: days + Span(1, "Y"),
    lambda: Span(1, "M") < Span(30, "D"),
    lambda: spans * spans,
    lambda: spans % 2,
    lambda: spans.std(),
    lambda: np.sqrt(spans),
    lambda: days < "2024",
    lambda: np.interp(days, days, [1, 2, 3, 4]),
    lambda: np.linspace(days[0], days[2]),
    lambda: np.concatenate([days, [1]]),
    lambda: np.searchsorted(days, spans),
    lambda: float(spans[0]),
    lambda: [1, 2][Span(1, "s")],
    lambda: np.array(["2024-13"], "M8[M]"),
]:
    print(outcome(action), end=" ")
print()
