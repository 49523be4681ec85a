//! Tables with a header, as people and spreadsheets save them.
//!
//! Invariant: every cell below the header is in the result, as a number that says all that the cell
//! did or as its text. What can be read in two ways is an error that names the argument that settles it.

mod column;
mod delimiter;
mod layout;
mod notation;
mod number;
mod quoting;

use std::ops::Range;

pub use self::column::Cells;
use self::column::{Column, Plan};
use self::delimiter::Parting;
use self::layout::Sample;
use self::notation::Unclear;
pub use self::number::Decimal;
use super::text::{LONGEST_SHOWN_CELL, PIECE, after_lines, line_at, next_line, read_pieces};
use crate::array::Context;
use crate::budget::{Charge, Fault, Result, bail, ensure, fault};

/// A piece has several rows even of a very wide table, since it costs something for each column.
const FEWEST_ROWS_IN_PIECE: usize = 16;
/// A short row is taken for the start of a footer only this near the end.
const MOST_FOOTER_LINES: usize = 10;

/// What the user has settled. The rest is found from the text.
pub struct Options {
    pub delimiter: Option<u8>,
    pub quote: Option<u8>,
    pub decimal: Option<Decimal>,
    /// The lines before the header.
    pub skipped_lines: Option<usize>,
    pub footer_lines: usize,
    /// With these, there is no header.
    pub names: Option<Vec<String>>,
}

pub struct Table {
    pub columns: Vec<(String, Column)>,
    _charge: Charge,
}

#[derive(Clone, Copy)]
struct Syntax {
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

/// The rows below the header.
struct Body<'a> {
    text: &'a str,
    syntax: Syntax,
    names: &'a [String],
    /// How many cells the first row has. It may differ from the header by a delimiter at the end of either.
    first_width: usize,
}

pub fn read(context: &Context, text: &str, options: Options, progress: &mut dyn FnMut(f64)) -> Result<Table> {
    let budget = &context.budget;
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
    let body = Body { text: &text, syntax, names: &names, first_width };
    let (columns, charge) = body.read(context, &cuts, options.decimal, progress)?;
    let says_anything = |(name, column): &(String, Column)| !name.is_empty() || !column.has_only_gaps();
    let columns: Vec<_> = names.into_iter().zip(columns).filter(says_anything).collect();
    let mut seen = foldhash::HashSet::default();
    if let Some((name, _)) = columns.iter().find(|(name, _)| !seen.insert(name)) {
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

impl Body<'_> {
    /// Reads by a plan that the first piece suggests, and again if the rest shows it to be wrong.
    fn read(
        &self,
        context: &Context,
        cuts: &[usize],
        decimal: Option<Decimal>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<(Vec<Column>, Charge)> {
        let mut plans = vec![Some(decimal.unwrap_or(Decimal::Point)); self.names.len()];
        let revise =
            |columns: &[Column], plans: &[Plan]| notation::revise(columns, plans, self.syntax.delimiter, decimal);
        if let [start, end, _, ..] = *cuts {
            let (columns, _charge) = self.read_by(context, &[start, end], &plans, &mut |_| ())?;
            plans = revise(&columns, &plans).into_iter().zip(plans).map(|(new, old)| new.unwrap_or(old)).collect();
        }
        loop {
            let (columns, charge) = self.read_by(context, cuts, &plans, progress)?;
            let revised = revise(&columns, &plans).into_iter().collect::<std::result::Result<Vec<_>, _>>();
            let revised = revised.map_err(|unclear| self.unclear(unclear))?;
            if revised == plans {
                return Ok((columns, charge));
            }
            plans = revised;
        }
    }

    fn read_by(
        &self,
        context: &Context,
        cuts: &[usize],
        plans: &[Plan],
        progress: &mut dyn FnMut(f64),
    ) -> Result<(Vec<Column>, Charge)> {
        /// A byte of text may be a whole cell, which takes a word in a record and in a column, with room to grow.
        const GROWTH: usize = 32;
        let held = context.budget.charge(plans.len() * size_of::<Column>())?;
        let mut columns: Vec<Column> = plans.iter().map(|_| Column::default()).collect();
        let read = |part| self.read_piece(part, plans);
        read_pieces(context, cuts, GROWTH, progress, read, |_, piece| {
            let piece = piece.map_err(|(row, count)| self.ragged(row, count))?;
            held.resize(held.bytes() + piece.iter().map(Column::bytes).sum::<usize>())?;
            columns.iter_mut().zip(piece).try_for_each(|(column, later)| column.append(&context.budget, later))
        })?;
        Ok((columns, held))
    }

    /// Fails with the start of a ragged row and the count of its cells.
    fn read_piece(&self, part: Range<usize>, plans: &[Plan]) -> std::result::Result<Vec<Column>, (usize, usize)> {
        let mut records = self.syntax.records(self.text, part);
        let mut columns = Vec::new();
        records.keeps_quoted_gaps = plans.len() == 1 && !records.drops_empty_cells;
        while let Some(Range { start: row, .. }) = records.advance() {
            columns.resize_with(plans.len(), Column::default);
            let mut count = 0;
            let mut has_surplus = false;
            for cell in records.cells() {
                match columns.get_mut(count) {
                    Some(column) => column.push(cell, plans[count], row),
                    None => has_surplus |= !cell.is_empty(),
                }
                count += 1;
            }
            if count != plans.len() {
                let lacks_named_cell = self.names.iter().skip(count).any(|name| !name.is_empty());
                if has_surplus || lacks_named_cell || count != self.first_width {
                    return Err((row, count));
                }
                columns.iter_mut().zip(plans).skip(count).for_each(|(column, plan)| column.push(b"", *plan, row));
            }
        }
        Ok(columns)
    }

    fn ragged(&self, row: usize, count: usize) -> Fault {
        let line = line_at(self.text, row);
        let wanted = self.names.len();
        let lines_left = self.text[row..].trim_end().lines().count();
        let is_short = count < wanted;
        let may_be_footer = lines_left <= MOST_FOOTER_LINES && (is_short || self.text[row..].starts_with('#'));
        let advice = match is_short {
            _ if may_be_footer => format!("if a footer starts there, pass skipfooter={lines_left}"),
            true => "a row needs a cell, which may be empty, for each column".to_owned(),
            false => format!("a cell with {} in it needs quotes", shown(&[self.syntax.delimiter])),
        };
        fault!(
            Value,
            "line {line} has {count} cells, and the table has {wanted} columns; {advice}. If the columns are \
             wrong, delimiter= and skiprows= say how to find them"
        )
    }

    fn unclear(&self, unclear: Unclear) -> Fault {
        let place = |column: usize, row: usize| {
            let mut records = self.syntax.records(self.text, row..self.text.len());
            let cell = records.advance().and_then(|_| records.cells().nth(column).map(shown));
            format!("{} in line {}", cell.unwrap_or_default(), line_at(self.text, row))
        };
        let name = |column: usize| shown(self.names[column].as_bytes());
        let cause = match unclear {
            Unclear::Ambiguous { column, row } => {
                format!("{} may have decimals or thousands (column {})", place(column, row), name(column))
            }
            Unclear::Mixed { column, rows: [point, comma] } => {
                format!("column {} has both {} and {}", name(column), place(column, point), place(column, comma))
            }
        };
        fault!(Value, "{cause}; decimal='.' or decimal=',' says which mark comes before decimals")
    }
}

/// The start of a cell, quoted and escaped for a message.
fn shown(cell: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(cell).chars().take(LONGEST_SHOWN_CELL).collect::<String>())
}
