//! Powers. They carry a second float for what the first one rounds away, which needs FMA.

use std::f64::consts::{LN_2, LOG2_E};

use super::exp::exp_of_sum;
use super::log::is_positive_normal;
use super::{Real, nan_unless, polynomial};
use crate::array::Element;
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
pub fn pow<T: Real + Element>(fma: Fma, x: T, y: T) -> T {
    let (base, exponent) = (x.abs().cast(), y.cast());
    let size = if T::IS_DOUBLE { long_pow(fma, base, exponent) } else { short_pow(fma, base, exponent) };
    let rounded = y + T::ROUNDER;
    let is_whole = (rounded - T::ROUNDER == y) & (y.abs() < T::of(if T::IS_DOUBLE { 1e15 } else { 4e6 }));
    // Only for an odd `y` does the sign of `x` stay.
    let result = if x < T::zero() { T::of(size).negated_if_odd(rounded) } else { T::of(size) };
    nan_unless(is_positive_normal(x.abs()) & ((x > T::zero()) | is_whole), result)
}

#[inline(always)]
fn long_pow(fma: Fma, x: f64, y: f64) -> f64 {
    let (log, log_low) = long_log(fma, x);
    let (exponent, error) = exact_product(fma, y, log);
    nan_unless(fma.0 & (exponent.abs() < 700.0), exp_of_sum(fma, exponent, fma.mul_add(y, log_low, error)))
}

/// To the precision of `f32`, for which one `f64` and the first terms of each series do.
#[inline(always)]
fn short_pow(fma: Fma, x: f64, y: f64) -> f64 {
    let (m, k) = x.split();
    let s = (m - 1.0) / (m + 1.0);
    let log = s * fma.mul_add(s * s, polynomial(fma, s * s, &f64::LOG_TAIL[..5]), 2.0);
    let exponent = y * fma.mul_add(log, LOG2_E, k);
    let rounded = exponent + f64::ROUNDER;
    let r = (exponent - (rounded - f64::ROUNDER)) * LN_2;
    let mantissa = fma.mul_add(r * r, polynomial(fma, r, &f64::EXP_TAIL[..7]), 1.0 + r);
    nan_unless(exponent.abs() < 1000.0, mantissa * f64::two_to(rounded))
}

/// From `|x| = t · 8^q`. Newton's method finds `t^(-1/3)`, since for that it needs no division.
#[inline(always)]
pub fn cbrt<T: Real>(fma: Fma, x: T) -> T {
    let third = T::of(1.0 / 3.0);
    let (m, k) = x.abs().split();
    let q = fma.mul_add(k, third, T::ROUNDER);
    let rest = fma.mul_add(q - T::ROUNDER, T::of(-3.0), k);
    let t = m * T::two_to(rest + T::ROUNDER);
    // The binomial series for `m`, and the parabola through `2^(-rest/3)` at -1, 0 and 1.
    let for_m = polynomial(fma, m - T::one(), &[1.0, -1.0 / 3.0, 2.0 / 9.0, -14.0 / 81.0]);
    let mut inverse = for_m * polynomial(fma, rest, &[1.0, -0.23311, 0.026811]);
    for _ in 0..if T::IS_DOUBLE { 2 } else { 1 } {
        inverse = fma.mul_add(inverse * third, fma.mul_add(-t * inverse, inverse * inverse, T::one()), inverse);
    }
    let root = t * (inverse * inverse);
    let (square, error) = exact_product(fma, root, root);
    let excess = fma.mul_add(error, root, fma.mul_add(square, root, -t));
    let root = fma.mul_add(excess, inverse * inverse * -third, root);
    if x == T::zero() { x } else { nan_unless(is_positive_normal(x.abs()), (root * T::two_to(q)).copysign(x)) }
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
