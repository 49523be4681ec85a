# Under errstate(…="raise"), each kind of floating-point error is found, in short, long, fused and compiled work alike.
import numpy as np

x = np.array([0.0, 1.0, 800.0])
long = np.append(np.ones(100_000), 0)


def grow(factor):
    total = np.float64(1)
    for _ in range(5000):
        total = total * factor
    return total


def in_place():
    y = x.copy()
    y /= x


grow(1.0)
trials = {
    "1 / x": lambda: 1 / x,
    "x /= x": in_place,
    "exp": lambda: np.exp(x),
    "exp of -x": lambda: np.exp(-x),
    "exp in float32": lambda: np.exp(np.float32(100)),
    "log": lambda: np.log(x - 1),
    "log of a number": lambda: np.log(0),
    "power": lambda: x**-1.0,
    "square": lambda: (x * 1e200) ** 2,
    "remainder": lambda: x % 0,
    "integers": lambda: np.arange(2) % 0,
    "integer scalars": lambda: np.int8(100) * np.int8(2),
    "integer arrays": lambda: np.full(2, 100, np.int8) * 2,
    "fused": lambda: (1 / (1 / long + 1)).sum(),
    "masked": lambda: np.log(long, out=np.zeros_like(long), where=long > 0),
    "sum": lambda: np.full(3, 1e308).sum(),
    "opposite infinities": lambda: np.array([np.inf, -np.inf]).sum(),
    "one row of several": lambda: np.array([[np.inf, -np.inf], [np.nan, 1]]).sum(axis=1),
    "running product": lambda: np.full(3, 1e-200).cumprod(),
    "matrix product": lambda: np.full((2, 2), 1e200) @ np.full(2, 1e200),
    "cast": lambda: np.array([np.nan, 1]).astype(int),
    "cast of too much": lambda: np.array([1e30]).astype(int),
    "narrowing to nothing": lambda: np.array([1e-300]).astype(np.float32),
    "narrowing": lambda: np.array([1e300]).astype(np.float32),
    "NaN passes": lambda: np.sqrt(np.array([np.nan, np.inf]) * 2),
    "growing loop": lambda: grow(2.0),
    "shrinking loop": lambda: grow(0.3),
    "library": lambda: (np.isclose(np.inf, [np.inf]), np.sinc(x), np.finfo("f4"), np.nanmean([1, np.nan])),
    "only gaps": lambda: (np.nanstd([[np.nan], [1]], axis=1), np.timedelta64("NaT") / np.timedelta64(1, "s")),
    "singular": lambda: (np.linalg.cond(np.zeros((2, 2))), np.testing.assert_almost_equal([np.inf], [np.inf])),
}
for name, trial in trials.items():
    raised = []
    for kind in "divide", "over", "under", "invalid":
        try:
            with np.errstate(all="ignore", **{kind: "raise"}):
                trial()
        except FloatingPointError:
            raised.append(kind)
    print(f"{name}:", *raised)
print(np.geterr())

levels = np.ones(30_000)
try:
    for i in range(len(levels)):
        if i % 1000 == 0:
            np.seterr(divide="raise" if i >= 20_000 else "ignore")
        levels[i] = levels[i] / (i - 20_500)
except FloatingPointError:
    print("stopped at", i)


def set_mode(turn):
    np.seterr(over="raise" if turn == 25_000 else "ignore")


def first_overflow():
    total = np.float64(1e308)
    for turn in range(30_000):
        set_mode(turn)
        try:
            total * 10
        except FloatingPointError:
            return turn


print(first_overflow())
