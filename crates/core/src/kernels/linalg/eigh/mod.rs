//! The eigenvalues, in ascending order, and the eigenvectors of a Hermitian matrix.

mod tridiagonal;

use super::batch::{Batch, Outputs, room_for, typed};
use super::condense::{self, Band};
use super::dense::Dense;
use super::divide;
use super::field::{Field, bring_into_range, check_finite, keep_lower_hermitian, scale};
use super::householder::{self, Form, Reflectors};
use super::matrix::{Stack, transpose_square};
use super::scratch::padded_room;
use crate::array::rules::Triangle;
use crate::budget::Result;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, triangle: Triangle, vectors: bool) -> Result<Outputs> {
    let side = a.first.rows;
    let room = |threads: usize| {
        let reduction = room_for::<T>(&[condense::room(side, threads)]);
        let iteration = room_for::<f64>(&[side * side, divide::room(side)]);
        let own = room_for::<T>(&[padded_room(side, side), side, side, householder::room(side, side)]);
        own.and(if vectors { reduction.or(iteration) } else { reduction })
    };
    batch.run(batch.elimination_work().saturating_mul(2), &room, &|number, [w, v, _], mut scratch, crew| {
        // LAPACK reduces an upper triangle from its far end, which is the lower triangle of the reversed matrix.
        let is_reversed = triangle == Triangle::Upper;
        let mut lower = scratch.padded(side, side)?;
        lower.fill_packed(|elements| {
            a.get(number).write_columns(elements);
            if is_reversed {
                elements.reverse();
            }
            keep_lower_hermitian(elements, side);
        });
        check_finite(lower.elements())?;
        let size = bring_into_range(lower.elements());
        let mut band = Band { diagonal: typed(w), beside: scratch.vector(side)? };
        let scales = scratch.vector(side - 1)?;
        condense::tridiagonal(&mut lower, &mut band, scales, scratch.lend(), crew)?;
        if is_reversed {
            band.reverse();
        }
        let mut basis = Dense::new(typed::<T>(v), if vectors { side } else { 0 }, side);
        {
            let mut scratch = scratch.lend();
            let mut real_basis = scratch.basis(side, vectors)?;
            tridiagonal::diagonalize(&mut band, &mut real_basis, scratch, crew)?;
            basis.copy_from_real(&real_basis);
        }
        scale(band.diagonal, size);
        if !vectors {
            return Ok(());
        }
        if is_reversed {
            basis.reverse_rows();
        }
        Reflectors::below_subdiagonal(&mut lower, scales).apply(&mut basis, Form::Plain, scratch, crew)?;
        if is_reversed {
            basis.reverse_rows();
        }
        transpose_square(basis.elements(), side);
        Ok(())
    })
}
