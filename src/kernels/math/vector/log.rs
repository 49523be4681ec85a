//! `log`, from `x = m · 2^k` and `log m = 2 atanh(s)` with `s = (m - 1) / (m + 1)`.

use super::{Real, nan_unless, polynomial};
use crate::kernels::simd::Fma;

#[inline(always)]
pub(super) fn is_positive_normal<T: Real>(x: T) -> bool {
    (x >= T::min_positive_value()) & (x <= T::max_value())
}

#[inline(always)]
pub fn log<T: Real>(fma: Fma, x: T) -> T {
    let (m, k) = x.split();
    let f = m - T::one();
    let s = f / (m + T::one());
    // `2s = f - f²/2 + s f²/2`, which keeps the rounding of `s` out of the leading terms.
    let half_square = T::of(0.5) * f * f;
    let small = fma.mul_add(s, fma.mul_add(s * s, polynomial(fma, s * s, T::LOG_TAIL), half_square), k * T::LN_2[1]);
    let whole = k * T::LN_2[0];
    let sum = whole + f;
    nan_unless(is_positive_normal(x), sum + (((whole - sum) + f) + (small - half_square)))
}
