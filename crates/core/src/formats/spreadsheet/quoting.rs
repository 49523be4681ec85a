//! Looks at the quotes before the `csv` crate does, which would take a mistake in them for data.

use std::borrow::Cow;

use super::{Options, Syntax};
use crate::budget::{Budget, Result, bail};
use crate::formats::text::{line_at, next_line};

/// Quotes are mostly within this many bytes of each other, where a plain loop is faster than `memchr`.
const NEAR: usize = 16;

/// Text in which every quote means what the `csv` crate takes it to mean. Its lines are the original's.
pub struct Regular<'a> {
    pub text: Cow<'a, str>,
    /// Starts of rows that are about a piece apart, from the start of the table to its end.
    pub cuts: Vec<usize>,
}

/// From `start` on, takes padding away from before an opening quote, and protects the quotes of a
/// cell that only begins with a quoted word.
pub fn regularize<'a>(
    budget: &Budget,
    text: &'a str,
    start: usize,
    syntax: Syntax,
    piece: usize,
) -> Result<Regular<'a>> {
    let bytes = text.as_bytes();
    let mut cuts = vec![start];
    let mut at = start;
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| [syntax.delimiter, b'\n', b'\r'].contains(&byte));
    let is_padding = |byte: &&u8| b" \t".contains(byte) && **byte != syntax.delimiter;
    let find_quote = |from: usize| {
        let quote = syntax.quote?;
        let (near, far) = bytes[from..].split_at((bytes.len() - from).min(NEAR));
        let far_off = || memchr::memchr(quote, far).map(|at| near.len() + at);
        near.iter().position(|&byte| byte == quote).or_else(far_off).map(|at| from + at)
    };
    let mut repaired = String::new();
    let mut copied = 0;
    let mut next_cut = next_line(text, start + piece);
    loop {
        budget.step()?;
        let found = find_quote(at);
        while next_cut < text.len() && next_cut <= found.unwrap_or(text.len()) {
            let is_inside_last_cell = next_cut < at;
            if is_inside_last_cell {
                next_cut = next_line(text, at);
            } else {
                cuts.push(next_cut);
                next_cut = next_line(text, next_cut + piece);
            }
        }
        let Some(open) = found else { break };
        let cell = open - bytes[at..open].iter().rev().take_while(is_padding).count();
        at = open + 1;
        let opens_cell = is_edge(bytes[start..cell].last());
        if !opens_cell {
            continue;
        }
        let close = loop {
            match find_quote(at) {
                // A doubled quote stands for itself.
                Some(quote) if bytes.get(quote + 1) == Some(&bytes[quote]) => at = quote + 2,
                close => break close,
            }
        };
        let ends_cell = |close: usize| is_edge(bytes[close + 1..].iter().find(|byte| !is_padding(byte)));
        let replacement = match close {
            Some(close) if ends_cell(close) => {
                at = close + 1;
                if cell == open {
                    continue;
                }
                Cow::Borrowed(&text[open..at])
            }
            Some(close) if !bytes[open..close].contains(&b'\n') => {
                at = (close..).find(|&end| is_edge(bytes.get(end))).unwrap_or(close);
                let quote = &text[open..=open];
                Cow::Owned(format!("{quote}{}{quote}", text[open..at].replace(quote, &quote.repeat(2))))
            }
            _ => bail!(
                Value,
                "line {} opens a quote that is not closed; quotechar=None reads quotes as plain text",
                line_at(text, open)
            ),
        };
        budget.reserve_text(&mut repaired, text.len() - copied + replacement.len())?;
        repaired.extend([&text[copied..cell], &replacement]);
        copied = at;
    }
    if copied == 0 {
        cuts.push(text.len());
        return Ok(Regular { text: text.into(), cuts });
    }
    repaired += &text[copied..];
    let Regular { text, cuts } = regularize(budget, &repaired, start, syntax, piece)?;
    debug_assert!(matches!(text, Cow::Borrowed(_)), "repaired text needs no repair");
    Ok(Regular { text: repaired.into(), cuts })
}

/// The text with each line cut off at `mark`, unless that is in a quoted cell. Its lines are the original's.
pub fn without_comments(budget: &Budget, text: &str, mark: u8, options: &Options) -> Result<String> {
    let mut kept = String::new();
    budget.reserve_text(&mut kept, text.len())?;
    // The delimiter is yet to be found, so a cell may start after any that it could be.
    let may_part_cells = |byte: u8| b",;\t| ".contains(&byte) || Some(byte) == options.delimiter;
    let mut is_quoted = false;
    for line in text.split_inclusive('\n') {
        budget.step()?;
        let mut may_open = true;
        let comment = line.bytes().position(|byte| {
            let toggles = Some(byte) == options.quote && (is_quoted || may_open);
            is_quoted ^= toggles;
            may_open = toggles || may_part_cells(byte);
            byte == mark && !is_quoted
        });
        kept.extend(comment.map_or([line, ""], |start| [&line[..start], "\n"]));
    }
    Ok(kept)
}
