"""Names for annotations. They can be subscripted and joined with `|`. Those that stand for a class also
serve in `isinstance` and as bases."""

TYPE_CHECKING = False

_BUILT_IN = {"Dict": dict, "FrozenSet": frozenset, "List": list, "Set": set, "Tuple": tuple, "Type": type}


def _name_of(argument):
    if isinstance(argument, list):
        return f"[{', '.join(map(_name_of, argument))}]"
    return "..." if argument is ... else argument.__name__ if isinstance(argument, type) else repr(argument)


class _Form:
    def __init__(self, text, origin=None, arguments=None):
        self._text, self._origin, self._arguments = text, origin, arguments

    def _class(self):
        """The class that it stands for. The modules that have those are loaded only now."""
        import collections.abc

        name = self._text.removeprefix("typing.").partition("[")[0]
        found = self._origin or _BUILT_IN.get(name) or getattr(collections.abc, name.removeprefix("Abstract"), None)
        if found is None:
            raise TypeError(f"{self} is only for annotations")
        return found

    def __getitem__(self, arguments):
        arguments = list(arguments) if isinstance(arguments, tuple) else [arguments]
        return _Form(self._text + _name_of(arguments), self._origin, arguments)

    def __subclasscheck__(self, subclass):
        if self._text.startswith(("typing.Union[", "typing.Optional[")):
            members = self._arguments + [None] * self._text.startswith("typing.Optional")
            return issubclass(subclass, tuple([type(None) if member is None else member for member in members]))
        if self._arguments is not None:
            raise TypeError(f"{self} cannot be checked for, since it has a subscript")
        return issubclass(subclass, self._class())

    def __mro_entries__(self, bases):
        # As in Python, `Generic[T]` gives way to a later base that is generic itself.
        later = bases[[base is self for base in bases].index(True) + 1 :]
        is_needless = self._text.startswith("typing.Generic[") and any([isinstance(base, _Form) for base in later])
        return () if is_needless else (self._class(),)

    def __call__(self, /, *args, **keywords):
        if self._origin is None:
            raise TypeError(f"{self} is only for annotations")
        return self._origin(*args, **keywords)

    def __iter__(self):
        raise TypeError(f"{self} is only for annotations")

    def __or__(self, other):
        return Union[self, other]

    def __ror__(self, other):
        return Union[other, self]

    def __repr__(self):
        return self._text


AbstractSet = _Form("typing.AbstractSet")
Any = _Form("typing.Any")
AnyStr = _Form("typing.AnyStr")
Annotated = _Form("typing.Annotated")
Callable = _Form("typing.Callable")
ClassVar = _Form("typing.ClassVar")
Collection = _Form("typing.Collection")
Concatenate = _Form("typing.Concatenate")
Container = _Form("typing.Container")
ContextManager = _Form("typing.ContextManager")
Counter = _Form("typing.Counter")
DefaultDict = _Form("typing.DefaultDict")
Deque = _Form("typing.Deque")
Dict = _Form("typing.Dict")
Final = _Form("typing.Final")
FrozenSet = _Form("typing.FrozenSet")
Generator = _Form("typing.Generator")
Hashable = _Form("typing.Hashable")
ItemsView = _Form("typing.ItemsView")
Iterable = _Form("typing.Iterable")
Iterator = _Form("typing.Iterator")
KeysView = _Form("typing.KeysView")
List = _Form("typing.List")
Literal = _Form("typing.Literal")
Mapping = _Form("typing.Mapping")
MutableMapping = _Form("typing.MutableMapping")
MutableSequence = _Form("typing.MutableSequence")
MutableSet = _Form("typing.MutableSet")
Never = _Form("typing.Never")
NoReturn = _Form("typing.NoReturn")
Optional = _Form("typing.Optional")
OrderedDict = _Form("typing.OrderedDict")
Reversible = _Form("typing.Reversible")
Self = _Form("typing.Self")
Sequence = _Form("typing.Sequence")
Set = _Form("typing.Set")
Sized = _Form("typing.Sized")
SupportsFloat = _Form("typing.SupportsFloat")
SupportsIndex = _Form("typing.SupportsIndex")
SupportsInt = _Form("typing.SupportsInt")
TextIO = _Form("typing.TextIO")
Tuple = _Form("typing.Tuple")
Type = _Form("typing.Type")
TypeAlias = _Form("typing.TypeAlias")
TypeGuard = _Form("typing.TypeGuard")
Union = _Form("typing.Union")
ValuesView = _Form("typing.ValuesView")


def TypeVar(name, *constraints, bound=None, covariant=False, contravariant=False):
    """A name that stands for a type in annotations."""
    return _Form(("+" if covariant else "-" if contravariant else "~") + name)


def NewType(name, tp):
    """A function that returns its argument, as a distinct type for annotations."""
    return lambda value: value


def cast(typ, val):
    """The value, unchanged."""
    return val


def final(f):
    """A decorator that changes nothing."""
    return f


def overload(func):
    """Marks a signature that the next definition of the same name implements."""

    def refuse(*args, **kwargs):
        raise NotImplementedError("an @overload signature cannot be called")

    return refuse
