"""The seed and the state of a `PCG64`."""
import numpy as np
from numpy import _native


def _get_state(self):
    state, increment, has_half_word, half_word = _native.pcg_state(self)
    words = {"state": state, "inc": increment}
    return {"bit_generator": "PCG64", "state": words, "has_uint32": has_half_word, "uinteger": half_word}


def _set_state(self, saved):
    if not isinstance(saved, dict):
        raise TypeError("the state must be a dict")
    if saved.get("bit_generator") != "PCG64":
        raise ValueError("the state must be that of a PCG64")
    self._resume(saved["state"]["state"], saved["state"]["inc"], saved["has_uint32"], saved["uinteger"])


state = property(_get_state, _set_state, doc="A dict of plain values. Assigning it resumes the stream from that point.")


def _seed_sequence(self):
    if not isinstance(self._origin(), np.random.SeedSequence):
        self._keep_seed(np.random.SeedSequence(self._origin()))
    return self._origin()


seed_seq = property(_seed_sequence, doc="The `SeedSequence` that it started from.")


def spawn(self, n_children):
    """A list of new `PCG64`s, whose streams are independent of this one's and of each other.

    >>> np.random.PCG64(0).spawn(2)[1].seed_seq.spawn_key
    (1,)
    """
    return [np.random.PCG64(child) for child in self.seed_seq.spawn(n_children)]
