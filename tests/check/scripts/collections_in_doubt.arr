"""Deques, mappings and JSON whose contents depend on what the checker cannot know."""
import bisect
import json
from collections import Counter, OrderedDict, defaultdict, deque

import numpy as np

flag = input() == "y"

queue = deque([np.zeros(3)])
if flag:
    queue.append(np.zeros(4))
queue[-1] + np.zeros(4)
waiting = deque()
while input():
    waiting.append(np.ones(2))
print(waiting.popleft() + np.ones(2), waiting[5], 1 / len(waiting))

groups = defaultdict(list)
for word in input().split():
    groups[word].append(1)
print(groups["z"][0], max(groups))
counts = Counter()
if flag:
    counts["a"] += 1
print(1 / counts["a"], 1 / sum(counts.values()), counts.most_common(1)[0])
ordered = OrderedDict()
ordered[input()] = 1
print(ordered["a"], ordered.popitem(last=False))

sizes = [1]
if flag:
    sizes.append(5)
print(sizes[bisect.bisect(sizes, 3)], json.dumps({"sizes": sizes})[9], json.dumps([len(input())]))
print(json.loads(input())["a"][3])
converted = []
json.dumps([len(input()), np.ones(2)], default=lambda array: converted.append(array))
print(converted[0])


class Changing:
    def __len__(self):
        return 0


if flag:
    Changing.__len__ = lambda self: 3
print(1 / len(Changing()))

window = deque([np.ones(json.loads('{"n": 3}')["n"])], maxlen=2)
window[0] + np.zeros(5)  # ValueError
