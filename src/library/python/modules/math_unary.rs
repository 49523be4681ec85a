//! The functions of `math` from one float to another.

use std::f64::consts::PI;

use crate::library::prelude::*;

/// What an infinite result from finite arguments means.
#[derive(Clone, Copy)]
pub enum Infinity {
    Pole,
    Overflow,
    Allowed,
}

/// Turns a NaN or an infinity that was not in the arguments into an error.
#[inline]
pub fn checked(result: f64, arguments: &[f64], infinity: Infinity) -> Result<f64> {
    if result.is_finite() {
        return Ok(result);
    }
    let is_new_nan = result.is_nan() && !arguments.iter().any(|x| x.is_nan());
    ensure!(!is_new_nan, Value, "math domain error");
    match infinity {
        _ if !arguments.iter().all(|x| x.is_finite()) => Ok(result),
        Infinity::Pole => bail!(Value, "math domain error"),
        Infinity::Overflow => bail!(Overflow, "math range error"),
        Infinity::Allowed => Ok(result),
    }
}

/// Whether the gamma function has a pole here.
fn is_pole(x: f64) -> bool {
    x <= 0.0 && x.fract() == 0.0
}

fn spacing(x: f64) -> f64 {
    match x.abs() {
        f64::INFINITY => f64::INFINITY,
        f64::MAX => f64::MAX - f64::MAX.next_down(),
        x => x.next_up() - x,
    }
}

macro_rules! functions {
    ($($(#[doc = $doc:literal])+ $signature:literal $name:ident, $infinity:ident: $function:expr;)+) => {
        /// Each signature, and the function that gives the result wherever that is finite.
        #[cfg(feature = "jit")]
        pub static PLAIN: &[(&str, crate::library::plain::OfOne)] = &[$(($signature, $function)),+];

        builtins! {$(
            $(#[doc = $doc])+
            #[signature($signature)]
            #[effects(Looks, GivesFloat)]
            fn $name(_vm: &Vm, x: f64) -> Result<f64> {
                let function: fn(f64) -> f64 = $function;
                checked(function(x), &[x], Infinity::$infinity)
            }
        )+}
    };
}

functions! {
    /// The square root.
    ///
    /// >>> import math; math.sqrt(9)
    /// 3.0
    "math.sqrt(x, /)" sqrt, Pole: f64::sqrt;
    /// The cube root.
    "math.cbrt(x, /)" cbrt, Pole: f64::cbrt;
    /// `e` to the power `x`.
    "math.exp(x, /)" exp, Overflow: f64::exp;
    /// 2 to the power `x`.
    "math.exp2(x, /)" exp2, Overflow: f64::exp2;
    /// `exp(x) - 1`, accurate near 0.
    "math.expm1(x, /)" expm1, Overflow: f64::exp_m1;
    /// `log(1 + x)`, accurate near 0.
    "math.log1p(x, /)" log1p, Pole: f64::ln_1p;
    /// The sine of an angle in radians.
    "math.sin(x, /)" sin, Pole: f64::sin;
    /// The cosine of an angle in radians.
    "math.cos(x, /)" cos, Pole: f64::cos;
    /// The tangent of an angle in radians.
    "math.tan(x, /)" tan, Pole: f64::tan;
    /// The angle whose sine is `x`.
    "math.asin(x, /)" asin, Pole: f64::asin;
    /// The angle whose cosine is `x`.
    "math.acos(x, /)" acos, Pole: f64::acos;
    /// The angle whose tangent is `x`.
    "math.atan(x, /)" atan, Pole: f64::atan;
    /// The hyperbolic sine.
    "math.sinh(x, /)" sinh, Overflow: f64::sinh;
    /// The hyperbolic cosine.
    "math.cosh(x, /)" cosh, Overflow: f64::cosh;
    /// The hyperbolic tangent.
    "math.tanh(x, /)" tanh, Pole: f64::tanh;
    /// The inverse of `sinh`.
    "math.asinh(x, /)" asinh, Pole: libm::asinh;
    /// The inverse of `cosh`.
    "math.acosh(x, /)" acosh, Pole: libm::acosh;
    /// The inverse of `tanh`.
    "math.atanh(x, /)" atanh, Pole: libm::atanh;
    /// The error function.
    "math.erf(x, /)" erf, Pole: libm::erf;
    /// `1 - erf(x)`, accurate for large `x`.
    "math.erfc(x, /)" erfc, Pole: libm::erfc;
    /// The gamma function, which is `(x - 1)!` for a positive integer.
    "math.gamma(x, /)" gamma, Overflow: |x| if is_pole(x) { f64::NAN } else { libm::tgamma(x) };
    /// The logarithm of `abs(gamma(x))`.
    "math.lgamma(x, /)" lgamma, Overflow: |x| if is_pole(x) { f64::NAN } else { libm::lgamma(x) };
    /// The distance from zero, as a float.
    "math.fabs(x, /)" fabs, Pole: f64::abs;
    /// An angle in radians, in degrees.
    "math.degrees(x, /)" degrees, Allowed: |x| x * (180.0 / PI);
    /// An angle in degrees, in radians.
    "math.radians(x, /)" radians, Allowed: |x| x * (PI / 180.0);
    /// The gap between `abs(x)` and the next float.
    "math.ulp(x, /)" ulp, Allowed: spacing;
}
