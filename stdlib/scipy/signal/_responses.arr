"""The gain and phase of a filter at each frequency."""
import numpy as np
from scipy._support import refuse
from scipy.signal._support import checked_rate, checked_sections


def _is_count(worN):
    return np.ndim(worN) == 0 and np.asarray(worN).dtype.kind in "iu"


def _on_unit_circle(taps, delay, circle):
    """A polynomial in `delay`. If `circle` is a count, the delays are the first of so many even steps around it."""
    taps = np.atleast_1d(taps) * 1.0
    if circle and taps.ndim == 1 and 8 < len(taps) <= circle:
        return np.fft.fft(taps.astype(np.result_type(taps, float)), circle)[: len(delay)]
    total = taps[-1] + 0 * delay
    for tap in taps[-2::-1]:
        total = tap + total * delay
    return total


def freqz(b, a=1, worN=512, whole=False, plot=None, fs=2 * np.pi, include_nyquist=False):
    """Frequencies in the units of `fs`, and a digital filter's complex gain at each.

    `worN` has the frequencies, or their number from 0 up to half the rate, or up to the rate under `whole`.

    >>> from scipy import signal; abs(signal.freqz([0.5, 0.5], worN=[0, 25], fs=100)[1]).round(4)
    array([1.    , 0.7071])
    """
    refuse("freqz", plot=plot)
    fs = checked_rate(fs)
    worN = 512 if worN is None else worN
    circle = None
    if _is_count(worN):
        has_end = include_nyquist and not whole
        angles = np.linspace(0, 2 * np.pi if whole else np.pi, worN, endpoint=has_end)
        circle = worN if whole else 2 * (worN - has_end)
        frequencies = angles * (fs / (2 * np.pi))
    else:
        frequencies = np.atleast_1d(worN) * 1.0
        angles = 2 * np.pi * frequencies / fs
    delay = np.exp(-1j * angles)
    return frequencies, _on_unit_circle(b, delay, circle) / _on_unit_circle(a, delay, None)


def freqz_sos(sos, worN=512, whole=False, fs=2 * np.pi):
    """`freqz` for second-order sections.

    >>> from scipy import signal; abs(signal.freqz_sos([[0.5, 0.5, 0, 1, 0, 0]], 2)[1]).round(4)
    array([1.    , 0.7071])
    """
    gain = 1
    for b, a in checked_sections(sos):
        frequencies, factor = freqz(b, a, worN, whole, fs=fs)
        gain = gain * factor
    return frequencies, gain


sosfreqz = freqz_sos


def _telling_frequencies(b, a, count):
    """Whole decades that reach well beyond every corner and resonance."""
    poles, zeros = np.roots(a), np.roots(b)
    roots = np.concatenate([poles if len(poles) else [-1000], zeros[abs(zeros) < 1e5]]).astype(complex)
    roots = roots[roots.imag >= 0]
    damping = abs(roots.real + (abs(roots) < 1e-10))
    lowest = np.log10(0.1 * np.min(damping + 2 * roots.imag))
    highest = np.log10(np.max(3 * damping + 1.5 * roots.imag))
    return np.logspace(np.round(lowest - 0.5), np.round(highest + 0.5), count)


def freqs(b, a, worN=200, plot=None):
    """Frequencies in radians a second, and an analog filter's complex gain at each. `worN` has them, or their number.

    >>> from scipy import signal; signal.freqs([1], [1, 1], [0, 1])[1]
    array([1. +0.j , 0.5-0.5j])
    """
    refuse("freqs", plot=plot)
    b, a = np.atleast_1d(b, a)
    worN = 200 if worN is None else worN
    frequencies = _telling_frequencies(b, a, worN) if _is_count(worN) else np.atleast_1d(worN)
    return frequencies, np.polyval(b, 1j * frequencies) / np.polyval(a, 1j * frequencies)
