"""Classes whose `__init__`, `__repr__` and comparisons follow from their annotated names."""

import _classes
from copy import deepcopy
from operator import ge, gt, le, lt


class _Marker:
    def __init__(self, name):
        self._name = name

    def __getitem__(self, annotation):
        return self

    def __repr__(self):
        return self._name


MISSING = _Marker("dataclasses.MISSING")
KW_ONLY = _Marker("dataclasses.KW_ONLY")
InitVar = _Marker("dataclasses.InitVar")
_FACTORY = _Marker("<factory>")

_ORDERINGS = {"__lt__": lt, "__le__": le, "__gt__": gt, "__ge__": ge}
_being_shown = set()
# Compiled code is never freed, so a class that is defined over and over shares it.
_init_makers = {}


class FrozenInstanceError(AttributeError):
    """An attempt to change an instance of a frozen dataclass."""


class Field:
    """One field of a dataclass, with its options."""

    def __init__(self, default, default_factory, init, repr, hash, compare, metadata, kw_only):
        self.default, self.default_factory, self.init, self.repr = default, default_factory, init, repr
        self.hash, self.compare, self.metadata, self.kw_only = hash, compare, dict(metadata or {}), kw_only
        self.name, self._is_stored = None, True

    @property
    def type(self):
        """Fails, since annotations are not evaluated."""
        raise NotImplementedError("Field.type is not supported, since annotations are not evaluated")

    def _has_default(self):
        return self.default is not MISSING or self.default_factory is not MISSING


def field(
    *,
    default=MISSING,
    default_factory=MISSING,
    init=True,
    repr=True,
    hash=None,
    compare=True,
    metadata=None,
    kw_only=MISSING,
):
    """The options of one field, written in place of its default."""
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("a field cannot have both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def _is_mutable(value):
    kind = type(value)
    return isinstance(value, (list, dict, set)) or kind.__name__ == "ndarray" or getattr(kind, "__hash__", 0) is None


def _collect_fields(cls, kw_only):
    """The inherited fields and then the class's own, by name. An annotation is known only by its text."""
    found = {}
    for ancestor in reversed(cls.__mro__[1:]):
        found.update(getattr(ancestor, "__dataclass_fields__", {}))
    for name, annotation in vars(cls).get("__annotations__", {}).items():
        form = annotation.strip("'\"").partition("[")[0].rpartition(".")[2]
        kw_only = kw_only or form == "KW_ONLY"
        if form in ("KW_ONLY", "ClassVar"):
            continue
        given = getattr(cls, name, MISSING)
        item = found[name] = given if isinstance(given, Field) else field(default=given)
        item.name, item._is_stored = name, form != "InitVar"
        if item.kw_only is MISSING:
            item.kw_only = kw_only
        if item._is_stored and _is_mutable(item.default):
            raise ValueError(f"the default of the field '{name}' is mutable; use default_factory")
        if item is given:
            delattr(cls, name) if item.default is MISSING else setattr(cls, name, item.default)
    for name, value in vars(cls).items():
        if isinstance(value, Field):
            raise TypeError(f"the field '{name}' has no annotation")
    return found


def _init_code(cls, items, frozen, slots):
    """The text of a function that makes `__init__`. Real parameters bind many times as fast as a loop over fields."""
    parameters, body = {False: [], True: []}, []
    for number, item in enumerate(items):
        name, field = item.name, f"__fields__[{number}]"
        value = name if item.init else f"{field}.default"
        if item.default_factory is not MISSING:
            value = f"{field}.default_factory()" + f" if {name} is __factory__ else {name}" * item.init
        if item.init:
            default = "__factory__" if item.default is MISSING else f"{field}.default"
            parameters[bool(item.kw_only)].append(f"{name}={default}" if item._has_default() else name)
        # A plain default with init=False is read from the class, unless slots have taken it from there.
        if item._is_stored and (item.init or item._has_default() and (slots or item.default is MISSING)):
            body.append(f"__set__(__self__, {name!r}, {value})" if frozen else f"__self__.{name} = {value}")
    if hasattr(cls, "__post_init__"):
        body.append(f"__self__.__post_init__({', '.join([item.name for item in items if not item._is_stored])})")
    signature = ", ".join(["__self__", *parameters[False], *["*"] * bool(parameters[True]), *parameters[True]])
    return (
        f"def {cls.__name__}(__fields__, __factory__, __set__):\n"
        f" def __init__({signature}): {'; '.join(body) or 'pass'}\n"
        f" return __init__\n{cls.__name__}"
    )


def _initialiser(cls, items, frozen, slots):
    positional = [item for item in items if item.init and not item.kw_only]
    for before, after in zip(positional, positional[1:]):
        if before._has_default() and not after._has_default():
            raise TypeError(f"the field '{after.name}' has no default, but follows one that has")
    code = _init_code(cls, items, frozen, slots)
    if code not in _init_makers:
        _init_makers[code] = _classes.generated(code)
    return _init_makers[code](items, _FACTORY, object.__setattr__)


def _representation(names):
    def __repr__(self):
        if id(self) in _being_shown:
            return "..."
        _being_shown.add(id(self))
        try:
            return f"{type(self).__qualname__}({', '.join([f'{name}={getattr(self, name)!r}' for name in names])})"
        finally:
            _being_shown.discard(id(self))

    # `pprint` may break such text into lines.
    __repr__._shows_fields = True
    return __repr__


def _values(instance, names):
    return tuple([getattr(instance, name) for name in names])


def _comparison(compare, names):
    def method(self, other):
        return compare(_values(self, names), _values(other, names)) if type(other) is type(self) else NotImplemented

    return method


def _freeze(cls, names):
    def guard(hook, verb):
        if hook in vars(cls):
            raise TypeError(f"frozen=True would replace {cls.__name__}.{hook}")

        def method(self, name, *value):
            if type(self) is cls or name in names:
                raise FrozenInstanceError(f"cannot {verb} field {name!r}")
            getattr(super(cls, self), hook)(name, *value)

        setattr(cls, hook, method)

    guard("__setattr__", "assign to")
    guard("__delattr__", "delete")


def _with_slots(cls, names):
    if "__slots__" in vars(cls):
        raise TypeError(f"{cls.__name__} already has __slots__")
    attributes = {name: value for name, value in vars(cls).items() if name not in names}
    slots = {"__slots__": tuple(names)}
    return _classes.new_class(cls.__name__, cls.__qualname__, cls.__bases__, attributes | slots)


def dataclass(
    cls=None,
    /,
    *,
    init=True,
    repr=True,
    eq=True,
    order=False,
    unsafe_hash=False,
    frozen=False,
    match_args=True,
    kw_only=False,
    slots=False,
):
    """A class decorator that adds `__init__`, `__repr__`, `__eq__` and, on request, ordering and immutability."""

    def decorate(cls):
        own = vars(cls)
        if order and not eq:
            raise ValueError("order=True needs eq=True")
        if getattr(cls, "__dataclass_fields__", None) and cls.__dataclass_frozen__ != frozen:
            raise TypeError("a dataclass and its base must both be frozen, or neither")
        cls.__dataclass_fields__, cls.__dataclass_frozen__ = _collect_fields(cls, kw_only), frozen
        stored = fields(cls)
        compared = [item.name for item in stored if item.compare]
        if init and "__init__" not in own:
            cls.__init__ = _initialiser(cls, list(cls.__dataclass_fields__.values()), frozen, slots)
        if match_args and "__match_args__" not in own:
            declared = cls.__dataclass_fields__.values()
            cls.__match_args__ = tuple([item.name for item in declared if item.init and not item.kw_only])
        if repr and "__repr__" not in own:
            cls.__repr__ = _representation([item.name for item in stored if item.repr])
        if eq and "__eq__" not in own:
            cls.__eq__ = _comparison(lambda a, b: a == b, compared)
        for name in _ORDERINGS if order else ():
            if name in own:
                raise TypeError(f"order=True would replace {cls.__name__}.{name}")
            setattr(cls, name, _comparison(_ORDERINGS[name], compared))
        has_hash = "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)
        if unsafe_hash and has_hash:
            raise TypeError(f"unsafe_hash=True would replace {cls.__name__}.__hash__")
        if (eq or unsafe_hash) and not has_hash:
            hashed = [item.name for item in stored if (item.compare if item.hash is None else item.hash)]
            cls.__hash__ = (lambda self: hash(_values(self, hashed))) if frozen or unsafe_hash else None
        if slots:
            cls = _with_slots(cls, [item.name for item in stored])
        if frozen:
            _freeze(cls, [item.name for item in stored])
        return cls

    return decorate if cls is None else decorate(cls)


def is_dataclass(obj):
    """Whether this is a dataclass or an instance of one."""
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance):
    """The fields of a dataclass, in order."""
    if not is_dataclass(class_or_instance):
        raise TypeError("fields() needs a dataclass or an instance of one")
    return tuple([item for item in class_or_instance.__dataclass_fields__.values() if item._is_stored])


def _is_instance(value):
    return is_dataclass(value) and not isinstance(value, type)


def _checked(value):
    if not _is_instance(value):
        raise TypeError(f"expected an instance of a dataclass, not '{type(value).__name__}'")
    return value


def _unpacked(value, build):
    if _is_instance(value):
        return build([(item.name, _unpacked(getattr(value, item.name), build)) for item in fields(value)])
    if isinstance(value, (list, tuple)):
        items = [_unpacked(item, build) for item in value]
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if isinstance(value, dict):
        return type(value)([(_unpacked(key, build), _unpacked(item, build)) for key, item in value.items()])
    return deepcopy(value)


def asdict(obj, *, dict_factory=dict):
    """A deep copy of the instance in which each dataclass has become a dict."""
    return _unpacked(_checked(obj), dict_factory)


def astuple(obj, *, tuple_factory=tuple):
    """A deep copy of the instance in which each dataclass has become a tuple."""
    return _unpacked(_checked(obj), lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj, /, **changes):
    """A new instance that differs from this one in the given fields."""
    for name, item in _checked(obj).__dataclass_fields__.items():
        if name in changes and not item.init:
            raise ValueError(f"the field '{name}' has init=False, so replace() cannot set it")
        if name not in changes and item.init:
            if not item._is_stored and item.default is MISSING:
                raise ValueError(f"replace() needs the InitVar '{name}'")
            changes[name] = getattr(obj, name)
    return type(obj)(**changes)
