"""One place in a script meets instances and classes that differ or change."""


class Base:
    def name(self):
        return "base"


class Child(Base):
    def name(self):
        return "child of " + super().name()


def visit(thing, value):
    thing.size = value
    return thing.size, thing.name()


first, second = Child(), Child()
second.colour = "red"
print(visit(first, 1), visit(second, 2), visit(first, 3))
Base.name = lambda self: "new base"
second.name = lambda: "own"
print(visit(first, 4), visit(second, 5))
del second.name, second.size, Child.name
print(visit(second, 6), vars(second))
Base.size = property(lambda self: -1, lambda self, value: print("setter", value))
print(visit(Child(), 7))
for kind in int, float, str, int, bool, Base:
    print(type(kind()).__name__, end=" ")
print()
