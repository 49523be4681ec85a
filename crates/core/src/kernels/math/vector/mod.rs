//! Transcendental functions as branch-free arithmetic, which the compiler turns into vector code.
//!
//! Each returns NaN for an argument that it cannot do well: one that is special, subnormal or huge.
//! Its kernel then asks the standard library for that element alone. The error is at most 4 ULP,
//! which the tests check on every instruction set. Coefficients are Chebyshev fits on the reduced range.

mod division;
mod exp;
mod inverse;
mod log;
mod pow;
mod trig;

pub use division::{divmod, integer_divmod, narrow_divmod};
pub use exp::{cosh, exp, exp2, expm1, sinh, tanh};
pub use inverse::{acos, acosh, asin, asinh, atan2, atanh};
pub use log::{log, log_add_exp, log1p, log2, log10};
pub use pow::{cbrt, cube, fourth_power, pow};
pub use trig::{cos, sin, tan};

use num_traits::Float;

use crate::kernels::simd::Fma;

/// A float whose bits the functions can take apart.
pub trait Real: Float + Into<f64> + 'static {
    const IS_DOUBLE: bool;
    /// Adding this rounds a small number to an integer, which ends up in the low bits.
    const ROUNDER: Self;
    /// ln 2, as a part short enough to be multiplied by any exponent exactly, and the rest.
    const LN_2: [Self; 2];
    /// `(exp(r) - 1 - r) / r²` for `|r| ≤ ln 2 / 2`.
    const EXP_TAIL: &[Self];
    /// `(2 atanh(s) / s - 2) / s²` in powers of `s²`, for `|s| ≤ 3 - 2√2`.
    const LOG_TAIL: &[Self];

    fn of(x: f64) -> Self;

    /// 2 to the power of the integer `rounded - ROUNDER`, which must be a normal exponent.
    fn two_to(rounded: Self) -> Self;

    /// `m` in `[√½, √2)` and `k` with `self = m · 2^k`, for a positive normal number.
    fn split(self) -> (Self, Self);

    /// The bits, of which the lowest are those of the integer `self - ROUNDER`.
    fn low_bits(self) -> u64;

    /// It is negated if the integer `rounded - ROUNDER` is odd.
    fn negated_if_odd(self, rounded: Self) -> Self;
}

macro_rules! real {
    ($float:ident, $bits:ident, $ln_2:expr, $exp_tail:expr, $log_tail:expr) => {
        impl Real for $float {
            const IS_DOUBLE: bool = $bits::BITS == 64;
            // One and a half times the power of two from which floats are a whole unit apart.
            const ROUNDER: Self = ((3 as $bits) << ($float::MANTISSA_DIGITS - 2)) as $float;
            const LN_2: [Self; 2] = $ln_2;
            const EXP_TAIL: &[Self] = &$exp_tail;
            const LOG_TAIL: &[Self] = &$log_tail;

            #[inline(always)]
            fn of(x: f64) -> Self {
                x as Self
            }

            #[inline(always)]
            fn two_to(rounded: Self) -> Self {
                // The shift drops `ROUNDER` and leaves the integer in the exponent. The bits of 1 add the bias.
                let exponent = rounded.to_bits() << ($float::MANTISSA_DIGITS - 1);
                Self::from_bits(exponent.wrapping_add(Self::to_bits(1.0)))
            }

            #[inline(always)]
            fn low_bits(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn negated_if_odd(self, rounded: Self) -> Self {
                Self::from_bits(self.to_bits() ^ (rounded.to_bits() << ($bits::BITS - 1)))
            }

            #[inline(always)]
            fn split(self) -> (Self, Self) {
                const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
                let lowest = std::$float::consts::FRAC_1_SQRT_2.to_bits();
                // Moving √½ up to 1 makes the exponent change at √2 and not at 2.
                let shifted = self.to_bits().wrapping_add(Self::to_bits(1.0) - lowest);
                let fraction = shifted & ((1 << FRACTION_BITS) - 1);
                // In the low bits of `ROUNDER`, the exponent becomes a float with no conversion.
                let biased = Self::from_bits(Self::ROUNDER.to_bits() | shifted >> FRACTION_BITS);
                let bias = ($float::MAX_EXP - 1) as Self;
                (Self::from_bits(fraction + lowest), biased - (Self::ROUNDER + bias))
            }
        }
    };
}

real!(
    f32,
    u32,
    [0.69314575, 1.4286068e-6],
    [0.5, 0.16666578, 0.041666556, 0.008363174, 0.0013926177],
    [0.66666687, 0.39988777, 0.29580045]
);
real!(
    f64,
    u64,
    [0.6931471805592082, 7.371002565167799e-13],
    [
        0.5,
        0.1666666666666667,
        0.04166666666666667,
        0.00833333333332614,
        0.0013888888888883752,
        0.00019841269874804214,
        2.4801587325536023e-5,
        2.7557255421023506e-6,
        2.7557273657975953e-7,
        2.5105208339987698e-8,
        2.0914680780540263e-9
    ],
    [
        0.666666666666667,
        0.3999999999989945,
        0.28571428626001427,
        0.22222211130560726,
        0.18182889433757515,
        0.15331711346672997,
        0.14616576421644387
    ]
);

/// Horner's rule on the even and the odd coefficients apart, which halves the chain of dependencies.
#[inline(always)]
fn polynomial<T: Real>(fma: Fma, x: T, coefficients: &[impl Copy + Into<f64>]) -> T {
    let coefficient = |at: usize| T::of(coefficients[at].into());
    let square = x * x;
    let mut at = coefficients.len() - 2;
    let mut halves = [coefficient(at + 1), coefficient(at)];
    while at > 0 {
        at -= 1;
        halves = [halves[1], fma.mul_add(halves[0], square, coefficient(at))];
    }
    fma.mul_add(halves[0], x, halves[1])
}

#[inline(always)]
fn nan_unless<T: Real>(is_sure: bool, result: T) -> T {
    if is_sure { result } else { T::nan() }
}

#[cfg(test)]
mod tests;
