# The seeded arrays that the calls use. Two decimals keep the answers short.
import numpy as np

_seeded = np.random.default_rng(2024)


def _fixed(array):
    """Read-only, so that no call can change it, and so that a view of it shows in the answer."""
    array.setflags(write=False)
    return array


def _floats(*shape, low=-3, high=3):
    return _fixed(_seeded.uniform(low, high, shape).round(2))


def _complexes(*shape):
    return _fixed(_floats(*shape) + 1j * _floats(*shape))


def _integers(*shape, low=-9, high=10, dtype=int):
    return _fixed(_seeded.integers(low, high, shape).astype(dtype))


# Vectors, of 5 elements unless the name says otherwise.
v = _floats(5)
w = _floats(5)
unit = _floats(5, low=0.05, high=0.95)
rising = _fixed(unit.cumsum().round(2))
v3 = _floats(3)
v4 = _floats(4)
v40 = _floats(40)
z3 = _complexes(3)
f32 = _fixed(_floats(5).astype(np.float32))
f16 = _fixed(_floats(5).astype(np.float16))
k = _integers(5)
counts = _integers(5, low=1, high=7)
k12 = _integers(12, low=0, high=7)
i8 = _integers(5, low=-128, high=128, dtype=np.int8)
u8 = _integers(5, low=0, high=256, dtype=np.uint8)
flags = _fixed(np.array([True, False, True, True, False]))
edges7 = _fixed(np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0]))

# Tables of 3 by 4.
M = _floats(3, 4)
N = _floats(3, 4)
K = _integers(3, 4)
MASK = _fixed(np.array([[1, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 1]], bool))
GAPS = _fixed(np.where(MASK, M, np.nan))

# Matrices of 3 by 3: general, complex, positive definite and Hermitian.
A = _floats(3, 3)
B = _floats(3, 3)
Z = _complexes(3, 3)
S = _fixed((A @ A.T + np.eye(3)).round(2))
H = _fixed((Z @ Z.conj().T + np.eye(3)).round(2))

# Three axes.
T = _floats(2, 3, 2)
STACK = _floats(2, 2, 2)
