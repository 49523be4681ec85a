//! Decodes string literals.

use std::ops::Range;

use super::ast::{ExprKind, Literal, Piece};
use super::{Result, Span, SyntaxError, fstring};

/// A string token, taken apart.
struct Quoted<'a> {
    prefix: &'a str,
    /// Where the text between the quotes is.
    body: Range<usize>,
}

impl<'a> Quoted<'a> {
    fn of(text: &'a str, token: Span) -> Self {
        let spelling = &text[token.range()];
        let quote_at = spelling.find(['"', '\'']).unwrap_or_default();
        let (prefix, quoted) = spelling.split_at(quote_at);
        let is_triple = quoted.starts_with("\"\"\"") || quoted.starts_with("'''");
        let quotes = if is_triple { 3 } else { 1 };
        Self { prefix, body: token.start as usize + quote_at + quotes..token.end as usize - quotes }
    }

    fn has(&self, letter: char) -> bool {
        self.prefix.contains([letter, letter.to_ascii_uppercase()])
    }
}

/// The expression for adjacent string tokens.
pub fn join(text: &str, tokens: &[Span]) -> Result<ExprKind> {
    if tokens.iter().any(|token| Quoted::of(text, *token).has('b')) {
        return join_bytes(text, tokens);
    }
    let mut pieces = Vec::new();
    for token in tokens {
        let quoted = Quoted::of(text, *token);
        let raw = quoted.has('r');
        if quoted.has('f') {
            fstring::parse(&text[..quoted.body.end], quoted.body.start, raw, &mut pieces)?;
        } else {
            push_text(&mut pieces, &unescape(&text[quoted.body], raw, *token)?);
        }
    }
    Ok(match &pieces[..] {
        [] => ExprKind::Literal(Literal::Str("".into())),
        [Piece::Text(only)] => ExprKind::Literal(Literal::Str(only.as_str().into())),
        _ => ExprKind::FString(pieces),
    })
}

fn join_bytes(text: &str, tokens: &[Span]) -> Result<ExprKind> {
    let mut bytes = Vec::new();
    for &token in tokens {
        let quoted = Quoted::of(text, token);
        let body = &text[quoted.body.clone()];
        if !quoted.has('b') {
            return Err(SyntaxError::new(token, "bytes and a string cannot be joined"));
        }
        if !body.is_ascii() {
            return Err(SyntaxError::new(token, "a bytes literal can only hold ASCII; use \\x, or encode a string"));
        }
        let decoded = if quoted.has('r') { body } else { &decode_escapes(body, false, token)? };
        // As in Python, an octal escape keeps only its low eight bits.
        bytes.extend(decoded.chars().map(|c| c as u8));
    }
    Ok(ExprKind::Literal(Literal::Bytes(bytes.into())))
}

/// Adds text, to the last piece if that is text too.
pub fn push_text(pieces: &mut Vec<Piece>, text: &str) {
    match pieces.last_mut() {
        _ if text.is_empty() => {}
        Some(Piece::Text(last)) => last.push_str(text),
        _ => pieces.push(Piece::Text(text.to_owned())),
    }
}

/// The text that a literal's `body` stands for. An error is reported at `span`.
pub fn unescape(body: &str, raw: bool, span: Span) -> Result<String> {
    if raw { Ok(body.to_owned()) } else { decode_escapes(body, true, span) }
}

/// Bytes have no escapes for Unicode.
fn decode_escapes(body: &str, has_unicode: bool, span: Span) -> Result<String> {
    let mut decoded = String::with_capacity(body.len());
    let mut rest = body;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.push_str(before);
        let mut chars = after.chars();
        let escape = chars.next();
        rest = chars.as_str();
        match escape {
            Some('\n') => {}
            Some(same @ ('\\' | '\'' | '"')) => decoded.push(same),
            Some('a') => decoded.push('\x07'),
            Some('b') => decoded.push('\x08'),
            Some('f') => decoded.push('\x0c'),
            Some('n') => decoded.push('\n'),
            Some('r') => decoded.push('\r'),
            Some('t') => decoded.push('\t'),
            Some('v') => decoded.push('\x0b'),
            Some('0'..='7') => {
                let digits = after.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
                decoded.push(code_point(after, digits, 8, span)?);
                rest = &after[digits..];
            }
            Some(letter @ ('x' | 'u' | 'U')) if has_unicode || letter == 'x' => {
                let digits = match letter {
                    'x' => 2,
                    'u' => 4,
                    _ => 8,
                };
                decoded.push(code_point(rest, digits, 16, span)?);
                rest = &rest[digits..];
            }
            Some('N') if has_unicode => {
                return Err(SyntaxError::new(
                    span,
                    r"\N{...} escapes are not supported; write the character or \uXXXX",
                ));
            }
            // Python keeps the backslash of an escape that it does not know.
            other => {
                decoded.push('\\');
                decoded.extend(other);
            }
        }
    }
    decoded.push_str(rest);
    Ok(decoded)
}

/// The character whose number is the first `digits` digits of `text`.
fn code_point(text: &str, digits: usize, radix: u32, span: Span) -> Result<char> {
    // `from_str_radix` alone would also take a sign.
    let spelling = text.get(..digits).filter(|spelling| spelling.chars().all(|digit| digit.is_digit(radix)));
    let Some(number) = spelling.and_then(|spelling| u32::from_str_radix(spelling, radix).ok()) else {
        let message = format!("this escape needs {digits} hexadecimal digits; use a raw string for a backslash");
        return Err(SyntaxError::new(span, message));
    };
    char::from_u32(number).ok_or_else(|| SyntaxError::new(span, format!("U+{number:04X} is not a Unicode character")))
}
