//! Drives the generated parser and words its errors.

use lalrpop_util::ParseError;

use super::ast::{Block, Expr, StmtKind};
use super::builder::Builder;
use super::lexer::{Lexer, Spanned};
use super::token::Token;
use super::{Problem, Result, Span, SyntaxError};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused)]
    #[rustfmt::skip]
    grammar,
    "/arr.rs"
);

/// How many characters of an unexpected token a message shows.
const LONGEST_QUOTE: usize = 30;

pub fn parse(text: &str) -> Result<Block> {
    parse_tokens(text, Lexer::file(text))
}

/// Parses the expression of an f-string's field, which is `text[start..]`.
pub fn parse_field(text: &str, start: usize) -> Result<Expr> {
    let body = parse_tokens(text, Lexer::field(text, start)).map_err(|error| error.of(Problem::Syntax))?;
    match body.into_iter().next().map(|statement| statement.kind) {
        Some(StmtKind::Expr(value)) => Ok(value),
        _ => Err(SyntaxError::new(Span::new(start, text.len()), "yield inside a larger expression is not supported")),
    }
}

fn parse_tokens(text: &str, (tokens, lexer_error): (Vec<Spanned>, Option<SyntaxError>)) -> Result<Block> {
    let builder = Builder::new(text);
    let mut consumed = 0;
    // The lexer's error comes after its tokens, so that an earlier mistake of grammar is the one reported.
    let stream = tokens.iter().inspect(|_| consumed += 1).copied().map(Ok).chain(lexer_error.clone().map(Err));
    let parsed = grammar::FileParser::new().parse(&builder, stream);
    builder.finish()?;
    parsed.map_err(|error| match error {
        ParseError::User { error } => error,
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => match lexer_error {
            // What follows a bracket that is never closed is rarely the real mistake.
            Some(open)
                if open.problem == Problem::Unfinished
                    && text.get(open.span.start as usize..start).is_some_and(|between| between.contains('\n')) =>
            {
                open.of(Problem::Syntax)
            }
            _ => explain(text, &tokens[..consumed], Span::new(start, end), &expected),
        },
        ParseError::UnrecognizedEof { location, expected } => {
            explain(text, &[], Span::new(location, location), &expected).of(Problem::Unfinished)
        }
        ParseError::ExtraToken { token: (at, ..) } | ParseError::InvalidToken { location: at } => {
            SyntaxError::new(Span::new(at, at), "invalid syntax")
        }
    })
}

/// Words the error for the last of `seen`, which the grammar does not allow.
fn explain(text: &str, seen: &[Spanned], span: Span, expected: &[String]) -> SyntaxError {
    let error = |message: &str| SyntaxError::new(span, message);
    let expects = |terminal: &str| expected.iter().any(|name| name.trim_matches('"') == terminal);
    let found = seen.last().map(|&(_, token, _)| token);
    let is_layout = |&(_, token, _): &Spanned| matches!(token, Token::Newline | Token::Indent | Token::Dedent);
    let line = seen[..seen.len().saturating_sub(1)].rsplit(is_layout).next().unwrap_or_default();
    let first_span = line.first().map_or(Span::default(), |&(start, _, end)| Span::new(start, end));
    let first_word = &text[first_span.range()];

    if expects("Indent") {
        let at_end = span.start as usize == text.len();
        return error("expected an indented block").of(if at_end { Problem::Unfinished } else { Problem::Indentation });
    }
    let follows_try_body = expects("except") && expected.len() == 2;
    match found {
        Some(Token::Indent) => error("unexpected indent").of(Problem::Indentation),
        _ if follows_try_body => error("expected 'except' or 'finally'"),
        Some(_) if expects("case") => error("expected 'case'"),
        None => error("the source ends in the middle of a statement"),
        Some(Token::Newline) if expects(":") && !expects("Newline") => error("expected ':'"),
        Some(Token::Newline | Token::Dedent) => error("the line ends in the middle of a statement"),
        Some(Token::Assign) if matches!(first_word, "if" | "elif" | "while" | "assert") => {
            error("'=' assigns; did you mean '=='?")
        }
        Some(Token::Yield) => error("yield inside a larger expression is not supported"),
        Some(Token::Star) if first_word == "except" => error("except* is not supported"),
        _ if first_word == "print" && line.len() == 1 => error("print is a function; call it with parentheses"),
        Some(Token::Name | Token::Int | Token::Float | Token::Str) if expects(",") && !expects("Newline") => {
            error("invalid syntax; is a comma missing before this?")
        }
        _ => {
            let quote: String = text[span.range()].chars().take(LONGEST_QUOTE).collect();
            error(&format!("invalid syntax: did not expect '{quote}' here"))
        }
    }
}
