# Deep and lenient JSON, and the decoder as a class.
import json
from json.decoder import JSONDecodeError, JSONDecoder
from json.encoder import JSONEncoder


def attempt(action):
    try:
        print(repr(action()))
    except JSONDecodeError as error:
        print(error.msg, error.pos)
    except Exception as error:
        print(type(error).__name__)


for text in "[" * 900 + "]" * 900, '{"k": ' * 900 + "1" + "}" * 900:
    print(json.dumps(json.loads(text)) == text)
attempt(lambda: json.loads("[" * 100_000))
for strict in True, False:
    attempt(lambda: json.loads('{"a\nb": "c\td"}', strict=strict))
for text in "\ufeff1", " [1] ", "[1] 2", "", "[1,]", '{"a": 1,}', "[1 2]", "-", "1.", '"\\ud83d\\ude00"':
    attempt(lambda: json.loads(text))
for text, start in ("[1] rest", 0), ("xx{}", 2), (" 1", 0), ("1", 1):
    attempt(lambda: JSONDecoder().raw_decode(text, start))


class Keys(JSONDecoder):
    def __init__(self):
        super().__init__(object_hook=sorted)


print(json.loads('[{"b": 1, "a": 2}]', cls=Keys), json.loads('{"a": 1.5}', object_pairs_hook=tuple, parse_float=str))
print("".join(JSONEncoder(indent=1).iterencode({"a": [1]})), json.decoder.JSONDecodeError is json.JSONDecodeError)
attempt(lambda: json.loads("1", unknown=True))
