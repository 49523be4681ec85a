"""The state of a `RandomState`."""
import numpy as np
from numpy import _native


def get_state(self, legacy=True):
    """All that decides the next numbers, for `set_state`: a tuple, or with `legacy=False` a dict.

    >>> np.random.RandomState(0).get_state()[2:]
    (624, 0, 0.0)
    """
    words, position, spare_normal = _native.twister_state(self)
    key, has_gauss, gauss = np.array(words, np.uint32), int(spare_normal is not None), spare_normal or 0.0
    if legacy:
        return "MT19937", key, position, has_gauss, gauss
    return {"bit_generator": "MT19937", "state": {"key": key, "pos": position}, "has_gauss": has_gauss, "gauss": gauss}


def set_state(self, state):
    """Resumes the stream from what `get_state` gave.

    >>> np.random.set_state(np.random.RandomState(0).get_state()); np.random.rand()
    0.5488135039273248
    """
    if isinstance(state, dict):
        words = state["state"]
        state = state["bit_generator"], words["key"], words["pos"], state.get("has_gauss"), state.get("gauss")
    if not isinstance(state, (tuple, list)):
        raise TypeError("the state must be a dict or a tuple")
    name, key, position, *spare = state
    if name != "MT19937":
        raise ValueError("the state must be that of an MT19937")
    self._resume(key, position, spare[1] if spare and spare[0] else None)
