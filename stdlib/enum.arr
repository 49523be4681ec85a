"""Classes with a fixed set of named instances."""

import _classes
import operator
from functools import cached_property

_DESCRIPTORS = type(lambda: None), property, staticmethod, classmethod, cached_property


class auto:
    """Stands for the next free integer, from 1, as a member's value."""

    def __init__(self):
        self.value = None


def _next_value(cls, name):
    values = [member._value_ for member in cls._members.values()]
    if hasattr(cls, "_generate_next_value_"):
        return cls._generate_next_value_(name, 1, len(values), values)
    return max(values, default=0) + 1


def _add_member(cls, name, value):
    if isinstance(value, auto):
        if value.value is None:
            value.value = _next_value(cls, name)
        value = value.value
    member = _classes.new_instance(cls)
    member._name_, member._value_ = name, int(value) if issubclass(cls, int) else value
    if any(["__init__" in vars(ancestor) for ancestor in cls.__mro__ if isinstance(ancestor, EnumType)]):
        member.__init__(*(value if isinstance(value, tuple) else [value]))
    original = _find(cls, member._value_)
    if original is None:
        cls._distinct.append(member)
    cls._members[name] = member if original is None else original
    _classes.define(cls, name, cls._members[name])


def _find(cls, value):
    for member in cls._distinct:
        if member._value_ == value:
            return member
    return None


class EnumType(type):
    """The metaclass of enumerations."""

    def __init__(cls):
        if getattr(cls, "_members", None):
            raise TypeError(f"{cls.__name__} cannot extend an enumeration that has members")
        declared = vars(cls)
        _classes.define(cls, "_members", {})
        _classes.define(cls, "_distinct", [])
        for name, value in declared.items():
            if name in ("name", "value") and not isinstance(value, _DESCRIPTORS) or name == "_ignore_":
                raise NotImplementedError(f"an enumeration's member cannot be called '{name}'")
            is_special = name.startswith("__") or name.startswith("_") and name.endswith("_")
            if not is_special and not isinstance(value, _DESCRIPTORS):
                _add_member(cls, name, value)

    @property
    def __members__(cls):
        return dict(cls._members)

    def __setattr__(cls, name, value):
        if name in cls._members:
            raise AttributeError(f"the member '{name}' cannot be assigned")
        object.__setattr__(cls, name, value)

    def __delattr__(cls, name):
        if name in cls._members:
            raise AttributeError(f"the member '{name}' cannot be deleted")
        object.__delattr__(cls, name)

    def __subclasscheck__(cls, subclass):
        # IntEnum's one base is `int`.
        return cls is Enum and isinstance(subclass, EnumType)

    def __getitem__(cls, name):
        return cls._members[name]

    def __iter__(cls):
        return iter(cls._distinct)

    def __reversed__(cls):
        return reversed(cls._distinct)

    def __len__(cls):
        return len(cls._distinct)

    def __bool__(cls):
        return True

    def __contains__(cls, member):
        if not isinstance(type(member), EnumType):
            raise TypeError(f"only a member can be in an enumeration, not '{type(member).__name__}'")
        return isinstance(member, cls)

    def __repr__(cls):
        return f"<enum {cls.__name__!r}>"


EnumMeta = EnumType


def _from_names(base, title, names, start):
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if isinstance(names, (list, tuple)) and names and isinstance(names[0], str):
        names = [(name, start + number) for number, name in enumerate(names)]
    return _classes.new_class(title, title, base, {"__module__": "__main__", "__doc__": None} | dict(names))


class Enum(metaclass=EnumType):
    """The base of a class whose attributes become its only instances, each with a name and a value."""

    def __new__(cls, value, names=None, *, start=1):
        if names is not None:
            return _from_names(cls, value, names, start)
        member = value if type(value) is cls else _find(cls, value)
        if member is None and hasattr(cls, "_missing_"):
            member = cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

    @property
    def name(self):
        """The member's name."""
        return self._name_

    @property
    def value(self):
        """The member's value."""
        return self._value_

    def __repr__(self):
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self):
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec):
        return format(str(self), spec)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


def _forward(apply):
    return lambda self, other: apply(self._value_, other)


def _reflected(apply):
    return lambda self, other: apply(other, self._value_)


def _unary(apply):
    return lambda self, *args: apply(self._value_, *args)


class IntEnum(int, metaclass=EnumType):
    """An enumeration whose members are also integers."""

    __new__, __repr__, __copy__, __deepcopy__ = Enum.__new__, Enum.__repr__, Enum.__copy__, Enum.__deepcopy__
    name, value = Enum.name, Enum.value
    __index__ = __int__ = __hash__ = __pos__ = __trunc__ = __floor__ = __ceil__ = _unary(int)
    __float__, __bool__, __str__, __format__, __round__ = map(_unary, (float, bool, str, format, round))
    __neg__, __abs__, __invert__ = map(_unary, (operator.neg, abs, operator.invert))
    __divmod__, __rdivmod__ = _forward(divmod), _reflected(divmod)


for _name in "eq ne lt le gt ge".split():
    _classes.define(IntEnum, f"__{_name}__", _forward(getattr(operator, _name)))
for _name in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor".split():
    _classes.define(IntEnum, f"__{_name.rstrip('_')}__", _forward(getattr(operator, _name)))
    _classes.define(IntEnum, f"__r{_name.rstrip('_')}__", _reflected(getattr(operator, _name)))


def unique(enumeration):
    """A class decorator that refuses two members with one value."""
    aliases = [name for name, member in enumeration._members.items() if member._name_ != name]
    if aliases:
        raise ValueError(f"{enumeration!r} repeats values in {', '.join(aliases)}")
    return enumeration
