"""Runs a script under CPython, with central differences for `jacobian`, `hessian` and `value_and_grad`."""

import runpy
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[[Any], Any]


def jacobian(function: Function, step: float = 1e-6) -> Function:
    def at(x: Any) -> Any:
        moves = step * np.eye(x.size).reshape(-1, *x.shape)
        slopes = np.stack([function(x + move) - function(x - move) for move in moves], -1) / (2 * step)
        return slopes.reshape(slopes.shape[:-1] + x.shape)

    return at


def hessian(function: Function) -> Function:
    return jacobian(jacobian(function, 1e-4), 1e-4)


def value_and_grad(function: Function, has_aux: bool = False) -> Function:
    """For a function of a dict of arrays."""

    def slope(arrays: dict[str, Any], name: str) -> Any:
        def of_one(x: Any) -> Any:
            result = function({**arrays, name: x})
            return result[0] if has_aux else result

        return jacobian(of_one)(arrays[name])

    return lambda arrays: (function(arrays), {name: slope(arrays, name) for name in arrays})


runpy.run_path(sys.argv[1], {"jacobian": jacobian, "hessian": hessian, "value_and_grad": value_and_grad})
