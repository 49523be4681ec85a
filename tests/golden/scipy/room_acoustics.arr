# Acoustics: a room's response is recovered from a recorded sweep, and its reverberation measured by octaves.
import numpy as np
from scipy import fft, integrate, interpolate, signal, special, stats
from scipy.io import wavfile

RATE = 4000
rng = np.random.default_rng(9)
t = np.arange(RATE) / RATE
noise = lambda band: signal.sosfilt(signal.butter(2, band, "bandpass", fs=RATE, output="sos"), rng.normal(size=RATE))
room = noise((60, 300)) * 1e-3 ** (t / 0.9) + noise((300, 1800)) * 1e-3 ** (t / 0.45)
room = np.r_[np.zeros(57), 6, room[:-58]]
sweep = signal.chirp(t, 30, 1, 1950, "logarithmic") * signal.get_window(("tukey", 0.02), RATE)
heard = signal.fftconvolve(sweep, room)
wavfile.write("heard.wav", RATE, np.int16(3e4 * heard / abs(heard).max()))

rate, heard = wavfile.read("heard.wav")
size = fft.next_fast_len(len(heard))
spectrum = fft.rfft(sweep, size)
response = fft.irfft(fft.rfft(heard, size) * spectrum.conj() / (abs(spectrum) ** 2 + 1), size)[:rate]
print(f"the source is {343 * abs(signal.hilbert(response)).argmax() / rate:.3f} m away")

octaves, fades = np.array([125, 250, 500, 1000]), []
for centre in octaves:
    band = signal.filtfilt(*signal.butter(3, centre * 2 ** np.array([-0.5, 0.5]), "bandpass", fs=rate), response)
    left = integrate.cumulative_trapezoid(band[::-1] ** 2, dx=1 / rate)[::-1]
    decibels = 10 * np.log10(left / left[0])
    part = (decibels < -5) & (decibels > -25)
    fades.append(-60 / stats.linregress(t[:-1][part], decibels[part]).slope)
between = interpolate.PchipInterpolator(np.log2(octaves), fades)
print("reverberation", np.round(fades, 4), f"{between(np.log2(350)):.4f}")
beam = lambda angle: (2 * special.j1(4 * np.sin(angle)) / (4 * np.sin(angle))) ** 2 * np.sin(angle)
print(f"the loudspeaker's directivity is {10 * np.log10(2 / integrate.quad(beam, 0, np.pi / 2)[0]):.4f} dB")
