//! The two number types of the decompositions, and their scaling.

use std::ops::Range;

use faer::traits::ComplexField;
use num_complex::{Complex64, ComplexFloat};

use super::batch::Failure;
use super::lanes::{Lanes, dot};
use crate::kernels::math::Arithmetic;

/// The most that one operation rounds by.
pub const ROUNDING: f64 = f64::EPSILON / 2.0;
/// Below this, a rounding error would be subnormal.
pub const TINY: f64 = f64::MIN_POSITIVE / f64::EPSILON;
/// A sum of squares in this range has lost nothing to underflow or overflow.
pub const SAFE_SQUARES: Range<f64> = 1e-280..1e300;

pub trait Field: Arithmetic + Lanes + ComplexField<Real = f64> + ComplexFloat<Real = f64> {
    const IS_COMPLEX: bool;

    fn of(real: f64) -> Self;

    /// A real type drops the imaginary part.
    fn from_complex(number: Complex64) -> Self;

    fn scaled(self, factor: f64) -> Self;

    fn divided(self, divisor: f64) -> Self;

    /// Division that does not overflow on the way.
    fn over(self, divisor: Self) -> Self;

    /// The number of magnitude 1 in the same direction.
    fn phase(self) -> Self;

    /// The square of the magnitude.
    fn square(self) -> f64;

    #[inline(always)]
    fn magnitude(self) -> f64 {
        if Self::IS_COMPLEX && SAFE_SQUARES.contains(&self.square()) { self.square().sqrt() } else { self.abs() }
    }

    #[inline(always)]
    fn conjugate(self) -> Self {
        ComplexFloat::conj(self)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == Self::default()
    }

    #[inline(always)]
    fn complex(self) -> Complex64 {
        Complex64::new(self.re(), self.im())
    }
}

impl Field for f64 {
    const IS_COMPLEX: bool = false;

    #[inline(always)]
    fn of(real: f64) -> Self {
        real
    }

    #[inline(always)]
    fn from_complex(number: Complex64) -> Self {
        number.re
    }

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        self * factor
    }

    #[inline(always)]
    fn divided(self, divisor: f64) -> Self {
        self / divisor
    }

    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        self / divisor
    }

    #[inline(always)]
    fn phase(self) -> Self {
        1.0_f64.copysign(self)
    }

    #[inline(always)]
    fn square(self) -> f64 {
        self * self
    }
}

impl Field for Complex64 {
    const IS_COMPLEX: bool = true;

    #[inline(always)]
    fn of(real: f64) -> Self {
        real.into()
    }

    #[inline(always)]
    fn from_complex(number: Complex64) -> Self {
        number
    }

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        self * factor
    }

    #[inline(always)]
    fn divided(self, divisor: f64) -> Self {
        self / divisor
    }

    #[inline]
    fn over(self, divisor: Self) -> Self {
        let size = divisor.re.abs().max(divisor.im.abs());
        (self / size) / (divisor / size)
    }

    #[inline]
    fn phase(self) -> Self {
        if self.is_zero() {
            return 1.0.into();
        }
        let moderate = self / self.re.abs().max(self.im.abs());
        moderate / moderate.norm_sqr().sqrt()
    }

    #[inline(always)]
    fn square(self) -> f64 {
        self.norm_sqr()
    }
}

/// The largest magnitude of a real or an imaginary part.
pub fn largest_part<T: Field>(elements: &[T]) -> f64 {
    // Magnitudes are ordered as their bits are, and a maximum of integers vectorises.
    let parts: &[f64] = bytemuck::cast_slice(elements);
    f64::from_bits(parts.iter().fold(0, |largest, x| largest.max(x.abs().to_bits())))
}

/// The power of two that is just above `size`, as far as its reciprocal exists.
pub fn power_above(size: f64) -> f64 {
    let exponent = if size.is_finite() { libm::frexp(size).1.clamp(-1020, 1020) } else { 0 };
    libm::ldexp(1.0, exponent)
}

pub fn scale<T: Field>(elements: &mut [T], factor: f64) {
    if factor != 1.0 {
        elements.iter_mut().for_each(|x| *x = x.scaled(factor));
    }
}

/// Scales the elements, exactly, so that the largest is near 1 and squares stay in range. Gives the
/// factor that undoes it.
pub fn normalize<T: Field>(elements: &mut [T]) -> f64 {
    let size = power_above(largest_part(elements));
    scale(elements, size.recip());
    size
}

/// Like [`normalize`], but shrinks only as far as sums of squares need, so that small elements do not underflow.
pub fn bring_into_range<T: Field>(elements: &mut [T]) -> f64 {
    /// 2^450, so that a sum of many squares is still far from overflow.
    const LARGEST: f64 = f64::from_bits((1023 + 450) << 52);
    let size = power_above(largest_part(elements));
    let excess = size / size.clamp(1.0, LARGEST);
    scale(elements, excess.recip());
    excess
}

/// The Euclidean length, at any scale.
pub fn length<T: Field>(elements: &[T]) -> f64 {
    let parts: &[f64] = bytemuck::cast_slice(elements);
    let squares = dot(parts, parts);
    if SAFE_SQUARES.contains(&squares) {
        return squares.sqrt();
    }
    let size = power_above(largest_part(parts));
    parts.iter().map(|x| (x / size).square()).sum::<f64>().sqrt() * size
}

/// An iteration on NaN would take its most steps before it failed.
pub fn check_finite<T: Field>(elements: &[T]) -> Result<(), Failure> {
    largest_part(elements).is_finite().then_some(()).ok_or(Failure::NotFinite)
}

/// Writes ones on the diagonal of a matrix stored in lines of `line` elements, and zeros elsewhere.
#[inline(always)]
pub fn fill_identity<T: Field>(matrix: &mut [T], line: usize) {
    matrix.fill(T::default());
    matrix.iter_mut().step_by(line + 1).take(line).for_each(|x| *x = T::of(1.0));
}

/// Clears what is above the diagonal of a column-major square, and makes the diagonal real.
pub fn keep_lower_hermitian<T: Field>(matrix: &mut [T], side: usize) {
    for (at, column) in matrix.chunks_exact_mut(side).enumerate() {
        column[..at].fill(T::default());
        column[at] = T::of(column[at].re());
    }
}

pub fn conjugate<T: Field>(elements: &mut [T]) {
    elements.iter_mut().for_each(|x| *x = x.conjugate());
}
