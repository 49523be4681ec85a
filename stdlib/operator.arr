"""Python's operators as functions."""

import builtins as _builtins


def add(a, b, /):
    """`a + b`."""
    return a + b


def sub(a, b, /):
    """`a - b`."""
    return a - b


def mul(a, b, /):
    """`a * b`."""
    return a * b


def truediv(a, b, /):
    """`a / b`."""
    return a / b


def floordiv(a, b, /):
    """`a // b`."""
    return a // b


def mod(a, b, /):
    """`a % b`."""
    return a % b


def pow(a, b, /):
    """`a ** b`."""
    return a ** b


def matmul(a, b, /):
    """`a @ b`."""
    return a @ b


def lshift(a, b, /):
    """`a << b`."""
    return a << b


def rshift(a, b, /):
    """`a >> b`."""
    return a >> b


def and_(a, b, /):
    """`a & b`."""
    return a & b


def or_(a, b, /):
    """`a | b`."""
    return a | b


def xor(a, b, /):
    """`a ^ b`."""
    return a ^ b


def lt(a, b, /):
    """`a < b`."""
    return a < b


def le(a, b, /):
    """`a <= b`."""
    return a <= b


def eq(a, b, /):
    """`a == b`."""
    return a == b


def ne(a, b, /):
    """`a != b`."""
    return a != b


def ge(a, b, /):
    """`a >= b`."""
    return a >= b


def gt(a, b, /):
    """`a > b`."""
    return a > b


def is_(a, b, /):
    """`a is b`."""
    return a is b


def is_not(a, b, /):
    """`a is not b`."""
    return a is not b


def iadd(a, b, /):
    """The value of `a` after `a += b`."""
    a += b
    return a


def isub(a, b, /):
    """The value of `a` after `a -= b`."""
    a -= b
    return a


def imul(a, b, /):
    """The value of `a` after `a *= b`."""
    a *= b
    return a


def itruediv(a, b, /):
    """The value of `a` after `a /= b`."""
    a /= b
    return a


def ifloordiv(a, b, /):
    """The value of `a` after `a //= b`."""
    a //= b
    return a


def imod(a, b, /):
    """The value of `a` after `a %= b`."""
    a %= b
    return a


def ipow(a, b, /):
    """The value of `a` after `a **= b`."""
    a **= b
    return a


def imatmul(a, b, /):
    """The value of `a` after `a @= b`."""
    a @= b
    return a


def ilshift(a, b, /):
    """The value of `a` after `a <<= b`."""
    a <<= b
    return a


def irshift(a, b, /):
    """The value of `a` after `a >>= b`."""
    a >>= b
    return a


def iand(a, b, /):
    """The value of `a` after `a &= b`."""
    a &= b
    return a


def ior(a, b, /):
    """The value of `a` after `a |= b`."""
    a |= b
    return a


def ixor(a, b, /):
    """The value of `a` after `a ^= b`."""
    a ^= b
    return a


def neg(a, /):
    """`-a`."""
    return -a


def pos(a, /):
    """`+a`."""
    return +a


def invert(a, /):
    """`~a`."""
    return ~a


def not_(a, /):
    """`not a`."""
    return not a


def truth(a, /):
    """`bool(a)`."""
    return bool(a)


def index(a, /):
    """An integer of any type as an `int`."""
    return range(a, a).start if type(a) is not int else a


def contains(a, b, /):
    """`b in a`."""
    return b in a


def getitem(a, b, /):
    """`a[b]`."""
    return a[b]


def setitem(a, b, c, /):
    """`a[b] = c`."""
    a[b] = c


def delitem(a, b, /):
    """`del a[b]`."""
    del a[b]


def countOf(a, b, /):
    """How many items of `a` equal `b`."""
    return list(a).count(b)


def indexOf(a, b, /):
    """The position of the first item of `a` that equals `b`."""
    for position, item in enumerate(a):
        if item is b or item == b:
            return position
    raise ValueError("the value is not in the sequence")


def concat(a, b, /):
    """As `add`, for sequences."""
    if not hasattr(a, "__getitem__"):
        raise TypeError(f"a '{type(a).__name__}' object is not a sequence")
    return add(a, b)


def iconcat(a, b, /):
    """As `iadd`, for sequences."""
    if not hasattr(a, "__getitem__"):
        raise TypeError(f"a '{type(a).__name__}' object is not a sequence")
    return iadd(a, b)


def length_hint(a, default=0, /):
    """`len(a)`, or `default` for a value that has no length and is not an iterator."""
    if hasattr(a, "__next__"):
        raise NotImplementedError("length_hint() of an iterator is not supported")
    return len(a) if hasattr(a, "__len__") else default


def call(function, /, *args, **kwargs):
    """`function(*args, **kwargs)`."""
    return function(*args, **kwargs)


def itemgetter(item, /, *items):
    """A function that gives `x[item]`, or for several a tuple of them."""
    if not items:
        return lambda x: x[item]
    return lambda x: tuple([x[key] for key in (item, *items)])


def _follow(x, path):
    for name in path:
        x = getattr(x, name)
    return x


def attrgetter(attr, /, *attrs):
    """A function that gives the attribute with this name, or for several a tuple of them. A name may have dots."""
    paths = [str.split(name, ".") for name in (attr, *attrs)]
    if not attrs:
        return lambda x: _follow(x, paths[0])
    return lambda x: tuple([_follow(x, path) for path in paths])


def methodcaller(name, /, *args, **kwargs):
    """A function that calls the method with this name, with these arguments."""
    if not isinstance(name, str):
        raise TypeError("a method's name must be a string")
    return lambda x: getattr(x, name)(*args, **kwargs)


abs = _builtins.abs
inv = invert
