import numpy as np
from numpy.polynomial import Chebyshev, Legendre, Polynomial


def attempt(action):
    try:
        return action()
    except (TypeError, ValueError, ZeroDivisionError) as error:
        return type(error).__name__


def rounded(series):
    return type(series).__name__, (series.coef.round(8) + 0.0).tolist(), series.domain.tolist()


rng = np.random.default_rng(5)
for degree in 0, 1, 3, 8, 12, 21:
    c = rng.normal(size=degree + 1) * 10.0 ** rng.integers(-6, 10, degree + 1) * (rng.random(degree + 1) < 0.8)
    print(np.poly1d(c), Polynomial(c), Chebyshev(c[:6], domain=[0, 4]), f"{Legendre(c[:3]):ascii}", sep="\n")
print(Polynomial([1, 2, 3], domain=[0, 2], symbol="t"), Polynomial([1, 2], [-2, 2]), Polynomial([1j, np.nan, -2]), sep="\n")
print(np.poly1d([1j, -2j, 1 - 2j, 0]), repr(Chebyshev([1, -2.5], [0, 1])), f"{Polynomial([1, 0, -2]):ascii}")

p = np.poly1d([2, 0, -1])
p[4] = 3
print(repr(p), repr(1 - p), repr(p / 2), repr(p * [1, 1]), p != p, np.float64(2) * p, np.ones(5) + p, repr(np.polyint(p)))
print(np.polydiv(p, [1, 1]), repr(np.polyval([1, 1], p)), np.roots(np.poly1d([1, -2])), repr(p.deriv(9)), attempt(lambda: hash(p)))

x = np.linspace(1, 5, 9)
for kind in Polynomial, Chebyshev, Legendre:
    a, b = kind([1, -2, 0.5, 3, 0.25], [0, 3]), kind([2, 0, 1], [0, 3])
    print(*map(rounded, [a + b, 1 - a, a * b, a // b, a % b, b**3, a / 4, np.float64(2) * a, a - a, a(b), -b]), sep="\n")
    print(*map(rounded, [a.deriv(2), a.deriv(7), a.integ(2, [1, 2], 0.5), kind([0]).integ(k=2), a.cutdeg(1), a.trim(0.3)]), sep="\n")
    print(*map(rounded, [a.convert(), a.convert([1, 2], Legendre), kind.cast(b), kind.identity([0, 3])]), sep="\n")
    print(*map(rounded, [kind.fromroots([1, 4, 2], None), kind.fit(x, np.sqrt(x), [0, 3]), kind.fit(x, 1 / x, 2, [])]), sep="\n")
    print(a.roots().round(6) + 0, kind([3]).roots(), a([[1, 2]]).round(6), b.linspace(3), a.mapparms(), a == a.copy(), a == 1)
    print(attempt(lambda: a // 0), attempt(lambda: a / b), attempt(lambda: kind([])), attempt(lambda: a**-1), attempt(lambda: a + "1"))
