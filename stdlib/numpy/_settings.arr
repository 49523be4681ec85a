"""Options that hold inside a `with` block."""
import numpy as np
from numpy import _native

_error_modes = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}


# effects: ReadsOptions
def geterr():
    """What each kind of floating-point error is set to.

    >>> geterr()['divide']
    'warn'
    """
    return dict(_error_modes)


# effects: SetsOptions, ReadsOptions
def seterr(all=None, divide=None, over=None, under=None, invalid=None):
    """Sets the modes for floating-point errors, and returns the old ones. With 'raise', one is a
    `FloatingPointError`. 'warn' is as silent as 'ignore'.

    >>> seterr(divide='ignore')['divide']
    'warn'
    """
    old = geterr()
    new = {kind: mode or all or old[kind] for kind, mode in zip(old, (divide, over, under, invalid))}
    for mode in new.values():
        if mode not in ("ignore", "warn", "raise"):
            raise ValueError(f"the floating-point error mode {mode!r} is not supported; use 'ignore' or 'raise'")
    _error_modes.update(new)
    _native.set_traps(*[mode == "raise" for mode in new.values()])
    return old


# effects: NeverSwallows
class errstate:
    """`seterr` for one `with` block, or as a decorator for one function.

    >>> errstate(divide='ignore')(log)(0)
    np.float64(-inf)
    """

    def __init__(self, **modes):
        self.modes = modes

    def __enter__(self):
        self.old = seterr(**self.modes)

    def __exit__(self, *error):
        seterr(**self.old)

    def __call__(self, function):
        import functools

        @functools.wraps(function)
        def wrapped(*args, **kwargs):
            with errstate(**self.modes):
                return function(*args, **kwargs)

        return wrapped


# effects: NeverSwallows
class printoptions:
    """`set_printoptions` for one `with` block.

    >>> with printoptions(precision=2): print(array([pi]))
    [3.14]
    """

    def __init__(self, *args, **options):
        self.args, self.options = args, options

    def __enter__(self):
        self.old = np.get_printoptions()
        np.set_printoptions(*self.args, **self.options)
        return np.get_printoptions()

    def __exit__(self, *error):
        np.set_printoptions(**self.old)
