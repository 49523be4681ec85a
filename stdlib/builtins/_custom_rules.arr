"""`custom_vjp`."""
import functools

import numpy as np
from _nests import flattened, kinds_of, rebuilt
from builtins._support import check_callable, check_derivative, is_none, leaves_like, model_of, zeros_for
from builtins._support import transposed
from numpy import _gradient


def _by_position(fun, args, kwargs):
    """The arguments of a call, with its keywords and defaults in their places, since the rule knows only those."""
    parameters = _gradient.positional_parameters(fun)
    args, kwargs = list(args), dict(kwargs)
    for name, *default in parameters[len(args) :]:
        if name not in kwargs and not default:
            raise TypeError(f"{fun.__name__}() is missing the argument '{name}'")
        args.append(kwargs.pop(name, *default))
    if kwargs:
        raise TypeError(f"a custom rule has no position for the keyword argument '{min(kwargs)}'")
    return args


def _is_array(value):
    return isinstance(value, np.ndarray)


def _checked_gradients(given, input_form, models):
    """What the backward rule gave, as a gradient or None for each leaf of the arguments."""
    if not isinstance(given, (tuple, list)) or len(given) != len(input_form):
        raise TypeError(f"the backward rule must return a tuple of {len(input_form)}: one for each argument")
    gradients = leaves_like(input_form, len(models), given, is_none)
    if gradients is None:
        raise TypeError("each gradient of the backward rule must be nested as its argument is, or be None")
    gradients = [None if model is None else gradient for gradient, model in zip(gradients, models)]
    for gradient, model in zip(gradients, models):
        if gradient is not None:
            check_derivative(gradient, model, "gradient")
    # The rule may use its arrays again.
    return [own.copy() if _is_array(own) else own for own in gradients]


def _with_rule(fwd, bwd, args, fixed_places):
    """The result with its gradient left to `bwd`, in a list, or None if no argument is traced."""
    places = [at for at in range(len(args)) if at not in fixed_places]
    fixed = [args[at] for at in fixed_places]
    inputs, input_form = flattened(tuple([args[at] for at in places]))
    output_forms = []

    def forward(leaves):
        given = list(args)
        for at, argument in zip(places, rebuilt(input_form, leaves)):
            given[at] = argument
        # A write to one of these copies would not reach the caller, as it does in a plain call.
        for leaf, input in zip(leaves, inputs):
            if leaf is not input and _is_array(leaf):
                leaf.setflags(write=False)
        pair = fwd(*given)
        if not isinstance(pair, (tuple, list)) or len(pair) != 2:
            raise TypeError("the forward rule must return a pair: the result, and what the backward rule needs")
        (outputs, output_form), (residuals, residual_form) = map(flattened, pair)
        output_forms.append(output_form)
        kinds = kinds_of(outputs, "the function's results")
        # The tape has no gradient for a result that is no float.
        blanks = [None if kind in "fc" else zeros_for(own) for own, kind in zip(outputs, kinds)]
        output_models = [model_of(own) if kind in "fc" else None for own, kind in zip(outputs, kinds)]
        models = [model_of(leaf) if _gradient.is_traced(input) else None for leaf, input in zip(leaves, inputs)]

        def backward(saved, cotangents):
            fixed_arrays, residuals = saved
            first = [own if array is None else array for own, array in zip(fixed, fixed_arrays)]
            cotangents = [blank if own is None else own for own, blank in zip(cotangents, blanks)]
            given = bwd(*first, rebuilt(residual_form, residuals), rebuilt(output_form, cotangents))
            return _checked_gradients(given, input_form, models)

        def push(saved, tangents):
            return transposed(functools.partial(backward, saved), output_models, tangents)

        return outputs, (tuple([own if _is_array(own) else None for own in fixed]), tuple(residuals)), backward, push

    outputs = _gradient.with_custom_rule(forward, inputs)
    return None if outputs is None else [rebuilt(output_forms[0], outputs)]


def custom_vjp(fun, nondiff_argnums=(), nondiff_argnames=()):
    """`fun`, with a method `defvjp(fwd, bwd)` that gives it a derivative of your own.

    `fwd` takes the same arguments, and returns the result and whatever `bwd` needs. `bwd` takes the arguments in
    `nondiff_argnums`, then that, then the result's gradient. It returns a tuple of the other arguments' gradients.

    >>> step = custom_vjp(floor); step.defvjp(lambda x: (floor(x), None), lambda _, g: (g,)); print(grad(step)(2.5))
    1.0
    """
    check_callable(fun, "give a rule")
    if isinstance(nondiff_argnums, int) or isinstance(nondiff_argnames, str):
        raise TypeError("nondiff_argnums and nondiff_argnames are tuples, as in nondiff_argnums=(0,)")
    names = [name for name, *_ in _gradient.positional_parameters(fun)]
    for name in nondiff_argnames:
        if name not in names:
            raise ValueError(f"nondiff_argnames has {name!r}, which is no positional parameter of the function")
    numbers = [*nondiff_argnums, *map(names.index, nondiff_argnames)]

    def undefined(*args):
        raise AttributeError("this custom_vjp function has no derivative yet; give it one with defvjp(fwd, bwd)")

    rule = [undefined, undefined]

    def customized(*args, **kwargs):
        if not _gradient.depth():
            return fun(*args, **kwargs)
        given = _by_position(fun, args, kwargs)
        if not all([-len(given) <= number < len(given) for number in numbers]):
            raise TypeError(f"nondiff_argnums={nondiff_argnums} needs more arguments than the {len(given)} given")
        result = _with_rule(*rule, given, sorted({number % len(given) for number in numbers}))
        return fun(*args, **kwargs) if result is None else result[0]

    def defvjp(fwd, bwd):
        check_callable(fwd, "run forward")
        check_callable(bwd, "run backward")
        rule[:] = fwd, bwd

    functools.update_wrapper(customized, fun)
    customized.defvjp = defvjp
    return customized
