"""
>>> counter = [1]; counter
[1]
>>> _ + [2]
[1, 2]
>>> # only a comment
>>> print("a   b", end="")  # doctest: +NORMALIZE_WHITESPACE
a b
"""
import doctest
import io
import timeit
from contextlib import redirect_stdout


class Tank:
    """
    >>> def fill(n):
    ...     return Tank().level + n
    ...
    >>> fill(2)
    2
    >>> "counter" in dir()
    False
    >>> "text"
    'text'
    """

    @property
    def level(self):
        """
        >>> Tank().level
        1
        >>> Tank().level
        >>> None
        0
        """
        return 0

    @staticmethod
    def drain():
        """
        >>> Tank.drain()
        Traceback (most recent call last):
          File "somewhere"
        KeyError: 'dry'
        >>> Tank.drain()  # doctest: +IGNORE_EXCEPTION_DETAIL
        Traceback (most recent call last):
        errors.KeyError: other
        >>> 1 +
        Traceback (most recent call last):
        ValueError: no
        """
        raise KeyError("dry")


def undocumented():
    pass


with redirect_stdout(io.StringIO()) as report:
    results = doctest.testmod(verbose=True)
# A report names the file, and a traceback has the interpreter's own lines.
text, _, rest = report.getvalue().partition("Got:\n    Traceback")
for line in (text + rest[rest.index("Trying:") :]).splitlines():
    print(line.rpartition(", in ")[2] if line.startswith("File") else line)
print(results)

ticks = iter(range(100))
turns = 0


def turn():
    global turns
    turns += 1


print(timeit.timeit("turn(); assert turns", globals=globals(), number=3, timer=lambda: next(ticks)), turns)
print(timeit.repeat("for i in x:\n    y = i", "x = [1]\ny = 0", lambda: next(ticks), 2, 5), timeit.Timer(turn, turn).timeit(2) >= 0, turns)
print(timeit.Timer(timer=lambda: next(ticks)).autorange()[0], "_timed" in globals())
for action in lambda: timeit.timeit("turns", number=1), lambda: timeit.Timer("1 +"), lambda: timeit.Timer(3):
    try:
        action()
    except (NameError, SyntaxError, ValueError) as error:
        print(type(error).__name__)
