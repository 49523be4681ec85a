"""The class that the series of every basis derive from."""
import numpy as np
from numpy.polynomial._support import coefficients, degree, series_text, trimmed


def _interval(given, what):
    ends = coefficients(given)
    if len(ends) != 2:
        raise ValueError(f"the {what} must have two ends")
    return ends


def _map_between(old, new):
    """The offset and the scale of the straight line that takes one interval to the other."""
    length = old[1] - old[0]
    return (old[1] * new[0] - old[0] * new[1]) / length, (new[1] - new[0]) / length


def _mapped(x, old, new):
    offset, scale = _map_between(old, new)
    return offset + scale * (x if np.isscalar(x) or isinstance(x, Series) else np.asarray(x))


def _operator(name, is_reflected=False):
    def method(self, other):
        if not isinstance(other, (Series, int, float, complex, np.number, np.ndarray, list, tuple)):
            return NotImplemented
        operands = self.coef, self._coefficients_of(other)
        result = getattr(self._basis, name)(*(operands[::-1] if is_reflected else operands))
        return tuple(map(self._with, result)) if isinstance(result, tuple) else self._with(result)

    return method


class Series:
    __hash__ = __array_ufunc__ = None
    domain = window = np.array([-1.0, 1.0])

    def __init__(self, coef, domain=None, window=None, symbol="x"):
        self.coef = coefficients(coef)
        if domain is not None:
            self.domain = _interval(domain, "domain")
        if window is not None:
            self.window = _interval(window, "window")
        if not symbol.isidentifier():
            raise ValueError(f"the symbol must be a name, not {symbol!r}")
        self.symbol = symbol

    def _with(self, coef):
        return type(self)(coef, self.domain, self.window, self.symbol)

    def _is_alike(self, other):
        are_mapped_alike = np.array_equal(self.domain, other.domain) and np.array_equal(self.window, other.window)
        return isinstance(other, type(self)) and are_mapped_alike

    def _coefficients_of(self, other):
        if not isinstance(other, Series):
            return other
        if not self._is_alike(other):
            raise TypeError("two series must be of one kind, with the same domain and window; use convert")
        if self.symbol != other.symbol:
            raise ValueError("two series must have the same symbol")
        return other.coef

    @classmethod
    def fit(cls, x, y, deg, domain=None, rcond=None, full=False, w=None, window=None, symbol="x"):
        """The series that is nearest to the points by least squares. By default its domain is the span of `x`."""
        if domain is None:
            low, high = np.min(x), np.max(x)
            domain = [low, high] if low != high else [low - 1, high + 1]
        domain = cls.domain if len(domain) == 0 else domain
        result = cls._basis.fit(_mapped(x, domain, cls.window if window is None else window), y, deg, rcond, full, w)
        series = cls(result[0] if full else result, domain, window, symbol)
        return (series, result[1]) if full else series

    @classmethod
    def fromroots(cls, roots, domain=(), window=None, symbol="x"):
        """The product of `x - root` for each root. With `domain=None`, the domain is their span."""
        roots = coefficients(roots)
        domain = [roots.min(), roots.max()] if domain is None else domain if len(domain) else cls.domain
        offset, scale = _map_between(domain, cls.window if window is None else window)
        return cls(cls._basis.from_roots(offset + scale * roots) / scale ** len(roots), domain, window, symbol)

    @classmethod
    def basis(cls, deg, domain=None, window=None, symbol="x"):
        """The basis polynomial of this degree."""
        return cls([0] * degree(deg) + [1], domain, window, symbol)

    @classmethod
    def identity(cls, domain=None, window=None, symbol="x"):
        """The series whose value is `x`."""
        line = _map_between(cls.window if window is None else window, cls.domain if domain is None else domain)
        return cls(line, domain, window, symbol)

    @classmethod
    def cast(cls, series, domain=None, window=None):
        """Another series, converted to this kind."""
        return series.convert(domain, cls, window)

    def convert(self, domain=None, kind=None, window=None):
        """The same function as a series of another kind, domain or window. By default, `x` is no longer mapped."""
        return self((kind or type(self)).identity(domain, window, self.symbol))

    def mapparms(self):
        """The offset and the scale that map the domain to the window."""
        return _map_between(self.domain, self.window)

    def copy(self):
        """A series with its own coefficients."""
        return self._with(self.coef)

    def degree(self):
        """One less than the number of coefficients."""
        return len(self.coef) - 1

    def truncate(self, size):
        """The series of just the first `size` coefficients."""
        return self._with(self.coef[: degree(size - 1) + 1])

    def cutdeg(self, deg):
        """The series without the terms above this degree."""
        return self.truncate(deg + 1)

    def trim(self, tol=0):
        """The series without the terms at its end that are no larger than `tol`."""
        large = trimmed(np.where(abs(self.coef) > tol, self.coef, 0))
        return self._with(self.coef[: len(large)] if large.any() else large)

    def deriv(self, m=1):
        """The `m`th derivative."""
        return self._with(self._basis.derivative(self.coef, m, self.mapparms()[1]))

    def integ(self, m=1, k=(), lbnd=None):
        """The `m`th antiderivative, whose values at `lbnd` are the constants `k`."""
        offset, scale = self.mapparms()
        start = 0 if lbnd is None else offset + scale * lbnd
        return self._with(self._basis.antiderivative(self.coef, m, k, start, 1 / scale))

    def roots(self):
        """Where it is zero, in order."""
        return _mapped(self._basis.roots(self.coef), self.window, self.domain)

    def linspace(self, n=100, domain=None):
        """Evenly spaced points over the domain, and the values there."""
        x = np.linspace(*(self.domain if domain is None else domain), n)
        return x, self(x)

    def __call__(self, arg):
        return self._basis.value(_mapped(arg, self.domain, self.window), self.coef)

    def __len__(self):
        return len(self.coef)

    def __iter__(self):
        return iter(self.coef)

    def __repr__(self):
        coef, domain, window = [repr(array)[len("array(") : -1] for array in (self.coef, self.domain, self.window)]
        return f"{type(self).__name__}({coef}, domain={domain}, window={window}, symbol={self.symbol!r})"

    def __str__(self):
        return series_text(self, False)

    def __format__(self, spec):
        if spec not in ("", "ascii", "unicode"):
            raise ValueError(f"the format of a series is 'ascii' or 'unicode', not {spec!r}")
        return series_text(self, spec == "ascii")

    def __eq__(self, other):
        is_alike = isinstance(other, Series) and self._is_alike(other) and self.symbol == other.symbol
        return is_alike and np.array_equal(self.coef, other.coef)

    def __neg__(self):
        return self._with(-self.coef)

    def __pos__(self):
        return self

    __add__ = __radd__ = _operator("add")
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__ = __rmul__ = _operator("multiply")
    __divmod__, __rdivmod__ = _operator("divide"), _operator("divide", True)

    def __truediv__(self, other):
        return self // other if np.isscalar(other) else NotImplemented

    def __floordiv__(self, other):
        return divmod(self, other)[0]

    def __mod__(self, other):
        return divmod(self, other)[1]

    def __pow__(self, exponent):
        return self._with(self._basis.power(self.coef, exponent))
