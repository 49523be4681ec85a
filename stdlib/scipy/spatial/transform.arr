"""Rotations in three dimensions."""
import warnings

import numpy as np
from numpy import _gradient

_IDENTITY = 0.0, 0.0, 0.0, 1.0


def _shaped(values, shape, what):
    values = np.asarray(values, float)
    if values.shape[-len(shape) :] != shape:
        raise ValueError(f"the last axes of {what} must have the shape {shape}, but the whole has {values.shape}")
    return values


def _parts(vectors):
    return vectors if vectors.ndim == 1 else np.moveaxis(vectors, -1, 0)


def _joined(parts):
    return np.array(parts) if np.ndim(parts[0]) == 0 else np.stack(parts, -1)


def _product(p, q):
    (a, b, c, d), (x, y, z, w) = _parts(p), _parts(q)
    vector = [d * x + w * a + (b * z - c * y), d * y + w * b + (c * x - a * z), d * z + w * c + (a * y - b * x)]
    return _joined([*vector, d * w - a * x - b * y - c * z])


def _canonical(quat):
    """With the sign that makes the first of w, x, y and z that is not 0 positive."""
    x, y, z, w = _parts(np.sign(quat))
    return quat * np.sign(8 * w + 4 * x + 2 * y + z)[..., None]


def _axes(seq):
    """The axes of Euler's angles as numbers, and whether they turn with the body."""
    if not (1 <= len(seq) <= 3 and (set(seq) <= set("xyz") or set(seq) <= set("XYZ"))):
        raise ValueError(f"seq must have one to three letters, all of 'xyz' or all of 'XYZ', not {seq!r}")
    if any(a == b for a, b in zip(seq, seq[1:])):
        raise ValueError(f"axes that follow each other must differ, unlike those of {seq!r}")
    return ["xyz".index(letter) for letter in seq.lower()], seq.isupper()


def _weights(weights, shape):
    weights = np.ones(shape) if weights is None else np.asarray(weights, float)
    if weights.shape != shape or np.any(weights < 0):
        raise ValueError(f"the weights must have the shape {shape}, and none may be negative")
    return weights


class Rotation:
    """One rotation or an array of them, kept as unit quaternions `x, y, z, w`. `p * q` does `q` first.

    >>> from scipy.spatial.transform import Rotation
    >>> Rotation.from_euler("z", 90, degrees=True).apply([1, 2, 3]).round(6)
    array([-2.,  1.,  3.])
    """

    def __init__(self, quat, normalize=True, copy=True, scalar_first=False):
        quat = _shaped(quat, (4,), "quat")
        if scalar_first:
            quat = quat[..., [1, 2, 3, 0]]
        if normalize:
            lengths = np.sqrt(np.vecdot(quat, quat))
            if not (lengths > 0).all():
                raise ValueError("a quaternion has the length 0, or NaN")
            quat = quat / lengths[..., None]
        self._quat = quat.copy() if copy and not normalize else quat

    @property
    def single(self):
        """Whether it is one rotation, and no array of them."""
        return self._quat.ndim == 1

    @property
    def shape(self):
        """That of the array of rotations."""
        return self._quat.shape[:-1]

    @classmethod
    def identity(cls, num=None, *, shape=None):
        """The rotation that does nothing, or `num` of them."""
        return cls(np.full((*np.broadcast_shapes(num if num is not None else shape or ()), 4), _IDENTITY), False)

    @classmethod
    def random(cls, num=None, rng=None, *, shape=None, random_state=None):
        """Rotations that are spread evenly over all."""
        if rng is not None:
            random_state = np.random.default_rng(rng)
        elif isinstance(random_state, (int, np.integer)):
            random_state = np.random.RandomState(random_state)
        return cls((random_state or np.random).normal(size=cls.identity(num, shape=shape)._quat.shape))

    @classmethod
    def concatenate(cls, rotations):
        """One array of all these rotations."""
        rotations = [rotations] if isinstance(rotations, Rotation) else rotations
        return cls(np.concatenate([np.atleast_2d(rotation._quat) for rotation in rotations]), False)

    @classmethod
    def from_quat(cls, quat, *, scalar_first=False):
        """From quaternions of any length: `x, y, z, w`, or `w` first."""
        return cls(quat, scalar_first=scalar_first)

    @classmethod
    def from_rotvec(cls, rotvec, degrees=False):
        """From vectors along the axis, whose length is the angle."""
        rotvec = _shaped(np.radians(rotvec) if degrees else rotvec, (3,), "rotvec")
        square = np.vecdot(rotvec, rotvec)[..., None]
        # Near 0 the series serve, which have derivatives there.
        is_small = square < 1e-6
        angle = np.sqrt(np.where(is_small, 1, square))
        scale = np.where(is_small, 0.5 - square / 48 + square**2 / 3840, np.sin(angle / 2) / angle)
        cosine = np.where(is_small, 1 - square / 8 + square**2 / 384, np.cos(angle / 2))
        return cls(np.concatenate([scale * rotvec, cosine], -1), False, False)

    @classmethod
    def from_matrix(cls, matrix, *, assume_valid=False):
        """From matrices, or from the nearest ones that are rotations, by Shepperd's method (1978)."""
        matrix = _shaped(matrix, (3, 3), "matrix")
        if not assume_valid:
            if not np.all(np.linalg.det(matrix) > 0):
                raise ValueError("a matrix has a determinant that is not positive")
            # A matrix that is a rotation already keeps its bits, and so its ties and zeros.
            if _gradient.is_traced(matrix) or abs(matrix @ matrix.mT - np.eye(3)).max(initial=0) > 1e-14:
                matrix = _orthogonal(matrix)
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrix, (-2, -1), (0, 1))
        trace = xx + yy + zz
        # Each row is the quaternion times four times one of its own parts, of which the largest is the safest.
        rows = [
            [1 - trace + 2 * xx, yx + xy, zx + xz, zy - yz],
            [yx + xy, 1 - trace + 2 * yy, zy + yz, xz - zx],
            [zx + xz, zy + yz, 1 - trace + 2 * zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + trace],
        ]
        return cls(np.choose(_joined([xx, yy, zz, trace]).argmax(-1, keepdims=True), list(map(_joined, rows))))

    @classmethod
    def from_euler(cls, seq, angles, degrees=False):
        """From angles about up to three axes, which are fixed (`'xyz'`) or turn with the body (`'XYZ'`)."""
        axes, is_intrinsic = _axes(seq)
        angles = _shaped(np.atleast_1d(np.radians(angles) if degrees else angles), (len(axes),), "angles")
        quat = None
        for axis, half in zip(axes, _parts(angles / 2)):
            turn = np.zeros((*np.shape(half), 4))
            turn[..., axis], turn[..., 3] = np.sin(half), np.cos(half)
            quat = turn if quat is None else _product(quat, turn) if is_intrinsic else _product(turn, quat)
        return cls(quat, False, False)

    def as_quat(self, canonical=False, *, scalar_first=False):
        """The unit quaternions. The `canonical` one of the two for a rotation has a positive `w`."""
        quat = _canonical(self._quat) if canonical else self._quat.copy()
        return quat[..., [3, 0, 1, 2]] if scalar_first else quat

    def as_matrix(self):
        """The matrices that turn column vectors."""
        x, y, z, w = _parts(self._quat)
        entries = [
            *(x * x - y * y - z * z + w * w, 2 * (x * y - z * w), 2 * (x * z + y * w)),
            *(2 * (x * y + z * w), y * y - x * x - z * z + w * w, 2 * (y * z - x * w)),
            *(2 * (x * z - y * w), 2 * (y * z + x * w), -x * x - y * y + z * z + w * w),
        ]
        return _joined(entries).reshape(*self.shape, 3, 3)

    def as_rotvec(self, degrees=False):
        """The vectors along the axis whose length is the angle, which is at most half a turn."""
        quat = _canonical(self._quat)
        vector, cosine = quat[..., :3], quat[..., 3:]
        square = np.vecdot(vector, vector)[..., None]
        is_small = square < 1e-6
        sine = np.sqrt(np.where(is_small, 1, square))
        scale = 2 * np.where(is_small, 1 + square / 6 + 3 * square**2 / 40, np.arctan2(sine, cosine) / sine)
        return np.degrees(scale * vector) if degrees else scale * vector

    def as_euler(self, seq, degrees=False, *, suppress_warnings=False):
        """The angles about three axes, by the method of Bernardes and Viollet (2022). At gimbal lock the third is 0."""
        axes, is_intrinsic = _axes(seq)
        if len(axes) != 3:
            raise ValueError(f"seq must have three axes, not {seq!r}")
        i, j, last = axes[::-1] if is_intrinsic else axes
        k, parts = 3 - i - j, _parts(self._quat)
        sign = (i - j) * (j - k) * (k - i) // 2
        a, b, c, d = parts[3], parts[i], parts[j], sign * parts[k]
        if i != last:
            a, b, c, d = a - c, b + d, c + a, d - b
        middle = 2 * np.arctan2(np.hypot(c, d), np.hypot(a, b))
        half_sum, half_gap = np.arctan2(b, a), np.arctan2(d, c)
        is_flat, is_flipped = middle <= 1e-7, middle >= np.pi - 1e-7
        if np.any(is_flat | is_flipped):
            if not suppress_warnings:
                warnings.warn("at gimbal lock the angles are not unique, so the third is set to 0", stacklevel=2)
            side = 1 if is_intrinsic else -1
            half_sum = np.where(is_flipped, side * half_gap, half_sum)
            half_gap = np.where(is_flat, side * half_sum, half_gap)
        first, third = half_sum - half_gap, half_sum + half_gap
        if i != last:
            middle, third = middle - np.pi / 2, sign * third + 0.0
        angles = _joined([third, middle, first] if is_intrinsic else [first, middle, third])
        angles = np.where(abs(angles) > np.pi, angles - 2 * np.pi * np.sign(angles), angles)
        return np.degrees(angles) if degrees else angles

    def apply(self, vectors, inverse=False):
        """The vectors, which lie along the last axis, after the rotations or their inverses."""
        vectors, matrix = _shaped(vectors, (3,), "vectors"), self.as_matrix()
        matrix = matrix if inverse else matrix.mT
        return vectors @ matrix if self.single else (vectors[..., None, :] @ matrix)[..., 0, :]

    def inv(self):
        """The rotations that undo these."""
        return Rotation(self._quat * [-1, -1, -1, 1], False, False)

    def magnitude(self):
        """The angles."""
        return 2 * np.arctan2(np.linalg.norm(self._quat[..., :3], axis=-1), abs(self._quat[..., 3]))

    def approx_equal(self, other, atol=None, degrees=False):
        """Whether the angle between two rotations is below `atol`, or 1e-8."""
        return (self * other.inv()).magnitude() < (1e-8 if atol is None else np.radians(atol) if degrees else atol)

    def mean(self, weights=None, axis=None):
        """The rotation whose matrix is nearest to all, in least squares (Markley and others, 2007)."""
        if self._quat.size == 0:
            raise ValueError("there are no rotations to take the mean of")
        weighted = self._quat * _weights(weights, self.shape)[..., None]
        axes = np.arange(len(self.shape))[slice(None) if axis is None else np.ravel(axis)]
        spread = np.sum(weighted[..., None] * self._quat[..., None, :], tuple(axes.tolist()))
        return Rotation(np.linalg.eigh(spread)[1][..., -1], False)

    @classmethod
    def align_vectors(cls, a, b, weights=None, return_sensitivity=False):
        """The rotation that takes the rows of `b` nearest to those of `a`, by Kabsch's method (1976), and the misfit.

        That is the root of the weighted sum of squared distances. For one pair, the rotation is the shortest.
        """
        a, b = np.atleast_2d(_shaped(a, (3,), "a"), _shaped(b, (3,), "b"))
        if a.ndim != 2 or a.shape != b.shape:
            raise ValueError(f"a and b must be as many vectors, but have the shapes {a.shape} and {b.shape}")
        weights = _weights(None if weights is None else np.atleast_1d(weights), (len(a),))
        is_exact = np.isinf(weights) | (len(a) == 1)
        if is_exact.sum() > 1 or (is_exact.any() and return_sensitivity):
            raise ValueError("only one weight may be infinite, and then, as for one pair, there is no sensitivity")
        weights = np.where(np.isinf(weights), 1.0 * (len(a) == 1), weights)
        if is_exact.any():
            rotation = _pinned(a, b, weights, is_exact.argmax())
        else:
            left, sizes, right = np.linalg.svd((a.T * weights) @ b)
            handedness = [1, 1, np.sign(np.linalg.det(left @ right))]
            rotation = cls.from_matrix(left * handedness @ right, assume_valid=True)
        misfit = np.sqrt(weights @ np.sum((a - rotation.apply(b)) ** 2, 1))
        if not return_sensitivity:
            return rotation, misfit
        # Markley (1988).
        sizes = sizes * handedness
        return rotation, misfit, weights.mean() * left / (sizes.sum() - sizes) @ left.T

    def __mul__(self, other):
        return Rotation(_product(self._quat, other._quat)) if isinstance(other, Rotation) else NotImplemented

    def __pow__(self, n):
        if n in (1, -1):
            return self.inv() if n < 0 else Rotation(self._quat, False)
        return Rotation.from_rotvec(n * self.as_rotvec())

    def _many(self):
        if self.single:
            raise TypeError("a single rotation has no length and no items")
        return self._quat

    def __bool__(self):
        return True

    def __len__(self):
        return len(self._many())

    def __iter__(self):
        return (Rotation(quat, False) for quat in self._many())

    def __getitem__(self, index):
        return Rotation(self._many()[(*index, slice(None)) if isinstance(index, tuple) else index], False)

    def __setitem__(self, index, rotation):
        self._many()[index] = rotation._quat

    def __repr__(self):
        return "Rotation.from_matrix(" + repr(self.as_matrix()).replace("\n ", "\n" + " " * 22) + ")"


def _orthogonal(matrix):
    """The nearest orthogonal matrices, by Newton's iteration with scaling (Higham, 1986)."""
    for _ in range(30):
        scaled = matrix / np.cbrt(np.linalg.det(matrix))[..., None, None]
        matrix = (scaled + np.linalg.inv(scaled).mT) / 2
        if abs(matrix - scaled).max(initial=0) < 1e-9:
            break
    return matrix


def _pinned(a, b, weights, pin):
    """The rotation that aligns one pair exactly, and then turns about it to suit the others."""
    if not (a[pin].any() and b[pin].any()):
        raise ValueError("a vector of length 0 cannot be aligned")
    target, source = a[pin] / np.linalg.norm(a[pin]), b[pin] / np.linalg.norm(b[pin])
    axis = np.cross(source, target)
    sine, cosine = np.linalg.norm(axis), source @ target
    if sine == 0:
        # Half a turn about any axis at a right angle reverses a vector.
        axis = np.cross(target, np.eye(3)[abs(target).argmin()])
    shortest = Rotation.from_rotvec(axis / np.linalg.norm(axis) * np.arctan2(sine, cosine))
    if len(a) == 1:
        return shortest
    b = shortest.apply(b)
    twist = np.arctan2(weights @ np.cross(b, a) @ target, weights @ (np.vecdot(a, b) - (a @ target) * (b @ target)))
    return Rotation.from_rotvec(twist * target) * shortest


class Slerp:
    """Turns at a steady rate from each of `rotations` to the next, between their `times`. A call takes times.

    >>> from scipy.spatial.transform import Rotation, Slerp
    >>> Slerp([0, 1], Rotation.from_rotvec([[0, 0, 0], [0, 0, 2]]))(0.25).as_rotvec().round(6)
    array([0. , 0. , 0.5])
    """

    def __init__(self, times, rotations):
        if not isinstance(rotations, Rotation):
            raise TypeError("rotations must be a Rotation")
        self.times = np.asarray(times)
        if self.times.ndim != 1 or rotations.shape != self.times.shape or len(self.times) < 2:
            raise ValueError("there must be at least two rotations, and a time for each")
        self.timedelta = np.diff(self.times)
        if np.any(self.timedelta <= 0):
            raise ValueError("the times must increase")
        self.rotations = rotations[:-1]
        self.rotvecs = (self.rotations.inv() * rotations[1:]).as_rotvec()

    def __call__(self, times):
        times = np.asarray(times)
        if times.ndim > 1 or np.any((times < self.times[0]) | (times > self.times[-1])):
            raise ValueError(f"the times must be one or a vector, from {self.times[0]} to {self.times[-1]}")
        before = np.maximum(np.searchsorted(self.times, times) - 1, 0)
        share = (times - self.times[before]) / self.timedelta[before]
        return self.rotations[before] * Rotation.from_rotvec(self.rotvecs[before] * share[..., None])
