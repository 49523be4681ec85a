"""What `json` makes of odd text, with each error's message and place."""
import json
from collections import Counter, OrderedDict, namedtuple
from enum import IntEnum


def attempt(work, *args, **keywords):
    try:
        return ascii(work(*args, **keywords))
    except json.JSONDecodeError as error:
        return str(error)
    except Exception as error:
        return type(error).__name__


texts = r"""[1,]|[1 2]|[|[ |{|{"a"|{"a" 1}|{"a":}|{"a":1,}|{"a":1 "b"|{1:2}|"é|"é\|"é\x"|"\u12"|"\u+123"|"\u00e9|"\u12é4"
"\ud83d\ude00\n\/"|"\ud83d\u12"|-|-0|-0.0|01|1.|1.e3|1e|1e+|1E-2|1e999|-Infinity|-NaN|nul|truex|["é", x]|[ ] |{ } 1
123456789012345678901234567890|-9223372036854775809|{"a":1,"b":[{}],"a":2}|""|[""]"""
for text in texts.replace("\n", "|").split("|") + ['"a\tb"', "", " "]:
    print(ascii(text), attempt(json.loads, text))
print(attempt(json.loads, '"a\tb"', strict=False), attempt(json.loads, "[" * 100_000))
print(attempt(json.loads, '[1, 2.50, NaN, {"a": {}}]', parse_int=str, parse_float=str, parse_constant=len, object_hook=len))
print(attempt(json.loads, '{"a": 1, "a": {}}', object_pairs_hook=tuple, object_hook=len))
print([attempt(json.JSONDecoder().raw_decode, 'é€ ["é"] 1', at) for at in (2, 3, 9)])


class Level(IntEnum):
    LOW = 1


cycle = []
cycle.append({"again": cycle})
shared = [1]
values = [
    "é😀\x7f\x00\"\\\n", [1e100, -0.0, float("nan"), 10**30, True, Level.LOW], {1.5: None, None: [], False: {}, 2: ()},
    {(1,): 1, "b": 2, (2,): 3}, OrderedDict(b=1, a=Counter("x")), namedtuple("Pair", "x y")(shared, shared), cycle, {3},
]  # fmt: skip
for options in {}, dict(ensure_ascii=False, allow_nan=False, skipkeys=True), dict(indent=1, sort_keys=True, default=list):
    print([attempt(json.dumps, value, **options) for value in values])
print(attempt(json.dumps, [[1], {"a": 2}], indent="\t", separators=(";", "=")), attempt(json.dumps, [1], indent=0))
print(attempt(json.dumps, cycle, check_circular=False), attempt(json.dumps, {1}, default=lambda value: value))
