"""Derivatives of the special functions far from the usual arguments, identities in the tails, and refusals."""
import numpy as np
from checks import assert_gradient, assert_raises
from numpy.testing import assert_allclose
from scipy import special

# By the shapes, in both tails and for shapes that are tiny or huge.
for a, x in [(0.01, 1e-4), (0.01, 0.05), (0.5, 30), (3, 1e-3), (40, 41), (1e4, 9700)]:
    for function in special.gammainc, special.gammaincc:
        smaller = min(special.gammainc(a, x), special.gammaincc(a, x))
        if function(a, x) == smaller:
            assert_gradient(lambda s: np.log(function(a * s[0], x * s[1])), [1, 1], 1e-7, 1e-6)
for a, b, x in [(0.02, 0.03, 0.4), (0.5, 200, 1e-5), (300, 0.1, 0.9), (900, 2000, 0.3)]:
    assert_gradient(lambda s: np.log(special.betainc(a * s[0], b * s[1], x * s[2])), [1, 1, 1], 1e-7, 1e-6)
assert_gradient(lambda s: special.stdtr(s[0], s[1]) + special.stdtr(s[0], -3 * s[1]), [2.5, 1.5])
assert grad(special.stdtr)(3.0, 0.0) == 0 and grad(special.gammainc)(2.0, 0.0) == 0

# Where the plain formula of a derivative cancels or divides by zero.
assert_allclose(grad(special.ellipk)(0.0), np.pi / 8)
assert_allclose(grad(special.ellipe)(1e-12), -np.pi / 8)
assert_gradient(lambda m: special.ellipk(m).sum() + special.ellipe(2 * m).sum(), [0.009, -0.004])
assert_allclose(grad(special.erfcx)(1e8), -1e-16 / np.pi**0.5)
assert_allclose(grad(special.log_ndtr)(-1e8), 1e8)
assert_allclose(grad(lambda x: special.spherical_jn(1, x))(0.0), 1 / 3)
assert_allclose(grad(special.j1)(0.0), 0.5)
assert_gradient(lambda z: special.lambertw(z[0] + 1j * z[1], -1).imag + special.wofz(z[0] + 1j * z[1]).real, [0.3, 0.8])

assert_raises(TypeError, "by its order", grad(special.jv), 1.0, 2.0)
assert_raises(TypeError, "order", grad(special.polygamma), 1.0, 2.0)
assert_raises(TypeError, "degree", grad(special.eval_legendre), 1.0, 0.5)
assert_raises(TypeError, "zeta", grad(special.zeta), -9.5)
assert_raises(TypeError, "jv", special.jv, 0, 1j)
assert_raises(NotImplementedError, "not whole", special.eval_legendre, 1.5, 0.5)
assert_raises(NotImplementedError, "complex", special.factorial, 1.5, extend="complex")
assert_raises(OverflowError, "one number", special.factorial, [25], exact=True)

# The tails sum to 1, and each inverse comes back, for shapes over many orders of magnitude.
shapes = np.geomspace(0.05, 1e9, 23)[:, None]
levels = np.array([1e-12, 1e-3, 0.3, 0.5])
below, above = special.gammaincinv(shapes, levels), special.gammainccinv(shapes, levels)
assert_allclose(special.gammainc(shapes, below) / levels, 1, rtol=1e-10)
assert_allclose(special.gammaincc(shapes, above) / levels, 1, rtol=1e-10)
assert_allclose(special.gammainc(shapes, above) + special.gammaincc(shapes, above), 1, rtol=1e-15)
a, b = shapes[:12, None], shapes[2:]
assert_allclose(special.betainc(a, b, special.betaincinv(a, b, levels)) / levels, 1, rtol=1e-8)

# The Wronskians (DLMF 10.5.2 and 10.28.2), across every change of method.
orders, x = np.array([0, 0.3, 1, 6.5, 7, 49, 50, 99.5])[:, None], np.geomspace(0.5, 6000, 60)
cross = special.jv(orders + 1, x) * special.yv(orders, x) - special.jv(orders, x) * special.yv(orders + 1, x)
assert_allclose(cross * x, 2 / np.pi, rtol=1e-11)
cross = special.ive(orders, x) * special.kve(orders + 1, x) + special.ive(orders + 1, x) * special.kve(orders, x)
assert_allclose(cross * x, 1, rtol=1e-12)

# Every function ends, whatever it is given.
hard = np.array([0, 5e-324, 0.5, 1e9, 1e17, 1e308, np.inf, -1e17, -2.5, -np.inf, np.nan])
for function in [getattr(special, name) for name in dir(special)]:
    if isinstance(function, np.ufunc):
        function(*np.ix_(*[hard] * function.nin))
for function in special.zeta, special.polygamma:
    function(hard[:, None], hard)
special.lambertw(hard[:, None] + 1j * hard[:6], 2**62)
special.spherical_jn(2**62, hard)
