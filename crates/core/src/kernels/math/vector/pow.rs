//! Powers. They carry a second float for what the first one rounds away, which needs FMA.

use super::exp::exp_of_sum;
use super::log::is_positive_normal;
use super::{Real, nan_unless, polynomial};
use crate::kernels::simd::Fma;

const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, 3.700743415417188e-17];
/// `(2 atanh(s) - 2s - 2s³/3) / s⁵` in powers of `s²`.
const LOG_TAIL: [f64; 8] = [
    0.4,
    0.28571428571429364,
    0.22222222221655907,
    0.181818183353876,
    0.15384594963074136,
    0.13334804663624336,
    0.11706237148816372,
    0.11723170160799075,
];

/// The rounded product, and its error.
#[inline(always)]
fn exact_product<T: Real>(fma: Fma, a: T, b: T) -> (T, T) {
    (a * b, fma.mul_add(a, b, -(a * b)))
}

/// The rounded sum, and its error. `large` is zero or no smaller than `small`.
#[inline(always)]
fn exact_sum(large: f64, small: f64) -> (f64, f64) {
    (large + small, (large - (large + small)) + small)
}

/// The logarithm to about 64 bits.
#[inline(always)]
fn long_log(fma: Fma, x: f64) -> (f64, f64) {
    let (m, k) = x.split();
    let f = m - 1.0;
    let (denominator, denominator_low) = exact_sum(2.0, f);
    let reciprocal = 1.0 / denominator;
    let s = f * reciprocal;
    let s_low = fma.mul_add(-s, denominator_low, fma.mul_add(-s, denominator, f)) * reciprocal;
    let (square, square_low) = exact_product(fma, s, s);
    let (cube, cube_low) = exact_product(fma, square, s);
    let (third, third_low) = exact_product(fma, cube, TWO_THIRDS[0]);
    let factor = fma.mul_add(square, polynomial(fma, square, &LOG_TAIL), TWO_THIRDS[1]);
    let cubic_low = fma.mul_add(fma.mul_add(square_low, s, cube_low), TWO_THIRDS[0], third_low);
    // The series' slope is `2 / (1 - s²)`, which is what an error in `s` is multiplied by.
    let slope = fma.mul_add(2.0 * square, 1.0 + square, 2.0);
    let small = fma.mul_add(cube, factor, fma.mul_add(s_low, slope, fma.mul_add(k, f64::LN_2[1], cubic_low)));
    let (sum, first_error) = exact_sum(k * f64::LN_2[0], 2.0 * s);
    let (sum, second_error) = exact_sum(sum, third);
    exact_sum(sum, first_error + second_error + small)
}

#[inline(always)]
pub fn pow(fma: Fma, x: f64, y: f64) -> f64 {
    let (log, log_low) = long_log(fma, x.abs());
    let (exponent, error) = exact_product(fma, y, log);
    let size = exp_of_sum(fma, exponent, fma.mul_add(y, log_low, error));
    let rounded = y + f64::ROUNDER;
    let is_whole = (rounded - f64::ROUNDER == y) & (y.abs() < 1e15);
    // The lowest bit of `rounded` says whether a whole `y` is odd, and only then does the sign of `x` stay.
    let sign = (rounded.to_bits() << 63) & x.to_bits();
    let is_sure = fma.0 & is_positive_normal(x.abs()) & (exponent.abs() < 700.0) & ((x > 0.0) | is_whole);
    nan_unless(is_sure, f64::from_bits(size.to_bits() | sign))
}

#[inline(always)]
pub fn cube<T: Real>(fma: Fma, x: T) -> T {
    let (square, error) = exact_product(fma, x, x);
    let result = fma.mul_add(square, x, error * x);
    nan_unless(result.abs() <= T::max_value(), result.copysign(x))
}

#[inline(always)]
pub fn fourth_power<T: Real>(fma: Fma, x: T) -> T {
    let (square, error) = exact_product(fma, x, x);
    let result = fma.mul_add(square, square, (error + error) * square);
    nan_unless(result.abs() <= T::max_value(), result.abs())
}
