//! Numbers as people write them in cells.

use std::hint::select_unpredictable;

/// What parts a number's whole from its fraction. The other of the two may part thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn mark(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Missing,
    Integer(i64),
    Float(f64),
}

const MISSING: [&str; 12] = ["", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null"];

pub fn is_gap(cell: &str) -> bool {
    MISSING.contains(&cell)
}

/// As [`read`], for a column that the user says holds numbers, where `007` is 7 and long digits are a float.
pub fn read_insisting(cell: &[u8], decimal: Decimal) -> Option<Number> {
    read(cell, decimal).or_else(|| {
        let digits = str::from_utf8(cell).ok().filter(|cell| cell.bytes().all(|byte| byte.is_ascii_digit()))?;
        digits.parse().map(Number::Integer).or_else(|_| digits.parse().map(Number::Float)).ok()
    })
}

/// `None` if the cell is text, or if a number would not keep what it says, as for `007`.
#[inline]
pub fn read(cell: &[u8], decimal: Decimal) -> Option<Number> {
    match plain(cell) {
        Some(Number::Float(_)) if decimal == Decimal::Comma && cell.contains(&b'.') => written_out(cell, decimal),
        None => written_out(cell, decimal),
        number => number,
    }
}

/// A number as a program prints it.
#[inline]
fn plain(cell: &[u8]) -> Option<Number> {
    let has_sign = matches!(cell.first(), Some(b'-' | b'+'));
    let digits = &cell[usize::from(has_sign)..];
    match digits {
        [] => None,
        // Zeros in front are part of a code. With a sign or decimals, they only pad a reading to its width.
        [b'0', b'0'..=b'9', ..] if !has_sign && !cell.contains(&b'.') => None,
        _ if let Some(number) = short(digits, cell[0] == b'-') => Some(number),
        _ if digits.iter().all(u8::is_ascii_digit) => str::from_utf8(cell).ok()?.parse().ok().map(Number::Integer),
        _ => {
            let number: f64 = fast_float2::parse(cell).ok()?;
            let is_spelt_infinite = || digits[0].eq_ignore_ascii_case(&b'i');
            (number.is_finite() || is_spelt_infinite()).then_some(Number::Float(number))
        }
    }
}

/// A few digits and perhaps a point, read with no branch on them. A float holds the digits and the power of ten
/// exactly, so their quotient is correctly rounded.
#[inline(always)]
fn short(text: &[u8], is_negative: bool) -> Option<Number> {
    const POWERS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    if text.len() > POWERS.len() {
        return None;
    }
    let mut size = 0;
    let mut others = 0;
    let mut last_other = 0;
    for (at, byte) in text.iter().enumerate() {
        let digit = byte.wrapping_sub(b'0');
        size = select_unpredictable(digit < 10, size * 10 + i64::from(digit), size);
        last_other = select_unpredictable(digit < 10, last_other, at);
        others += usize::from(digit >= 10);
    }
    if others == 0 {
        return Some(Number::Integer(select_unpredictable(is_negative, -size, size)));
    }
    let decimals = text.len() - 1 - last_other;
    let size = size as f64 / POWERS[decimals];
    let sign_bit = u64::from(is_negative) << 63;
    let number = f64::from_bits(size.to_bits() | sign_bit);
    let is_digits_and_point = others == 1 && text[last_other] == b'.' && text.len() > 1;
    is_digits_and_point.then_some(Number::Float(number))
}

/// A gap, or a number with a decimal comma, parted thousands or a typographic minus.
fn written_out(cell: &[u8], decimal: Decimal) -> Option<Number> {
    const LONGEST: usize = 400;
    /// Spaces of four kinds and two apostrophes, which part thousands beside either decimal mark.
    const GROUP_MARKS: &str = " \u{a0}\u{202f}\u{2009}'’";
    let cell = str::from_utf8(cell).ok().filter(|cell| cell.len() <= LONGEST)?.trim();
    let size = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    if !size.starts_with(|c: char| c.is_ascii_digit() || c == decimal.mark()) {
        return (is_gap(cell) || size == "nan").then_some(Number::Missing);
    }
    let (whole, fraction) = size.split_once(decimal.mark()).map_or((size, None), |(whole, rest)| (whole, Some(rest)));
    let mut digits = smallvec::SmallVec::<[u8; 32]>::new();
    let has_sign = size.len() < cell.len();
    if has_sign {
        digits.push(if cell.starts_with('+') { b'+' } else { b'-' });
    }
    match whole.chars().find(|&c| c == decimal.other().mark() || GROUP_MARKS.contains(c)) {
        Some(mark) if is_in_thousands(whole, mark) => whole.split(mark).for_each(|group| digits.extend(group.bytes())),
        Some(_) => return None,
        None => digits.extend_from_slice(whole.as_bytes()),
    }
    if let Some(fraction) = fraction {
        digits.push(b'.');
        digits.extend_from_slice(fraction.as_bytes());
    }
    plain(&digits)
}

/// Whether `mark` parts digits in threes or, as in India, in twos before the last three.
fn is_in_thousands(whole: &str, mark: char) -> bool {
    let groups: smallvec::SmallVec<[&str; 8]> = whole.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    let are_in = |size: usize| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    let is_address = mark == '.' && groups.len() == 4 && groups.iter().all(|group| group.parse::<u8>().is_ok());
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && !first.starts_with('0')
        && last.len() == 3
        && (are_in(3) || (mark == ',' && are_in(2)))
        && !is_address
}

#[cfg(test)]
mod tests {
    use super::Number::{Float, Integer, Missing};
    use super::*;

    #[test]
    fn a_cell_is_read_with_each_decimal_mark() {
        let cases = [
            ("-12", Some(Integer(-12)), Some(Integer(-12))),
            ("+001.50", Some(Float(1.5)), None),
            ("012,25", None, Some(Float(12.25))),
            ("-007", Some(Integer(-7)), Some(Integer(-7))),
            ("1e3", Some(Float(1e3)), Some(Float(1e3))),
            ("0.125", Some(Float(0.125)), None),
            ("−2,5E-1", None, Some(Float(-0.25))),
            ("1,234", Some(Integer(1234)), Some(Float(1.234))),
            ("1.234,5", None, Some(Float(1234.5))),
            ("12,34,567.5", Some(Float(1234567.5)), None),
            ("1\u{202f}234", Some(Integer(1234)), Some(Integer(1234))),
            ("-9223372036854775808", Some(Integer(i64::MIN)), Some(Integer(i64::MIN))),
            ("#N/A", Some(Missing), Some(Missing)),
        ];
        for (cell, point, comma) in cases {
            assert_eq!(
                [Decimal::Point, Decimal::Comma].map(|mark| read(cell.as_bytes(), mark)),
                [point, comma],
                "{cell}"
            );
        }
    }

    #[test]
    fn a_short_decimal_is_correctly_rounded() {
        let mut random = rand_mt::Mt64::new(1);
        for _ in 0..20_000 {
            let size = (random.next_u64() >> (random.next_u64() % 64)) as f64 / -1e12;
            let cell = format!("{size:.*}", 1 + random.next_u64() as usize % 12);
            assert_eq!(read(cell.as_bytes(), Decimal::Point), Some(Float(cell.parse().unwrap())), "{cell}");
        }
    }

    #[test]
    fn what_a_number_would_change_is_text() {
        for cell in [
            "007",
            "01E5",
            "01.02.2024",
            "9223372036854775808",
            "1e999",
            "192.168.100.200",
            "1,2,3",
            "1.2.2024",
            "-",
            ".",
            "Nan",
        ] {
            assert_eq!([Decimal::Point, Decimal::Comma].map(|mark| read(cell.as_bytes(), mark)), [None; 2], "{cell}");
        }
    }
}
