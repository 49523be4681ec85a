//! One pass over the bytes of plain rows of real numbers. It gives up on anything else, and reports no error.

use super::{Shape, resolve_column};
use crate::array::{DType, Kind, Scalar};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Content,
    Blank,
    Delimiter,
    /// The end of a line, or the start of a comment.
    End,
    /// What only the general reader understands.
    Special,
}

pub struct Scanner<'a> {
    classes: [Class; 256],
    is_delimited: bool,
    columns: Option<&'a [isize]>,
    dtype: DType,
    /// Elements are held as words whose low bytes come first.
    fill: Option<u64>,
}

impl<'a> Scanner<'a> {
    /// The most bytes that a scan allocates for one of text.
    pub const GROWTH: usize = 64;

    pub fn new(shape: &Shape<'a>, dtype: DType, fill: Option<Scalar>) -> Option<Self> {
        let is_real = matches!(dtype, DType::F64 | DType::F32) || matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
        let mut classes = std::array::from_fn(|byte| match byte as u8 {
            b' ' | b'\t' | b'\r' => Class::Blank,
            b'\n' => Class::End,
            byte if byte.is_ascii_graphic() => Class::Content,
            _ => Class::Special,
        });
        let quote = shape.quote.map(String::from);
        let marks = (shape.delimiter.map(|mark| (mark, Class::Delimiter)).into_iter())
            .chain(shape.comments.iter().map(|mark| (*mark, Class::End)))
            .chain(quote.as_deref().map(|mark| (mark, Class::Special)));
        for (mark, class) in marks {
            let is_never_in_numbers = |byte: &u8| !byte.is_ascii_alphanumeric() && !b".+-\r\n".contains(byte);
            let first = mark.bytes().next().filter(is_never_in_numbers)?;
            classes[usize::from(first)] = if mark.len() == 1 { class } else { Class::Special };
        }
        let fill = fill.map(|fill| fill.bytes().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        let scanner = Self { classes, is_delimited: shape.delimiter.is_some(), columns: shape.columns, dtype, fill };
        (is_real && cfg!(target_endian = "little")).then_some(scanner)
    }

    /// The elements, and the counts of rows and columns. There is at least one row.
    pub fn scan(&self, mut text: &[u8]) -> Option<(Vec<u8>, [usize; 2])> {
        let mut bytes = Vec::with_capacity(text.len());
        let mut cells = Vec::new();
        let mut size = None::<[usize; 2]>;
        while !text.is_empty() {
            cells.clear();
            text = self.scan_line(text, &mut cells)?;
            if cells.is_empty() {
                continue;
            }
            let width = self.columns.map_or(cells.len(), <[isize]>::len);
            let [rows, usual] = size.get_or_insert([0, width]);
            if width != *usual || width > cells.len() || cells.iter().all(Option::is_none) {
                return None;
            }
            for number in 0..width {
                let column = self.columns.map_or(number, |columns| resolve_column(columns[number], cells.len()));
                let word = cells.get(column)?.or(self.fill)?;
                // Copying a whole word and cutting it back is quicker than copying a length that varies.
                let end = bytes.len() + self.dtype.size();
                bytes.extend_from_slice(&word.to_le_bytes());
                bytes.truncate(end);
            }
            *rows += 1;
        }
        bytes.shrink_to_fit();
        Some((bytes, size?))
    }

    /// Gives the text after the line. A cell that is no number is `None`.
    #[inline]
    fn scan_line<'t>(&self, text: &'t [u8], cells: &mut Vec<Option<u64>>) -> Option<&'t [u8]> {
        let class = |at: usize| text.get(at).map_or(Class::End, |&byte| self.classes[usize::from(byte)]);
        let skip = |mut at: usize, skipped: Class| {
            while class(at) == skipped {
                at += 1;
            }
            at
        };
        let mut at = skip(0, Class::Blank);
        let mut goes_on = class(at) != Class::End;
        while goes_on {
            let (mut cell, length) = self.number(&text[at..]).map_or((None, 0), |(word, length)| (Some(word), length));
            at = if self.is_delimited { skip(at + length, Class::Blank) } else { at + length };
            // Whatever else is in the cell makes it no number.
            while class(at) == Class::Content {
                cell = None;
                at = skip(at, Class::Content);
                at = if self.is_delimited { skip(at, Class::Blank) } else { at };
            }
            cells.push(cell);
            let after = class(at);
            at = skip(at + usize::from(after == Class::Delimiter), Class::Blank);
            goes_on = match after {
                Class::Special => return None,
                Class::Delimiter => true,
                _ => class(at) != Class::End,
            };
        }
        let rest = &text[at..];
        let end = if rest.first() == Some(&b'\n') { Some(0) } else { memchr::memchr(b'\n', rest) };
        Some(end.map_or(&[], |end| &rest[end + 1..]))
    }

    /// The element that the text starts with, and its length.
    #[inline]
    fn number(&self, text: &[u8]) -> Option<(u64, usize)> {
        if self.dtype.kind() == Kind::Float {
            let (number, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
            let word = if self.dtype == DType::F64 { number.to_bits() } else { (number as f32).to_bits().into() };
            return Some((word, length));
        }
        let sign = usize::from(matches!(text.first(), Some(b'-' | b'+')));
        let digits = text[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let add = |size: u64, byte: &u8| size.checked_mul(10)?.checked_add(u64::from(byte - b'0'));
        if digits == 0 {
            return None;
        }
        let size = i128::from(text[sign..sign + digits].iter().try_fold(0, add)?);
        let number = if text[0] == b'-' { -size } else { size };
        let (least, most) = self.dtype.integer_range();
        (least..=most).contains(&number).then_some((number as u64, sign + digits))
    }
}
