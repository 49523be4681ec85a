"""Times small pieces of code."""
# effects of the package: Outside

import _scripts
import time

default_timer = time.perf_counter

_LOOP = """def _timed(_number, _timer, _setup, _statement):
{setup}
    _start = _timer()
    for _turn in range(_number):
{statement}
    return _timer() - _start
_timed"""


def _block(code, name, depth):
    """Text, or a call of the parameter that has a function, as an indented block."""
    if not (isinstance(code, str) or callable(code)):
        raise ValueError("the code to time must be a string or a function")
    lines = code.splitlines() if isinstance(code, str) else [f"{name}()"]
    return "\n".join(["    " * depth + line for line in (*lines, "pass")])


class Timer:
    """Times `stmt`, after running `setup`. Each is source text or a function; text sees the variables in `globals`."""

    def __init__(self, stmt="pass", setup="pass", timer=default_timer, globals=None):
        self.timer, self._setup, self._statement = timer, setup, stmt
        module = _scripts.module_of({} if globals is None else globals, is_shared=True)
        code = _LOOP.format(setup=_block(setup, "_setup", 1), statement=_block(stmt, "_statement", 2))
        self._timed = _scripts.run(code, "<timeit-src>", module)
        del module._timed

    def timeit(self, number=1_000_000):
        """The seconds that so many runs take together."""
        return self._timed(number, self.timer, self._setup, self._statement)

    def repeat(self, repeat=5, number=1_000_000):
        """A list of the results of `timeit`. The least is the one to trust."""
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback=None):
        """The first of 1, 2, 5, 10, 20 and so on runs that take 0.2 seconds, and their time."""
        scale = 1
        while True:
            for number in scale, 2 * scale, 5 * scale:
                seconds = self.timeit(number)
                if callback:
                    callback(number, seconds)
                if seconds >= 0.2:
                    return number, seconds
            scale *= 10


def timeit(stmt="pass", setup="pass", timer=default_timer, number=1_000_000, globals=None):
    """The seconds that `number` runs of `stmt` take. The other arguments are those of `Timer`.

    >>> import timeit; timeit.timeit("sum(range(10))", number=10) < 1
    True
    """
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(stmt="pass", setup="pass", timer=default_timer, repeat=5, number=1_000_000, globals=None):
    """A list of the results of `timeit`.

    >>> import timeit; len(timeit.repeat(lambda: 0, repeat=3, number=10))
    3
    """
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)
