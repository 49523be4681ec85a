//! The elements of an array as words that line up, in the notation that NumPy would choose.

use num_complex::Complex64;

use super::array::{FloatMode, PrintOptions};
use super::float::{self, Decimal};
use super::time::{date_text, span_text};
use crate::array::{DType, Kind, NAT, Scalar, Unit, Wide};

/// `str` of a number, a date or a span.
pub fn scalar_text(scalar: Scalar) -> String {
    let dtype = scalar.dtype().native();
    match scalar.to_wide() {
        Wide::Int(count) if dtype.kind() == Kind::Date => date_text(count, dtype.unit()),
        Wide::Int(count) if dtype.kind() == Kind::Span => span_text(count, dtype.unit()),
        Wide::Bool(flag) => if flag { "True" } else { "False" }.to_owned(),
        Wide::Int(x) => x.to_string(),
        Wide::UInt(x) => x.to_string(),
        Wide::Float(x) => float::repr(x, dtype),
        Wide::Complex(z) => float::complex_repr(z, dtype),
    }
}

/// `repr` of a NumPy scalar.
pub fn scalar_repr(scalar: Scalar) -> String {
    match scalar.dtype() {
        DType::Bool => format!("np.{}_", scalar_text(scalar)),
        dtype if dtype.is_time() => {
            // The text of a date shows its unit, but for NaT and for hours. That of a week is its first day.
            let names_unit = match dtype.kind() {
                Kind::Date => scalar.assume::<i64>() == NAT || dtype.unit() == Unit::Hour,
                _ => !dtype.is_open(),
            };
            let unit = if names_unit { format!(",'{}'", dtype.unit().code()) } else { String::new() };
            format!("np.{}({}{unit})", dtype.name(), time_word(scalar))
        }
        dtype => format!("np.{dtype}({})", scalar_text(scalar).trim_matches(['(', ')'])),
    }
}

/// A date in quotes, or the count of a span.
fn time_word(time: Scalar) -> String {
    match time.assume::<i64>() {
        count if count != NAT && time.dtype().kind() == Kind::Span => count.to_string(),
        _ => format!("'{}'", scalar_text(time)),
    }
}

/// One word for each element, all of one width. The elements are not text.
pub fn words(elements: &[Scalar], dtype: DType, options: &PrintOptions) -> Vec<String> {
    let parts = |part: fn(Complex64) -> f64| elements.iter().map(|element| part(element.get())).collect::<Vec<_>>();
    match dtype.kind() {
        Kind::Bool => elements.iter().map(|&flag| format!("{:>5}", scalar_text(flag))).collect(),
        Kind::Signed | Kind::Unsigned => {
            let plain: Vec<String> = elements.iter().map(|&integer| scalar_text(integer)).collect();
            let sign = match options.sign {
                '+' => "+",
                ' ' if !plain.iter().any(|word| word.starts_with('-')) => " ",
                _ => "",
            };
            let signed = |word: &String| if word.starts_with('-') { word.clone() } else { format!("{sign}{word}") };
            let width = plain.iter().map(|word| signed(word).len()).max().unwrap_or(0);
            plain.iter().map(|word| format!("{:>width$}", signed(word))).collect()
        }
        Kind::Span | Kind::Date | Kind::Text => {
            let plain: Vec<String> = elements.iter().map(|&time| time_word(time)).collect();
            let width = plain.iter().map(String::len).max().unwrap_or(0);
            plain.iter().map(|word| format!("{word:>width$}")).collect()
        }
        Kind::Float => float_words(&parts(|z| z.re), dtype, options.sign, options),
        Kind::Complex => {
            let imaginary = float_words(&parts(|z| z.im), dtype.real(), '+', options);
            let join = |(real, imaginary): (String, String)| {
                let (digits, padding) = imaginary.split_at(imaginary.trim_end().len());
                format!("{real}{digits}j{padding}")
            };
            let real = float_words(&parts(|z| z.re), dtype.real(), options.sign, options);
            real.into_iter().zip(imaginary).map(join).collect()
        }
    }
}

/// How many digits may follow the point. Between the bounds, as few as tell the number apart.
#[derive(Clone, Copy)]
pub struct Digits {
    pub least: usize,
    pub most: usize,
}

/// A finite float's sign and whole part, its fraction, and in scientific notation its exponent.
pub fn split_float(x: f64, dtype: DType, scientific: bool, digits: Digits) -> (String, String, i32) {
    let shortest = Decimal::shortest(x, dtype);
    let split = |decimal: &Decimal| match scientific {
        true => (decimal.digits[..1].to_owned(), decimal.digits[1..].to_owned()),
        false => decimal.positional(),
    };
    let needed = split(&shortest).1.len();
    let count = needed.max(digits.least).min(digits.most);
    let decimal = if count == needed { shortest } else { Decimal::rounded(x, count, scientific) };
    let (whole, mut fraction) = split(&decimal);
    fraction.extend(std::iter::repeat_n('0', digits.least.min(count).saturating_sub(fraction.len())));
    let sign = if x.is_sign_negative() { "-" } else { "" };
    let exponent = if scientific { decimal.exponent } else { 0 };
    (format!("{sign}{whole}"), fraction, exponent)
}

fn needs_exponents(finite: impl Iterator<Item = f64> + Clone, dtype: DType, suppress: bool) -> bool {
    let sizes = finite.map(f64::abs).filter(|&size| size != 0.0);
    let (Some(least), Some(most)) = (sizes.clone().reduce(f64::min), sizes.reduce(f64::max)) else { return false };
    // NumPy compares in the array's own precision.
    let rounded = |x: f64| Scalar::new(x).cast(dtype).get::<f64>();
    let too_large = match dtype {
        DType::F16 => 1e3,
        DType::F32 => 1e6,
        _ => 1e8,
    };
    let has_tiny = least < rounded(1e-4);
    let has_wide_range = rounded(most / least) > 1000.0;
    most >= too_large || (!suppress && (has_tiny || has_wide_range))
}

fn float_words(values: &[f64], dtype: DType, sign: char, options: &PrintOptions) -> Vec<String> {
    let finite = values.iter().copied().filter(|x| x.is_finite());
    let scientific = needs_exponents(finite.clone(), dtype, options.suppress);
    let mut digits = match options.float_mode {
        FloatMode::Fixed => Digits { least: options.precision, most: options.precision },
        FloatMode::Unique => Digits { least: 0, most: usize::MAX },
        FloatMode::MaxPrecision | FloatMode::MaxPrecisionEqual => Digits { least: 0, most: options.precision },
    };
    let plus = |is_negative: bool| if sign == '+' && !is_negative { "+" } else { "" };
    let mut left = 0;
    let mut decimals = 0;
    let mut exponent_width = 2;
    for x in finite.clone() {
        let (whole, fraction, exponent) = split_float(x, dtype, scientific, digits);
        left = left.max(plus(x.is_sign_negative()).len() + whole.len());
        decimals = decimals.max(fraction.len());
        exponent_width = exponent_width.max(exponent.unsigned_abs().to_string().len());
    }
    if scientific || options.float_mode == FloatMode::MaxPrecisionEqual {
        digits = Digits { least: decimals, most: decimals };
    }
    // Beside a negative number, the others have a space before them already.
    let needs_space_for_sign = sign == ' ' && !finite.clone().any(f64::is_sign_negative);
    left += usize::from(needs_space_for_sign);
    let right = ".".len() + decimals + if scientific { "e+".len() + exponent_width } else { 0 };
    let has_nan_or_infinity = finite.count() < values.len();
    if has_nan_or_infinity {
        let has_signed_infinity = sign != '-' || values.contains(&f64::NEG_INFINITY);
        let infinity_width = options.infinity.chars().count() + usize::from(has_signed_infinity);
        let longest = options.nan.chars().count().max(infinity_width);
        left = left.max(longest.saturating_sub(right));
    }
    let pad = |width: usize, text: &str| " ".repeat(width.saturating_sub(text.chars().count()));
    let word = |&x: &f64| {
        if !x.is_finite() {
            let sign = if x < 0.0 { "-" } else { plus(false) };
            let name = if x.is_nan() { &options.nan } else { &options.infinity };
            let text = [sign, name].concat();
            return pad(left + right, &text) + &text;
        }
        let (whole, fraction, exponent) = split_float(x, dtype, scientific, digits);
        let whole = [plus(x.is_sign_negative()), &whole].concat();
        let ending = if scientific {
            format!("e{exponent:+0width$}", width = exponent_width + 1)
        } else {
            pad(decimals, &fraction)
        };
        format!("{}{whole}.{fraction}{ending}", pad(left, &whole))
    };
    values.iter().map(word).collect()
}
