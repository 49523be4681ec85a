def names(first=None, **others):
    return len(others), list(others)[-2:]


class Repeating:
    def keys(self):
        return ["a", "b", "a"]

    def __getitem__(self, key):
        return 1


def outcome(call):
    try:
        return call()
    except TypeError:
        return "TypeError"


for count in (2, 15, 16, 17, 100_000):
    many = {f"k{i}": i for i in range(count)}
    print(count, names(**many), names(first=0, **many, last=1))
    print(outcome(lambda: names(k1=0, **many)), outcome(lambda: names(**many, k0=0)))
    print(outcome(lambda: names(**many, **{"k1": 0})), outcome(lambda: names(**many, **{1: 0})))
print(outcome(lambda: names(**Repeating())))
