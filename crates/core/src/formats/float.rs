//! The decimal digits of a float, and Python's way of writing them.

use num_complex::Complex64;

use crate::array::{DType, Scalar};

/// This many digits tell any two `float16` apart.
const MOST_HALF_DIGITS: usize = 5;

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
        let reads_back =
            |text: &String| text.parse().is_ok_and(|read: f64| Scalar::new(read).cast(DType::F16).get::<f64>() == x);
        match dtype.real() {
            DType::F64 => Self::parse(ryu::Buffer::new().format_finite(x)),
            DType::F16
                if let Some(text) =
                    (0..MOST_HALF_DIGITS).map(|decimals| format!("{x:.decimals$e}")).find(reads_back) =>
            {
                Self::parse(&text)
            }
            _ => Self::parse(ryu::Buffer::new().format_finite(x as f32)),
        }
    }

    /// Rounded to `decimals` digits after the point, in scientific or in positional notation.
    pub fn rounded(x: f64, decimals: usize, scientific: bool) -> Self {
        Self::parse(&if scientific { format!("{:.decimals$e}", x.abs()) } else { format!("{:.decimals$}", x.abs()) })
    }

    /// Reads digits that may have a point and an exponent.
    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let all = mantissa.replace('.', "");
        let zeros = all.len() - all.trim_start_matches('0').len();
        let whole = mantissa.find('.').unwrap_or(mantissa.len());
        match all.trim_matches('0') {
            "" => Self { digits: "0".to_owned(), exponent: 0 },
            digits => {
                let exponent = exponent.parse().unwrap_or(0) + whole as i32 - zeros as i32 - 1;
                Self { digits: digits.to_owned(), exponent }
            }
        }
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

/// `|x| × 10^decimals` rounded to a whole number, and that power of ten. `None` where a float cannot tell for sure.
#[inline]
pub fn scaled(x: f64, decimals: usize) -> Option<(u64, u64)> {
    // Below this, the product is off by under 2^-12.
    const MOST: f64 = (1u64 << 40) as f64;
    const MOST_DECIMALS: usize = 15;
    let unit = (decimals <= MOST_DECIMALS).then(|| 10u64.pow(decimals as u32))?;
    let product = x.abs() * unit as f64;
    let nearest = (product + 0.5) as u64;
    (product < MOST && (product - nearest as f64).abs() < 0.499).then_some((nearest, unit))
}

/// `repr` of a Python float or, by its dtype, `str` of a NumPy one.
pub fn repr(x: f64, dtype: DType) -> String {
    // In this range, Ryū lays the digits out as Python does.
    if dtype == DType::F64 && (1e-4..1e16).contains(&x.abs()) {
        return ryu::Buffer::new().format_finite(x).to_owned();
    }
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
