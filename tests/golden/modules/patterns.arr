# re: Python's syntax and flags, offsets in characters, empty matches, and mistakes in a pattern.
import re

TEXT = "Größe: 12.5 µm²\nname_1=Straße, KEY=é\n\nend\n"
for pattern in [
    r"\w+", r"(?a)\w+", r"\b\w", r"(?a)\b.", r"\B\W", r"\d+(?:\.\d*)?", r"[^\W\d]+", r"\s+", r"\S+$", r"(?m)^\w*$", r"$", r"\Z",
    r"(?i)key=É", r"(?ai)[j-l]ey=É", r"(?i:größe)|end", r"(?s)².n", r"(\w+)=(\w+)", r"(?<==)\w|(?<!\w)e", r"(e).*?\1", r"e*?",
    r"[]a^-]|[\d.]{2,}|x{,}y{", r"\x47\u0072\366|\0|[\b\n]", r"(?P<k>[a-z])(?P=k)|(a)?(?(2)m|n)", r"\w++e|(?>n|na)m",
    r"(?x) \d + \. # a comment", r"e(?#note)+|[[:]", r"(a)|(b)|", r"[a&&b~~]",
]:
    print(pattern, [(found.span(), found.lastindex) for found in re.finditer(pattern, TEXT)][-9:], re.findall(pattern, TEXT)[:9])

pair = re.compile(r"(?P<key>\w+)=(?P<value>\d+)?(!)?", re.I | re.M)
found = pair.search("é a=1 b=", 5)
print(pair, pair.flags, pair.groups, dict(pair.groupindex), pair is re.compile(pair), re.I, re.compile("a").flags, found)
print(found.groups(), found.groupdict("-"), found.span(2), found.pos, found.endpos, found.lastgroup, found.re is pair)
print(found.expand(r"\g<key>\2\n"), pair.match("é a=12", 2, 5), pair.fullmatch("a=1?"), pair.search("a=1", 3, 1))
print(re.compile("^a").search("ba", 1), re.compile("a$").search("ab", 0, 1), re.fullmatch("a|ab", "ab"), re.match("b", "ab"))

print(re.sub("x*", "-", "axb"), re.sub("|a", "-", "aa"), re.subn(r"(a)|b", r"[\1\g<0>\\\.\101]", "abc"), re.sub("a", "b", "aa", -1))
print(re.sub(r"\d", lambda found: found[0] * found.start(), "é1 2", count=2), re.sub("a", lambda found: None, "ab"))
print(re.split(r"(,)|;", "a,b;c"), re.split(r"\b", "a é"), re.split("", "ab"), re.split(" ", "a b c", 1), re.escape("a.b_é -"))
print(re.findall(rb"\w+|\xff", b"ab\xe9\xff"), re.sub(b"(a)", rb"\1\1", b"a\x80"), re.compile(b"a", re.I), re.escape(b"\xe9."))

for pattern in "(a", "a)", "*", "a**", "^*", "[a", "[b-a]", r"[\d-z]", r"\q", "\\", r"\1", r"(a\1)", "a{2,1}", "(?z)", "a(?i)", r"\x4":
    try:
        re.compile(pattern)
    except re.error as error:
        print(pattern, error.pos)
for action in [
    lambda: re.compile("(?P<a>.)(?P<a>.)"),
    lambda: re.compile("(?<=a*)b"),
    lambda: re.sub("a", r"\2", "a"),
    lambda: re.sub("a", r"\d", "a"),
    lambda: re.sub("a", r"\g<x>", "a"),
    lambda: re.sub("a", lambda found: 1, "a"),
    lambda: re.search("a", b"a"),
    lambda: re.search("a", None),
    lambda: re.search(pair, "a", re.I),
    lambda: found.group(4),
    lambda: found["other"],
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__)
