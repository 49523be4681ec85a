//! The eigenvalues, in ascending order, and the eigenvectors of a Hermitian matrix.

use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{ColMut, MatMut, MatRef};

use super::batch::{Batch, Failure, Outputs, room_for, typed};
use super::field::{Field, check_finite, conjugate, keep_lower_hermitian, normalize};
use super::matrix::{Stack, transpose_square};
use crate::array::rules::Triangle;
use crate::budget::Result;

pub fn wanted(vectors: bool) -> ComputeEigenvectors {
    if vectors { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No }
}

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, triangle: Triangle, vectors: bool) -> Result<Outputs> {
    let side = a.first.rows;
    let scratch = |par| {
        let own = room_for::<T>(&[side * side, side]);
        own.and(self_adjoint_evd_scratch::<T>(side, wanted(vectors), par, Default::default()))
    };
    batch.run(batch.elimination_work().saturating_mul(2), &scratch, &|number, [w, v, _], stack, crew| {
        let (mut lower, stack) = stack.make_with(side * side, |_| T::default());
        let (mut values, stack) = stack.make_with(side, |_| T::default());
        let basis = typed::<T>(v);
        basis.fill(T::default());
        if triangle == Triangle::Upper {
            a.get(number).write_rows(&mut lower);
            conjugate(&mut lower);
        } else {
            a.get(number).write_columns(&mut lower);
        }
        keep_lower_hermitian(&mut lower, side);
        check_finite(&lower)?;
        let size = normalize(&mut lower);
        self_adjoint_evd(
            MatRef::from_column_major_slice(&lower, side, side),
            ColMut::from_slice_mut(&mut values).as_diagonal_mut(),
            vectors.then(|| MatMut::from_column_major_slice_mut(basis, side, side)),
            crew.par,
            stack,
            Default::default(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        typed::<f64>(w).iter_mut().zip(values.iter()).for_each(|(out, value)| *out = value.re() * size);
        transpose_square(basis, if vectors { side } else { 0 });
        Ok(())
    })
}
