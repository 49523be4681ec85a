//! Floor division by way of floats, which vectors can divide. Every answer is exact.

use num_traits::Float;

use crate::array::Element;
use crate::kernels::math::integer::Int;
use crate::kernels::simd::Fma;

/// Adding this to a whole number below 2^51 leaves that number in the low bits.
const SHIFTER: f64 = (3u64 << 51) as f64;
const LIMIT: u64 = 1 << 51;

/// `x` is whole, and its magnitude is at most 2^51. Unlike `as`, this need not saturate, so it vectorises.
#[inline(always)]
fn small_integer(x: f64) -> i64 {
    (x + SHIFTER).to_bits().wrapping_sub(SHIFTER.to_bits()) as i64
}

/// A quotient that is not whole is at least `1 / b` from one that is, which is more than rounding can bridge.
#[inline(always)]
pub fn integer_divmod(a: i64, b: i64) -> (i64, i64) {
    let is_sure = (a.unsigned_abs() < LIMIT) & (b.unsigned_abs() < LIMIT) & (b != 0);
    let float = |x: i64| f64::from_bits(SHIFTER.to_bits().wrapping_add(x as u64)) - SHIFTER;
    let a = float(a);
    let b = float(b);
    let quotient = (a / b).floor();
    if is_sure { (small_integer(quotient), small_integer(a - quotient * b)) } else { (i64::MIN, i64::MIN) }
}

/// The same for integers of up to 32 bits, where it is always sure.
#[inline(always)]
pub fn narrow_divmod<T: Int + Element>(a: T, b: T) -> (T, T) {
    let quotient: T = small_integer((a.cast::<f64>() / b.cast::<f64>()).floor()).cast();
    if b.is_zero() { (b, b) } else { (quotient, a.wrapping_sub(&quotient.wrapping_mul(&b))) }
}

/// A quotient that was rounded up to a whole number shows in the sign of its remainder.
#[inline(always)]
pub fn divmod<T: Float>(fma: Fma, a: T, b: T) -> (T, T) {
    let quotient = (a / b).floor();
    let remainder = fma.mul_add(-quotient, b, a);
    let has_right_sign = (remainder == T::zero()) | ((remainder < T::zero()) == (b < T::zero()));
    // Beyond this, NumPy's own quotient may be off by one.
    let is_small = quotient.abs() * T::epsilon() < (T::one() + T::one()).powi(-3);
    match fma.0 & has_right_sign & is_small & b.is_finite() {
        true => (quotient, remainder.copysign(b)),
        false => (T::nan(), T::nan()),
    }
}

#[cfg(test)]
mod tests {
    use rand_mt::Mt64;

    use super::*;
    use crate::kernels::math::{float_divmod, integer};

    #[test]
    fn a_sure_answer_is_the_exact_one() {
        let mut random = Mt64::new(5);
        let mut integer = || random.next_u64() as i64 >> (random.next_u64() % 64);
        let mut sure_integers = 0;
        let mut sure_floats = 0;
        for _ in 0..200_000 {
            let a = integer();
            let b = integer();
            if integer_divmod(a, b).0 != i64::MIN {
                assert_eq!(integer_divmod(a, b), integer::divmod(a, b), "{a} {b}");
                sure_integers += 1;
            }
            // Multiples of a tenth fall just beside whole quotients.
            let x = a as f64 * 0.1;
            let y = b as f64 * 0.1;
            let bits = |(quotient, remainder): (f64, f64)| (quotient.to_bits(), remainder.to_bits());
            if !divmod(Fma(true), x, y).0.is_nan() {
                assert_eq!(bits(divmod(Fma(true), x, y)), bits(float_divmod(x, y)), "{x} {y}");
                sure_floats += 1;
            }
            let x = x as f32;
            let y = y as f32;
            let quick = divmod(Fma(true), x, y);
            assert!(quick.0.is_nan() || quick == float_divmod(x, y), "{x} {y}");
        }
        assert!(sure_integers > 100_000 && sure_floats > 100_000);
    }
}
