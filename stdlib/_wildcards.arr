"""Matches names with `*`, `?` and `[...]`."""


def character_tests(pattern):
    """For each element of a wildcard pattern, a test of one character, or `None` for `*`."""
    tests, at = [], 0
    while at < len(pattern):
        character, at = pattern[at], at + 1
        negated = pattern[at : at + 1] == "!"
        end = pattern.find("]", at + negated + 1) if character == "[" else -1
        if end >= 0:
            listed = pattern[at + negated : end]
            tests.append(lambda found, listed=listed, negated=negated: _is_listed(found, listed) != negated)
            at = end + 1
        else:
            tests.append(None if character == "*" else lambda found, wanted=character: wanted in ("?", found))
    return tests


def _is_listed(character, listed):
    while listed:
        width = 3 if len(listed) > 2 and listed[1] == "-" else 1
        if listed[0] <= character <= listed[width - 1]:
            return True
        listed = listed[width:]
    return False


def matches(name, tests):
    """Whether a whole name passes the `character_tests` of a pattern."""
    ends = [0]
    for test in tests:
        if test is None:
            ends = range(ends[0], len(name) + 1)
        else:
            ends = [end + 1 for end in ends if end < len(name) and test(name[end])]
        if not ends:
            return False
    return ends[-1] == len(name)
