//! The QR factorisation, and the order of columns for a pivoted one.

use super::batch::{Batch, Outputs, room_for, typed};
use super::field::{Field, bring_into_range, length};
use super::householder::{self, Reflectors, make_reflector, reflect, triangularize};
use super::matrix::{Matrix, Stack};
use crate::array::rules::QrMode;
use crate::budget::Result;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, mode: QrMode) -> Result<Outputs> {
    let Matrix { rows, columns, .. } = a.first;
    let steps = rows.min(columns);
    let basis = if let QrMode::Both(basis) = mode { basis.count(rows, steps) } else { 0 };
    let widest = columns.max(basis);
    let room = |_| room_for::<T>(&[rows * columns, steps, householder::room(rows, widest), rows * basis]);
    batch.run((rows * widest).saturating_mul(2 * steps), &room, &|number, [first, second, _], mut scratch, crew| {
        let mut packed = scratch.zeros(rows, columns)?;
        let scales = scratch.vector(steps)?;
        a.get(number).write_columns(packed.elements());
        triangularize(packed.column_range(0..columns), scales, scratch.lend(), crew)?;
        if mode == QrMode::Raw {
            typed(first).copy_from_slice(packed.elements());
            typed(second).copy_from_slice(scales);
            return Ok(());
        }
        let r = typed(first);
        Matrix::column_major(packed.elements(), rows, columns).row_range(0, basis.max(steps)).write_rows(r);
        for (row, line) in r.chunks_exact_mut(columns.max(1)).enumerate() {
            line[..row.min(columns)].fill(T::default());
        }
        if basis > 0 {
            let mut q = scratch.identity(rows, basis)?;
            Reflectors { tails: packed, scales }.expand(&mut q, scratch, crew)?;
            q.write_rows(typed(second));
        }
        Ok(())
    })
}

/// At each step, the column that is furthest from the span of those before it.
pub fn column_order<T: Field>(batch: &Batch, a: &Stack<T>) -> Result<Outputs> {
    let Matrix { rows, columns, .. } = a.first;
    let room = |_| room_for::<T>(&[rows * columns]);
    batch.run(batch.elimination_work(), &room, &|number, [order, ..], mut scratch, crew| {
        let order = typed::<i32>(order);
        order.iter_mut().enumerate().for_each(|(at, column)| *column = at as i32);
        let mut copy = scratch.zeros(rows, columns)?;
        a.get(number).write_columns(copy.elements());
        bring_into_range(copy.elements());
        for step in 0..rows.min(columns) {
            let mut rest = copy.block(step..rows, step..columns);
            let lengths = (0..rest.columns).map(|column| (length(rest.column(column)), column));
            let (_, furthest) = lengths.fold((0.0, 0), |best, other| if other.0 > best.0 { other } else { best });
            rest.swap_columns(0, furthest);
            order.swap(step, step + furthest);
            let (mut chosen, mut later) = rest.split_at_column(1);
            let scale = make_reflector(chosen.column_mut(0));
            reflect(&mut later, &chosen.column(0)[1..], scale.conjugate());
            crew.poll()?;
        }
        Ok(())
    })
}
