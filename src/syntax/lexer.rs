//! Turns logos's tokens into the parser's: it tracks brackets and indentation, and finds the ends
//! of strings and of names that are not ASCII.

use logos::Logos;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::token::Token;
use super::{Problem, Result, Span, SyntaxError};

pub const MAX_INDENTS: usize = 100;
const MAX_BRACKETS: usize = 200;
const TAB_STOP: usize = 8;

/// A token between the offsets of its start and its end, as LALRPOP takes it.
pub type Spanned = (usize, Token, usize);

/// The width of an indentation with tab stops of 8 and of 1. Both must order lines alike.
#[derive(Clone, Copy, Default, PartialEq)]
struct Indent {
    wide: usize,
    narrow: usize,
}

impl Indent {
    /// Measures the blanks that `line` starts with.
    fn of(line: &str) -> Self {
        let mut indent = Self::default();
        for byte in line.bytes() {
            indent = match byte {
                b' ' => Self { wide: indent.wide + 1, narrow: indent.narrow + 1 },
                b'\t' => Self { wide: (indent.wide + 1).next_multiple_of(TAB_STOP), narrow: indent.narrow + 1 },
                // In Python a form feed starts the count again.
                b'\x0c' => Self::default(),
                _ => break,
            };
        }
        indent
    }
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    indents: Vec<Indent>,
    /// Where each bracket that is still open stands.
    brackets: Vec<usize>,
    /// Whether all of the text counts as bracketed, as the field of an f-string does.
    enclosed: bool,
    line_is_empty: bool,
    tokens: Vec<Spanned>,
}

impl<'a> Lexer<'a> {
    /// The tokens of a file, up to its first error.
    pub fn file(text: &'a str) -> (Vec<Spanned>, Option<SyntaxError>) {
        let mut lexer = Self::new(text, 0, false);
        let error = lexer.run().err();
        super::soft_keywords::mark(text, &mut lexer.tokens);
        (lexer.tokens, error)
    }

    /// The tokens of `text[start..]`, as a statement in parentheses.
    pub fn field(text: &'a str, start: usize) -> (Vec<Spanned>, Option<SyntaxError>) {
        let mut lexer = Self::new(text, start, true);
        lexer.tokens.push((start, Token::OpenParen, start));
        let error = lexer.run().err();
        (lexer.tokens, error)
    }

    fn new(text: &'a str, at: usize, enclosed: bool) -> Self {
        Self {
            text,
            at,
            indents: Vec::new(),
            brackets: Vec::new(),
            enclosed,
            line_is_empty: !enclosed,
            tokens: Vec::new(),
        }
    }

    fn run(&mut self) -> Result<()> {
        let mut line_start = self.at;
        while let Some((start, token)) = self.next_token()? {
            if token == Token::Newline {
                let is_in_brackets = self.enclosed || !self.brackets.is_empty();
                if !is_in_brackets {
                    self.end_line(start);
                    line_start = self.at;
                }
                continue;
            }
            if std::mem::take(&mut self.line_is_empty) {
                self.indent(line_start, start)?;
            }
            self.track_brackets(token, start)?;
            self.tokens.push((start, token, self.at));
        }
        if let Some(&open) = self.brackets.last() {
            let message = format!("'{}' was never closed", &self.text[open..=open]);
            return Err(SyntaxError::new(Span::new(open, open + 1), message).of(Problem::Unfinished));
        }
        let end = self.text.len();
        if self.enclosed {
            self.tokens.push((end, Token::CloseParen, end));
        }
        self.end_line(end);
        self.tokens.extend(self.indents.iter().map(|_| (end, Token::Dedent, end)));
        Ok(())
    }

    fn end_line(&mut self, at: usize) {
        if !self.line_is_empty {
            self.tokens.push((at, Token::Newline, at));
        }
        self.line_is_empty = true;
    }

    /// The next token and its start. It ends at `self.at`.
    fn next_token(&mut self) -> Result<Option<(usize, Token)>> {
        let mut logos = Token::lexer(&self.text[self.at..]);
        let Some(token) = logos.next() else { return Ok(None) };
        let start = self.at + logos.span().start;
        let end = self.at + logos.span().end;
        let error = |message: &str| Err(SyntaxError::new(Span::new(start, end), message));
        let Ok(token) = token else {
            // Logos knows only names in ASCII, so this may be the start of another.
            let found = self.text[start..].chars().next().unwrap_or_default();
            if is_xid_start(found) {
                self.at = self.end_of_name(start);
                return Ok(Some((start, Token::Name)));
            }
            let is_last = start + found.len_utf8() == self.text.len();
            return Err(unexpected_character(found, start, is_last));
        };
        self.at = end;
        match token {
            Token::Str => self.at = self.end_of_string(start, end - 1)?,
            // A letter outside ASCII continues the word, which is then a name even if it began as a keyword.
            _ if Token::is_word(&self.text[start..end]) && self.end_of_name(end) > end => {
                self.at = self.end_of_name(end);
                return Ok(Some((start, Token::Name)));
            }
            Token::Async => return error("async and await are not supported"),
            _ => {}
        }
        Ok(Some((start, token)))
    }

    fn end_of_name(&self, from: usize) -> usize {
        self.text[from..].find(|c| !is_xid_continue(c)).map_or(self.text.len(), |length| from + length)
    }

    fn end_of_string(&self, start: usize, quote_at: usize) -> Result<usize> {
        let opening = Span::new(start, quote_at + 1);
        let bytes = self.text.as_bytes();
        let triple = [bytes[quote_at]; 3];
        let is_triple = bytes[quote_at..].starts_with(&triple);
        let closing = if is_triple { &triple[..] } else { &triple[..1] };
        let mut at = quote_at + closing.len();
        while at < bytes.len() && (is_triple || bytes[at] != b'\n') {
            if bytes[at..].starts_with(closing) {
                return Ok(at + closing.len());
            }
            // Even in a raw string, a backslash keeps the next character from ending it.
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        let problem = if is_triple { Problem::Unfinished } else { Problem::Syntax };
        Err(SyntaxError::new(opening, "this string is never closed").of(problem))
    }

    fn track_brackets(&mut self, token: Token, at: usize) -> Result<()> {
        let error = |message: String| Err(SyntaxError::new(Span::new(at, at + 1), message));
        let opener = match token {
            Token::OpenParen | Token::OpenBracket | Token::OpenBrace => {
                self.brackets.push(at);
                if self.brackets.len() > MAX_BRACKETS {
                    return error("too many nested brackets".into());
                }
                return Ok(());
            }
            Token::CloseParen => "(",
            Token::CloseBracket => "[",
            Token::CloseBrace => "{",
            _ => return Ok(()),
        };
        let closer = &self.text[at..=at];
        match self.brackets.pop().map(|open| &self.text[open..=open]) {
            Some(open) if open == opener => Ok(()),
            Some(open) => error(format!("closing '{closer}' does not match opening '{open}'")),
            None => error(format!("unmatched '{closer}'")),
        }
    }

    /// Opens a block, or closes some, as the indentation before a line's first token asks.
    fn indent(&mut self, line_start: usize, first_token: usize) -> Result<()> {
        let new = Indent::of(&self.text[line_start..first_token]);
        let span = Span::new(first_token, self.at);
        let error = |message| Err(SyntaxError::new(span, message).of(Problem::Indentation));
        let current = |indents: &[Indent]| indents.last().copied().unwrap_or_default();
        let old = current(&self.indents);
        if new.wide > old.wide && new.narrow > old.narrow {
            self.indents.push(new);
            self.tokens.push((first_token, Token::Indent, self.at));
            return if self.indents.len() > MAX_INDENTS { error("too many levels of indentation") } else { Ok(()) };
        }
        while new.wide < current(&self.indents).wide {
            self.indents.pop();
            self.tokens.push((first_token, Token::Dedent, first_token));
        }
        let level = current(&self.indents);
        if level == new {
            return Ok(());
        }
        let depends_on_tab_width = level.wide == new.wide || new.wide > old.wide;
        if depends_on_tab_width {
            return error("inconsistent use of tabs and spaces in indentation");
        }
        error("this line's indentation matches no outer level")
    }
}

fn unexpected_character(found: char, at: usize, is_last: bool) -> SyntaxError {
    let span = Span::new(at, at + found.len_utf8());
    let hint = match found {
        '\\' if is_last => return SyntaxError::new(span, "the last line is continued").of(Problem::Unfinished),
        '\\' => return SyntaxError::new(span, "a backslash outside a string must end its line"),
        '“' | '”' | '‘' | '’' => "; use straight quotes",
        '−' | '–' | '—' => "; use '-'",
        '\u{a0}' => "; use an ordinary space",
        '!' => "; negation is 'not'",
        _ => "",
    };
    SyntaxError::new(span, format!("invalid character {found:?} (U+{:04X}){hint}", u32::from(found)))
}
