//! Writes integers, floats and complex numbers as a [`Spec`] asks.

use num_bigint::BigInt;
use num_complex::Complex64;
use num_traits::{Signed, ToPrimitive};

use super::spec::Spec;
use super::{append, append_copies, character};
use crate::array::DType;
use crate::budget::ensure;
use crate::formats::float;
use crate::ops::{arithmetic::big_to_f64, decimal};
use crate::runtime::{Result, Vm};

/// Past this many decimals, every digit of a float is 0.
const MOST_DECIMALS: usize = 1100;
const DEFAULT_PRECISION: usize = 6;

pub fn integer(vm: &Vm, number: &BigInt, spec: &Spec) -> Result<String> {
    if spec.kind.is_some_and(|kind| "eEfFgG%".contains(kind)) {
        return float(vm, big_to_f64(number)?, spec);
    }
    spec.check_kind("bcdnoxX", "int")?;
    ensure!(
        spec.precision.is_none() && !spec.no_negative_zero,
        Value,
        "an integer's format cannot have a precision or 'z'"
    );
    if spec.kind == Some('c') {
        ensure!(spec.sign.is_none() && !spec.alternate, Value, "the format code 'c' cannot have a sign or '#'");
        let text = character(number.to_isize().unwrap_or(-1))?.to_string();
        return spec.pad(vm, "", &text, spec.number_alignment());
    }
    padded_digits(vm, number, spec)
}

/// An integer in the spec's base. A precision, which only `%` allows, is the least number of digits.
pub fn padded_digits(vm: &Vm, number: &BigInt, spec: &Spec) -> Result<String> {
    let magnitude = number.magnitude();
    let (marker, bare) = match spec.kind {
        Some('b') => ("0b", format!("{magnitude:b}")),
        Some('o') => ("0o", format!("{magnitude:o}")),
        Some('x') => ("0x", format!("{magnitude:x}")),
        Some('X') => ("0X", format!("{magnitude:X}")),
        _ => ("", decimal(&number.abs())?),
    };
    let mut digits = String::new();
    append_copies(vm, &mut digits, '0', spec.precision.unwrap_or(0).saturating_sub(bare.len()))?;
    append(vm, &mut digits, &bare)?;
    let prefix = [spec.sign_text(number.is_negative()), if spec.alternate { marker } else { "" }].concat();
    let is_decimal = marker.is_empty();
    assemble(vm, spec, &prefix, &digits, digits.len(), if is_decimal { 3 } else { 4 })
}

/// Groups the first `whole` digits of `body`, and pads. Padding zeros are grouped too.
fn assemble(vm: &Vm, spec: &Spec, prefix: &str, body: &str, whole: usize, group: usize) -> Result<String> {
    let alignment = spec.number_alignment();
    let Some(separator) = spec.grouping.filter(|_| whole > 0) else { return spec.pad(vm, prefix, body, alignment) };
    let (digits, rest) = body.split_at(whole);
    let pads_with_zeros = alignment == '=' && spec.fill() == '0';
    let room = if pads_with_zeros { spec.width.saturating_sub(prefix.len() + rest.len()) } else { 0 };
    // Of every `group + 1` characters one is a separator, but the first character never is.
    let digits_in_room = room - room.saturating_sub(1) / (group + 1);
    let count = whole.max(digits_in_room);
    let mut grouped = String::new();
    vm.budget.reserve_text(&mut grouped, (count + count / group).saturating_add(rest.len()))?;
    for (at, digit) in std::iter::repeat_n('0', count - whole).chain(digits.chars()).enumerate() {
        if at > 0 && (count - at).is_multiple_of(group) {
            grouped.push(separator);
        }
        grouped.push(digit);
    }
    spec.pad(vm, prefix, &(grouped + rest), alignment)
}

pub fn float(vm: &Vm, x: f64, spec: &Spec) -> Result<String> {
    spec.check_kind("eEfFgGn%", "float")?;
    signed(vm, x, spec, true)
}

/// With `keeps_point`, a whole number that has no format code ends in `.0`.
fn signed(vm: &Vm, x: f64, spec: &Spec, keeps_point: bool) -> Result<String> {
    ensure!(spec.precision.is_none_or(|count| count <= i32::MAX as usize), Value, "the precision is too large");
    let is_percentage = spec.kind == Some('%');
    let mut body = magnitude(vm, if is_percentage { x.abs() * 100.0 } else { x.abs() }, spec, keeps_point)?;
    let is_zero = || body.bytes().take_while(|&byte| byte != b'e').all(|byte| matches!(byte, b'0' | b'.'));
    let is_negative = x.is_sign_negative() && !x.is_nan() && !(spec.no_negative_zero && is_zero());
    if spec.kind.is_some_and(char::is_uppercase) {
        body.make_ascii_uppercase();
    }
    append(vm, &mut body, if is_percentage { "%" } else { "" })?;
    let whole = body.bytes().take_while(u8::is_ascii_digit).count();
    assemble(vm, spec, spec.sign_text(is_negative), &body, whole, 3)
}

fn magnitude(vm: &Vm, x: f64, spec: &Spec, keeps_point: bool) -> Result<String> {
    if !x.is_finite() {
        return Ok(float::repr(x, DType::F64));
    }
    let precision = spec.precision.unwrap_or(DEFAULT_PRECISION);
    let adds_zero = keeps_point && spec.kind.is_none();
    let (mut digits, exponent) = match spec.kind {
        Some('f' | 'F' | '%') => (fixed(vm, x, precision)?, None),
        Some('e' | 'E') => scientific(vm, x, precision).map(|(digits, exponent)| (digits, Some(exponent)))?,
        None if spec.precision.is_none() => {
            let text = float::repr(x, DType::F64);
            match text.split_once('e') {
                Some((digits, exponent)) => (digits.to_owned(), exponent.parse().ok()),
                None => (text.trim_end_matches(".0").to_owned(), None),
            }
        }
        _ => general(vm, x, precision.max(1), spec.alternate, adds_zero)?,
    };
    if !digits.contains('.') {
        let point = if spec.alternate { "." } else { "" };
        digits.push_str(if adds_zero && exponent.is_none() { ".0" } else { point });
    }
    append(vm, &mut digits, &exponent.map(|exponent| format!("e{exponent:+03}")).unwrap_or_default())?;
    Ok(digits)
}

fn fixed(vm: &Vm, x: f64, decimals: usize) -> Result<String> {
    if let Some((count, unit)) = float::scaled(x, decimals).filter(|_| decimals > 0) {
        let mut digits = itoa::Buffer::new().format(count / unit).to_owned();
        digits.push('.');
        // Adding the unit gives the fraction its leading zeros.
        digits.push_str(&itoa::Buffer::new().format(unit + count % unit)[1..]);
        return Ok(digits);
    }
    let mut digits = format!("{x:.*}", decimals.min(MOST_DECIMALS));
    append_copies(vm, &mut digits, '0', decimals.saturating_sub(MOST_DECIMALS))?;
    Ok(digits)
}

fn scientific(vm: &Vm, x: f64, decimals: usize) -> Result<(String, i32)> {
    let text = format!("{x:.*e}", decimals.min(MOST_DECIMALS));
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let mut digits = digits.to_owned();
    append_copies(vm, &mut digits, '0', decimals.saturating_sub(MOST_DECIMALS))?;
    Ok((digits, exponent.parse().unwrap_or(0)))
}

/// `count` significant digits, with an exponent only if they would not reach the point.
fn general(vm: &Vm, x: f64, count: usize, keeps_zeros: bool, adds_zero: bool) -> Result<(String, Option<i32>)> {
    let count = if keeps_zeros { count } else { count.min(MOST_DECIMALS) };
    let (digits, exponent) = scientific(vm, x, count - 1)?;
    let decimals = count as i64 - 1 - i64::from(exponent);
    // Python's rule for `g`. The `.0` that may be added needs a decimal of its own.
    let is_positional = exponent >= -4 && decimals >= i64::from(adds_zero);
    let mut digits = if is_positional { fixed(vm, x, decimals as usize)? } else { digits };
    if !keeps_zeros && digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    Ok((digits, (!is_positional).then_some(exponent)))
}

pub fn complex(vm: &Vm, z: Complex64, spec: &Spec) -> Result<String> {
    spec.check_kind("eEfFgGn", "complex")?;
    ensure!(
        spec.fill() != '0' && spec.align != Some('='),
        Value,
        "a complex number cannot be padded with zeros or '='"
    );
    let part = |x, sign| signed(vm, x, &Spec { width: 0, sign, ..*spec }, false);
    let body = if spec.kind.is_none() && z.re == 0.0 && z.re.is_sign_positive() {
        part(z.im, spec.sign)? + "j"
    } else {
        let (open, close) = if spec.kind.is_none() { ("(", "j)") } else { ("", "j") };
        [open, &part(z.re, spec.sign)?, &part(z.im, Some('+'))?, close].concat()
    };
    spec.pad(vm, "", &body, '>')
}
