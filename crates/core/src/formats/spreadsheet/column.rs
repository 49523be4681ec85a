//! A column's cells, and what they show about how it must be read.

use super::date::{self, DateOrder};
use super::number::{self, Decimal, Number};
use super::request::{Reading, Request};
use crate::array::{DType, NAT};
use crate::budget::{Budget, Result};

/// How to read a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Numbers(Decimal),
    Dates(DateOrder),
    Text,
}

/// Where in the text the rows start that first showed each thing.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// A cell that can be read only with the first [`Decimal`] or [`DateOrder`], and one that needs the second.
    pub needs: [Option<usize>; 2],
    /// A cell, such as `1,234` or `03/04/2024`, that is something else with each.
    pub is_ambiguous: Option<usize>,
    pub has_ambiguous_comma: bool,
    /// A cell that neither reads.
    pub is_text: Option<usize>,
    /// A date without a time zone, and one with.
    pub zones: [Option<usize>; 2],
    /// A date that cannot have a short year first, and one that can.
    pub years_first: [Option<usize>; 2],
    has_integer_that_no_float_is: bool,
}

#[derive(Default)]
pub struct Column {
    pub evidence: Evidence,
    /// The bits of each `i64`, or after the first float or gap, of each `f64`.
    words: Vec<u64>,
    /// The words of the pieces that were appended. They are joined only in the array.
    pieces: Vec<Vec<u64>>,
    has_floats: bool,

    text: String,
    ends: Vec<usize>,
}

pub enum Cells<'a, T> {
    /// The bits of each element, in pieces.
    Numbers(DType, &'a [Vec<u64>]),
    Text(T),
}

impl Column {
    /// Adds a trimmed cell of the row that starts at `row`.
    #[inline]
    pub fn push(&mut self, cell: &[u8], plan: Plan, request: &Request, row: usize) {
        let decimal = if let Plan::Numbers(decimal) = plan { decimal } else { Decimal::Point };
        let cell = if request.is_gap(cell, decimal) { b"" } else { cell };
        match plan {
            _ if self.evidence.is_text.is_some() => {}
            Plan::Numbers(_) => self.push_number(cell, decimal, request.reading == Reading::Numbers, row),
            Plan::Dates(order) => self.push_date(cell, order, row),
            Plan::Text if request.is_left_out => {}
            Plan::Text => self.push_text(cell),
        }
    }

    fn push_date(&mut self, cell: &[u8], order: DateOrder, row: usize) {
        let Evidence { needs, is_ambiguous, is_text, zones, years_first, .. } = &mut self.evidence;
        let date = date::read(cell).unwrap_or_default();
        match date.counts {
            [None, None] => *is_text = Some(row),
            [Some(_), None] => _ = needs[0].get_or_insert(row),
            [None, Some(_)] => _ = needs[1].get_or_insert(row),
            [one, other] if one != other => _ = is_ambiguous.get_or_insert(row),
            _ => {}
        }
        if date.counts[0] != Some(NAT) {
            zones[usize::from(date.has_zone)].get_or_insert(row);
            years_first[usize::from(date.may_start_with_year)].get_or_insert(row);
        }
        self.words.push(date.counts[order as usize].unwrap_or(NAT) as u64);
    }

    #[inline]
    fn push_number(&mut self, cell: &[u8], decimal: Decimal, insists: bool, row: usize) {
        let number = if insists { number::read_insisting(cell, decimal) } else { number::read(cell, decimal) };
        let is_plain = matches!(number, Some(Number::Integer(_))) && !cell.iter().any(|byte| b".,".contains(byte));
        if number.is_none() || (!is_plain && self.evidence.needs[decimal as usize].is_none()) {
            self.weigh(cell, number, decimal, row);
        }
        // A cell that the plan cannot read changes the plan, so what stands for it here is never seen.
        let word = match number.unwrap_or(Number::Integer(0)) {
            Number::Integer(integer) => {
                let is_long = integer.unsigned_abs() >> f64::MANTISSA_DIGITS != 0;
                self.evidence.has_integer_that_no_float_is |=
                    is_long && !insists && integer as f64 as i128 != integer.into();
                if self.has_floats { (integer as f64).to_bits() } else { integer as u64 }
            }
            Number::Float(float) => self.float_word(float),
            Number::Missing => self.float_word(f64::NAN),
        };
        self.words.push(word);
    }

    fn push_text(&mut self, cell: &[u8]) {
        let cell = String::from_utf8_lossy(cell);
        match cell.trim() {
            lines if lines.contains('\r') => self.text += &lines.replace("\r\n", "\n"),
            line => self.text += line,
        }
        self.ends.push(self.text.len());
    }

    /// Reads a cell with the other decimal mark too, and notes what the two readings show.
    fn weigh(&mut self, cell: &[u8], planned: Option<Number>, decimal: Decimal, row: usize) {
        let Evidence { needs, is_ambiguous, has_ambiguous_comma, is_text, .. } = &mut self.evidence;
        let other = number::read(cell, decimal.other());
        match (planned, other) {
            (None, None) => *is_text = Some(row),
            // Only insisting makes a number of it, whatever the mark.
            (Some(_), None) if cell.iter().all(u8::is_ascii_digit) => {}
            (Some(_), None) => _ = needs[decimal as usize].get_or_insert(row),
            (None, Some(_)) => _ = needs[decimal.other() as usize].get_or_insert(row),
            _ if planned != other && !*has_ambiguous_comma => {
                // The first cell with a comma is the better one to show, since `1.234` is often let through.
                *has_ambiguous_comma = cell.contains(&b',');
                if *has_ambiguous_comma || is_ambiguous.is_none() {
                    *is_ambiguous = Some(row);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn float_word(&mut self, float: f64) -> u64 {
        self.widen();
        float.to_bits()
    }

    #[inline]
    fn widen(&mut self) {
        if !std::mem::replace(&mut self.has_floats, true) {
            let integers = self.pieces.iter_mut().flatten().chain(&mut self.words);
            integers.for_each(|word| *word = (*word as i64 as f64).to_bits());
        }
    }

    /// Adds the cells that come next in the file.
    pub fn append(&mut self, budget: &Budget, mut later: Self) -> Result<()> {
        if self.has_floats || later.has_floats {
            self.widen();
            later.widen();
        }
        let known = &mut self.evidence;
        let new = later.evidence;
        let offset = self.text.len();
        known.needs = [0, 1].map(|mark| known.needs[mark].or(new.needs[mark]));
        known.is_ambiguous = known.is_ambiguous.or(new.is_ambiguous);
        known.has_ambiguous_comma |= new.has_ambiguous_comma;
        known.is_text = known.is_text.or(new.is_text);
        known.years_first = [0, 1].map(|may| known.years_first[may].or(new.years_first[may]));
        known.zones = [0, 1].map(|has_zone| known.zones[has_zone].or(new.zones[has_zone]));

        known.has_integer_that_no_float_is |= new.has_integer_that_no_float_is;
        budget.reserve(&mut self.pieces, 1)?;
        budget.reserve(&mut self.ends, later.ends.len())?;
        budget.reserve_text(&mut self.text, later.text.len())?;
        later.words.shrink_to_fit();
        self.pieces.push(later.words);
        self.ends.extend(later.ends.iter().map(|end| offset + end));
        self.text += &later.text;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.words[..]) + size_of_val(&self.ends[..]) + self.text.len()
    }

    /// Whether no array would hold all that the cells say.
    pub fn must_be_text(&self) -> bool {
        self.evidence.is_text.is_some() || (self.has_floats && self.evidence.has_integer_that_no_float_is)
    }

    pub fn has_only_gaps(&self) -> bool {
        self.text.is_empty()
            && self.pieces.iter().flatten().all(|&word| self.has_floats && f64::from_bits(word).is_nan())
    }

    /// `plan` is the one that it was read by.
    pub fn cells(&self, plan: Plan) -> Cells<'_, impl Iterator<Item = &str>> {
        let is_empty = self.pieces.iter().all(Vec::is_empty);
        let dtype = match plan {
            Plan::Text => {
                let starts = std::iter::once(&0).chain(&self.ends);
                return Cells::Text(starts.zip(&self.ends).map(|(&start, &end)| &self.text[start..end]));
            }
            Plan::Dates(_) => DType::DATE.with_unit(date::UNIT),
            Plan::Numbers(_) if self.has_floats || is_empty => DType::F64,
            Plan::Numbers(_) => DType::I64,
        };
        Cells::Numbers(dtype, &self.pieces)
    }
}
