"""Tools for `with` statements."""

import sys
from functools import wraps


class _GeneratorContext:
    def __init__(self, start):
        self._start, self._generator = start, start()

    def __enter__(self):
        for value in self._generator:
            return value
        raise RuntimeError("the generator of a context manager did not yield")

    def __exit__(self, kind, error, traceback):
        try:
            next(self._generator) if kind is None else self._generator.throw(error)
        except StopIteration as stop:
            return kind is not None and stop is not error
        except BaseException as raised:
            # A generator turns a StopIteration that passes through it into a RuntimeError.
            if raised is error or isinstance(error, StopIteration) and raised.__cause__ is error:
                return False
            raise
        raise RuntimeError("the generator of a context manager did not stop")

    def __call__(self, function):
        @wraps(function)
        def within(*args, **keywords):
            with _GeneratorContext(self._start):
                return function(*args, **keywords)

        return within


def contextmanager(func):
    """Turns a generator function into a context manager, whose block runs at the one `yield`."""

    @wraps(func)
    def start(*args, **keywords):
        return _GeneratorContext(lambda: func(*args, **keywords))

    return start


class suppress:
    """A context manager that ends its block quietly on any of these exceptions."""

    def __init__(self, *exceptions):
        self._exceptions = exceptions

    def __enter__(self):
        return None

    def __exit__(self, kind, error, traceback):
        return kind is not None and issubclass(kind, self._exceptions)


class nullcontext:
    """A context manager that does nothing."""

    def __init__(self, enter_result=None):
        self.enter_result = enter_result

    def __enter__(self):
        return self.enter_result

    def __exit__(self, kind, error, traceback):
        return None


@contextmanager
def closing(thing):
    """A context manager that calls `close` at the end of its block."""
    try:
        yield thing
    finally:
        thing.close()


@contextmanager
def redirect_stdout(new_target):
    """A context manager in whose block `print` writes to another file."""
    saved, sys.stdout = sys.stdout, new_target
    try:
        yield new_target
    finally:
        sys.stdout = saved
