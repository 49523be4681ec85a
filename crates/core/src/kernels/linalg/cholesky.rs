//! The Cholesky factor.

use faer::MatMut;
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};

use super::batch::{Batch, Failure, Outputs, typed};
use super::field::{Field, keep_lower_hermitian};
use super::matrix::{Stack, transpose_square};
use crate::array::rules::Triangle;
use crate::budget::Result;
use crate::platform::threads::for_faer;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, triangle: Triangle) -> Result<Outputs> {
    let side = a.first.rows;
    let room = |threads| cholesky_in_place_scratch::<T>(side, for_faer(threads), Default::default());
    batch.run(batch.elimination_work() / 3, &room, &|number, [out, ..], mut scratch, crew| {
        // The upper factor is the transpose of the transpose's lower one.
        let lower = typed::<T>(out);
        let is_upper = triangle == Triangle::Upper;
        let input = if is_upper { a.get(number).transposed() } else { a.get(number) };
        input.write_columns(lower);
        keep_lower_hermitian(lower, side);
        let matrix = MatMut::from_column_major_slice_mut(lower, side, side);
        cholesky_in_place(matrix, Default::default(), crew.par(), scratch.for_faer(), Default::default())
            .map_err(|_| Failure::NotPositiveDefinite)?;
        keep_lower_hermitian(lower, side);
        if !is_upper {
            transpose_square(lower, side);
        }
        Ok(())
    })
}
