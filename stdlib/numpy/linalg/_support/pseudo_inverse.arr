"""What the `pinv` and `lstsq` of NumPy and SciPy share."""
import numpy as np
from numpy import _gradient


def _has_clear_rank(s, is_kept):
    """Whether the singular values that are dropped are only rounding errors."""
    return bool((is_kept | (s <= 100 * np.finfo(s.dtype).eps * s[..., :1])).all())


def clear_pinv(a, u, s, vh, is_kept):
    """The pseudo-inverse near `a`, at the same rank. Unlike singular vectors, it has derivatives where values tie.

    It is None if the rank is not clear.
    """
    if not _has_clear_rank(s, is_kept):
        return None
    u, s, vh = stop_gradient((u, s, vh))
    scale = np.where(is_kept, 1 / s, 0)[..., None]
    columns, rows = scale * (vh @ a.conj().mT), (a.conj().mT @ u) * scale.mT
    dropped = np.eye(s.shape[-1], dtype=bool) & ~is_kept[..., None]
    return rows @ np.linalg.solve(columns @ a @ rows + dropped, columns)


def pinv_from_svd(a, u, s, vh, is_kept):
    if _gradient.is_traced(a) and (inverse := clear_pinv(a, u, s, vh, is_kept)) is not None:
        return inverse
    inverted = np.where(is_kept, 1 / np.where(is_kept, s, 1), 0)
    return vh.conj().mT @ (inverted[..., None] * u.conj().mT)
