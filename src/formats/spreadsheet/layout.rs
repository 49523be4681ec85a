//! Finds the delimiter and the header from the first rows.

use std::cmp::Reverse;

use super::number::{self, Decimal, Number};
use super::quoting::regularize;
use super::{Syntax, shown};
use crate::budget::{Budget, Result, bail};
use crate::formats::text::{after_lines, line_at, next_line};

const SAMPLE_BYTES: usize = 1 << 16;
const FEWEST_SAMPLE_LINES: usize = 5;
const MOST_SAMPLE_ROWS: usize = 1000;
const MOST_TITLE_ROWS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Empty,
    Missing,
    Number(Number),
    Text,
}

impl Content {
    fn of(cell: &[u8]) -> Self {
        let cell = cell.trim_ascii();
        match number::read(cell, Decimal::Point).or_else(|| number::read(cell, Decimal::Comma)) {
            _ if cell.is_empty() => Self::Empty,
            Some(Number::Missing) => Self::Missing,
            number => number.map_or(Self::Text, Self::Number),
        }
    }

    fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }
}

/// A row that is not blank.
struct Row {
    start: usize,
    cells: Vec<Content>,
    follows_blank: bool,
    /// Whether it starts as a comment or as `Label:` does.
    is_remark: bool,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| **cell != Content::Empty).count()
    }

    /// Whether its numbers, if it has any, stand beside a name and look like years or a count.
    fn reads_as_names(&self) -> bool {
        let numbers = self.cells.iter().filter(|cell| cell.is_number());
        let integer =
            |cell: &Content| if let Content::Number(Number::Integer(number)) = *cell { Some(number) } else { None };
        let Some(integers) = numbers.map(integer).collect::<Option<Vec<i64>>>() else { return false };
        let are_years = integers.iter().all(|year| (1800..2200).contains(year)) && integers.is_sorted_by(|a, b| a < b);
        let is_count = integers.array_windows().all(|[a, b]| a.checked_add(1) == Some(*b)) && integers.len() > 2;
        integers.is_empty() || (integers.len() > 1 && integers.len() < self.cells.len() && (are_years || is_count))
    }
}

/// The first rows, as one delimiter cuts them.
pub struct Sample {
    rows: Vec<Row>,
    /// How many cells most rows have.
    width: usize,
    /// The columns in which those rows have anything.
    used: Vec<usize>,
    cells_with_quotes: usize,
}

impl Sample {
    /// The lines from `start` on that are looked at.
    fn end(text: &str, start: usize) -> usize {
        next_line(text, start + SAMPLE_BYTES).max(start + after_lines(&text[start..], FEWEST_SAMPLE_LINES))
    }

    pub fn new(budget: &Budget, text: &str, start: usize, syntax: Syntax) -> Result<Self> {
        let part = start..Self::end(text, start);
        budget.admit(part.len().saturating_mul(4 * size_of::<Content>()))?;
        let (mut rows, mut records, mut cells_with_quotes) = (Vec::<Row>::new(), syntax.records(text, part), 0);
        let mut last_end = start;
        while rows.len() < MOST_SAMPLE_ROWS
            && let Some(span) = records.advance()
        {
            budget.poll()?;
            let gap = &text.as_bytes()[last_end..span.start];
            let follows_blank = !rows.is_empty() && memchr::memchr_iter(b'\n', gap).count() > 1;
            let is_remark =
                records.cells().next().is_some_and(|first| first.starts_with(b"# ") || first.ends_with(b":"));
            let cells = records.cells().map(Content::of).collect();
            rows.push(Row { start: span.start, cells, follows_blank, is_remark });
            cells_with_quotes += records.cells().filter(|cell| cell.contains(&b'"')).count();
            last_end = span.start + text.as_bytes()[span].trim_ascii_end().len();
        }
        let mut widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let width = widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0]);
        let full = || rows.iter().filter(|row| row.cells.len() == width);
        let used = (0..width).filter(|&column| full().any(|row| row.cells[column] != Content::Empty)).collect();
        Ok(Self { rows, width, used, cells_with_quotes })
    }

    /// Whether a row has a cell over each column that is in use. The first, often an index, needs none.
    fn spans_table(&self, row: &Row) -> bool {
        let is_filled = |&column: &usize| row.cells.get(column).is_some_and(|cell| *cell != Content::Empty);
        self.used.iter().skip(1).all(is_filled)
    }

    fn is_full(&self, row: &Row) -> bool {
        self.spans_table(row) && (row.cells.len() == self.width || row.filled() == self.used.len())
    }

    /// The rows below one, up to the next blank one.
    fn block_below(&self, at: usize) -> &[Row] {
        let below = &self.rows[at + 1..];
        &below[..below.iter().skip(1).position(|row| row.follows_blank).map_or(below.len(), |last| last + 1)]
    }

    /// Whether a row has a word over a column of numbers.
    fn heads_numbers(&self, at: usize) -> bool {
        let below = |column: usize| self.block_below(at).iter().take(20).filter_map(move |row| row.cells.get(column));
        let has_numbers =
            |column| below(column).any(Content::is_number) && below(column).all(|cell| *cell != Content::Text);
        self.rows[at].cells.iter().enumerate().any(|(column, cell)| *cell == Content::Text && has_numbers(column))
    }

    /// How many rows above one would fit the table, and so would be lost if it were taken for the header.
    fn fitting_above(&self, at: usize) -> usize {
        self.rows[..at].iter().filter(|row| self.is_full(row) && !row.is_remark).count()
    }

    /// Whether a row looks like the header. Rows above it that would fit the table must be few, and set apart.
    fn is_clear_header(&self, at: usize) -> bool {
        let row = &self.rows[at];
        let fitting = || self.fitting_above(at);
        let is_set_apart = || self.rows[at].follows_blank && fitting() <= self.block_below(at).len();
        self.is_full(row)
            && (at == 0 || row.reads_as_names())
            && self.heads_numbers(at)
            && (fitting() == 0 || (is_set_apart() && !self.rows[at + 1].follows_blank))
    }

    /// The place of the header among the rows, unless that is in doubt.
    fn header(&self) -> std::result::Result<usize, Doubt> {
        let candidates = || 0..self.rows.len().min(MOST_TITLE_ROWS);
        if let Some(at) = candidates().find(|&at| self.is_clear_header(at)) {
            return if self.fitting_above(at) > 1 { Err(Doubt::Tables(at)) } else { Ok(at) };
        }
        let first = self.rows.first().ok_or(Doubt::Empty)?;
        let has_the_width = first.cells.len() == self.width && first.filled() > 1;
        let at = candidates().find(|&at| self.spans_table(&self.rows[at])).unwrap_or(0);
        let is_title = |row: &Row| row.filled() == 1;
        let at = match self.rows[at].follows_blank || self.rows[..at].iter().all(is_title) {
            true => at,
            false if has_the_width => 0,
            false => return Err(Doubt::Titles(at)),
        };
        if self.rows[at].reads_as_names() || self.heads_numbers(at) { Ok(at) } else { Err(Doubt::Numbers(at)) }
    }

    /// Where the header starts in the text that the sample is of.
    pub fn header_start(&self, text: &str) -> Result<usize> {
        let line = |at: usize| line_at(text, self.rows[at].start);
        match self.header() {
            Ok(at) => Ok(self.rows[at].start),
            Err(Doubt::Empty) => bail!(Value, "there is no header, and no row"),
            Err(Doubt::Titles(at)) => bail!(
                Value,
                "line {} has {} cells and line {} has {}, so either may be the header; skiprows= says how many lines \
                 come before it, and names= stands in for it",
                line(0),
                self.rows[0].filled(),
                line(at),
                self.rows[at].filled()
            ),
            Err(Doubt::Tables(at)) => bail!(
                Value,
                "the table may start in line {} or, below notes, in line {}; pass skiprows={} or skiprows={}",
                line(0),
                line(at),
                line(0) - 1,
                line(at) - 1
            ),
            Err(Doubt::Numbers(at)) => bail!(
                Value,
                "line {} has numbers where the names should be; pass names=[...] if there is no header, or \
                 skiprows={} if this is it (and delimiter= if {} cells is wrong)",
                line(at),
                line(at) - 1,
                self.rows[at].cells.len()
            ),
        }
    }

    /// How much the rows look like a table. More is better.
    fn fit(&self) -> impl Ord + use<> {
        let (header, rows) = (self.header().ok(), &self.rows);
        let table = &rows[header.unwrap_or(0)..];
        let even = table.iter().filter(|row| row.cells.len() == self.width).count();
        let numbers = table.iter().flat_map(|row| &row.cells).filter(|cell| cell.is_number()).count();
        (2 * even > rows.len(), header.is_some(), even, Reverse(self.cells_with_quotes), numbers)
    }

    /// Words have spaces too, so only an even table with numbers is taken to be parted by them.
    fn is_table_of_numbers(&self) -> bool {
        let Ok(header) = self.header() else { return false };
        let is_numeric =
            |row: &Row| row.cells.len() == self.width && (self.width > 2 || !row.cells.contains(&Content::Text));
        self.width > 1 && self.heads_numbers(header) && self.rows[header + 1..].iter().all(is_numeric)
    }
}

enum Doubt {
    Empty,
    /// The rows before this one may be titles, or the table's first.
    Titles(usize),
    /// The rows before this one make a table too.
    Tables(usize),
    /// This row may be the header, or data.
    Numbers(usize),
}

pub fn find_delimiter(budget: &Budget, text: &str, start: usize, quote: Option<u8>) -> Result<u8> {
    let head = &text[..Sample::end(text, start)];
    let sample = |delimiter: u8| {
        let syntax = Syntax { delimiter, quote };
        // The head may end inside a quoted cell. A real mistake, or a limit, is met again in the whole text.
        let regular = regularize(budget, head, start, syntax, head.len()).map_or(head.into(), |regular| regular.text);
        Sample::new(budget, &regular, start, syntax)
    };
    let mut candidates = Vec::new();
    for delimiter in *b",;\t|" {
        let sample = sample(delimiter)?;
        let parts_first_row = sample.rows.first().is_some_and(|row| row.cells.len() > 1);
        candidates.extend((sample.width > 1 || parts_first_row).then(|| ((sample.width > 1, sample.fit()), delimiter)));
    }
    candidates.sort_by(|a, b| b.0.cmp(&a.0));
    match &candidates[..] {
        [(best, one), (next, other), ..] if best == next => bail!(
            Value,
            "from line {} on, both {} and {} part the cells evenly; delimiter= says which is meant",
            line_at(text, start),
            shown(&[*one]),
            shown(&[*other])
        ),
        [((true, _), best), ..] => Ok(*best),
        _ if sample(b' ')?.is_table_of_numbers() => Ok(b' '),
        _ => Ok(candidates.first().map_or(b',', |best| best.1)),
    }
}
