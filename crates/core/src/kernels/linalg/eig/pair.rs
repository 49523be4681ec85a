//! Squares of size two: the blocks of a real Schur form, and the corners that shifts come from.

use num_complex::Complex64;

use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, power_above};
use crate::kernels::linalg::rotation::Rotation;

/// The matrix `[[a, b], [c, d]]`.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub a: T,
    pub b: T,
    pub c: T,
    pub d: T,
}

impl<T: Field> Pair<T> {
    /// The square on the diagonal that begins at `at`.
    #[inline(always)]
    pub fn at(matrix: &Dense<T>, at: usize) -> Self {
        Self { a: matrix[(at, at)], b: matrix[(at, at + 1)], c: matrix[(at + 1, at)], d: matrix[(at + 1, at + 1)] }
    }

    pub fn store(self, matrix: &mut Dense<T>, at: usize) {
        matrix.column_mut(at)[at..at + 2].copy_from_slice(&[self.a, self.c]);
        matrix.column_mut(at + 1)[at..at + 2].copy_from_slice(&[self.b, self.d]);
    }

    #[inline(always)]
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Pair<U> {
        Pair { a: change(self.a), b: change(self.b), c: change(self.c), d: change(self.d) }
    }

    /// The sum of the entries' sizes.
    pub fn size(self) -> f64 {
        self.a.l1_norm() + self.b.l1_norm() + self.c.l1_norm() + self.d.l1_norm()
    }

    /// Half the difference of the eigenvalues, in the direction of `a - d`.
    fn half_spread(self) -> Complex64 {
        let half_gap = (self.a - self.d).scaled(0.5);
        let size = power_above(half_gap.l1_norm().max(self.b.l1_norm().sqrt() * self.c.l1_norm().sqrt()));
        let lean = half_gap.divided(size);
        let discriminant = lean * lean + self.b.divided(size) * self.c.divided(size);
        let root = discriminant.complex().sqrt() * size;
        if (lean.complex().conj() * root).re < 0.0 { -root } else { root }
    }

    /// Whether the matrix is real and its eigenvalues are not.
    pub fn is_conjugate(self) -> bool {
        !T::IS_COMPLEX && self.half_spread().im != 0.0
    }

    /// The eigenvalue that is nearer to `a`, and the one nearer to `d`. Of conjugates, the upper one is first.
    pub fn values(self) -> [Complex64; 2] {
        let half_spread = self.half_spread();
        let Pair { a, b, c, d } = self.map(T::complex);
        if !T::IS_COMPLEX && half_spread.im != 0.0 {
            let upper = Complex64::new((a.re + d.re) / 2.0, half_spread.im.abs());
            return [upper, upper.conj()];
        }
        let reach = (a - d) / 2.0 + half_spread;
        let moved = if reach.is_zero() { reach } else { b.over(reach) * c };
        [a + moved, d - moved]
    }

    /// A vector that the matrix, which is singular up to rounding, takes to zero. Its phase gives NumPy's signs.
    pub fn null_vector(self) -> [Complex64; 2] {
        let Pair { a, b, c, d } = self.map(T::complex);
        if a.l1_norm() + b.l1_norm() >= c.l1_norm() + d.l1_norm() {
            [b, -a].map(|entry| entry * b.phase().conj())
        } else {
            [-d, c].map(|entry| entry * c.phase().conj() * Complex64::I)
        }
    }
}

impl Pair<f64> {
    /// The similarity that makes a matrix with real eigenvalues upper triangular, and its result.
    pub fn triangular(self) -> (Rotation<f64>, Self) {
        let Self { a, b, c, d } = self;
        if b == 0.0 {
            return (Rotation::new(0.0, 1.0), Self { a: d, b: -c, c: 0.0, d: a });
        }
        // The first eigenvector is `[reach, c]`.
        let reach = (a - d) / 2.0 + self.half_spread().re;
        let length = reach.hypot(c);
        let [first, second] = self.values();
        (Rotation::new(reach / length, c / length), Self { a: first.re, b: b - c, c: 0.0, d: second.re })
    }

    /// The smallest rotation whose similarity makes the diagonal entries equal, and its result.
    pub fn with_equal_diagonal(self) -> (Rotation<f64>, Self) {
        let Self { a, b, c, d } = self;
        if a == d {
            return (Rotation::new(1.0, 0.0), self);
        }
        // The symmetric part turns by twice the angle, and the skew part stays.
        let symmetric = (b + c).hypot(a - d).copysign(b + c);
        let cos = ((1.0 + (b + c) / symmetric) / 2.0).sqrt();
        let rotation = Rotation::new(cos, (d - a) / symmetric / (2.0 * cos));
        let [a_turned, b_turned] = rotation.apply(a, b);
        let [c_turned, d_turned] = rotation.apply(c, d);
        let mean = (a + d) / 2.0;
        let b = rotation.apply(b_turned, d_turned)[0];
        let c = rotation.apply(a_turned, c_turned)[1];
        (rotation, Self { a: mean, b, c, d: mean })
    }
}
