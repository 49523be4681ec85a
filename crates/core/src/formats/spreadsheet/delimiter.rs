//! Finds what parts the cells, by trying each candidate on the first rows.

use super::layout::Sample;
use super::quoting::regularize;
use super::{Options, Syntax, shown};
use crate::budget::{Budget, Result, bail};
use crate::formats::text::{line_at, next_line};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    Delimiter(u8),
    /// Runs of two or more spaces, where a single one may stand inside a cell.
    WideGaps,
}

pub fn find(budget: &Budget, text: &str, start: usize, options: &Options) -> Result<Parting> {
    let head = &text[..Sample::end(text, start)];
    let sample = |head: &str, delimiter: u8| {
        let syntax = Syntax { delimiter, quote: options.quote };
        // The head may end inside a quoted cell. A real mistake, or a limit, is met again in the whole text.
        let regular = regularize(budget, head, start, syntax, head.len()).map_or(head.into(), |regular| regular.text);
        Sample::new(budget, &regular, start, syntax)
    };
    let mut candidates = Vec::new();
    for delimiter in *b",;\t|" {
        let sample = sample(head, delimiter)?;
        if sample.has_columns() || sample.parts_first_row() {
            candidates.push(((sample.has_columns(), sample.fit()), delimiter, sample.header_like_a_list()));
        }
    }
    candidates.sort_by(|a, b| b.0.cmp(&a.0));
    match candidates[..] {
        [(ref best, one, _), (ref next, other, _), ..] if best == next => bail!(
            Value,
            "from line {} on, both {} and {} part the cells evenly; delimiter= says which is meant",
            line_at(text, start),
            shown(&[one]),
            shown(&[other])
        ),
        [((true, _), best, doubtful_header), ..] => {
            let is_header_sought = options.names.is_none() && options.skipped_lines.is_none();
            if let Some(header) = doubtful_header.filter(|_| is_header_sought) {
                check_not_a_list(text, header, best)?;
            }
            return Ok(Parting::Delimiter(best));
        }
        _ => {}
    }
    // Words have spaces too, so spaces part only a table that has numbers or is lined up.
    if options.names.as_ref().is_none_or(|names| names.len() > 1) {
        let words = sample(head, b' ')?;
        if words.is_table_of_numbers() {
            return Ok(Parting::Delimiter(b' '));
        }
        if sample(&with_tabs(budget, head, start, options.quote)?, b'\t')?.is_even() {
            return Ok(Parting::WideGaps);
        }
        if words.is_aligned() {
            return Ok(Parting::Delimiter(b' '));
        }
    }
    Ok(Parting::Delimiter(candidates.first().map_or(b',', |best| best.1)))
}

/// Refuses a header that may be the first cell of a column of lists. A program would have quoted a comma or a tab.
fn check_not_a_list(text: &str, header: usize, delimiter: u8) -> Result<()> {
    let header = header.min(text.len());
    let line = line_at(text, header);
    let row = &text.as_bytes()[header..next_line(text, header)];
    let is_typed = memchr::memmem::find(row, b", ").is_some();
    let other = match delimiter {
        b'\t' => return Ok(()),
        b',' if !is_typed => return Ok(()),
        b',' => ';',
        _ => ',',
    };
    bail!(
        Value,
        "line {line} may be a header below a title, or a cell with {} in it; pass skiprows={} for the first, or \
         delimiter='{other}' for a table of one column",
        shown(&[delimiter]),
        line - 1
    )
}

/// The text with a tab for each run of spaces between cells, from `start` on. Its lines are the original's.
pub fn with_tabs(budget: &Budget, text: &str, start: usize, quote: Option<u8>) -> Result<String> {
    let mut tabbed = String::new();
    budget.reserve_text(&mut tabbed, text.len() + 1)?;
    tabbed += &text[..start];
    for line in text[start..].lines() {
        budget.step()?;
        let mut rest = line.trim_matches(' ');
        while let Some(gap) = next_gap(rest, quote) {
            tabbed.extend([&rest[..gap], "\t"]);
            rest = rest[gap..].trim_start_matches(' ');
        }
        tabbed.extend([rest, "\n"]);
    }
    Ok(tabbed)
}

/// Where the cell at the start of `cells` ends, unless it is the last.
fn next_gap(cells: &str, quote: Option<u8>) -> Option<usize> {
    let mut is_quoted = false;
    let may_be_quoted = cells.bytes().next() == quote;
    cells.as_bytes().array_windows().position(|&[byte, next]| {
        is_quoted ^= may_be_quoted && Some(byte) == quote;
        !is_quoted && byte == b' ' && next == b' '
    })
}
