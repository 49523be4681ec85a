"""Every derivative of a function, from one run and a sweep for each row or for each column."""
import math

import numpy as np
from _nests import rebuilt
from builtins._support import map_examples, recorder, zeros_for
from numpy import _gradient

# Rehearsing a sweep over scalars takes as long as this many plain ones.
_SCALAR_SWEEP_COST = 30


def _size(leaves):
    return sum([np.size(leaf) for leaf in leaves])


def _sweeps(sweep, leaves, number):
    """Stacks what `sweep` gives for a one at each element of one of `leaves`, with zeros elsewhere."""
    shape = np.shape(leaves[number])
    places = np.arange(math.prod(shape))

    def from_place(example):
        seeds = [None] * len(leaves)
        seeds[number] = (places == example[0]).astype(float).reshape(shape)
        return sweep(seeds)

    return [column.stacked() for column in map_examples(from_place, [places], len(places), _SCALAR_SWEEP_COST)]


def _shaped(block, output, input):
    # Adding zero clears the sign that a zero gets from a negative slope.
    return np.ascontiguousarray(block + 0.0).reshape(np.shape(output) + np.shape(input))[()]


def _by_rows(run):
    """For each output, its derivatives by each input."""
    return [
        [_shaped(block, output, input) for block, input in zip(_sweeps(run.pull, run.outputs, number), run.inputs)]
        for number, output in enumerate(run.outputs)
    ]


def _by_columns(run):
    def push(tangents):
        return run.with_zeros(_gradient.push(run.tape, run.of_varied(tangents)))

    columns = [_sweeps(push, run.inputs, number) for number in range(len(run.inputs))]
    return [
        [_shaped(np.moveaxis(blocks[number], 0, -1), output, input) for blocks, input in zip(columns, run.inputs)]
        for number, output in enumerate(run.outputs)
    ]


def _the_cheaper_way(run, holomorphic):
    is_tall = _size(run.inputs) < _size(run.outputs) and (holomorphic or "c" not in run.input_kinds)
    if is_tall and not _gradient.has_custom_rule(run.tape):
        blocks = _by_columns(run)
        # A tangent of zero times an infinite slope is NaN, where a backward sweep may never meet that slope.
        if all([np.isfinite(block).all() for row in blocks for block in row]):
            dtypes = [zeros_for(input).dtype for input in run.inputs]
            return [[block.astype(dtype, copy=False) for block, dtype in zip(row, dtypes)] for row in blocks]
    return _by_rows(run)


def _derivatives(record, blocks_of):
    def derivatives(*args, **kwargs):
        run = record(args, kwargs)
        result = rebuilt(run.output_form, [rebuilt(run.input_form, row) for row in blocks_of(run)])
        return (result, run.aux) if run.has_aux else result

    return derivatives


def jacobian(fun, argnums=0, has_aux=False, holomorphic=False, allow_int=False):
    """A function that gives the derivative of each element of `fun`'s result by each of its argument.

    The result's axes come first. It runs `fun` once, and then works as `jacfwd` or `jacrev`, whichever is cheaper.

    >>> jacobian(lambda x: x * x[0])(array([2.0, 3.0])).tolist()
    [[4.0, 0.0], [3.0, 2.0]]
    """

    def blocks_of(run):
        run.check_outputs(holomorphic)
        return _the_cheaper_way(run, holomorphic)

    return _derivatives(recorder(fun, argnums, has_aux, holomorphic, allow_int), blocks_of)


def jacrev(fun, argnums=0, has_aux=False, holomorphic=False, allow_int=False):
    """`jacobian` in reverse mode: a sweep for each element of the result.

    >>> jacrev(cumsum)(ones(2)).tolist()
    [[1.0, 0.0], [1.0, 1.0]]
    """

    def blocks_of(run):
        run.check_outputs(holomorphic)
        return _by_rows(run)

    return _derivatives(recorder(fun, argnums, has_aux, holomorphic, allow_int), blocks_of)


def jacfwd(fun, argnums=0, has_aux=False, holomorphic=False):
    """`jacobian` in forward mode: a sweep for each element of the argument. The result may be of any dtype.

    >>> jacfwd(lambda t: t ** arange(4))(2.0)
    array([ 0.,  1.,  4., 12.])
    """

    def blocks_of(run):
        if "c" in run.input_kinds and not holomorphic:
            raise TypeError("jacfwd needs real arguments, or holomorphic=True; for a real result, use jacrev")
        if holomorphic:
            run.check_outputs(holomorphic)
        return _by_columns(run)

    return _derivatives(recorder(fun, argnums, has_aux, holomorphic, False), blocks_of)


def hessian(fun, argnums=0, has_aux=False, holomorphic=False):
    """A function that gives the second derivatives of `fun`: the `jacobian` of its `jacobian`.

    >>> hessian(lambda p: p[0] ** 2 * p[1])(array([1.0, 2.0])).tolist()
    [[4.0, 2.0], [2.0, 0.0]]
    """

    def blocks_of(run):
        if "c" in run.input_kinds and not holomorphic:
            raise TypeError("hessian needs real arguments, or holomorphic=True; pass the real and imaginary parts")
        return _the_cheaper_way(run, holomorphic)

    slopes = jacobian(fun, argnums, has_aux, holomorphic)
    return _derivatives(recorder(slopes, argnums, has_aux, holomorphic, False), blocks_of)
