# A generator expression inside sum, any, all, min or max runs in one go, but only for the built-in itself.
import builtins

xs = [(i * 37) % 101 - 50 for i in range(600)]
print(sum(x * 0.5 for x in xs), min(abs(x) + 1 for x in xs), max(x / 4 for x in xs))
print(any(x > 49 for x in xs), any(x > 50 for x in xs), all(x < 50 for x in xs), all(x + 51 for x in xs))
print(max((x for x in xs if x > 99), default="none"), min((x for x in xs), key=abs), max(1 if x else 1.0 for x in range(9)))
try:
    max(x if x < 50 else "text" for x in xs)
except TypeError:
    print("unordered")


def any(items):
    return builtins.any(items), list(items)


print(any(i > 55 for i in range(60)))
