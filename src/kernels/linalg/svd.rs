//! The singular value decomposition.

use faer::dyn_stack::StackReq;
use faer::linalg::svd::{ComputeSvdVectors, svd, svd_scratch};
use faer::{ColMut, MatMut, MatRef};

use super::batch::{Batch, Failure, Outputs, room_for, typed};
use super::field::{Field, check_finite, conjugate, fill_identity, normalize};
use super::matrix::{Matrix, Stack};
use crate::array::rules::Basis;
use crate::budget::Result;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, basis: Option<Basis>) -> Result<Outputs> {
    let Matrix { rows, columns, .. } = a.first;
    let shorter = rows.min(columns);
    if shorter == 0 {
        return batch.run(rows.max(columns), &|_| StackReq::EMPTY, &|_, [_, u, vh], _, _| {
            fill_identity::<T>(typed(u), rows);
            fill_identity::<T>(typed(vh), columns);
            Ok(())
        });
    }
    let [left, right] = [rows, columns].map(|side| basis.map_or(0, |basis| basis.count(side, shorter)));
    let wanted = match basis {
        None => ComputeSvdVectors::No,
        Some(Basis::Thin) => ComputeSvdVectors::Thin,
        Some(Basis::Full) => ComputeSvdVectors::Full,
    };
    let scratch = |par| {
        let own = room_for::<T>(&[rows * columns, shorter, rows * left]);
        own.and(svd_scratch::<T>(rows, columns, wanted, wanted, par, Default::default()))
    };
    batch.run(batch.elimination_work().saturating_mul(4), &scratch, &|number, [s, u_out, vh], stack, crew| {
        let (mut copy, stack) = stack.make_with(rows * columns, |_| T::default());
        let (mut values, stack) = stack.make_with(shorter, |_| T::default());
        let (mut u, stack) = stack.make_with(rows * left, |_| T::default());
        a.get(number).write_columns(&mut copy);
        check_finite(&copy)?;
        let (size, vh) = (normalize(&mut copy), typed::<T>(vh));
        // For an oblong matrix, faer counts on part of a full basis being zero already.
        vh.fill(T::default());
        svd(
            MatRef::from_column_major_slice(&copy, rows, columns),
            ColMut::from_slice_mut(&mut values).as_diagonal_mut(),
            basis.map(|_| MatMut::from_column_major_slice_mut(&mut u, rows, left)),
            basis.map(|_| MatMut::from_column_major_slice_mut(&mut *vh, columns, right)),
            crew.par,
            stack,
            Default::default(),
        )
        .map_err(|_| Failure::NoConvergence)?;
        typed::<f64>(s).iter_mut().zip(values.iter()).for_each(|(out, value)| *out = value.re() * size);
        Matrix::column_major(&u, rows, left).write_rows(typed(u_out));
        conjugate(vh);
        Ok(())
    })
}
