//! What the first rows look like when one delimiter cuts them, and which of them is the header.

use std::cmp::Reverse;
use std::ops::Range;

use super::Syntax;
use super::number::{self, Decimal, Number};
use crate::budget::{Budget, Result, bail};
use crate::formats::text::{after_lines, line_at, next_line};

const SAMPLE_BYTES: usize = 1 << 16;
const FEWEST_SAMPLE_LINES: usize = 5;
const MOST_SAMPLE_ROWS: usize = 1000;
const MOST_TITLE_ROWS: usize = 200;
/// This many rows below a word show whether it heads a column of numbers.
const TELLING_ROWS: usize = 20;
const YEARS: Range<i64> = 1800..2200;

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
    /// Whether a run of spaces stands between two of its words.
    has_wide_gap: bool,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| **cell != Content::Empty).count()
    }

    fn has_text(&self) -> bool {
        self.cells.contains(&Content::Text)
    }

    fn is_empty_at(&self, column: usize) -> bool {
        self.cells.get(column).is_none_or(|cell| *cell == Content::Empty)
    }

    /// Whether its numbers, if it has any, stand beside a name and look like years or a count.
    fn reads_as_names(&self) -> bool {
        let numbers = self.cells.iter().filter(|cell| cell.is_number());
        let integer =
            |cell: &Content| if let Content::Number(Number::Integer(number)) = *cell { Some(number) } else { None };
        let Some(integers) = numbers.map(integer).collect::<Option<Vec<i64>>>() else { return false };
        let are_years = integers.iter().all(|year| YEARS.contains(year)) && integers.is_sorted_by(|a, b| a < b);
        let is_count = integers.array_windows().all(|[a, b]| a.checked_add(1) == Some(*b)) && integers.len() > 2;
        let are_beside_a_name = integers.len() > 1 && integers.len() < self.cells.len();
        integers.is_empty() || (are_beside_a_name && (are_years || is_count))
    }
}

/// Leaves out the remarks that follow the last other row.
fn without_footnotes(rows: &[Row]) -> &[Row] {
    &rows[..rows.iter().rposition(|row| !row.is_remark).map_or(rows.len(), |last| last + 1)]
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
    pub fn end(text: &str, start: usize) -> usize {
        next_line(text, start + SAMPLE_BYTES).max(start + after_lines(&text[start..], FEWEST_SAMPLE_LINES))
    }

    pub fn new(budget: &Budget, text: &str, start: usize, syntax: Syntax) -> Result<Self> {
        let part = start..Self::end(text, start);
        budget.admit(part.len().saturating_mul(4 * size_of::<Content>()))?;
        let mut rows = Vec::<Row>::new();
        let mut records = syntax.records(text, part);
        let mut cells_with_quotes = 0;
        let mut last_end = start;
        while rows.len() < MOST_SAMPLE_ROWS
            && let Some(span) = records.advance()
        {
            budget.poll()?;
            let gap = &text.as_bytes()[last_end..span.start];
            // One line end closes the row before.
            let follows_blank = !rows.is_empty() && memchr::memchr_iter(b'\n', gap).count() > 1;
            let line = text[span.clone()].trim();
            let mut labels = records.cells().map(|cell| cell.ends_with(b":"));
            // Labels side by side are names.
            let is_label = labels.next() == Some(true) && labels.next() != Some(true);
            let is_comment =
                line.starts_with("# ") || records.cells().next().is_some_and(|first| first.starts_with(b"# "));
            let is_remark = is_label || is_comment;
            let cells = records.cells().map(Content::of).collect();
            rows.push(Row { start: span.start, cells, follows_blank, is_remark, has_wide_gap: line.contains("  ") });
            cells_with_quotes += records.cells().filter(|cell| cell.contains(&b'"')).count();
            last_end = span.start + text.as_bytes()[span].trim_ascii_end().len();
        }
        // Between spaces, a comment mark before the names is a cell over no column.
        let is_marked = |row: &Row| syntax.delimiter == b' ' && text[row.start..].starts_with("# ");
        let mut widths: Vec<usize> = rows.iter().filter(|row| !is_marked(row)).map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let width = widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0]);
        for row in rows.iter_mut().filter(|row| is_marked(row) && row.cells.len() == width + 1) {
            row.cells.remove(0);
        }
        let full = || rows.iter().filter(|row| row.cells.len() == width);
        let used = (0..width).filter(|&column| full().any(|row| row.cells[column] != Content::Empty)).collect();
        Ok(Self { rows, width, used, cells_with_quotes })
    }

    /// Whether a row has a cell over each column that is in use. The first, often an index, needs none.
    fn spans_table(&self, row: &Row) -> bool {
        self.used.iter().skip(1).all(|&column| !row.is_empty_at(column))
    }

    fn is_full(&self, row: &Row) -> bool {
        self.spans_table(row) && (row.cells.len() == self.width || row.filled() == self.used.len())
    }

    /// The rows below one, up to the next blank one.
    fn block_below(&self, at: usize) -> &[Row] {
        let below = &self.rows[at + 1..];
        // A blank line right below the row does not end the block.
        let last = below.iter().skip(1).position(|row| row.follows_blank);
        &below[..last.map_or(below.len(), |last| last + 1)]
    }

    /// Whether a row has a word over a column of numbers.
    fn heads_numbers(&self, at: usize) -> bool {
        let rows = || without_footnotes(self.block_below(at)).iter().take(TELLING_ROWS);
        let below = |column: usize| rows().filter_map(move |row| row.cells.get(column));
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

    /// Whether the row right above one has names, and lacks them only over columns that most rows leave empty.
    fn may_be_data_with_a_note(&self, at: usize) -> bool {
        let Some(above) = self.rows[..at].last().filter(|_| !self.rows[at].follows_blank) else { return false };
        let below = self.block_below(at);
        let is_sparse = |column| 2 * below.iter().filter(|row| row.is_empty_at(column)).count() > below.len();
        above.filled() > 1
            && !above.is_remark
            && above.reads_as_names()
            && (0..self.width).all(|column| !above.is_empty_at(column) || is_sparse(column))
    }

    /// The place of the header among the rows, unless that is in doubt.
    fn header(&self) -> std::result::Result<usize, Doubt> {
        let candidates = || 0..self.rows.len().min(MOST_TITLE_ROWS);
        if let Some(at) = candidates().find(|&at| self.is_clear_header(at)) {
            let is_doubtful = self.fitting_above(at) > 1 || self.may_be_data_with_a_note(at);
            return if is_doubtful { Err(Doubt::Tables(at)) } else { Ok(at) };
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
    pub fn fit(&self) -> impl Ord + use<> {
        let header = self.header().ok();
        let rows = &self.rows;
        let table = &rows[header.unwrap_or(0)..];
        let even = table.iter().filter(|row| row.cells.len() == self.width).count();
        let numbers = table.iter().flat_map(|row| &row.cells).filter(|cell| cell.is_number()).count();
        let is_mostly_even = 2 * even > rows.len();
        // Quotes that are left inside cells suggest that the cells were cut in the wrong places.
        (is_mostly_even, header.is_some(), even, Reverse(self.cells_with_quotes), numbers)
    }

    pub fn has_columns(&self) -> bool {
        self.width > 1
    }

    pub fn parts_first_row(&self) -> bool {
        self.rows.first().is_some_and(|row| row.cells.len() > 1)
    }

    /// The rows below the header or, where there seems to be none, all rows of data. They must be several cells wide.
    fn even_body(&self) -> Option<&[Row]> {
        let first = match self.header() {
            Ok(header) => header + 1,
            Err(_) => self.rows.iter().position(|row| !row.is_remark)?,
        };
        let is_even = |body: &&[Row]| !body.is_empty() && body.iter().all(|row| row.cells.len() == self.width);
        Some(&self.rows[first..]).filter(|body| self.has_columns() && is_even(body))
    }

    /// Whether all rows from the header on have the same number of cells, and several.
    pub fn is_even(&self) -> bool {
        let has_even_header = self.header().ok().is_none_or(|at| self.rows[at].cells.len() == self.width);
        self.even_body().is_some() && has_even_header && self.header_like_a_list().is_none()
    }

    /// Whether bare numbers stand under a header, in rows that are even but for a footnote or, in a wide table, a few.
    fn is_flawed_table_of_numbers(&self) -> bool {
        let Some(header) = self.header().ok().filter(|&at| self.rows[at].cells.len() == self.width) else {
            return false;
        };
        let body = without_footnotes(&self.rows[header + 1..]);
        let even = body.iter().filter(|row| row.cells.len() == self.width).count();
        // Two columns with a short row could be one column of numbers such as `1 200`.
        let is_even_enough = if self.width > 2 { 2 * even > body.len() } else { even == body.len().max(1) };
        self.has_columns() && is_even_enough && !body.iter().any(Row::has_text)
    }

    /// Whether the rows are even, and more like numbers than like phrases such as `Room 12`.
    pub fn is_table_of_numbers(&self) -> bool {
        let Some(body) = self.even_body() else { return self.is_flawed_table_of_numbers() };
        let has_no_text = !without_footnotes(body).iter().any(Row::has_text);
        self.header().map_or(has_no_text, |header| self.heads_numbers(header) && (self.width > 2 || has_no_text))
    }

    /// Whether the rows are even, and runs of spaces line up the header or most of the others.
    pub fn is_aligned(&self) -> bool {
        let Some(body) = self.even_body().filter(|_| self.is_even()) else { return false };
        let padded = body.iter().filter(|row| row.has_wide_gap).count();
        2 * padded >= body.len() || self.header().is_ok_and(|header| self.rows[header].has_wide_gap)
    }

    /// Where the header starts, if nothing but its number of cells sets it apart from a title right above it. That
    /// title may instead be the name of a single column, whose cells hold lists.
    pub fn header_like_a_list(&self) -> Option<usize> {
        let header = self.header().ok()?;
        let above = self.rows[..header].last()?;
        let is_set_apart = above.is_remark || above.cells.len() > 1 || self.rows[header].follows_blank;
        (!is_set_apart && !self.heads_numbers(header)).then_some(self.rows[header].start)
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
