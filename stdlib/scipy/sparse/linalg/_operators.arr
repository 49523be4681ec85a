"""Linear maps that are known only by what they do to vectors."""
import numpy as np
from scipy.sparse import issparse
from scipy.sparse._support import is_scalar


class LinearOperator:
    """A matrix given by its product with a vector, `matvec`, and perhaps by that of its conjugate transpose, `rmatvec`.

    A subclass passes `dtype` and `shape` to `__init__`, and defines `_matvec`, and perhaps `_rmatvec` and `_matmat`.

    >>> from scipy.sparse.linalg import LinearOperator; LinearOperator((3, 3), cumsum) @ [1, 2, 3]
    array([1, 3, 6])
    """

    __array_ufunc__ = None
    ndim = 2

    def __init__(self, *args, **keywords):
        (self._from_functions if type(self) is LinearOperator else self._describe)(*args, **keywords)

    def _describe(self, dtype, shape):
        if len(shape) != 2:
            raise ValueError(f"invalid shape {shape!r} (must be 2-d)")
        self.dtype = None if dtype is None else np.dtype(dtype)
        self.shape = tuple(shape)

    def _from_functions(self, shape, matvec, rmatvec=None, matmat=None, dtype=None, rmatmat=None):
        self._describe(dtype, shape)
        self._matvec = matvec
        self._rmatvec = rmatvec or self._rmatvec
        self._matmat = matmat or self._matmat
        self._rmatmat = rmatmat or self._rmatmat
        if dtype is None:
            self.dtype = self.matvec(np.zeros(shape[1], np.int8)).dtype

    def _matvec(self, x):
        if type(self)._matmat is LinearOperator._matmat:
            raise NotImplementedError("a subclass of LinearOperator must define _matvec or _matmat")
        return self._matmat(x.reshape(-1, 1))

    def _rmatvec(self, x):
        if not hasattr(self, "_adjoint"):
            raise NotImplementedError("rmatvec is not defined")
        return self._adjoint().matvec(x)

    def _matmat(self, X):
        return np.hstack([self.matvec(column[:, None]) for column in X.T])

    def _rmatmat(self, X):
        return np.hstack([self.rmatvec(column[:, None]) for column in X.T])

    def __repr__(self):
        return f"<{self.shape[0]}x{self.shape[1]} {type(self).__name__} with dtype={self.dtype}>"

    def matvec(self, x):
        """The product with a vector or a single column."""
        return _applied(self._matvec, x, *self.shape)

    def rmatvec(self, x):
        """`matvec` of the conjugate transpose."""
        return _applied(self._rmatvec, x, *self.shape[::-1])

    def matmat(self, X):
        """The product with a dense matrix."""
        X = np.asarray(X)
        if X.ndim != 2 or len(X) != self.shape[1]:
            raise ValueError(f"dimension mismatch: {self.shape}, {X.shape}")
        return self._matmat(X)

    def dot(self, x):
        """The product with a vector, a matrix, another operator or a number."""
        if isinstance(x, LinearOperator) or issparse(x):
            x = aslinearoperator(x)
            if self.shape[1] != x.shape[0]:
                raise ValueError(f"cannot multiply the shapes {self.shape} and {x.shape}")
            forward, backward = lambda v: self.matvec(x.matvec(v)), lambda v: x.rmatvec(self.rmatvec(v))
            shape = self.shape[0], x.shape[1]
            return LinearOperator(shape, forward, backward, dtype=np.result_type(self.dtype, x.dtype))
        if is_scalar(x):
            forward, backward = lambda v: x * self.matvec(v), lambda v: np.conj(x) * self.rmatvec(v)
            return LinearOperator(self.shape, forward, backward, dtype=np.result_type(self.dtype, x))
        return self.matvec(x) if np.ndim(x) == 1 else self.matmat(x)

    __matmul__ = __mul__ = __call__ = dot

    def __rmul__(self, x):
        return self.dot(x) if is_scalar(x) else self.T.dot(x.T).T

    __rmatmul__ = __rmul__

    def __truediv__(self, x):
        return self.dot(1 / x)

    def __neg__(self):
        return self.dot(-1)

    def __add__(self, x):
        if not isinstance(x, LinearOperator):
            return NotImplemented
        if self.shape != x.shape:
            raise ValueError(f"cannot add the shapes {self.shape} and {x.shape}")
        forward, backward = lambda v: self.matvec(v) + x.matvec(v), lambda v: self.rmatvec(v) + x.rmatvec(v)
        return LinearOperator(self.shape, forward, backward, dtype=np.result_type(self.dtype, x.dtype))

    def __sub__(self, x):
        return self + -x

    @property
    def H(self):
        """The conjugate transpose."""
        dtype = self.dtype or float
        return LinearOperator(self.shape[::-1], self.rmatvec, self.matvec, self._rmatmat, dtype, self._matmat)

    @property
    def T(self):
        """The transpose."""
        forward, backward = lambda v: self.rmatvec(v.conj()).conj(), lambda v: self.matvec(v.conj()).conj()
        return LinearOperator(self.shape[::-1], forward, backward, dtype=self.dtype or float)


def _applied(function, x, height, width):
    x = np.asarray(x)
    if x.shape != (width,) and x.shape != (width, 1):
        raise ValueError(f"dimension mismatch: {(height, width)}, {x.shape}")
    return np.asarray(function(x)).reshape(height if x.ndim == 1 else (height, 1))


def aslinearoperator(A):
    """A dense or sparse matrix, or anything with `shape` and `matvec`, as a `LinearOperator`.

    >>> from scipy.sparse.linalg import aslinearoperator; aslinearoperator(array([[1, 2]])).rmatvec([10])
    array([10, 20])
    """
    if isinstance(A, LinearOperator):
        return A
    if hasattr(A, "matvec"):
        return LinearOperator(A.shape, A.matvec, getattr(A, "rmatvec", None), dtype=getattr(A, "dtype", None))
    if not issparse(A) and not isinstance(A, np.ndarray):
        raise TypeError(f"a {type(A).__name__} cannot be taken as a linear operator")
    A = A._compressed() if issparse(A) else np.atleast_2d(np.asarray(A))
    transpose = A.T
    backward = (lambda x: (transpose @ x.conj()).conj()) if A.dtype.kind == "c" else lambda x: transpose @ x
    forward = lambda x: A @ x
    return LinearOperator(A.shape, forward, backward, forward, A.dtype, backward)


def norm(x, ord=None, axis=None):
    """The Frobenius norm of a sparse matrix, or its norm 1 or `inf`, or the norms of its rows or columns.

    >>> from scipy import sparse; sparse.linalg.norm(sparse.eye(4))
    np.float64(2.0)
    """
    if not issparse(x):
        raise TypeError("input is not sparse. use numpy.linalg.norm")
    sizes = abs(x) * 1.0
    if axis is None and ord in (None, "fro", "f"):
        return np.linalg.norm(sizes._canonical().data)
    if axis is None and ord in (1, np.inf):
        return sizes.sum(0 if ord == 1 else 1).max()
    if axis is not None and ord == np.inf:
        return sizes.max(axis).toarray().ravel()
    ord = 2 if ord is None else ord
    if axis is None or isinstance(ord, str) or ord <= 0:
        raise NotImplementedError(f"norm does not support ord={ord!r} with axis={axis!r}")
    return np.asarray(sizes.power(ord).sum(axis)).ravel() ** (1 / ord)
