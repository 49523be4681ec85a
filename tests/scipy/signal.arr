"""Derivatives and refusals of `scipy.signal` and `scipy.fft`."""
import numpy as np
from checks import assert_gradient, assert_raises
from scipy import fft, signal

rng = np.random.default_rng(0)
x = rng.normal(size=(2, 24))
b, a = signal.butter(3, 0.3)
sos = signal.butter(3, 0.3, output="sos")
state = rng.normal(size=(2, 3))


def scored(result):
    """A number that depends on each element in its own way."""
    values = np.concatenate([np.ravel(part) for part in (result if isinstance(result, tuple) else [result])])
    return np.sum((values * np.exp(1j * np.arange(values.size))).real)


def with_feedback(rest):
    return np.hstack([sos[:, :4], rest])


FILTERS = [
    lambda x: signal.lfilter(b, a, x),
    lambda x: signal.lfilter(b, a, x, zi=state),
    lambda x: signal.lfilter(b, 2, x, axis=0),
    lambda x: signal.filtfilt(b, a, x),
    lambda x: signal.sosfilt(sos, x),
    lambda x: signal.sosfiltfilt(sos, x),
    lambda x: signal.convolve(x, state, "same"),
    lambda x: signal.convolve2d(x, state, "same", "symm"),
    lambda x: signal.fftconvolve(x, state),
    lambda x: signal.savgol_filter(x, 7, 2),
    lambda x: signal.detrend(x),
    lambda x: signal.hilbert(x),
    lambda x: signal.resample(x, 10, axis=1),
    lambda x: signal.resample_poly(x, 2, 3, axis=1),
    lambda x: signal.decimate(x, 2, 2),
    lambda x: signal.welch(x, nperseg=8)[1],
    lambda x: signal.istft(signal.stft(x, nperseg=8)[2] ** 2)[1],
    lambda x: fft.dct(x, 1),
    lambda x: fft.dct(x, norm="ortho"),
    lambda x: fft.idct(x),
]
for apply in FILTERS:
    assert_gradient(lambda level: scored(apply(x * level)), np.ones(24))
    np.testing.assert_allclose(jvp(apply, (x,), (x,))[0][0], apply(x)[0], atol=1e-12)
    batch = np.arange(1.0, 15)
    score = lambda level: scored(apply(x * level))
    np.testing.assert_allclose(vmap(score)(batch), [score(level) for level in batch])

assert_gradient(lambda b: scored(signal.lfilter(b, a, x, zi=state)), b)
assert_gradient(lambda a: scored(signal.lfilter(b, a, x, zi=state)), a)
assert_gradient(lambda a: scored(signal.lfilter(b, a, x)), [1, 0, 0])
assert_gradient(lambda state: scored(signal.lfilter(b, a, x[:, :2], zi=state)), state)
assert_gradient(lambda a: scored(signal.filtfilt(b, a, x)), a)
assert_gradient(lambda rest: scored(signal.sosfiltfilt(with_feedback(rest), x, padlen=6)), sos[:, 4:])
assert_gradient(lambda taps: scored(signal.correlate(x, taps)), state)
assert_gradient(lambda edge: scored(signal.filtfilt(*signal.butter(2, edge), x)), 0.3)
assert_gradient(lambda edge: scored(signal.sosfilt(signal.butter(3, edge, output="sos"), x)), 0.3)
assert_gradient(lambda edge: scored(signal.firwin(9, edge)), 0.3)
assert_gradient(lambda den: scored(signal.step(([1], den), T=np.arange(5.0))[1]), [1, 2, 3])
assert_gradient(lambda num: scored(signal.step((num, [1, 2, 3]), T=np.arange(5.0))[1]), [0, 1])
assert_gradient(lambda a: scored(grad(lambda a: np.sum(signal.lfilter(b, a, x) ** 2))(a)), a)
poles = np.linspace(-0.9, 0.9, 14)
smoothed = lambda pole: signal.lfilter([1], np.stack([1, pole]), x)
np.testing.assert_allclose(vmap(smoothed)(poles), [smoothed(pole) for pole in poles])

assert_raises(TypeError, "no derivative", grad(lambda x: signal.medfilt(x).sum()), x)
assert_raises(NotImplementedError, "'gust'", signal.filtfilt, b, a, x, method="gust")
assert_raises(NotImplementedError, "'ellip'", signal.iirfilter, 2, [0.1, 0.2], ftype="ellip")
assert_raises(NotImplementedError, "'parzen'", signal.get_window, "parzen", 8)
assert_raises(NotImplementedError, "'quadratic'", signal.chirp, x, 1, 1, 2, "quadratic")
assert_raises(NotImplementedError, "'foh'", signal.cont2discrete, (b, a), 0.1, "foh")
assert_raises(NotImplementedError, "'dt'", signal.TransferFunction, b, a, dt=0.1)
assert_raises(NotImplementedError, "'line'", signal.resample_poly, x, 2, 3, padtype="line")

# A long convolution may go by FFT, but stays exact for integers, and keeps a NaN local.
counts = rng.integers(0, 2**25, 3000)
assert (signal.convolve(counts, counts) == np.convolve(counts, counts)).all()
gappy = np.where(np.arange(3000) == 5, np.nan, 1)
assert np.isnan(signal.convolve(gappy, np.ones(2500))).sum() == 2500

# Rows go through a recursive filter several at a time, and in blocks, which must change no bit.
rows = rng.normal(size=(7, 600))
for order in range(1, 11):
    design, cascade = signal.butter(order, 0.4), signal.butter(order, 0.4, output="sos")
    assert (signal.filtfilt(*design, rows)[6] == signal.filtfilt(*design, rows[6])).all()
    np.testing.assert_allclose(signal.sosfilt(cascade, rows), signal.lfilter(*design, rows), atol=1e-10)
