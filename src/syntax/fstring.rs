//! Splits an f-string into text and fields, and parses each field's expression.

use super::ast::Piece;
use super::strings::{push_text, unescape};
use super::{Result, Span, SyntaxError, parser};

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
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// Reads to the end of the string or, inside a format spec, to the `}` that ends the spec.
    fn pieces(&mut self, depth: usize, pieces: &mut Vec<Piece>) -> Result<()> {
        loop {
            let end = self.text[self.at..].find(['{', '}']).map_or(self.text.len(), |length| self.at + length);
            push_text(pieces, &unescape(&self.text[self.at..end], self.raw, Span::new(self.at, end))?);
            self.at = end;
            if depth == 0 && (self.eat("{{") || self.eat("}}")) {
                push_text(pieces, &self.text[end..=end]);
            } else if self.eat("{") {
                self.field(depth, pieces)?;
            } else if depth > 0 || end == self.text.len() {
                return Ok(());
            } else {
                return Err(self.error("a single '}' is not allowed"));
            }
        }
    }

    fn field(&mut self, depth: usize, pieces: &mut Vec<Piece>) -> Result<()> {
        if depth > 1 {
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
        let echoes = self.eat("=");
        if echoes {
            self.at = self.text.len() - self.text[self.at..].trim_start().len();
            push_text(pieces, &self.text[start..self.at]);
        }
        let mut conversion = None;
        if self.eat("!") {
            conversion = self.text[self.at..].chars().next().filter(|letter| "rsa".contains(*letter));
            conversion.ok_or_else(|| self.error("the conversion must be 's', 'r' or 'a'"))?;
            self.at += 1;
        }
        let mut spec = Vec::new();
        if self.eat(":") {
            self.pieces(depth + 1, &mut spec)?;
        } else if echoes {
            conversion.get_or_insert('r');
        }
        if !self.eat("}") {
            return Err(self.error("expected '}'"));
        }
        pieces.push(Piece::Field { value, conversion, spec });
        Ok(())
    }

    /// Moves to the first `!`, `:`, `=` or `}` that is outside brackets and strings.
    fn skip_expression(&mut self) {
        let bytes = self.text.as_bytes();
        let mut brackets = 0usize;
        let mut quote = None;
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                _ if quote.is_some() => quote = quote.filter(|&open| open != byte),
                b'\'' | b'"' => quote = Some(byte),
                b'(' | b'[' | b'{' => brackets += 1,
                b')' | b']' | b'}' if brackets > 0 => brackets -= 1,
                b'!' | b'=' | b'<' | b'>' if bytes.get(self.at + 1) == Some(&b'=') => self.at += 1,
                b'!' | b':' | b'=' | b'}' if brackets == 0 => return,
                _ => {}
            }
            self.at += 1;
        }
    }
}
