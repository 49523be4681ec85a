"""What the other scripts here assert with."""
import numpy as np


def assert_raises(kind, words, function, /, *args, **keywords):
    try:
        function(*args, **keywords)
    except kind as error:
        assert words in str(error), str(error)
    else:
        raise AssertionError(f"no {kind.__name__}")


def assert_gradient(function, x, tolerance=1e-6, step=1e-5):
    """Holds `grad` of a function of one array to central differences, and `jvp` to `grad`."""
    x = np.asarray(x, float)
    shifts = step * np.eye(x.size).reshape(x.size, *x.shape)
    want = np.reshape([function(x + shift) - function(x - shift) for shift in shifts], x.shape) / (2 * step)
    slack = tolerance * abs(want).max()
    assert slack > 0, "the function is flat here"
    got = grad(function)(x)
    np.testing.assert_allclose(got, want, rtol=0, atol=slack)
    direction = np.cos(np.arange(x.size)).reshape(x.shape)
    np.testing.assert_allclose(jvp(function, (x,), (direction,))[1], np.sum(got * direction), rtol=0, atol=slack)
