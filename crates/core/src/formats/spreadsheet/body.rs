//! Reads the rows below the header into columns, and says what keeps it from that.

use std::ops::Range;

use super::column::{Column, Plan};
use super::notation::{Notation, Unclear};
use super::request::Request;
use super::{Syntax, shown};
use crate::array::Context;
use crate::budget::{Charge, Fault, Result, fault};
use crate::formats::text::{line_at, read_pieces};

/// A short row is taken for the start of a footer only this near the end.
const MOST_FOOTER_LINES: usize = 10;

pub struct Body<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    pub names: &'a [String],
    pub requests: &'a [Request],
    pub notation: Notation,
    /// How many cells the first row has. It may differ from the header by a delimiter at the end of either.
    pub first_width: usize,
    pub skips_bad_lines: bool,
}

impl Body<'_> {
    /// Reads by a plan that the first piece suggests, and again if the rest shows it to be wrong.
    pub fn read(
        &self,
        context: &Context,
        cuts: &[usize],
        progress: &mut dyn FnMut(f64),
    ) -> Result<(Vec<Column>, Vec<Plan>, Charge)> {
        let mut plans: Vec<Plan> = self.requests.iter().map(|request| self.notation.first_plan(request)).collect();
        let revise = |columns: &[Column], plans: &[Plan]| {
            self.notation.revise(columns, plans, self.requests, self.syntax.delimiter)
        };
        if let [start, end, _, ..] = *cuts {
            let (columns, _charge) = self.read_by(context, &[start, end], &plans, &mut |_| ())?;
            plans = revise(&columns, &plans).into_iter().zip(plans).map(|(new, old)| new.unwrap_or(old)).collect();
        }
        loop {
            let (columns, charge) = self.read_by(context, cuts, &plans, progress)?;
            let explained = |(column, plan): (usize, std::result::Result<Plan, Unclear>)| {
                plan.map_err(|unclear| self.unclear(column, plans[column], unclear))
            };
            let revised =
                revise(&columns, &plans).into_iter().enumerate().map(explained).collect::<Result<Vec<_>>>()?;
            if revised == plans {
                return Ok((columns, plans, charge));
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
            if self.skips_bad_lines && self.is_too_long(records.cells()) {
                continue;
            }
            columns.resize_with(plans.len(), Column::default);
            let mut count = 0;
            let mut has_surplus = false;
            for cell in records.cells() {
                match columns.get_mut(count) {
                    Some(column) => column.push(cell, plans[count], &self.requests[count], row),
                    None => has_surplus |= !cell.is_empty(),
                }
                count += 1;
            }
            if count != plans.len() {
                let lacks_named_cell = self.names.iter().skip(count).any(|name| !name.is_empty());
                if (has_surplus || lacks_named_cell || count != self.first_width) && !self.skips_bad_lines {
                    return Err((row, count));
                }
                for ((column, plan), request) in columns.iter_mut().zip(plans).zip(self.requests).skip(count) {
                    column.push(b"", *plan, request, row);
                }
            }
        }
        Ok(columns)
    }

    /// Empty cells past the last column do no harm if the first row has as many.
    fn is_too_long<'c>(&self, cells: impl Iterator<Item = &'c [u8]>) -> bool {
        cells.enumerate().skip(self.names.len()).any(|(place, cell)| !cell.is_empty() || place >= self.first_width)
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
             wrong, delimiter= and skiprows= say how to find them; on_bad_lines='skip' reads on"
        )
    }

    fn unclear(&self, column: usize, plan: Plan, unclear: Unclear) -> Fault {
        const MARK: &str = "decimal='.' or decimal=',' says which mark comes before decimals";
        const GAPS: &str = "na_values= names more spellings of a gap";
        let place = |row: usize| {
            let mut records = self.syntax.records(self.text, row..self.text.len());
            let cell = records.advance().and_then(|_| records.cells().nth(column).map(shown));
            format!("{} in line {}", cell.unwrap_or_default(), line_at(self.text, row))
        };
        let name = shown(self.names[column].as_bytes());
        let both = |[one, other]: [usize; 2]| format!("column {name} has both {} and {}", place(one), place(other));
        let (cause, advice) = match (unclear, plan) {
            (Unclear::Ambiguous(row), Plan::Dates(_)) => (
                format!("{} may have the day or the month first (column {name})", place(row)),
                "dayfirst=True or dayfirst=False says which",
            ),
            (Unclear::Ambiguous(row), _) => {
                (format!("{} may have decimals or thousands (column {name})", place(row)), MARK)
            }
            (Unclear::Mixed(rows), Plan::Dates(_)) => (both(rows), "the day must come first in all dates or in none"),
            (Unclear::Mixed(rows), _) => (both(rows), MARK),
            (Unclear::YearMayBeFirst(row), _) => (
                format!("{} may start or end with its year (column {name})", place(row)),
                "dayfirst=True or dayfirst=False says that the year is last, and datetime.strptime reads any order",
            ),
            (Unclear::MixedZones(rows), _) => (both(rows), "all times must have a zone, or none"),
            (Unclear::Unfit(row), Plan::Dates(_)) => {
                let order = if self.notation.date_order.is_some() { " in the order that dayfirst= gives" } else { "" };
                (format!("{} is not a date{order} (column {name})", place(row)), GAPS)
            }
            (Unclear::Unfit(row), _) => (format!("{} is not a number (column {name})", place(row)), GAPS),
        };
        fault!(Value, "{cause}; {advice}")
    }
}
