//! Turns a file's bytes into text and back: encodings and line ends.

use std::borrow::Cow;
use std::io::{self, BufRead};

use crate::library::prelude::*;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    /// UTF-8 after a byte-order mark.
    MarkedUtf8,
    Ascii,
    Latin1,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Newline {
    /// Any line end is read as `\n`.
    Translated,
    /// Any line end ends a line, and is read as it is.
    Any,
    /// Only this ends a line, and `\n` is written as it.
    Only(&'static str),
}

#[derive(Clone, Copy)]
pub struct Codec {
    pub encoding: Encoding,
    pub newline: Newline,
    /// What stands for undecodable bytes, if they are not an error.
    substitute: Option<&'static str>,
}

/// In UTF-8, each byte of a character after its first has the form `10xxxxxx`.
fn is_continuation(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

impl Codec {
    pub const STANDARD_STREAM: Self = Self { encoding: Encoding::Utf8, newline: Newline::Only("\n"), substitute: None };

    /// From the arguments of `open`.
    pub fn new(encoding: &str, errors: Option<&str>, newline: Option<&str>) -> Result<Self> {
        let encoding = match &*encoding.to_ascii_lowercase().replace(['-', '_'], "") {
            "utf8" => Encoding::Utf8,
            "utf8sig" => Encoding::MarkedUtf8,
            "ascii" | "usascii" => Encoding::Ascii,
            "latin1" | "iso88591" => Encoding::Latin1,
            _ => {
                let message = format!(
                    "open() does not support the encoding '{encoding}', only utf-8, utf-8-sig, ascii and latin-1"
                );
                return Err(Error::new(&types::LOOKUP_ERROR, message));
            }
        };
        let substitute = match errors {
            None | Some("strict") => None,
            Some("ignore") => Some(""),
            Some("replace") => Some("\u{fffd}"),
            Some(other) => bail!(NotImplemented, "open() does not support errors='{other}'"),
        };
        let newline = match newline {
            None => Newline::Translated,
            Some("") => Newline::Any,
            Some("\n") => Newline::Only("\n"),
            Some("\r") => Newline::Only("\r"),
            Some("\r\n") => Newline::Only("\r\n"),
            Some(other) => bail!(Value, "illegal newline {other:?}"),
        };
        Ok(Self { encoding, newline, substitute })
    }

    /// Reads up to `most` characters, and with `one_line` no further than a line end. It takes no
    /// byte beyond them, so the source's position is always that of the text.
    pub fn read(self, vm: &Vm, source: &mut dyn BufRead, name: &str, most: usize, one_line: bool) -> Result<String> {
        let failed = |error: io::Error| Error::io(&error, name);
        let is_multibyte = matches!(self.encoding, Encoding::Utf8 | Encoding::MarkedUtf8);
        let mut bytes = Vec::new();
        let mut count = 0;
        let mut follows_return = false;
        let mut is_done = most == 0;
        while !is_done {
            vm.budget.poll()?;
            let available = match source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                available => available.map_err(failed)?,
            };
            let mut used = 0;
            is_done = available.is_empty();
            for &byte in available {
                let starts_character = !is_multibyte || !is_continuation(byte);
                let completes_return = follows_return && byte == b'\n';
                let is_dropped = completes_return && self.newline == Newline::Translated;
                let is_past_line = one_line && follows_return && !completes_return;
                let is_past_count = starts_character && !is_dropped && count == most;
                is_done = is_past_line || is_past_count;
                if is_done {
                    break;
                }
                used += 1;
                follows_return = byte == b'\r' && !matches!(self.newline, Newline::Only(_));
                if !is_dropped {
                    vm.budget.reserve(&mut bytes, 1)?;
                    bytes.push(if follows_return && self.newline == Newline::Translated { b'\n' } else { byte });
                    count += usize::from(starts_character);
                }
                let ends_line = match self.newline {
                    Newline::Only(end) => bytes.ends_with(end.as_bytes()),
                    _ => byte == b'\n',
                };
                // After a `\r` or a byte that is not ASCII, only the next byte shows whether more belongs to it.
                let is_complete = byte.is_ascii() && !follows_return;
                is_done = (one_line && ends_line) || (count == most && is_complete);
                if is_done {
                    break;
                }
            }
            source.consume(used);
        }
        self.decode(bytes, name)
    }

    fn decode(self, mut bytes: Vec<u8>, name: &str) -> Result<String> {
        let undecodable = || {
            Error::new(&types::UNICODE_DECODE_ERROR, format!("'{name}' is not text in its encoding"))
                .with_help(Some("pass the right encoding= to open".to_owned()))
        };
        match self.encoding {
            Encoding::Latin1 => return Ok(bytes.into_iter().map(char::from).collect()),
            // No UTF-8 sequence has this byte, so each one is undecodable by itself.
            Encoding::Ascii => {
                for byte in bytes.iter_mut().filter(|byte| !byte.is_ascii()) {
                    *byte = u8::MAX;
                }
            }
            Encoding::Utf8 | Encoding::MarkedUtf8 => {}
        }
        let Some(substitute) = self.substitute else { return String::from_utf8(bytes).map_err(|_| undecodable()) };
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                text.push_str(substitute);
            }
        }
        Ok(text)
    }

    pub fn encode(self, text: &str) -> Result<Cow<'_, [u8]>> {
        let text = match self.newline {
            Newline::Only(end) if end != "\n" => Cow::Owned(text.replace('\n', end)),
            _ => Cow::Borrowed(text),
        };
        let highest = match (self.encoding, &text) {
            (Encoding::Ascii, _) => 0x7f,
            (Encoding::Latin1, _) => 0xff,
            (_, Cow::Borrowed(text)) => return Ok(Cow::Borrowed(text.as_bytes())),
            _ => return Ok(text.into_owned().into_bytes().into()),
        };
        let mut bytes = Vec::new();
        for c in text.chars() {
            match (u8::try_from(c), self.substitute) {
                (Ok(byte), _) if byte <= highest => bytes.push(byte),
                (_, Some("")) => {}
                // The replacement character is not in these encodings either.
                (_, Some(_)) => bytes.push(b'?'),
                (_, None) => {
                    let message = format!("the file's encoding has no {c:?}");
                    return Err(Error::new(&types::UNICODE_ENCODE_ERROR, message));
                }
            }
        }
        Ok(Cow::Owned(bytes))
    }
}
