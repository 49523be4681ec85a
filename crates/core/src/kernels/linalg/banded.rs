//! Banded systems, by elimination with row exchanges (Golub and Van Loan, "Matrix Computations", section 4.3).

use super::batch::{Batch, Failure, Outcome, Outputs, room_for, typed};
use super::field::Field;
use super::gemm::Crew;
use super::loops::add_multiple;
use super::matrix::{Matrix, Stack};
use crate::budget::Result;
use crate::kernels::parallel::TASK;

/// Each row of a matrix of `bands` is a diagonal, from the highest down, with every entry in its own column.
pub fn solve<T: Field>(batch: &Batch, bands: &Stack<T>, b: &Stack<T>, below: usize) -> Result<Outputs> {
    let side = bands.first.columns;
    let breadth = bands.first.rows;
    let width = b.first.columns;
    let work_of_row = (below + 1).saturating_mul(breadth.saturating_add(width));
    let room = |_| room_for::<T>(&[side.saturating_mul(breadth)]);
    batch.run(side.saturating_mul(work_of_row), &room, &|number, [x, ..], mut scratch, crew| {
        let x = typed(x);
        b.get(number).write_rows(x);
        let entries = scratch.vector(side * breadth)?;
        let mut rows = Rows { entries, breadth, x, width, between_polls: TASK.div_ceil(work_of_row) };
        rows.read(bands.get(number), below);
        rows.eliminate(below, crew)?;
        rows.substitute(crew)
    })
}

/// The equations. Each row starts at the first column that has not been eliminated from it, so it never grows.
struct Rows<'a, T> {
    entries: &'a mut [T],
    breadth: usize,
    /// The right sides, which become the solutions.
    x: &'a mut [T],
    width: usize,
    between_polls: usize,
}

impl<T: Field> Rows<'_, T> {
    fn side(&self) -> usize {
        self.entries.len() / self.breadth
    }

    fn read(&mut self, bands: Matrix<T>, below: usize) {
        let side = self.side();
        let above = self.breadth - 1 - below;
        for (row, entries) in self.entries.chunks_exact_mut(self.breadth).enumerate() {
            let columns = row.saturating_sub(below)..side.min(row + above + 1);
            for (entry, column) in entries.iter_mut().zip(columns) {
                *entry = bands.at(above + row - column, column);
            }
        }
    }

    fn eliminate(&mut self, below: usize, crew: Crew) -> Outcome {
        let Self { breadth, width, .. } = *self;
        let side = self.side();
        for first in (0..side).step_by(self.between_polls) {
            crew.poll()?;
            for column in first..side.min(first + self.between_polls) {
                let end = side.min(column + below + 1);
                let (pivot, others) = self.entries[column * breadth..end * breadth].split_at_mut(breadth);
                let (pivot_x, others_x) = self.x[column * width..end * width].split_at_mut(width);
                if let Some(at) = larger_pivot(pivot[0], others, breadth) {
                    pivot.swap_with_slice(&mut others[at * breadth..][..breadth]);
                    pivot_x.swap_with_slice(&mut others_x[at * width..][..width]);
                }
                if pivot[0].is_zero() {
                    return Err(Failure::Singular);
                }
                for at in 0..end - column - 1 {
                    let row = &mut others[at * breadth..][..breadth];
                    let factor = row[0].over(pivot[0]);
                    for place in 1..breadth {
                        row[place - 1] = row[place] - factor * pivot[place];
                    }
                    row[breadth - 1] = T::default();
                    add_multiple(&mut others_x[at * width..][..width], -factor, pivot_x);
                }
            }
        }
        Ok(())
    }

    fn substitute(&mut self, crew: Crew) -> Outcome {
        let Self { breadth, width, .. } = *self;
        let side = self.side();
        for first in (0..side).step_by(self.between_polls).rev() {
            crew.poll()?;
            for row in (first..side.min(first + self.between_polls)).rev() {
                let entries = &self.entries[row * breadth..][..breadth.min(side - row)];
                let (own, solved) = self.x[row * width..].split_at_mut(width);
                for (at, &entry) in entries[1..].iter().enumerate() {
                    add_multiple(own, -entry, &solved[at * width..][..width]);
                }
                own.iter_mut().for_each(|value| *value = value.over(entries[0]));
            }
        }
        Ok(())
    }
}

/// Which of the rows starts with the largest entry, if that is larger than `pivot`.
fn larger_pivot<T: Field>(pivot: T, rows: &[T], breadth: usize) -> Option<usize> {
    let mut largest = pivot.magnitude();
    let mut found = None;
    for (at, entry) in rows.iter().step_by(breadth).enumerate() {
        if entry.magnitude() > largest {
            largest = entry.magnitude();
            found = Some(at);
        }
    }
    found
}
