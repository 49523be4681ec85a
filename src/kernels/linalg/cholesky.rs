//! The Cholesky factor.

use faer::MatMut;
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};

use super::batch::{Batch, Failure, Outputs, room_for, typed};
use super::field::{Field, keep_lower_hermitian};
use super::matrix::{Matrix, Stack};
use crate::array::rules::Triangle;
use crate::budget::Result;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, triangle: Triangle) -> Result<Outputs> {
    let side = a.first.rows;
    let scratch =
        |par| room_for::<T>(&[side * side]).and(cholesky_in_place_scratch::<T>(side, par, Default::default()));
    batch.run(batch.elimination_work() / 3, &scratch, &|number, [out, ..], stack, crew| {
        // The upper factor is the transpose of the transpose's lower one.
        let is_upper = triangle == Triangle::Upper;
        let (mut lower, stack) = stack.make_with(side * side, |_| T::default());
        if is_upper { a.get(number).transposed() } else { a.get(number) }.write_columns(&mut lower);
        keep_lower_hermitian(&mut lower, side);
        let matrix = MatMut::from_column_major_slice_mut(&mut lower, side, side);
        cholesky_in_place(matrix, Default::default(), crew.par, stack, Default::default())
            .map_err(|_| Failure::NotPositiveDefinite)?;
        keep_lower_hermitian(&mut lower, side);
        let lower = Matrix::column_major(&lower, side, side);
        if is_upper { lower.transposed() } else { lower }.write_rows(typed(out));
        Ok(())
    })
}
