"""Everything in the numeric library, and how to call it.

A function is called in each of a few common ways that it accepts, or as CALLS says. One that accepts
none of them must be in CALLS, or have a reason in UNCHECKED.
"""
import math

import numpy as np
import scipy.linalg
import scipy.special
from differences import float_leaves

NAMESPACES = {
    "np": np,
    "ndarray": np.ndarray,
    "ufunc": np.ufunc,
    "linalg": np.linalg,
    "fft": np.fft,
    "stride_tricks": np.lib.stride_tricks,
    "scipy.linalg": scipy.linalg,
    "scipy.special": scipy.special,
    "math": math,
}

rng = np.random.default_rng(8)
a, b = rng.uniform(0.2, 0.8, 2)
u, v = rng.uniform(0.2, 0.8, (2, 3))
A, B = rng.uniform(0.05, 0.3, (2, 3, 3)) + np.diag([0.3, 0.45, 0.6])
T = rng.uniform(0.2, 0.8, (2, 3, 2))
picks, mask = np.array([2, 0, 2]), np.array([True, False, True])


def complex_of(x):
    return x + 0.2j * np.sin(37 * x)


def changed(update):
    """For a function that works in place."""
    return lambda f, x, *others: (update(f, x, *others), x)[1]


def sizes(results):
    """For vectors whose sign or phase is arbitrary."""
    return [abs(result) for result in results]


COMMON_CALLS = [
    (lambda f, x: f(x), A),
    (lambda f, x: f(x), u),
    (lambda f, x: f(x), a),
    (lambda f, x, y: f(x, y), A, B),
    (lambda f, x, y: f(x, y), u, v),
    (lambda f, x, y: f(x, y), a, b),
    (lambda f, x: f(x, 1), A),
    (lambda f, x: f(x, 0, 1), A),
]

CALLS = {}
for names, *call in [
    ("np.arccosh np.acosh math.acosh", lambda f, x: f(x + 1), a),
    ("math.remainder", lambda f, x, y: f(x + 3, y), a, b),
    ("np.arange", lambda f, x, y: f(x.real, 2.9, y.real), a, b),
    ("np.astype ndarray.astype", lambda f, x: f(x, complex), A),
    ("ndarray.to_device", lambda f, x: f(x, "cpu"), A),
    ("np.apply_along_axis", lambda f, x: f(np.cumprod, 0, x), A),
    ("np.apply_over_axes", lambda f, x: f(np.sum, x, [0, 2]), T),
    ("np.bincount", lambda f, x: f(picks, x), u),
    ("np.broadcast_to np.resize", lambda f, x: f(x, (2, 3)), u),
    ("np.choose ndarray.choose", lambda f, x: f(picks, x), A),
    ("np.clip ndarray.clip", lambda f, x, y, z: f(x, y / 2, z), A, a, v),
    ("np.compress np.extract", lambda f, x: f(mask, x), u),
    ("ndarray.compress", lambda f, x: f(x, mask), u),
    ("np.copyto", changed(lambda f, x, y: f(x, y, where=mask)), A, u),
    ("np.digitize np.searchsorted ndarray.searchsorted", lambda f, x, y: f(np.sort(x), np.sort(y)), u, v),
    ("np.dsplit", lambda f, x: f(x, 2), T),
    ("np.einsum", lambda f, x, y: (f("ii,jik->kj", x, y), f("ij,ij", x, x)), A, T),
    ("np.fill_diagonal ndarray.fill", changed(lambda f, x, y: f(x, y)), A, a),
    ("np.fromfunction", lambda f, x: f(lambda i, j: i * x + j, (2, 2)), a),
    ("np.fromiter", lambda f, x: f(x, x.dtype), u),
    ("np.full", lambda f, x: f((2, 3), x), u),
    ("np.histogram", lambda f, x, y: (f(x, 3, weights=y), f(x, [0, 0.5, 1], weights=y, density=True)), A, B),
    ("np.histogram2d", lambda f, x, y, z: f(x, y, 2, weights=z), u, v, u),
    ("np.insert", lambda f, x, y: f(x, 1, y, 0), A, u),
    ("np.interp", lambda f, x, y, z: (f(x, np.sort(y), z), f(x, np.sort(y), z, 0, 1), f(x, y, z, period=1)), A, u, v),
    ("np.kaiser", lambda f, x: f(4, x), a),
    ("np.linspace np.logspace np.geomspace", lambda f, x, y: f(x, y, 4), a, v),
    ("np.pad", lambda f, x: [f(x, 2, mode) for mode in "constant edge linear_ramp mean reflect wrap".split()], A),
    ("np.piecewise", lambda f, x: f(x, [mask, ~mask], [np.sin, 2]), u),
    ("np.place np.putmask", changed(lambda f, x, y: f(x, mask, y)), u, v),
    ("np.polyfit", lambda f, x, y, w: f(x, y, 1, w=w), u, v, u),
    ("np.repeat ndarray.repeat", lambda f, x: (f(x, 2), f(x, picks, 1)), A),
    ("np.ldexp math.ldexp", lambda f, x: f(x, 3), a),
    ("np.put ndarray.put", changed(lambda f, x, y: f(x, picks, y)), A, u),
    ("np.put_along_axis", changed(lambda f, x, y: f(x, picks[None], y, 0)), A, u),
    ("np.reshape ndarray.reshape", lambda f, x: f(x.T, (3, 4)), T),
    ("np.select", lambda f, x, y: f([mask, ~mask], [x, y]), u, v),
    ("np.take_along_axis", lambda f, x: f(x, picks[None], 0), A),
    ("np.vectorize", lambda f, x, y: f(lambda p, q: p * q if p.real > 0.4 else q * q)(x, y), A, u),
    ("np.where", lambda f, x, y: f(mask, x, y), A, u),
    ("ndarray.broadcast", lambda f, x: f(x, [2]), u),
    ("ndarray.resize", changed(lambda f, x: f(x, (9,))), A),
    ("ndarray.sort", changed(lambda f, x: f(x)), A),
    ("ndarray.partition", changed(lambda f, x: f(x, 1)), A),
    ("ndarray.view", lambda f, x: f(x, float if np.iscomplexobj(x) else complex), T),
    ("ufunc.accumulate ufunc.reduce",
     lambda f, x: [f(u, x, 1) for u in (np.subtract, np.power, np.maximum, np.fmin)], T),
    ("ufunc.at", changed(lambda f, x, y: [f(each, x, picks, y) for each in (np.add, np.multiply, np.maximum)]), u, v),
    ("ufunc.outer", lambda f, x, y: f(np.divide, x, y), u, v),
    ("ufunc.reduceat", lambda f, x: f(np.multiply, x, [0, 2]), A),
    ("linalg.eig linalg.eigh scipy.linalg.eig scipy.linalg.eigh", lambda f, x: sizes(f(x + x.T.conj() + x / 9)), A),
    ("scipy.linalg.eigh", lambda f, x: sizes(f(x + x.T.conj())), A),
    ("scipy.linalg.eig", lambda f, x, y: sizes([*f(x, y), f(x, y, right=False)]), B, A),
    ("scipy.linalg.qr", lambda f, x: f(x, pivoting=True)[:2], A),
    ("linalg.svd scipy.linalg.svd", lambda f, x, y: sizes([*f(x), *f(y, False), *f(y.mT, False)]), A, T[0]),
    ("linalg.qr scipy.linalg.qr", lambda f, x: f(x.T), T[0]),
    ("linalg.lu scipy.linalg.lu", lambda f, x, y: (f(x[::-1]), f(y), f(y.T)), A, T[0]),
    ("linalg.multi_dot", lambda f, x, y, z: f([x, y, z]), A, B, u),
    ("linalg.tensorinv", lambda f, x: f(x, 1), A),
    ("linalg.tensorsolve", lambda f, x, y: f(x, y), A, u),
    ("scipy.linalg.cho_solve", lambda f, x, y: f(scipy.linalg.cho_factor(x @ x.T.conj()), y), A, u),
    ("scipy.linalg.lu_solve", lambda f, x, y: f(scipy.linalg.lu_factor(x), y), A, u),
    ("scipy.special.betainc scipy.special.betaincc scipy.special.betaincinv",
     lambda f, x, y, z: f(x, 4 * y, z), a, u, v),
    ("scipy.special.jv scipy.special.jn scipy.special.yv scipy.special.iv scipy.special.kv scipy.special.ive "
     "scipy.special.kve", lambda f, x: f([0, 1, 2.5], 4 * x), u),
    ("scipy.special.yn scipy.special.kn scipy.special.spherical_jn scipy.special.spherical_yn scipy.special.polygamma "
     "scipy.special.eval_legendre scipy.special.eval_chebyt scipy.special.eval_hermite scipy.special.eval_hermitenorm "
     "scipy.special.eval_laguerre", lambda f, x: f([0, 1, 3], x + 1), u),
    ("scipy.special.eval_genlaguerre", lambda f, x, y: f(3, x, y), a, u),
    ("scipy.special.sph_harm_y", lambda f, x, y: f(3, [0, 1, -2], x, y), u, v),
    ("scipy.special.comb scipy.special.perm", lambda f, x, y: f(x + 3, y), u, v),
    ("scipy.special.gammainccinv scipy.special.stdtrit", lambda f, x, y: f(x + 1, y), A, u),
    ("scipy.special.ndtri_exp", lambda f, x: f(-x), u),
    ("scipy.special.zeta", lambda f, x, y: (f(x), f(x + 2, y)), u, v),
    ("scipy.linalg.eigh_tridiagonal", lambda f, x, y: sizes(f(x, y[:2])), u, v),
    ("scipy.linalg.solve_banded", lambda f, x, y, z: (f((1, 1), x[[0, 1, 1]], y), f((0, 1), x[:2], z)), A, u, B),
    ("scipy.linalg.solve_continuous_are scipy.linalg.solve_discrete_are",
     lambda f, x, y: f(x, y[:, :1], y @ y.T.conj(), [[1]]), A[:2, :2], B[:2, :2]),
    ("stride_tricks.as_strided", lambda f, x: f(x, (2, 2), (x.itemsize,) * 2), u),
    ("stride_tricks.sliding_window_view", lambda f, x: f(x, (2, 2)), A),
]:
    CALLS.update(dict.fromkeys(names.split(), [call]))

UNCHECKED = {}
for reason, names in {
    "it takes only integers": """
        np.binary_repr np.bitwise_and np.bitwise_count np.bitwise_invert np.bitwise_left_shift np.bitwise_not
        np.bitwise_or np.bitwise_right_shift np.bitwise_xor np.gcd np.invert np.lcm np.left_shift np.packbits
        np.ravel_multi_index np.right_shift np.unpackbits np.unravel_index linalg.lu_pivots_to_permutation
        math.comb math.factorial math.gcd math.isqrt math.lcm math.perm scipy.special.factorial2
        scipy.special.jn_zeros""",
    "its basis is not unique, so it refuses a traced matrix": "scipy.linalg.null_space",
    "it takes sizes": """
        np.broadcast_shapes np.empty np.eye np.identity np.indices np.mask_indices np.ndarray np.ndindex np.ones
        np.zeros fft.fftfreq fft.rfftfreq""",
    "it describes types": """
        np.complexfloating np.floating np.generic np.iinfo np.inexact np.integer np.number np.signedinteger np.ufunc
        np.unsignedinteger""",
    "its result is no array, so a gradient goes through the arrays that it holds": """
        np.asmatrix np.bmat np.matrix np.nditer np.poly1d""",
    "it is about text, dates or bytes": """
        np.character np.datetime64 np.datetime_as_string np.datetime_data np.flexible np.isnat np.timedelta64
        ndarray.byteswap ndarray.tobytes""",
    "it is about settings": "np.errstate np.get_printoptions np.geterr np.set_printoptions np.seterr",
    "it reads or writes files": """
        np.fromfile np.fromstring np.genfromtxt np.load np.loadtxt np.save np.savetxt np.savez np.savez_compressed
        ndarray.tofile""",
    "it rounds too coarsely for differences, so behaviour.arr checks these casts": """
        np.complex64 np.csingle np.float16 np.float32 np.half np.single""",
}.items():
    UNCHECKED.update(dict.fromkeys(names.split(), reason))


def accepts(call, arguments):
    try:
        result = call(*[argument.copy() for argument in arguments])
    except Exception:
        return False
    return all(np.isfinite(leaf).all() for leaf in float_leaves(result))


def calls_of(path, function):
    """Each is a function of floats alone, with arguments that it accepts. A few for each keep the tests quick."""
    calls = [(lambda *xs, how=how: how(function, *xs), arguments) for how, *arguments in CALLS.get(path, COMMON_CALLS)]
    real = [pair for pair in calls if accepts(*pair)]
    real = real[:1] + real[1:][-1:]
    of_complex = [(call, [complex_of(x) for x in arguments]) for call, arguments in real[:1]]
    return real + [pair for pair in of_complex if accepts(*pair)]


LIBRARY = {
    f"{prefix}.{name}": getattr(namespace, name, None)
    for prefix, namespace in NAMESPACES.items()
    for name in dir(namespace)
    if name[0] != "_" and callable(getattr(namespace, name, None))
}


def walk(check):
    """Fails unless `check(call, *arguments)` holds for each function that is not in UNCHECKED."""
    failures = [f"{path} is not in the library" for path in [*CALLS, *UNCHECKED] if path not in LIBRARY]
    seen = set()
    for path, function in LIBRARY.items():
        if path in UNCHECKED or (path not in CALLS and function in seen):
            continue
        seen.add(function)
        calls = calls_of(path, function)
        if not calls:
            failures.append(f"{path}: no call is known, and no reason is given")
        for call, arguments in calls:
            try:
                check(call, *arguments)
            except Exception as error:
                failures.append(f"{path}: {[f'{x.dtype}{list(x.shape)}' for x in arguments]}: {error!r}")
    assert len(seen) > 400
    assert not failures, "\n".join(failures)
