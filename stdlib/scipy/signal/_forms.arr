"""Conversions among the forms of a filter: polynomials, roots, second-order sections and state space."""
import numpy as np
from scipy._support import choose
from scipy.signal._support import expanded, normalized


def tf2zpk(b, a):
    """The zeros, poles and gain of a ratio of polynomials.

    >>> from scipy import signal; signal.tf2zpk([2, 2], [1, 3])
    (array([-1.]), array([-3.]), np.float64(2.0))
    """
    b, a = normalized(b, a)
    return np.roots(b), np.roots(a), b[0]


def zpk2tf(z, p, k):
    """The numerator and denominator that have these zeros, poles and gain.

    >>> from scipy import signal; signal.zpk2tf([-1], [-3], 2)
    (array([2., 2.]), array([1., 3.]))
    """
    return k * expanded(np.atleast_1d(z)), expanded(np.atleast_1d(p))


def _one_of_each_pair(roots, count, filler):
    """The real roots, and of each conjugate pair the upper one, after `filler` has made them `count`."""
    roots = np.sort(np.asarray(roots, complex))
    is_real = abs(roots.imag) <= 100 * np.finfo(float).eps * abs(roots)
    upper, lower = roots[~is_real & (roots.imag > 0)], roots[~is_real & (roots.imag < 0)]
    if len(upper) != len(lower) or not np.allclose(expanded(upper), expanded(lower.conj())):
        raise ValueError("each complex root must come with its conjugate")
    return [*upper, *roots[is_real].real, *[filler] * (count - len(roots))]


def _take_pair(roots, distance):
    """Removes the nearest root, and if that is real the next real one. Gives the first, and their quadratic."""
    first = min(roots, key=distance)
    roots.remove(first)
    if first.imag != 0:
        return first, expanded([first, first.conjugate()])
    second = min((root for root in roots if root.imag == 0), key=distance)
    roots.remove(second)
    return first, np.convolve(*[[0.0, 1.0] if root == np.inf else expanded([root]) for root in (first, second)])


def zpk2sos(z, p, k, pairing=None, *, analog=False):
    """Second-order sections with these zeros, poles and gain.

    The poles that ring longest get the zeros nearest to them, and come last (Jackson, IEEE Trans. Audio 18, 1970).

    >>> from scipy import signal; signal.zpk2sos([-1, -1], [0.5j, -0.5j], 2) + 0
    array([[2.  , 4.  , 2.  , 1.  , 0.  , 0.25]])
    """
    choose("pairing", pairing, {None: None, "minimal" if analog else "nearest": None}, "nearest keep_odd minimal")
    count = max(len(z), len(p), 1)
    count += count % 2
    # A digital filter is filled up with roots at 0, and an analog one with roots at infinity.
    zeros, poles = [_one_of_each_pair(roots, count, np.float64(np.inf if analog else 0)) for roots in (z, p)]
    sections = []
    while poles:
        pole, a = _take_pair(poles, lambda pole: abs(pole.real) if analog else abs(1 - abs(pole)))
        _, b = _take_pair(zeros, lambda zero: abs(zero - pole))
        sections.append(np.concatenate([b, a]))
    sos = np.stack(sections[::-1])
    sos[0, :3] *= k
    return sos


def tf2sos(b, a, pairing=None, *, analog=False):
    """Second-order sections for a ratio of polynomials.

    >>> from scipy import signal; signal.tf2sos([1, 1], [1, -0.5]) + 0
    array([[ 1. ,  1. ,  0. ,  1. , -0.5,  0. ]])
    """
    return zpk2sos(*tf2zpk(b, a), pairing, analog=analog)


def sos2tf(sos):
    """The numerator and denominator of a cascade of sections.

    >>> from scipy import signal; signal.sos2tf([[1, 1, 0, 1, 0, 0]] * 2)[0]
    array([1., 2., 1., 0., 0.])
    """
    b = a = np.ones(1)
    for section in np.asarray(sos):
        b = np.convolve(b, section[:3])
        a = np.convolve(a, section[3:])
    return b, a


def tf2ss(num, den):
    """The matrices A, B, C and D of a transfer function, in the controller canonical form.

    >>> from scipy import signal; [matrix.tolist() for matrix in signal.tf2ss([3], [1, 2])]
    [[[-2.0]], [[1.0]], [[3.0]], [[0.0]]]
    """
    num, den = normalized(num, den)
    num = np.atleast_2d(num)
    order = len(den) - 1
    if num.shape[1] > len(den):
        raise ValueError("Improper transfer function. `num` is longer than `den`.")
    num = np.hstack([np.zeros((len(num), len(den) - num.shape[1])), num])
    if order == 0:
        return np.zeros((1, 1)), np.zeros((1, 1)), np.zeros((len(num), 1)), num
    A = np.vstack([-den[1:], np.eye(order - 1, order)])
    return A, np.eye(order, 1), num[:, 1:] - np.outer(num[:, 0], den[1:]), num[:, :1]


def ss2tf(A, B, C, D, input=0):
    """The transfer function from one input of a system in state space: a numerator for each output, and a denominator.

    >>> from scipy import signal; signal.ss2tf([[-2]], [[1]], [[3]], [[0]])
    (array([[0., 3.]]), array([1., 2.]))
    """
    A, B, C, D = np.atleast_2d(A, B, C, D)
    if not 0 <= input < B.shape[1]:
        raise ValueError("System does not have the input specified.")
    characteristic = lambda matrix: expanded(np.linalg.eigvals(matrix))
    den = characteristic(A)
    # By the matrix determinant lemma.
    num = [characteristic(A - np.outer(B[:, input], c)) + (d - 1) * den for c, d in zip(C, D[:, input], strict=True)]
    return np.stack(num), den
