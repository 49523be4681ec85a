"""`grad`, and the two products that all derivatives are made of."""
import numpy as np
from _nests import flattened, kinds_of, rebuilt
from builtins._support import NOT_INTEGERS, check_derivative, is_none, leaves_like, model_of, recorder, run_on_all
from numpy import _gradient


def value_and_grad(fun, argnums=0, has_aux=False, holomorphic=False, allow_int=False):
    """Like `grad`, but the new function gives `(value, gradient)`, or with `has_aux` `((value, aux), gradient)`.

    >>> print(*value_and_grad(lambda x: x * x)(3.0))
    9.0 6.0
    """
    record = recorder(fun, argnums, has_aux, holomorphic, allow_int)

    def value_and_gradient(*args, **kwargs):
        run = record(args, kwargs)
        run.check_outputs(holomorphic)
        if not isinstance(run.output_form, int):
            raise TypeError(f"grad needs a scalar result, not a '{type(run.value).__name__}'; see has_aux and jacobian")
        if getattr(run.value, "ndim", 0):
            raise TypeError(f"grad needs a scalar result, not one of shape {run.value.shape}; sum it, or use jacobian")
        gradient = rebuilt(run.input_form, run.pull([1.0], True))
        return (run.value, run.aux) if has_aux else run.value, gradient

    return value_and_gradient


def grad(fun, argnums=0, has_aux=False, holomorphic=False, allow_int=False):
    """A function that gives the gradient of the scalar `fun` by the argument, or the tuple of arguments, in `argnums`.

    With `has_aux`, `fun` returns a pair, and the result is the gradient of the first item and the second as it is.

    >>> grad(lambda x: (x**2).sum())(array([1.0, 2.0]))
    array([2., 4.])
    """
    both = value_and_grad(fun, argnums, has_aux, holomorphic, allow_int)

    def gradient(*args, **kwargs):
        value, result = both(*args, **kwargs)
        return (result, value[1]) if has_aux else result

    return gradient


def vjp(fun, *primals, has_aux=False):
    """`fun(*primals)`, and a function from a gradient of that to a tuple of the gradients of `primals`.

    >>> value, pull = vjp(sin, zeros(2)); pull(array([1.0, 5.0]))
    (array([1., 5.]),)
    """
    run = run_on_all(fun, primals, has_aux)
    run.record()
    models = [model_of(output) for output in run.outputs]

    def pullback(cotangent):
        leaves = leaves_like(run.output_form, len(models), cotangent)
        if leaves is None:
            raise ValueError("the cotangent must be nested as the function's result is")
        for leaf, model in zip(leaves, models):
            if leaf is not None:
                check_derivative(leaf, model, "cotangent")
        return rebuilt(run.input_form, run.pull(leaves))

    return (run.value, pullback, run.aux) if has_aux else (run.value, pullback)


def jvp(fun, primals, tangents, has_aux=False):
    """`fun(*primals)`, and how fast that changes as `primals` move along `tangents`. Both are tuples or lists.

    >>> print(*jvp(lambda x, y: x * y, (3.0, 5.0), (1.0, 0.0)))
    15.0 5.0
    """
    if not isinstance(primals, (tuple, list)) or not isinstance(tangents, (tuple, list)):
        raise TypeError("jvp takes its primals and its tangents in tuples, as in jvp(f, (x,), (v,))")
    run = run_on_all(fun, primals, has_aux)
    leaves = leaves_like(run.input_form, len(run.inputs), tangents, is_none)
    if leaves is None:
        raise TypeError("the tangents must be nested as the primals are")
    # These are copies, since the function may write to the caller's arrays.
    leaves = [np.array(leaf) if isinstance(leaf, (np.ndarray, list, tuple)) else leaf for leaf in leaves]
    kinds_of([leaf for leaf in leaves if leaf is not None], "the tangents")
    for leaf, input, kind in zip(leaves, run.inputs, run.input_kinds):
        if leaf is not None:
            check_derivative(leaf, input, "tangent")
            if kind not in "fc" and np.any(leaf):
                raise TypeError(NOT_INTEGERS)
    outputs, pushed = _gradient.push_along(run.on_leaves, run.of_varied(run.inputs), run.of_varied(leaves))
    run.finish(outputs)
    tangent = rebuilt(run.output_form, run.with_zeros(pushed))
    return (run.value, tangent, run.aux) if has_aux else (run.value, tangent)


def stop_gradient(x):
    """A copy of `x` that counts as a constant, for every `grad` that is running.

    >>> print(grad(lambda x: x * stop_gradient(x))(3.0))
    3.0
    """
    # No value changes, so what a dataclass derived from its fields still holds.
    leaves, form = flattened(x, all_attributes=True)
    return rebuilt(form, [_gradient.untraced(leaf) for leaf in leaves], all_attributes=True)
