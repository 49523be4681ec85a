//! The two number types of the decompositions.

use faer::traits::ComplexField;
use num_complex::{Complex64, ComplexFloat};

use super::batch::Failure;
use crate::kernels::math::Arithmetic;

pub trait Field: Arithmetic + ComplexField<Real = f64> + ComplexFloat<Real = f64> {
    fn of(real: f64) -> Self;

    fn scaled(self, factor: f64) -> Self;

    /// Division that does not overflow on the way.
    fn over(self, divisor: Self) -> Self;
}

impl Field for f64 {
    #[inline(always)]
    fn of(real: f64) -> Self {
        real
    }

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        self * factor
    }

    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        self / divisor
    }
}

impl Field for Complex64 {
    #[inline(always)]
    fn of(real: f64) -> Self {
        real.into()
    }

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        self * factor
    }

    #[inline]
    fn over(self, divisor: Self) -> Self {
        let size = divisor.re.abs().max(divisor.im.abs());
        (self / size) / (divisor / size)
    }
}

/// Scales the elements, exactly, so that the largest is near 1 and squares stay in range. Gives the
/// factor that undoes it.
pub fn normalize<T: Field>(elements: &mut [T]) -> f64 {
    let parts: &mut [f64] = bytemuck::cast_slice_mut(elements);
    let largest = parts.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    let exponent = if largest.is_finite() { libm::frexp(largest).1.clamp(-1020, 1020) } else { 0 };
    let factor = libm::ldexp(1.0, -exponent);
    parts.iter_mut().for_each(|x| *x *= factor);
    factor.recip()
}

/// An iteration on NaN would take its most steps before it failed.
pub fn check_finite<T: Field>(elements: &[T]) -> Result<(), Failure> {
    elements.iter().all(|x| ComplexFloat::is_finite(*x)).then_some(()).ok_or(Failure::NotFinite)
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
    elements.iter_mut().for_each(|x| *x = ComplexFloat::conj(*x));
}
