"""The checks of a matrix that SciPy's functions share."""
import numpy as np


def checked(a, check_finite):
    a = np.asarray(a)
    if check_finite and not np.isfinite(a).all():
        raise ValueError("the array holds NaN or infinity")
    return a


def checked_floats(a, check_finite):
    """The array in the narrowest of LAPACK's dtypes that holds it."""
    a = checked(a, check_finite)
    return a.astype(np.result_type(a, np.float32), copy=False)


def checked_square(a, check_finite):
    a = np.atleast_2d(checked_floats(a, check_finite))
    if a.shape[-2] != a.shape[-1]:
        raise ValueError(f"expected square matrices, not shape {a.shape}")
    return a


def adjoint(a):
    return a.conj().mT if a.dtype.kind == "c" else a.mT
