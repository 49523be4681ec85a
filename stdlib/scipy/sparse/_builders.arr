"""Sparse matrices from diagonals, blocks and products. One that is made from others is an array if any of those is."""
import numpy as np
from scipy.sparse import coo_matrix, issparse, sparray
from scipy.sparse._support import from_entries, is_scalar, pointers_from, worth_storing


def _joined(pieces, dtype):
    """The entries of several matrices, each given as values, rows and columns."""
    values, rows, columns = zip(*pieces) if pieces else ([np.zeros(0, dtype)], [np.zeros(0, int)], [np.zeros(0, int)])
    values = np.concatenate(values)
    return values.astype(dtype or values.dtype, copy=False), np.concatenate(rows), np.concatenate(columns)


def _banded(diagonals, offsets, shape, format, dtype, is_matrix):
    """Each diagonal has its full length, or one value."""
    if len(set(offsets)) < len(offsets):
        raise ValueError("offset array contains duplicates")
    pieces = []
    for values, offset in zip(diagonals, offsets):
        rows = np.arange(max(-offset, 0), min(shape[0], shape[1] - offset))
        values = np.broadcast_to(values, rows.shape)
        is_kept = worth_storing(values)
        pieces.append((values[is_kept], rows[is_kept], rows[is_kept] + offset))
    return from_entries(format or "csr", is_matrix, *_joined(pieces, dtype), shape)


def _from_diagonals(diagonals, offsets, shape, format, dtype, is_matrix):
    if is_scalar(offsets):
        if len(diagonals) and not is_scalar(diagonals[0]):
            raise ValueError("Different number of diagonals and offsets.")
        diagonals = [diagonals]
    diagonals, offsets = [np.atleast_1d(np.asarray(each)) for each in diagonals], np.ravel(offsets).tolist()
    if len(diagonals) != len(offsets):
        raise ValueError("Different number of diagonals and offsets.")
    shape = (len(diagonals[0]) + abs(offsets[0]),) * 2 if shape is None else shape
    for number, offset in enumerate(offsets):
        length = min(shape[0] + offset, shape[1] - offset, *shape)
        if length < 0 or diagonals[number].ndim > 1 or 1 != len(diagonals[number]) < length:
            raise ValueError(f"diagonal {number}, at the offset {offset}, does not fit the shape {tuple(shape)}")
        diagonals[number] = diagonals[number][:length]
    if dtype is ...:
        dtype = np.result_type(*[each.dtype if each.dtype.kind in "fc" else float for each in diagonals])
    return _banded(diagonals, offsets, shape, format, dtype, is_matrix)


def diags_array(diagonals, /, *, offsets=0, shape=None, format=None, dtype=...):
    """An array with these diagonals, each so far above the main one. A single value fills its diagonal.

    Integers become floats, unless `dtype` is given or is None.

    >>> from scipy import sparse; sparse.diags_array([1, -2], offsets=[0, 1], shape=(2, 3)).toarray().tolist()
    [[1.0, -2.0, 0.0], [0.0, 1.0, -2.0]]
    """
    return _from_diagonals(diagonals, offsets, shape, format, dtype, False)


def diags(diagonals, offsets=0, shape=None, format=None, dtype=...):
    """`diags_array` as a matrix.

    >>> from scipy import sparse; sparse.diags([1.0, 2.0]).toarray().tolist()
    [[1.0, 0.0], [0.0, 2.0]]
    """
    return _from_diagonals(diagonals, offsets, shape, format, dtype, True)


def spdiags(data, diags, m=None, n=None, format=None):
    """A matrix with a diagonal for each row of `data`, whose elements stay in their columns.

    >>> from scipy import sparse; sparse.spdiags([1, 2, 3], 1, 2, 3).toarray().tolist()
    [[0, 2, 0], [0, 0, 3]]
    """
    data, offsets = np.atleast_2d(np.asarray(data)), np.ravel(diags).tolist()
    if data.ndim != 2 or len(data) != len(offsets):
        raise ValueError(f"there must be a row of data for each of the {len(offsets)} offsets")
    m, n = (data.shape[1],) * 2 if m is None else m if n is None else (m, n)
    data = np.pad(data, [(0, 0), (0, max(n - data.shape[1], 0))])
    diagonals = [row[max(offset, 0) : max(min(m + offset, n), 0)] for row, offset in zip(data, offsets)]
    return _banded(diagonals, offsets, (m, n), format, data.dtype, True)


def eye_array(m, n=None, *, k=0, dtype=float, format=None):
    """An array with ones on the diagonal that is `k` above the main one.

    >>> from scipy import sparse; sparse.eye_array(2, k=1).toarray().tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    return _banded([np.ones(1, dtype)], [k], (int(m), int(m if n is None else n)), format, dtype, False)


def eye(m, n=None, k=0, dtype=float, format=None):
    """`eye_array` as a matrix.

    >>> from scipy import sparse; sparse.eye(1, 3).toarray()
    array([[1., 0., 0.]])
    """
    return _banded([np.ones(1, dtype)], [k], (int(m), int(m if n is None else n)), format, dtype, True)


def identity(n, dtype="d", format=None):
    """The identity matrix.

    >>> from scipy import sparse; sparse.identity(3).diagonal()
    array([1., 1., 1.])
    """
    return eye(n, dtype=dtype, format=format)


def _as_sparse(block):
    return block if issparse(block) else coo_matrix(np.asarray(block))


def _are_matrices(blocks):
    return not any(isinstance(block, sparray) for block in blocks)


def kron(A, B, format=None):
    """The Kronecker product: `B` times each element of `A`, in blocks.

    >>> from scipy import sparse; sparse.kron([[1, 10]], [[1, 2]]).toarray()
    array([[ 1,  2, 10, 20]])
    """
    A, B = _as_sparse(A), _as_sparse(B)
    (a, a_rows, a_columns), (b, b_rows, b_columns) = A._entries(), B._entries()
    height, width = B._plane
    rows = np.add.outer(a_rows.astype(int) * height, b_rows).ravel()
    columns = np.add.outer(a_columns.astype(int) * width, b_columns).ravel()
    shape = A._plane[0] * height, A._plane[1] * width
    return from_entries(format or "csr", _are_matrices([A, B]), np.outer(a, b).ravel(), rows, columns, shape)


def kronsum(A, B, format=None):
    """`kron(I, A) + kron(B, I)` of square matrices, such as the Laplacian of a grid from those of its sides.

    >>> from scipy import sparse; sparse.kronsum([[1]], [[2, 3], [4, 5]]).toarray().tolist()
    [[3, 3], [4, 6]]
    """
    A, B = _as_sparse(A), _as_sparse(B)
    if A.shape[0] != A.shape[-1] or B.shape[0] != B.shape[-1]:
        raise ValueError("both matrices must be square")
    same = lambda matrix: (eye if _are_matrices([A, B]) else eye_array)(matrix.shape[0], dtype=matrix.dtype)
    return (kron(same(B), A) + kron(B, same(A))).asformat(format)


def _shifted(block, row, column):
    values, rows, columns = block._entries()
    return values, rows.astype(int) + row, columns.astype(int) + column


def _common_length(blocks, axis):
    lengths = {block._plane[axis] for block in blocks if block is not None}
    if len(lengths) > 1:
        raise ValueError(f"blocks side by side have incompatible lengths along axis {axis}: {sorted(lengths)}")
    return max(lengths, default=0)


def _stacked_lines(blocks, shape, dtype, is_matrix):
    """Compressed blocks that lie one after another along their lines need no sorting."""
    result = from_entries(blocks[0].format, is_matrix, *_joined([], dtype), shape)
    values = np.concatenate([block.data for block in blocks])
    pointers = pointers_from(np.concatenate([np.diff(block.indptr) for block in blocks]))
    indices = np.concatenate([block.indices for block in blocks])
    result._set_parts(values.astype(dtype or values.dtype, copy=False), indices, pointers)
    return result


def _from_blocks(blocks, format, dtype, may_be_matrix):
    if not len(blocks) or any(issparse(row) or len(row) != len(blocks[0]) or not len(row) for row in blocks):
        raise ValueError("blocks must be 2-D")
    grid = [[None if block is None else _as_sparse(block) for block in row] for row in blocks]
    tops = pointers_from([_common_length(row, 0) for row in grid]).tolist()
    lefts = pointers_from([_common_length(column, 1) for column in zip(*grid)]).tolist()
    shape = tops[-1], lefts[-1]
    every = [block for row in grid for block in row]
    is_matrix = may_be_matrix and _are_matrices(every)
    formats = {getattr(block, "format", None) for block in every}
    shared = formats.pop() if formats in ({"csr"}, {"csc"}) else "coo"
    if shared == "csr" and len(grid[0]) == 1 or shared == "csc" and len(grid) == 1:
        return _stacked_lines(every, shape, dtype, is_matrix).asformat(format)
    placed = [(block, top, left) for row, top in zip(grid, tops) for block, left in zip(row, lefts)]
    pieces = [_shifted(*each) for each in placed if each[0] is not None]
    return from_entries(format or shared, is_matrix, *_joined(pieces, dtype), shape)


def bmat(blocks, format=None, dtype=None):
    """A matrix from rows of blocks, where None is a block of zeros.

    >>> from scipy import sparse; sparse.bmat([[sparse.eye(1), None], [None, [[2, 3]]]]).toarray().tolist()
    [[1.0, 0.0, 0.0], [0.0, 2.0, 3.0]]
    """
    return _from_blocks(blocks, format, dtype, True)


def block_array(blocks, *, format=None, dtype=None):
    """`bmat` as an array.

    >>> from scipy import sparse; sparse.block_array([[sparse.eye(2), None], [None, sparse.eye(1)]]).shape
    (3, 3)
    """
    return _from_blocks(blocks, format, dtype, False)


def hstack(blocks, format=None, dtype=None):
    """Matrices side by side.

    >>> from scipy import sparse; sparse.hstack([sparse.eye(2), sparse.eye(2)]).shape
    (2, 4)
    """
    return bmat([list(blocks)], format, dtype)


def vstack(blocks, format=None, dtype=None):
    """Matrices one below another.

    >>> from scipy import sparse; sparse.vstack([sparse.eye(2), sparse.eye(2)]).shape
    (4, 2)
    """
    return bmat([[block] for block in blocks], format, dtype)


def block_diag(mats, format=None, dtype=None):
    """Matrices along the diagonal.

    >>> from scipy import sparse; sparse.block_diag([[[1, 2]], [[3]]]).toarray().tolist()
    [[1, 2, 0], [0, 0, 3]]
    """
    blocks = [_as_sparse(block) for block in mats]
    tops, lefts = [pointers_from([block._plane[axis] for block in blocks]).tolist() for axis in (0, 1)]
    entries = _joined(list(map(_shifted, blocks, tops, lefts)), dtype)
    return from_entries(format or "coo", _are_matrices(blocks), *entries, (tops[-1], lefts[-1]))


def _triangle(A, keeps, k, format):
    A = _as_sparse(A)
    values, rows, columns = A._entries()
    is_kept = keeps(columns - rows, k)
    return A._like(format or "coo", values[is_kept], rows[is_kept], columns[is_kept])


def tril(A, k=0, format=None):
    """What lies on or below the diagonal that is `k` above the main one.

    >>> from scipy import sparse; sparse.tril([[1, 2], [3, 4]]).toarray().tolist()
    [[1, 0], [3, 4]]
    """
    return _triangle(A, np.less_equal, k, format)


def triu(A, k=0, format=None):
    """What lies on or above the diagonal that is `k` above the main one.

    >>> from scipy import sparse; sparse.triu([[1, 2], [3, 4]]).toarray().tolist()
    [[1, 2], [0, 4]]
    """
    return _triangle(A, np.greater_equal, k, format)


def find(A):
    """The rows, columns and values of the elements that are not zero, row by row.

    >>> from scipy import sparse; [part.tolist() for part in sparse.find([[0, 7], [8, 0]])]
    [[0, 1], [1, 0], [7, 8]]
    """
    values, rows, columns = _as_sparse(A).tocsr()._in_order()._entries()
    return rows[values != 0], columns[values != 0], values[values != 0]
