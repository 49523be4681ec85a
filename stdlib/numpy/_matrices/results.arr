"""What each of NumPy's functions gives for a `matrix`. One that is not listed is refused, since a result of the wrong
class would change the meaning of a later `*`."""
import numpy as np
from collections import namedtuple

_PLAIN = """
    allclose argwhere array2string array_equal array_equiv array_str asarray asarray_chkfinite ascontiguousarray
    asfortranarray broadcast_arrays broadcast_to can_cast common_type copy copyto corrcoef count_nonzero cov cross diag
    diag_indices_from diagonal digitize einsum expand_dims extract fill_diagonal flatnonzero full generic.__new__
    histogram histogram_bin_edges histogramdd i0 iscomplexobj isfortran isin isrealobj isscalar iterable
    may_share_memory min_scalar_type ndenumerate ndim nonzero outer pad place poly put putmask ravel resize result_type
    save savetxt savez savez_compressed searchsorted setdiff1d setxor1d shape shares_memory sinc size sort_complex
    tensordot trace tril tril_indices_from triu triu_indices_from ufunc.at union1d unique unique_all unique_counts
    unique_inverse unique_values unravel_index unwrap where
    lib.stride_tricks.sliding_window_view
    linalg.cond linalg.cross linalg.det linalg.diagonal linalg.eigvals linalg.eigvalsh linalg.matrix_norm
    linalg.matrix_rank linalg.norm linalg.slogdet linalg.svdvals linalg.tensordot linalg.tensorinv linalg.trace
"""
_PLAIN_MODULES = "emath.", "fft.", "ndarray.", "random.", "testing.", "scipy."
_MATRIX = """
    angle apply_along_axis argpartition argsort array_split asanyarray astype clip compress cumulative_prod
    cumulative_sum diff dot empty_like fix flip fliplr flipud hsplit imag inner isclose isneginf isposinf isreal kron
    matmul matrix_transpose moveaxis nan_to_num ndarray.astype ndarray.to_device ones_like partition permute_dims real
    reshape rollaxis rot90 sort split swapaxes tile transpose vsplit zeros_like ufunc.__call__ ufunc.accumulate
    ufunc.reduce
    linalg.cholesky linalg.inv linalg.matmul linalg.matrix_power linalg.matrix_transpose linalg.pinv linalg.qr
"""
_LIKE_FIRST = """
    cumprod cumsum delete diagflat full_like insert nancumprod nancumsum packbits real_if_close repeat squeeze
    take_along_axis
"""
_REDUCED = """
    all amax amin any argmax argmin average max mean min nanargmax nanargmin nanmax nanmean nanmin nanprod nanstd nansum
    nanvar prod std sum var
"""

# Scripts cannot make NumPy's own named tuples.
_NAMED_RESULTS = {
    name: namedtuple(name, fields, module="numpy.linalg")
    for name, fields in dict(
        EigResult="eigenvalues eigenvectors", EighResult="eigenvalues eigenvectors", QRResult="Q R", SVDResult="U S Vh"
    ).items()
}


def _is_matrix(value):
    return isinstance(value, np.matrix)


def without_matrices(value):
    if _is_matrix(value):
        return value.A
    return type(value)(map(without_matrices, value)) if type(value) in (list, tuple) else value


def with_matrices(result, fewest_axes=1):
    """The result with a matrix for each array that has enough axes."""
    if type(result) is np.ndarray:
        return np.matrix._of(result) if result.ndim >= fewest_axes else result
    if isinstance(result, (list, tuple)):
        parts = [with_matrices(part, fewest_axes) for part in result]
        return type(result)(parts) if type(result) in (list, tuple) else _NAMED_RESULTS[type(result).__name__](*parts)
    return result


def _argument(args, keywords, position, name, default=None):
    return args[position] if position < len(args) else keywords.get(name, default)


def reduced(result, axis):
    """A reduction along the rows gives a column."""
    if isinstance(result, np.generic) and isinstance(axis, tuple):
        return np.matrix(result)
    is_column = type(result) is np.ndarray and result.ndim == 1 and axis in (1, -1, (1,), (-1,))
    return with_matrices(result[:, None] if is_column else result)


def rounded(result, decimals):
    """NumPy rounds to a number of places by way of a plain array."""
    is_direct = decimals == 0 or result.dtype.kind == "c" or result.dtype.kind in "iu" and decimals > 0
    return with_matrices(result) if is_direct else result


def _plain(result, args, keywords):
    return result


def _has_matrix(args, keywords):
    """A list of matrices counts as a plain array."""
    return any(map(_is_matrix, (*args, *keywords.values())))


def _matrix(result, args, keywords):
    is_plain_out = any([result is given for given in (*args, keywords.get("out"))])
    return with_matrices(result) if _has_matrix(args, keywords) and not is_plain_out else result


def _starts_with_matrix(args, keywords):
    return _is_matrix(args[0] if args else keywords.get("a", keywords.get("arr", keywords.get("v"))))


def _like_first(result, args, keywords):
    return with_matrices(result) if _starts_with_matrix(args, keywords) else result


def _rolled(result, args, keywords):
    if _argument(args, keywords, 2, "axis") is None:
        raise NotImplementedError("rolling a matrix needs an axis; use np.roll(m.A, shift) to roll all elements")
    return _like_first(result, args, keywords)


def _like_right_side(result, args, keywords):
    if not _is_matrix(_argument(args, keywords, 1, "b")):
        return result
    # Of what `lstsq` gives, the singular values stay plain.
    return (*with_matrices(result[:2]), *result[2:]) if isinstance(result, tuple) else with_matrices(result)


def _like_each(result, args, keywords):
    if len(args) == 1:
        return _like_first(result, args, keywords)
    return tuple([_like_first(part, [given], keywords) for part, given in zip(result, args)])


def _if_two_axes(result, args, keywords):
    return with_matrices(result, 2) if _has_matrix(args, keywords) else result


def _stacked(result, args, keywords):
    return with_matrices(result) if np.ndim(result) <= 2 else result


def _joined(result, args, keywords):
    if args and _is_matrix(args[0]):
        raise NotImplementedError("joining the rows of one matrix is not supported; give a list of matrices")
    return _stacked(result, args, keywords)


def _reduced(result, args, keywords):
    return reduced(result, _argument(args, keywords, 1, "axis")) if _starts_with_matrix(args, keywords) else result


def _median(result, args, keywords):
    if _argument(args, keywords, 1, "axis") is None:
        raise NotImplementedError("the median of a matrix needs an axis; use np.median(m.A) for that of all elements")
    return _reduced(result, args, keywords)


def _rounded(result, args, keywords):
    return rounded(result, _argument(args, keywords, 1, "decimals", 0)) if _has_matrix(args, keywords) else result


def _as_asked(result, args, keywords):
    return _like_first(result, args, keywords) if keywords.get("subok") else result


_RULES = {
    name: rule
    for names, rule in [
        (_PLAIN, _plain),
        (_MATRIX, _matrix),
        (_LIKE_FIRST, _like_first),
        (_REDUCED, _reduced),
        ("linalg.solve linalg.lstsq", _like_right_side),
        ("atleast_1d atleast_2d", _like_each),
        ("append linalg.eig linalg.eigh linalg.svd", _if_two_axes),
        ("block hstack row_stack vstack linalg.multi_dot", _stacked),
        ("column_stack concat concatenate", _joined),
        ("median", _median),
        ("roll", _rolled),
        ("around round", _rounded),
        ("array", _as_asked),
        ("asmatrix bmat", _plain),
    ]
    for name in names.split()
}


def call_with_arrays(self, function, path, args, keywords):
    """The `__array_subclass__` of a matrix."""
    name = path.removeprefix("numpy.")
    rule = _RULES.get(name, _plain if name.startswith(_PLAIN_MODULES) else None)
    if rule is None:
        raise NotImplementedError(f"{path} does not support np.matrix; give it np.asarray(m)")
    plain_keywords = {key: without_matrices(value) for key, value in keywords.items()}
    return rule(function(*without_matrices(args), **plain_keywords), args, keywords)
