"""Arrays in files: NumPy's own formats, tables of text, and raw elements."""
import numpy as np
from numpy import _gradient, _native

_FILLS = {"b": False, "i": -1, "u": 0, "M": "NaT", "m": "NaT"}


class _NpzFile:
    """The arrays of a `.npz` file by name, as in a dict. Each is read when it is asked for."""

    def __init__(self, archive):
        self._archive, self.files = archive, _native.archive_names(archive)
        self._numbers = {}
        for number, name in enumerate(self.files):
            self._numbers.setdefault(name, number)

    def __getitem__(self, name):
        if name not in self:
            raise KeyError(f"{name} is not a file in the archive")
        if self._archive is None:
            raise ValueError("the archive is closed")
        return _native.archive_array(self._archive, self._numbers[name if name in self._numbers else name[:-4]])

    def __contains__(self, name):
        return isinstance(name, str) and (name in self._numbers or name.removesuffix(".npy") in self._numbers)

    def __iter__(self):
        return iter(self.files)

    def __len__(self):
        return len(self.files)

    def __repr__(self):
        return f"NpzFile with keys: {', '.join(self.files)}"

    def keys(self):
        return self._numbers.keys()

    def values(self):
        return [self[name] for name in self]

    def items(self):
        return [(name, self[name]) for name in self]

    def get(self, name, default=None):
        return self[name] if name in self else default

    def close(self):
        self._archive = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


# effects: Outside, NeverSwallows
def load(file, *, allow_pickle=False):
    """The array in a `.npy` file, or the arrays of a `.npz` file by name. Pickled data is never loaded.

    >>> save('one.npy', [1.5]); load('one.npy')
    array([1.5])
    """
    opened = _native.open_arrays(file)
    return opened if isinstance(opened, np.ndarray) else _NpzFile(opened)


def _is_path(value):
    return isinstance(value, str) or hasattr(value, "__fspath__")


def _text_of(source, encoding=None, packs=False):
    if not _is_path(source):
        lines = (line if isinstance(line, str) else line.decode(encoding or "utf-8") for line in source)
        return "\n".join(line.rstrip("\r\n") for line in lines)
    return _native.read_text(source, encoding or "UTF-8", packs)


def _takes_text(file):
    try:
        file.write("")
    except TypeError:
        return False
    return True


def _write(target, pieces):
    if _is_path(target):
        _native.write_text(target, pieces, packs=True)
    else:
        target.writelines(pieces if _takes_text(target) else (piece.encode() for piece in pieces))


def _content(line, marks):
    for mark in marks:
        line = line.partition(mark)[0]
    return line


def _leading_lines(source, skipped, rows, marks, encoding):
    """Takes no line after the last wanted row, so that an open file can be read on from there."""
    lines = iter(source)
    while (skipped > 0 or rows > 0) and (line := next(lines, None)) is not None:
        line = line if isinstance(line, str) else line.decode(encoding or "utf-8")
        yield line
        rows -= skipped <= 0 and bool(_content(line, marks).strip())
        skipped -= 1


def _read_table(source, encoding, dtype, comments, converters, unpack, ndmin, **options):
    if ndmin not in (0, 1, 2):
        raise ValueError(f"ndmin must be 0, 1 or 2, not {ndmin!r}")

    def convert(column, width, cell):
        if isinstance(converters, dict):
            converter = converters.get(column, converters.get(column - width))
        else:
            converter = converters
        if converter is not None:
            return converter(cell)
        if dtype.kind == "U":
            return cell
        return _native.parse_table(cell or "missing", dtype, "\n", fill=options.get("fill")).item()

    marks = (comments,) if isinstance(comments, str) else tuple(comments or ())
    dtype = np.dtype(dtype)
    if options["rows"] is not None and not _is_path(source):
        source = _leading_lines(source, options["skip"], options["rows"], marks, encoding)
    source, encoding = (source, encoding or "UTF-8") if _is_path(source) else (_text_of(source, encoding), None)
    options.update(comments=marks, convert=convert if converters else None, encoding=encoding)
    table = _native.parse_table(source, dtype, **options)
    if table.shape == (0, 0):
        table = table.reshape(0, 1)
    if ndmin < 2:
        table = np.array(table.squeeze(), copy=None, ndmin=ndmin)
    return table.T if unpack else table


# effects: Outside
def loadtxt(fname, dtype=float, comments="#", delimiter=None, converters=None, skiprows=0, usecols=None, unpack=False,
            ndmin=0, encoding=None, max_rows=None, *, quotechar=None):
    """Reads a table of one dtype from a file or from lines of text. Every row must be complete.

    >>> loadtxt(['1,2', '3,4'], delimiter=',', usecols=1)
    array([2., 4.])
    """
    options = dict(delimiter=delimiter, quote=quotechar, skip=skiprows, rows=max_rows, columns=usecols)
    return _read_table(fname, encoding, dtype, comments, converters, unpack, ndmin, **options)


# effects: Outside
def genfromtxt(fname, dtype=float, comments="#", delimiter=None, skip_header=0, skip_footer=0, converters=None,
               missing_values=None, filling_values=None, usecols=None, names=None, *, autostrip=False, unpack=False,
               max_rows=None, encoding=None, ndmin=0):
    """`loadtxt` for tables with gaps: a cell that is no number becomes NaN, -1 or `filling_values`.

    >>> genfromtxt(['1,,3'], delimiter=',')
    array([ 1., nan,  3.])
    """
    if dtype is None or names:
        raise TypeError("structured arrays, as dtype=None and names= make, are not supported; use read_csv")
    if delimiter is not None and not isinstance(delimiter, str):
        raise TypeError("a delimiter that gives column widths is not supported")
    if np.ndim(filling_values):
        raise TypeError("filling_values must be one number")
    is_text = np.dtype(dtype).kind == "U"
    if skip_footer or delimiter == " " or is_text:
        # Unlike `loadtxt`, this takes spaces at the ends of a line for padding. Lines keep their numbers for errors.
        lines = _text_of(fname, encoding, packs=True).split("\n")
        fname = [_content(line, [comments] if comments else []).strip(" ") for line in lines]
        filled = [number for number, line in enumerate(fname) if line.strip()]
        if skip_footer:
            fname = fname[: filled[-skip_footer] if skip_footer <= len(filled) else 0]
    # `missing_values` needs no handling: as in NumPy, a number stays a number, and all else is filled.
    fill = _FILLS.get(np.dtype(dtype).kind, np.nan) if filling_values is None else filling_values
    if np.dtype(dtype) == bool and converters is None:
        converters = lambda cell: {"TRUE": True, "FALSE": False}.get(cell.upper(), fill)
    if is_text and autostrip and converters is None:
        converters = str.strip
    options = dict(delimiter=delimiter, skip=skip_header, rows=max_rows, columns=usecols, fill=fill)
    return _read_table(fname, encoding, dtype, comments, converters, unpack, ndmin, **options)


# effects: Outside
def savetxt(fname, X, fmt="%.18e", delimiter=" ", newline="\n", header="", footer="", comments="# ", encoding=None):
    """Writes a vector or a matrix as text, a row on each line. A failed save leaves the old file.

    A name that ends in `.gz` gets gzip, which `loadtxt`, `genfromtxt` and `read_csv` read.

    >>> savetxt('table.txt', [[1, 2]], fmt='%d', delimiter=','); open('table.txt').read()
    '1,2\\n'
    """
    if encoding is not None and encoding.lower().replace("-", "") != "utf8":
        raise ValueError(f"savetxt writes UTF-8, not encoding={encoding!r}")
    table = np.asarray(X)
    _gradient.refuse_traced(table, "savetxt")
    if table.ndim not in (1, 2):
        raise ValueError(f"savetxt takes a vector or a matrix, not shape {table.shape}")
    table, is_complex = table[:, None] if table.ndim == 1 else table, table.dtype.kind == "c"
    if not isinstance(fmt, str):
        fmt = delimiter.join(fmt)
    elif fmt.count("%") == 1:
        fmt = delimiter.join([f" ({fmt}+{fmt}j)" if is_complex else fmt] * table.shape[1])
    if is_complex:
        table = np.ascontiguousarray(table).view(table.real.dtype)
    if fmt.replace("%%", "").count("%") != table.shape[1]:
        raise ValueError(f"fmt={fmt!r} does not have {table.shape[1]} fields")

    def commented(text):
        return [comments + text.replace("\n", "\n" + comments) + newline] if text else []

    def lines():
        yield from commented(header)
        for row in table:
            line = fmt % tuple(row)
            yield (line.replace("+-", "-") if is_complex else line) + newline
        yield from commented(footer)

    _write(fname, lines())


def fromstring(string, dtype=float, count=-1, *, sep):
    """The numbers in a text, between separators.

    >>> fromstring('1, 2', dtype=int, sep=',')
    array([1, 2])
    """
    if not sep:
        raise ValueError("fromstring needs a separator, since it reads only text")
    cells = string.strip().removesuffix(sep.strip()).split(sep.strip() or None)
    return _native.parse_table("\n".join(cells if count < 0 else cells[:count]), dtype, "\n").reshape(-1)


# effects: Outside
def fromfile(file, dtype=float, count=-1, sep="", offset=0):
    """A file's raw elements or, with a separator, the numbers in its text.

    >>> arange(3).tofile('raw.bin'); fromfile('raw.bin', dtype=int, offset=8)
    array([1, 2])
    """
    if sep and offset:
        raise TypeError("offset is only for raw files")
    if sep:
        return fromstring(_text_of(file), dtype, count, sep=sep)
    if _is_path(file):
        return _native.read_raw(file, dtype, count, offset)
    size = np.dtype(dtype).itemsize
    file.seek(offset, 1)
    data = file.read(count * size if count >= 0 else -1)
    return np.frombuffer(data, dtype, len(data) // size).copy()
