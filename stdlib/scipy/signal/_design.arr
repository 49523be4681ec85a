"""Designs of filters. A recursive one is an analog low-pass, moved to its band and then to the unit circle by the
bilinear map (Parks and Burrus, Digital Filter Design, chapter 7)."""
import numpy as np
from scipy._support import choose
from scipy.signal import get_window, zpk2sos, zpk2tf
from scipy.signal._support import checked_rate, expanded, normalized, trimmed


def _angles(order):
    """Those of Butterworth's poles, from the negative real axis."""
    return np.pi * np.arange(1 - order, order, 2) / (2 * order)


def _butterworth(order, rp, rs):
    return np.zeros(0), -np.exp(1j * _angles(order)), 1.0


def _chebyshev_poles(order, inverse_ripple):
    return -np.sinh(np.arcsinh(inverse_ripple) / max(order, 1) + 1j * _angles(order))


def _ripple(decibels):
    if decibels is None or decibels <= 0:
        raise ValueError("a Chebyshev filter needs a positive ripple or attenuation, in decibels")
    return np.sqrt(10 ** (0.1 * decibels) - 1)


def _chebyshev_1(order, rp, rs):
    ripple = _ripple(rp)
    poles = _chebyshev_poles(order, 1 / ripple)
    return np.zeros(0), poles, np.prod(-poles).real / (1 if order % 2 else np.sqrt(1 + ripple**2))


def _chebyshev_2(order, rp, rs):
    angles = _angles(order)
    zeros = 1j / np.sin(angles[angles != 0])
    poles = 1 / _chebyshev_poles(order, _ripple(rs))
    return zeros, poles, (np.prod(-poles) / np.prod(-zeros)).real


def _to_lowpass(z, p, k, edge):
    return z * edge, p * edge, k * edge ** (len(p) - len(z))


def _inverted(z, p, k):
    return np.append(1 / z, np.zeros(len(p) - len(z))), 1 / p, k * (np.prod(-z) / np.prod(-p)).real


def _to_bandpass(z, p, k, low, high):
    def split(roots):
        middle = roots.astype(complex) * (high - low) / 2
        spread = np.sqrt(middle**2 - low * high)
        return np.concatenate([middle + spread, middle - spread])

    excess = len(p) - len(z)
    return np.append(split(z), np.zeros(excess)), split(p), k * (high - low) ** excess


def _to_digital(z, p, k):
    """For a rate of 2."""
    zeros = np.append((4 + z) / (4 - z), -np.ones(len(p) - len(z)))
    return zeros, (4 + p) / (4 - p), k * (np.prod(4 - z) / np.prod(4 - p)).real


_PROTOTYPES = {"butter": _butterworth, "cheby1": _chebyshev_1, "cheby2": _chebyshev_2}
# Each band's number of edges, and whether it stops what the prototype passes.
_BANDS = {"lowpass": (1, False), "highpass": (1, True), "bandpass": (2, False), "bandstop": (2, True)}
_SHORT_NAMES = {"lowpass": "low lp l", "highpass": "high hp h", "bandpass": "band pass bp", "bandstop": "stop bands bs"}


def iirfilter(N, Wn, rp=None, rs=None, btype="band", analog=False, ftype="butter", output="ba", fs=None):
    """A recursive filter of order `N` and the family `ftype`: `'butter'`, `'cheby1'` or `'cheby2'`.

    `Wn` has the band's edges: in the units of `fs`, or with 1 for half the rate, or in radians a second if `analog`.
    `btype` is `'lowpass'`, `'highpass'`, `'bandpass'` or `'bandstop'`. `output` is `'ba'` for polynomials, `'zpk'` for
    roots and gain, or `'sos'` for second-order sections, which stay accurate at high orders.

    >>> from scipy import signal; signal.iirfilter(1, [1, 4], analog=True)
    (array([3., 0.]), array([1., 3., 4.]))
    """
    prototype = choose("ftype", ftype.lower(), _PROTOTYPES, "ellip elliptic cauer bessel")
    btype = next((name for name, short in _SHORT_NAMES.items() if btype.lower() in short.split()), btype.lower())
    edge_count, is_inverted = choose("btype", btype, _BANDS)
    forms = {"ba": zpk2tf, "zpk": lambda *zpk: zpk, "sos": lambda *zpk: zpk2sos(*zpk, analog=analog)}
    form = choose("output", output.lower(), forms)
    if N < 0 or int(N) != N:
        raise ValueError("Filter order must be a nonnegative integer")
    edges = np.ravel(Wn) * 1.0
    if len(edges) != edge_count or not (np.diff(edges, prepend=0) > 0).all():
        raise ValueError(f"for a {btype} filter, Wn must be {edge_count} rising and positive frequencies")
    if analog and fs is not None:
        raise ValueError("fs cannot be specified for an analog filter")
    if not analog:
        nyquist = 1 if fs is None else checked_rate(fs) / 2
        if edges[-1] >= nyquist:
            raise ValueError(f"Digital filter critical frequencies must be 0 < Wn < {nyquist}")
        edges = 4 * np.tan(np.pi * (edges / nyquist) / 2)
    zpk = prototype(int(N), rp, rs)
    zpk = (_to_lowpass if edge_count == 1 else _to_bandpass)(*(_inverted(*zpk) if is_inverted else zpk), *edges)
    return form(*(zpk if analog else _to_digital(*zpk)))


def butter(N, Wn, btype="low", analog=False, output="ba", fs=None):
    """Butterworth's filter, whose pass band is as flat as can be, and 3 dB down at `Wn`. See `iirfilter`.

    >>> from scipy import signal; signal.butter(2, 0.5)[0].round(4)
    array([0.2929, 0.5858, 0.2929])
    """
    return iirfilter(N, Wn, None, None, btype, analog, "butter", output, fs)


def cheby1(N, rp, Wn, btype="low", analog=False, output="ba", fs=None):
    """Chebyshev's filter with a ripple of `rp` decibels in the pass band, which ends at `Wn`. See `iirfilter`.

    >>> from scipy import signal; signal.cheby1(2, 1, 0.5)[0].round(4)
    array([0.307 , 0.6141, 0.307 ])
    """
    return iirfilter(N, Wn, rp, None, btype, analog, "cheby1", output, fs)


def cheby2(N, rs, Wn, btype="low", analog=False, output="ba", fs=None):
    """Chebyshev's filter that is at least `rs` decibels down in the stop band, which starts at `Wn`. See `iirfilter`.

    >>> from scipy import signal; signal.cheby2(2, 20, 0.5)[0].round(4)
    array([0.1667, 0.1111, 0.1667])
    """
    return iirfilter(N, Wn, None, rs, btype, analog, "cheby2", output, fs)


def iirnotch(w0, Q, fs=2.0):
    """A second-order filter that removes the frequency `w0`, over a width of `w0 / Q` (Orfanidis, 1996, section 11.3).

    >>> from scipy import signal; signal.iirnotch(50, 30, fs=400)[0].round(4)
    array([ 0.9871, -1.3959,  0.9871])
    """
    angle = 2 * np.pi * w0 / checked_rate(fs)
    if not 0 <= 2 * w0 <= fs:
        raise ValueError("w0 must be between 0 and half of fs")
    gain = 1 / (1 + np.tan(angle / Q / 2))
    middle = -2 * gain * np.cos(angle)
    return np.stack([gain, middle, gain]), np.stack([1, middle, 2 * gain - 1])


def bilinear(b, a, fs=1.0):
    """The digital filter that an analog one becomes under Tustin's map, `s = 2 fs (z - 1) / (z + 1)`.

    >>> from scipy import signal; signal.bilinear([1], [1, 1], fs=1.5)
    (array([0.25, 0.25]), array([ 1. , -0.5]))
    """
    b, a = trimmed(b), trimmed(a)
    degree = max(len(b), len(a)) - 1
    powers = [(2 * checked_rate(fs)) ** n * expanded([1] * n + [-1] * (degree - n)) for n in range(degree + 1)]
    return normalized(*[polynomial[::-1] @ np.stack(powers)[: len(polynomial)] for polynomial in (b, a)])


def _kaiser_beta(numtaps, width):
    """Kaiser's formulas (1974), for a transition whose width is a share of half the rate."""
    decibels = 2.285 * (numtaps - 1) * np.pi * width + 7.95
    if decibels > 50:
        return 0.1102 * (decibels - 8.7)
    return 0.5842 * (decibels - 21) ** 0.4 + 0.07886 * (decibels - 21) if decibels > 21 else 0.0


def firwin(numtaps, cutoff, *, width=None, window="hamming", pass_zero=True, scale=True, fs=None):
    """The taps of a filter with linear phase, by the window method. It passes and stops in turn between the `cutoff`s.

    `pass_zero` says whether the first band passes, or names the type as `btype` does. `width` asks for the Kaiser
    window with transitions of that width.

    >>> from scipy import signal; signal.firwin(3, 0.5).round(4)
    array([0.0462, 0.9076, 0.0462])
    """
    nyquist = 1 if fs is None else checked_rate(fs) / 2
    cutoff = np.atleast_1d(cutoff) / nyquist
    if cutoff.ndim > 1 or cutoff.size == 0 or not (np.diff(cutoff, prepend=0, append=1) > 0).all():
        raise ValueError("the cutoff frequencies must rise strictly, from above 0 to below fs / 2")
    if pass_zero not in (True, False):
        edge_count, _ = choose("pass_zero", pass_zero, _BANDS)
        if min(len(cutoff), 2) != edge_count:
            raise ValueError(f"{len(cutoff)} cutoff frequencies do not suit a {pass_zero} filter")
        pass_zero = pass_zero in ("lowpass", "bandstop")
    passes_nyquist = len(cutoff) % 2 != pass_zero
    if passes_nyquist and numtaps % 2 == 0:
        raise ValueError("a filter with an even number of taps cannot pass the Nyquist frequency")
    bands = np.concatenate([[0.0] * bool(pass_zero), cutoff, [1.0] * passes_nyquist]).reshape(-1, 2)
    lags = np.arange(numtaps) - (numtaps - 1) / 2
    taps = sum(high * np.sinc(high * lags) - low * np.sinc(low * lags) for low, high in bands)
    if width is not None:
        window = "kaiser", _kaiser_beta(numtaps, width / nyquist)
    taps = taps * get_window(window, numtaps, fftbins=False)
    low, high = bands[0]
    unity = 0 if low == 0 else 1 if high == 1 else (low + high) / 2
    return taps / np.sum(taps * np.cos(np.pi * lags * unity)) if scale else taps
