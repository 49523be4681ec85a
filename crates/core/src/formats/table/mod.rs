//! Tables of numbers as text, as `loadtxt` and `genfromtxt` read them.

mod scanner;

use std::ops::Range;
use std::rc::Rc;

use num_complex::Complex64;

use self::scanner::Scanner;
use super::text::{LONGEST_SHOWN_CELL, PIECE, after_lines, line_at, next_line, read_pieces};
use super::time;
use crate::array::{Array, Context, DType, Kind, Scalar, Wide};
use crate::budget::{Fault, Result, bail, ensure, fault};

/// How lines are cut into cells, and which of them are wanted.
pub struct Shape<'a> {
    /// With none, any run of white space parts cells.
    pub delimiter: Option<&'a str>,
    pub comments: Vec<&'a str>,
    pub quote: Option<char>,
    pub skipped_lines: usize,
    pub most_rows: Option<usize>,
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
                let quote = self.quote.unwrap_or_default();
                let unquoted = |cell: &'t str| {
                    Some(cell.trim())
                        .filter(|bare| bare.starts_with(quote))
                        .map_or(cell, |quoted| quoted.trim_matches(quote))
                };
                cells.extend(line.split(parts).filter(|cell| delimiter.is_some() || !cell.is_empty()).map(unquoted));
            }
            None => cells.extend(line.split_whitespace()),
            Some(delimiter) if let &[byte] = delimiter.as_bytes() => cells.extend(line.split(char::from(byte))),
            Some(delimiter) => cells.extend(line.split(delimiter)),
        }
    }

    /// The part of the text that has the wanted rows.
    fn body(&self, context: &Context, text: &str) -> Result<Range<usize>> {
        let start = after_lines(text, self.skipped_lines);
        let Some(mut rows_left) = self.most_rows else { return Ok(start..text.len()) };
        let mut end = start;
        let mut cells = Vec::new();
        while rows_left > 0 && end < text.len() {
            let line = &text[end..next_line(text, end)];
            self.cells_of(context, line, &mut cells)?;
            end += line.len();
            if !cells.is_empty() {
                rows_left -= 1;
            }
        }
        Ok(start..end)
    }

    fn cells_of<'t>(&self, context: &Context, line: &'t str, cells: &mut Vec<&'t str>) -> Result<()> {
        context.budget.step()?;
        cells.clear();
        context.budget.reserve(cells, line.len() + 1)?;
        self.split(line.trim_end_matches(['\r', '\n']), cells);
        Ok(())
    }

    /// Calls `visit` with the column, the width of the row and the text of each wanted cell.
    /// Gives the counts of rows and columns.
    pub fn walk<E: From<Fault>>(
        &self,
        context: &Context,
        text: &str,
        mut visit: impl FnMut([usize; 2], &str) -> std::result::Result<(), E>,
    ) -> std::result::Result<[usize; 2], E> {
        let mut size = self.no_rows();
        self.walk_part(context, text, self.body(context, text)?, &mut size, |_, place, cell| visit(place, cell))?;
        Ok(size)
    }

    fn no_rows(&self) -> [usize; 2] {
        [0, self.columns.map_or(0, <[isize]>::len)]
    }

    /// Adds the rows of one part to `size`. `visit` also gets the offset of each cell's line.
    fn walk_part<E: From<Fault>>(
        &self,
        context: &Context,
        text: &str,
        part: Range<usize>,
        [rows, width]: &mut [usize; 2],
        mut visit: impl FnMut(usize, [usize; 2], &str) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut cells = Vec::new();
        let mut end = part.start;
        for line in text[part].split_inclusive('\n') {
            let start = end;
            end += line.len();
            self.cells_of(context, line, &mut cells)?;
            let count = cells.len();
            let line = || line_at(text, start);
            if count == 0 {
                continue;
            }
            if self.columns.is_none() && *rows == 0 {
                *width = count;
            }
            ensure!(
                self.columns.is_some() || count == *width,
                Value,
                "line {} has {count} columns, and the rows before it have {width}; usecols= picks columns",
                line()
            );
            for number in 0..*width {
                let given = self.columns.map_or(number as isize, |columns| columns[number]);
                let column = resolve_column(given, count);
                let cell = cells.get(column).ok_or_else(|| {
                    fault!(Value, "line {} has {count} columns, so usecols= cannot take column {given}", line())
                })?;
                visit(start, [column, count], cell)?;
            }
            *rows += 1;
        }
        Ok(())
    }

    /// The table as a matrix. A cell that is no number becomes `fill`, or else is an error.
    pub fn read(
        &self,
        context: &Rc<Context>,
        text: &str,
        dtype: DType,
        fill: Option<Scalar>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Array> {
        let body = self.body(context, text)?;
        let budget = &context.budget;
        let next_cut = |&cut: &usize| (cut < body.end).then(|| next_line(text, cut + PIECE).min(body.end));
        let cuts: Vec<usize> = std::iter::successors(Some(body.start), next_cut).collect();
        let scanner = Scanner::new(self, dtype, fill).filter(|_| dtype.is_plain());
        let held = budget.charge(0)?;
        let mut parts = Vec::new();
        let mut size = self.no_rows();
        let scan = |part: Range<usize>| scanner.as_ref()?.scan(&text.as_bytes()[part]);
        read_pieces(context, &cuts, Scanner::GROWTH, progress, scan, |part, scanned| {
            let [rows_so_far, width_so_far] = size;
            let bytes = match scanned {
                Some((bytes, [rows, width])) if rows_so_far == 0 || width == width_so_far => {
                    size = [rows_so_far + rows, width];
                    bytes
                }
                _ => self.read_part(context, text, part, &mut size, dtype, fill)?,
            };
            held.resize(held.bytes() + bytes.capacity())?;
            parts.push(bytes);
            Ok(())
        })?;
        let table = Array::dirty(context, dtype, &size)?;
        let mut filled = 0;
        for part in parts {
            table.bytes_mut()?[filled..][..part.len()].copy_from_slice(&part);
            filled += part.len();
        }
        Ok(table)
    }

    /// The elements of a part that the scanner gave up on, or the reason why it has none.
    fn read_part(
        &self,
        context: &Context,
        text: &str,
        part: Range<usize>,
        size: &mut [usize; 2],
        dtype: DType,
        fill: Option<Scalar>,
    ) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let is_first = size[0] == 0;
        self.walk_part(context, text, part, size, |offset, [column, _], cell| -> Result<()> {
            let cell = cell.trim();
            let Some(element) = parse(cell, dtype).or(fill) else {
                let hint = match cell {
                    _ if self.delimiter.is_none() && cell.contains([',', ';']) => {
                        "; delimiter= says what parts the cells"
                    }
                    "" => "; genfromtxt reads tables with gaps",
                    _ if is_first && bytes.is_empty() => "; skiprows= passes over a header",
                    _ => "; read_csv reads tables as spreadsheets save them",
                };
                let shown = cell.chars().take(LONGEST_SHOWN_CELL).collect::<String>();
                let line = line_at(text, offset);
                bail!(Value, "could not convert {shown:?} to {dtype} in line {line}, column {}{hint}", column + 1);
            };
            context.budget.reserve(&mut bytes, dtype.size())?;
            bytes.extend_from_slice(element.bytes());
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// A negative column counts from the end. The result may be out of range.
fn resolve_column(given: isize, count: usize) -> usize {
    if given < 0 { count.wrapping_add_signed(given) } else { given as usize }
}

#[inline]
fn parse(cell: &str, dtype: DType) -> Option<Scalar> {
    let wide = match dtype.kind() {
        Kind::Float => Wide::Float(cell.parse().ok()?),
        Kind::Complex => Wide::Complex(cell.trim_matches(['(', ')']).replace("+-", "-").parse::<Complex64>().ok()?),
        Kind::Bool => {
            let as_number = cell.parse::<i64>().map(|number| number != 0);
            Wide::Bool(as_number.or_else(|_| cell.to_lowercase().parse()).ok()?)
        }
        Kind::Date => Wide::Int(time::parse_date(cell, dtype.unit()).ok()?),
        Kind::Span => Wide::Int(time::parse_span(cell).ok()?),
        Kind::Text => return None,
        Kind::Signed | Kind::Unsigned => {
            let (least, most) = dtype.integer_range();
            Wide::Int(cell.parse::<i128>().ok().filter(|number| (least..=most).contains(number))? as i64)
        }
    };
    Some(Scalar::from_wide(dtype, wide))
}
