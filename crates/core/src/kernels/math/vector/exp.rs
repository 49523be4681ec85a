//! `exp` and the hyperbolic functions, from `x = k ln 2 + r` with `|r| ≤ ln 2 / 2`.

use std::f64::consts::{LN_2, LOG2_E};

use super::{Real, nan_unless, polynomial};
use crate::kernels::simd::Fma;

/// `k + ROUNDER`, and `exp(r) - 1` as a large exact part and a small one. `low` is added to `x`.
#[inline(always)]
fn reduced<T: Real>(fma: Fma, x: T, low: T) -> (T, T, T) {
    let rounded = fma.mul_add(x, T::of(LOG2_E), T::ROUNDER);
    let k = rounded - T::ROUNDER;
    let high = fma.mul_add(k, -T::LN_2[0], x);
    let low = fma.mul_add(k, -T::LN_2[1], low);
    let r = high + low;
    (rounded, high, fma.mul_add(r * r, polynomial(fma, r, T::EXP_TAIL), low))
}

/// `exp(x + low)`, for a `low` that is tiny beside `x`.
#[inline(always)]
pub(super) fn exp_of_sum<T: Real>(fma: Fma, x: T, low: T) -> T {
    // Beyond this the result has overflowed or underflowed anyway. A NaN passes through.
    let limit = T::of(if T::IS_DOUBLE { 800.0 } else { 110.0 });
    let x = if x > limit { limit } else { x };
    let x = if x < -limit { -limit } else { x };
    let (rounded, high, tail) = reduced(fma, x, low);
    let sum = T::one() + high;
    let rounded_away = (T::one() - sum) + high;
    let mantissa = sum + (rounded_away + tail);
    // Two factors reach the subnormals and infinity, which one power of two cannot.
    let half = fma.mul_add(rounded - T::ROUNDER, T::of(0.5), T::ROUNDER);
    mantissa * T::two_to(half) * T::two_to(rounded - half + T::ROUNDER)
}

#[inline(always)]
pub fn exp<T: Real>(fma: Fma, x: T) -> T {
    // Adding -0 changes no float, so the compiler drops it. It must keep an addition of +0.
    exp_of_sum(fma, x, -T::zero())
}

#[inline(always)]
fn moderate_expm1<T: Real>(fma: Fma, x: T) -> T {
    let (rounded, high, tail) = reduced(fma, x, -T::zero());
    let scale = T::two_to(rounded);
    fma.mul_add(scale, tail, fma.mul_add(scale, high, scale - T::one()))
}

#[inline(always)]
pub fn expm1<T: Real>(fma: Fma, x: T) -> T {
    nan_unless(x.abs() < T::of(80.0), moderate_expm1(fma, x).copysign(x))
}

#[inline(always)]
pub fn tanh<T: Real>(fma: Fma, x: T) -> T {
    let saturated = T::of(20.0);
    let size = if x.abs() > saturated { saturated } else { x.abs() };
    let shrunk = moderate_expm1(fma, size * T::of(-2.0));
    (shrunk / (shrunk + T::of(2.0))).copysign(x)
}

#[inline(always)]
pub fn exp2<T: Real>(fma: Fma, x: T) -> T {
    let rounded = x + T::ROUNDER;
    let r = (x - (rounded - T::ROUNDER)) * T::of(LN_2);
    let mantissa = T::one() + fma.mul_add(r * r, polynomial(fma, r, T::EXP_TAIL), r);
    let stays_normal = x.abs() < T::of(if T::IS_DOUBLE { 1020.0 } else { 124.0 });
    nan_unless(stays_normal, mantissa * T::two_to(rounded))
}

#[inline(always)]
pub fn sinh<T: Real>(fma: Fma, x: T) -> T {
    let grown = expm1(fma, x.abs());
    (T::of(0.5) * (grown + grown / (grown + T::one()))).copysign(x)
}

#[inline(always)]
pub fn cosh<T: Real>(fma: Fma, x: T) -> T {
    let grown = exp(fma, x.abs());
    nan_unless(grown.is_finite(), T::of(0.5) * (grown + grown.recip()))
}
