//! Tables of numbers as text, as `loadtxt` and `genfromtxt` read them.

use std::rc::Rc;

use num_complex::Complex64;

use crate::array::{Array, Context, DType, Kind, Scalar, Wide};
use crate::budget::{Result, ensure, fault};

/// How lines are cut into cells, and which of them are wanted.
pub struct Shape<'a> {
    /// With none, any run of white space parts cells.
    pub delimiter: Option<&'a str>,
    pub comments: Vec<&'a str>,
    pub quote: Option<char>,
    pub skipped_lines: usize,
    pub most_rows: usize,
    pub columns: Option<&'a [isize]>,
}

impl Shape<'_> {
    fn split<'t>(&self, line: &'t str, cells: &mut Vec<&'t str>) {
        let is_quoted = self.quote.is_some_and(|quote| line.contains(quote));
        let mut inside_quotes = false;
        let mut is_outside = |c: char| {
            inside_quotes ^= Some(c) == self.quote;
            !inside_quotes
        };
        let starts_comment = |rest: &str| self.comments.iter().any(|comment| rest.starts_with(comment));
        let end = match is_quoted {
            true => line.char_indices().find(|&(at, c)| is_outside(c) && starts_comment(&line[at..])).map(|(at, _)| at),
            false => self.comments.iter().filter_map(|comment| line.find(comment)).min(),
        };
        let line = &line[..end.unwrap_or(line.len())];
        match self.delimiter {
            _ if line.trim().is_empty() => {}
            delimiter if is_quoted => {
                let parts = |c: char| {
                    is_outside(c) && delimiter.map_or(c.is_whitespace(), |delimiter| delimiter.starts_with(c))
                };
                let unquoted = |cell: &'t str| cell.trim().trim_matches(self.quote.unwrap_or_default());
                cells.extend(line.split(parts).filter(|cell| delimiter.is_some() || !cell.is_empty()).map(unquoted));
            }
            None => cells.extend(line.split_whitespace()),
            Some(delimiter) if let &[byte] = delimiter.as_bytes() => cells.extend(line.split(char::from(byte))),
            Some(delimiter) => cells.extend(line.split(delimiter)),
        }
    }

    /// Calls `visit` with the line, the column and the text of each wanted cell. Gives the counts of
    /// rows and columns.
    pub fn walk<E: From<crate::budget::Fault>>(
        &self,
        context: &Context,
        text: &str,
        mut visit: impl FnMut(usize, usize, &str) -> std::result::Result<(), E>,
    ) -> std::result::Result<[usize; 2], E> {
        let (mut cells, mut rows, mut width) = (Vec::new(), 0, self.columns.map(<[isize]>::len));
        for (line, text) in (1..).zip(text.lines()).skip(self.skipped_lines) {
            if rows == self.most_rows {
                break;
            }
            context.budget.step()?;
            cells.clear();
            context.budget.reserve(&mut cells, text.len() + 1)?;
            self.split(text, &mut cells);
            let count = cells.len();
            if count == 0 {
                continue;
            }
            let wanted = *width.get_or_insert(count);
            ensure!(
                self.columns.is_some() || count == wanted,
                Value,
                "line {line} has {count} columns, and the rows before it have {wanted}; usecols= picks columns"
            );
            for number in 0..wanted {
                let given = self.columns.map_or(number as isize, |columns| columns[number]);
                let column = if given < 0 { count.wrapping_add_signed(given) } else { given as usize };
                let cell = cells.get(column).ok_or_else(|| {
                    fault!(Value, "line {line} has {count} columns, so usecols= cannot take column {given}")
                })?;
                visit(line, column, cell.trim())?;
            }
            rows += 1;
        }
        Ok([rows, width.unwrap_or(0)])
    }

    /// The table as a matrix. A cell that is no number becomes `fill`, or else is an error.
    pub fn read(&self, context: &Rc<Context>, text: &str, dtype: DType, fill: Option<Scalar>) -> Result<Array> {
        let mut bytes = Vec::new();
        let shape = self.walk(context, text, |line, column, cell| -> Result<()> {
            let Some(element) = parse(cell, dtype).or(fill) else {
                let hint = match cell {
                    _ if self.delimiter.is_none() && cell.contains([',', ';']) => {
                        "; delimiter= says what parts the cells"
                    }
                    "" => "; genfromtxt reads tables with gaps",
                    _ if bytes.is_empty() => "; skiprows= passes over a header",
                    _ => "",
                };
                let shown: String = cell.chars().take(60).collect();
                return Err(fault!(
                    Value,
                    "could not convert {shown:?} to {dtype} in line {line}, column {}{hint}",
                    column + 1
                ));
            };
            context.budget.reserve(&mut bytes, dtype.size())?;
            bytes.extend_from_slice(element.bytes());
            Ok(())
        })?;
        let table = Array::dirty(context, dtype, &shape)?;
        table.bytes_mut()?[..bytes.len()].copy_from_slice(&bytes);
        Ok(table)
    }
}

#[inline]
fn parse(cell: &str, dtype: DType) -> Option<Scalar> {
    let wide = match dtype.kind() {
        Kind::Float => Wide::Float(cell.parse().ok()?),
        Kind::Complex => Wide::Complex(cell.trim_matches(['(', ')']).replace("+-", "-").parse::<Complex64>().ok()?),
        Kind::Bool => {
            Wide::Bool(cell.parse::<i64>().map(|number| number != 0).or_else(|_| cell.to_lowercase().parse()).ok()?)
        }
        Kind::Signed | Kind::Unsigned => {
            let (least, most) = dtype.integer_range();
            Wide::Int(cell.parse::<i128>().ok().filter(|number| (least..=most).contains(number))? as i64)
        }
    };
    Some(Scalar::from_wide(dtype, wide))
}
