"""Strings that share a buffer as they grow, and places in text that is not ASCII."""
text, versions = "é" * 200, []
for number in range(300):
    text += f"{number}€"
    versions.append(text)
branches = [version + "!" for version in versions[::50]] + [versions[-1] + "a", versions[-1] + "b", text + text]
print([(len(version), version[-6:]) for version in versions[::60] + branches])
print(all(later.startswith(earlier) for earlier, later in zip(versions, versions[1:])))
print({text: 1}["".join(list(text))], text == versions[-1], text < text + "a")

for length in 31, 32, 33, 64, 65, 200:
    characters = ["aé€😀"[number * number % 7 % 4] for number in range(length)]
    joined = "".join(characters)
    places = range(-length, length)
    print(
        all(joined[at] == characters[at] for at in places),
        all(joined[at : at + 40 : step] == "".join(characters[at : at + 40 : step]) for at in places for step in (1, 3)),
        [joined.find("€", at) for at in places[::23]],
        joined.rfind("é", 0, length // 2),
    )

print([f"{x:.2f} {round(x, 2)} {x:.0f}" for x in (0.125, 0.375, 2.675, 1.005, -0.001, 99.999, 1e15 + 0.5, 5e-324)])
print([repr(x) for x in (1e-4, 9.9e-5, 1e16, 9999999999999998.0, 2.0**-44, 5e-324, 0.1 + 0.2, 2.0**53)])
print("%d|%s|%s|%5d|%d%%" % (1, 2, "é", 3, True), "AÉ".lower(), "ab".upper(), " a\x1cb\u2003c ".split(None, 1))
print(sorted(["abcdefghz", "abcdefgh", "abcdefgha", "b", "", "abcdefgh\0", "é"], reverse=True))
print(sorted([(1, "b", 0.0), (1, "a", 1.0), (-1, "z", 0.0), (1, "b", -0.0)]), sorted([(2, 1), (1,), (1, 0.5), (1, 0)]))

# Every stage of a text that is not ASCII can be indexed, while it grows and afterwards.
text, letters, stages = "", [], []
for step in range(1500):
    letters.append("aé€𝄞"[step * step % 7 % 4])
    text += letters[-1]
    stages.append(text)
    assert text[step // 2] == letters[step // 2]
assert all(stage[at] == letters[at] for stage in stages[::-37] for at in range(0, len(stage), 5))
