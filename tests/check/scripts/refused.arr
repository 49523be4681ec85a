"""Native code that refuses an unknown value which was not its operand is not reported, and hides no later mistake."""
import sys

yes = len(sys.argv) == 1
hidden = lambda value: value if yes else None
one = lambda value: value

letter = hidden("a")
"".join(iter([letter, "b"]))
one("".join(reversed([letter, "b"])), 2)  # TypeError
"{0[0]:>3}".format([letter])

try:
    raise hidden(KeyError)
except hidden(KeyError):
    pass

one((found := hidden(1)), 2)  # TypeError
[1] + 1  # TypeError
