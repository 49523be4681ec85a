"""What `grad` and its kin promise, on cases whose answers are known exactly or are JAX's."""
import collections
import contextlib
import copy
import functools
import json
import math

import numpy as np
import scipy.linalg
from numpy.testing import assert_allclose


def fails(kind, words, function, *args):
    try:
        function(*args)
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__} about {words}")


x = np.array([1.0, 2.0, 3.0])

# Nests, and the options.
Pair = collections.namedtuple("Pair", "left right")
nest = {"a": [2.0, None], "b": Pair(x, np.float32(3)), "unused": np.ones((2, 1), np.float16)}
slopes = grad(lambda p: p["a"][0] * p["b"].left.sum() * p["b"].right)(nest)
assert slopes["a"] == [18, None] and slopes["b"].left.tolist() == [6, 6, 6] and type(slopes["b"].right) is np.float32
assert (slopes["unused"].dtype, slopes["unused"].tolist()) == (np.float16, [[0], [0]])
assert grad(lambda a, b, scale: a * b * scale, (1, -2))(2.0, 3.0, scale=10) == (20, 30)
(value, aux), slope = value_and_grad(lambda a: (a * a, {"half": a / 2, "name": "n"}), has_aux=True)(3.0)
assert (value, aux, slope, type(value), type(aux["half"])) == (9, {"half": 1.5, "name": "n"}, 6, float, float)
assert grad(lambda p: p[0] * p[1], allow_int=True)((2.0, 5)) == (5, 0)
assert grad(lambda a: a if a > 0 else 0)(-1.0) == 0
blocks = jacobian(lambda a, b: {"sum": a + b, "dot": a @ a * b}, (0, 1))(x, 2.0)
assert blocks["sum"][0].tolist() == np.eye(3).tolist() and blocks["dot"][0].tolist() == [4, 8, 12] and blocks["dot"][1] == 14
assert hessian(lambda p: p["a"] ** 2 * p["b"])({"a": 3.0, "b": 5.0}) == {"a": {"a": 10, "b": 6}, "b": {"a": 6, "b": 0}}
assert hessian(lambda a: (a**3, "aux"), has_aux=True)(2.0) == (12, "aux")
assert vjp(np.linalg.slogdet, np.eye(2))[0].sign == 1
assert jacobian(lambda a: a[:0])(x).shape == (0, 3)
fails(TypeError, "integers", grad(np.sin), 1)
fails(TypeError, "shape (3,)", grad(np.sin), x)
fails(TypeError, "'tuple'", grad(lambda a: (a, a)), 1.0)
fails(TypeError, "'str'", grad(len), "text")
fails(TypeError, "argnums", grad(np.sin, 1), 1.0)
fails(TypeError, "pair", grad(np.sin, has_aux=True), 1.0)
fails(TypeError, "complex", grad(lambda a: a * 1j), 1.0)
fails(ValueError, "shape", vjp(np.sin, x)[1], np.ones(2))
fails(ValueError, "nested", vjp(lambda a: (a, a), x)[1], [x])

# A gradient has its input's dtype, and is an array of its own.
for dtype in np.float16, np.float32, np.complex64:
    slope = grad(lambda a: np.concatenate([a * x, a, [1]]).real.sum() + dtype(a[0]).real)(x.astype(dtype))
    assert (slope.dtype, slope.tolist()) == (dtype, [3, 3, 4])
    assert grad(lambda a: dtype(a * a).real)(1.5) == 3
assert value_and_grad(lambda a: (-a * 2 * np.ones(2, np.float32)).sum())(1.0)[0].dtype == np.float32
first, second = grad(lambda a, b: ((a + b) ** 2).sum(), (0, 1))(x, x)
assert first.flags.writeable and not np.shares_memory(first, second)
assert not np.shares_memory(vjp(lambda a: a, x)[1](x)[0], x)

# JAX's conventions.
assert grad(lambda z: abs(z) ** 2)(3 + 4j) == 6 - 8j
assert grad(lambda z: z * z, holomorphic=True)(3 + 4j) == 6 + 8j
assert vjp(lambda z: 2j * z, 1j)[1](1 + 1j) == (-2 + 2j,)
assert grad(lambda a: np.maximum(a, 0))(0.0) == 0.5 and grad(abs)(0.0) == 1
assert grad(np.max)(np.array([2.0, 1.0, 2.0])).tolist() == [0.5, 0, 0.5]
assert grad(lambda a: a**0 + 0.0**(a + 1) + np.hypot(a, 0))(0.0) == 0

# Nested calls keep their variables apart.
assert grad(lambda a: a * grad(lambda b: a + b)(1.0))(1.0) == 1
assert grad(lambda a: grad(lambda b: a * b * b)(a))(3.0) == 12
assert grad(lambda a: a * vjp(lambda b: b * b * a, a)[1](a)[0])(2.0) == 64
assert grad(lambda a: grad(lambda b: b * stop_gradient(a * b))(a))(2.0) == 0
derivative = lambda a: a**7
for _ in range(6):
    derivative = grad(derivative)
assert derivative(2.0) == 10080


def shares_a_buffer(a):
    work = np.zeros(2)

    def inner(b):
        work[0] = b * b
        work[1] = a * work[0]
        return work.sum()

    return grad(inner)(3.0) + work[1] + work[0]


assert value_and_grad(shares_a_buffer)(2.0) == (45, 15)

# The caller's arrays do not change, and a pullback outlives changes to what it saved.
given, weights = x.copy(), x.copy()
assert grad(lambda a: np.multiply(a, a, out=a).sum())(given).tolist() == [2, 4, 6] and given.tolist() == [1, 2, 3]
value, pull = vjp(lambda a: np.exp(a * weights), np.zeros(3))
value[:] = weights[:] = 0
assert pull(np.ones(3))[0].tolist() == pull(np.ones(3))[0].tolist() == [1, 2, 3]


# A traced scalar is a scalar: it has a scalar's type, and `+=` makes a new one.
def aliases(a):
    b = a
    b += 1
    element = np.array([a, b])[0]
    assert isinstance(a, float) and np.isscalar(element) and not isinstance(element, np.ndarray)
    wrapped = np.asarray(a)
    wrapped += 10
    return copy.deepcopy(a) * b * element + sum(np.array([a, b]).flat) + max(a, b) + min([a, 7])


assert value_and_grad(aliases)(2.0) == (22, 20)


# Python's own functions keep the trace, or give what has no derivative.
def plain(a):
    assert (f"{a[0]:.1f} {a}", "%.1f %d" % (a[0], a[1]), repr(a[0])) == ("1.0 [1. 2. 3.]", "1.0 2", "np.float64(1.0)")
    assert (int(a[1]), round(a[2]), math.floor(a[0]), bool(a[0]), 2 in a) == (2, 3, 1, True, True)
    return float(a[0]) * a.item(1) + math.sqrt(a.tolist()[2] + 1) + complex(a[0], a[1]).imag + math.fsum(a)


assert_allclose(grad(plain)(x), [3, 3, 1.25])
fails(ValueError, "domain", grad(math.log), -1.0)

# Anything else is an error.
fails(TypeError, "no derivative", grad(lambda a: a.view(np.int64).sum() * 1.0), x)
fails(TypeError, "no derivative", grad(lambda a: math.fsum(item for item in a)), x)
fails(TypeError, "no derivative", grad(functools.cache(np.sin)), 1.0)
fails(TypeError, "no derivative", grad(lambda a: np.random.default_rng(0).normal(a)), 1.0)
fails(TypeError, "no derivative", grad(lambda a: np.linalg.qr(np.diag(a), "raw")[1].sum()), x)
fails(ValueError, "not unique", grad(lambda a: np.linalg.svd(a[:, None]).U.sum()), x)
fails(ValueError, "phase", grad(lambda a: np.linalg.eigh(np.outer(a, a * 1j) + np.diag(a))[1].imag.sum()), x)

# What a call leaves behind is concrete, also if it failed.
log, work = [], np.zeros(3)


def leaks(a):
    work[:] = a
    log.append(a.sum())
    raise KeyError


fails(KeyError, "", grad(leaks), x)
assert (work.view(np.int64).size, log, {log[0]: 1}[6], json.dumps(log), round(log[0])) == (3, [6], 1, "[6.0]", 6)
assert grad(lambda a: a * log[0] * work[1])(1.0) == 12

# Python's numbers compare to Python's truth values, which add up as integers.
assert value_and_grad(lambda a: a * ((a > 0) + (a > 1)))(2.0) == (4, 2)
assert grad(lambda a: a * ((a > 0) - (a < 0)) if (a != 0) is True else 0.0)(-2.0) == -1

# An element that `where=` leaves out has no slope.
assert grad(lambda a: np.divide(1, a, where=a != 0, out=np.zeros(2)).sum())(np.array([0.0, 4])).tolist() == [0, -1 / 16]
assert grad(lambda a: np.sqrt(a, where=a > 0, out=np.zeros(2)).sum())(np.array([-1.0, 4])).tolist() == [0, 0.25]

# Rules keep their range, and their accuracy where a matrix is singular but for rounding.
assert_allclose(grad(lambda a: np.arctan2(a, np.float32(1e-25)))(np.float32(1e-25)), 5e24, rtol=1e-6)
crossed = hessian(np.linalg.det)(np.array([[0.1, 0.7], [0.3, 2.1]])).reshape(4, 4)
assert_allclose(crossed, np.diag([1, -1, -1, 1])[::-1], atol=1e-12)
assert_allclose(hessian(np.linalg.det)(np.arange(1, 10).reshape(3, 3) / 10)[0, 0, 1, 1], 0.9)
fails(TypeError, "no derivative", grad(lambda a: np.savetxt("never.txt", a)), x)

# Where values tie up to rounding, a gradient through their vectors is not finite. A pseudo-inverse needs no vectors.
weights = np.array([[1.0, 2], [3, 5]])
turn = np.array([[np.cos(0.7), -np.sin(0.7)], [np.sin(0.7), np.cos(0.7)]])
for vectors in lambda a: np.linalg.svd(a).U, lambda a: np.linalg.eigh(a @ a.T)[1], lambda a: np.linalg.eig(a @ a.T)[1]:
    assert not np.isfinite(grad(lambda a: (weights * vectors(a)).sum().real)(3 * turn)).all()
assert not np.isfinite(grad(lambda a: np.linalg.eigvals(a)[0])(np.array([[1.0, 1], [0, 1]]))).all()
for pinv in np.linalg.pinv, scipy.linalg.pinv:
    assert_allclose(grad(lambda a: (weights * pinv(a)).sum())(turn), -turn @ weights @ turn)
assert_allclose(grad(lambda a: np.linalg.pinv(a, hermitian=True).sum())(np.eye(2)), [[-1, 0], [-2, -1]])


# A vector counts as used even where a value of zero hides it.
def rebuilt_by_svd(a):
    u, s, vh = np.linalg.svd(a, full_matrices=False)
    return ((u * s) @ vh * np.arange(1, 1 + a.size).reshape(a.shape)).sum()


def rebuilt_by_eigh(a):
    w, v = np.linalg.eigh(a)
    return ((v * w) @ v.T * weights).sum()


for a in np.diag([2.0, 0, 0]), np.zeros((2, 2)), np.eye(3, 2) * [2, 0]:
    assert not np.isfinite(grad(rebuilt_by_svd)(a)).all()
assert not np.isfinite(grad(rebuilt_by_eigh)(np.zeros((2, 2)))).all()
assert_allclose(grad(rebuilt_by_svd)(np.diag([2.0, 0])), [[1, 2], [3, 4]])


# A simple eigenvalue has a gradient whatever the others are: defective, infinite, tied or many.
def assert_slope(function, x):
    step = 1e-6 * np.cos(np.arange(x.size)).reshape(x.shape)
    assert_allclose((grad(function)(x) * step).sum(), (function(x + step) - function(x - step)) / 2, 1e-5)


leslie = np.diag([0.8, 0.7, 0.6, 0.5], -1) + np.eye(5, 1) * [0, 1.2, 1, 0, 0]
assert_slope(lambda a: np.linalg.eigvals(a).real.max(), leslie)
assert_slope(lambda a: (np.linalg.eigvals(a) ** 2).sum().real, 3 * turn @ turn.T)
assert_slope(lambda a: abs(np.linalg.eigvals(a * [[1, 1e14], [1e-14, 1]])).max(), weights)
assert_slope(lambda a: abs(scipy.linalg.eig(1e200 * a, 1e200 * np.eye(2))[1][0]).max(), weights)
assert_slope(lambda a: (np.linalg.eigvals(a) ** 3).sum().real, turn @ [[1, 1], [1e-14, 1]] @ turn.T)
assert np.isnan(grad(lambda a: (np.linalg.eigvals(a) ** 3).sum().real)(np.diag(1 + np.arange(8) / 1e3) + np.eye(8, k=1))).all()
for b in [[1, 1], [1, 1 + 1e-11]], [[0.1, -0.1], [-0.1, 0.1]], [[1.0, 0], [0, 0]]:
    assert_slope(lambda both: abs(scipy.linalg.eigvals(*both)).min(), np.array([weights, b]))

# A refusal that the function catches still fails the call, since the fallback is not what runs on plain numbers.
def tolerant(refused, kind=TypeError):
    def function(a):
        try:
            return refused(a)
        except kind:
            return 0.0

    return function


def suppressing(a):
    with contextlib.suppress(TypeError):
        return {a: a}[a]
    return 0.0


def returning_anyway(a):
    try:
        hash(a)
    finally:
        return 0.0


for refused in (
    lambda a: math.fsum(v for v in [a, a * a]),
    functools.lru_cache(lambda a: a * a),
    lambda a: len({a}) * a,
    lambda a: np.random.default_rng(0).gamma(a),
    lambda a: np.savetxt("never.txt", [a]),
    lambda a: np.array([a]).view(np.int64)[0] * 1.0,
    lambda a: np.linalg.norm(x, a),
    lambda a: np.var(x, ddof=a),
):
    for kind in TypeError, Exception:
        fails(TypeError, "deriv", grad(tolerant(refused, kind)), 1.5)
    fails(TypeError, "deriv", grad(grad(tolerant(refused))), 1.5)
    assert tolerant(grad(refused))(1.5) == 0
fails(TypeError, "deriv", grad(suppressing), 1.5)
fails(TypeError, "deriv", vjp, returning_anyway, 1.5)
assert grad(lambda a: a * a + tolerant(len)(a) + tolerant(iter)(a) + tolerant(lambda a: "a" + a)(a))(1.5) == 3
assert grad(lambda a: a * (1 + np.iterable(a)))(1.5) == 1

# Logging a value takes no derivative.
logged = []
assert grad(lambda a: logged.append(json.dumps({"loss": a * a})) or a * a)(3.0) == 6 and logged == ['{"loss": 9.0}']

# A zero coefficient at the end of a series, or at the start of a poly1d, keeps its derivative.
assert grad(lambda c: np.poly1d(c)(2.0))(np.array([0.0, 1, 2])).tolist() == [4, 2, 1]
assert grad(lambda c: (np.polynomial.Polynomial(c) ** 2)(2.0))(np.array([1.0, 0])).tolist() == [2, 4]
assert grad(lambda x: (np.matrix(x) * np.matrix(x)).sum())(np.eye(2)).tolist() == [[2, 2], [2, 2]]
