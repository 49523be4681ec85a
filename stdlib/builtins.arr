"""`grad` and its kin. They take numbers and arrays, and any nest of tuples, lists and dicts of them."""
import numpy as np
from numpy import _gradient


def _mapped(function, tree):
    """The same nest, with `function` of each leaf. `None` is a nest with no leaves."""
    if isinstance(tree, np.ndarray):
        return function(tree)
    if isinstance(tree, tuple):
        return _gradient.tuple_like(tree, [_mapped(function, item) for item in tree])
    if isinstance(tree, list):
        return [_mapped(function, item) for item in tree]
    if isinstance(tree, dict):
        result = tree.copy()
        for key, item in tree.items():
            result[key] = _mapped(function, item)
        return result
    return None if tree is None else function(tree)


def _flattened(tree):
    """The leaves, and a copy of the nest with the number of each in its place."""
    leaves = []
    return leaves, _mapped(lambda leaf: leaves.append(leaf) or len(leaves) - 1, tree)


def _rebuilt(form, leaves):
    return _mapped(leaves.__getitem__, form)


def _matched(form, tree, leaves):
    """Puts the leaves of `tree` where `form` has their numbers. Fails unless the two nest alike."""
    if isinstance(form, int):
        leaves[form] = tree
    elif isinstance(form, dict) and isinstance(tree, dict) and set(form) == set(tree):
        for key in form:
            _matched(form[key], tree[key], leaves)
    elif isinstance(form, (tuple, list)) and isinstance(tree, (tuple, list)) and len(form) == len(tree):
        for pair in zip(form, tree):
            _matched(*pair, leaves)
    elif form is not None or tree is not None:
        raise ValueError("the cotangent must be nested as the function's result is")


def _kind(leaf, role):
    """The letter of a leaf's kind of dtype."""
    if isinstance(leaf, (np.ndarray, np.generic)):
        return leaf.dtype.kind
    for number, kind in (float, "f"), (complex, "c"), (bool, "b"), (int, "i"):
        if isinstance(leaf, number):
            return kind
    raise TypeError(f"{role} must be numbers, arrays, or tuples, lists and dicts of them, not '{type(leaf).__name__}'")


class _Run:
    """One traced call of a function: its result, and the tape that leads back to its arguments."""

    def __init__(self, fun, arguments, has_aux, holomorphic=False, allow_int=False):
        self.inputs, self.input_form = _flattened(arguments)
        kinds = [_kind(leaf, "the arguments to differentiate by") for leaf in self.inputs]
        if holomorphic and any([kind != "c" for kind in kinds]):
            raise TypeError("with holomorphic=True, the arguments must be complex")
        self.varied = [at for at, kind in enumerate(kinds) if kind in "fc"]
        if len(self.varied) < len(kinds) and not allow_int:
            raise TypeError(
                "only floats and complex numbers have gradients, not integers: write 2.0 for 2, or use astype(float)"
            )

        def on_leaves(variables):
            result = fun(*self._nested(variables, self.inputs))
            if has_aux:
                if not isinstance(result, (tuple, list)) or len(result) != 2:
                    raise TypeError("with has_aux=True, the function must return a pair")
                result, self.aux = result
            outputs, self.output_form = _flattened(result)
            return outputs

        self.outputs, self.tape = _gradient.trace(on_leaves, [self.inputs[at] for at in self.varied])
        self.output_kinds = [_kind(leaf, "the function's results") for leaf in self.outputs]
        self.value = _rebuilt(self.output_form, self.outputs)
        if has_aux:
            self.aux = _mapped(_gradient.unboxed, self.aux)

    def _nested(self, varied, others):
        leaves = list(others)
        for at, leaf in zip(self.varied, varied):
            leaves[at] = leaf
        return _rebuilt(self.input_form, leaves)

    def pull(self, cotangents, is_last_use=False):
        """The gradient of each argument. That of an integer is zero."""
        gradients = _gradient.pull(self.tape, cotangents, is_last_use)
        if len(gradients) == len(self.inputs):
            return _rebuilt(self.input_form, gradients)
        return self._nested(gradients, [np.zeros(np.shape(leaf))[()] for leaf in self.inputs])

    def check_outputs(self, holomorphic):
        for output, kind in zip(self.outputs, self.output_kinds):
            if holomorphic and kind != "c":
                raise TypeError("with holomorphic=True, the function's result must be complex")
            if kind == "c" and not holomorphic:
                raise TypeError("the function's result is complex: take its real part, or pass holomorphic=True")
            # A branch that returns a plain 0 is a constant like any other.
            if kind not in "fc" and type(output) is not int:
                raise TypeError(f"the function's result must be a float, not {np.asarray(output).dtype}")


def _runner(fun, argnums, has_aux, holomorphic, allow_int):
    """A function from a call's arguments to its `_Run`, and one that picks the gradients that `argnums` asks for."""
    if not callable(fun):
        raise TypeError(f"expected a function to differentiate, not '{type(fun).__name__}'")
    is_single = isinstance(argnums, (int, np.integer))
    numbers = [argnums] if is_single else list(argnums)

    def run(args, kwargs):
        if not all([-len(args) <= number < len(args) for number in numbers]):
            raise TypeError(f"argnums={argnums} needs more positional arguments than the {len(args)} that were given")
        if len({number % len(args) for number in numbers}) < len(numbers):
            raise ValueError(f"argnums={argnums} names an argument twice")

        def of_chosen(*chosen):
            given = list(args)
            for number, argument in zip(numbers, chosen):
                given[number] = argument
            return fun(*given, **kwargs)

        traced = _Run(of_chosen, tuple([args[number] for number in numbers]), has_aux, holomorphic, allow_int)
        traced.check_outputs(holomorphic)
        return traced

    return run, lambda gradients: gradients[0] if is_single else gradients


def value_and_grad(fun, argnums=0, has_aux=False, holomorphic=False, allow_int=False):
    """Like `grad`, but the new function gives `(value, gradient)`, or with `has_aux` `((value, aux), gradient)`.

    >>> print(*value_and_grad(lambda x: x * x)(3.0))
    9.0 6.0
    """
    run, pick = _runner(fun, argnums, has_aux, holomorphic, allow_int)

    def value_and_gradient(*args, **kwargs):
        traced = run(args, kwargs)
        if not isinstance(traced.output_form, int):
            raise TypeError(
                f"grad needs a scalar result, not a '{type(traced.value).__name__}'; see has_aux and jacobian"
            )
        if getattr(traced.value, "ndim", 0):
            raise TypeError(
                f"grad needs a scalar result, not one of shape {traced.value.shape}; sum it, or use jacobian"
            )
        gradient = pick(traced.pull([1.0], is_last_use=True))
        return (traced.value, traced.aux) if has_aux else traced.value, gradient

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
    traced = _Run(fun, primals, has_aux, allow_int=True)
    shapes = [np.shape(output) for output in traced.outputs]

    def pullback(cotangent):
        leaves = [None] * len(shapes)
        _matched(traced.output_form, cotangent, leaves)
        for leaf, shape, kind in zip(leaves, shapes, traced.output_kinds):
            if leaf is not None and np.shape(leaf) != shape:
                raise ValueError(f"a result of shape {shape} cannot take a cotangent of shape {np.shape(leaf)}")
            if leaf is not None and kind != "c" and np.iscomplexobj(leaf):
                raise TypeError("a real result cannot take a complex cotangent")
        return traced.pull(leaves)

    return (traced.value, pullback, traced.aux) if has_aux else (traced.value, pullback)


def jacobian(fun, argnums=0, has_aux=False, holomorphic=False, allow_int=False):
    """A function that gives the derivative of each element of `fun`'s result by each of its argument.

    The result's axes come first. It takes one run of `fun`, and a sweep for each element of the result.

    >>> jacobian(lambda x: x * x[0])(array([2.0, 3.0])).tolist()
    [[4.0, 0.0], [3.0, 2.0]]
    """
    run, pick = _runner(fun, argnums, has_aux, holomorphic, allow_int)

    def block(traced, number):
        shape, rows = np.shape(traced.outputs[number]), []
        cotangents = [None] * len(traced.outputs)
        for index in np.ndindex(shape):
            cotangents[number] = np.zeros(shape)
            cotangents[number][index] = 1
            rows.append(_flattened(traced.pull(cotangents))[0])

        def stacked(at):
            leaf = np.asarray(traced.inputs[at])
            return np.array([row[at] for row in rows], None if rows else leaf.dtype).reshape(shape + leaf.shape)[()]

        return pick(_mapped(stacked, traced.input_form))

    def derivatives(*args, **kwargs):
        traced = run(args, kwargs)
        result = _mapped(lambda number: block(traced, number), traced.output_form)
        return (result, traced.aux) if has_aux else result

    return derivatives


def hessian(fun, argnums=0, has_aux=False, holomorphic=False):
    """A function that gives the second derivatives of `fun`: the `jacobian` of its `jacobian`.

    >>> hessian(lambda p: p[0] ** 2 * p[1])(array([1.0, 2.0])).tolist()
    [[4.0, 2.0], [2.0, 0.0]]
    """
    return jacobian(jacobian(fun, argnums, has_aux, holomorphic), argnums, has_aux, holomorphic)


def stop_gradient(x):
    """A copy of `x` that counts as a constant, for every `grad` that is running.

    >>> print(grad(lambda x: x * stop_gradient(x))(3.0))
    3.0
    """
    return _mapped(_gradient.untraced, x)
