"""Filters that are given by difference equations, run one way or both."""
import numpy as np
from numpy import _gradient
from scipy import _filters
from scipy._support import choose
from scipy.ndimage._support import lying_along, padded
from scipy.signal._support import checked_sections, inexact_dtype, trimmed


def _section(b, a):
    """The numerator over the denominator, which starts with 1, padded to one length."""
    b, a = np.atleast_1d(b, a)
    if b.ndim != 1 or a.ndim != 1 or b.size == 0 or a.size == 0:
        raise ValueError("the coefficients must be vectors that are not empty")
    if a[0] == 0:
        raise ValueError("the denominator's first coefficient must not be zero")
    section = np.zeros((2, max(len(b), len(a))), np.result_type(b, a, float))
    section[0, : len(b)] = b
    section[1, : len(a)] = a
    return section / a[0]


def _convolved(taps, x):
    """The full convolution along the last axis."""
    margin = len(taps) - 1
    source = padded(x, {-1: (margin, margin)}, "constant", dtype=np.result_type(taps, x))
    return _filters.weigh_windows(source, lying_along(taps[::-1], -1, x.ndim))


def _by_convolutions(section, x, state):
    """One section from steps that have derivatives, by `B X + state = A Y + z**-n final_state`."""
    b, a = section
    n = x.shape[-1]
    drive = _convolved(b, x).astype(np.result_type(b, x, state), copy=False)
    drive[..., : len(b) - 1] += state
    if not _gradient.is_traced(a) and not a[1:].any() or len(a) == 1:
        return drive[..., :n], drive[..., n:]
    y = _filters.feed_back(a[1:], drive[..., :n])
    recent = y[..., -len(a) :]
    return y, drive[..., n:] - _convolved(a, recent)[..., recent.shape[-1] :]


def _run(sections, x, states, backwards=False):
    """The output of a cascade along the last axis, and its final states."""
    is_traced = any(map(_gradient.is_traced, (sections, x, states)))
    is_long_average = len(sections) == 1 and not is_traced and sections.shape[2] != 2 and not sections[0, 1, 1:].any()
    if x.size == 0:
        return x, states
    if not (is_traced or is_long_average or sections.shape[2] == 1):
        return _filters.recur(sections, x, states, backwards)
    order = slice(None, None, -1 if backwards else 1)
    x, finals = x[..., order], []
    for number, section in enumerate(sections):
        x, final = _by_convolutions(section, x, states[..., number, :])
        finals.append(final)
    return x[..., order], np.stack(finals, -2)


def _restored(y, axis, dtype):
    return np.moveaxis(y.astype(dtype, copy=False), -1, axis)


def lfilter(b, a, x, axis=-1, zi=None):
    """The `y` for which `a[0] y[n] + a[1] y[n-1] + … = b[0] x[n] + b[1] x[n-1] + …` along an axis.

    Given the filter's state `zi`, it also returns the final state.

    >>> from scipy import signal; signal.lfilter([1], [1, -0.5], [1, 0, 0, 0])
    array([1.   , 0.5  , 0.25 , 0.125])
    """
    section = _section(b, a)
    dtype = inexact_dtype(b, a, x) if zi is None else inexact_dtype(b, a, x, zi)
    x = np.moveaxis(np.asarray(x), axis, -1)
    shape = (*x.shape[:-1], section.shape[1] - 1)
    if zi is None:
        return _restored(_run(section[None], x, np.zeros(shape)[..., None, :])[0], axis, dtype)
    if np.ndim(zi) != x.ndim or np.shape(zi)[axis] != shape[-1]:
        raise ValueError(f"zi must have {x.ndim} axes, and {shape[-1]} delays along the one that is filtered")
    state = np.broadcast_to(np.moveaxis(np.asarray(zi), axis, -1), shape)
    y, final = _run(section[None], x, state[..., None, :])
    return _restored(y, axis, dtype), _restored(final[..., 0, :], axis, dtype)


def sosfilt(sos, x, axis=-1, zi=None):
    """`lfilter` for a cascade of second-order sections, each a row `[b0, b1, b2, 1, a1, a2]`.

    >>> from scipy import signal; signal.sosfilt([[1, 0, 0, 1, -0.5, 0]], [1, 0, 0])
    array([1.  , 0.5 , 0.25])
    """
    sections = checked_sections(sos)
    dtype = inexact_dtype(sos, x) if zi is None else inexact_dtype(sos, x, zi)
    x = np.asarray(x)
    rows = np.moveaxis(x, axis, -1)
    if zi is None:
        return _restored(_run(sections, rows, np.zeros((*rows.shape[:-1], len(sections), 2)))[0], axis, dtype)
    shape = [len(sections), *x.shape]
    delays = axis % x.ndim + 1
    shape[delays] = 2
    if np.shape(zi) != tuple(shape):
        raise ValueError(f"zi must have the shape {tuple(shape)}, not {np.shape(zi)}")
    y, finals = _run(sections, rows, np.moveaxis(np.asarray(zi), (0, delays), (-2, -1)))
    return _restored(y, axis, dtype), np.moveaxis(finals.astype(dtype), (-2, -1), (0, delays))


def _steady_states(sections):
    """The states in which a cascade rests under an input of 1."""
    level, states = 1, []
    for b, a in sections:
        if a.sum() == 0:
            raise np.linalg.LinAlgError("a filter with a pole at 1 has no steady state")
        gain = b.sum() / a.sum()
        states.append(level * np.cumsum((b - gain * a)[:0:-1])[::-1])
        level = level * gain
    return np.stack(states)


def lfilter_zi(b, a):
    """The state in which `lfilter` rests under an input of 1. Scale it by the first sample to start with no jolt.

    >>> from scipy import signal; signal.lfilter_zi([0.5], [1, -0.5])
    array([0.5])
    """
    return _steady_states([_section(b, trimmed(a))])[0].astype(inexact_dtype(b, a))


def sosfilt_zi(sos):
    """`lfilter_zi` for `sosfilt`.

    >>> from scipy import signal; signal.sosfilt_zi([[0.5, 0, 0, 1, -0.5, 0]])
    array([[0.5, 0. ]])
    """
    return _steady_states(checked_sections(sos)).astype(inexact_dtype(sos))


def _both_ways(sections, x, axis, padtype, padlen, dtype):
    mode = choose("padtype", padtype, {"odd": "mirror", "even": "mirror", "constant": "nearest", None: "nearest"})
    x = np.moveaxis(np.asarray(x), axis, -1)
    n = x.shape[-1]
    margin = 0 if padtype is None else max(padlen, 0)
    if n <= margin:
        raise ValueError(f"The length of the input vector x must be greater than padlen, which is {margin}.")
    y = padded(x, {-1: (margin, margin)}, mode, dtype=np.result_type(x, sections, float))
    if padtype == "odd":
        for outside, end in (slice(margin), margin), (slice(margin + n, None), margin + n - 1):
            y[..., outside] = 2 * y[..., end, None] - y[..., outside]
    steady = _steady_states(sections)
    y, _ = _run(sections, y, steady * y[..., 0, None, None])
    y, _ = _run(sections, y, steady * y[..., -1, None, None], backwards=True)
    return _restored(y[..., margin : margin + n], axis, dtype)


def filtfilt(b, a, x, axis=-1, padtype="odd", padlen=None, method="pad", irlen=None):
    """`lfilter` forwards and then backwards, which delays nothing and squares the gain.

    Each end is first extended by `padlen` samples, as `padtype` says: `'odd'`, `'even'`, `'constant'` or `None`.

    >>> from scipy import signal; signal.filtfilt([0.5, 0.5], 1, [0, 0, 4, 0, 0], padlen=1)
    array([0., 1., 2., 1., 0.])
    """
    choose("method", method, {"pad": None}, "gust")
    section = _section(b, a)
    padlen = 3 * section.shape[1] if padlen is None else padlen
    return _both_ways(section[None], x, axis, padtype, padlen, inexact_dtype(b, a, x))


def sosfiltfilt(sos, x, axis=-1, padtype="odd", padlen=None):
    """`filtfilt` for second-order sections.

    >>> from scipy import signal; signal.sosfiltfilt([[0.5, 0.5, 0, 1, 0, 0]], [0, 0, 4, 0, 0], padlen=1)
    array([0., 1., 2., 1., 0.])
    """
    sections = checked_sections(sos)
    if padlen is None:
        order = 2 * len(sections) - int((sections[:, :, 2] == 0).sum(0).min())
        padlen = 3 * (order + 1)
    return _both_ways(sections, x, axis, padtype, padlen, inexact_dtype(sos, x))
