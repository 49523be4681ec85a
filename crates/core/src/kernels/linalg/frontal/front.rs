//! The dense matrix in which a few pivots are eliminated together.

use faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place;
use faer::{Conj, MatMut};

use crate::array::Context;
use crate::budget::Result;
use crate::kernels::linalg::field::Field;
use crate::kernels::linalg::gemm::{Crew, Update, WORTH_THREADS, gemm};
use crate::kernels::linalg::lanes::add_scaled;

/// A pivot is at least this share of the largest element in its column.
const THRESHOLD: f64 = 0.1;
/// So many pivots are found before the columns to their right are updated.
const PANEL: usize = 48;
/// With fewer multiplications than this, an update is quicker column by column.
const WORTH_A_PRODUCT: usize = 600;

#[derive(Default)]
pub struct Front<T> {
    /// Column by column.
    pub elements: Vec<T>,
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// The first so many rows and columns have all that will ever be added to them, so they may hold pivots.
    pub summed: usize,
    /// The least share of its column's largest element that a pivot has had, if that is below 1.
    pub weakest_pivot: Option<f64>,
    /// Room for one column.
    pub trial: Vec<T>,
}

impl<T: Field> Front<T> {
    /// Moves as many good pivots as it finds to the start of the diagonal, eliminates them, and counts them.
    pub fn eliminate(&mut self, context: &Context) -> Result<usize> {
        let side = self.rows.len();
        let mut done = 0;
        let mut untried = self.summed;
        while done < untried {
            let first = done;
            while done < untried.min(first + PANEL) {
                // The column is updated in a copy, so that one with no pivot stays level with those to its right.
                self.trial.clear();
                self.trial.extend_from_slice(&self.elements[done * side..][..side]);
                update_column(&self.elements[..done * side], first, &mut self.trial);
                if let Some(row) = self.pivot_row(done) {
                    self.accept(done, row);
                    done += 1;
                } else {
                    untried -= 1;
                    self.columns.swap(done, untried);
                    (0..side).for_each(|row| self.elements.swap(done * side + row, untried * side + row));
                }
            }
            self.update_rest(context, first, done)?;
        }
        Ok(done)
    }

    fn pivot_row(&mut self, done: usize) -> Option<usize> {
        let size = |row: usize| self.trial[row].l1_norm();
        let best = (done + 1..self.summed).fold(done, |best, row| if size(row) > size(best) { row } else { best });
        let rival = self.trial[self.summed..].iter().fold(0.0, |largest: f64, x| largest.max(x.l1_norm()));
        // A NaN passes, and spreads to the solution.
        if size(best) == 0.0 || size(best) < THRESHOLD * rival {
            return None;
        }
        if size(best) < rival {
            self.weakest_pivot = Some(self.weakest_pivot.unwrap_or(1.0).min(size(best) / rival));
        }
        Some(best)
    }

    fn accept(&mut self, done: usize, row: usize) {
        let side = self.rows.len();
        self.elements[done * side..][..side].copy_from_slice(&self.trial);
        if row != done {
            self.rows.swap(done, row);
            self.elements.chunks_exact_mut(side).for_each(|column| column.swap(done, row));
        }
        let pivot = self.trial[row];
        self.elements[done * side..][done + 1..side].iter_mut().for_each(|x| *x = x.over(pivot));
    }

    /// Applies the pivots from `first` up to `done` to the columns after them.
    fn update_rest(&mut self, context: &Context, first: usize, done: usize) -> Result<()> {
        let side = self.rows.len();
        let (factored, rest) = self.elements.split_at_mut(done * side);
        let work = (done - first) * (side - done) * (side - done);
        if work < WORTH_A_PRODUCT || done - first == 1 {
            rest.chunks_exact_mut(side).for_each(|column| update_column(factored, first, column));
            return Ok(());
        }
        let panel = MatMut::from_column_major_slice_mut(factored, side, done).get_mut(first.., first..);
        let (diagonal, below) = panel.as_ref().split_at_row(done - first);
        let rest = MatMut::from_column_major_slice_mut(rest, side, side - done).get_mut(first.., ..);
        let (mut top, bottom) = rest.split_at_row_mut(done - first);
        let crew = if work < WORTH_THREADS { Crew::alone(context) } else { Crew::shared(context) };
        let outcome = crew.run(|| {
            solve_unit_lower_triangular_in_place(diagonal, top.as_mut(), crew.par_for(0));
            gemm(bottom, Update::Subtract, (below, Conj::No), top.as_ref(), crew)?;
            if work < WORTH_THREADS { Ok(()) } else { crew.poll() }
        });
        outcome.map_err(|stop| context.budget.stop(stop))
    }
}

/// Applies the columns of `factored` from `first` on.
fn update_column<T: Field>(factored: &[T], first: usize, column: &mut [T]) {
    let side = column.len();
    for (multipliers, pivot) in factored[first * side..].chunks_exact(side).zip(first..) {
        let factor = -column[pivot];
        add_scaled(&mut column[pivot + 1..], factor, &multipliers[pivot + 1..]);
    }
}
