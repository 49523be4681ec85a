//! The encodings of text as bytes, and what becomes of what they cannot hold.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use crate::library::prelude::*;
use crate::library::python::bytes;
use crate::ops::format::{append, append_copies};

pub const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// UTF-8 after a byte-order mark.
    MarkedUtf8,
    Ascii,
    Latin1,
    Windows1252,
    /// UTF-16 or UTF-32, by the bytes of a unit. With no order, a byte-order mark gives it.
    Wide(usize, Option<ByteOrder>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

/// The argument `errors`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnError {
    Fail,
    Ignore,
    Replace,
    Backslash,
    XmlReference,
    /// As in Python, a handler that is not known is an error only once it is needed.
    Unsupported,
}

impl OnError {
    pub fn named(name: &str) -> Self {
        match name {
            "strict" => Self::Fail,
            "ignore" => Self::Ignore,
            "replace" => Self::Replace,
            "backslashreplace" => Self::Backslash,
            "xmlcharrefreplace" => Self::XmlReference,
            _ => Self::Unsupported,
        }
    }
}

fn unsupported_handler() -> Error {
    let supported = "'strict', 'ignore', 'replace', 'backslashreplace' and, to encode, 'xmlcharrefreplace'";
    Error::new(&types::LOOKUP_ERROR, format!("errors= supports only {supported}"))
}

/// The character for each byte of Windows-1252. The web's version fills the five gaps with controls, and Python's does not.
static WINDOWS_1252: LazyLock<[Option<char>; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let c = encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[byte as u8]).0.chars().next();
        c.filter(|c| c.is_ascii() || !c.is_control())
    })
});

impl ByteOrder {
    fn unit(self, bytes: &[u8]) -> u32 {
        let shift_in = |unit: u32, &byte: &u8| unit << 8 | u32::from(byte);
        if self == Self::Big { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) }
    }

    fn push_unit(self, bytes: &mut Vec<u8>, unit: u32, width: usize) {
        match self {
            Self::Little => bytes.extend_from_slice(&unit.to_le_bytes()[..width]),
            Self::Big => bytes.extend_from_slice(&unit.to_be_bytes()[size_of::<u32>() - width..]),
        }
    }
}

impl Encoding {
    pub fn named(name: &str) -> Result<Self> {
        // The default is spared the search.
        if name == "utf-8" {
            return Ok(Self::Utf8);
        }
        Ok(match &*name.to_ascii_lowercase().replace(['-', '_', ' '], "") {
            "utf8" | "u8" => Self::Utf8,
            "utf8sig" => Self::MarkedUtf8,
            "ascii" | "usascii" => Self::Ascii,
            "latin1" | "latin" | "l1" | "iso88591" => Self::Latin1,
            "cp1252" | "windows1252" => Self::Windows1252,
            "utf16" => Self::Wide(2, None),
            "utf16le" => Self::Wide(2, Some(ByteOrder::Little)),
            "utf16be" => Self::Wide(2, Some(ByteOrder::Big)),
            "utf32" => Self::Wide(4, None),
            "utf32le" => Self::Wide(4, Some(ByteOrder::Little)),
            "utf32be" => Self::Wide(4, Some(ByteOrder::Big)),
            _ => {
                let supported = "utf-8, utf-8-sig, utf-16, utf-32, ascii, latin-1 and cp1252";
                let message = format!("the encoding '{name:.40}' is not supported, only {supported}");
                return Err(Error::new(&types::LOOKUP_ERROR, message));
            }
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Utf8 | Self::MarkedUtf8 => "utf-8",
            Self::Ascii => "ascii",
            Self::Latin1 => "latin-1",
            Self::Windows1252 => "charmap",
            Self::Wide(2, Some(ByteOrder::Big)) => "utf-16-be",
            Self::Wide(2, _) => "utf-16-le",
            Self::Wide(_, Some(ByteOrder::Big)) => "utf-32-be",
            Self::Wide(..) => "utf-32-le",
        }
    }

    /// The encoding of what is written after the byte-order mark, if this one has a mark.
    pub fn unmarked(self) -> Self {
        match self {
            Self::MarkedUtf8 => Self::Utf8,
            Self::Wide(width, None) => Self::Wide(width, Some(ByteOrder::Little)),
            other => other,
        }
    }

    /// The length of the byte-order mark that `bytes` start with, and the encoding of what follows it.
    pub fn after_mark(self, bytes: &[u8]) -> (usize, Self) {
        match self {
            Self::MarkedUtf8 if bytes.starts_with("\u{feff}".as_bytes()) => (BYTE_ORDER_MARK.len_utf8(), Self::Utf8),
            Self::Wide(width, None) if let Some(first) = bytes.get(..width) => {
                let is_marked = |order: &ByteOrder| order.unit(first) == u32::from(BYTE_ORDER_MARK);
                let marked = [ByteOrder::Little, ByteOrder::Big].into_iter().find(is_marked);
                marked.map_or((0, self.unmarked()), |order| (width, Self::Wide(width, Some(order))))
            }
            _ => (0, self.unmarked()),
        }
    }

    pub fn decode(self, vm: &Vm, bytes: &[u8], on_error: OnError) -> Result<String> {
        let (mut at, encoding) = self.after_mark(bytes);
        let mut text = String::new();
        vm.budget.reserve_text(&mut text, bytes.len())?;
        while let Some((flaw, reason)) = encoding.decode_valid(vm, bytes, at, &mut text)? {
            match on_error {
                OnError::Fail => return Err(encoding.undecodable(vm, bytes, flaw, reason)?),
                OnError::Ignore => {}
                OnError::Replace => append_copies(vm, &mut text, char::REPLACEMENT_CHARACTER, 1)?,
                OnError::Backslash => {
                    bytes[flaw.clone()].iter().try_for_each(|byte| append(vm, &mut text, &format!("\\x{byte:02x}")))?
                }
                OnError::XmlReference | OnError::Unsupported => return Err(unsupported_handler()),
            }
            vm.budget.step()?;
            at = flaw.end;
        }
        Ok(text)
    }

    /// Decodes from `at` up to the first bytes that stand for no character, and gives their place and what is wrong.
    fn decode_valid(
        self,
        vm: &Vm,
        bytes: &[u8],
        mut at: usize,
        text: &mut String,
    ) -> Result<Option<(Range<usize>, &'static str)>> {
        if self == Self::Utf8 {
            let Some(chunk) = bytes[at..].utf8_chunks().next() else { return Ok(None) };
            append(vm, text, chunk.valid())?;
            let start = at + chunk.valid().len();
            let end = start + chunk.invalid().len();
            return Ok(chunk.invalid().first().map(|first| match first {
                0xc2..=0xf4 if end == bytes.len() => (start..end, "unexpected end of data"),
                0xc2..=0xf4 => (start..end, "invalid continuation byte"),
                _ => (start..end, "invalid start byte"),
            }));
        }
        while at < bytes.len() {
            match self.first_character(&bytes[at..]) {
                (length, Ok(c)) => {
                    append_copies(vm, text, c, 1)?;
                    at += length;
                }
                (length, Err(reason)) => return Ok(Some((at..at + length, reason))),
            }
        }
        Ok(None)
    }

    /// How many bytes the first character takes, in any encoding but UTF-8, and the character or what is wrong with it.
    fn first_character(self, bytes: &[u8]) -> (usize, std::result::Result<char, &'static str>) {
        let first = bytes[0];
        match self {
            Self::Wide(width, _) if bytes.len() < width => (bytes.len(), Err("truncated data")),
            Self::Wide(width, order) => {
                let order = order.unwrap_or(ByteOrder::Little);
                let unit = order.unit(&bytes[..width]);
                let is_high_surrogate = width == 2 && (0xd800..0xdc00).contains(&unit);
                if !is_high_surrogate {
                    return (width, char::from_u32(unit).ok_or("illegal encoding"));
                }
                let Some(low) = bytes.get(2..4) else { return (bytes.len(), Err("unexpected end of data")) };
                match char::decode_utf16([unit as u16, order.unit(low) as u16]).next() {
                    Some(Ok(c)) => (4, Ok(c)),
                    _ => (2, Err("illegal UTF-16 surrogate")),
                }
            }
            Self::Windows1252 => (1, WINDOWS_1252[usize::from(first)].ok_or("character maps to <undefined>")),
            Self::Ascii if !first.is_ascii() => (1, Err("ordinal not in range(128)")),
            _ => (1, Ok(first.into())),
        }
    }

    pub fn encode<'a>(self, vm: &Vm, text: &'a str, on_error: OnError) -> Result<Cow<'a, [u8]>> {
        if self == Self::Utf8 {
            return Ok(Cow::Borrowed(text.as_bytes()));
        }
        let encoding = self.unmarked();
        let mut encoded = vm.budget.try_vec(text.len())?;
        if encoding != self {
            encoding.push(vm, &mut encoded, BYTE_ORDER_MARK)?;
        }
        for (index, c) in text.chars().enumerate() {
            if encoding.push(vm, &mut encoded, c)? {
                continue;
            }
            let substitute = match on_error {
                OnError::Fail => return Err(encoding.unencodable(vm, text, index)?),
                OnError::Ignore => String::new(),
                OnError::Replace => "?".to_owned(),
                OnError::Backslash => escape(c),
                OnError::XmlReference => format!("&#{};", u32::from(c)),
                OnError::Unsupported => return Err(unsupported_handler()),
            };
            bytes::append(vm, &mut encoded, substitute.as_bytes())?;
        }
        Ok(Cow::Owned(encoded))
    }

    /// Adds a character, and says so, if the encoding has it.
    fn push(self, vm: &Vm, encoded: &mut Vec<u8>, c: char) -> Result<bool> {
        vm.budget.reserve(encoded, size_of::<char>())?;
        match self {
            Self::Utf8 | Self::MarkedUtf8 => encoded.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Self::Wide(2, Some(order)) => {
                c.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| order.push_unit(encoded, unit.into(), 2));
            }
            Self::Wide(width, Some(order)) => order.push_unit(encoded, c.into(), width),
            _ if let Some(byte) = self.byte_for(c) => encoded.push(byte),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// For an encoding with one byte for each character.
    fn byte_for(self, c: char) -> Option<u8> {
        match self {
            _ if c.is_ascii() => Some(c as u8),
            Self::Latin1 => u8::try_from(c).ok(),
            Self::Windows1252 => WINDOWS_1252.iter().position(|&known| known == Some(c)).map(|byte| byte as u8),
            _ => None,
        }
    }

    fn undecodable(self, vm: &Vm, bytes: &[u8], flaw: Range<usize>, reason: &str) -> Result<Error> {
        let what = match flaw.len() {
            1 => format!("decode byte {:#04x} in position {}", bytes[flaw.start], flaw.start),
            _ => format!("decode bytes in position {}-{}", flaw.start, flaw.end - 1),
        };
        self.failure(vm, &types::UNICODE_DECODE_ERROR, &what, vm.bytes(bytes)?, flaw, reason)
    }

    fn unencodable(self, vm: &Vm, text: &str, start: usize) -> Result<Error> {
        let mut missing = text.chars().skip(start).take_while(|&c| self.byte_for(c).is_none());
        let first = missing.next().unwrap_or_default();
        let end = start + 1 + missing.count();
        let what = match end - start {
            1 => format!("encode character '{}' in position {start}", escape(first)),
            _ => format!("encode characters in position {start}-{}", end - 1),
        };
        let reason = match self {
            Self::Ascii => "ordinal not in range(128)",
            Self::Latin1 => "ordinal not in range(256)",
            _ => "character maps to <undefined>",
        };
        self.failure(vm, &types::UNICODE_ENCODE_ERROR, &what, vm.str(text)?, start..end, reason)
    }

    /// An exception with the attributes that Python gives it.
    fn failure(
        self,
        vm: &Vm,
        class: &'static Type,
        what: &str,
        object: Value,
        flaw: Range<usize>,
        reason: &str,
    ) -> Result<Error> {
        let mut error = Error::new(class, format!("'{}' codec can't {what}: {reason}", self.name()));
        let exception = error.exception(vm)?;
        let attributes = [
            ("encoding", vm.str(self.name())?),
            ("object", object),
            ("start", flaw.start.into_value(vm)?),
            ("end", flaw.end.into_value(vm)?),
            ("reason", vm.str(reason)?),
        ];
        for (name, value) in attributes {
            exception.set(vm, &vm.intern(name)?, value)?;
        }
        Ok(error)
    }
}

fn escape(c: char) -> String {
    let mut escape = String::new();
    ops::push_escape(&mut escape, c);
    escape
}
