"""`poly1d`: a polynomial as an object, with the highest power first."""
import numpy as np
from numpy import _gradient

_LINE_WIDTH = 70


def _number_text(x):
    if x.imag == 0:
        return "%.4g" % x.real
    return "%.4gj" % x.imag if x.real == 0 else "(%.4g + %.4gj)" % (x.real, x.imag)


def _terms(p):
    """For each term, its text with the sign before it, and its exponent."""
    is_first = True
    for power, coefficient in zip(range(p.order, -1, -1), p.coeffs):
        number = _number_text(coefficient)
        if number == "0" and (power or not is_first):
            continue
        sign, number = ("", number) if is_first else (" - ", number[1:]) if number[0] == "-" else (" + ", number)
        text = number if power == 0 else f"{number} {p.variable}"
        yield sign + text, str(power) if power > 1 else ""
        is_first = False


def _drawn(p):
    """Pairs of lines, with the exponents on the upper one. A pair can end only after an exponent."""
    done, upper, lower, waiting = "", " ", "", ""
    for text, exponent in _terms(p):
        waiting += text
        if exponent:
            width = len(waiting) - 1 + len(exponent)
            if len(lower) + width > _LINE_WIDTH:
                done, upper, lower = f"{done}{upper}\n{lower}\n", " ", ""
            upper, lower, waiting = upper + exponent.rjust(width), lower + waiting.ljust(width), ""
    return f"{done}{upper}\n{lower}{waiting}"


class poly1d:
    """A polynomial with these coefficients, highest power first, or with `r=True` these roots. It can be called.

    >>> p = np.poly1d([1, -3, 2]); p(4), p * p.deriv()
    (np.int64(6), poly1d([ 2, -9, 13, -6]))
    """

    __hash__ = None

    def __init__(self, c_or_r, r=False, variable=None):
        coefficients = np.atleast_1d(np.poly(c_or_r) if r else c_or_r)
        if coefficients.ndim > 1:
            raise ValueError(f"a polynomial has one axis, not shape {coefficients.shape}")
        # A leading zero that is traced has a derivative, so it stays.
        nonzero = [0] if _gradient.is_traced(coefficients) else coefficients.nonzero()[0]
        self._coefficients = coefficients[nonzero[0] :] if len(nonzero) else np.zeros(1, coefficients.dtype)
        self._variable = variable or getattr(c_or_r, "_variable", "x")

    coeffs = property(lambda self: self._coefficients, doc="The coefficients, highest power first.")
    order = property(lambda self: len(self._coefficients) - 1, doc="The highest power.")
    roots = property(lambda self: np.roots(self._coefficients), doc="Where it is zero.")
    variable = property(lambda self: self._variable, doc="The name that is printed for the variable.")
    c = coef = coefficients = coeffs
    o, r = order, roots

    def deriv(self, m=1):
        """The `m`th derivative."""
        return poly1d(np.polyder(self.coeffs, m))

    def integ(self, m=1, k=0):
        """The `m`th antiderivative, with the constants `k`."""
        return poly1d(np.polyint(self.coeffs, m, k))

    def __array__(self, dtype=None, copy=None):
        return np.array(self.coeffs, dtype, copy=copy)

    def __call__(self, val):
        return np.polyval(self.coeffs, val)

    def __len__(self):
        return self.order

    def __iter__(self):
        return iter(self.coeffs)

    def __getitem__(self, power):
        return self.coeffs[self.order - power] if 0 <= power <= self.order else self.coeffs.dtype.type(0)

    def __setitem__(self, power, value):
        if power < 0:
            raise ValueError("a polynomial has no negative powers")
        if power > self.order:
            self._coefficients = np.concatenate((np.zeros(power - self.order, self.coeffs.dtype), self.coeffs))
        self._coefficients[self.order - power] = value

    def __repr__(self):
        return f"poly1d({repr(self.coeffs)[len('array(') : -1]})"

    def __str__(self):
        return _drawn(poly1d(self))

    def __eq__(self, other):
        return bool(np.array_equal(self.coeffs, other.coeffs)) if isinstance(other, poly1d) else NotImplemented

    def __neg__(self):
        return poly1d(-self.coeffs)

    def __pos__(self):
        return self

    def __add__(self, other):
        return np.polyadd(self, poly1d(other))

    def __sub__(self, other):
        return np.polysub(self, poly1d(other))

    def __rsub__(self, other):
        return np.polysub(poly1d(other), self)

    def __mul__(self, other):
        return poly1d(self.coeffs * other) if np.isscalar(other) else np.polymul(self, poly1d(other))

    def __truediv__(self, other):
        return poly1d(self.coeffs / other) if np.isscalar(other) else np.polydiv(self, poly1d(other))

    def __rtruediv__(self, other):
        return poly1d(other / self.coeffs) if np.isscalar(other) else np.polydiv(poly1d(other), self)

    def __pow__(self, exponent):
        if not np.isscalar(exponent) or int(exponent) != exponent or exponent < 0:
            raise ValueError("a polynomial can be raised only to an integer that is not negative")
        result = poly1d([1])
        for _ in range(exponent):
            result = self * result
        return result

    __radd__, __rmul__ = __add__, __mul__
