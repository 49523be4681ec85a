# Reading and writing JSON.
import json
from collections import Counter

import numpy as np


def attempt(*actions):
    for action in actions:
        try:
            print(action())
        except Exception as error:
            print(type(error).__name__)


value = {"a": [1, 2.5, None, (True, [], {})], 3: 'é\n"😀', "n": np.float64(0.1), "c": Counter("aa"), None: float("inf")}
for options in {}, {"indent": 1}, {"indent": "\t", "ensure_ascii": False}, {"separators": (",", ":")}:
    print(json.dumps(value, **options))
print(json.loads(json.dumps(value)), json.loads(' [-0, 1E2, -1.5e-1, "\\/"] '), json.loads('{"a": {}}', object_hook=len))
for text in "", "[1,]", "[1 2]", '{"a" 1}', '{"a": 1,}', '"a', '"\\x"', '"\\u12"', "01", "1.", "-", "[\n tru]", '"\t"', "[,1]":
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        print(error)
cycle = []
cycle.append(cycle)
attempt(lambda: json.dumps(cycle), lambda: json.dumps({(1,): 1}), lambda: json.dumps({1}), lambda: json.loads("[" * 10**5))
