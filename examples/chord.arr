"""Names the notes of a chord that is buried in noise, from the peaks of its spectrum."""
import numpy as np

RATE = 8000
NAMES = "C C# D D# E F F# G G# A A# B".split()


def pitch(note):
    """The frequency of a MIDI note. Note 69 is the A at 440 Hz."""
    return 440 * 2 ** ((note - 69) / 12)


time = np.arange(2 * RATE) / RATE
notes, loudness = np.array([57, 60, 64, 67]), np.array([1.0, 0.6, 0.8, 0.5])
chord = loudness @ np.sin(2 * np.pi * pitch(notes)[:, None] * time)
recording = chord + np.random.default_rng(1).normal(scale=2.5, size=time.size)
print(f"the noise has {recording.var() / chord.var() - 1:.1f} times the power of the chord")

window = np.hanning(time.size)
amplitude = 2 * np.abs(np.fft.rfft(recording * window)) / window.sum()
frequency = np.fft.rfftfreq(time.size, 1 / RATE)

is_peak = (amplitude > np.roll(amplitude, 1)) & (amplitude > np.roll(amplitude, -1))
for peak in np.flatnonzero(is_peak & (amplitude > 5 * np.median(amplitude))):
    octave, step = divmod(round(69 + 12 * np.log2(frequency[peak] / 440)), 12)
    print(f"{NAMES[step]}{octave - 1}  {frequency[peak]:6.1f} Hz  {'#' * round(20 * amplitude[peak])}")
