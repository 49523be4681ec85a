"""What `match` calls to take a subject apart. Each function gives the parts, or `None` if the subject has another form."""

# The one positional pattern of these classes is for the subject itself.
_WHOLE = bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple
_MISSING = object()


def _is_sequence(subject):
    if isinstance(subject, (list, tuple)):
        return True
    if isinstance(subject, _WHOLE):
        return False
    from collections.abc import Sequence

    return isinstance(subject, Sequence)


def _is_mapping(subject):
    if isinstance(subject, _WHOLE):
        return isinstance(subject, dict)
    from collections.abc import Mapping

    return isinstance(subject, Mapping)


def items(subject, count):
    """The items of a sequence of this length."""
    return tuple(subject) if _is_sequence(subject) and len(subject) == count else None


def items_with_star(subject, count, star, is_kept):
    """The items of a sequence, where part number `star` of `count` is a list of any number, unless it is not kept."""
    if not _is_sequence(subject) or len(subject) < count - 1:
        return None
    end = len(subject) - (count - 1 - star)
    if is_kept:
        every = list(subject)
        return (*every[:star], every[star:end], *every[end:])
    return (*[subject[at] for at in range(star)], None, *[subject[at] for at in range(end, len(subject))])


def entries(subject, keys, has_rest):
    """The values of a mapping's keys, and then perhaps a dict of its other entries."""
    if not _is_mapping(subject) or len(subject) < len(keys):
        return None
    if len(set(keys)) < len(keys):
        raise ValueError("a key is repeated in this pattern")
    parts = []
    for key in keys:
        parts.append(subject.get(key, _MISSING))
        if parts[-1] is _MISSING:
            return None
    if has_rest:
        parts.append({key: value for key, value in subject.items() if key not in keys})
    return parts


def _positional_names(cls, count, keywords):
    names = getattr(cls, "__match_args__", ())
    if not isinstance(names, tuple):
        raise TypeError(f"{cls.__name__}.__match_args__ must be a tuple")
    if count > len(names):
        raise TypeError(f"{cls.__name__}() accepts {len(names)} positional sub-patterns ({count} given)")
    for name in keywords:
        if name in names[:count]:
            raise TypeError(f"{cls.__name__}() got multiple sub-patterns for attribute {name!r}")
    return names[:count]


def attributes(subject, cls, positional, names):
    """The attributes of an instance of `cls`: so many of its `__match_args__`, and then those with these names."""
    if not isinstance(cls, type):
        raise TypeError("a pattern with parentheses needs a class")
    if not isinstance(subject, cls):
        return None
    parts = []
    if positional == 1 and issubclass(cls, _WHOLE) and not hasattr(cls, "__match_args__"):
        parts.append(subject)
    elif positional:
        names = _positional_names(cls, positional, names) + names
    for name in names:
        parts.append(getattr(subject, name, _MISSING))
        if parts[-1] is _MISSING:
            return None
    return parts
