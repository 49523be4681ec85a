"""Files and bytes that are compressed with gzip."""

# effects of the package: Outside

from gzip import GzipFile as _GzipFile
from io import BytesIO, TextIOWrapper


# effects: Outside, NeverSwallows
def open(filename, mode="rb", compresslevel=9, encoding=None, errors=None, newline=None):
    """Opens a compressed file, by its path or as an open binary file. It holds bytes, or with `'t'` in the mode text."""
    is_text = "t" in mode
    if is_text and "b" in mode:
        raise ValueError(f"invalid mode: {mode!r}")
    if not is_text and (encoding, errors, newline) != (None, None, None):
        raise ValueError("a binary file takes no encoding, errors or newline")
    is_open = hasattr(filename, "read") or hasattr(filename, "write")
    path, opened = (None, filename) if is_open else (filename, None)
    file = _GzipFile(path, mode.replace("t", ""), compresslevel, opened)
    return TextIOWrapper(file, encoding, errors, newline) if is_text else file


def compress(data, compresslevel=9, *, mtime=None):
    """The bytes of a gzip file that holds `data`.

    >>> import gzip; gzip.compress(b'abc')[:2]
    b'\\x1f\\x8b'
    """
    packed = BytesIO()
    with _GzipFile(None, "wb", compresslevel, packed, mtime) as file:
        file.write(data)
    return packed.getvalue()


def decompress(data):
    """What the bytes of a gzip file hold, or those of several joined.

    >>> import gzip; gzip.decompress(gzip.compress(b'ab') + gzip.compress(b'c'))
    b'abc'
    """
    return _GzipFile(fileobj=BytesIO(data)).read()
