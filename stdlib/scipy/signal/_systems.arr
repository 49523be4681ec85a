"""Linear systems in continuous time.

A *system* is a `TransferFunction`, or a tuple: `(num, den)`, `(zeros, poles, gain)` or `(A, B, C, D)`.
"""
import numpy as np
from scipy._support import choose, refuse
from scipy.linalg import expm
from scipy.signal import freqs, ss2tf, tf2ss, zpk2tf
from scipy.signal._support import normalized


class TransferFunction:
    """A ratio of polynomials in `s`, with the highest powers first. `den` is scaled to start with 1.

    >>> from scipy.signal import TransferFunction; TransferFunction([1], [1, 2]).poles
    array([-2.])
    """

    def __init__(self, *system, dt=None):
        refuse("TransferFunction", dt=dt)
        if len(system) == 1 and isinstance(system[0], TransferFunction):
            system = system[0].num, system[0].den
        self.num, self.den = normalized(*system)
        self.dt = None

    def __repr__(self):
        return f"TransferFunctionContinuous(\n{self.num!r},\n{self.den!r},\ndt: None\n)"

    @property
    def zeros(self):
        """The roots of `num`."""
        return np.roots(self.num)

    @property
    def poles(self):
        """The roots of `den`."""
        return np.roots(self.den)


def _parts(system):
    if isinstance(system, TransferFunction):
        return system.num, system.den
    if len(system) not in (2, 3, 4):
        raise ValueError("a system is a TransferFunction, or a tuple of 2, 3 or 4 items")
    return zpk2tf(*system) if len(system) == 3 else system


def _state_space(system):
    parts = _parts(system)
    A, B, C, D = tf2ss(*parts) if len(parts) == 2 else [np.atleast_2d(np.asarray(part)) * 1.0 for part in parts]
    if D.size == 1 and not D.any():
        D = np.broadcast_to(D, (len(C), B.shape[1]))
    if A.shape != (len(B), len(B)) or C.shape[1] != len(A) or D.shape != (len(C), B.shape[1]):
        raise ValueError(f"the shapes of A, B, C and D do not fit each other: {A.shape} {B.shape} {C.shape} {D.shape}")
    return A, B, C, D


def _over_one_step(A, B, dt):
    """How the state moves by itself, under a constant input, and under one that rises from 0 to 1.

    They are blocks of one exponential (Van Loan, IEEE Trans. Automatic Control 23, 1978).
    """
    states, inputs = B.shape
    held = states + inputs
    generator = np.zeros((held + inputs, held + inputs), np.result_type(A, B))
    generator[:states, :held] = np.hstack([A, B]) * dt
    generator[states:held, held:] = np.eye(inputs)
    return np.split(expm(generator)[:states], [states, held], axis=1)


def lsim(system, U, T, X0=None, interp=True):
    """The evenly spaced times `T`, and a system's output and state at each, under the input `U`.

    It is exact for an input that is linear between the times, or constant there without `interp`.

    >>> from scipy import signal; signal.lsim(([1], [1, 0]), [0, 1, 2], [0, 1, 2])[1].round(9)
    array([0. , 0.5, 2. ])
    """
    A, B, C, D = _state_space(system)
    T = np.atleast_1d(T)
    if T.ndim != 1 or T[0] < 0:
        raise ValueError("T must be a vector of times that starts at 0 or later")
    U = np.zeros((len(T), B.shape[1])) if U is None or np.ndim(U) == 0 and U == 0 else np.atleast_1d(U)
    U = U[:, None] if U.ndim == 1 else U
    if U.shape != (len(T), B.shape[1]):
        raise ValueError(f"U must have a row for each time and a column for each input, not the shape {U.shape}")
    dt = T[1] - T[0] if len(T) > 1 else 0
    if not np.allclose(np.diff(T), dt):
        raise ValueError("Time steps are not equally spaced.")
    drift, level, ramp = _over_one_step(A, B, dt)
    pushes = U[:-1] @ level.T + np.diff(U, axis=0) @ ramp.T if interp else U[:-1] @ level.T
    start = np.zeros(len(A)) if X0 is None else np.ravel(X0)
    states = np.concatenate([[start if T[0] == 0 else expm(A * T[0]) @ start], pushes])
    for now in range(1, len(T)):
        states[now] += drift @ states[now - 1]
    return T, np.squeeze(states @ C.T + U @ D.T), np.squeeze(states)


def _times(A, T, N):
    """By default, seven of the slowest time constant."""
    if T is not None:
        return np.asarray(T)
    return np.linspace(0, 7 / (abs(np.linalg.eigvals(A).real).min() or 1), 100 if N is None else N)


def step(system, X0=None, T=None, N=None):
    """Times, and a system's output at each after its input goes from 0 to 1.

    >>> from scipy import signal; signal.step(([1], [1, 1]), T=[0, 1, 2])[1].round(4)
    array([0.    , 0.6321, 0.8647])
    """
    system = _state_space(system)
    T = _times(system[0], T, N)
    return lsim(system, np.ones(T.shape), T, X0, interp=False)[:2]


def impulse(system, X0=None, T=None, N=None):
    """Times, and a system's output at each after a kick of area 1.

    >>> from scipy import signal; signal.impulse(([1], [1, 1]), T=[0, 1, 2])[1].round(4)
    array([1.    , 0.3679, 0.1353])
    """
    A, B, *_ = system = _state_space(system)
    return lsim(system, None, _times(A, T, N), B.ravel() + (0 if X0 is None else np.ravel(X0)))[:2]


def bode(system, w=None, n=100):
    """Frequencies in radians a second, and a system's gain in decibels and phase in degrees at each.

    >>> from scipy import signal; signal.bode(([1], [1, 1]), w=[1])[2]
    array([-45.])
    """
    parts = _parts(system)
    if len(parts) == 4:
        parts = _state_space(parts)
        if parts[3].size != 1:
            raise ValueError("bode needs a system with one input and one output")
        parts = ss2tf(*parts)
    w, gain = freqs(*normalized(*parts), n if w is None else w)
    return w, 20 * np.log10(abs(gain)), np.unwrap(np.angle(gain)) * 180 / np.pi


def cont2discrete(system, dt, method="zoh", alpha=None):
    """The system sampled every `dt`, in the form of the tuple that was given, and then `dt`.

    `'zoh'` holds the input between samples. The others weigh the slopes at the two ends of a step: `'euler'` takes the
    first, `'backward_diff'` the last, `'bilinear'` half of each, and `'gbt'` the share `alpha` of the last.

    >>> from scipy import signal; signal.cont2discrete(([[0]], [[1]], [[1]], [[0]]), 0.5)[1]
    array([[0.5]])
    """
    shares = {"zoh": 0, "bilinear": 0.5, "tustin": 0.5, "euler": 0, "forward_diff": 0, "backward_diff": 1, "gbt": alpha}
    share = choose("method", method, shares, "foh impulse")
    if share is None or not 0 <= share <= 1:
        raise ValueError("the method 'gbt' needs an alpha from 0 to 1")
    if isinstance(system, TransferFunction) or len(system) == 3:
        raise NotImplementedError("cont2discrete supports only (num, den) and (A, B, C, D) as the system")
    A, B, C, D = _state_space(system)
    if method == "zoh":
        C, D = system[2:] or (C, D)
        A, B, _ = _over_one_step(A, B, dt)
    else:
        implicit = np.eye(len(A)) - share * dt * A
        A = np.linalg.solve(implicit, np.eye(len(A)) + (1 - share) * dt * A)
        B = np.linalg.solve(implicit, dt * B)
        D = D + share * C @ B
        C = np.linalg.solve(implicit.T, C.T).T
    return (A, B, C, D, dt) if len(system) == 4 else (*ss2tf(A, B, C, D), dt)
