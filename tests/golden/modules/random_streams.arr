# The random module gives CPython's numbers.
import random


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


for seed in 0, 7, -7, 2**70 + 1, 0.3, -2.5:
    random.seed(seed)
    cards = list(range(9))
    random.shuffle(cards)
    print(random.random(), random.randint(-5, 5), random.randrange(10**30), random.randrange(9, 0, -2), cards)
    print(random.sample(range(500), 7), random.sample("abcdef", 3), random.choices("abc", [1, 5, 2], k=4), random.choice(cards))
    print([round(x, 12) for x in (random.gauss(1, 2), random.gauss(), random.uniform(2, 3), random.normalvariate())])
print(random.Random(3).getrandbits(70), random.choices(cards, k=3), random.sample("ab", 3, counts=[2, 3]))
attempt(lambda: random.choice([]), lambda: random.randrange(0), lambda: random.sample({1}, 1), lambda: random.sample([1], 2))
