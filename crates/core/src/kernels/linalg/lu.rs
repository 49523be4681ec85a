//! LU with partial pivoting, and the determinant. A zero pivot is left in U and elimination goes on.

use faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place;
use faer::{Conj, MatMut, MatRef};
use num_complex::ComplexFloat;

use super::batch::{Batch, Outputs, Parts, room_for, typed};
use super::field::Field;
use super::gemm::{Crew, Update, gemm};
use super::loops::add_multiple;
use super::matrix::{Matrix, Stack};
use crate::budget::Result;
use crate::kernels::parallel::Progress;
use crate::kernels::simd::vectorized;

/// Up to this many columns are eliminated one by one.
pub const PANEL: usize = 16;

/// Factors whole columns of height `rows` in place, from row `first` down, with one pivot for each
/// step. Halving the columns turns most of the work into products.
pub fn factor<T: Field>(a: &mut [T], rows: usize, first: usize, pivots: &mut [usize], crew: Crew) -> Progress {
    if pivots.is_empty() {
        return Ok(());
    }
    let columns = a.len() / rows;
    if columns <= PANEL {
        vectorized!(eliminate(a, rows, columns, first, pivots));
        return Ok(());
    }
    let half = pivots.len().min((columns / 2).next_multiple_of(PANEL / 2));
    let (left, right) = a.split_at_mut(half * rows);
    let (early, late) = pivots.split_at_mut(half);
    factor(left, rows, first, early, crew)?;
    swap_rows(right, rows, first, early);
    let done = MatRef::from_column_major_slice(left, rows, half).get(first.., ..);
    let rest = MatMut::from_column_major_slice_mut(right, rows, columns - half).get_mut(first.., ..);
    let (diagonal, below) = done.split_at_row(half);
    let (mut top, bottom) = rest.split_at_row_mut(half);
    solve_unit_lower_triangular_in_place(diagonal, top.as_mut(), crew.par_for(half * half * (columns - half)));
    gemm(bottom, Update::Subtract, (below, Conj::No), top.as_ref(), crew)?;
    factor(right, rows, first + half, late, crew)?;
    swap_rows(left, rows, first + half, late);
    Ok(())
}

fn swap_rows<T>(a: &mut [T], rows: usize, first: usize, pivots: &[usize]) {
    for column in a.chunks_exact_mut(rows) {
        (first..).zip(pivots).for_each(|(row, &pivot)| column.swap(row, pivot));
    }
}

/// [`factor`], one column at a time. Inlined with constant sizes, it unrolls.
///
/// An entry's corrections are summed before they are subtracted. That is how OpenBLAS rounds, so the
/// small matrices that NumPy finds exactly singular are singular here too.
#[inline(always)]
pub fn eliminate<T: Field>(a: &mut [T], rows: usize, columns: usize, first: usize, pivots: &mut [usize]) {
    for step in 0..columns {
        let (done, rest) = a.split_at_mut(step * rows);
        let column = &mut rest[..rows];
        let known = step.min(pivots.len());
        for row in first + 1..first + known {
            let (above, entry) = column.split_at_mut(row);
            correct::<T, 1>(&mut entry[..1], &done[row..], rows, &above[first..]);
        }
        let Some(chosen) = pivots.get_mut(step) else { continue };
        let row = first + step;
        let (above, below) = column.split_at_mut(row);
        if step > 0 {
            let whole = below.len() / PANEL * PANEL;
            correct::<T, PANEL>(&mut below[..whole], &done[row..], rows, &above[first..]);
            correct::<T, 1>(&mut below[whole..], &done[row + whole..], rows, &above[first..]);
        }
        let mut largest = below[0].l1_norm();
        *chosen = row;
        for (candidate, x) in (row..).zip(below.iter()) {
            if x.l1_norm() > largest {
                largest = x.l1_norm();
                *chosen = candidate;
            }
        }
        for each in 0..columns {
            a.swap(each * rows + row, each * rows + *chosen);
        }
        let pivot = a[step * rows + row];
        let below = &mut a[step * rows..][row + 1..rows];
        // The inverse of a subnormal pivot could overflow.
        if largest >= f64::MIN_POSITIVE {
            let inverse = T::of(1.0).over(pivot);
            below.iter_mut().for_each(|x| *x = x.times(inverse));
        } else if largest != 0.0 {
            below.iter_mut().for_each(|x| *x = x.over(pivot));
        }
    }
}

/// `entries -= lower @ factors`, in runs of `RUN` entries. The columns of `lower` are `stride` apart.
#[inline(always)]
fn correct<T: Field, const RUN: usize>(entries: &mut [T], lower: &[T], stride: usize, factors: &[T]) {
    for (number, run) in entries.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
        let mut sums = [T::default(); RUN];
        for (column, &factor) in factors.iter().enumerate() {
            add_multiple(&mut sums, factor, &lower[column * stride + number * RUN..][..RUN]);
        }
        run.iter_mut().zip(sums).for_each(|(entry, sum)| *entry = entry.plus(-sum));
    }
}

/// Writes a matrix's outputs from its packed factors and its pivots.
type Finish<'a, T> = &'a (dyn Fn(Matrix<T>, &[usize], Parts) + Sync);

fn with_factors<T: Field>(batch: &Batch, a: &Stack<T>, finish: Finish<T>) -> Result<Outputs> {
    let Matrix { rows, columns, .. } = a.first;
    let steps = rows.min(columns);
    let room = |_| room_for::<T>(&[rows * columns]).and(room_for::<usize>(&[steps]));
    batch.run(batch.elimination_work(), &room, &|number, parts, mut scratch, crew| {
        let lu = scratch.vector(rows * columns)?;
        let pivots = scratch.vector(steps)?;
        a.get(number).write_columns(lu);
        factor(lu, rows, 0, pivots, crew)?;
        finish(Matrix::column_major(lu, rows, columns), pivots, parts);
        Ok(())
    })
}

pub fn packed<T: Field>(batch: &Batch, a: &Stack<T>) -> Result<Outputs> {
    with_factors(batch, a, &|lu, pivots, [packed, swaps, order]| {
        lu.write_rows(typed(packed));
        let swaps = typed::<i32>(swaps);
        let order = typed::<i32>(order);
        order.iter_mut().enumerate().for_each(|(row, out)| *out = row as i32);
        for (row, &pivot) in pivots.iter().enumerate() {
            swaps[row] = pivot as i32;
            order.swap(row, pivot);
        }
    })
}

/// The pivots' logarithms are added, so that only a determinant that is out of range overflows.
pub fn determinant<T: Field>(batch: &Batch, a: &Stack<T>, as_logarithm: bool) -> Result<Outputs> {
    with_factors(batch, a, &|lu, pivots, [first, second, _]| {
        let mut sign = T::of(1.0);
        let mut logarithm = 0.0;
        for (row, &pivot) in pivots.iter().enumerate() {
            let x = lu.at(row, row);
            let size = ComplexFloat::abs(x);
            if size == 0.0 {
                sign = T::default();
                logarithm = f64::NEG_INFINITY;
                break;
            }
            let phase = match T::DTYPE.is_complex() {
                true => x.over(T::of(size)),
                false => T::of(if x.re() < 0.0 { -1.0 } else { 1.0 }),
            };
            sign = sign.times(if pivot == row { phase } else { -phase });
            logarithm += size.ln();
        }
        if as_logarithm {
            typed(first)[0] = sign;
            typed(second)[0] = logarithm;
        } else {
            typed(first)[0] = sign.scaled(logarithm.exp());
        }
    })
}
