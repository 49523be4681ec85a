"""Tuples whose items have names."""

import _classes

_KEYWORDS = (
    "False None True and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield"
).split()


def _is_name(text):
    return text.isidentifier() and text not in _KEYWORDS


def _checked_fields(names, rename):
    fields = []
    for name in map(str, names.replace(",", " ").split() if isinstance(names, str) else names):
        if not _is_name(name) or name.startswith("_") or name in fields:
            if not rename:
                raise ValueError(f"a field needs a name of its own that is no keyword and has no leading _: {name!r}")
            name = f"_{len(fields)}"
        fields.append(name)
    return tuple(fields)


def _make(cls, iterable):
    result = _classes.new_tuple(cls, iterable)
    if len(result) != len(cls._fields):
        raise TypeError(f"{cls.__name__} has {len(cls._fields)} fields, but got {len(result)} values")
    return result


def _replace(self, /, **changes):
    items = [changes.pop(name, item) for name, item in zip(self._fields, self)]
    if changes:
        raise ValueError(f"{type(self).__name__} has no such fields: {list(changes)}")
    return _classes.new_tuple(type(self), items)


def _asdict(self):
    return dict(zip(self._fields, self))


def _repr(self):
    return f"{type(self).__name__}({', '.join([f'{name}={item!r}' for name, item in zip(self._fields, self)])})"


def namedtuple(typename, field_names, *, rename=False, defaults=None, module=None):
    """A subclass of `tuple` whose items can also be read as the named attributes."""
    if not _is_name(typename):
        raise ValueError(f"a class needs a name that is no keyword: {typename!r}")
    fields = _checked_fields(field_names, rename)
    count, defaults = len(fields), () if defaults is None else tuple(defaults)
    if len(defaults) > count:
        raise TypeError("there are more defaults than fields")
    defaults = dict(zip(fields[count - len(defaults) :], defaults))

    def new(cls, /, *args, **keywords):
        if len(args) == count and not keywords:
            return _classes.new_tuple(cls, args)
        items = list(args)
        for name in fields[len(args) :]:
            if name not in keywords and name not in defaults:
                raise TypeError(f"{typename}() is missing the argument '{name}'")
            items.append(keywords.pop(name) if name in keywords else defaults[name])
        if keywords:
            raise TypeError(f"{typename}() got an unexpected or repeated argument '{next(iter(keywords))}'")
        return _make(cls, items)

    attributes = {
        "__module__": module or "__main__",
        "__doc__": typename + repr(fields).replace("'", ""),
        "__new__": new,
        "__repr__": _repr,
        "__match_args__": fields,
        "_fields": fields,
        "_field_defaults": defaults,
        "_make": classmethod(_make),
        "_replace": _replace,
        "_asdict": _asdict,
    }
    attributes.update({name: _classes.field(position) for position, name in enumerate(fields)})
    return _classes.new_class(typename, typename, (tuple,), attributes)
