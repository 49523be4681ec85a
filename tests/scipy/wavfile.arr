"""A damaged WAV file gives a `ValueError`, or samples that the file really has."""
import io
import warnings

import numpy as np
from checks import assert_raises
from scipy.io import wavfile

samples = np.arange(12, dtype=np.int16).reshape(6, 2)
file = io.BytesIO()
wavfile.write(file, 8000, samples)
whole = file.getvalue()
warnings.simplefilter("ignore")

for length in range(len(whole)):
    if length < 44:
        assert_raises(ValueError, "WAV", wavfile.read, io.BytesIO(whole[:length]))
    else:
        assert np.array_equal(wavfile.read(io.BytesIO(whole[:length]))[1], samples[: (length - 44) // 4])

for at in range(44):
    for byte in 0, 1, 3, 127, 255:
        try:
            _, found = wavfile.read(io.BytesIO(whole[:at] + bytes([byte]) + whole[at + 1 :]))
        except ValueError:
            continue
        assert found.size * found.itemsize <= samples.nbytes, (at, byte)

warnings.simplefilter("error")
boastful = io.BytesIO(whole[:40] + b"\xff" * 4 + whole[44:])
assert_raises(wavfile.WavFileWarning, "24 of 4294967295", wavfile.read, boastful)
assert_raises(NotImplementedError, "'mmap'", wavfile.read, file, mmap=True)
