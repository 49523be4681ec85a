import dataclasses

import numpy as np


@dataclasses.dataclass
class Layer:
    weights: np.ndarray
    bias: np.ndarray


def apply(layer, x):
    return np.tanh(layer.weights @ x + layer.bias)


layer, rows = Layer(np.ones((2, 3)), np.zeros(2)), np.ones((50, 3))
each = vmap(apply, in_axes=(None, 0))
halved = custom_vjp(lambda x: x / 2)
halved.defvjp(lambda x: (x / 2, None), lambda _, g: (g / 2,))

each(layer, rows) @ np.ones(2), each(layer, np.ones((100_000, 3))) @ np.ones(2)
each(layer, rows) @ np.ones(3)  # ValueError
each(layer, np.ones((100_000, 3))) + np.ones(3)  # ValueError
vmap(np.dot)(rows, rows[1:])  # ValueError
vmap(np.sin, out_axes=1)(rows) + rows  # ValueError
vmap(lambda x: x @ np.ones(4))(rows)  # ValueError
vmap(grad(lambda own, x: apply(own, x).sum()), (None, 0))(layer, rows).weights + np.ones((3, 2))  # ValueError

jvp(np.sin, (rows,), (rows.T,))  # ValueError
jvp(lambda x: apply(layer, x), (rows[0],), (rows[0],))[1] + rows[0]  # ValueError
jacfwd(apply, 1)(layer, rows[0]) @ np.ones(3), jacrev(apply)(layer, rows[0]).weights + np.ones((2, 2, 3))
jacfwd(apply, 1)(layer, rows[0]) @ np.ones(2)  # ValueError
jacrev(apply)(layer, rows[0]).bias + np.ones(3)  # ValueError
grad(lambda x: halved(x).sum())(rows) + np.ones(2)  # ValueError

log = []
vmap(lambda x: log.append(x) or x)(rows)
log[30], np.array(log) + rows
