//! `abs`, `divmod`, `pow` and `round`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, One, Signed, Zero};

use crate::library::prelude::*;
use crate::ops::arithmetic::{big_to_f64, is_number};
use crate::syntax::operator::{BinaryOp, UnaryOp};

/// Rounding a float to more decimals than this changes nothing.
const MOST_DECIMALS: isize = 323;

/// The nearest multiple of `10**places`. With `is_above`, the true value is a little further from 0.
fn round_to_tens(number: &BigInt, places: usize, is_above: bool) -> BigInt {
    // A decimal digit is more than three bits, so the unit would be over twice the number.
    if places as u64 > number.bits() / 3 + 1 {
        return BigInt::ZERO;
    }
    let unit = BigInt::from(10).pow(places as u32);
    let (quotient, remainder) = number.abs().div_rem(&unit);
    let twice: BigInt = remainder * 2;
    let goes_up = twice > unit || (twice == unit && (is_above || quotient.is_odd()));
    (quotient + u8::from(goes_up)) * unit * number.signum()
}

/// Rounds the float's exact decimal value, so that there is no error from scaling.
fn round_float(x: f64, digits: isize) -> Result<f64> {
    if !x.is_finite() || digits > MOST_DECIMALS {
        return Ok(x);
    }
    if digits >= 0 {
        if let Some((count, unit)) = crate::formats::float::scaled(x, digits as usize) {
            return Ok((count as f64 / unit as f64).copysign(x));
        }
        let decimal = format!("{x:.*}", digits as usize);
        return Ok(decimal.parse().unwrap_or(x));
    }
    let whole = BigInt::from_f64(x.trunc()).unwrap_or_default();
    let rounded = round_to_tens(&whole, digits.unsigned_abs(), x.fract() != 0.0);
    Ok(big_to_f64(&rounded)?.copysign(x))
}

/// Euclid's algorithm, extended. Unlike the library's, it can be interrupted.
fn modular_inverse(vm: &Vm, number: BigInt, modulus: &BigInt) -> Result<BigInt> {
    // Each remainder is its factor times `number`, by the modulus.
    let mut remainder = number;
    let mut factor = BigInt::one();
    let mut next_remainder = modulus.clone();
    let mut next_factor = BigInt::ZERO;
    while !next_remainder.is_zero() {
        vm.budget.step()?;
        let (quotient, later_remainder) = remainder.div_mod_floor(&next_remainder);
        let later_factor = factor - quotient * &next_factor;
        remainder = std::mem::replace(&mut next_remainder, later_remainder);
        factor = std::mem::replace(&mut next_factor, later_factor);
    }
    ensure!(remainder.is_one(), Value, "the base has no inverse for this modulus");
    Ok(factor)
}

fn modular_power(vm: &Vm, base: &BigInt, exponent: &BigInt, modulus: &BigInt) -> Result<BigInt> {
    /// Up to this size, the library's uninterruptible routine is over in a moment.
    const QUICK_BITS: u64 = 4096;
    ensure!(!modulus.is_zero(), Value, "the modulus of pow() cannot be 0");
    let base = if exponent.is_negative() { modular_inverse(vm, base.clone(), &modulus.abs())? } else { base.clone() };
    let base = base.mod_floor(modulus);
    let exponent = exponent.abs();
    if exponent.bits().max(modulus.bits()) <= QUICK_BITS {
        return Ok(base.modpow(&exponent, modulus));
    }
    // Square and multiply, from the exponent's highest bit.
    let mut power = BigInt::one().mod_floor(modulus);
    for bit in (0..exponent.bits()).rev() {
        vm.budget.poll()?;
        power = &power * &power;
        if exponent.bit(bit) {
            power *= &base;
        }
        power = power.mod_floor(modulus);
    }
    Ok(power)
}

builtins!(
    /// The distance from zero.
    ///
    /// >>> abs(-3), abs(3 + 4j)
    /// (3, 5.0)
    #[signature("abs(x, /)")]
    fn abs(vm: &Vm, x: &Value) -> Result<Value> {
        match x {
            Value::NpFloat(x) => Ok(Value::np_float(x.get().abs())),
            Value::NpInt(x) => Ok(Value::NpInt(x.wrapping_abs())),
            _ => ops::unary(vm, UnaryOp::Absolute, x),
        }
    }

    /// The pair `(x // y, x % y)`.
    ///
    /// >>> divmod(-7, 2)
    /// (-4, 1)
    #[signature("divmod(x, y, /)")]
    fn divmod(vm: &Vm, x: &Value, y: &Value) -> Result<Value> {
        if is_number(x) && is_number(y) {
            return vm.tuple([ops::binary(vm, BinaryOp::FloorDivide, x, y)?, ops::binary(vm, BinaryOp::Modulo, x, y)?]);
        }
        match ops::reflected_pair(vm, Special::DivMod, Special::RDivMod, x, y)? {
            Some(pair) => Ok(pair),
            None => bail!(Type, "unsupported operand types for divmod(): '{}' and '{}'", x.type_name(), y.type_name()),
        }
    }

    /// `base ** exp`, or for integers its remainder by `mod`, found without the full power.
    ///
    /// >>> pow(3, -1, 7)
    /// 5
    #[signature("pow(base, exp, mod=None)")]
    fn pow(vm: &Vm, base: &Value, exp: &Value, r#mod: Option<&Value>) -> Result<Value> {
        let Some(modulus) = r#mod else { return ops::binary(vm, BinaryOp::Power, base, exp) };
        if let [Some(base), Some(exponent), Some(modulus)] = [base, exp, modulus].map(Value::as_bigint) {
            return vm.int(modular_power(vm, &base, &exponent, &modulus)?);
        }
        ensure!(matches!(base, Value::Instance(_)), Type, "pow() takes a modulus only with Python integers");
        let power = vm.call_special(base, Special::Pow, &[exp.clone(), modulus.clone()])?;
        Ok(power.ok_or_else(|| fault!(Type, "a '{}' object has no __pow__", base.type_name()))?)
    }

    /// The nearest integer, or the nearest number with `ndigits` decimals. A tie goes to the even one.
    ///
    /// >>> round(2.5), round(1234.567, 1), round(1250, -2)
    /// (2, 1234.6, 1200)
    #[signature("round(number, ndigits=None)")]
    fn round(vm: &Vm, number: &Value, ndigits: Option<&Value>) -> Result<Value> {
        let clamped = |digits| match ops::try_index(vm, digits)? {
            Some(digits) => Ok(digits),
            None => expected("an integer", digits),
        };
        match (number, number.as_bigint(), ndigits) {
            (Value::Float(x) | Value::NpFloat(x), _, None) => ops::truncate(vm, x.get().round_ties_even()),
            (Value::Float(x), _, Some(digits)) => round_float(x.get(), clamped(digits)?).map(Value::float),
            (_, Some(integer), _) => {
                let digits = ndigits.map_or(Ok(0), clamped)?;
                let places = digits.min(0).unsigned_abs();
                vm.int(round_to_tens(&integer, places, false))
            }
            _ => match vm.call_special(number, Special::Round, ndigits.cloned().as_slice())? {
                Some(rounded) => Ok(rounded),
                None => bail!(Type, "a '{}' object cannot be rounded", number.type_name()),
            },
        }
    }
);
