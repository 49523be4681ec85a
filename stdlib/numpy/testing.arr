"""Assertions about arrays."""
import numpy as np
from numpy import _native


def _check(agrees, actual, desired, header, err_msg, verbose, strict=False, equal_nan=True):
    """Fails unless the shapes match, or one side is a scalar, and `agrees` holds for every pair."""
    actual, desired = np.asarray(actual), np.asarray(desired)
    if actual.shape != desired.shape and (strict or (actual.ndim and desired.ndim)):
        problem = f"The shapes differ: {actual.shape} and {desired.shape}"
    elif strict and actual.dtype != desired.dtype:
        problem = f"The dtypes differ: {actual.dtype} and {desired.dtype}"
    else:
        are_nan = (actual != actual) & (desired != desired) & bool(equal_nan)
        wrong = ~(_native.quietly(agrees, actual, desired) | are_nan)
        if not wrong.any():
            return
        problem = f"Mismatched elements: {wrong.sum()} of {wrong.size}"
    shown = [f" actual: {actual!r}", f"desired: {desired!r}"] if verbose else []
    raise AssertionError("\n".join(filter(None, [header, str(err_msg), problem, *shown])))


def assert_(val, msg=""):
    """Fails unless the value is true. A callable message is called only then.

    >>> testing.assert_(1 < 2, 'order')
    """
    if not val:
        raise AssertionError(msg() if callable(msg) else msg)


def assert_allclose(actual, desired, rtol=1e-07, atol=0, equal_nan=True, err_msg="", verbose=True, *, strict=False):
    """Fails unless each pair differs by at most `atol + rtol * abs(desired)`.

    >>> testing.assert_allclose([0.1 + 0.2], [0.3])
    """
    header = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}"
    _check(lambda a, b: np.isclose(a, b, rtol, atol), actual, desired, header, err_msg, verbose, strict, equal_nan)


def assert_array_equal(actual, desired, err_msg="", verbose=True, *, strict=False):
    """Fails unless the elements are equal. NaN equals NaN.

    >>> testing.assert_array_equal([1, nan], [1.0, nan])
    """
    _check(lambda a, b: a == b, actual, desired, "Arrays are not equal", err_msg, verbose, strict)


def assert_array_less(x, y, err_msg="", verbose=True, *, strict=False):
    """Fails unless each element of `x` is less than that of `y`.

    >>> testing.assert_array_less([1, 2], 3)
    """
    _check(np.less, x, y, "Arrays are not strictly ordered", err_msg, verbose, strict)


def assert_array_almost_equal(actual, desired, decimal=6, err_msg="", verbose=True):
    """Fails unless each pair differs by less than 1.5 units in the given decimal place.

    >>> testing.assert_array_almost_equal([1 / 3], [0.333333])
    """

    def agrees(a, b):
        return (abs(a - b * 1.0) < 1.5 * 10.0**-decimal) | (a == b)

    _check(agrees, actual, desired, f"Arrays are not almost equal to {decimal} decimals", err_msg, verbose)


def assert_almost_equal(actual, desired, decimal=7, err_msg="", verbose=True):
    """`assert_array_almost_equal`, with one more decimal by default.

    >>> testing.assert_almost_equal(pi, 3.14, decimal=2)
    """
    assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)


def assert_equal(actual, desired, err_msg="", verbose=True, *, strict=False):
    """Fails unless two values are equal, through dicts, lists, tuples and arrays.

    >>> testing.assert_equal({'a': [1]}, {'a': (1,)})
    """
    both = actual, desired
    if all(isinstance(side, dict) for side in both) or all(isinstance(side, (list, tuple)) for side in both):
        keys, other_keys = (side.keys() if isinstance(side, dict) else range(len(side)) for side in both)
        assert_(keys == other_keys, f"The containers differ in their keys or lengths\n{err_msg}")
        for key in keys:
            assert_equal(actual[key], desired[key], f"at {key!r}\n{err_msg}", verbose, strict=strict)
    elif any(isinstance(side, np.ndarray) for side in both):
        assert_array_equal(actual, desired, err_msg, verbose, strict=strict)
    else:
        same = np.all(actual == desired) or all(side != side for side in both)
        if same and all(isinstance(side, (int, float, np.floating)) and side == 0 for side in both):
            same = np.signbit(actual) == np.signbit(desired)
        assert_(same, f"Items are not equal\n{err_msg}\n actual: {actual!r}\ndesired: {desired!r}")


class _Raises:
    def __init__(self, expected):
        self.expected = expected

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        assert_(kind is not None, f"{getattr(self.expected, '__name__', self.expected)} was not raised")
        self.exception = error
        return issubclass(kind, self.expected)


def assert_raises(exception_class, *call, **kwargs):
    """Fails unless a call, or a `with` block, raises the exception.

    >>> testing.assert_raises(ValueError, zeros, -1)
    """
    if not call:
        return _Raises(exception_class)
    with _Raises(exception_class):
        call[0](*call[1:], **kwargs)
