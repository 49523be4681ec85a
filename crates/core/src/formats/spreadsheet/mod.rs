//! Tables with a header, as people and spreadsheets save them.
//!
//! Invariant: every cell below the header is in the result, as a number that says all that the cell
//! did or as its text. What can be read in two ways is an error that names the argument that settles it.

mod body;
mod column;
mod date;
mod delimiter;
mod layout;
mod notation;
mod number;
mod quoting;
mod request;

use std::ops::Range;

use self::body::Body;
pub use self::column::Cells;
use self::column::{Column, Plan};
pub use self::date::DateOrder;
use self::delimiter::Parting;
use self::layout::Sample;
pub use self::notation::Notation;
pub use self::number::Decimal;
pub use self::request::{Reading, Which, Wish};
use super::text::{LONGEST_SHOWN_CELL, PIECE, after_lines, line_at, next_line};
use crate::array::Context;
use crate::budget::{Charge, Result, bail, ensure, fault};

/// A piece has several rows even of a very wide table, since it costs something for each column.
const FEWEST_ROWS_IN_PIECE: usize = 16;
/// What the user has settled. The rest is found from the text.
pub struct Options {
    pub delimiter: Option<u8>,
    pub quote: Option<u8>,
    pub comment: Option<u8>,
    pub notation: Notation,
    /// The lines before the header.
    pub skipped_lines: Option<usize>,
    pub footer_lines: usize,
    /// With these, there is no header.
    pub names: Option<Vec<String>>,
    pub wishes: Vec<(Which, Wish)>,
    /// Whether to drop a row with too many cells, and fill one with too few.
    pub skips_bad_lines: bool,
}

pub struct Table {
    pub columns: Vec<NamedColumn>,
    _charge: Charge,
}

pub struct NamedColumn {
    pub name: String,
    /// Among all the columns of the file.
    pub place: usize,
    column: Column,
    plan: Plan,
}

impl NamedColumn {
    pub fn cells(&self) -> Cells<'_, impl Iterator<Item = &str>> {
        self.column.cells(self.plan)
    }
}

#[derive(Clone, Copy)]
pub struct Syntax {
    /// A space stands for any run of spaces.
    delimiter: u8,
    quote: Option<u8>,
}

/// The rows of a part of the text that are not blank.
struct Records<'a> {
    reader: csv::Reader<&'a [u8]>,
    record: csv::ByteRecord,
    text: &'a [u8],
    start: usize,
    drops_empty_cells: bool,
    /// Whether `""` alone is a row. That is how a table of one column has to write a gap.
    keeps_quoted_gaps: bool,
}

impl Syntax {
    fn records(self, text: &str, part: Range<usize>) -> Records<'_> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.delimiter);
        builder.quoting(self.quote.is_some()).quote(self.quote.unwrap_or(b'"'));
        let text = text.as_bytes();
        let start = part.start;
        let reader = builder.from_reader(&text[part]);
        let drops_empty_cells = self.delimiter == b' ';
        Records { reader, record: csv::ByteRecord::new(), text, start, drops_empty_cells, keeps_quoted_gaps: false }
    }
}

impl Records<'_> {
    /// Goes to the next row, and gives its place in the text.
    #[inline]
    fn advance(&mut self) -> Option<Range<usize>> {
        loop {
            let before = self.start + self.reader.position().byte() as usize;
            // Flexible records from a slice have no way to fail.
            if !self.reader.read_byte_record(&mut self.record).unwrap_or(false) {
                return None;
            }
            let end = self.start + self.reader.position().byte() as usize;
            let is_quoted_gap = || self.record.len() == 1 && !self.text[before..end].trim_ascii().is_empty();
            let is_blank = self.record.as_slice().trim_ascii_start().is_empty();
            if !is_blank || (self.keeps_quoted_gaps && is_quoted_gap()) {
                // The reader counts the empty lines before a row as part of it.
                let line_ends = self.text[before..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
                return Some(before + line_ends..end);
            }
        }
    }

    #[inline]
    fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.record.iter().filter(|cell| !self.drops_empty_cells || !cell.is_empty()).map(<[u8]>::trim_ascii)
    }
}

pub fn read(context: &Context, text: &str, options: Options, progress: &mut dyn FnMut(f64)) -> Result<Table> {
    let budget = &context.budget;
    let _uncommented = budget.charge(options.comment.map_or(0, |_| text.len()))?;
    let uncommented =
        options.comment.map(|mark| quoting::without_comments(budget, text, mark, &options)).transpose()?;
    let text = uncommented.as_deref().unwrap_or(text);
    let declared = declared_delimiter(text);
    let text = without_footer(text, options.footer_lines);
    let declaration_lines = usize::from(declared.is_some());
    let start = after_lines(text, options.skipped_lines.unwrap_or(0).max(declaration_lines));
    if let Some(at) = text.bytes().take(PIECE).position(|byte| byte == 0) {
        bail!(Value, "line {} has a null character; if this is text, encoding= names its encoding", line_at(text, at));
    }
    let parting = match options.delimiter.or(declared) {
        Some(delimiter) => Parting::Delimiter(delimiter),
        None => delimiter::find(budget, text, start, &options)?,
    };
    let _tabbed = budget.charge(if parting == Parting::WideGaps { text.len() } else { 0 })?;
    let (delimiter, text) = match parting {
        Parting::Delimiter(delimiter) => (delimiter, text),
        Parting::WideGaps => (b'\t', &*delimiter::with_tabs(budget, text, start, options.quote)?),
    };
    let syntax = Syntax { delimiter, quote: options.quote };
    ensure!(Some(delimiter) != syntax.quote, Value, "the delimiter and the quote cannot be the same");
    let first_line_len = next_line(text, start) - start;
    let piece = PIECE.max(FEWEST_ROWS_IN_PIECE * first_line_len);
    let quoting::Regular { text, mut cuts } = quoting::regularize(budget, text, start, syntax, piece)?;
    let _repaired = budget.charge(if matches!(text, std::borrow::Cow::Owned(_)) { text.len() } else { 0 })?;
    let sample = Sample::new(budget, &text, start, syntax)?;
    let (mut names, start) = match (options.names, options.skipped_lines) {
        (Some(names), _) => (names, start),
        (None, Some(_)) => read_header(&text, start, syntax)?,
        (None, None) => read_header(&text, sample.header_start(&text)?, syntax)?,
    };
    cuts.retain(|&cut| cut > start);
    cuts.insert(0, start);
    let mut first = syntax.records(&text, start..text.len());
    let first_width = first.advance().map_or(0, |_| first.cells().count());
    // Between spaces, the comment mark before a header of `savetxt` is a cell over no column.
    if names.len() == first_width + 1 && first_width > 0 && delimiter == b' ' && names[0] == "#" {
        names.remove(0);
    }
    let requests = &request::resolve(&options.wishes, &names)?;
    let Options { notation, skips_bad_lines, .. } = options;
    let body = Body { text: &text, syntax, names: &names, requests, notation, first_width, skips_bad_lines };
    let (columns, plans, charge) = body.read(context, &cuts, progress)?;
    let named = |(place, ((name, column), plan))| NamedColumn { name, place, column, plan };
    let is_wanted =
        |own: &NamedColumn| !requests[own.place].is_left_out && (!own.name.is_empty() || !own.column.has_only_gaps());
    let columns: Vec<_> = names.into_iter().zip(columns).zip(plans).enumerate().map(named).filter(is_wanted).collect();
    let mut seen = foldhash::HashSet::default();
    if let Some(name) = columns.iter().map(|column| &column.name).find(|name| !seen.insert(*name)) {
        let line = line_at(&text, start.saturating_sub(1));
        let name = shown(name.as_bytes());
        bail!(Value, "two columns have the name {name} in line {line}; pass names=[...] with skiprows={line}");
    }
    Ok(Table { columns, _charge: charge })
}

fn without_footer(text: &str, lines: usize) -> &str {
    let Some(last) = lines.checked_sub(1) else { return text };
    let end_of_table = text.trim_end().rmatch_indices('\n').nth(last).map_or(0, |(end, _)| end + 1);
    &text[..end_of_table]
}

/// Excel takes the delimiter from a first line such as `sep=;`.
fn declared_delimiter(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter] => Some(*delimiter),
        _ => None,
    }
}

/// The names in the first row from `start` on, and where that row ends.
fn read_header(text: &str, start: usize, syntax: Syntax) -> Result<(Vec<String>, usize)> {
    let mut records = syntax.records(text, start..text.len());
    let row =
        records.advance().ok_or_else(|| fault!(Value, "there is no header after the lines that skiprows= skips"))?;
    let mut names: Vec<String> =
        records.cells().map(|name| String::from_utf8_lossy(name).trim().replace("\r\n", "\n")).collect();
    // `savetxt` puts a comment mark before its header. In `# of items`, or in quotes, the mark is part of the name.
    if text[row.start..].starts_with("# ")
        && let Some(first) = names.first_mut()
        && let Some(name) = first.strip_prefix("# ").filter(|name| !name.starts_with("of "))
    {
        *first = name.trim_start().to_owned();
    }
    Ok((names, row.end))
}

/// The start of a cell, quoted and escaped for a message.
fn shown(cell: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(cell).chars().take(LONGEST_SHOWN_CELL).collect::<String>())
}
