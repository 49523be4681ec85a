"""Rows of text in the format of spreadsheets. For a table of numbers, `read_csv` is quicker."""

import _csv
from csv import Error as _Error

QUOTE_MINIMAL = 0
QUOTE_ALL = 1
QUOTE_NONNUMERIC = 2
QUOTE_NONE = 3


class Dialect:
    """A base for classes whose attributes say how rows are spelt."""

    delimiter, quotechar, escapechar, lineterminator = ",", '"', None, "\r\n"
    doublequote, skipinitialspace, strict, quoting = True, False, False, QUOTE_MINIMAL


class excel(Dialect):
    """Commas between fields, and quotes where they are needed."""


class excel_tab(excel):
    """As `excel`, with tabs."""

    delimiter = "\t"


class unix_dialect(Dialect):
    """As `excel`, with all fields in quotes and `\\n` for a line end."""

    lineterminator, quoting = "\n", QUOTE_ALL


_SETTINGS = "delimiter quotechar escapechar lineterminator doublequote skipinitialspace strict quoting".split()
_DIALECTS = {"excel": excel, "excel-tab": excel_tab, "unix": unix_dialect}


def _settled(dialect, changes):
    """A dialect, by name or as an object, with some of its settings changed."""
    if isinstance(dialect, str):
        if dialect not in _DIALECTS:
            raise _Error("unknown dialect")
        dialect = _DIALECTS[dialect]
    settled = Dialect()
    for name in _SETTINGS:
        setattr(settled, name, changes.pop(name, getattr(dialect, name, getattr(Dialect, name))))
    if changes:
        raise TypeError(f"{next(iter(changes))!r} is no setting of a dialect")
    for name in "delimiter", "quotechar", "escapechar":
        mark = getattr(settled, name)
        is_absent = mark is None and name != "delimiter"
        if not is_absent and not (isinstance(mark, str) and len(mark) == 1):
            raise TypeError(f'"{name}" must be a 1-character string')
    if settled.quoting not in (QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE):
        raise TypeError('bad "quoting" value')
    if settled.quotechar is None:
        settled.quoting = QUOTE_NONE
    return settled


# effects: SetsOptions
def register_dialect(name, /, dialect="excel", **settings):
    """Gives a name to a dialect with some of its settings changed."""
    _DIALECTS[name] = _settled(dialect, settings)


class _Reader:
    def __init__(self, lines, dialect):
        self._lines, self.dialect, self.line_num = iter(lines), dialect, 0
        quotechar = None if dialect.quoting == QUOTE_NONE else dialect.quotechar
        self._splitter = _csv.Splitter(
            dialect.delimiter, quotechar, dialect.escapechar, dialect.doublequote, dialect.skipinitialspace,
            dialect.quoting == QUOTE_NONNUMERIC, dialect.strict,
        )

    def __iter__(self):
        return self

    def __next__(self):
        for line in self._lines:
            self.line_num += 1
            if (row := self._splitter.take(line)) is not None:
                return row
        if row := self._splitter.finish():
            return row
        raise StopIteration


def reader(lines, /, dialect="excel", **settings):
    """An iterator over the rows in a file or other lines, each a list of strings. Its `line_num` counts the lines.

    >>> import csv; list(csv.reader(['a;"b;c"'], delimiter=';'))
    [['a', 'b;c']]
    """
    return _Reader(lines, _settled(dialect, settings))


def _is_number(value):
    if isinstance(value, (int, float, complex, str)):
        return not isinstance(value, str)
    return any([hasattr(value, name) for name in ("__index__", "__int__", "__float__", "dtype")])


class _Writer:
    def __init__(self, file, dialect):
        if not hasattr(file, "write"):
            raise TypeError('argument 1 must have a "write" method')
        self._write, self.dialect = file.write, dialect
        self._marks = {dialect.delimiter, dialect.quotechar, dialect.escapechar, *dialect.lineterminator, "\r", "\n"}

    def _spelt(self, text, is_quoted):
        """A field that has one of the dialect's marks, with quotes or escapes."""
        dialect, pieces = self.dialect, []
        for character in text:
            if character not in self._marks:
                prefix = ""
            elif dialect.quoting == QUOTE_NONE:
                prefix = dialect.escapechar
            elif character == dialect.quotechar and dialect.doublequote:
                prefix, is_quoted = character, True
            elif character in (dialect.quotechar, dialect.escapechar):
                prefix = dialect.escapechar
            else:
                prefix, is_quoted = "", True
            if prefix is None:
                raise _Error("need to escape, but no escapechar set")
            pieces.append(prefix + character)
        return "".join(pieces), is_quoted

    def _field(self, value):
        quoting, quote = self.dialect.quoting, self.dialect.quotechar
        # A member of a `str` enumeration is written as the string that it is, and not as its name.
        text = "" if value is None else value[:] if isinstance(value, str) else str(value)
        is_quoted = quoting == QUOTE_ALL or quoting == QUOTE_NONNUMERIC and not _is_number(value)
        if not self._marks.isdisjoint(text):
            text, is_quoted = self._spelt(text, is_quoted)
        return quote + text + quote if is_quoted else text

    def writerow(self, row):
        """Writes one row, and returns what the file's `write` does."""
        try:
            values = iter(row)
        except TypeError:
            raise _Error(f"iterable expected, not {type(row).__name__}") from None
        dialect, fields = self.dialect, [self._field(value) for value in values]
        # Without quotes, it would read as a row with no field.
        if fields == [""]:
            if dialect.quoting == QUOTE_NONE:
                raise _Error("single empty field record must be quoted")
            fields = [2 * dialect.quotechar]
        return self._write(dialect.delimiter.join(fields) + dialect.lineterminator)

    def writerows(self, rows):
        """Writes each row of an iterable."""
        for row in rows:
            self.writerow(row)


def writer(file, /, dialect="excel", **settings):
    """What writes rows to a file, with `writerow` and `writerows`. The file should be opened with `newline=''`.

    >>> import csv, io; file = io.StringIO(); _ = csv.writer(file).writerow([1.5, 'a,b']); file.getvalue()
    '1.5,"a,b"\\r\\n'
    """
    return _Writer(file, _settled(dialect, settings))


class DictReader:
    """An iterator over rows as dicts, whose keys are `fieldnames` or else the first row.

    A short row is filled with `restval`, and what a long one has too much is a list under `restkey`.

    >>> import csv; list(csv.DictReader(['x,y', '1,2']))
    [{'x': '1', 'y': '2'}]
    """

    def __init__(self, f, fieldnames=None, restkey=None, restval=None, dialect="excel", **settings):
        self.reader, self.dialect = reader(f, dialect, **settings), dialect
        self._names, self.restkey, self.restval = fieldnames, restkey, restval

    @property
    def fieldnames(self):
        """The keys. The first row is read for them if need be."""
        if self._names is None:
            self._names = next(self.reader, None)
        return self._names

    @fieldnames.setter
    def fieldnames(self, names):
        self._names = names

    @property
    def line_num(self):
        """How many lines have been read."""
        return self.reader.line_num

    def __iter__(self):
        return self

    def __next__(self):
        names = self.fieldnames
        while not (row := next(self.reader)):
            pass
        record = dict(zip(names, row))
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        elif len(row) < len(names):
            record.update(dict.fromkeys(names[len(row) :], self.restval))
        return record


class DictWriter:
    """Writes dicts as rows, in the order of `fieldnames` and with `restval` for a key that is missing.

    Any other key is an error, unless `extrasaction` is `'ignore'`.

    >>> import csv, io; csv.DictWriter(io.StringIO(), ['x', 'y']).writerow({'y': 2})
    4
    """

    def __init__(self, f, fieldnames, restval="", extrasaction="raise", dialect="excel", **settings):
        if extrasaction.lower() not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({extrasaction}) must be 'raise' or 'ignore'")
        self.writer = writer(f, dialect, **settings)
        self.fieldnames, self.restval, self.extrasaction = fieldnames, restval, extrasaction

    def writeheader(self):
        """Writes the keys as a row."""
        return self.writer.writerow(self.fieldnames)

    def writerow(self, rowdict):
        """Writes one dict."""
        if self.extrasaction == "raise" and (extras := [key for key in rowdict.keys() if key not in self.fieldnames]):
            raise ValueError(f"dict contains fields not in fieldnames: {', '.join(map(repr, extras))}")
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts):
        """Writes each dict of an iterable."""
        for rowdict in rowdicts:
            self.writerow(rowdict)
