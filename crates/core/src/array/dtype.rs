//! The element types: fourteen of numbers, in either byte order, and those of dates, spans of time and text.

use std::fmt;

use super::Unit;

/// The lowest byte is the number of a row of [`FACTS`]. Above it is a detail: the unit of a date or a span, the width
/// of text, or 1 for a number whose bytes are swapped.
// A whole word, so that a `Scalar` or a `Layout` has no padding. Padding is copied in overlapping pieces, and a load
// that spans two recent stores stalls.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DType(u64);

/// Those of numbers are ordered so that a `same_kind` cast never goes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Complex,
    Span,
    Date,
    Text,
}

const NATIVE_ORDER: char = if cfg!(target_endian = "little") { '<' } else { '>' };
const FOREIGN_ORDER: char = if cfg!(target_endian = "little") { '>' } else { '<' };

/// Name, kind, bytes, and the one-letter code. An element of text is a [reference](super::Texts).
const FACTS: [(&str, Kind, u8, char); 17] = [
    ("bool", Kind::Bool, 1, '?'),
    ("int8", Kind::Signed, 1, 'b'),
    ("uint8", Kind::Unsigned, 1, 'B'),
    ("int16", Kind::Signed, 2, 'h'),
    ("uint16", Kind::Unsigned, 2, 'H'),
    ("int32", Kind::Signed, 4, 'i'),
    ("uint32", Kind::Unsigned, 4, 'I'),
    ("int64", Kind::Signed, 8, 'l'),
    ("uint64", Kind::Unsigned, 8, 'L'),
    ("float16", Kind::Float, 2, 'e'),
    ("float32", Kind::Float, 4, 'f'),
    ("float64", Kind::Float, 8, 'd'),
    ("complex64", Kind::Complex, 8, 'F'),
    ("complex128", Kind::Complex, 16, 'D'),
    ("timedelta64", Kind::Span, 8, 'm'),
    ("datetime64", Kind::Date, 8, 'M'),
    ("str", Kind::Text, 4, 'U'),
];

/// The kinds and sizes of [`FACTS`], with an entry for any byte so that no index needs a check.
const KINDS_AND_SIZES: [(Kind, u8); 256] = {
    let mut table = [(Kind::Bool, 1); 256];
    let mut row = 0;
    while row < FACTS.len() {
        table[row] = (FACTS[row].1, FACTS[row].2);
        row += 1;
    }
    table
};

/// The plain dtypes, in the order in which NumPy tries them when it looks for a common type.
impl DType {
    #[allow(non_upper_case_globals, reason = "it is named as its element type is")]
    pub const Bool: Self = Self(0);
    pub const I8: Self = Self(1);
    pub const U8: Self = Self(2);
    pub const I16: Self = Self(3);
    pub const U16: Self = Self(4);
    pub const I32: Self = Self(5);
    pub const U32: Self = Self(6);
    pub const I64: Self = Self(7);
    pub const U64: Self = Self(8);
    pub const F16: Self = Self(9);
    pub const F32: Self = Self(10);
    pub const F64: Self = Self(11);
    pub const C64: Self = Self(12);
    pub const C128: Self = Self(13);
}

impl DType {
    /// These three leave their unit or width to be found from the elements.
    pub const SPAN: Self = Self(14);
    pub const DATE: Self = Self(15);
    pub const TEXT: Self = Self(16);

    /// NumPy's cap on the characters of an element.
    pub const WIDEST_TEXT: usize = (1 << 29) - 1;

    /// The [plain](Self::is_plain) ones.
    pub const ALL: [Self; 14] = {
        let mut all = [Self::Bool; 14];
        let mut row = 0;
        while row < all.len() {
            all[row] = Self(row as u64);
            row += 1;
        }
        all
    };

    /// Other names that NumPy has for these types, as strings and as attributes of the module.
    pub const ALIASES: [(&str, Self); 20] = [
        ("bool_", Self::Bool),
        ("byte", Self::I8),
        ("ubyte", Self::U8),
        ("short", Self::I16),
        ("ushort", Self::U16),
        ("intc", Self::I32),
        ("uintc", Self::U32),
        ("int_", Self::I64),
        ("intp", Self::I64),
        ("long", Self::I64),
        ("longlong", Self::I64),
        ("uint", Self::U64),
        ("uintp", Self::U64),
        ("ulong", Self::U64),
        ("ulonglong", Self::U64),
        ("half", Self::F16),
        ("single", Self::F32),
        ("double", Self::F64),
        ("csingle", Self::C64),
        ("cdouble", Self::C128),
    ];

    /// What native code sees. That of a plain dtype is its place in [`Self::ALL`].
    #[inline(always)]
    pub const fn word(self) -> u64 {
        self.0
    }

    /// Tells apart the dtypes that have scalar types of their own: those of [`Self::ALL`], spans, dates and text.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.0 as u8 as usize
    }

    /// The dtype of a [row](Self::row), with no detail.
    #[inline(always)]
    pub fn of_row(row: usize) -> Self {
        Self(row.min(FACTS.len() - 1) as u64)
    }

    #[inline(always)]
    const fn detail(self) -> usize {
        (self.0 >> u8::BITS) as usize
    }

    #[inline(always)]
    const fn with_detail(self, detail: usize) -> Self {
        Self((detail as u64) << u8::BITS | self.row() as u64)
    }

    /// Whether it is a number in the machine's byte order. Kernels compute only on those.
    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.0 < Self::SPAN.0
    }

    /// Whether it is a number, a `bool` included, in either byte order.
    #[inline(always)]
    pub const fn is_number(self) -> bool {
        self.row() < Self::SPAN.row()
    }

    #[inline(always)]
    pub const fn is_text(self) -> bool {
        self.row() == Self::TEXT.row()
    }

    /// Whether it is a date or a span.
    #[inline(always)]
    pub const fn is_time(self) -> bool {
        matches!(self.kind(), Kind::Span | Kind::Date)
    }

    #[inline(always)]
    pub const fn is_swapped(self) -> bool {
        self.is_number() && !self.is_plain()
    }

    /// The same in the machine's byte order.
    #[inline(always)]
    pub const fn native(self) -> Self {
        if self.is_number() { self.with_detail(0) } else { self }
    }

    /// A number in the other byte order.
    pub const fn swapped(self) -> Self {
        if self.is_number() && self.size() > 1 { self.with_detail(1 - self.detail()) } else { self }
    }

    /// The plain dtype that elements are stored as.
    #[inline(always)]
    pub const fn stored_as(self) -> Self {
        match self {
            _ if self.is_number() => self.native(),
            _ if self.is_text() => Self::U32,
            _ => Self::I64,
        }
    }

    /// Text of up to `width` characters.
    pub fn text(width: usize) -> Self {
        Self::TEXT.with_detail(width.min(Self::WIDEST_TEXT))
    }

    /// How many characters text may have. For any other dtype, the room that NumPy gives an element as text.
    pub fn width(self) -> usize {
        const OF_NUMBERS: [usize; 15] = [5, 4, 3, 6, 5, 11, 10, 21, 20, 32, 32, 32, 64, 64, 21];
        const OF_DATES: [usize; 11] = [4, 22, 25, 28, 28, 32, 35, 38, 42, 45, 48];
        match self.kind() {
            Kind::Text => self.detail(),
            Kind::Date => OF_DATES[self.detail()],
            _ => OF_NUMBERS[self.row()],
        }
    }

    /// What a date or a span counts.
    #[inline]
    pub fn unit(self) -> Unit {
        if self.is_time() { Unit::ALL[self.detail()] } else { Unit::Generic }
    }

    /// A date or a span in another unit.
    #[inline]
    pub fn with_unit(self, unit: Unit) -> Self {
        if self.is_time() { self.with_detail(unit as usize) } else { self }
    }

    /// Whether its width or its unit is yet to be found.
    #[inline]
    pub fn is_open(self) -> bool {
        !self.is_number() && self.detail() == 0
    }

    /// Its name, apart from any detail.
    pub const fn name(self) -> &'static str {
        FACTS[self.row()].0
    }

    #[inline(always)]
    pub const fn kind(self) -> Kind {
        KINDS_AND_SIZES[self.row()].0
    }

    /// The bytes that an element takes in a buffer.
    #[inline(always)]
    pub const fn size(self) -> usize {
        KINDS_AND_SIZES[self.row()].1 as usize
    }

    /// The bytes that an element takes in NumPy, and in a file.
    pub fn item_size(self) -> usize {
        if self.is_text() { size_of::<char>() * self.width() } else { self.size() }
    }

    pub fn letter(self) -> char {
        FACTS[self.row()].3
    }

    /// The byte order, the kind and the size, as in `<f8`, `<M8[s]` and `<U5`.
    pub fn code(self) -> String {
        let order = match self.size() {
            1 => '|',
            _ if self.is_swapped() => FOREIGN_ORDER,
            _ => NATIVE_ORDER,
        };
        let size = if self.is_text() { self.width() } else { self.size() };
        format!("{order}{}{size}{}", self.kind().letter(), self.unit().suffix())
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::Unsigned)
    }

    /// Whether it is an integer or a `bool`.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.kind() < Kind::Float
    }

    #[inline]
    pub fn is_inexact(self) -> bool {
        matches!(self.kind(), Kind::Float | Kind::Complex)
    }

    #[inline]
    pub fn is_complex(self) -> bool {
        self.kind() == Kind::Complex
    }

    /// The type of a complex number's parts; any other type itself.
    #[inline]
    pub const fn real(self) -> Self {
        match self.native() {
            Self::C64 => Self::F32.with_detail(self.detail()),
            Self::C128 => Self::F64.with_detail(self.detail()),
            _ => self,
        }
    }

    /// The least and the greatest value of an integer type.
    #[inline]
    pub fn integer_range(self) -> (i128, i128) {
        let bits = 8 * self.size().min(8);
        match self.kind() {
            Kind::Signed => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            _ => (0, (1 << bits) - 1),
        }
    }

    /// The plain type with this name or alias.
    pub fn named(name: &str) -> Option<Self> {
        let alias = || Self::ALIASES.iter().find(|alias| alias.0 == name).map(|alias| alias.1);
        // The commonest come last.
        Self::ALL.iter().rev().copied().find(|dtype| dtype.name() == name).or_else(alias)
    }

    /// Reads a name (`float32`, `datetime64[s]`), a letter (`f`), or a kind and a size (`>f4`, `U8`, `M8[s]`).
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(code) = text.strip_prefix(FOREIGN_ORDER) {
            return Self::of_code(code).filter(|dtype| dtype.is_number()).map(Self::swapped);
        }
        match text {
            "int" => Some(Self::I64),
            "float" => Some(Self::F64),
            "complex" => Some(Self::C128),
            "str" | "str_" | "unicode" => Some(Self::TEXT),
            _ => {
                Self::named(text).or_else(|| Self::of_code(text.strip_prefix([NATIVE_ORDER, '=', '|']).unwrap_or(text)))
            }
        }
    }

    /// As [`Self::parse`], but in the machine's byte order, and with whether the text named the other.
    pub fn parse_as_native(text: &str) -> Option<(Self, bool)> {
        let code = text.strip_prefix(FOREIGN_ORDER);
        Some((Self::parse(code.unwrap_or(text))?.native(), code.is_some()))
    }

    fn of_code(code: &str) -> Option<Self> {
        let (stem, unit) = match code.strip_suffix(']') {
            Some(rest) => rest.split_once('[').and_then(|(stem, unit)| Some((stem, Unit::parse(unit)?)))?,
            None => (code, Unit::Generic),
        };
        match (stem, code) {
            ("datetime64" | "M8" | "M", _) => Some(Self::DATE.with_unit(unit)),
            ("timedelta64" | "m8" | "m", _) => Some(Self::SPAN.with_unit(unit)),
            (_, "q" | "p" | "n") => Some(Self::I64),
            (_, "Q" | "P" | "N") => Some(Self::U64),
            (_, "U") => Some(Self::TEXT),
            _ if let Some(width) = code.strip_prefix('U') => {
                width.parse().ok().filter(|&width| width <= Self::WIDEST_TEXT).map(Self::text)
            }
            _ => Self::ALL.into_iter().find(|dtype| dtype.has_code(code)),
        }
    }

    /// Whether `code` is this type's letter, or its kind and its size.
    fn has_code(self, code: &str) -> bool {
        let size = code.strip_prefix(self.kind().letter()).and_then(|size| size.parse().ok());
        code.chars().eq([self.letter()]) || size == Some(self.size())
    }
}

impl Kind {
    pub fn letter(self) -> char {
        ['b', 'u', 'i', 'f', 'c', 'm', 'M', 'U'][self as usize]
    }
}

/// Python's `str` of it.
impl fmt::Display for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_text() || self.is_swapped() {
            formatter.write_str(&self.code())
        } else {
            write!(formatter, "{}{}", self.name(), self.unit().suffix())
        }
    }
}

impl fmt::Debug for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dtype_is_read_back_from_its_code_and_its_text() {
        let times = Unit::ALL.into_iter().flat_map(|unit| [DType::DATE, DType::SPAN].map(|time| time.with_unit(unit)));
        let texts = [0, 1, DType::WIDEST_TEXT].map(DType::text);
        for dtype in DType::ALL.into_iter().flat_map(|plain| [plain, plain.swapped()]).chain(times).chain(texts) {
            assert_eq!((DType::parse(&dtype.code()), DType::parse(&dtype.to_string())), (Some(dtype), Some(dtype)));
        }
    }

    #[test]
    fn what_is_left_out_is_not_taken_for_something_else() {
        for text in ["S3", "M8[15m]", "M8[ps]", "f8[s]", "U-1", "U536870912", "M8[", "<", ""] {
            assert_eq!(DType::parse(text), None, "{text}");
        }
    }
}
