"""The vector function that a fit or a root finder is given, with its Jacobian and its counts."""
import numpy as np
from scipy._support import EPSILON, as_dense, choose, constant, constant_results, differences, length


def flat_residuals(values):
    values = np.asarray(values)
    if values.dtype.kind == "c":
        raise TypeError("the residuals must be real; give the real and the imaginary parts side by side")
    return values.astype(float).ravel()


def column_norms(matrix):
    return np.sqrt((matrix * matrix).sum(0))


class Residuals:
    def __init__(self, function, jac, start, low=None, high=None, relative_step=None):
        self.function = constant_results(function)
        self.jac = jac if callable(jac) else None
        self.is_central = isinstance(jac, str) and choose("jac", jac, {"2-point": False, "3-point": True}, "cs")
        self.low, self.high = low, high
        self.nfev, self.njev = 1, 0
        first = np.asarray(self.function(start.copy()))
        self.first, self.given_shape = flat_residuals(first), first.shape
        rounding = np.finfo(first.dtype).eps if first.dtype.kind == "f" else EPSILON
        self.relative_step = float(rounding) ** (1 / (2 + self.is_central)) if relative_step is None else relative_step
        self.least_sizes = 1.0 * (start == 0)

    def __call__(self, x):
        self.nfev += 1
        values = flat_residuals(self.function(x.copy()))
        if len(values) != len(self.first):
            raise ValueError(f"the function gave {len(self.first)} residuals, and then {len(values)}")
        return values

    def jacobian(self, x, values):
        """The matrix, and the lengths of its columns."""
        self.njev += 1
        if self.jac is not None:
            slopes = np.atleast_2d(constant(as_dense(self.jac(x.copy()))))
            if slopes.shape != (len(values), len(x)):
                raise ValueError(f"the Jacobian must have the shape {len(values), len(x)}, not {slopes.shape}")
            return slopes, column_norms(slopes)
        sizes = np.maximum(abs(x), self.least_sizes)
        slopes, norms = self._differences(x, values, sizes)
        if sizes.min() < 1e-4:
            # Rounding may have hidden the step of a tiny variable.
            is_lost = (sizes < 1e-4) & (norms * sizes * self.relative_step <= 1e3 * EPSILON * length(values))
            if is_lost.any():
                slopes, norms = self._differences(x, values, np.where(is_lost, 1.0, sizes))
        # A variable near zero takes its scale from how much the others matter.
        self.least_sizes = np.fmin((0.01 * length(norms * x) or np.inf) / norms, 1.0)
        return slopes, norms

    def _differences(self, x, values, sizes):
        self.nfev += len(x) * (1 + self.is_central)
        function = self.function if self.given_shape == values.shape else lambda x: np.ravel(self.function(x))
        slopes = differences(function, x, values, self.relative_step * sizes, self.low, self.high, self.is_central)
        return slopes, column_norms(slopes)


def minpack_residuals(function, jac, start, col_deriv, epsfcn):
    """From the arguments that `fsolve` and `leastsq` share. `epsfcn` is the rounding of the function."""
    by_rows = (lambda x: np.transpose(jac(x))) if jac and col_deriv else jac
    return Residuals(function, by_rows, start, relative_step=epsfcn and max(epsfcn, EPSILON) ** 0.5)
