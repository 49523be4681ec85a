//! The decimal digits of a float, and Python's way of writing them.

use num_complex::Complex64;

use crate::array::{DType, Scalar};

/// This many digits tell any two `float16` apart.
const MOST_HALF_DIGITS: usize = 5;
/// With no more digits than this, the floats are too dense for two candidates to read back as the same one.
const UNAMBIGUOUS_DIGITS: usize = f32::DIGITS as usize;

/// A finite float's magnitude as `d.ddd × 10^exponent`.
pub struct Decimal {
    /// At least one digit, and no trailing zero but for the number 0.
    pub digits: String,
    pub exponent: i32,
}

impl Decimal {
    /// The fewest digits that read back as the same number of the float type `dtype`.
    pub fn shortest(x: f64, dtype: DType) -> Self {
        let x = x.abs();
        let dtype = dtype.real();
        let reads_back = |text: &String| match dtype {
            DType::F32 => text.parse() == Ok(x as f32),
            _ => text.parse().is_ok_and(|read: f64| Scalar::new(read).cast(dtype).get::<f64>() == x),
        };
        let nearest =
            |digits: usize| Some(format!("{x:.0$e}", digits - 1)).filter(reads_back).map(|text| Self::parse(&text));
        let printed = if dtype == DType::F64 { format!("{x:e}") } else { format!("{:e}", x as f32) };
        let shortest = Self::parse(&printed);
        // Where two candidates are equally near, Rust takes the larger, and Python the even one.
        let may_be_a_tie =
            shortest.digits.len() > UNAMBIGUOUS_DIGITS && shortest.digits.ends_with(['1', '3', '5', '7', '9']);
        let better = match dtype {
            DType::F16 => (1..=MOST_HALF_DIGITS).find_map(nearest),
            _ if may_be_a_tie => nearest(shortest.digits.len()),
            _ => None,
        };
        better.unwrap_or(shortest)
    }

    /// Rounded to `decimals` digits after the point, in scientific or in positional notation.
    pub fn rounded(x: f64, decimals: usize, scientific: bool) -> Self {
        if scientific {
            return Self::parse(&format!("{:.decimals$e}", x.abs()));
        }
        let all = format!("{:.decimals$}", x.abs()).replace('.', "");
        match all.trim_start_matches('0') {
            "" => Self::parse("0"),
            digits => Self::parse(&format!("{digits}e{}", digits.len() as i32 - decimals as i32 - 1)),
        }
    }

    fn parse(scientific: &str) -> Self {
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
        let mut digits = mantissa.replace('.', "");
        digits.truncate(digits.trim_end_matches('0').len().max(1));
        Self { digits, exponent: exponent.parse().unwrap_or(0) }
    }

    /// The digits before and after the point.
    pub fn positional(&self) -> (String, String) {
        match usize::try_from(self.exponent) {
            Ok(exponent) => {
                let (whole, fraction) = self.digits.split_at(self.digits.len().min(exponent + 1));
                (format!("{whole:0<width$}", width = exponent + 1), fraction.to_owned())
            }
            Err(_) => ("0".to_owned(), "0".repeat(self.exponent.unsigned_abs() as usize - 1) + &self.digits),
        }
    }
}

/// `repr` of a Python float or, by its dtype, `str` of a NumPy one.
pub fn repr(x: f64, dtype: DType) -> String {
    let text = bare(x, dtype);
    // Both `nan` and `inf` have an `n`.
    let looks_whole = !text.contains(['.', 'e', 'n']);
    if looks_whole { text + ".0" } else { text }
}

/// As [`repr`], without `.0` after a whole number.
fn bare(x: f64, dtype: DType) -> String {
    let sign = if x.is_sign_negative() && !x.is_nan() { "-" } else { "" };
    if !x.is_finite() {
        return format!("{sign}{}", if x.is_nan() { "nan" } else { "inf" });
    }
    let decimal = Decimal::shortest(x, dtype);
    let positional_below = match dtype.real() {
        DType::F16 => 1e3,
        DType::F32 => 1e6,
        _ => 1e16,
    };
    let point_before = |fraction: &str| if fraction.is_empty() { "" } else { "." };
    if x == 0.0 || (1e-4..positional_below).contains(&x.abs()) {
        let (whole, fraction) = decimal.positional();
        return format!("{sign}{whole}{}{fraction}", point_before(&fraction));
    }
    let (whole, fraction) = decimal.digits.split_at(1);
    format!("{sign}{whole}{}{fraction}e{:+03}", point_before(fraction), decimal.exponent)
}

/// `repr` of a Python complex number or, by its dtype, `str` of a NumPy one.
pub fn complex_repr(z: Complex64, dtype: DType) -> String {
    let imaginary = bare(z.im, dtype);
    if z.re == 0.0 && z.re.is_sign_positive() {
        return imaginary + "j";
    }
    format!("({}{}{imaginary}j)", bare(z.re, dtype), if imaginary.starts_with('-') { "" } else { "+" })
}
