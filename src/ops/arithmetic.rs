//! Python's `bool`, `int`, `float` and `complex` under the operators.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_complex::Complex64;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use crate::budget::{bail, ensure, fault};
use crate::kernels::math::float_divmod;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::{BinaryOp, Comparison, UnaryOp};

/// The result for two 64-bit numbers, Python's or NumPy's, where it is a 64-bit number too.
#[inline(always)]
pub fn quick_binary(op: BinaryOp, a: &Value, b: &Value) -> Option<Value> {
    let is_numpy = matches!(a, Value::NpInt(_) | Value::NpFloat(_)) | matches!(b, Value::NpInt(_) | Value::NpFloat(_));
    let float = |x| if is_numpy { Value::np_float(x) } else { Value::float(x) };
    match (quick_integer(a), quick_integer(b)) {
        (Some(a), Some(b)) if op == BinaryOp::Divide => quick_float(op, exactly(a)?, exactly(b)?).map(float),
        (Some(a), Some(b)) => quick_int(op, a, b).map(|x| if is_numpy { Value::NpInt(x) } else { Value::Int(x) }),
        _ => {
            let (a, b) = (quick_real(a)?, quick_real(b)?);
            quick_float(op, a, b).filter(|&result| !is_numpy || springs_no_trap(op, a, b, result)).map(float)
        }
    }
}

/// Whether a result of NumPy's is surely no floating-point error, whatever `errstate` says.
#[inline(always)]
fn springs_no_trap(op: BinaryOp, a: f64, b: f64, result: f64) -> bool {
    result.is_normal() || (result == 0.0 && (a == 0.0 || b == 0.0 || matches!(op, BinaryOp::Add | BinaryOp::Subtract)))
}

#[inline(always)]
fn quick_integer(value: &Value) -> Option<i64> {
    if let Value::Int(x) | Value::NpInt(x) = value { Some(*x) } else { None }
}

/// A 64-bit number, Python's or NumPy's, as a float.
#[inline(always)]
pub(super) fn quick_real(value: &Value) -> Option<f64> {
    if let Value::Float(x) | Value::NpFloat(x) = value { Some(x.get()) } else { quick_integer(value).map(|x| x as f64) }
}

/// The integer as a float, if it is small enough that none is rounded.
#[inline(always)]
fn exactly(x: i64) -> Option<f64> {
    (x.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS).then_some(x as f64)
}

#[inline(always)]
fn quick_int(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    let is_power_of_two = || b > 0 && b & (b - 1) == 0;
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::FloorDivide if is_power_of_two() => Some(a >> b.trailing_zeros()),
        BinaryOp::Modulo if is_power_of_two() => Some(a & (b - 1)),
        // For a positive divisor, Euclid's division is Python's.
        BinaryOp::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
        BinaryOp::Modulo => (b > 0).then(|| a.rem_euclid(b)),
        BinaryOp::Power => a.checked_pow(u32::try_from(b).ok()?),
        BinaryOp::ShiftLeft => (0..63).contains(&b).then(|| a.checked_mul(1 << b))?,
        BinaryOp::ShiftRight => (b >= 0).then(|| a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Divide | BinaryOp::MatMul => None,
    }
}

#[inline(always)]
fn quick_float(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Subtract => Some(a - b),
        BinaryOp::Multiply => Some(a * b),
        BinaryOp::Divide => (b != 0.0).then(|| a / b),
        BinaryOp::Power if b == 2.0 => Some(a * a).filter(|square| square.is_finite()),
        _ => None,
    }
}

/// A comparison of two 64-bit numbers, where no conversion can change it.
#[inline(always)]
pub fn quick_compare(op: Comparison, a: &Value, b: &Value) -> Option<bool> {
    match (quick_integer(a), quick_integer(b)) {
        (Some(a), Some(b)) => Some(op.holds(a, b)),
        (Some(a), None) => Some(op.holds(exactly(a)?, quick_real(b)?)),
        (None, Some(b)) => Some(op.holds(quick_real(a)?, exactly(b)?)),
        (None, None) => Some(op.holds(quick_real(a)?, quick_real(b)?)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Int,
    Float,
    Complex,
}

fn rank(value: &Value) -> Option<Rank> {
    match value {
        Value::False | Value::True | Value::Int(_) | Value::BigInt(_) => Some(Rank::Int),
        Value::Float(_) => Some(Rank::Float),
        Value::Complex(_) => Some(Rank::Complex),
        _ => None,
    }
}

/// Whether the value is one of Python's own numbers.
pub fn is_number(value: &Value) -> bool {
    rank(value).is_some()
}

/// `None` unless both are Python numbers for which the operator is defined.
#[inline]
pub(super) fn binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Option<Value>> {
    match (a, b) {
        (Value::Complex(a), Value::Complex(b)) => complex_binary(op, a.get(), b.get()),
        (Value::Float(a), Value::Float(b)) => float_binary(op, a.get(), b.get()),
        _ if let (Some(left), Some(right)) = (rank(a), rank(b)) => mixed_binary(vm, op, a, b, left.max(right)),
        _ => Ok(None),
    }
}

fn mixed_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value, rank: Rank) -> Result<Option<Value>> {
    if let (Some(x), Some(y)) = (a.as_int(), b.as_int())
        && let Some(result) = quick_binary(op, &Value::Int(x), &Value::Int(y))
    {
        let is_flag = |value: &Value| matches!(value, Value::True | Value::False);
        let stays_bool = is_flag(a) && is_flag(b) && matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        return Ok(Some(if stays_bool { (result.as_int() == Some(1)).into() } else { result }));
    }
    match (rank, a.as_bigint(), b.as_bigint()) {
        (_, Some(a), Some(b)) => int_binary(vm, op, &a, &b),
        (Rank::Complex, ..) => complex_binary(op, super::to_complex(vm, a)?, super::to_complex(vm, b)?),
        _ => float_binary(op, super::to_f64(vm, a)?, super::to_f64(vm, b)?),
    }
}

fn int_binary(vm: &Vm, op: BinaryOp, a: &BigInt, b: &BigInt) -> Result<Option<Value>> {
    let divides = matches!(op, BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo);
    ensure!(!divides || !b.is_zero(), ZeroDivision, "division by zero");
    let shifts = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
    ensure!(!shifts || !b.is_negative(), Value, "negative shift count");
    // A result that may be huge is first admitted by the fewest bits that it can have.
    let count = || b.to_u64().unwrap_or(u64::MAX);
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => vm.admit_int((a.bits() + b.bits()).saturating_sub(1)).map(|()| a * b)?,
        BinaryOp::Divide => return Ok(Some(Value::float(ratio_to_f64(a, b)?))),
        BinaryOp::FloorDivide => floored_division(a, b).0,
        BinaryOp::Modulo => floored_division(a, b).1,
        BinaryOp::Power if b.is_negative() => return float_binary(op, big_to_f64(a)?, big_to_f64(b)?),
        // For 0, 1 and -1, all that counts is whether the exponent is zero, odd or even.
        BinaryOp::Power if a.bits() <= 1 => a.pow(if b.is_zero() { 0 } else { 2 - u32::from(b.is_odd()) }),
        BinaryOp::Power => vm.admit_int((a.bits() - 1).saturating_mul(count())).map(|()| a.pow(count() as u32))?,
        BinaryOp::ShiftLeft if a.is_zero() => BigInt::ZERO,
        BinaryOp::ShiftLeft => vm.admit_int(a.bits().saturating_add(count())).map(|()| a << count())?,
        BinaryOp::ShiftRight => a >> count().min(a.bits()),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::MatMul => return Ok(None),
    };
    vm.int(result).map(Some)
}

/// The quotient and the remainder. Where the divisor is much the longest, its leading bits all but decide the quotient.
fn floored_division(a: &BigInt, b: &BigInt) -> (BigInt, BigInt) {
    const GUARD_BITS: u64 = 64;
    const LEAST_SKIPPED_BITS: u64 = 2048;
    let skipped = b.bits().saturating_sub(a.bits().saturating_sub(b.bits()) + GUARD_BITS);
    if skipped < LEAST_SKIPPED_BITS {
        return a.div_mod_floor(b);
    }
    // The estimate is off by at most one.
    let quotient = (a >> skipped).div_floor(&(b >> skipped));
    let remainder = a - &quotient * b;
    if remainder.sign() == -b.sign() {
        (quotient - 1, remainder + b)
    } else if remainder.magnitude() >= b.magnitude() {
        (quotient + 1, remainder - b)
    } else {
        (quotient, remainder)
    }
}

pub fn big_to_f64(number: &BigInt) -> Result<f64> {
    Ok(number
        .to_f64()
        .filter(|x| x.is_finite())
        .ok_or_else(|| fault!(Overflow, "this integer is too large to be a float"))?)
}

/// `a / b`, rounded once.
pub fn ratio_to_f64(a: &BigInt, b: &BigInt) -> Result<f64> {
    // Scales the quotient so that its last two bits lie below the float's, then rounds those away.
    const DIGITS: i64 = f64::MANTISSA_DIGITS as i64;
    const LEAST_EXPONENT: i64 = f64::MIN_EXP as i64;
    if a.is_zero() {
        return Ok(if b.is_negative() { -0.0 } else { 0.0 });
    }
    let shift = (a.bits() as i64 - b.bits() as i64).max(LEAST_EXPONENT) - DIGITS - 2;
    let numerator = a.magnitude() << (-shift).max(0);
    let denominator = b.magnitude() << shift.max(0);
    let (quotient, remainder) = numerator.div_rem(&denominator);
    // A remainder sets the last bit, so that what is just above a tie does not look like one.
    let sticky = quotient.to_u64().unwrap_or_default() | u64::from(!remainder.is_zero());
    // The bits to round away: two or three, also where the result is subnormal.
    let extra = (quotient.bits() as i64).max(LEAST_EXPONENT - shift) - DIGITS;
    let half = 1 << (extra - 1);
    let is_above_half = sticky & half != 0 && sticky & (half - 1) != 0;
    let is_odd_at_half = sticky & half != 0 && sticky & (2 * half) != 0;
    let rounded = (sticky >> extra) + u64::from(is_above_half || is_odd_at_half);
    let magnitude = libm::scalbn(rounded as f64, (shift + extra) as i32);
    ensure!(magnitude.is_finite(), Overflow, "the quotient is too large to be a float");
    Ok(if a.is_negative() == b.is_negative() { magnitude } else { -magnitude })
}

fn float_binary(op: BinaryOp, a: f64, b: f64) -> Result<Option<Value>> {
    let result = match op {
        BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo if b == 0.0 => {
            bail!(ZeroDivision, "float division by zero")
        }
        BinaryOp::FloorDivide => float_divmod(a, b).0,
        BinaryOp::Modulo => float_divmod(a, b).1,
        BinaryOp::Power if a == 0.0 && b < 0.0 && b.is_finite() => {
            bail!(ZeroDivision, "0.0 cannot be raised to a negative power")
        }
        BinaryOp::Power if a < 0.0 && a.is_finite() && b.is_finite() && b.fract() != 0.0 => {
            return complex_binary(op, a.into(), b.into());
        }
        BinaryOp::Power => {
            let power = a.powf(b);
            let has_overflowed = !power.is_finite() && a.is_finite() && b.is_finite();
            ensure!(!has_overflowed, Overflow, "the power is too large for a float");
            power
        }
        _ => return Ok(quick_float(op, a, b).map(Value::float)),
    };
    Ok(Some(Value::float(result)))
}

fn complex_binary(op: BinaryOp, a: Complex64, b: Complex64) -> Result<Option<Value>> {
    Ok(Some(Value::from(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => complex_quotient(a, b)?,
        BinaryOp::Power => complex_power(a, b)?,
        _ => return Ok(None),
    })))
}

/// Smith's method. CPython divides where NumPy multiplies by a reciprocal, and the last bit shows it.
fn complex_quotient(a: Complex64, b: Complex64) -> Result<Complex64> {
    ensure!(!b.is_zero(), ZeroDivision, "complex division by zero");
    Ok(if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        Complex64::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
    } else {
        let ratio = b.re / b.im;
        Complex64::new(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im)
    })
}

fn complex_power(base: Complex64, exponent: Complex64) -> Result<Complex64> {
    // CPython multiplies out such a power, which keeps `1j ** 2` exact.
    let is_small_integer = exponent.im == 0.0 && exponent.re.fract() == 0.0 && exponent.re.abs() <= 100.0;
    let power = if is_small_integer {
        let mut product = Complex64::ONE;
        let mut square = base;
        let mut bits = exponent.re.abs() as u32;
        while bits > 0 {
            product = if bits & 1 == 1 { product * square } else { product };
            square = square * square;
            bits >>= 1;
        }
        if exponent.re < 0.0 { complex_quotient(Complex64::ONE, product)? } else { product }
    } else if base.is_zero() {
        ensure!(
            exponent.im == 0.0 && exponent.re > 0.0,
            ZeroDivision,
            "0.0 cannot be raised to a negative or complex power"
        );
        Complex64::ZERO
    } else {
        let (radius, angle) = base.to_polar();
        let twist = if exponent.im == 0.0 { 0.0 } else { exponent.im * radius.ln() };
        Complex64::from_polar(radius.powf(exponent.re) / (angle * exponent.im).exp(), angle * exponent.re + twist)
    };
    ensure!(!power.is_infinite(), Overflow, "the complex power is too large");
    Ok(power)
}

/// `None` unless the operand is a Python number for which the operator is defined.
pub(super) fn unary(vm: &Vm, op: UnaryOp, operand: &Value) -> Result<Option<Value>> {
    Ok(Some(match (op, operand) {
        (UnaryOp::Plus, Value::Float(_) | Value::Complex(_)) => operand.clone(),
        (UnaryOp::Negate, Value::Float(x)) => Value::float(-x.get()),
        (UnaryOp::Absolute, Value::Float(x)) => Value::float(x.get().abs()),
        (UnaryOp::Negate, Value::Complex(z)) => (-z.get()).into(),
        (UnaryOp::Absolute, Value::Complex(z)) => {
            let size = z.get().norm();
            ensure!(size.is_finite() || !z.get().is_finite(), Overflow, "the absolute value is too large for a float");
            Value::float(size)
        }
        (UnaryOp::Negate, &Value::Int(x)) if x != i64::MIN => Value::Int(-x),
        (UnaryOp::Absolute, &Value::Int(x)) if x != i64::MIN => Value::Int(x.abs()),
        _ => {
            let Some(x) = operand.as_bigint() else { return Ok(None) };
            vm.int(match op {
                UnaryOp::Negate => -&*x,
                UnaryOp::Plus => x.into_owned(),
                UnaryOp::Invert => !&*x,
                UnaryOp::Absolute => x.abs(),
            })?
        }
    }))
}

/// `None` unless both are Python numbers that can be compared this way. No rounding takes place.
pub(super) fn compare(op: Comparison, a: &Value, b: &Value) -> Option<bool> {
    let parts = |value: &Value| match value {
        Value::Complex(z) => (Value::float(z.get().re), z.get().im),
        real => (real.clone(), 0.0),
    };
    if rank(a)?.max(rank(b)?) < Rank::Complex {
        return Some(op.accepts(order(a, b)));
    }
    let (a_real, a_imaginary) = parts(a);
    let (b_real, b_imaginary) = parts(b);
    let are_equal = order(&a_real, &b_real) == Some(Ordering::Equal) && a_imaginary == b_imaginary;
    op.is_equality().then_some(are_equal == (op == Comparison::Equal))
}

fn order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.get().partial_cmp(&b.get()),
        (Value::Float(_), _) => order(b, a).map(Ordering::reverse),
        (_, Value::Float(x)) if !x.get().is_finite() => 0f64.partial_cmp(&x.get()),
        (_, Value::Float(x)) => {
            // The integer may not fit a float, so the whole parts are compared as integers, and the fraction breaks a tie.
            let whole = BigInt::from_f64(x.get().trunc())?;
            Some((*a.as_bigint()?).cmp(&whole).then(0f64.partial_cmp(&x.get().fract())?))
        }
        _ => Some(a.as_bigint()?.cmp(&b.as_bigint()?)),
    }
}
