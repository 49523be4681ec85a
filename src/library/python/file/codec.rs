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
            Some(end) => Newline::Only(
                ["\n", "\r", "\r\n"]
                    .into_iter()
                    .find(|known| *known == end)
                    .ok_or_else(|| fault!(Value, "illegal newline {end:?}"))?,
            ),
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
                let starts_character = !is_multibyte || byte & 0xc0 != 0x80;
                let completes_return = follows_return && byte == b'\n';
                let is_dropped = completes_return && self.newline == Newline::Translated;
                is_done = (one_line && follows_return && !completes_return)
                    || (starts_character && !is_dropped && count == most);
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
                is_done = (one_line && ends_line) || (count == most && byte.is_ascii() && !follows_return);
                if is_done {
                    break;
                }
            }
            source.consume(used);
        }
        self.decode(bytes, name)
    }

    fn decode(self, bytes: Vec<u8>, name: &str) -> Result<String> {
        let undecodable = || {
            Error::new(&types::UNICODE_DECODE_ERROR, format!("'{name}' is not text in its encoding"))
                .with_help(Some("pass the right encoding= to open".to_owned()))
        };
        let mut bytes = bytes;
        match self.encoding {
            Encoding::Latin1 => return Ok(bytes.into_iter().map(char::from).collect()),
            // No UTF-8 sequence has this byte, so each one is undecodable by itself.
            Encoding::Ascii => bytes.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = u8::MAX),
            Encoding::Utf8 | Encoding::MarkedUtf8 => {}
        }
        let Some(substitute) = self.substitute else { return String::from_utf8(bytes).map_err(|_| undecodable()) };
        Ok(bytes
            .utf8_chunks()
            .flat_map(|chunk| [chunk.valid(), if chunk.invalid().is_empty() { "" } else { substitute }])
            .collect())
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
        let byte = |c: char| match (u8::try_from(c).ok().filter(|&byte| byte <= highest), self.substitute) {
            (Some(byte), _) => Some(Ok(byte)),
            (None, Some(substitute)) => (!substitute.is_empty()).then_some(Ok(b'?')),
            (None, None) => {
                Some(Err(Error::new(&types::UNICODE_ENCODE_ERROR, format!("the file's encoding has no {c:?}"))))
            }
        };
        text.chars().filter_map(byte).collect::<Result<Vec<u8>>>().map(Cow::Owned)
    }
}
