# bytes and bytearray: literals, operators, methods, encodings and integers.
import copy
import json


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__)


print(b"a\x00\n\t\\'\377\u1234" rb"\n", b"\"'", bytearray(b"it's"), b"", bytes(2), bytes(range(3)), str(b"x"))
print(b"ab" + bytearray(b"c"), bytearray(b"c") + b"d", 2 * b"ab", b"ab" * -1, b"a" < b"b", b"b" >= b"ab", b"a" == "a")
print(b"abc"[1], b"abc"[-1:], b"abcdef"[::-2], b"abc"[5:], list(b"ab"), list(reversed(b"ab")), 97 in b"a", b"" in b"a")
print({b"k": 1}[b"k"], len({b"a", bytes([97])}), sorted([b"b", b"a"]), bool(b""), max(b"az"), ord(b"a"), sum(b"\1\2"))
print(b"%s|%5b|%-3d|%x|%.2f|%r|%c%c|%%" % (b"\xff", b"a", 7, 255, 0.5, "é", 65, b"B"), b"%(k)s" % {b"k": b"v"})

for kind in bytes, bytearray:
    text = kind(b"  one, Two ,\tthree\x0b\r\nFOUR\r5 \xe9a ")
    print(text.split(), text.split(None, 1), text.split(b","), text.split(b",", 1), text.rsplit(None, 2))
    print(text.rsplit(b", ", 1), text.splitlines(), text.splitlines(True), kind().split(b","), kind().split())
    print(text.strip(), text.lstrip(b" o"), text.rstrip(b"a "), text.partition(b","), text.rpartition(b"?"))
    print(text.find(b"e", 6), text.rfind(101), text.index(b"T"), text.count(b""), text.find(b"", 99), text.count(b"e"))
    print(text.upper(), text.lower(), text.title(), text.swapcase(), text.capitalize(), text.expandtabs(4))
    print(text.replace(b"e", b"EE", 2), kind(b"ab").replace(b"", b"-"), text.startswith((b"x", b"  ")), text.endswith(b"a", 0, -1))
    print(kind(b"-7").zfill(4), kind(b"a").center(4, b"*"), kind(b"a").ljust(3), kind(b"ab").removesuffix(b"b"))
    print(kind(b"-").join([b"a", bytearray(b"b")]), kind.fromhex("00 fF"), text[:5].hex(), text[:5].hex("-", -2))
    for sample in b"", b"12", b"Ab", b"AB1", b"ab", b" \n", b"\xe9":
        sample = kind(sample)
        print(*[int(getattr(sample, "is" + test)()) for test in "digit alpha alnum space upper lower title ascii".split()])

packet = bytearray(b"abcdef")
packet[1:3] = b"XYZ"
packet[::3] = [1, 2, 3]
del packet[1::4]
packet += packet[:]
packet.insert(-1, 0)
packet.extend(range(2))
packet.remove(1)
packet.reverse()
print(packet.pop(), packet.pop(0), packet, copy.deepcopy(packet) is packet)
packet *= 2
packet[2:] = packet
print(packet)

for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1", "ascii", "cp1252":
    for errors in "strict", "ignore", "replace", "backslashreplace":
        attempt(lambda: "aé€😀".encode(encoding, errors))
        for data in b"a\xc3\xa9\x81", b"\xff\xfe\x3d\xd8\x00\xde\x3d", b"\xef\xbb\xbf\xe2\x82", b"\xfe\xff\xd8\x3d\x00a":
            attempt(lambda: data.decode(encoding, errors))
try:
    b"ab\xffc".decode()
except UnicodeDecodeError as error:
    print(error, error.start, error.end, error.reason)
print("é".encode("ascii", "xmlcharrefreplace"), str(b"\xe9", "latin1"), json.loads(b'{"a": 1}'))

print((258).to_bytes(3, "little"), (-128).to_bytes(1, "big", signed=True), (0).to_bytes(0, "big"), (2**70).to_bytes(9))
print(int.from_bytes(b"\xff\xfe", "big", signed=True), int.from_bytes([1, 2], "little"), int(b" 12 "), int(b"ff", 16), float(b"2.5"))

for action in [
    lambda: b"a" + "b",
    lambda: "a" in b"a",
    lambda: 256 in b"a",
    lambda: b"a" < "a",
    lambda: b"a"[1],
    lambda: b"a"["x"],
    lambda: bytes("a"),
    lambda: bytes(-1),
    lambda: bytes([256]),
    lambda: bytes(1.5),
    lambda: hash(bytearray()),
    lambda: b"%s" % "a",
    lambda: b"a".split(b""),
    lambda: b"a".index(b"b"),
    lambda: b",".join(["a"]),
    lambda: bytes.fromhex("a"),
    lambda: b"a".decode("klingon"),
    lambda: (256).to_bytes(1, "big"),
    lambda: (-1).to_bytes(1, "big"),
    lambda: (128).to_bytes(1, "big", signed=True),
    lambda: int(b"\xb2"),
    lambda: bytearray().pop(),
    lambda: b"ab" * 2**62,
]:
    try:
        action()
    except (MemoryError, OverflowError):
        print("too large")
    except Exception as error:
        print(type(error).__name__)
