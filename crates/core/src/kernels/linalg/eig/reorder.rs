//! Swaps of neighbouring blocks in a Schur form (Bai and Demmel, LAPACK Working Note 54).

use std::ops::Range;

use smallvec::SmallVec;

use super::schur::Schur;
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, TINY, largest_part};
use crate::kernels::linalg::matrix::Matrix;
use crate::kernels::linalg::rotation::Rotation;
use crate::kernels::linalg::solve::solve_tiny;

/// The rows of two blocks, at most.
const SIDE: usize = 4;

impl<T: Field> Schur<'_, T> {
    /// Moves a block up until it begins at `target`. It stops, and gives false, at a block that is too like it to pass.
    pub fn move_up(&mut self, mut block: Range<usize>, target: usize) -> bool {
        while block.start > target {
            let start = block.start - self.size_before(block.start);
            if !self.swap(start..block.end, block.len()) {
                return false;
            }
            block = start..start + block.len();
        }
        true
    }

    /// Swaps the two blocks of `both`, of which the second has the size `lower`, unless that would be unstable.
    fn swap(&mut self, both: Range<usize>, lower: usize) -> bool {
        let side = both.len();
        let mut elements = [T::default(); SIDE * SIDE];
        let mut trial = Dense::new(&mut elements, side, side);
        trial.copy_from(&self.h.block(both.clone(), both.clone()));
        let allowed = TINY.max(10.0 * f64::EPSILON * largest_part(trial.elements()));
        let mut elements = [T::default(); SIDE * 2];
        let mut space = Dense::new(&mut elements, side, lower);
        if !write_invariant_space(&trial, &mut space) {
            return false;
        }
        // The rotations that take that space to the first axes.
        let mut rotations = SmallVec::<[_; SIDE]>::new();
        for column in 0..lower {
            for row in (column..column + side - lower).rev() {
                let (rotation, _) = Rotation::clearing(space[(row, column)], space[(row + 1, column)]);
                space.rotate_rows(row, column..lower, rotation);
                trial.rotate_rows(row, 0..side, rotation);
                trial.rotate_columns(row, row + 1, rotation);
                rotations.push((both.start + row, rotation));
            }
        }
        let is_stable = (0..lower).all(|column| largest_part(&trial.column(column)[lower..]) <= allowed);
        if !is_stable {
            return false;
        }
        rotations.into_iter().for_each(|(first, rotation)| self.rotate(first, &both, rotation));
        for column in both.start..both.start + lower {
            self.h.column_mut(column)[both.start + lower..both.end].fill(T::default());
        }
        true
    }
}

/// Columns that span the invariant space of the second block of `[[A, C], [0, B]]`. They are `[[X], [I]]`, where
/// `X B - A X = C`. Gives false if that has no solution.
fn write_invariant_space<T: Field>(both: &Dense<T>, space: &mut Dense<T>) -> bool {
    if both.rows == 2 {
        space.column_mut(0).copy_from_slice(&[both[(0, 1)], both[(1, 1)] - both[(0, 0)]]);
        return true;
    }
    let upper = both.rows - space.columns;
    let unknowns = upper * space.columns;
    // An identity pads the equations for the entries of X, which are numbered by columns.
    let mut system = [[T::default(); SIDE]; SIDE];
    let mut x = [T::default(); SIDE];
    (unknowns..SIDE).for_each(|at| system[at][at] = T::of(1.0));
    for column in 0..space.columns {
        for row in 0..upper {
            let equation = column * upper + row;
            x[equation] = both[(row, upper + column)];
            for inner in 0..space.columns {
                system[inner * upper + row][equation] = both[(upper + inner, upper + column)];
            }
            for inner in 0..upper {
                let factor = &mut system[column * upper + inner][equation];
                *factor -= both[(row, inner)];
            }
        }
    }
    let outcome = solve_tiny::<T, SIDE>(Matrix::column_major(system.as_flattened(), SIDE, SIDE), &mut x, 1);
    for column in 0..space.columns {
        space.column_mut(column)[..upper].copy_from_slice(&x[column * upper..][..upper]);
        space[(upper + column, column)] = T::of(1.0);
    }
    outcome.is_ok()
}
