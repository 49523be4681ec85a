"""Numbers and text packed into bytes, as C lays them out."""

import struct as _struct


def iter_unpack(format, buffer, /):
    """An iterator over the tuples in bytes that hold the format any number of times.

    >>> import struct; list(struct.iter_unpack('BB', b'abcd'))
    [(97, 98), (99, 100)]
    """
    size = _struct.calcsize(format)
    length = buffer.nbytes if hasattr(buffer, "nbytes") else len(buffer)
    if size == 0 or length % size:
        raise _struct.error(f"iterative unpacking requires a buffer of a multiple of {size} bytes")
    return (_struct.unpack_from(format, buffer, offset) for offset in range(0, length, size))


class Struct:
    """A format, with its `size` and the module's functions as methods.

    >>> import struct; struct.Struct('<H').pack(1)
    b'\\x01\\x00'
    """

    def __init__(self, format):
        self.size = _struct.calcsize(format)
        self.format = format if isinstance(format, str) else format.decode()

    def pack(self, /, *values):
        """The values as bytes."""
        return _struct.pack(self.format, *values)

    def pack_into(self, buffer, offset, /, *values):
        """As `pack`, into a `bytearray` or an array from an offset on."""
        _struct.pack_into(self.format, buffer, offset, *values)

    def unpack(self, buffer, /):
        """A tuple of the values in bytes that have just the format's size."""
        return _struct.unpack(self.format, buffer)

    def unpack_from(self, buffer, offset=0):
        """As `unpack`, from an offset on. More bytes may follow."""
        return _struct.unpack_from(self.format, buffer, offset)

    def iter_unpack(self, buffer, /):
        """An iterator over the tuples in bytes that hold the format any number of times."""
        return iter_unpack(self.format, buffer)
