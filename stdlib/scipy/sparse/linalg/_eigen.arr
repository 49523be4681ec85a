"""A few eigenvalues or singular values of a large matrix."""
import numpy as np
from numpy import _gradient
from scipy import linalg
from scipy._support import choose, refuse
from scipy.sparse import csr_array, eye_array, issparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, gmres, splu
from scipy.sparse.linalg._support import Search


class ArpackError(RuntimeError):
    """An eigensolver failed."""


class ArpackNoConvergence(ArpackError):
    """An eigensolver ran out of iterations. `eigenvalues` and `eigenvectors` have what it had found.

    >>> from scipy.sparse.linalg import ArpackNoConvergence
    >>> ArpackNoConvergence('only one', [2.0], [[1.0]]).eigenvalues
    [2.0]
    """

    def __init__(self, msg, eigenvalues, eigenvectors):
        super().__init__(f"ARPACK error -1: {msg}")
        self.eigenvalues = eigenvalues
        self.eigenvectors = eigenvectors


def _inverse(A, M=None, sigma=0):
    """The function that solves `(A - sigma M) x = b`."""
    if all(issparse(each) or isinstance(each, np.ndarray) or each is None for each in (A, M)):
        shifted = csr_array(A) - sigma * (eye_array(A.shape[0]) if M is None else csr_array(M))
        factors = splu(shifted)
        return lambda b: factors._solution(b, False)
    shifted = aslinearoperator(A) - sigma * aslinearoperator(eye_array(A.shape[0]) if M is None else M)

    def solve(b):
        x, info = gmres(shifted, b, rtol=1e-12, restart=100)
        if info != 0:
            raise ValueError("gmres could not invert the operator; pass its inverse as OPinv or Minv")
        return x

    return solve


def _eigenpairs(A, k, M, sigma, merits, v0, ncv, maxiter, tol, Minv, OPinv, is_hermitian):
    """The `k` values with most merit, in that order, and their vectors. Several `merits` share `k` between them."""
    times, n = aslinearoperator(A), A.shape[0]
    mass = None if M is None else aslinearoperator(M)
    if times.shape != (n, n) or M is not None and mass.shape != (n, n):
        raise ValueError(f"expected square matrices of one shape (shape={A.shape})")
    if k < 1:
        raise ValueError(f"k must be greater than 0, not {k}")
    if maxiter is not None and maxiter < 1 or ncv is not None and ncv <= k:
        raise ValueError("maxiter must be positive, and ncv greater than k")
    dtype = np.result_type(times.dtype, float if M is None else mass.dtype, float)
    weigh = (lambda x: x) if M is None else mass.dot
    random = np.random.default_rng(0)
    probe = random.standard_normal(n) / np.sqrt(n)
    sizes = np.linalg.norm(times.matvec(probe)), np.linalg.norm(weigh(probe))
    _gradient.refuse_traced(np.array(sizes), "a sparse eigensolver")
    if not np.isfinite(sizes).all():
        raise ArpackError("the matrix has elements that are not finite")
    if sigma is not None:
        solve = _inverse(A, M, sigma) if OPinv is None else aslinearoperator(OPinv).matvec
        apply = lambda x: solve(weigh(x))
    elif M is not None:
        solve = _inverse(M) if Minv is None else aslinearoperator(Minv).matvec
        apply = lambda x: solve(times.matvec(x))
    else:
        apply = times.matvec
    width = max(2 * k + 8, 24, ncv or 0)
    counts = [k] if len(merits) == 1 else [k // 2, k - k // 2]
    shares = [(merit, count) for merit, count in zip(merits, counts) if count]

    def best_in(basis):
        """The basis spans an invariant subspace. Values come from A itself, to be as good far from `sigma`."""
        images, weighed = times.matmat(basis), weigh(basis)
        if is_hermitian:
            values, vectors = linalg.eigh(basis.conj().T @ images, basis.conj().T @ weighed)
        else:
            values, vectors = np.linalg.eig(np.linalg.lstsq(weighed, images)[0])
        seen = values if sigma is None else 1 / np.where(values == sigma, 1e-300, values - sigma)
        order = np.concatenate([np.argsort(-merit(seen), kind="stable")[:count] for merit, count in shares])
        values, vectors = values[order], vectors[:, order]
        errors = np.linalg.norm(images @ vectors - weighed @ vectors * values, axis=0)
        scales = (sizes[0] + (abs(values) + abs(sigma or 0)) * sizes[1]) * np.linalg.norm(basis @ vectors, axis=0)
        return values, basis @ vectors, errors <= max(100 * tol, 1e-7) * scales

    if n <= width + k + 16:
        # The span of the operator leaves out the infinite eigenvalues of a singular M.
        span = np.eye(n, dtype=dtype)
        if M is not None and sigma is not None and np.linalg.matrix_rank(weigh(span)) < n:
            span = linalg.svd(np.column_stack([apply(x) for x in span]))[0][:, : np.linalg.matrix_rank(weigh(span))]
        return best_in(span)[:2]
    inverted_size = None if sigma is None else sizes[0] / sizes[1]
    search = Search(apply, weigh if is_hermitian else lambda x: x, n, dtype, is_hermitian, inverted_size, random)
    start = None if v0 is None else np.asarray(v0).astype(dtype).reshape(n)
    is_found = all(search.find(merit, count, width, maxiter or 10 * n, tol, start) for merit, count in shares)
    if len(search.locked) == 0:
        raise ArpackNoConvergence(f"No convergence (0/{k} eigenvectors converged)", np.zeros(0), np.zeros((n, 0)))
    values, vectors, is_right = best_in(search.locked.T)
    if not is_found or not is_right.all():
        message = f"No convergence ({is_right.sum()}/{k} eigenvectors converged, and better ones may exist)"
        raise ArpackNoConvergence(message, values[is_right], vectors[:, is_right])
    return values, vectors


def _precision(A):
    return np.finfo(A.dtype if np.dtype(A.dtype).kind in "fc" else float).dtype


def _check_count(A, k, most):
    if k > most and (issparse(A) or isinstance(A, LinearOperator)):
        raise TypeError(f"k must be at most {most} for this sparse matrix; use scipy.linalg on a dense one")


def eigsh(A, k=6, M=None, sigma=None, which="LM", v0=None, ncv=None, maxiter=None, tol=0, return_eigenvectors=True,
          Minv=None, OPinv=None, mode="normal", rng=None):
    """`k` eigenvalues of a Hermitian matrix in rising order, and their vectors, for `A x = w M x`.

    `which` asks for the largest or smallest magnitudes (`'LM'`, `'SM'`), values (`'LA'`, `'SA'`) or both ends (`'BE'`).
    Given `sigma`, that is said of `1 / (w - sigma)`, so the default finds those nearest to it, and quickly.

    >>> from scipy import sparse; sparse.linalg.eigsh(sparse.diags(arange(100.0)), 2)[0].round(9)
    array([98., 99.])
    """
    choose("mode", mode, {"normal": None}, "buckling cayley")
    ends = {"LM": [abs], "SM": [lambda w: -abs(w)], "LA": [np.real], "SA": [np.negative], "BE": [np.negative, np.real]}
    merits = choose("which", which, ends)
    _check_count(A, k, A.shape[0] - 1)
    values, vectors = _eigenpairs(A, k, M, sigma, merits, v0, ncv, maxiter, tol, Minv, OPinv, True)
    precision = _precision(A)
    if not return_eigenvectors and sigma is None and which != "BE":
        return values[::-1].astype(precision)
    order = np.argsort(values)
    values = values[order].astype(precision)
    dtype = np.result_type(precision, 1j) if vectors.dtype.kind == "c" else precision
    return (values, vectors[:, order].astype(dtype)) if return_eigenvectors else values


def eigs(A, k=6, M=None, sigma=None, which="LM", v0=None, ncv=None, maxiter=None, tol=0, return_eigenvectors=True,
         Minv=None, OPinv=None, OPpart=None, rng=None):
    """`k` eigenvalues of any square matrix, from the most wanted on, and their vectors. See `eigsh`.

    `which` asks for the largest or smallest magnitudes (`'LM'`, `'SM'`), real parts (`'LR'`, `'SR'`) or imaginary parts
    (`'LI'`, `'SI'`), whose signs do not count for a real matrix.

    >>> from scipy import sparse; sparse.linalg.eigs(sparse.diags(arange(100.0)), 2)[0].real.round(9)
    array([99., 98.])
    """
    refuse("eigs", OPpart=OPpart)
    is_real = np.dtype(A.dtype).kind != "c"
    if is_real and sigma is not None:
        if np.imag(sigma) != 0:
            raise NotImplementedError("eigs supports a complex sigma only for a complex matrix")
        sigma = np.real(sigma)
    measures = {"M": abs, "R": np.real, "I": lambda w: abs(w.imag) if is_real else w.imag}
    merits = {"L" + name: measure for name, measure in measures.items()}
    merits |= {"S" + name: lambda w, measure=measure: -measure(w) for name, measure in measures.items()}
    _check_count(A, k, A.shape[0] - 2)
    merit = choose("which", which, merits)
    values, vectors = _eigenpairs(A, k, M, sigma, [merit], v0, ncv, maxiter, tol, Minv, OPinv, False)
    dtype = np.result_type(_precision(A), 1j)
    return (values.astype(dtype), vectors.astype(dtype)) if return_eigenvectors else values.astype(dtype)


def svds(A, k=6, ncv=None, tol=0, which="LM", v0=None, maxiter=None, return_singular_vectors=True, solver="arpack",
         rng=None, options=None, *, random_state=None):
    """The `k` largest singular values, or smallest for `'SM'`, in rising order, between their left and right vectors.

    >>> from scipy import sparse; sparse.linalg.svds(sparse.diags(arange(100.0)), 2)[1].round(9)
    array([98., 99.])
    """
    choose("solver", solver, {"arpack": None}, "lobpcg propack")
    refuse("svds", options=options)
    merit = choose("which", which, {"LM": np.real, "SM": np.negative})
    wants = choose("return_singular_vectors", return_singular_vectors, {True: "u vh", False: "", "u": "u", "vh": "vh"})
    A = aslinearoperator(A if hasattr(A, "shape") else np.asarray(A))
    if not 0 < k < min(A.shape):
        raise ValueError("`k` must be an integer satisfying `0 < k < min(A.shape)`.")
    is_wide = A.shape[0] < A.shape[1]
    tall = A.H if is_wide else A
    _, basis = _eigenpairs(tall.H @ tall, k, None, None, [merit], v0, ncv, maxiter, tol**2, None, None, True)
    # The squares have lost the small values' digits, which the matrix itself gives back.
    left, values, right = np.linalg.svd(tall.matmat(basis), full_matrices=False)
    left, values, right = left[:, ::-1], values[::-1].astype(_precision(A)), right[::-1] @ basis.conj().T
    dtype = A.dtype if np.dtype(A.dtype).kind in "fc" else float
    u, vh = (right.conj().T, left.conj().T) if is_wide else (left, right)
    if not wants:
        return values
    return u.astype(dtype) if "u" in wants else None, values, vh.astype(dtype) if "vh" in wants else None
