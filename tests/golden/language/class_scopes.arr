# Which names a class body's inner scopes see, and which of a property and an attribute comes first.
scale = 1


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


class Grid:
    scale = 10
    size = 2
    listed = [i * scale for i in range(size)]
    chosen = {i for i in range(size) if scale == 1}
    keyed = {scale: i for i in range(size)}
    lazy = list(i * scale for i in range(size))
    crossed = [j for i in range(size) for j in range(scale)]
    nested = [[scale for _ in range(scale)] for _ in range(size)]
    first = [i for i in [scale for _ in range(size)]]
    called = [(lambda by=scale: by * scale)() for _ in range(size)]
    default = (lambda by=scale: by * scale)()
    after = scale


print(Grid.listed, Grid.chosen, Grid.keyed, Grid.lazy, Grid.crossed, Grid.nested, Grid.first, Grid.called)
print(Grid.default, Grid.after)


def enclosed(scale):
    class Inner:
        scale = 10
        seen = [scale for _ in range(1)]

    class Reader:
        seen = [scale for _ in range(1)], scale

    return Inner.seen, Reader.seen


def hidden():
    class Inner:
        only_here = 1
        seen = [only_here for _ in range(1)]


def falls_to_the_module():
    scale = 5

    class Inner:
        scale = scale + 1

    return Inner.scale


for action in lambda: enclosed(7), hidden, falls_to_the_module:
    attempt(action)


class Counter:
    def count(self):
        global __total
        __total = 3
        __own = 1

        def add():
            nonlocal __own
            __own += 1

        add()
        return __own


class _:
    __kept = 1


print(Counter().count(), _Counter__total, hasattr(_, "__kept"))


class Base:
    pass


class Box(Base):
    def twice(self):
        return 2 * self.size


def read(box):
    return box.size, getattr(box, "size"), box.twice(), vars(box)


def grow():
    box.size += 1
    return read(box)


box = Box()
box.size = 1
print(read(box), grow())
Base.size = property(lambda self: 20)
print(read(box))
attempt(grow)
Box.size = property(lambda self: 30, lambda self, value: print("set", value))
print(grow())
Box.size = 40
print(read(box))
del Box.size, Base.size
print(read(box))


class Stored:
    @property
    def value(self):
        return self.__dict__["value"] + 1

    @property
    def act(self):
        return lambda: "property"


stored = Stored()
stored.__dict__.update(value=1, act=lambda: "own")
print(stored.value, stored.act(), "{0.value}".format(stored))


class Relay:
    def send(self, *__items, **__options):
        return __items, __options


print(Relay().send(1, 2, loud=True))
