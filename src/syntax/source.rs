//! A file's text, and places in it.

use std::sync::Arc;

use super::SyntaxError;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    first_invalid_byte: Option<usize>,
}

impl Source {
    /// Drops a byte-order mark and turns every line end into `\n`.
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), text: normalize(text), first_invalid_byte: None })
    }

    /// A source from a file's bytes. Invalid UTF-8 is reported, with its place, on compiling.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Arc<Self> {
        let first_invalid_byte = match bytes.utf8_chunks().next() {
            // Places count in the normalized text, which may be shorter than the file.
            Some(chunk) if !chunk.invalid().is_empty() => Some(normalize(chunk.valid()).len()),
            _ => None,
        };
        Arc::new(Self { name: name.to_owned(), text: normalize(&String::from_utf8_lossy(bytes)), first_invalid_byte })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, in characters, where `span` starts. Both count from 1.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(span.start as usize)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    /// What makes the text unfit to parse at all.
    pub(super) fn defect(&self) -> Option<SyntaxError> {
        if u32::try_from(self.text.len()).is_err() {
            return Some(SyntaxError::new(Span::default(), "the source is larger than 4 GiB"));
        }
        if let Some(at) = self.first_invalid_byte {
            let span = Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8());
            return Some(SyntaxError::new(span, "the file is not valid UTF-8; save it as UTF-8"));
        }
        let at = self.text.find('\0')?;
        Some(SyntaxError::new(Span::new(at, at + 1), "the source contains a NUL character"))
    }
}

fn normalize(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}
