//! `log`, from `x = m · 2^k` and `log m = 2 atanh(s)` with `s = (m - 1) / (m + 1)`.

use std::f64::consts::{LOG2_E, LOG10_E};

use super::{Real, exp, nan_unless, polynomial};
use crate::kernels::simd::Fma;

#[inline(always)]
pub(super) fn is_positive_normal<T: Real>(x: T) -> bool {
    (x >= T::min_positive_value()) & (x <= T::max_value())
}

/// `log(m · 2^k)`.
#[inline(always)]
fn log_of_parts<T: Real>(fma: Fma, (m, k): (T, T)) -> T {
    let f = m - T::one();
    let s = f / (m + T::one());
    // `2s = f - f²/2 + s f²/2`, which keeps the rounding of `s` out of the leading terms.
    let half_square = T::of(0.5) * f * f;
    let factor_of_s = fma.mul_add(s * s, polynomial(fma, s * s, T::LOG_TAIL), half_square);
    let small = fma.mul_add(s, factor_of_s, k * T::LN_2[1]);
    let whole = k * T::LN_2[0];
    let sum = whole + f;
    let rounded_away = (whole - sum) + f;
    sum + (rounded_away + (small - half_square))
}

#[inline(always)]
pub fn log<T: Real>(fma: Fma, x: T) -> T {
    nan_unless(is_positive_normal(x), log_of_parts(fma, x.split()))
}

#[inline(always)]
pub fn log2<T: Real>(fma: Fma, x: T) -> T {
    let (m, k) = x.split();
    nan_unless(is_positive_normal(x), fma.mul_add(log_of_parts(fma, (m, T::zero())), T::of(LOG2_E), k))
}

/// It is unsure next to a whole number, which a power of ten must give exactly.
#[inline(always)]
pub fn log10<T: Real>(fma: Fma, x: T) -> T {
    let result = log(fma, x) * T::of(LOG10_E);
    let from_whole = result - ((result + T::ROUNDER) - T::ROUNDER);
    nan_unless(from_whole.abs() >= result.abs() * T::epsilon() * T::of(4.0), result)
}

#[inline(always)]
pub fn log1p<T: Real>(fma: Fma, x: T) -> T {
    let sum = T::one() + x;
    let rounded_away = x - (sum - T::one());
    // The logarithm's slope at `sum` is its reciprocal.
    (log(fma, sum) + rounded_away / sum).copysign(x)
}

/// `log(exp(a) + exp(b))`.
#[inline(always)]
pub fn log_add_exp(fma: Fma, a: f64, b: f64) -> f64 {
    (if a > b { a } else { b }) + log1p(fma, exp(fma, -(a - b).abs()))
}
