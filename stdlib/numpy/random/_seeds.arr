"""Seeds that can be split into independent ones."""
import _random

import numpy as np
from numpy import _native

_POOL_SIZE = 4


class SeedSequence:
    """A seed for `default_rng`, made from an integer or a sequence of them. With none, it is new each time.

    >>> np.random.SeedSequence(0).generate_state(2)
    array([2968811710, 3677149159], dtype=uint32)
    """

    def __init__(self, entropy=None, *, spawn_key=(), pool_size=_POOL_SIZE, n_children_spawned=0):
        if pool_size != _POOL_SIZE:
            raise NotImplementedError(f"a pool_size other than {_POOL_SIZE} is not supported")
        self.entropy = _native.fresh_entropy() if entropy is None else entropy
        self.spawn_key, self.pool_size, self.n_children_spawned = tuple(spawn_key), pool_size, n_children_spawned
        words, key = _native.entropy_words(self.entropy), _native.entropy_words(self.spawn_key)
        # The padding keeps a child apart from a longer seed that ends in its key.
        self._mixed = words + [0] * (_POOL_SIZE - len(words)) + key

    def generate_state(self, n_words, dtype=np.uint32):
        """An array of well-mixed words, of `uint32` or `uint64`."""
        dtype = np.dtype(dtype)
        if dtype not in (np.uint32, np.uint64):
            raise ValueError(f"dtype must be uint32 or uint64, not {dtype}")
        words = np.array(_native.mixed_words(self._mixed, n_words * dtype.itemsize // 4), dtype)
        return words if dtype == np.uint32 else words[::2] | words[1::2] << 32

    def spawn(self, n_children):
        """A list of new sequences, which are independent of this one and of all its earlier children."""
        _random.note_draw()
        numbers = range(self.n_children_spawned, self.n_children_spawned + n_children)
        self.n_children_spawned += len(numbers)
        return [SeedSequence(self.entropy, spawn_key=(*self.spawn_key, number)) for number in numbers]

    def __repr__(self):
        shown = {"entropy": self.entropy}
        shown |= {name: getattr(self, name) for name in ("spawn_key", "n_children_spawned") if getattr(self, name)}
        return "SeedSequence(\n" + "".join([f"    {name}={value!r},\n" for name, value in shown.items()]) + ")"
