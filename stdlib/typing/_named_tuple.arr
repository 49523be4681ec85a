"""Named tuples that are declared as classes."""

import _classes
from collections import namedtuple


class _NamedTupleMeta(type):
    def __init__(cls):
        if any([base is tuple or hasattr(base, "_fields") for base in cls.__bases__]):
            return
        own = vars(cls)
        fields = list(own.get("__annotations__", ()))
        defaults = [own[name] for name in fields if name in own]
        if any([name not in own for name in fields[len(fields) - len(defaults) :]]):
            raise TypeError(f"in {cls.__name__}, a field with no default follows one that has a default")
        for name, value in vars(namedtuple(cls.__name__, fields, defaults=defaults)).items():
            if name in fields or own.get(name) is None:
                _classes.define(cls, name, value)


class NamedTuple(tuple, metaclass=_NamedTupleMeta):
    """The base of a named tuple whose fields are the annotated names of the class."""

    def __new__(cls, typename, fields=None, /, **annotations):
        if fields is not None and annotations:
            raise TypeError("NamedTuple takes a list of fields or keywords, not both")
        return namedtuple(typename, [name for name, _ in (annotations.items() if fields is None else fields)])
