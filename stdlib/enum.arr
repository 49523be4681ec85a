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


def _is_defined(cls, name):
    """Whether a class that is written in Arr gives `cls` this attribute."""
    return any([name in getattr(ancestor, "__dict__", ()) for ancestor in cls.__mro__])


def _new_member(cls, value, args):
    if _is_defined(cls, "__new__"):
        member = cls.__new__(cls, *args)
        member._value_ = getattr(member, "_value_", value)
    elif issubclass(cls, str):
        member = _classes.new_text(cls, str(*args))
        member._value_ = str(*args)
    else:
        member = _classes.new_instance(cls)
        member._value_ = int(*args) if issubclass(cls, int) else value
    return member


def _add_member(cls, name, value):
    if isinstance(value, auto):
        if value.value is None:
            value.value = _next_value(cls, name)
        value = value.value
    args = value if isinstance(value, tuple) else [value]
    member = _new_member(cls, value, args)
    member._name_ = name
    if _is_defined(cls, "__init__"):
        member.__init__(*args)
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


def _forward(apply):
    return lambda self, *args: apply(self._value_, *args)


def _reflected(apply):
    return lambda self, other: apply(other, self._value_)


def _methods(plain, operators):
    """The special methods by which a member acts as its value. Each of the `operators` is also reflected."""
    methods = {f"__{name}__": _forward(apply) for name, apply in plain.items()}
    for name in "eq ne lt le gt ge".split():
        methods[f"__{name}__"] = _forward(getattr(operator, name))
    for name in operators.split():
        apply = divmod if name == "divmod" else getattr(operator, name)
        name = name.rstrip("_")
        methods[f"__{name}__"], methods[f"__r{name}__"] = _forward(apply), _reflected(apply)
    return methods


def _refuse_array(text):
    # NumPy would take as much of the member's name as its value is long.
    raise TypeError(f"a member of an enumeration cannot be an element of an array; use its value, {text!r}")


def _methods_of(base):
    if base is str:
        plain = dict(len=len, iter=iter, hash=hash, getitem=operator.getitem, contains=operator.contains)
        return _methods(plain | dict(mod=operator.mod, int=int, float=float, array=_refuse_array), "add mul")
    if base is int:
        plain = dict.fromkeys("index int hash pos trunc floor ceil".split(), int)
        plain |= dict(float=float, bool=bool, round=round, neg=operator.neg, abs=abs, invert=operator.invert)
        return _methods(plain, "add sub mul truediv floordiv mod divmod pow lshift rshift and_ or_ xor")
    return {}


class EnumType(type):
    """The metaclass of enumerations."""

    _makes_enums = True

    def __init__(cls):
        if any([getattr(base, "_members", None) for base in cls.__bases__]):
            raise TypeError(f"{cls.__name__} cannot extend an enumeration that has members")
        declared = vars(cls)
        _classes.define(cls, "_members", {})
        _classes.define(cls, "_distinct", [])
        for base in cls.__bases__:
            for name, method in _methods_of(base).items():
                if declared.get(name) is None:
                    _classes.define(cls, name, method)
        for name, value in declared.items():
            if name in ("name", "value") and not isinstance(value, _DESCRIPTORS) or name == "_ignore_":
                raise NotImplementedError(f"an enumeration's member cannot be called '{name}'")
            is_special = name.startswith("__") or name.startswith("_") and name.endswith("_")
            if not is_special and not isinstance(value, _DESCRIPTORS):
                _add_member(cls, name, value)

    def __call__(cls, value, names=None, *, type=None, start=1):
        if names is not None:
            return _from_names((cls,) if type is None else (type, cls), value, names, start)
        member = value if isinstance(value, cls) else _find(cls, value)
        if member is None and hasattr(cls, "_missing_"):
            member = cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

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


def _from_names(bases, title, names, start):
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if isinstance(names, (list, tuple)) and names and isinstance(names[0], str):
        names = [(name, start + number) for number, name in enumerate(names)]
    return _classes.new_class(title, title, bases, {"__module__": "__main__", "__doc__": None} | dict(names))


class Enum(metaclass=EnumType):
    """The base of a class whose attributes become its only instances, each with a name and a value."""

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


class IntEnum(int, Enum):
    """An enumeration whose members are also integers, and print as those."""

    __str__, __format__ = _forward(str), _forward(format)


class StrEnum(str, Enum):
    """An enumeration whose members are also strings, and print as those. `auto()` gives the name in lower case."""

    __str__, __format__ = _forward(str), _forward(format)

    def _generate_next_value_(name, start, count, last_values):
        return name.lower()


def unique(enumeration):
    """A class decorator that refuses two members with one value."""
    aliases = [name for name, member in enumeration._members.items() if member._name_ != name]
    if aliases:
        raise ValueError(f"{enumeration!r} repeats values in {', '.join(aliases)}")
    return enumeration
