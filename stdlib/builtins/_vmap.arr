"""`vmap`."""
import numpy as np
from numpy import _native
from _nests import flattened, rebuilt
from builtins._support import check_callable, leaves_like, map_examples


def _is_axis(value):
    return value is None or (isinstance(value, (int, np.integer)) and not isinstance(value, bool))


def _axes_for(axes, form, count, name, subject):
    """The axis, or None, of each leaf."""
    found = leaves_like(form, count, axes, _is_axis)
    if found is None or not all(map(_is_axis, found)):
        raise ValueError(f"{name}={axes!r} must be an integer or None, or be nested as {subject}")
    return found


def _stack_of(leaf, axis):
    """The examples of an argument, along its first axis."""
    if not isinstance(leaf, (np.ndarray, np.generic, int, float, complex)) and not hasattr(leaf, "__array__"):
        raise ValueError(f"vmap cannot map a '{type(leaf).__name__}'; give it None in in_axes")
    array = np.asarray(leaf)
    if not -array.ndim <= axis < array.ndim:
        raise ValueError(
            f"vmap cannot map axis {axis} of an argument of shape {array.shape}; give a shared one None in in_axes. "
            "Each item of a list or a tuple is an argument of its own"
        )
    return np.moveaxis(array, axis, 0) if axis else array


def _placed(column, axis, sources):
    if axis is None:
        return column.shared()
    stack = _native.beside(column.stacked(), *sources)
    if not -stack.ndim <= axis < stack.ndim:
        raise ValueError(f"out_axes cannot put the examples on axis {axis} of a result of shape {stack.shape[1:]}")
    return np.ascontiguousarray(np.moveaxis(stack, 0, axis)) if axis else stack


def vmap(fun, in_axes=0, out_axes=0):
    """A function that calls `fun` on each example, and stacks the results. It runs them together where it can.

    `in_axes` is the axis of the examples in all the arguments, or a tuple with one for each. None marks an argument
    that they share, and keyword arguments have theirs first. `out_axes` is the axis of the examples in the results.

    >>> vmap(dot, in_axes=(0, None))(eye(2), array([3.0, 4.0]))
    array([3., 4.])
    """
    check_callable(fun, "map")

    def mapped(*args, **kwargs):
        if isinstance(in_axes, (tuple, list)) and len(in_axes) != len(args):
            raise ValueError(f"in_axes has {len(in_axes)} entries, for {len(args)} positional arguments")
        each_axes = list(in_axes) if isinstance(in_axes, (tuple, list)) else [in_axes] * len(args)
        # A shared argument is handed on as it is, whatever it holds.
        places = [at for at, axes in enumerate(each_axes) if axes is not None]
        leaves, form = flattened(([args[at] for at in places], kwargs))
        axes = _axes_for([each_axes[at] for at in places], form[0], len(leaves), "in_axes", "the arguments are")
        for number in flattened(form[1])[0]:
            axes[number] = 0
        numbers = [number for number, axis in enumerate(axes) if axis is not None]
        stacks = [_stack_of(leaves[number], axes[number]) for number in numbers]
        sizes = sorted({len(stack) for stack in stacks})
        if len(sizes) != 1:
            problem = f"axes of one size, not of {' and '.join(map(str, sizes))}" if sizes else "an argument to map"
            raise ValueError(f"vmap needs {problem}")
        are_all_arrays = len(stacks) == len(args) and not kwargs and all([isinstance(own, int) for own in form[0]])
        first = []

        def call(example):
            if are_all_arrays:
                result = fun(*example)
            else:
                given, own = list(args), leaves.copy()
                for number, leaf in zip(numbers, example):
                    own[number] = leaf
                positional, named = rebuilt(form, own)
                for at, argument in zip(places, positional):
                    given[at] = argument
                result = fun(*given, **named)
            results, result_form = flattened(result)
            if not first:
                first.extend([result_form, len(results)])
            elif not (isinstance(result_form, int) and isinstance(first[0], int)):
                results = leaves_like(*first, result) if len(results) == first[1] else None
                if results is None or isinstance(first[0], int):
                    raise ValueError("vmap cannot stack results that are nested in different ways")
            return results

        columns = map_examples(call, stacks, sizes[0])
        result_axes = _axes_for(out_axes, *first, "out_axes", "the result is")
        return rebuilt(first[0], [_placed(column, axis, stacks) for column, axis in zip(columns, result_axes)])

    return mapped
