//! Matrices in compressed rows: row `i` has the entries from `pointers[i]` up to `pointers[i + 1]`.
//!
//! A script can set pointers and indices to anything. So a [`Matrix`] is checked when it is made, and [`Unchecked`],
//! whose uses are too quick or too local for that, checks as it goes.

mod arithmetic;
mod assembly;
mod dense;
mod paths;

use std::cell::RefMut;
use std::ops::Range;
use std::rc::Rc;

pub use arithmetic::Merge;
pub use assembly::{Columns, assemble, rows_of_entries};
pub use paths::shortest_paths;

use super::math::Arithmetic;
use super::parallel::TASK;
use super::simd::vectorized;
use crate::array::{Array, Context, Element};
use crate::budget::{Fault, Result, ensure, fault};

pub trait Index: Element + Ord {
    const MOST: usize;

    /// Anything negative becomes too large for any array.
    fn get(self) -> usize;

    /// `position` is at most [`Self::MOST`].
    fn of(position: usize) -> Self;
}

macro_rules! indices {
    ($($int:ty),+) => {$(
        impl Index for $int {
            const MOST: usize = Self::MAX as usize;

            #[inline(always)]
            fn get(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn of(position: usize) -> Self {
                position as Self
            }
        }
    )+};
}

indices!(i32, i64);

fn damaged() -> Fault {
    fault!(Value, "a sparse matrix has indices or pointers that are out of bounds")
}

fn check_below<I: Index>(indices: &[I], bound: usize) -> Result<()> {
    let bound = I::of(bound.min(I::MOST));
    let fit = vectorized!(indices.iter().fold(true, |all, &index| all & (index >= I::of(0)) & (index < bound)));
    if fit { Ok(()) } else { Err(damaged()) }
}

fn check_pointers<I: Index>(pointers: &[I], entries: usize) -> Result<()> {
    let [first, last] = [pointers.first(), pointers.last()].map(|end| end.map(|pointer| pointer.get()));
    if first == Some(0) && last == Some(entries) && pointers.is_sorted() { Ok(()) } else { Err(damaged()) }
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

/// The parts of a matrix as a script left them.
#[derive(Clone, Copy)]
pub struct Unchecked<'a, I, T> {
    pub pointers: &'a [I],
    pub indices: &'a [I],
    pub values: &'a [T],
    pub columns: usize,
}

impl<'a, I: Index, T> Unchecked<'a, I, T> {
    #[inline(always)]
    fn row(&self, row: usize) -> Option<(&'a [I], &'a [T])> {
        let span = self.pointers.get(row)?.get()..self.pointers.get(row + 1)?.get();
        Some((self.indices.get(span.clone())?, self.values.get(span)?))
    }

    pub fn checked(self) -> Result<Matrix<'a, I, T>> {
        ensure!(self.values.len() == self.indices.len(), Value, "a sparse matrix needs one value for each index");
        check_pointers(self.pointers, self.indices.len())?;
        check_below(self.indices, self.columns)?;
        Ok(Matrix(self))
    }
}

/// The pointers rise from 0 to the number of entries, and the indices are those of columns.
#[derive(Clone, Copy)]
pub struct Matrix<'a, I, T>(Unchecked<'a, I, T>);

impl<'a, I: Index, T> Matrix<'a, I, T> {
    pub fn rows(&self) -> usize {
        self.0.pointers.len() - 1
    }

    pub fn columns(&self) -> usize {
        self.0.columns
    }

    pub fn entries(&self) -> usize {
        self.0.indices.len()
    }

    #[inline(always)]
    fn span(&self, row: usize) -> Range<usize> {
        self.0.pointers[row].get()..self.0.pointers[row + 1].get()
    }

    #[inline(always)]
    pub fn indices(&self, row: usize) -> &'a [I] {
        &self.0.indices[self.span(row)]
    }

    #[inline(always)]
    pub fn values(&self, row: usize) -> &'a [T] {
        &self.0.values[self.span(row)]
    }

    /// Whether each row's indices rise strictly: that is, whether they fall only where a row starts.
    pub fn is_canonical(&self) -> bool {
        let Unchecked { indices, pointers, .. } = self.0;
        let falls = vectorized!(indices.iter().zip(indices.iter().skip(1)).filter(|(a, b)| a >= b).count());
        let starts = pointers.windows(2).filter(|row| row[0] > I::of(0) && row[0] < row[1]).map(|row| row[0].get());
        falls == starts.filter(|&start| indices[start - 1] >= indices[start]).count()
    }
}

/// The values, indices and pointers of a new matrix.
pub type Parts = [Array; 3];

/// Has `fill` write the pointers, indices and values of a matrix with at most `room` entries. Its last pointer says how
/// many there are.
fn build<I: Index, T: Arithmetic>(
    context: &Rc<Context>,
    rows: usize,
    room: usize,
    fill: impl FnOnce(&mut [I], &mut [I], &mut [T]) -> Result<()>,
) -> Result<Parts> {
    ensure!(room <= I::MOST, Overflow, "a sparse matrix with these indices cannot have {room} entries");
    let values = Array::dirty(context, T::DTYPE, &[room])?;
    let indices = Array::dirty(context, I::DTYPE, &[room])?;
    let pointers = Array::zeros(context, I::DTYPE, &[rows.saturating_add(1)])?;
    let count = {
        let mut pointers: RefMut<[I]> = pointers.slice_mut()?;
        fill(&mut pointers, &mut indices.slice_mut()?, &mut values.slice_mut()?)?;
        pointers[rows].get()
    };
    Ok([values.narrow(0, 0, count)?, indices.narrow(0, 0, count)?, pointers])
}
