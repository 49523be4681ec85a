//! Householder QR, with LAPACK's reflectors and so its signs.
//!
//! Reflector `j` is `I - scale[j] v v*`, where `v` is 1 in row `j` and is stored below the diagonal.

use faer::{Conj, MatMut, MatRef};
use num_complex::ComplexFloat;

use super::batch::{Batch, Outputs, room_for, typed};
use super::field::{Field, fill_identity, normalize};
use super::gemm::{Crew, Update, gemm};
use super::loops::{add_multiple, sum_pairs};
use super::matrix::{Matrix, Stack};
use crate::array::rules::QrMode;
use crate::budget::Result;
use crate::kernels::parallel::Progress;
use crate::kernels::simd::vectorized;

/// This many reflectors are applied together, as products.
const BLOCK: usize = 32;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, mode: QrMode) -> Result<Outputs> {
    let Matrix { rows, columns, .. } = a.first;
    let steps = rows.min(columns);
    let basis = if let QrMode::Both(basis) = mode { basis.count(rows, steps) } else { 0 };
    let widest = columns.max(basis);
    let block_room = if widest > BLOCK { BLOCK.min(steps) * (rows + BLOCK + widest) } else { 0 };
    let scratch = |_| room_for::<T>(&[rows * columns, steps, block_room, rows * basis]);
    batch.run((rows * widest).saturating_mul(2 * steps), &scratch, &|number, [first, second, _], stack, crew| {
        let (mut packed, stack) = stack.make_with(rows * columns, |_| T::default());
        let (mut scales, stack) = stack.make_with(steps, |_| T::default());
        let (mut room, stack) = stack.make_with(block_room, |_| T::default());
        a.get(number).write_columns(&mut packed);
        triangularize(&mut packed, rows, &mut scales, &mut room, crew)?;
        if mode == QrMode::Raw {
            typed(first).copy_from_slice(&packed);
            typed(second).copy_from_slice(&scales);
            return Ok(());
        }
        let r = typed(first);
        Matrix::column_major(&packed, rows, columns).row_range(0, basis.max(steps)).write_rows(r);
        for (row, line) in r.chunks_exact_mut(columns.max(1)).enumerate() {
            line[..row.min(columns)].fill(T::default());
        }
        let (mut q, _) = stack.make_with(rows * basis, |_| T::default());
        if basis > 0 {
            fill_identity(&mut q, rows);
            for first in (0..steps).step_by(BLOCK).rev() {
                let block = Block { columns: &packed[first * rows..], rows, first, scales: block_of(&scales, first) };
                block.apply(&mut q[first * rows..], false, &mut room, crew)?;
            }
            Matrix::column_major(&q, rows, basis).write_rows(typed(second));
        }
        Ok(())
    })
}

fn block_of<T>(scales: &[T], first: usize) -> &[T] {
    &scales[first..scales.len().min(first + BLOCK)]
}

fn triangularize<T: Field>(a: &mut [T], rows: usize, scales: &mut [T], room: &mut [T], crew: Crew) -> Progress {
    for first in (0..scales.len()).step_by(BLOCK) {
        let width = block_of(scales, first).len();
        let (panel, rest) = a[first * rows..].split_at_mut(width * rows);
        for step in 0..width {
            let (column, later) = panel[step * rows..].split_at_mut(rows);
            let row = first + step;
            scales[row] = make_reflector(&mut column[row..]);
            reflect(later, rows, &column[row + 1..], ComplexFloat::conj(scales[row]));
        }
        Block { columns: panel, rows, first, scales: block_of(scales, first) }.apply(rest, true, room, crew)?;
    }
    Ok(())
}

/// Replaces a column by its image's one entry and the reflector's tail, and gives the scale.
fn make_reflector<T: Field>(column: &mut [T]) -> T {
    if column[0].im() == 0.0 && column[1..].iter().all(|&x| x == T::default()) {
        return T::default();
    }
    let size = normalize(column);
    let parts: &[f64] = bytemuck::cast_slice(column);
    let image = -vectorized!(sum_pairs(parts, parts, |x, y| x * y)).sqrt().copysign(column[0].re());
    let shifted = column[0].plus(T::of(-image));
    let inverse = T::of(1.0).over(shifted);
    column[1..].iter_mut().for_each(|x| *x = x.times(inverse));
    column[0] = T::of(image * size);
    shifted.over(T::of(-image))
}

/// Applies one reflector to the last rows of whole columns.
fn reflect<T: Field>(columns: &mut [T], rows: usize, tail: &[T], scale: T) {
    if scale == T::default() {
        return;
    }
    vectorized!(for column in columns.chunks_exact_mut(rows) {
        let (head, below) = column[rows - tail.len() - 1..].split_at_mut(1);
        let factor = -scale.times(head[0].plus(sum_pairs(tail, below, |v, x| ComplexFloat::conj(v).times(x))));
        head[0] = head[0].plus(factor);
        add_multiple(below, factor, tail);
    });
}

/// The reflectors from number `first` on, one for each scale.
struct Block<'a, T> {
    columns: &'a [T],
    rows: usize,
    first: usize,
    scales: &'a [T],
}

impl<T: Field> Block<'_, T> {
    fn tail(&self, step: usize) -> &[T] {
        &self.columns[step * self.rows..][self.first + step + 1..self.rows]
    }

    /// Multiplies whole columns by the product of the reflectors, or by its adjoint.
    fn apply(&self, target: &mut [T], adjoint: bool, room: &mut [T], crew: Crew) -> Progress {
        let (count, height, width) = (self.scales.len(), self.rows - self.first, target.len() / self.rows);
        let step_at = |turn: usize| if adjoint { turn } else { count - 1 - turn };
        let scale = |step: usize| if adjoint { ComplexFloat::conj(self.scales[step]) } else { self.scales[step] };
        if width <= BLOCK {
            (0..count).map(step_at).for_each(|step| reflect(target, self.rows, self.tail(step), scale(step)));
            return crew.poll();
        }
        let (v, room) = room.split_at_mut(height * count);
        let (overlaps, room) = room.split_at_mut(count * count);
        let weights = &mut room[..count * width];
        fill_identity(v, height);
        for (step, column) in v.chunks_exact_mut(height).enumerate() {
            column[step + 1..].copy_from_slice(self.tail(step));
        }
        let v = MatRef::from_column_major_slice(v, height, count);
        let v_adjoint = (v.transpose(), Conj::Yes);
        let target = MatMut::from_column_major_slice_mut(target, self.rows, width).get_mut(self.first.., ..);
        gemm(MatMut::from_row_major_slice_mut(overlaps, count, count), Update::Replace, v_adjoint, v, crew)?;
        gemm(
            MatMut::from_row_major_slice_mut(weights, count, width),
            Update::Replace,
            v_adjoint,
            target.as_ref(),
            crew,
        )?;
        // Each reflector sees the target as the earlier ones left it, which their overlaps with it tell.
        vectorized!(for step in (0..count).map(step_at) {
            let (before, rest) = weights.split_at_mut(step * width);
            let (current, after) = rest.split_at_mut(width);
            let (earlier, first) = if adjoint { (before, 0) } else { (after, step + 1) };
            for (other, row) in (first..).zip(earlier.chunks_exact(width)) {
                add_multiple(current, -overlaps[step * count + other], row);
            }
            let scale = scale(step);
            current.iter_mut().for_each(|x| *x = x.times(scale));
        });
        gemm(target, Update::Subtract, (v, Conj::No), MatRef::from_row_major_slice(weights, count, width), crew)
    }
}
