//! The inverses of the trigonometric and the hyperbolic functions.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::{Real, log1p, nan_unless, polynomial};
use crate::kernels::simd::Fma;

/// `(atan t - t) / t³` in powers of `t²`, for `|t| ≤ tan(π/8)`.
const ATAN_TAIL: [f64; 11] = [
    -0.3333333333333333,
    0.19999999999995519,
    -0.14285714284666184,
    0.11111111015227572,
    -0.09090904576954117,
    0.07692183163650894,
    -0.06664511064599371,
    0.05858145587628202,
    -0.050854323376990765,
    0.0392311556198723,
    -0.01917627151752634,
];
/// The same, to the precision of `f32`.
const SHORT_ATAN_TAIL: [f64; 5] =
    [-0.3333333176116652, 0.19999540483522393, -0.142639555955951, 0.10743731473347948, -0.06451928164744956];
/// `(asin s - s) / s³` in powers of `s²`, for `|s| ≤ 1/2`.
const ASIN_TAIL: [f64; 13] = [
    0.16666666666666669,
    0.07499999999998433,
    0.04464285714635543,
    0.030381944138531247,
    0.02237217294214989,
    0.017352392720869973,
    0.013971212973552933,
    0.011479177415184906,
    0.01032281435018578,
    0.005457506718640358,
    0.01740087944269402,
    -0.014851887071247204,
    0.028757851367421566,
];
/// What the nearest `f64` leaves out of π/2.
const HALF_PI_REST: f64 = 6.123233995736766e-17;
const TAN_EIGHTH_PI: f64 = std::f64::consts::SQRT_2 - 1.0;
/// Its square is finite in `f32`.
const LARGEST: f64 = 1e15;

#[inline(always)]
pub fn atan2<T: Real>(fma: Fma, y: T, x: T) -> T {
    let is_steep = y.abs() > x.abs();
    let rise = if is_steep { x.abs() } else { y.abs() };
    let run = if is_steep { y.abs() } else { x.abs() };
    let is_past_eighth = rise > run * T::of(TAN_EIGHTH_PI);
    // Past π/8 the angle is measured from the diagonal, by `tan(a - π/4) = (tan a - 1) / (tan a + 1)`.
    let above = if is_past_eighth { rise - run } else { rise };
    let below = if is_past_eighth { rise + run } else { run };
    let start = T::of(if is_past_eighth { FRAC_PI_4 } else { 0.0 });
    let t = above / below;
    let tail = if T::IS_DOUBLE { polynomial(fma, t * t, &ATAN_TAIL) } else { polynomial(fma, t * t, &SHORT_ATAN_TAIL) };
    let angle = start + fma.mul_add(t * (t * t), tail, t);
    let rest = T::of(if T::IS_DOUBLE { HALF_PI_REST } else { FRAC_PI_2 - f64::from(FRAC_PI_2 as f32) });
    let angle = if is_steep { T::of(FRAC_PI_2) - (angle - rest) } else { angle };
    let angle = if x < T::zero() { T::of(PI) - (angle - (rest + rest)) } else { angle };
    let [least, most] = if T::IS_DOUBLE { [1e-290, 1e300] } else { [1e-28, 1e37] };
    nan_unless((run > T::of(least)) & (run < T::of(most)), angle.copysign(y))
}

/// `asin |x|` up to one half, and beyond that half of `acos |x|`.
#[inline(always)]
fn small_angle(fma: Fma, x: f64) -> f64 {
    let square = if x.abs() <= 0.5 { x * x } else { 0.5 - 0.5 * x.abs() };
    let sine = if x.abs() <= 0.5 { x.abs() } else { square.sqrt() };
    fma.mul_add(sine * square, polynomial(fma, square, &ASIN_TAIL), sine)
}

#[inline(always)]
pub fn asin(fma: Fma, x: f64) -> f64 {
    let angle = small_angle(fma, x);
    (if x.abs() <= 0.5 { angle } else { (FRAC_PI_2 - 2.0 * angle) + HALF_PI_REST }).copysign(x)
}

#[inline(always)]
pub fn acos(fma: Fma, x: f64) -> f64 {
    let angle = small_angle(fma, x);
    let outer = if x < 0.0 { PI - 2.0 * (angle - HALF_PI_REST) } else { 2.0 * angle };
    if x.abs() <= 0.5 { FRAC_PI_2 - (angle.copysign(x) - HALF_PI_REST) } else { outer }
}

#[inline(always)]
pub fn asinh<T: Real>(fma: Fma, x: T) -> T {
    // `sqrt(x² + 1) - 1`, without the cancellation.
    let excess = x * x / (T::one() + fma.mul_add(x, x, T::one()).sqrt());
    nan_unless(x.abs() < T::of(LARGEST), log1p(fma, x.abs() + excess).copysign(x))
}

#[inline(always)]
pub fn acosh<T: Real>(fma: Fma, x: T) -> T {
    let t = x - T::one();
    nan_unless((x >= T::one()) & (x < T::of(LARGEST)), log1p(fma, t + fma.mul_add(t, t, t + t).sqrt()))
}

#[inline(always)]
pub fn atanh<T: Real>(fma: Fma, x: T) -> T {
    let size = x.abs();
    nan_unless(size < T::one(), (T::of(0.5) * log1p(fma, (size + size) / (T::one() - size))).copysign(x))
}
