# Inputs and helpers for scipy.signal, ndimage, io and sparse.
import io

import numpy as np
import scipy

wave60 = (np.sin(np.arange(60) ** 1.5 / 7) + np.arange(60) / 50).round(2)
PHOTO = wave60[:30].reshape(5, 6)
GREYS = (80 * PHOTO + 90).astype(np.uint8)
BLOBS = np.array([[int(mark) for mark in row] for row in "1110001 1010010 1110000 0001111 0101111 0001111".split()])
REGIONS = np.arange(30).reshape(5, 6) // 4 % 3 * 2
SECTIONS = np.array([[0.2, 0.3, 0.1, 1, -0.5, 0.2], [1, -1, 0, 1, 0.3, 0]])
PLANT = [[0, 1], [-2, -0.5]], [[0], [1]], [[1, 0]], [[0.25]]
THIN = np.array([[4, 0, -1, 0], [0, 3, 0, 2.5], [-2, 0, 5, 0], [0, 0, 1, 6]])
ROADS = np.array([[0, 7, 2, 0, 0], [0, 0, 0, 1, 0], [0, 3, 0, 8, 0], [4.5, 0, 0, 0, 0], [0, 0, 0, 0, 0]])
EDGE_MODES = "reflect", "constant", "nearest", "mirror", "wrap"


def wav_bytes(samples, write=None):
    file = io.BytesIO()
    (write or scipy.io.wavfile.write)(file, 8000, samples)
    return file.getvalue()


def wav_of(code, channels, width, samples, order="little", extra=b""):
    """A file with these bytes of samples, after a chunk of odd length that readers skip."""
    number = lambda value, size: value.to_bytes(size, order)
    layout = [(code, 2), (channels, 2), (50, 4), (50 * channels * width, 4), (channels * width, 2), (8 * width, 2)]
    chunks = [(b"fmt ", b"".join(number(*field) for field in layout) + extra), (b"LIST", b"odd"), (b"data", samples)]
    body = b"WAVE" + b"".join(name + number(len(data), 4) + data + bytes(len(data) % 2) for name, data in chunks)
    return io.BytesIO((b"RIFF" if order == "little" else b"RIFX") + number(len(body), 4) + body)


def unsparse(value):
    """What can be recorded of a result that may be sparse."""
    if scipy.sparse.issparse(value):
        return isinstance(value, scipy.sparse.sparray), value.toarray()
    return (type(value).__name__, np.asarray(value)) if isinstance(value, np.matrix) else value


def unsparse_each(values):
    return [unsparse(value) for value in values]


def after_setting(matrix, key, value):
    matrix[key] = value
    return matrix.nnz, matrix.toarray()


def chain_matrix(n):
    return scipy.sparse.diags_array([-1.0, 2 + np.arange(n) / n, -1.0], offsets=[-1, 0, 1], shape=(n, n), format="csr")


def skewed_matrix(n):
    return chain_matrix(n) + 0.1 * scipy.sparse.eye_array(n, k=2)


def sparse_attribute(kind, name):
    """An attribute of a sample of each of the eight classes, or what some calls of that method give and leave."""
    other = scipy.sparse.csr_array(THIN.T)
    calls = {
        "asformat": [("csc",)],
        "astype": [(np.int8,), (complex,)],
        "count_nonzero": [(), (1 if kind.startswith("csc") else 0,)],
        "diagonal": [(), (-2,), (9,)],
        "dot": [(v4,), (other,), (2,)],
        "getcol": [(-1,)],
        "getrow": [(1,)],
        "max": [(), (0,), (1,)],
        "maximum": [(other,)],
        "mean": [(), (0,), (-1,)],
        "min": [(), (1,)],
        "minimum": [(other,), (0,)],
        "multiply": [(other,), (v4,), (other[[0]],), (3,)],
        "power": [(2,)],
        "reshape": [(2, 8)],
        "setdiag": [(7,), ([8, 9], 1)],
        "sum": [(), (0,), (1,)],
    }
    answers = []
    for args in calls.get(name, [()]):
        sample = getattr(scipy.sparse, kind)(abs(THIN) if name == "sqrt" else THIN)
        # SciPy's lists lack a few methods, so there its compressed rows answer.
        sample = sample if hasattr(sample, name) else sample.tocsr()
        value = getattr(sample, name)
        value = value(*args) if callable(value) else value
        answers.append(unsparse(sample if value is None else value))
    return answers
