//! The constants of `math`, and its functions on floats that do not map one float to another.

use std::f64::consts;

use num_traits::{Signed, ToPrimitive};

use super::math_unary::{Infinity, checked};
use crate::library::prelude::*;
use crate::library::python::aggregate::fold;
use crate::ops::compensated::{length, two_sum};
use crate::syntax::operator::BinaryOp;

/// Also takes an integer that is too large for a float.
fn logarithm(vm: &Vm, x: &Value, log: fn(f64) -> f64) -> Result<f64> {
    if let Value::BigInt(big) = x
        && big.to_f64().is_none_or(f64::is_infinite)
    {
        ensure!(big.is_positive(), Value, "math domain error");
        // The number is this fraction, from its top 64 bits, times 2 to the power of its length.
        let fraction = (big.magnitude() >> (big.bits() - 64)).to_f64().unwrap_or_default() / 2f64.powi(64);
        return Ok(log(fraction) + log(2.0) * big.bits() as f64);
    }
    let x = ops::to_f64(vm, x)?;
    checked(log(x), &[x], Infinity::Pole)
}

#[inline]
fn to_whole(vm: &Vm, x: &Value, method: Special, round: fn(f64) -> f64) -> Result<Value> {
    match x {
        Value::Int(_) | Value::BigInt(_) => Ok(x.copy()),
        Value::Instance(_) if let Some(whole) = vm.call_special(x, method, &[])? => Ok(whole),
        _ => ops::truncate(vm, round(ops::to_f64(vm, x)?)),
    }
}

fn floats(vm: &Vm, values: &[Value]) -> Result<Vec<f64>> {
    values.iter().map(|value| ops::to_f64(vm, value)).collect()
}

/// As [`math_unary::PLAIN`](super::math_unary::PLAIN), for the functions here that can take one float.
#[cfg(feature = "jit")]
pub static OF_ONE: &[(&str, crate::library::plain::OfOne)] =
    &[("math.log", f64::ln), ("math.log2", f64::log2), ("math.log10", f64::log10)];

/// The same for two.
#[cfg(feature = "jit")]
pub static OF_TWO: &[(&str, crate::library::plain::OfTwo)] = &[
    ("math.pow", f64::powf),
    ("math.atan2", f64::atan2),
    ("math.copysign", f64::copysign),
    ("math.fmod", |x, y| x % y),
    ("math.hypot", |x, y| length(&[x, y])),
];

/// Rounds the sum of `partials`, which do not overlap and ascend in size.
fn round_partials(mut partials: Vec<f64>) -> f64 {
    let mut total = partials.pop().unwrap_or(0.0);
    let mut error = 0.0;
    while error == 0.0
        && let Some(next) = partials.pop()
    {
        (total, error) = two_sum(total, next);
    }
    // What looked like a tie is not one if more follows on the same side.
    let breaks_tie = partials.last().is_some_and(|next| next.signum() == error.signum());
    let neighbour = total + 2.0 * error;
    let was_tie = neighbour - total == 2.0 * error;
    if breaks_tie && was_tie { neighbour } else { total }
}

builtins!(
    /// A circle's circumference over its diameter.
    #[signature("math.pi")]
    #[also("cmath.pi")]
    fn pi(_vm: &Vm) -> Result<f64> {
        Ok(consts::PI)
    }

    /// A full turn in radians.
    #[signature("math.tau")]
    #[also("cmath.tau")]
    fn tau(_vm: &Vm) -> Result<f64> {
        Ok(consts::TAU)
    }

    /// The base of natural logarithms.
    #[signature("math.e")]
    #[also("cmath.e")]
    fn e(_vm: &Vm) -> Result<f64> {
        Ok(consts::E)
    }

    /// Positive infinity.
    #[signature("math.inf")]
    #[also("cmath.inf")]
    fn inf(_vm: &Vm) -> Result<f64> {
        Ok(f64::INFINITY)
    }

    /// The float that is not a number.
    #[signature("math.nan")]
    #[also("cmath.nan")]
    fn nan(_vm: &Vm) -> Result<f64> {
        Ok(f64::NAN)
    }

    /// The logarithm to `base`, or the natural one.
    ///
    /// >>> import math; math.log(8, 2)
    /// 3.0
    #[signature("math.log(x, base=..., /)")]
    #[effects(Looks, GivesFloat)]
    fn log(vm: &Vm, x: &Value, base: Given<&Value>) -> Result<f64> {
        let natural = logarithm(vm, x, f64::ln)?;
        let divisor = base.0.map_or(Ok(1.0), |base| logarithm(vm, base, f64::ln))?;
        ensure!(divisor != 0.0, ZeroDivision, "float division by zero");
        Ok(natural / divisor)
    }

    /// The logarithm to base 2.
    #[signature("math.log2(x, /)")]
    #[effects(Looks, GivesFloat)]
    fn log2(vm: &Vm, x: &Value) -> Result<f64> {
        logarithm(vm, x, f64::log2)
    }

    /// The logarithm to base 10.
    #[signature("math.log10(x, /)")]
    #[effects(Looks, GivesFloat)]
    fn log10(vm: &Vm, x: &Value) -> Result<f64> {
        logarithm(vm, x, f64::log10)
    }

    /// The greatest integer that is not above `x`.
    ///
    /// >>> import math; math.floor(-0.5)
    /// -1
    #[signature("math.floor(x, /)")]
    #[effects(Looks, GivesInt)]
    fn floor(vm: &Vm, x: &Value) -> Result<Value> {
        to_whole(vm, x, Special::Floor, f64::floor)
    }

    /// The least integer that is not below `x`.
    #[signature("math.ceil(x, /)")]
    #[effects(Looks, GivesInt)]
    fn ceil(vm: &Vm, x: &Value) -> Result<Value> {
        to_whole(vm, x, Special::Ceil, f64::ceil)
    }

    /// The integer part.
    #[signature("math.trunc(x, /)")]
    #[effects(Looks, GivesInt)]
    fn trunc(vm: &Vm, x: &Value) -> Result<Value> {
        to_whole(vm, x, Special::Trunc, f64::trunc)
    }

    /// `x` to the power `y`, as a float.
    #[signature("math.pow(x, y, /)")]
    #[effects(Looks, GivesFloat)]
    fn pow(_vm: &Vm, x: f64, y: f64) -> Result<f64> {
        checked(x.powf(y), &[x, y], if x == 0.0 { Infinity::Pole } else { Infinity::Overflow })
    }

    /// The angle of the point `(x, y)`, from `-pi` to `pi`.
    #[signature("math.atan2(y, x, /)")]
    #[effects(Looks, GivesFloat)]
    fn atan2(_vm: &Vm, y: f64, x: f64) -> Result<f64> {
        Ok(y.atan2(x))
    }

    /// The size of `x` with the sign of `y`.
    #[signature("math.copysign(x, y, /)")]
    #[effects(Looks, GivesFloat)]
    fn copysign(_vm: &Vm, x: f64, y: f64) -> Result<f64> {
        Ok(x.copysign(y))
    }

    /// The remainder of `x / y`, with the sign of `x`.
    #[signature("math.fmod(x, y, /)")]
    #[effects(Looks, GivesFloat)]
    fn fmod(_vm: &Vm, x: f64, y: f64) -> Result<f64> {
        checked(x % y, &[x, y], Infinity::Pole)
    }

    /// How far `x` is from the nearest multiple of `y`.
    #[signature("math.remainder(x, y, /)")]
    #[effects(Looks, GivesFloat)]
    fn remainder(_vm: &Vm, x: f64, y: f64) -> Result<f64> {
        checked(libm::remainder(x, y), &[x, y], Infinity::Pole)
    }

    /// The float next to `x` in the direction of `y`.
    #[signature("math.nextafter(x, y, /)")]
    #[effects(Looks, GivesFloat)]
    fn nextafter(_vm: &Vm, x: f64, y: f64) -> Result<f64> {
        Ok(libm::nextafter(x, y))
    }

    /// The fraction and the integer part, both with the sign of `x`.
    #[signature("math.modf(x, /)")]
    #[effects(Looks)]
    fn modf(_vm: &Vm, x: f64) -> Result<(f64, f64)> {
        Ok(if x.is_nan() { (x, x) } else { libm::modf(x) })
    }

    /// The pair `(m, e)` for which `x` is `m * 2**e`, with `abs(m)` from 0.5 to below 1.
    #[signature("math.frexp(x, /)")]
    #[effects(Looks)]
    fn frexp(_vm: &Vm, x: f64) -> Result<(f64, i64)> {
        let (mantissa, exponent) = libm::frexp(x);
        Ok((mantissa, exponent.into()))
    }

    /// `x * 2**i`.
    #[signature("math.ldexp(x, i, /)")]
    #[effects(Looks, GivesFloat)]
    fn ldexp(vm: &Vm, x: f64, i: &Value) -> Result<f64> {
        let Some(exponent) = ops::try_index(vm, i)? else { return expected("an integer", i) };
        // Any float overflows or vanishes long before these bounds.
        let exponent = exponent.clamp(i16::MIN.into(), i16::MAX.into()) as i32;
        checked(libm::scalbn(x, exponent), &[x], Infinity::Overflow)
    }

    /// Whether `x` is NaN.
    #[signature("math.isnan(x, /)")]
    #[effects(Looks)]
    fn isnan(_vm: &Vm, x: f64) -> Result<bool> {
        Ok(x.is_nan())
    }

    /// Whether `x` is an infinity of either sign.
    #[signature("math.isinf(x, /)")]
    #[effects(Looks)]
    fn isinf(_vm: &Vm, x: f64) -> Result<bool> {
        Ok(x.is_infinite())
    }

    /// Whether `x` is neither infinite nor NaN.
    #[signature("math.isfinite(x, /)")]
    #[effects(Looks)]
    fn isfinite(_vm: &Vm, x: f64) -> Result<bool> {
        Ok(x.is_finite())
    }

    /// Whether two numbers differ by at most `abs_tol`, or by at most `rel_tol` times the larger.
    ///
    /// >>> import math; math.isclose(0.1 + 0.2, 0.3)
    /// True
    #[signature("math.isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)")]
    #[effects(Looks)]
    fn isclose(vm: &Vm, a: f64, b: f64, rel_tol: f64, abs_tol: f64) -> Result<bool> {
        super::cmath::isclose(vm, a.into(), b.into(), rel_tol, abs_tol)
    }

    /// The distance of a point from the origin.
    ///
    /// >>> import math; math.hypot(3, 4)
    /// 5.0
    #[signature("math.hypot(*coordinates)")]
    #[effects(Looks, GivesFloat)]
    fn hypot(vm: &Vm, coordinates: Rest) -> Result<f64> {
        Ok(length(&floats(vm, coordinates.0)?))
    }

    /// The distance between two points.
    #[signature("math.dist(p, q, /)")]
    #[effects(Looks, GivesFloat)]
    fn dist(vm: &Vm, p: &Value, q: &Value) -> Result<f64> {
        let mut p = floats(vm, &vm.collect(p)?)?;
        let q = floats(vm, &vm.collect(q)?)?;
        ensure!(p.len() == q.len(), Value, "both points must have the same number of dimensions");
        for (p, q) in p.iter_mut().zip(q) {
            *p -= q;
        }
        Ok(length(&p))
    }

    /// The exact sum of the floats, rounded once.
    ///
    /// >>> import math; math.fsum([0.1] * 10)
    /// 1.0
    #[signature("math.fsum(iterable, /)")]
    #[effects(Looks, GivesFloat)]
    fn fsum(vm: &Vm, iterable: &Value) -> Result<f64> {
        // Shewchuk's method: the partial sums add up to the exact total.
        let mut partials = Vec::<f64>::new();
        let mut infinities = 0.0;
        let mut has_nan = false;
        vm.for_each(iterable, |item| {
            let mut x = ops::to_f64(vm, &item)?;
            if x.is_finite() {
                partials.retain_mut(|partial| {
                    (x, *partial) = two_sum(x, *partial);
                    *partial != 0.0
                });
                ensure!(x.is_finite(), Overflow, "intermediate overflow in fsum");
                if x != 0.0 {
                    partials.push(x);
                }
            } else {
                partials.clear();
                has_nan |= x.is_nan();
                infinities += if x.is_nan() { 0.0 } else { x };
            }
            Ok(())
        })?;
        ensure!(!f64::is_nan(infinities), Value, "-inf + inf in fsum");
        Ok(if has_nan {
            f64::NAN
        } else if infinities != 0.0 {
            infinities
        } else {
            round_partials(partials)
        })
    }

    /// `start` times each item, from the left.
    #[signature("math.prod(iterable, /, *, start=1)")]
    #[effects(Looks)]
    fn prod(vm: &Vm, iterable: &Value, start: &Value) -> Result<Value> {
        fold(vm, BinaryOp::Multiply, iterable, start)
    }
);
