"""Names for annotations. They can be subscripted and joined with `|`, and check nothing."""

TYPE_CHECKING = False


def _name_of(argument):
    if isinstance(argument, list):
        return f"[{', '.join(map(_name_of, argument))}]"
    return "..." if argument is ... else argument.__name__ if isinstance(argument, type) else repr(argument)


class _Form:
    def __init__(self, text):
        self._text = text

    def __getitem__(self, arguments):
        return _Form(self._text + _name_of(list(arguments) if isinstance(arguments, tuple) else [arguments]))

    def __iter__(self):
        raise TypeError(f"{self} is only for annotations")

    def __or__(self, other):
        return Union[self, other]

    def __ror__(self, other):
        return Union[other, self]

    def __repr__(self):
        return self._text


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
Iterable = _Form("typing.Iterable")
Iterator = _Form("typing.Iterator")
List = _Form("typing.List")
Literal = _Form("typing.Literal")
Mapping = _Form("typing.Mapping")
MutableMapping = _Form("typing.MutableMapping")
MutableSequence = _Form("typing.MutableSequence")
Never = _Form("typing.Never")
NoReturn = _Form("typing.NoReturn")
Optional = _Form("typing.Optional")
OrderedDict = _Form("typing.OrderedDict")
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
