//! The fourteen element types.

use std::fmt;

/// Ordered as NumPy tries them when it looks for a common type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// A whole word, so that a `Scalar` or a `Layout` has no padding. Padding is copied in overlapping pieces, and a load
// that spans two recent stores stalls.
#[repr(u64)]
pub enum DType {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    C64,
    C128,
}

/// Ordered so that a `same_kind` cast never goes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Complex,
}

const NATIVE_ORDER: char = if cfg!(target_endian = "little") { '<' } else { '>' };

/// Name, kind, bytes, and the one-letter code.
const FACTS: [(&str, Kind, u8, char); 14] = [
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
];

impl DType {
    pub const ALL: [Self; 14] = {
        use DType::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, C64, C128]
    };

    /// Other names that NumPy has for these types, as strings and as attributes of the module.
    pub const ALIASES: [(&str, Self); 20] = {
        use DType::*;
        [
            ("bool_", Bool),
            ("byte", I8),
            ("ubyte", U8),
            ("short", I16),
            ("ushort", U16),
            ("intc", I32),
            ("uintc", U32),
            ("int_", I64),
            ("intp", I64),
            ("long", I64),
            ("longlong", I64),
            ("uint", U64),
            ("uintp", U64),
            ("ulong", U64),
            ("ulonglong", U64),
            ("half", F16),
            ("single", F32),
            ("double", F64),
            ("csingle", C64),
            ("cdouble", C128),
        ]
    };

    pub const fn name(self) -> &'static str {
        FACTS[self as usize].0
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        FACTS[self as usize].1
    }

    #[inline]
    pub const fn size(self) -> usize {
        FACTS[self as usize].2 as usize
    }

    pub fn letter(self) -> char {
        FACTS[self as usize].3
    }

    /// The byte order, the kind and the size, as in `<f8`.
    pub fn code(self) -> String {
        let order = if self.size() == 1 { '|' } else { NATIVE_ORDER };
        format!("{order}{}{}", self.kind().letter(), self.size())
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::Unsigned)
    }

    #[inline]
    pub fn is_inexact(self) -> bool {
        self.kind() >= Kind::Float
    }

    #[inline]
    pub fn is_complex(self) -> bool {
        self.kind() == Kind::Complex
    }

    /// The type of a complex number's parts; any other type itself.
    #[inline]
    pub const fn real(self) -> Self {
        match self {
            Self::C64 => Self::F32,
            Self::C128 => Self::F64,
            real => real,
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

    /// The type with this name or alias.
    pub fn named(name: &str) -> Option<Self> {
        let alias = || Self::ALIASES.iter().find(|alias| alias.0 == name).map(|alias| alias.1);
        // The commonest come last.
        Self::ALL.iter().rev().copied().find(|dtype| dtype.name() == name).or_else(alias)
    }

    /// Reads a name (`float32`), a letter (`f`) or a kind and a size (`<f4`).
    pub fn parse(text: &str) -> Option<Self> {
        let code = text.strip_prefix([NATIVE_ORDER, '=', '|']).unwrap_or(text);
        match code {
            "int" | "q" | "p" | "n" => Some(Self::I64),
            "Q" | "P" | "N" => Some(Self::U64),
            "float" => Some(Self::F64),
            "complex" => Some(Self::C128),
            _ => Self::named(text).or_else(|| Self::ALL.into_iter().find(|dtype| dtype.has_code(code))),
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
        ['b', 'u', 'i', 'f', 'c'][self as usize]
    }
}

impl fmt::Display for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
