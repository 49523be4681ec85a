"""The part of `sys` that needs no system."""

from collections import namedtuple


class _Version(namedtuple("version_info", "major minor micro releaselevel serial")):
    """The version of Python whose answers Arr gives."""

    def __repr__(self):
        return f"sys.version_info({', '.join([f'{name}={value!r}' for name, value in self._asdict().items()])})"


version_info = _Version(3, 11, 0, "final", 0)
