"""Integrals of functions."""
import math
import warnings

import numpy as np
from numpy import _gradient
from scipy._support import EPSILON, constant, refuse, with_args
from scipy.integrate import IntegrationWarning
from scipy.integrate._support import RULE_15, RULE_21, adaptive_integral, estimate_piece


def _on_unit_range(function, a, b):
    """A function on (0, 1) with the same integral as one on an infinite range."""
    if a > -math.inf:
        return lambda t: float(function(a + (1 - t) / t)) / t / t
    if b < math.inf:
        return lambda t: float(function(b - (1 - t) / t)) / t / t
    return lambda t: (float(function((1 - t) / t)) + float(function((t - 1) / t))) / t / t


def _sliver(function, end, inward):
    """A constant point just inside a traced end, and the integral between them; or the end itself and zero.

    With the rest of the range fixed, a derivative follows Leibniz's rule, also past a jump. At a singular end the
    nodes must move with it instead.
    """
    if not _gradient.is_traced(end) or math.isinf(end):
        return end, 0.0
    inner = constant(end + inward)
    value, error, mass, _ = estimate_piece(function, RULE_15, min(end, inner), max(end, inner))
    return (inner, value) if error <= 1e-8 * mass else (end, 0.0)


def _integral(function, a, b, points, epsabs, epsrel, limit, least_pieces):
    """As `adaptive_integral`, with the counts of calls and of pieces."""
    if a == b:
        return estimate_piece(function, RULE_15, a, b)[0] if _gradient.is_traced(b - a) else 0.0, 0.0, 0, 0, None
    ends = 0.0
    if _gradient.depth():
        width = 1e-6 * constant(b - a if b - a < math.inf else 1 + min(abs(a), abs(b)))
        (a, first), (b, last) = _sliver(function, a, width), _sliver(function, b, -width)
        ends = first + last
    rule, edges = RULE_21, [a, *[point for point in points if a < point < b], b]
    if math.isinf(a) or math.isinf(b):
        function, rule, edges = _on_unit_range(function, a, b), RULE_15, [0.0, 1.0]
    if least_pieces > 1:
        shares = [at / least_pieces for at in range(least_pieces)]
        edges = [low + (high - low) * share for low, high in zip(edges, edges[1:]) for share in shares] + edges[-1:]
        limit += len(edges)
    value, error, count, trouble = adaptive_integral(function, rule, edges, epsabs, epsrel, limit)
    return value + ends, error, (2 * len(rule[1]) + 1) * count, (count + len(edges) - 1) // 2, trouble


def _signed_integral(function, a, b, points, *settings):
    a, b = float(a), float(b)
    if b < a:
        value, *others = _integral(function, b, a, points, *settings)
        return -value, *others
    return _integral(function, a, b, points, *settings)


def _pieces_for_derivatives(dimensions):
    """Errors are judged on values, and a derivative can be rougher, so under `grad` the range starts in pieces."""
    return (16, 3, 1)[dimensions - 1] if _gradient.depth() else 1


def quad(func, a, b, args=(), full_output=0, epsabs=1.49e-8, epsrel=1.49e-8, limit=50, points=None, weight=None,
         wvar=None, wopts=None, maxp1=50, limlst=50, complex_func=False):
    """The integral of `func(x, *args)` from `a` to `b`, which may be infinite, and an estimate of its error.

    `points` are where it jumps or is singular. If the tolerance is not reached in `limit` pieces, it warns.
    `full_output` adds a dict with `neval` and `last`, and then in place of a warning its message.

    >>> from scipy.integrate import quad; round(quad(lambda x: np.exp(-x * x), -np.inf, np.inf)[0] ** 2, 9)
    3.141592654
    """
    refuse("quad", weight=weight)
    function = with_args(func, args)
    if complex_func:
        settings = (), full_output, epsabs, epsrel, limit, points
        real, imag = [quad(lambda x: part(function(x)), a, b, *settings) for part in (np.real, np.imag)]
        both = real[0] + 1j * imag[0], real[1] + 1j * imag[1]
        return (*both, {"real": real[2:], "imag": imag[2:]}) if full_output else both
    if points is not None and (math.isinf(a) or math.isinf(b)):
        raise ValueError("an infinite range cannot have points")
    points = [] if points is None else [float(point) for point in np.unique(points) if min(a, b) < point < max(a, b)]
    if epsabs <= 0 and epsrel < 50 * EPSILON or limit <= len(points):
        raise ValueError("one tolerance must be above rounding, and `limit` must allow a piece between all the points")
    settings = epsabs, epsrel, limit, _pieces_for_derivatives(1)
    value, error, calls, pieces, trouble = _signed_integral(function, a, b, points, *settings)
    if full_output:
        info = {"neval": calls, "last": pieces}
        return (value, error, info, trouble) if trouble else (value, error, info)
    if trouble:
        warnings.warn(trouble, IntegrationWarning, 2)
    return value, error


def _nested(function, ranges, args, epsabs, epsrel):
    """The ranges run from the outermost. Their limits take the outer variables, and `function` the innermost first."""
    settings, worst = (epsabs, epsrel, 50, _pieces_for_derivatives(len(ranges))), 0.0

    def integral(outer):
        nonlocal worst
        a, b = [limit(*outer) if callable(limit) else limit for limit in ranges[len(outer)]]
        is_innermost = len(outer) + 1 == len(ranges)
        inner = with_args(function, (*outer[::-1], *args)) if is_innermost else lambda x: integral((*outer, x))
        value, error, _, _, trouble = _signed_integral(inner, a, b, (), *settings)
        if trouble:
            warnings.warn(trouble, IntegrationWarning, 2)
        worst = max(worst, error)
        return value

    return integral(()), worst


def dblquad(func, a, b, gfun, hfun, args=(), epsabs=1.49e-8, epsrel=1.49e-8):
    """The integral of `func(y, x)` for `x` from `a` to `b` and `y` from `gfun(x)` to `hfun(x)`, and its error.

    >>> from scipy.integrate import dblquad; round(dblquad(lambda y, x: x * y, 0, 2, 0, lambda x: x)[0], 9)
    2.0
    """
    return _nested(func, [(a, b), (gfun, hfun)], args, epsabs, epsrel)


def tplquad(func, a, b, gfun, hfun, qfun, rfun, args=(), epsabs=1.49e-8, epsrel=1.49e-8):
    """As `dblquad`, for `func(z, y, x)` with `z` from `qfun(x, y)` to `rfun(x, y)`.

    >>> from scipy.integrate import tplquad; round(tplquad(lambda z, y, x: z, 0, 1, 0, 1, 0, 2)[0], 9)
    2.0
    """
    return _nested(func, [(a, b), (gfun, hfun), (qfun, rfun)], args, epsabs, epsrel)
