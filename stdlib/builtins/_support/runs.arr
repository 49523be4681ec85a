"""Calls a function on traced copies of its arguments."""
import _nests
import numpy as np
from _nests import flattened, kinds_of, rebuilt
from builtins._support import zeros_for
from numpy import _gradient

NOT_INTEGERS = "only floats and complex numbers have gradients, not integers: write 2.0 for 2, or use astype(float)"


class Run:
    """One traced call of a function. Of the leaves of its arguments at `places`, the floats and complex numbers vary.

    `places` is one number or a list, and the form of the inputs is that of the one argument or of a tuple.
    """

    def __init__(self, fun, args, kwargs, places, has_aux):
        self.fun, self.args, self.kwargs, self.places, self.has_aux = fun, args, kwargs, places, has_aux
        chosen = tuple([args[at] for at in places]) if type(places) is list else args[places]
        self.inputs, self.input_form = flattened(chosen)
        self.input_kinds = kinds_of(self.inputs, "the arguments to differentiate by")
        self.is_all_varied = not self.input_kinds.strip("fc")

    def of_varied(self, leaves):
        """Of something for each input, that for those that vary."""
        return leaves if self.is_all_varied else [leaf for leaf, kind in zip(leaves, self.input_kinds) if kind in "fc"]

    def with_varied(self, varied, others):
        varied = iter(varied)
        return [next(varied) if kind in "fc" else other for other, kind in zip(others, self.input_kinds)]

    def on_leaves(self, variables):
        chosen = rebuilt(self.input_form, variables if self.is_all_varied else self.with_varied(variables, self.inputs))
        given = list(self.args)
        if type(self.places) is list:
            for at, argument in zip(self.places, chosen):
                given[at] = argument
        else:
            given[self.places] = chosen
        result = self.fun(*given, **self.kwargs)
        if self.has_aux:
            if not isinstance(result, (tuple, list)) or len(result) != 2:
                raise TypeError("with has_aux=True, the function must return a pair")
            result, self.aux = result
        outputs, self.output_form = flattened(result)
        return outputs

    def finish(self, outputs):
        self.outputs, self.value = outputs, rebuilt(self.output_form, outputs)
        self.output_kinds = kinds_of(outputs, "the function's results")
        if self.has_aux:
            self.aux = _nests.unboxed(self.aux)

    def record(self):
        outputs, self.tape = _gradient.trace(self.on_leaves, self.of_varied(self.inputs))
        self.finish(outputs)

    def pull(self, cotangents, is_last_use=False):
        """The gradient of each input. That of an integer is zero."""
        gradients = _gradient.pull(self.tape, cotangents, is_last_use)
        if self.is_all_varied:
            return gradients
        return self.with_varied(gradients, [np.zeros(np.shape(leaf))[()] for leaf in self.inputs])

    def with_zeros(self, tangents):
        """The tangent of each output, given None for those of constants."""
        return [zeros_for(output) if own is None else own for own, output in zip(tangents, self.outputs)]

    def check_outputs(self, holomorphic):
        if self.output_kinds == "f" and not holomorphic:
            return
        for output, kind in zip(self.outputs, self.output_kinds):
            if holomorphic and kind != "c":
                raise TypeError("with holomorphic=True, the function's result must be complex")
            if kind == "c" and not holomorphic:
                raise TypeError("the function's result is complex: take its real part, or pass holomorphic=True")
            # A branch that returns a plain 0 is a constant like any other.
            if kind not in "fc" and type(output) is not int:
                raise TypeError(f"the function's result must be a float, not {np.asarray(output).dtype}")


def run_on_all(fun, args, has_aux):
    """A `Run` in which every argument is chosen."""
    check_callable(fun, "differentiate")
    return Run(fun, args, {}, list(range(len(args))), has_aux)


def check_callable(fun, purpose):
    if not callable(fun):
        raise TypeError(f"expected a function to {purpose}, not '{type(fun).__name__}'")


def recorder(fun, argnums, has_aux, holomorphic, allow_int):
    """A function from a call's arguments to its recorded `Run`."""
    check_callable(fun, "differentiate")
    is_single = isinstance(argnums, (int, np.integer))
    numbers = [argnums] if is_single else list(argnums)
    fewest_args = max([-number if number < 0 else number + 1 for number in numbers], default=0)

    def record(args, kwargs):
        if len(args) < fewest_args:
            raise TypeError(f"argnums={argnums} needs more positional arguments than the {len(args)} that were given")
        if not is_single and len({number % len(args) for number in numbers}) < len(numbers):
            raise ValueError(f"argnums={argnums} names an argument twice")
        run = Run(fun, args, kwargs, argnums if is_single else numbers, has_aux)
        if holomorphic and run.input_kinds.strip("c"):
            raise TypeError("with holomorphic=True, the arguments must be complex")
        if not (run.is_all_varied or allow_int):
            raise TypeError(NOT_INTEGERS)
        run.record()
        return run

    return record
