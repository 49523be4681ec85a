"""What vars() and dir() list in each kind of scope, and the names that a class body starts with."""
a = "global"
print(vars()["a"], "a" in dir(), "later" in dir())
print(["{item}".format(**vars()) for item in "xy"], "item" in vars())


def function(a, *rest, shared=2):
    print("{a} {rest}".format(**vars()), dir())
    squares = [i * i for i in range(shared)]
    del rest

    def inner(own):
        return shared, sorted(vars().items())

    class Local:
        size = shared
        names = dir()
        where = __qualname__

    print(inner(0), dir(), vars()["squares"], Local.names, Local.where)


function("local", 1)
print((lambda: vars())(), (lambda z, y: dir())(1, 2))


def generator(n):
    yield sorted(vars().items())
    m = n + 1
    yield sorted(vars().items())


print(list(generator(1)))


class Plain:
    b = 1
    a = 2
    names = [name for name in vars() if not name.startswith("_")]
    doc = __doc__[:4]

    class Inner:
        """Its own."""

        size: int = 3
        about = __module__, __qualname__, __doc__, list(__annotations__)


class Renamed:
    __qualname__ = "Other"


print(Plain.names, Plain.doc, Plain.__doc__, Plain.Inner.about)
print(Renamed.__qualname__, "__qualname__" in vars(Plain), hasattr(Plain(), "__qualname__"))


def shadowed(dir):
    vars = dict
    return dir(), vars()


print(shadowed(lambda: "mine"))
