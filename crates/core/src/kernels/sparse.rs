//! Matrices in compressed rows: row `i` has the entries from `pointers[i]` up to `pointers[i + 1]`.
//!
//! A script can set pointers and indices to anything. So a [`Pattern`] is checked when it is made, and
//! [`Entries::times_dense`], which is too quick for that, checks as it goes.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::math::Arithmetic;
use super::parallel::{TASK, for_each};
use super::simd::vectorized;
use crate::array::{Array, Context, DType, Element};
use crate::budget::{Result, ensure};

const OUT_OF_BOUNDS: &str = "a sparse matrix has indices or pointers that are out of bounds";

/// Anything negative becomes too large for any array.
#[inline(always)]
fn unsigned(index: impl Element) -> usize {
    usize::try_from(index.cast::<i64>()).unwrap_or(usize::MAX)
}

/// Polls the budget once for each task's worth of work.
struct Pace<'a> {
    context: &'a Context,
    since_poll: usize,
}

impl<'a> Pace<'a> {
    fn new(context: &'a Context) -> Self {
        Self { context, since_poll: 0 }
    }

    #[inline(always)]
    fn add(&mut self, work: usize) -> Result<()> {
        self.since_poll += work + 1;
        if self.since_poll < TASK {
            return Ok(());
        }
        self.since_poll = 0;
        self.context.budget.poll()
    }
}

/// Where a matrix has entries. The pointers rise from 0 to the number of indices, and those are below `columns`.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pointers: &'a [i64],
    indices: &'a [i64],
    columns: usize,
}

impl<'a> Pattern<'a> {
    pub fn new(pointers: &'a [i64], indices: &'a [i64], columns: usize) -> Result<Self> {
        let spans_indices = pointers.first() == Some(&0) && pointers.last() == Some(&(indices.len() as i64));
        let fits = vectorized!(indices.iter().fold(true, |all, &index| all & ((index as u64) < columns as u64)));
        ensure!(spans_indices && pointers.is_sorted() && fits, Value, "{OUT_OF_BOUNDS}");
        Ok(Self { pointers, indices, columns })
    }

    pub fn rows(&self) -> usize {
        self.pointers.len() - 1
    }

    pub fn entries(&self) -> usize {
        self.indices.len()
    }

    #[inline(always)]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.pointers[row] as usize..self.pointers[row + 1] as usize
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [i64] {
        &self.indices[self.span(row)]
    }

    /// Whether each row's indices rise strictly.
    pub fn is_canonical(&self) -> bool {
        (0..self.rows()).all(|row| self.row(row).is_sorted_by(|a, b| a < b))
    }

    /// The pointers and indices of the entries that either of two canonical patterns has, and the places there of the
    /// entries of each.
    pub fn union(&self, context: &Rc<Context>, other: &Self) -> Result<[Array; 4]> {
        ensure!(self.rows() == other.rows(), Value, "the sparse matrices differ in shape");
        let lens = [self.pointers.len(), self.entries() + other.entries(), self.entries(), other.entries()];
        index_arrays(context, lens, |[pointers, indices, own_places, other_places]| {
            let mut pace = Pace::new(context);
            let mut count = 0;
            for row in 0..self.rows() {
                pointers[row] = count as i64;
                let mut a = self.span(row);
                let mut b = other.span(row);
                pace.add(a.len() + b.len())?;
                while !a.is_empty() || !b.is_empty() {
                    let own = if a.is_empty() { i64::MAX } else { self.indices[a.start] };
                    let others = if b.is_empty() { i64::MAX } else { other.indices[b.start] };
                    if own <= others {
                        own_places[a.start] = count as i64;
                        a.start += 1;
                    }
                    if others <= own {
                        other_places[b.start] = count as i64;
                        b.start += 1;
                    }
                    indices[count] = own.min(others);
                    count += 1;
                }
            }
            pointers[self.rows()] = count as i64;
            Ok(count)
        })
    }

    /// The canonical pointers, indices and values of a product, by Gustavson's method (ACM TOMS 4, 1978).
    pub fn times<T: Arithmetic>(
        &self,
        context: &Rc<Context>,
        values: &[T],
        other: &Self,
        other_values: &[T],
    ) -> Result<[Array; 3]> {
        let fit =
            self.columns == other.rows() && [values.len(), other_values.len()] == [self, other].map(Self::entries);
        ensure!(fit, Value, "the parts of the sparse matrices do not fit each other");
        let mut pace = Pace::new(context);
        // For each column, a stamp of the last row that had it.
        let stamps = Array::zeros(context, DType::U64, &[other.columns])?;
        let stamps = &mut *stamps.slice_mut::<u64>()?;
        let mut is_new =
            |column: i64, stamp: usize| std::mem::replace(&mut stamps[column as usize], stamp as u64) != stamp as u64;
        let mut count = 0;
        let pointers = Array::build(context, &[self.pointers.len()], |pointers: &mut [i64]| {
            pointers[0] = 0;
            for row in 0..self.rows() {
                for &middle in self.row(row) {
                    let columns = other.row(middle as usize);
                    count += columns.iter().filter(|&&column| is_new(column, row + 1)).count();
                    pace.add(columns.len())?;
                }
                pointers[row + 1] = count as i64;
            }
            Ok(())
        })?;

        let indices = Array::dirty(context, DType::I64, &[count])?;
        let sums = Array::zeros(context, T::DTYPE, &[other.columns])?;
        let products = Array::build(context, &[count], |products: &mut [T]| {
            let indices = &mut *indices.slice_mut::<i64>()?;
            let sums = &mut *sums.slice_mut::<T>()?;
            let mut end = 0;
            for row in 0..self.rows() {
                let start = end;
                for (&middle, &factor) in self.row(row).iter().zip(&values[self.span(row)]) {
                    let span = other.span(middle as usize);
                    pace.add(span.len())?;
                    for (&column, &value) in other.indices[span.clone()].iter().zip(&other_values[span]) {
                        sums[column as usize] = sums[column as usize].plus(factor.times(value));
                        if is_new(column, self.rows() + row + 1) {
                            indices[end] = column;
                            end += 1;
                        }
                    }
                }
                indices[start..end].sort_unstable();
                for (product, &column) in products[start..end].iter_mut().zip(&indices[start..end]) {
                    *product = std::mem::take(&mut sums[column as usize]);
                }
            }
            Ok(())
        })?;
        Ok([pointers, indices, products])
    }
}

/// Arrays of `int64` that `fill` writes. The second is cut to the length that it returns.
fn index_arrays<const N: usize>(
    context: &Rc<Context>,
    lens: [usize; N],
    fill: impl FnOnce([&mut [i64]; N]) -> Result<usize>,
) -> Result<[Array; N]> {
    let arrays = lens.iter().map(|&len| Array::dirty(context, DType::I64, &[len])).collect::<Result<Vec<_>>>()?;
    let count = {
        let mut slices = arrays.iter().map(Array::slice_mut).collect::<Result<Vec<_>>>()?;
        let mut slices = slices.iter_mut();
        fill(std::array::from_fn(|_| slices.next().map_or(&mut [][..], |slice| &mut **slice)))?
    };
    let mut arrays: [Array; N] = std::array::from_fn(|number| arrays[number].clone());
    arrays[1] = arrays[1].narrow(0, 0, count)?;
    Ok(arrays)
}

/// The canonical pointers and indices of entries that come in any order, and the place there of each. Entries that
/// coincide share a place.
pub fn compress(context: &Rc<Context>, rows: &[i64], columns: &[i64], shape: [usize; 2]) -> Result<[Array; 3]> {
    let fit =
        |indices: &[i64], len: usize| indices.iter().fold(true, |all, &index| all & ((index as u64) < len as u64));
    ensure!(rows.len() == columns.len() && fit(rows, shape[0]) && fit(columns, shape[1]), Value, "{OUT_OF_BOUNDS}");
    let by_row = Array::dirty(context, DType::I64, &[rows.len(), 2])?;
    let mut by_row = by_row.slice_mut::<i64>()?;
    // Each is a column, and the number of its entry.
    let (by_row, _) = by_row.as_chunks_mut::<2>();
    index_arrays(context, [shape[0].saturating_add(1), rows.len(), rows.len()], |[pointers, indices, places]| {
        pointers.fill(0);
        rows.iter().for_each(|&row| pointers[row as usize + 1] += 1);
        (0..shape[0]).for_each(|row| pointers[row + 1] += pointers[row]);
        let mut pace = Pace::new(context);
        // This leaves each pointer at the end of its row.
        for (number, (&row, &column)) in rows.iter().zip(columns).enumerate() {
            by_row[pointers[row as usize] as usize] = [column, number as i64];
            pointers[row as usize] += 1;
            pace.add(0)?;
        }
        let mut start = 0;
        let mut count = 0;
        for pointer in &mut pointers[..shape[0]] {
            let end = std::mem::replace(pointer, count as i64) as usize;
            let row = &mut by_row[start..end];
            row.sort_unstable_by_key(|entry| entry[0]);
            let mut previous = -1;
            for &[column, number] in &*row {
                count += usize::from(column != previous);
                indices[count - 1] = column;
                places[number as usize] = count as i64 - 1;
                previous = column;
            }
            pace.add(end - start)?;
            start = end;
        }
        pointers[shape[0]] = count as i64;
        Ok(count)
    })
}

/// A matrix whose parts have not been checked. There is at least one pointer.
pub struct Entries<'a, I, T> {
    pub pointers: &'a [I],
    pub indices: &'a [I],
    pub values: &'a [T],
}

impl<I: Element, T: Arithmetic> Entries<'_, I, T> {
    #[inline(always)]
    fn row(&self, row: usize) -> Option<impl ExactSizeIterator<Item = (usize, T)>> {
        let span = unsigned(self.pointers[row])..unsigned(self.pointers[row + 1]);
        let columns = self.indices.get(span.clone())?.iter().map(|&index| unsigned(index));
        Some(columns.zip(self.values.get(span)?.iter().copied()))
    }

    /// The product with a matrix of `width` columns, which is at least 1. `out` has a row for each of this matrix's.
    pub fn times_dense(&self, context: &Context, dense: &[T], width: usize, out: &mut [T]) -> Result<()> {
        let work_in_row = (self.values.len() / self.pointers.len() + 1).saturating_mul(width);
        let rows_in_task = TASK.div_ceil(work_in_row);
        let is_damaged = AtomicBool::new(false);
        let stop = context.budget.signal();
        let tasks = out.chunks_mut(rows_in_task * width).enumerate();
        let work = |(): &mut (), (task, out): (usize, &mut [T])| {
            let rows = task * rows_in_task..;
            let mut is_whole = true;
            if width == 1 {
                is_whole = out.iter_mut().zip(rows).all(|(out, row)| self.dot(row, dense).map(|x| *out = x).is_some());
            } else {
                for (out, row) in out.chunks_mut(width).zip(rows) {
                    stop.poll()?;
                    is_whole = is_whole && self.combine_rows(row, dense, out).is_some();
                }
            }
            is_damaged.fetch_or(!is_whole, Ordering::Relaxed);
            Ok(())
        };
        for_each(context, tasks, || (), work)?;
        ensure!(!is_damaged.into_inner(), Value, "{OUT_OF_BOUNDS}");
        Ok(())
    }

    #[inline(always)]
    fn dot(&self, row: usize, vector: &[T]) -> Option<T> {
        self.row(row)?.try_fold(T::default(), |sum, (column, value)| Some(sum.plus(value.times(*vector.get(column)?))))
    }

    fn combine_rows(&self, row: usize, dense: &[T], out: &mut [T]) -> Option<()> {
        vectorized!({
            out.fill(T::default());
            for (column, value) in self.row(row)? {
                add_scaled(out, value, dense.get(column.checked_mul(out.len())?..)?.get(..out.len())?);
            }
            Some(())
        })
    }

    /// The same for the transpose. `dense` has a row for each of this matrix's.
    pub fn transpose_times_dense(&self, context: &Context, dense: &[T], width: usize, out: &mut [T]) -> Result<()> {
        out.fill(T::default());
        let mut pace = Pace::new(context);
        for (row, factors) in dense.chunks(width).enumerate() {
            let count = self.spread(row, factors, out);
            ensure!(count.is_some(), Value, "{OUT_OF_BOUNDS}");
            pace.add(count.unwrap_or(0).saturating_mul(width))?;
        }
        Ok(())
    }

    /// Adds a multiple of `factors` to a row of `out` for each entry of `row`, and counts those.
    #[inline(always)]
    fn spread(&self, row: usize, factors: &[T], out: &mut [T]) -> Option<usize> {
        let entries = self.row(row)?;
        let count = entries.len();
        if let &[factor] = factors {
            for (column, value) in entries {
                let sum = out.get_mut(column)?;
                *sum = sum.plus(value.times(factor));
            }
        } else {
            for (column, value) in entries {
                add_scaled(
                    out.get_mut(column.checked_mul(factors.len())?..)?.get_mut(..factors.len())?,
                    value,
                    factors,
                );
            }
        }
        Some(count)
    }
}

#[inline(always)]
fn add_scaled<T: Arithmetic>(out: &mut [T], factor: T, row: &[T]) {
    out.iter_mut().zip(row).for_each(|(out, &x)| *out = out.plus(factor.times(x)));
}
