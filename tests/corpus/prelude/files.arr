# What the calls on bytes, files and patterns use.
import csv, glob, gzip, io, re, struct, tomllib


def filled(kind):
    """An open file of this class that holds two lines, and can be read."""
    if kind == "StringIO":
        return io.StringIO("ab\ncd")
    if kind == "GzipFile":
        return gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(b"ab\ncd")))
    if kind == "BufferedReader":
        return open(written("filled.txt", "ab\ncd"), "rb")
    return io.BytesIO(b"ab\ncd") if kind == "BytesIO" else io.TextIOWrapper(io.BytesIO(b"ab\ncd"), "utf-8")


def csv_text(write, **settings):
    file = io.StringIO()
    write(csv.DictWriter(file, ["x", "y"], **settings))
    return file.getvalue()


def found():
    return re.compile(r"(?P<key>\w+)=(\d)?").search("\xe9 ab=, c=1", 1, 9)
