//! Turns a file's bytes into text and back: encodings and line ends.

use super::channel::Channel;
use crate::library::prelude::*;
use crate::library::python::text::encoding::{Encoding, OnError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Newline {
    /// Any line end is read as `\n`.
    Translated,
    /// Any line end ends a line, and is read as it is.
    Any,
    /// Only this ends a line, and `\n` is written as it.
    Only(&'static str),
}

impl Newline {
    pub fn named(newline: Option<&str>) -> Result<Self> {
        Ok(match newline {
            None => Self::Translated,
            Some("") => Self::Any,
            Some("\n") => Self::Only("\n"),
            Some("\r") => Self::Only("\r"),
            Some("\r\n") => Self::Only("\r\n"),
            Some(other) => bail!(Value, "illegal newline {other:?}"),
        })
    }
}

#[derive(Clone, Copy)]
pub struct Codec {
    pub encoding: Encoding,
    pub newline: Newline,
    pub on_error: OnError,
}

/// In UTF-8, each byte of a character after its first has the form `10xxxxxx`.
fn is_continuation(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

impl Codec {
    pub const DEFAULT_ENCODING: &str = "UTF-8";
    pub const STANDARD_STREAM: Self =
        Self { encoding: Encoding::Utf8, newline: Newline::Only("\n"), on_error: OnError::Fail };

    /// From the arguments of `open`.
    pub fn new(encoding: &str, errors: Option<&str>, newline: Option<&str>) -> Result<Self> {
        let encoding = Encoding::named(encoding)?;
        Ok(Self { encoding, newline: Newline::named(newline)?, on_error: errors.map_or(OnError::Fail, OnError::named) })
    }

    /// Reads up to `most` characters, and with `one_line` no further than a line end. It takes no byte beyond them, so
    /// the source's position is always that of the text. The encoding must spell ASCII as itself.
    pub fn read(self, vm: &Vm, source: &Channel, most: usize, one_line: bool) -> Result<String> {
        let mut reading =
            Reading { codec: self, most, one_line, bytes: Vec::new(), count: 0, follows_return: false, is_done: false };
        reading.is_done = most == 0 && source.access()?.reads;
        while !reading.is_done {
            source.offer(vm, |available| reading.take(vm, available))?;
        }
        let bytes = match String::from_utf8(reading.bytes) {
            Ok(text) if self.encoding == Encoding::Utf8 || text.is_ascii() => return Ok(text),
            Ok(text) => text.into_bytes(),
            Err(error) => error.into_bytes(),
        };
        self.encoding.decode(vm, &bytes, self.on_error).map_err(|error| {
            let name = source.name.as_deref().unwrap_or("the file");
            let help = format!("'{name}' is not text in its encoding; pass the right encoding= to open");
            let is_undecodable = error.is(&types::UNICODE_DECODE_ERROR);
            error.with_help(is_undecodable.then_some(help))
        })
    }

    pub fn write(self, vm: &Vm, sink: &Channel, text: &str) -> Result<()> {
        let text = match self.newline {
            Newline::Only(end) if end != "\n" => {
                vm.budget.admit(end.len() * text.len())?;
                &text.replace('\n', end)
            }
            _ => text,
        };
        sink.write(vm, &self.encoding.encode(vm, text, self.on_error)?)
    }
}

/// A read in progress.
struct Reading {
    codec: Codec,
    most: usize,
    one_line: bool,
    bytes: Vec<u8>,
    /// Of characters.
    count: usize,
    follows_return: bool,
    is_done: bool,
}

impl Reading {
    /// Takes what it wants of the next bytes, and says how many that is.
    fn take(&mut self, vm: &Vm, available: &[u8]) -> Result<usize> {
        let mut used = 0;
        self.is_done = available.is_empty();
        while !self.is_done && used < available.len() {
            // With no count to keep, only a line end needs a look.
            if self.most == usize::MAX && !self.follows_return {
                let rest = &available[used..];
                let plain = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
                vm.budget.reserve(&mut self.bytes, plain.len() + 1)?;
                self.bytes.extend_from_slice(plain);
                used += plain.len();
            }
            if let Some(&byte) = available.get(used) {
                used += usize::from(self.take_byte(vm, byte)?);
            }
        }
        Ok(used)
    }

    /// Says whether the byte belongs to this read.
    fn take_byte(&mut self, vm: &Vm, byte: u8) -> Result<bool> {
        let Codec { encoding, newline, .. } = self.codec;
        let starts_character = encoding != Encoding::Utf8 || !is_continuation(byte);
        let completes_return = self.follows_return && byte == b'\n';
        let is_dropped = completes_return && newline == Newline::Translated;
        let is_past_line = self.one_line && self.follows_return && !completes_return;
        let is_past_count = starts_character && !is_dropped && self.count == self.most;
        if is_past_line || is_past_count {
            self.is_done = true;
            return Ok(false);
        }
        self.follows_return = byte == b'\r' && !matches!(newline, Newline::Only(_));
        if !is_dropped {
            vm.budget.reserve(&mut self.bytes, 1)?;
            self.bytes.push(if self.follows_return && newline == Newline::Translated { b'\n' } else { byte });
            self.count += usize::from(starts_character);
        }
        let ends_line = match newline {
            Newline::Only(end) => self.bytes.ends_with(end.as_bytes()),
            _ => byte == b'\n',
        };
        // After a `\r` or a byte that is not ASCII, only the next byte shows whether more belongs to it.
        let is_complete = byte.is_ascii() && !self.follows_return;
        self.is_done = (self.one_line && ends_line) || (self.count == self.most && is_complete);
        Ok(true)
    }
}
