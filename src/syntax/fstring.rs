//! Splits an f-string into text and fields, and parses each field's expression.

use super::ast::Piece;
use super::strings::{push_text, unescape};
use super::{Result, Span, SyntaxError, parser};

/// A field's format spec may hold fields, but theirs may not.
const DEEPEST_FIELD: usize = 1;

/// Appends the pieces of the f-string whose body is `text[start..]`.
pub fn parse(text: &str, start: usize, raw: bool, pieces: &mut Vec<Piece>) -> Result<()> {
    Splitter { text, at: start, raw }.pieces(0, pieces)
}

struct Splitter<'a> {
    text: &'a str,
    at: usize,
    raw: bool,
}

impl Splitter<'_> {
    fn error(&self, message: &str) -> SyntaxError {
        SyntaxError::new(Span::new(self.at, self.text.ceil_char_boundary(self.at + 1)), format!("f-string: {message}"))
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.text[self.at..].starts_with(expected);
        if found {
            self.at += expected.len();
        }
        found
    }

    /// Reads to the end of the string or, inside a format spec, to the `}` that ends the spec.
    fn pieces(&mut self, depth: usize, pieces: &mut Vec<Piece>) -> Result<()> {
        loop {
            let is_in_spec = depth > 0;
            let end = self.text[self.at..].find(['{', '}']).map_or(self.text.len(), |length| self.at + length);
            push_text(pieces, &unescape(&self.text[self.at..end], self.raw, Span::new(self.at, end))?);
            self.at = end;
            if !is_in_spec && (self.eat("{{") || self.eat("}}")) {
                push_text(pieces, &self.text[end..=end]);
            } else if self.eat("{") {
                self.field(depth, pieces)?;
            } else if is_in_spec || end == self.text.len() {
                return Ok(());
            } else {
                return Err(self.error("a single '}' is not allowed"));
            }
        }
    }

    /// Reads a field, whose `{` has been read.
    fn field(&mut self, depth: usize, pieces: &mut Vec<Piece>) -> Result<()> {
        if depth > DEEPEST_FIELD {
            return Err(self.error("fields are nested too deeply"));
        }
        let start = self.at;
        self.skip_expression();
        if self.at == self.text.len() {
            return Err(self.error("expected '}'"));
        }
        if self.text[start..self.at].trim().is_empty() {
            return Err(self.error("a field needs an expression"));
        }
        let value = parser::parse_field(&self.text[..self.at], start)?;
        // `{x = }` shows its own text, with the blanks, before the value.
        let echoes = self.eat("=");
        if echoes {
            self.at = self.text.len() - self.text[self.at..].trim_start().len();
            push_text(pieces, &self.text[start..self.at]);
        }
        let mut conversion = self.conversion()?;
        let mut spec = Vec::new();
        if self.eat(":") {
            self.pieces(depth + 1, &mut spec)?;
        } else if echoes {
            // Python echoes with `repr`, unless there is a spec.
            conversion.get_or_insert('r');
        }
        if !self.eat("}") {
            return Err(self.error("expected '}'"));
        }
        pieces.push(Piece::Field { value, conversion, spec });
        Ok(())
    }

    /// Reads `!r`, `!s` or `!a`, if one comes next.
    fn conversion(&mut self) -> Result<Option<char>> {
        if !self.eat("!") {
            return Ok(None);
        }
        let Some(letter @ ('r' | 's' | 'a')) = self.text[self.at..].chars().next() else {
            return Err(self.error("the conversion must be 's', 'r' or 'a'"));
        };
        self.at += 1;
        Ok(Some(letter))
    }

    /// Moves to the first `!`, `:`, `=` or `}` that is outside brackets and strings.
    fn skip_expression(&mut self) {
        let bytes = self.text.as_bytes();
        let mut brackets = 0usize;
        let mut quote = None;
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                _ if quote == Some(byte) => quote = None,
                _ if quote.is_some() => {}
                b'\'' | b'"' => quote = Some(byte),
                b'(' | b'[' | b'{' => brackets += 1,
                b')' | b']' | b'}' if brackets > 0 => brackets -= 1,
                // A comparison such as `!=` is part of the expression.
                b'!' | b'=' | b'<' | b'>' if bytes.get(self.at + 1) == Some(&b'=') => self.at += 1,
                b'!' | b':' | b'=' | b'}' if brackets == 0 => return,
                _ => {}
            }
            self.at += 1;
        }
    }
}
