//! `sin`, `cos` and `tan`, from `x = k π/2 + r` with `|r| ≤ π/4`.

use std::f64::consts::{FRAC_1_PI, FRAC_2_PI};

use super::{Real, nan_unless, polynomial};
use crate::array::Element;
use crate::kernels::simd::Fma;

/// π/2 to 119 bits. The first two parts have 33, so their products with a 20-bit `k` are exact.
const HALF_PI: [f64; 3] = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21];
const LARGEST: f64 = 1.6e6;
/// `(sin r - r) / r³` and `(cos r - 1 + r²/2) / r⁴` in powers of `r²`.
const SIN_TAIL: [f64; 7] = [
    -0.16666666666666666,
    0.008333333333333331,
    -0.00019841269841265063,
    2.7557319219337672e-6,
    -2.5052106231927857e-8,
    1.6058531536611833e-10,
    -7.586692262094344e-13,
];
const COS_TAIL: [f64; 6] = [
    0.041666666666666664,
    -0.0013888888888887398,
    2.4801587298764778e-5,
    -2.7557317271258515e-7,
    2.0876146170183976e-9,
    -1.1382625349447592e-11,
];

/// `(sin r - r) / r³` for `|r| ≤ π/2`, to the precision of `f32`.
const WIDE_SIN_TAIL: [f64; 5] =
    [-0.1666666666388068, 0.008333332768663713, -0.0001984108653964382, 2.7536461911650733e-06, -2.408015221587895e-08];

/// π/2 to 72 bits, as three of `f32`. With FMA, their products with `k` need not be exact.
const SHORT_HALF_PI: [f64; 3] = [1.5707963705062866, -4.371138828673793e-08, -1.7151245100058819e-15];
const SHORT_LARGEST: f64 = 4e5;

/// `x - k π/2` in `f32`, which needs FMA.
#[inline(always)]
fn short_reduced<T: Real>(fma: Fma, x: T, k: T) -> T {
    let less = |x, part: usize| fma.mul_add(k, T::of(-SHORT_HALF_PI[part]), x);
    nan_unless(x.abs() < T::of(SHORT_LARGEST), less(less(less(x, 0), 1), 2))
}

struct Reduced {
    /// Of `r`.
    sin: f64,
    cos: f64,
    /// In the low bits.
    k: u64,
    /// Whether `r` is accurate.
    is_sure: bool,
}

#[inline(always)]
fn reduced(fma: Fma, x: f64) -> Reduced {
    let rounded = fma.mul_add(x, FRAC_2_PI, f64::ROUNDER);
    let k = rounded - f64::ROUNDER;
    let first = fma.mul_add(k, -HALF_PI[0], x);
    let second = k * HALF_PI[1];
    let high = first - second;
    let rest = fma.mul_add(k, -HALF_PI[2], (first - high) - second);
    let r = high + rest;
    let low = (high - r) + rest;
    let square = r * r;

    let leading = fma.mul_add(square, -0.5, 1.0);
    let sin = r + fma.mul_add(r * square, polynomial(fma, square, &SIN_TAIL), low * leading);
    let rounding = fma.mul_add(r, -0.5 * r, 1.0 - leading);
    let correction = fma.mul_add(-r, low, rounding);
    let cos = leading + fma.mul_add(square * square, polynomial(fma, square, &COS_TAIL), correction);

    // Very near a multiple of π/2, so much cancels that 119 bits are too few.
    let is_sure = (x.abs() < LARGEST) & (r.abs() >= k.abs() * 1e-18);
    Reduced { sin, cos, k: rounded.to_bits(), is_sure }
}

/// The sine of `x` plus no quarter turn or one.
#[inline(always)]
fn sine<T: Real + Element>(fma: Fma, x: T, quarter_turns: u64) -> T {
    if T::IS_DOUBLE || !fma.0 {
        let Reduced { sin, cos, k, is_sure } = reduced(fma, x.cast());
        let quadrant = k.wrapping_add(quarter_turns);
        let in_half_turn = if quadrant & 1 == 0 { sin } else { cos };
        // The second half turn is the first one negated.
        let sign_bit = (quadrant & 2) << 62;
        let result = f64::from_bits(in_half_turn.to_bits() ^ sign_bit);
        return T::of(nan_unless(is_sure, result));
    }
    // For fewer digits, one polynomial covers a half turn.
    let quarter_turns = T::of(quarter_turns as f64);
    let rounded = fma.mul_add(x, T::of(FRAC_1_PI), T::of(0.5) * quarter_turns) + T::ROUNDER;
    let r = short_reduced(fma, x, fma.mul_add(rounded - T::ROUNDER, T::of(2.0), -quarter_turns));
    let sin = fma.mul_add(r * (r * r), polynomial(fma, r * r, &WIDE_SIN_TAIL), r);
    // Rounding must not take it past 1. An odd number of half turns negates it.
    (if sin.abs() > T::one() { T::one().copysign(sin) } else { sin }).negated_if_odd(rounded)
}

#[inline(always)]
pub fn sin<T: Real + Element>(fma: Fma, x: T) -> T {
    if x == T::zero() { x } else { sine(fma, x, 0) }
}

#[inline(always)]
pub fn cos<T: Real + Element>(fma: Fma, x: T) -> T {
    sine(fma, x, 1)
}

#[inline(always)]
pub fn tan<T: Real + Element>(fma: Fma, x: T) -> T {
    let (sin, cos, k) = if T::IS_DOUBLE || !fma.0 {
        let Reduced { sin, cos, k, is_sure } = reduced(fma, x.cast());
        (T::of(nan_unless(is_sure, sin)), T::of(cos), k)
    } else {
        let rounded = fma.mul_add(x, T::of(FRAC_2_PI), T::ROUNDER);
        let r = short_reduced(fma, x, rounded - T::ROUNDER);
        // The two halves of a Padé approximant, whose ratio is that of the sine and the cosine.
        let square = r * r;
        let sin = fma.mul_add(r * square, fma.mul_add(square, T::of(1.0 / 945.0), T::of(-1.0 / 9.0)), r);
        let cos = fma.mul_add(square, fma.mul_add(square, T::of(1.0 / 63.0), T::of(-4.0 / 9.0)), T::one());
        (sin, cos, rounded.low_bits())
    };
    let is_even = k & 1 == 0;
    let above = if is_even { sin } else { -cos };
    let below = if is_even { cos } else { sin };
    if x == T::zero() { x } else { above / below }
}
