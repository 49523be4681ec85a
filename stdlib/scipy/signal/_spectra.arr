"""Spectral estimates, all from the transforms of overlapping, tapered segments (Welch, IEEE Trans. Audio 15, 1967)."""
import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal
from scipy._support import choose
from scipy.ndimage._support import along, padded


def _taper(window, nperseg, available=None):
    if nperseg is not None and nperseg < 1:
        raise ValueError("nperseg must be a positive integer")
    if isinstance(window, (str, tuple)):
        nperseg = 256 if nperseg is None else int(nperseg)
        if available is not None and nperseg > available:
            message = f"nperseg = {nperseg} is greater than input length = {available}, using nperseg = {available}"
            warnings.warn(message, stacklevel=4)
            nperseg = available
        return signal.get_window(window, nperseg)
    taper = np.asarray(window)
    if taper.ndim != 1 or nperseg not in (None, len(taper)) or available is not None and len(taper) > available:
        raise ValueError("the window must be a vector of nperseg samples, and no longer than the signal")
    return taper


class _Segments:
    """How a signal is cut, tapered and transformed. By default, one part in `shared` of a segment overlaps the next."""

    def __init__(self, fs, taper, noverlap, nfft, is_onesided, scaling, shared=2):
        self.fs = fs
        self.taper = taper
        self.length = len(taper)
        self.hop = self.length - (self.length // shared if noverlap is None else int(noverlap))
        self.points = self.length if nfft is None else int(nfft)
        self.is_onesided = is_onesided
        if self.hop < 1:
            raise ValueError("noverlap must be less than nperseg.")
        if self.points < self.length:
            raise ValueError("nfft must be greater than or equal to nperseg.")
        is_density = choose("scaling", scaling, {"density": True, "spectrum": False})
        self.norm = np.sqrt(fs * np.sum(abs(taper) ** 2)) if is_density else abs(taper.sum())

    def frequencies(self):
        return (np.fft.rfftfreq if self.is_onesided else np.fft.fftfreq)(self.points, 1 / self.fs)

    def centres(self, count):
        return (self.length / 2 + self.hop * np.arange(count)) / self.fs

    def spectra(self, x, detrend):
        """The last axis becomes two: of segments, and of frequencies."""
        x = x.astype(np.result_type(x, np.float32), copy=False)
        segments = sliding_window_view(x, self.length, axis=-1)[..., :: self.hop, :]
        if detrend:
            segments = detrend(segments) if callable(detrend) else signal.detrend(segments, type=detrend)
        tapered = segments * (self.taper / self.norm).astype(x.real.dtype)
        return (np.fft.rfft if self.is_onesided else np.fft.fft)(tapered, self.points)

    def folded(self, power):
        """In a one-sided spectrum, each frequency also gets the power of its negative."""
        if self.is_onesided:
            power[..., 1 : (self.points + 1) // 2] *= 2
        return power


def _last(x, axis):
    return np.moveaxis(np.asarray(x), axis, -1)


def _lengthened(x, n):
    return x if x.shape[-1] == n else padded(x, {-1: (0, n - x.shape[-1])}, "constant")


def _squared(spectra):
    return spectra.real**2 + spectra.imag**2


def _median(power):
    """Scaled to estimate the mean (Allen and others, Phys. Rev. D 85, 2012, appendix B)."""
    if power.dtype.kind == "c":
        return _median(power.real) + 1j * _median(power.imag)
    even = 2 * np.arange(1, (power.shape[-2] - 1) // 2 + 1)
    return np.median(power, -2) / float(1 + np.sum(1 / (even + 1) - 1 / even))


def csd(x, y, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, detrend="constant",
        return_onesided=True, scaling="density", axis=-1, average="mean"):
    """Frequencies, and the average of `conj(X) * Y` over the segments of two signals. See `welch`.

    >>> from scipy import signal; signal.csd([1, -1] * 4, [-1, 1] * 4, nperseg=4)[1].real[2].round(3)
    np.float64(-2.667)
    """
    average = choose("average", average, {"mean": lambda power: power.mean(-2), "median": _median})
    signals = [_last(x, axis)] if y is x else [_last(x, axis), _last(y, axis)]
    if any(each.size == 0 for each in signals):
        return np.empty(np.shape(x)), np.empty(np.shape(x))
    n = max(each.shape[-1] for each in signals)
    dtype = np.result_type(*signals, np.float32)
    segments = _Segments(fs, _taper(window, nperseg, n), noverlap, nfft, return_onesided and dtype.kind != "c", scaling)
    spectra = [segments.spectra(_lengthened(each, n).astype(dtype, copy=False), detrend) for each in signals]
    power = _squared(spectra[0]) if y is x else spectra[0].conj() * spectra[1]
    return segments.frequencies(), np.moveaxis(segments.folded(average(power)), -1, axis)


def welch(x, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, detrend="constant",
          return_onesided=True, scaling="density", axis=-1, average="mean"):
    """Frequencies, and a signal's power at each, averaged over segments of `nperseg` samples, 256 by default.

    The power is for each unit of frequency under `'density'`, and that of a tone under `'spectrum'`.

    >>> from scipy import signal; signal.welch([2, -2] * 4, nperseg=4, scaling="spectrum")[1][2].round(9)
    np.float64(4.0)
    """
    return csd(x, x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average)


def periodogram(x, fs=1.0, window="boxcar", nfft=None, detrend="constant", return_onesided=True, scaling="density",
                axis=-1):
    """`welch` with the whole signal as its one segment.

    >>> from scipy import signal; signal.periodogram([1, 0, -1, 0], scaling="spectrum")
    (array([0.  , 0.25, 0.5 ]), array([0. , 0.5, 0. ]))
    """
    x = along(np.asarray(x), axis, 0, nfft)
    window = "boxcar" if window is None else window
    return welch(x, fs, window, x.shape[axis], 0, nfft, detrend, return_onesided, scaling, axis)


def coherence(x, y, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, detrend="constant",
              axis=-1):
    """Frequencies, and at each the share of one signal's power that a linear filter of the other explains.

    >>> from scipy import signal; x = arange(16) % 3; signal.coherence(x, 2 * x, nperseg=4)[1].round(9)
    array([1., 1., 1.])
    """
    estimate = lambda a, b: csd(a, b, fs, window, nperseg, noverlap, nfft, detrend, axis=axis)
    frequencies, cross = estimate(x, y)
    return frequencies, _squared(cross) / estimate(x, x)[1] / estimate(y, y)[1]


def spectrogram(x, fs=1.0, window=("tukey_periodic", 0.25), nperseg=None, noverlap=None, nfft=None, detrend="constant",
                return_onesided=True, scaling="density", axis=-1, mode="psd"):
    """Frequencies, times, and the spectrum of each segment, with the times on the last axis. See `welch`.

    `mode` is `'psd'`, `'complex'`, `'magnitude'`, `'angle'`, or `'phase'` for the angle unwrapped by frequency.

    >>> from scipy import signal; signal.spectrogram(ones(1000), nperseg=128)[2].shape
    (65, 8)
    """
    modes = {"psd": lambda spectra: segments.folded(_squared(spectra)), "complex": np.asarray, "magnitude": abs}
    finish = choose("mode", mode, modes | {"angle": np.angle, "phase": lambda spectra: np.unwrap(np.angle(spectra))})
    x = _last(x, axis)
    is_onesided = return_onesided and x.dtype.kind != "c"
    segments = _Segments(fs, _taper(window, nperseg, x.shape[-1]), noverlap, nfft, is_onesided, scaling, shared=8)
    picture = np.moveaxis(finish(segments.spectra(x, detrend)), -1, axis % x.ndim)
    return segments.frequencies(), segments.centres(picture.shape[-1]), picture


_STFT_SCALINGS = {"spectrum": "spectrum", "psd": "density"}


def _extended(x, margin, boundary):
    modes = {"zeros": "constant", "even": "mirror", "odd": "mirror", "constant": "nearest", None: "constant"}
    y = padded(x, {-1: (margin, margin)}, choose("boundary", boundary, modes))
    if boundary == "odd" and margin:
        y[..., :margin] = 2 * x[..., :1] - y[..., :margin]
        y[..., -margin:] = 2 * x[..., -1:] - y[..., -margin:]
    return y


def stft(x, fs=1.0, window="hann_periodic", nperseg=256, noverlap=None, nfft=None, detrend=False, return_onesided=True,
         boundary="zeros", padded=True, axis=-1, scaling="spectrum"):
    """Frequencies, times, and the Fourier transform of each segment, with the times on the last axis.

    `boundary` extends the signal so that its first sample is a segment's centre, and `padded` fills the last segment.

    >>> from scipy import signal; signal.stft(ones(8), nperseg=4)[1]
    array([0., 2., 4., 6., 8.])
    """
    x = _last(x, axis)
    scaling = choose("scaling", scaling, _STFT_SCALINGS)
    is_onesided = return_onesided and x.dtype.kind != "c"
    segments = _Segments(fs, _taper(window, nperseg, x.shape[-1]), noverlap, nfft, is_onesided, scaling)
    margin = 0 if boundary is None else segments.length // 2
    x = _extended(x, margin, boundary)
    if padded:
        x = _lengthened(x, x.shape[-1] + (segments.length - x.shape[-1]) % segments.hop % segments.length)
    spectra = np.moveaxis(segments.spectra(x, detrend), -1, axis % x.ndim)
    times = segments.centres(spectra.shape[-1]) - (0 if boundary is None else segments.length / 2 / fs)
    return segments.frequencies(), times, spectra


def _overlapped(pieces, hop):
    """The sum of the pieces on the last two axes, each of which starts `hop` after the one before."""
    *others, count, length = pieces.shape
    total = np.zeros((*others, count + (length - 1) // hop, hop), pieces.dtype)
    for shift, start in enumerate(range(0, length, hop)):
        part = pieces[..., start : start + hop]
        total[..., shift : shift + count, : part.shape[-1]] += part
    return total.reshape(*others, -1)[..., : (count - 1) * hop + length]


def istft(Zxx, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, input_onesided=True,
          boundary=True, time_axis=-1, freq_axis=-2, scaling="spectrum"):
    """Times, and the signal whose `stft` is nearest to `Zxx` (Griffin and Lim, IEEE Trans. ASSP 32, 1984).

    >>> from scipy import signal; signal.istft(signal.stft([1, 2, 3, 4], nperseg=4)[2])[1].round(9)
    array([1., 2., 3., 4.])
    """
    if np.ndim(Zxx) < 2:
        raise ValueError("Input stft must be at least 2d!")
    spectra = np.moveaxis(np.asarray(Zxx), (time_axis, freq_axis), (-2, -1))
    implied = 2 * (spectra.shape[-1] - 1) if input_onesided else spectra.shape[-1]
    taper = _taper(window, implied if nperseg is None else nperseg)
    if nfft is None:
        nfft = len(taper) if input_onesided and len(taper) == implied + 1 else implied
    segments = _Segments(fs, taper, noverlap, nfft, input_onesided, choose("scaling", scaling, _STFT_SCALINGS))
    pieces = (np.fft.irfft if input_onesided else np.fft.ifft)(spectra, segments.points)[..., : len(taper)]
    taper = taper.astype(pieces.real.dtype)
    x = _overlapped(pieces * (taper * segments.norm.astype(taper.dtype)), segments.hop)
    weight = _overlapped(np.broadcast_to(taper**2, pieces.shape[-2:]), segments.hop)
    kept = slice(len(taper) // 2, len(weight) - len(taper) // 2) if boundary else slice(None)
    is_covered = weight[kept] > 1e-10
    if not is_covered.all():
        warnings.warn("NOLA condition failed, STFT may not be invertible.", stacklevel=2)
    x = x[..., kept] / np.where(is_covered, weight[kept], 1)
    time_axis, freq_axis = time_axis % spectra.ndim, freq_axis % spectra.ndim
    x = np.moveaxis(x, -1, time_axis - (freq_axis < time_axis))
    return np.arange(len(x)) / fs, x


def hilbert(x, N=None, axis=-1):
    """The analytic signal, which has no negative frequencies. Its real part is `x`, and its magnitude the envelope.

    >>> from scipy import signal; signal.hilbert([1, 0, -1, 0]).imag.round(9) + 0
    array([ 0.,  1.,  0., -1.])
    """
    x = np.asarray(x)
    if x.dtype.kind == "c":
        raise ValueError("x must be real.")
    N = x.shape[axis] if N is None else N
    spectrum = np.fft.rfft(x, N, axis)
    along(spectrum, axis, 1, (N + 1) // 2)[...] *= 2
    return np.fft.ifft(spectrum, N, axis)
