"""Settings from TOML."""

from tomllib import loads as _loads


def load(file, /, *, parse_float=float):
    """The dict that a TOML file describes. The file must have been opened in binary mode."""
    content = file.read()
    if isinstance(content, str):
        raise TypeError("a TOML file must be opened in binary mode, as in open(path, 'rb')")
    return _loads(content.decode(), parse_float=parse_float)
