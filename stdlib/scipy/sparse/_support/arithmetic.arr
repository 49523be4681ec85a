"""The operators of the sparse classes. A result is sparse wherever the operation keeps zeros at zero."""
import numpy as np
from scipy.sparse._support import is_scalar, worth_storing


def _is_operand(value):
    return isinstance(value, (Arithmetic, np.ndarray, np.generic, int, float, complex, list, tuple))


def _operator(ufunc, is_reflected=False):
    def method(self, other):
        if not _is_operand(other):
            return NotImplemented
        return self._combined(other, (lambda a, b: ufunc(b, a)) if is_reflected else ufunc)

    return method


def _sum(ufunc, is_reflected=False):
    combine = _operator(ufunc, is_reflected)

    def method(self, other):
        if not is_scalar(other):
            return combine(self, other)
        if worth_storing(np.asarray(other)):
            raise NotImplementedError("adding a nonzero scalar to a sparse array is not supported")
        return -self if is_reflected and ufunc is np.subtract else self.copy()

    return method


class Arithmetic:
    """The half of `Sparse` that computes."""

    def _combined(self, other, ufunc):
        """An elementwise function of two operands."""
        if isinstance(other, Arithmetic):
            if other.shape != self.shape:
                raise ValueError(f"inconsistent shapes {self.shape} and {other.shape}")
            zeros = np.zeros((), other.dtype)
        elif is_scalar(other):
            zeros = other
        else:
            return self._dense(ufunc(self.toarray(), np.asarray(other)))
        own = self._canonical()
        if ufunc(np.zeros((), self.dtype), zeros) != 0:
            return type(own)(ufunc(self.toarray(), other.toarray() if isinstance(other, Arithmetic) else other))
        if is_scalar(other):
            return own._mapped(lambda values: ufunc(values, other))._without_zeros()
        return own._merged(other.asformat(own.format)._in_order(), ufunc)

    __add__ = _sum(np.add)
    __radd__ = _sum(np.add, True)
    __sub__ = _sum(np.subtract)
    __rsub__ = _sum(np.subtract, True)
    __eq__ = _operator(np.equal)
    __ne__ = _operator(np.not_equal)
    __lt__ = _operator(np.less)
    __le__ = _operator(np.less_equal)
    __gt__ = _operator(np.greater)
    __ge__ = _operator(np.greater_equal)

    def maximum(self, other):
        """The greater of each two elements."""
        return self._combined(other, np.maximum)

    def minimum(self, other):
        """The lesser of each two elements."""
        return self._combined(other, np.minimum)

    def __neg__(self):
        return self._mapped(np.negative)

    def __abs__(self):
        return self._summed()._mapped(np.abs)

    def conj(self, copy=True):
        """The complex conjugate."""
        return self._mapped(np.conj) if self.dtype.kind == "c" else self.asformat(None, copy)

    conjugate = conj

    @property
    def real(self):
        """The real parts."""
        return self._mapped(lambda values: values.real.copy())

    @property
    def imag(self):
        """The imaginary parts."""
        return self._mapped(lambda values: values.imag.copy())

    def power(self, n, dtype=None):
        """Each entry to a power other than 0."""
        if not is_scalar(n) or n == 0:
            raise NotImplementedError("the power must be a scalar other than 0, which would make the matrix dense")
        return self._summed()._mapped(lambda values: values.astype(dtype or values.dtype) ** n)

    def sqrt(self):
        """The square root of each element."""
        return self._summed()._mapped(np.sqrt)

    def _spread(self, shape):
        """The matrix broadcast to a shape with two axes."""
        if self._plane == shape:
            return self
        picks = [range(length) if own == length else np.zeros(length, int) for own, length in zip(self._plane, shape)]
        return self._block(*picks)

    def _against_dense(self, dense, ufunc):
        shape = np.broadcast_shapes(self.shape, dense.shape)
        if len(shape) > 2:
            raise ValueError("the dense operand has too many axes")
        plane = (1, *shape)[-2:]
        values, rows, columns = self._spread(plane)._entries()
        return self._like("coo", ufunc(values, np.broadcast_to(dense, plane)[rows, columns]), rows, columns, shape)

    def multiply(self, other):
        """The product element by element, with broadcasting."""
        if is_scalar(other):
            return self._mapped(lambda values: values * other)
        if not isinstance(other, Arithmetic):
            return self._against_dense(np.asarray(other), np.multiply)
        if self.shape == other.shape:
            return self._combined(other, np.multiply)
        # The operand that broadcasts is a single row or column, so it is small even with its zeros.
        larger, line = (self, other) if 1 in other._plane else (other, self)
        np.broadcast_shapes(self.shape, other.shape)
        product = larger._against_dense(line.toarray(), np.multiply)
        return self._like(self._compressed().format, *product._entries(), product.shape)._without_zeros()

    def __truediv__(self, other):
        if not _is_operand(other):
            return NotImplemented
        if is_scalar(other):
            return self._mapped(lambda values: values * (1.0 / other))
        if isinstance(other, Arithmetic):
            return self._dense(np.divide(self.toarray(), other.toarray()))
        return self._against_dense(np.asarray(other), np.divide)

    def __mul__(self, other):
        if not _is_operand(other):
            return NotImplemented
        return self @ other if self._is_matrix and not is_scalar(other) else self.multiply(other)

    def __rmul__(self, other):
        if not _is_operand(other):
            return NotImplemented
        return self.__rmatmul__(other) if self._is_matrix and not is_scalar(other) else self.multiply(other)

    def _in_place(self, ufunc, other):
        if not is_scalar(other) or self.format == "lil":
            return NotImplemented
        ufunc(self.data, other, out=self.data)
        return self

    def __imul__(self, other):
        return self._in_place(np.multiply, other)

    def __itruediv__(self, other):
        return self._in_place(np.multiply, 1.0 / other) if is_scalar(other) else NotImplemented

    def __pow__(self, n):
        if not self._is_matrix:
            return self.power(n)
        side = self.shape[0]
        if self.shape != (side, side):
            raise TypeError("sparse matrix is not square")
        if not is_scalar(n) or n != int(n) or n < 0:
            raise ValueError("exponent must be an integer that is not negative")
        if n == 0:
            return self._like("csr", np.ones(side, self.dtype), np.arange(side), np.arange(side))
        if n == 1:
            return self.copy()
        root = self ** (int(n) // 2)
        return self @ root @ root if n % 2 else root @ root

    def _with_dense(self, other, is_transposed):
        """The product of this matrix, or of its transpose, with a dense vector or matrix."""
        dense = np.asarray(other)
        if dense.ndim not in (1, 2):
            raise ValueError(f"matmul needs a dense operand with one or two axes, not {dense.ndim}")
        product = self._times_dense(dense, is_transposed and self.ndim == 2)
        if self.dtype != product.dtype or dense.dtype != product.dtype:
            product = product.astype(np.promote_types(self.dtype, dense.dtype), copy=False)
        if len(self._shape) == 1:
            return product[0]
        return self._dense(product) if dense.ndim == 2 and isinstance(other, np.matrix) else product

    def __matmul__(self, other):
        if not isinstance(other, Arithmetic):
            return self._with_dense(other, False) if _is_operand(other) else NotImplemented
        if self.shape[-1] != other.shape[0]:
            raise ValueError(f"matmul: dimension mismatch between {self.shape} and {other.shape}")
        if self.ndim == other.ndim == 2:
            return self._compressed()._times_sparse(other)
        if self.ndim == other.ndim:
            return self.multiply(other).sum()
        return (self.reshape(1, -1) @ other if self.ndim == 1 else self @ other.reshape(-1, 1)).reshape(-1)

    def __rmatmul__(self, other):
        if not _is_operand(other):
            return NotImplemented
        return self._with_dense(other.T if isinstance(other, np.ndarray) else np.transpose(other), True).T

    def dot(self, other):
        """The matrix product, or the product with a number."""
        return self.multiply(other) if is_scalar(other) else self @ other
