//! Reads numbers from text, as `int`, `float` and `complex` do.

use num_bigint::{BigInt, Sign};
use num_complex::Complex64;

use crate::library::prelude::*;
use crate::library::python::text::encoding::{Encoding, OnError};
use crate::library::python::text::{case::is_decimal, is_space};

/// The text trimmed, in small letters, and with the digits of any script in ASCII.
fn normalized(text: &str) -> String {
    let plain = |c: char| {
        if c.is_ascii() || !is_decimal(c) {
            return c.to_ascii_lowercase();
        }
        // Unicode keeps each script's digits together and in order.
        let value = ('\0'..c).rev().take_while(|&before| is_decimal(before)).count() % 10;
        char::from(b'0' + value as u8)
    };
    text.trim_matches(is_space).chars().map(plain).collect()
}

/// `None` unless each underscore stands between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let is_valid =
        text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    is_valid.then(|| text.replace('_', ""))
}

fn split_sign(text: &str) -> (Sign, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (Sign::Minus, rest),
        None => (Sign::Plus, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// The digits and their radix. A prefix that disagrees with `base` is left, as `0b1` is a number in base 16.
fn split_prefix(text: &str, base: u32) -> (&str, u32) {
    for (prefix, radix) in [("0b", 2), ("0o", 8), ("0x", 16)] {
        let is_allowed = base == 0 || base == radix;
        if is_allowed && let Some(digits) = text.strip_prefix(prefix) {
            return (digits.strip_prefix('_').unwrap_or(digits), radix);
        }
    }
    (text, if base == 0 { 10 } else { base })
}

/// `None` if there is no digit, or anything but digits and underscores between them.
fn digit_values(text: &str, radix: u32) -> Option<Vec<u8>> {
    let digits = without_underscores(text, radix)?;
    if digits.is_empty() {
        return None;
    }
    digits.chars().map(|c| Some(c.to_digit(radix)? as u8)).collect()
}

/// With base 0, the prefix decides. `None` if the text is no integer.
pub fn integer(vm: &Vm, text: &str, base: u32) -> Result<Option<BigInt>> {
    let text = normalized(text);
    let (sign, body) = split_sign(&text);
    let (digits, radix) = split_prefix(body, base);
    let Some(digits) = digit_values(digits, radix) else { return Ok(None) };
    // A literal such as `010` is refused, since it could be meant as octal.
    let has_leading_zero = digits[0] == 0 && digits.iter().any(|&digit| digit != 0);
    if base == 0 && radix == 10 && has_leading_zero {
        return Ok(None);
    }
    let most = ops::MAX_INT_DIGITS;
    ensure!(radix.is_power_of_two() || digits.len() <= most, Value, "an integer of over {most} digits cannot be read");
    vm.admit_int(digits.len() as u64 * u64::from(radix.ilog2()))?;
    Ok(BigInt::from_radix_be(sign, &digits, radix))
}

pub fn float(text: &str) -> Option<f64> {
    // Most text is plain, and needs no copy.
    if let Ok(x) = text.parse() {
        return Some(x);
    }
    without_underscores(&normalized(text), 10)?.parse().ok()
}

pub fn complex(text: &str) -> Option<Complex64> {
    let text = without_underscores(&normalized(text), 10)?;
    let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).map_or(&*text, str::trim);
    let Some(parts) = text.strip_suffix('j') else { return text.parse::<f64>().ok().map(Complex64::from) };
    // The imaginary part starts at the last sign that is not an exponent's.
    let sign = parts.rmatch_indices(['+', '-']).find(|(at, _)| !parts[..*at].ends_with('e'));
    let (real, imaginary) = parts.split_at(sign.map_or(0, |(at, _)| at));
    let imaginary = match imaginary {
        "" | "+" => 1.0,
        "-" => -1.0,
        digits => digits.parse().ok()?,
    };
    Some(Complex64::new(if real.is_empty() { 0.0 } else { real.parse().ok()? }, imaginary))
}

/// Reads what `float.hex` writes. `None` if the text is no such number.
pub fn hexadecimal(vm: &Vm, text: &str) -> Result<Option<f64>> {
    /// Past this power of two, any mantissa of one bit is zero or infinite.
    const EXTREME: i64 = 1200;
    let text = normalized(text);
    let (sign, body) = split_sign(&text);
    if matches!(body, "inf" | "infinity" | "nan") {
        return Ok(text.parse().ok());
    }
    let body = body.strip_prefix("0x").unwrap_or(body);
    let (mantissa, exponent) = body.split_once('p').unwrap_or((body, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    vm.admit_int(4 * digits.len() as u64)?;
    // `parse_bytes` would also take a sign and underscores.
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(None);
    }
    let mantissa = BigInt::parse_bytes(digits.as_bytes(), 16);
    let (Some(mantissa), Ok(exponent)) = (mantissa, exponent.parse::<i64>()) else { return Ok(None) };
    // The mantissa was read as an integer, which moved its point by four bits for each digit of the fraction.
    let shift = exponent.saturating_sub(4 * fraction.len() as i64);
    let shift = shift.clamp(-EXTREME - mantissa.bits() as i64, EXTREME);
    // An exact ratio is rounded only once, even where the result is subnormal.
    let numerator = mantissa << shift.max(0);
    let denominator = BigInt::from(1) << (-shift).max(0);
    let magnitude = ops::arithmetic::ratio_to_f64(&numerator, &denominator)?;
    Ok(Some(if sign == Sign::Minus { -magnitude } else { magnitude }))
}

/// The string for bytes that may spell a number. Outside ASCII they have no digits and no spaces.
pub fn spelling(vm: &Vm, bytes: &Bytes) -> Result<Value> {
    vm.str(Encoding::Ascii.decode(vm, &bytes.read()?, OnError::Backslash)?)
}

#[cold]
pub fn invalid(what: &str, text: &str) -> Error {
    const MOST_SHOWN: usize = 200;
    let shown: String = text.chars().take(MOST_SHOWN).flat_map(char::escape_debug).collect();
    fault!(Value, "{what}: '{shown}'").into()
}
