"""Runs a script under CPython, with central differences for `jacobian` and `value_and_grad`, and a loop for `vmap`."""

import runpy
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[[Any], Any]
STEP = 1e-6


def jacobian(function: Function) -> Function:
    def at(x: Any) -> Any:
        moves = STEP * np.eye(x.size).reshape(-1, *x.shape)
        slopes = np.stack([function(x + move) - function(x - move) for move in moves], -1) / (2 * STEP)
        return slopes.reshape(slopes.shape[:-1] + x.shape)

    return at


def vmap(function: Function) -> Function:
    return lambda examples: np.stack([function(example) for example in examples])


def value_and_grad(function: Function, has_aux: bool = False) -> Function:
    """For a function of a dict of arrays."""

    def slope(arrays: dict[str, Any], name: str) -> Any:
        def of_one(x: Any) -> Any:
            result = function({**arrays, name: x})
            return result[0] if has_aux else result

        return jacobian(of_one)(arrays[name])

    return lambda arrays: (function(arrays), {name: slope(arrays, name) for name in arrays})


runpy.run_path(sys.argv[1], {"jacobian": jacobian, "value_and_grad": value_and_grad, "vmap": vmap})
