//! Compressed rows from coordinates, and from the rows of another matrix.

use std::ops::Range;
use std::rc::Rc;

use super::{Index, Pace, Parts, Unchecked, build, check_below, check_pointers, damaged};
use crate::array::{Array, Context};
use crate::budget::{Result, ensure};
use crate::kernels::math::Arithmetic;

/// The row of each entry.
pub fn rows_of_entries<I: Index>(context: &Rc<Context>, pointers: &[I], entries: usize) -> Result<Array> {
    check_pointers(pointers, entries)?;
    Array::build(context, &[entries], |rows: &mut [I]| {
        for (row, span) in pointers.windows(2).enumerate() {
            // A short row spills into the next ones, which is quicker than a loop of uncertain length.
            match rows[span[0].get()..].first_chunk_mut::<8>() {
                Some(start) if span[1].get() - span[0].get() <= 8 => start.fill(I::of(row)),
                _ => rows[span[0].get()..span[1].get()].fill(I::of(row)),
            }
        }
        Ok(())
    })
}

/// The canonical matrix with these entries, which come in any order. Those that coincide are added up.
pub fn assemble<I: Index, T: Arithmetic>(
    context: &Rc<Context>,
    given: &[T],
    [rows, columns]: [&[I]; 2],
    [height, width]: [usize; 2],
) -> Result<Parts> {
    ensure!(rows.len() == given.len() && columns.len() == given.len(), Value, "each entry needs a row and a column");
    check_below(rows, height)?;
    check_below(columns, width)?;
    build(context, height, given.len(), |pointers: &mut [I], indices, values| {
        let mut pace = Pace::new(context);
        rows.iter().for_each(|row| pointers[row.get() + 1] = I::of(pointers[row.get() + 1].get() + 1));
        (0..height).for_each(|row| pointers[row + 1] = I::of(pointers[row + 1].get() + pointers[row].get()));
        // This leaves each pointer at the end of its row.
        for ((row, &column), &value) in rows.iter().zip(columns).zip(given) {
            let place = pointers[row.get()].get();
            indices[place] = column;
            values[place] = value;
            pointers[row.get()] = I::of(place + 1);
            pace.add(0)?;
        }
        let mut start = 0;
        let mut count = 0;
        for pointer in &mut pointers[..height] {
            let row = start..std::mem::replace(pointer, I::of(count)).get();
            start = row.end;
            pace.add(row.len())?;
            if count == row.start && indices[row.clone()].is_sorted_by(|a, b| a < b) {
                count = row.end;
                continue;
            }
            sort_row(context, &mut indices[row.clone()], &mut values[row.clone()])?;
            let first = count;
            for at in row {
                if count > first && indices[count - 1] == indices[at] {
                    values[count - 1] = values[count - 1].plus(values[at]);
                } else {
                    indices[count] = indices[at];
                    values[count] = values[at];
                    count += 1;
                }
            }
        }
        pointers[height] = I::of(count);
        Ok(())
    })
}

fn sort_row<I: Index, T: Copy>(context: &Context, indices: &mut [I], values: &mut [T]) -> Result<()> {
    /// A longer row is not sorted by insertion.
    const SHORT: usize = 32;
    if indices.len() > SHORT {
        let mut pairs = context.budget.try_vec(indices.len())?;
        pairs.extend(indices.iter().copied().zip(values.iter().copied()));
        pairs.sort_unstable_by_key(|pair| pair.0);
        pairs.into_iter().enumerate().for_each(|(at, pair)| (indices[at], values[at]) = pair);
        return Ok(());
    }
    for next in 1..indices.len() {
        let (index, value) = (indices[next], values[next]);
        let mut hole = next;
        while hole > 0 && indices[hole - 1] > index {
            (indices[hole], values[hole]) = (indices[hole - 1], values[hole - 1]);
            hole -= 1;
        }
        (indices[hole], values[hole]) = (index, value);
    }
    Ok(())
}

/// Which columns are kept, and their new numbers.
pub enum Columns<'a, I> {
    Range(Range<usize>),
    /// The new number of each, which is negative for one that is dropped.
    Renumbered(&'a [I]),
}

impl<I: Index, T: Arithmetic> Unchecked<'_, I, T> {
    /// The matrix of these rows and columns.
    pub fn block(&self, context: &Rc<Context>, rows: &[I], columns: Columns<I>) -> Result<Parts> {
        match columns {
            Columns::Range(kept) => self.block_by(context, rows, |index| {
                let new = index.get().wrapping_sub(kept.start);
                (I::of(new), new < kept.len())
            }),
            Columns::Renumbered(numbers) => self.block_by(context, rows, |index| {
                numbers.get(index.get()).map_or((index, false), |&new| (new, new >= I::of(0)))
            }),
        }
    }

    /// `renumber` also says whether a column is kept.
    fn block_by(&self, context: &Rc<Context>, rows: &[I], renumber: impl Fn(I) -> (I, bool)) -> Result<Parts> {
        let source = |row: &I| self.row(row.get()).ok_or_else(damaged);
        let room =
            rows.iter().try_fold(0, |room: usize, row| source(row).map(|row| room.saturating_add(row.0.len())))?;
        build(context, rows.len(), room, |pointers: &mut [I], indices, values| {
            let mut pace = Pace::new(context);
            let mut count = 0;
            for (row, pointer) in rows.iter().zip(&mut pointers[1..]) {
                let (old_indices, old_values) = source(row)?;
                for (&index, &value) in old_indices.iter().zip(old_values) {
                    let (new, is_kept) = renumber(index);
                    indices[count] = new;
                    values[count] = value;
                    count += usize::from(is_kept);
                }
                *pointer = I::of(count);
                pace.add(old_indices.len())?;
            }
            Ok(())
        })
    }
}
