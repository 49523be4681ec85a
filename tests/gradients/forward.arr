"""What `jvp`, the Jacobians and `custom_vjp` promise, on cases whose answers are known exactly or are JAX's."""
import dataclasses
import functools

import numpy as np
from numpy.testing import assert_allclose


def fails(kind, words, function, *args):
    try:
        function(*args)
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__} about {words}")


def slope(function, at):
    return jvp(function, (at,), (1.0,))[1]


x = np.array([1.0, 2.0, 3.0])

# Nests, and the options.
value, tangent, aux = jvp(lambda p, n: ({"y": p[0] * p[1] ** n, "n": n}, "aux"), ([x, 2.0], 3), ([x, 1.0], None), True)
assert (tangent["y"].tolist(), tangent["n"], aux) == ([20, 40, 60], 0, "aux")
assert jvp(lambda z: z * z.conjugate(), (3 + 4j,), (1j,))[1] == 8
assert jvp(np.sin, (x.astype(np.float32),), (x,))[1].dtype == np.float32
first, second = jvp(lambda a: (a, a), (x,), (x,))[1]
assert not np.shares_memory(first, second) and not np.shares_memory(first, x)
assert jvp(lambda a: np.broadcast_to(a[1], (2, 2)), (x,), (x,))[1].tolist() == [[2, 2], [2, 2]]
assert jvp(np.negative, (x,), ([1, 0, 2],))[1].tolist() == [-1, 0, -2]
assert jvp(lambda: 1.5, (), ()) == (1.5, 0)
fails(TypeError, "tuples", jvp, np.sin, x, x)
fails(TypeError, "nested", jvp, np.add, (x, x), (x,))
fails(TypeError, "integers", jvp, np.sin, (1,), (1,))
fails(TypeError, "complex", jvp, np.sin, (1.0,), (1j,))
fails(ValueError, "shape", jvp, np.sin, (x,), (1.0,))
fails(TypeError, "no derivative", jvp, lambda a: len({a}) * a, (1.0,), (1.0,))

# Nested calls keep their variables apart.
assert slope(lambda a: a * slope(lambda b: a + b, 1.0), 1.0) == 1
assert slope(lambda a: slope(lambda b: slope(lambda c: (a * b * c) ** 2, b), a), 1.0) == 24
assert slope(lambda a: a * grad(lambda b: a * b * b)(a), 3.0) == 54
assert grad(lambda a: a * slope(lambda b: a * b * b, a))(3.0) == 54


# A long run is swept as it goes, through writes, inner calls and custom rules.
@custom_vjp
def halved(a):
    return a / 2


halved.defvjp(lambda a: (halved(a), None), lambda _, g: (g / 2,))


def relaxed(rate):
    state, kept = np.ones(3), []
    for turn in range(1500):
        state[turn % 3] += 0.01 * (np.sin(rate * state[turn % 2]) - halved(state.sum()))
        if turn % 500 == 0:
            kept.append(grad(lambda s: (s * s * rate).sum())(state))
    return np.concatenate([state, *kept])


assert_allclose(slope(relaxed, 0.7), jacrev(relaxed)(0.7), 1e-10)

# The three Jacobians agree, with few sweeps and with enough to run together.
for inputs, outputs in (2, 30), (30, 2), (20, 20), (0, 3), (3, 0):
    weights = np.cos(np.arange(inputs * outputs)).reshape(outputs, inputs)
    point = np.linspace(0, 1, inputs)
    for derive in jacfwd, jacrev, jacobian:
        assert_allclose(derive(lambda a: np.tanh(weights @ a))(point), weights / np.cosh(weights @ point)[:, None] ** 2)
point = np.linspace(1, 2, 15)
for outer in jacfwd, jacrev:
    for inner in jacfwd, jacrev:
        assert_allclose(outer(inner(lambda a: a**3))(point).sum((1, 2)), 6 * point)
runs = []
assert jacobian(lambda a: runs.append(None) or a * np.ones(50))(2.0).shape == (50,) and len(runs) == 1
assert jacfwd(lambda a: np.exp(1j * a))(0.0) == 1j and jacfwd(lambda z: z * z, holomorphic=True)(1j) == 2j
assert jacobian(lambda z: abs(z) ** 2 * np.ones(3))(3 + 4j).tolist() == [6 - 8j] * 3
assert jacobian(lambda a: a * x)(np.float32(2)).dtype == np.float32
assert jacobian(lambda p: p[0] * p[1] * x, allow_int=True)((2.0, 5))[1].tolist() == [0, 0, 0]
fails(TypeError, "real arguments", jacfwd(abs), 1j)
fails(TypeError, "real arguments", hessian(abs), 1j)
assert jacfwd(lambda a: (a, a.argmax()))(x)[1].tolist() == [0, 0, 0]
direction = np.ones(3)
assert jvp(lambda a: (3 * a, direction.fill(9))[0], (x,), (direction,))[1].tolist() == [3, 3, 3]
# The slope of the first root is infinite, but what is under it is constant.
assert jacobian(lambda a: np.sqrt(np.array([0, a, a])))(4.0).tolist() == [0, 0.25, 0.25]

# What is not unique has no tangent, and leaves the rest alone.
extra = jvp(lambda a: np.linalg.svd(a[:, None]).U, (x,), (x[::-1],))[1]
assert np.isfinite(extra[:, 0]).all() and np.isnan(extra[:, 1:]).all()
assert np.isnan(jvp(lambda a: np.linalg.qr(a[:, None], "complete").Q, (x,), (x,))[1][:, 1:]).all()
assert not np.isfinite(jvp(lambda a: np.linalg.eigh(a)[1], (np.eye(2),), (np.ones((2, 2)),))[1]).all()
assert np.isnan(jvp(np.linalg.eigvals, (np.array([[1.0, 1], [0, 1]]),), (np.ones((2, 2)),))[1]).all()


@dataclasses.dataclass(frozen=True)
class Spring:
    stiffness: float
    ends: list
    name: str = dataclasses.field(default="spring", metadata={"static": True})

    def __post_init__(self):
        assert self.stiffness > 0


spring = Spring(2.0, [x, 1.0])
energy = lambda own: -own.stiffness * (own.ends[0].sum() - own.ends[1])
slopes = grad(energy)(spring)
assert (type(slopes), slopes.name) == (Spring, "spring")
assert (slopes.stiffness, slopes.ends[0].tolist(), slopes.ends[1]) == (-5, [-2] * 3, 2)
assert jvp(energy, (spring,), (slopes,))[1] == 41 and hessian(energy)(spring).stiffness.ends[1] == 1
assert grad(lambda own: own.stiffness * stop_gradient(own).stiffness)(spring).stiffness == 2
assert grad(lambda a: (a, spring), has_aux=True)(1.0)[1] is spring


@dataclasses.dataclass
class Scale:
    logarithm: float
    offset: float = dataclasses.field(init=False, default=2.0)

    @functools.cached_property
    def factor(self):
        return np.exp(self.logarithm)


scale = Scale(0.0)
assert scale.factor == 1 and dataclasses.astuple(grad(lambda own: own.factor * own.offset)(scale)) == (2, 1)
scale.derived = 2 * scale.logarithm
fails(TypeError, "'derived' that is no field", grad(lambda own: own.derived), scale)


def through_derived(a):
    scale.derived = 2 * a
    return a * stop_gradient(scale).derived


assert grad(through_derived)(3.0) == 6
cycle = [1.0]
cycle.append(cycle)
fails(RecursionError, "", grad(len), cycle)


# A custom rule serves every transformation, whether or not it is the derivative.
@functools.partial(custom_vjp, nondiff_argnums=(0,))
def stepped(rounding, a, scale=1.0):
    """Rounds."""
    return scale * rounding(a)


stepped.defvjp(lambda rounding, a, scale: (stepped(rounding, a, scale), scale), lambda _, scale, g: (scale * g, None))
floored, many = lambda a: stepped(np.floor, a, scale=3.0), np.linspace(0.5, 9, 20)
assert (stepped.__name__, stepped.__doc__, stepped(np.ceil, 0.5)) == ("stepped", "Rounds.", 1)
assert value_and_grad(floored)(2.5) == jvp(floored, (2.5,), (1.0,)) == (6, 3)
assert grad(lambda a: stepped(np.floor, a))(2.5) == 1 and grad(lambda s: stepped(np.floor, 2.5, s))(1.0) == 0
assert grad(grad(lambda a: floored(a) ** 2))(2.5) == slope(grad(lambda a: floored(a) ** 2), 2.5) == 18
each = vmap(floored)
for slopes in vmap(grad(floored))(many), grad(lambda a: each(a).sum())(many), jacfwd(each)(many).sum(0):
    assert slopes.tolist() == [3] * 20

clipped = custom_vjp(lambda a: a)
clipped.defvjp(lambda a: (a, None), lambda _, g: (np.clip(g, -1, 1, out=g),))
assert jacobian(lambda a: 5 * clipped(a * x)[[0, 1, 2, 2]])(np.ones(1)).tolist() == [[1], [2], [3], [3]]
assert grad(lambda a: (5 * (clipped(a) + a)).sum())(x).tolist() == [6, 6, 6]


# The rule sees what was saved as it was, and a variable from outside keeps its own derivative.
def overwrites(a, outside):
    exp = custom_vjp(lambda b: np.exp(b) * outside)
    exp.defvjp(lambda b: (out := exp(b), (out, b)), lambda saved, g: (g * saved[0] + 0 * saved[1],))
    result = exp(a)
    a[:] = np.nan
    result *= 2
    return result.sum()


assert [own.tolist() for own in grad(overwrites, (0, 1))(np.zeros(2), 3.0)] == [[6, 6], 4]


def with_rule(backward, forward=lambda a, b: (a * b, None)):
    function = custom_vjp(lambda a, b: a * b)
    function.defvjp(forward, backward)
    return grad(lambda a: function(a, 2).sum())


fails(TypeError, "tuple of 2", with_rule(lambda _, g: g), x)
fails(TypeError, "pair", with_rule(lambda _, g: (g, None), lambda a, b: a * b), x)
fails(ValueError, "shape", with_rule(lambda _, g: (g[:2], None)), x)
fails(AttributeError, "defvjp", grad(custom_vjp(np.sin)), 1.0)

# Forward mode follows a linear rule that branches on its gradient, and refuses any other.
matrix = np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 5]])


def iterated(b):
    solution = np.zeros(3)
    while abs(residual := b - matrix @ solution).max() > 1e-12:
        solution = solution + residual / 5
    return solution


solved = custom_vjp(iterated)
solved.defvjp(lambda b: (solved(b), None), lambda _, g: (iterated(g),))
assert_allclose(jacfwd(solved)(x), np.linalg.inv(matrix), 1e-9)
assert_allclose(jacfwd(grad(lambda b: solved(b) @ solved(b)))(x), 2 * np.linalg.inv(matrix @ matrix), 1e-9)
for backward in np.sign, np.ones_like, lambda g: np.clip(g, -0.1, 0.1), lambda g: g / np.linalg.norm(g):
    odd = custom_vjp(lambda a: a)
    odd.defvjp(lambda a: (a, None), lambda _, g: (backward(g),))
    fails(TypeError, "linear", jvp, odd, (x,), (x,))
turned = custom_vjp(lambda z: 2j * z)
turned.defvjp(lambda z: (2j * z, None), lambda _, g: (2j * g,))
assert jvp(turned, (1j,), (3 + 1j,))[1] == -2 + 6j

# No array that crosses into or out of a rule changes behind its back.
scratch = np.zeros(3)
scaled = custom_vjp(lambda factor, a, n: factor * a, nondiff_argnames=("factor",))
scaled.defvjp(lambda factor, a, n: (factor * a, None), lambda factor, _, g: (np.multiply(factor, g, out=scratch), 0))


def reuses(a):
    factor, total = np.ones(3), 0
    for _ in range(3):
        total += scaled(factor, a, np.arange(2)).sum()
        factor += 1
    return total


assert grad(reuses)(x).tolist() == [6, 6, 6]
fails(ValueError, "read-only", with_rule(lambda _, g: (g, None), lambda a, b: (np.multiply(a, b, out=a), None)), x)
fails(TypeError, "tuples", custom_vjp, np.sin, 0)
