import random
import string
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from pprint import pformat, pprint


@dataclass
class Run:
    name: object
    steps: object


def value(depth):
    kind = random.randrange(12 if depth else 3)
    if kind < 3:
        words = [random.choice(["a", "few", "words\n", "longer_than_most"]) for _ in range(random.randrange(6))]
        return [random.randrange(10**6), " ".join(words), None][kind]
    items = [value(depth - 1) for _ in range(random.randrange(5))]
    entries = dict(zip("zebra", items))
    makers = [
        lambda: items,
        lambda: tuple(items),
        lambda: entries,
        lambda: Run(items[:1], items),
        lambda: OrderedDict(entries),
        lambda: defaultdict(list, entries),
        lambda: deque(items, random.choice([None, 9])),
        lambda: Counter("mississippi river"[: 4 * len(items)]),
        lambda: random.choice([set, frozenset])(range(3 * len(items))),
    ]
    return makers[kind - 3]()


random.seed(2)
for _ in range(60):
    options = dict(indent=random.choice([1, 1, 4]), width=random.randrange(20, 70), compact=random.random() < 0.5)
    pprint(value(3), depth=random.choice([None, None, 2]), sort_dicts=random.random() < 0.7, **options)
loop = [1]
loop.append(loop)
print(pformat(loop).partition(" with")[0], pformat({2: 0, "a": 1, 1.5: 2, None: 3}), pformat(10**6, underscore_numbers=True))
pprint(namedtuple("Point", "x y")("a long coordinate", "and another"), width=10)
pprint("a sentence that is broken between its words", width=20)

for text in "$a$$b ${a}x $$$a", "$", "$1", "${a", "$missing", "é$aé", "$$":
    template = string.Template(text)
    try:
        filled = template.substitute({"a": 1})
    except (KeyError, ValueError) as error:
        filled = type(error).__name__
    print(filled, template.safe_substitute(a=2), template.is_valid(), template.get_identifiers())
