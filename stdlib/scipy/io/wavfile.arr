"""Sound files in the WAVE format (Microsoft and IBM's RIFF specification, 1991), with no compression."""
import contextlib
import struct
import warnings

import numpy as np
from scipy._support import refuse

_INTEGERS, _FLOATS, _EXTENSIBLE = 1, 3, 0xFFFE
_BYTE_ORDERS = {b"RIFF": "<", b"RF64": "<", b"RIFX": ">"}
# A size that is given elsewhere, or that a recorder which could not seek never came back to fill in.
_UNKNOWN_SIZE = 0xFFFFFFFF


class WavFileWarning(UserWarning):
    """A file could be read, but is not as it should be."""


def _opened(file, mode):
    return contextlib.nullcontext(file) if hasattr(file, "read") or hasattr(file, "write") else open(file, mode)


def _chunks(content, order):
    """The name, the start and the stated size of each."""
    start = 12
    while start + 8 <= len(content):
        name, size = struct.unpack(order + "4sI", content[start : start + 8])
        yield name, start + 8, size
        start += 8 + size + size % 2


def _format(chunk, order):
    """The rate, the number of channels, the kind of a sample as a dtype's letter, and its bytes."""
    if len(chunk) < 16:
        raise ValueError("the WAV file's format chunk is cut short")
    code, channels, rate, bytes_in_second, frame, bits = struct.unpack(order + "HHIIHH", chunk[:16])
    if code == _EXTENSIBLE and len(chunk) >= 40:
        (code,) = struct.unpack(order + "I", chunk[24:28])
    if code not in (_INTEGERS, _FLOATS):
        raise ValueError(f"Unknown wave file format: {code:#06x}. Supported formats: PCM, IEEE_FLOAT")
    width = frame // max(channels, 1)
    if code == _INTEGERS:
        fits = 1 <= bits <= 8 * width <= 64 and (bits > 8) == (width > 1)
    else:
        fits = bits == 8 * width and width in (4, 8)
    if not fits or frame != width * channels:
        raise ValueError(f"the WAV header is invalid: {channels} channels of {bits} bits in frames of {frame} bytes")
    if code == _INTEGERS and bytes_in_second != rate * frame:
        raise ValueError(f"the WAV header is invalid: {rate} frames of {frame} bytes are not {bytes_in_second} bytes")
    return rate, channels, "f" if code == _FLOATS else "u" if width == 1 else "i", width


def _samples(raw, order, kind, width):
    """A sample of an odd width fills the high bytes of the next dtype."""
    size = 1 << (width - 1).bit_length()
    whole = np.zeros((len(raw) // width, size), np.uint8)
    first = size - width if order == "<" else 0
    whole[:, first : first + width] = raw.reshape(-1, width)
    return whole.reshape(-1).view(f"{order}{kind}{size}")


# effects: Outside
def read(filename, mmap=False):
    """The rate of a WAV file, and its samples with a column for each channel if there are several.

    The dtype is the file's. Samples of 24 bits fill the high bytes of `int32`.

    >>> import io; from scipy.io import wavfile; file = io.BytesIO()
    >>> wavfile.write(file, 8000, array([3, -4], int16)); wavfile.read(file)
    (8000, array([ 3, -4], dtype=int16))
    """
    refuse("wavfile.read", mmap=mmap)
    with _opened(filename, "rb") as file:
        content = file.read()
        if file is filename and file.seekable():
            file.seek(0)
    order = _BYTE_ORDERS.get(content[:4])
    if order is None or content[8:12] != b"WAVE":
        raise ValueError(f"not a WAV file: it starts with {content[:12]!r}")
    layout, long_size = None, None
    for name, start, size in _chunks(content, order):
        if name == b"fmt ":
            layout = _format(content[start : start + min(size, 40)], order)
        elif name == b"ds64" and start + 16 <= len(content):
            (long_size,) = struct.unpack("<Q", content[start + 8 : start + 16])
        elif name == b"data":
            break
    else:
        raise ValueError("the WAV file has no data chunk")
    if layout is None:
        raise ValueError("the WAV file has no format chunk before its data")
    rate, channels, kind, width = layout
    if size == _UNKNOWN_SIZE and long_size is not None:
        size = long_size
    held = min(size, len(content) - start)
    if held < size:
        warnings.warn(f"Reached EOF prematurely: the data has {held} of {size} bytes", WavFileWarning, stacklevel=2)
    raw = np.frombuffer(content, np.uint8)[start : start + held - held % (channels * width)]
    samples = _samples(raw, order, kind, width)
    return rate, samples.reshape(-1, channels) if channels > 1 else samples


def _chunk(name, body):
    return name + struct.pack("<I", len(body)) + body


# effects: Outside
def write(filename, rate, data):
    """Saves samples, with a column for each channel. Their dtype is `uint8`, a wider signed integer, or a float.

    >>> import io; from scipy.io import wavfile; file = io.BytesIO()
    >>> wavfile.write(file, 8000, zeros(10, int16)); len(file.getvalue())
    64
    """
    if data.dtype.name not in ("uint8", "int16", "int32", "int64", "float32", "float64"):
        raise ValueError(f"Unsupported data type '{data.dtype}'")
    if data.ndim not in (1, 2):
        raise ValueError(f"the samples must have one or two axes, not {data.ndim}")
    channels = 1 if data.ndim == 1 else data.shape[1]
    frame = channels * data.itemsize
    is_float = data.dtype.kind == "f"
    code = _FLOATS if is_float else _INTEGERS
    layout = struct.pack("<HHIIHH", code, channels, rate, rate * frame, frame, 8 * data.itemsize)
    header = b"WAVE" + _chunk(b"fmt ", layout + b"\0\0" if is_float else layout)
    if is_float:
        header += _chunk(b"fact", struct.pack("<I", len(data)))
    size = len(header) + 8 + data.nbytes
    if size > _UNKNOWN_SIZE:
        raise NotImplementedError("wavfile.write does not support files of over 4 GiB")
    samples = data.astype(data.dtype.newbyteorder("<"), copy=False).tobytes()
    with _opened(filename, "wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size) + header + b"data" + struct.pack("<I", len(samples)))
        file.write(samples)
        if file is filename and file.seekable():
            file.seek(0)
