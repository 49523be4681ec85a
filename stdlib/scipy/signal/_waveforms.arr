"""Windows by name, and test signals."""
import numbers

import numpy as np
from scipy._support import choose
from scipy.signal import windows

_WINDOWS = "boxcar bartlett hann hamming blackman blackmanharris flattop kaiser gaussian tukey"
_OTHER_NAMES = {"box": "boxcar", "ones": "boxcar", "rect": "boxcar", "rectangular": "boxcar", "gauss": "gaussian"}
_LACKING = """barthann bohman chebwin cosine dpss exponential general_cosine general_gaussian general_hamming
    kaiser_bessel_derived lanczos nuttall parzen taylor triang"""


def get_window(window, Nx, fftbins=True):
    """A window by its name, or by a tuple of its name and parameters. A number is the `beta` of Kaiser's.

    It is periodic under `fftbins`, unless the name ends in `_symmetric` or `_periodic`.

    >>> from scipy import signal; signal.get_window("hann", 4)
    array([0. , 0.5, 1. , 0.5])
    """
    if isinstance(window, numbers.Real):
        window = "kaiser", window
    name, *parameters = window if isinstance(window, tuple) else (window,)
    if not isinstance(name, str) or not isinstance(Nx, numbers.Integral) or Nx < 1:
        raise ValueError("a window needs a name, a tuple or a number, and a length that is a positive integer")
    is_symmetric = name.endswith("_symmetric") or not (fftbins or name.endswith("_periodic"))
    name = name.removesuffix("_symmetric").removesuffix("_periodic")
    name = _OTHER_NAMES.get(name, name)
    make = choose("window", name, {name: getattr(windows, name) for name in _WINDOWS.split()}, _LACKING)
    if len(parameters) not in {"kaiser": [1], "gaussian": [1], "tukey": [0, 1]}.get(name, [0]):
        raise ValueError(f"the window {name!r} does not take {len(parameters)} parameters")
    return make(Nx, *parameters, sym=is_symmetric)


def _linear_cycles(t, f0, t1, f1):
    return f0 * t + 0.5 * ((f1 - f0) / t1) * t * t


def _logarithmic_cycles(t, f0, t1, f1):
    if f0 * f1 <= 0:
        raise ValueError("for a logarithmic chirp, f0 and f1 must have the same sign and not be zero")
    growth = np.log(f1 / f0) / t1
    return f0 * t * (1 + growth * t / 2) if f0 == f1 else f0 * np.expm1(growth * t) / growth


def chirp(t, f0, t1, f1, method="linear", phi=0, vertex_zero=True, *, complex=False):
    """A cosine whose frequency goes from `f0` at time 0 to `f1` at `t1`. Its phase starts at `phi` degrees.

    >>> from scipy import signal; signal.chirp([0, 0.5, 1], 0, 1, 1).round(4)
    array([ 1.    ,  0.7071, -1.    ])
    """
    method = {"lin": "linear", "li": "linear", "log": "logarithmic", "lo": "logarithmic"}.get(method, method)
    methods = {"linear": _linear_cycles, "logarithmic": _logarithmic_cycles}
    cycles = choose("method", method, methods, "quadratic quad q hyperbolic hyp")
    phase = 2 * np.pi * cycles(np.asarray(t), 1.0 * f0, 1.0 * t1, 1.0 * f1) + np.deg2rad(phi)
    return np.exp(1j * phase) if complex else np.cos(phase)


def square(t, duty=0.5):
    """A wave of period 2π that is 1 for the share `duty` of each period, and then -1.

    >>> from scipy import signal; signal.square([1, 3, 4, 7])
    array([ 1.,  1., -1.,  1.])
    """
    duty = np.asarray(duty)
    return np.where((duty < 0) | (duty > 1), np.nan, np.where(np.mod(t, 2 * np.pi) < duty * 2 * np.pi, 1.0, -1.0))


def sawtooth(t, width=1):
    """A wave of period 2π that rises from -1 to 1 for the share `width` of each period, and then falls.

    >>> from scipy import signal; signal.sawtooth([0, pi / 2, pi])
    array([-1. , -0.5,  0. ])
    """
    width = np.asarray(width, float)
    share = np.mod(t, 2 * np.pi) / (2 * np.pi)
    is_rising = share < width
    height = np.where(is_rising, share, 1 - share) / np.where(is_rising, width, 1 - width)
    return np.where((width < 0) | (width > 1), np.nan, 2 * height - 1)
