//! Products of a sparse matrix and a dense one of `width` columns, which is at least 1.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Index, Pace, Unchecked, damaged};
use crate::array::Context;
use crate::budget::Result;
use crate::kernels::math::Arithmetic;
use crate::kernels::parallel::{TASK, for_each};
use crate::kernels::simd::vectorized;

impl<I: Index, T: Arithmetic> Unchecked<'_, I, T> {
    /// `out` has a row for each of this matrix's.
    pub fn times_dense(&self, context: &Context, dense: &[T], width: usize, out: &mut [T]) -> Result<()> {
        let work_in_row = (self.values.len() / self.pointers.len().max(1) + 1).saturating_mul(width);
        let rows_in_task = TASK.div_ceil(work_in_row);
        let is_damaged = AtomicBool::new(false);
        let tasks = out.chunks_mut(rows_in_task * width).enumerate();
        let work = |(): &mut (), (task, out): (usize, &mut [T])| {
            let first = task * rows_in_task;
            let done =
                if width == 1 { self.dots(first, dense, out) } else { self.combinations(first, dense, width, out) };
            is_damaged.fetch_or(done.is_none(), Ordering::Relaxed);
            Ok(())
        };
        for_each(context, tasks, || (), work)?;
        if is_damaged.into_inner() { Err(damaged()) } else { Ok(()) }
    }

    #[inline(never)]
    fn dots(self, first: usize, vector: &[T], out: &mut [T]) -> Option<()> {
        let count = self.indices.len().min(self.values.len());
        let (indices, values) = (&self.indices[..count], &self.values[..count]);
        let (start, ends) = self.pointers.get(first..first + out.len() + 1)?.split_first()?;
        let mut at = start.get();
        for (out, end) in out.iter_mut().zip(ends) {
            let end = Some(end.get()).filter(|end| (at..=count).contains(end))?;
            let mut sum = T::default();
            while at < end {
                sum = sum.plus(values[at].times(*vector.get(indices[at].get())?));
                at += 1;
            }
            *out = sum;
        }
        Some(())
    }

    fn combinations(self, first: usize, dense: &[T], width: usize, out: &mut [T]) -> Option<()> {
        vectorized!({
            out.fill(T::default());
            for (out, row) in out.chunks_exact_mut(width).zip(first..) {
                let (indices, values) = self.row(row)?;
                for (index, &value) in indices.iter().zip(values) {
                    add_scaled(out, value, dense.get(index.get().checked_mul(width)?..)?.get(..width)?);
                }
            }
            Some(())
        })
    }

    /// The same for the transpose. `dense` has a row for each of this matrix's.
    pub fn transpose_times_dense(&self, context: &Context, dense: &[T], width: usize, out: &mut [T]) -> Result<()> {
        out.fill(T::default());
        let mut pace = Pace::new(context);
        let own = *self;
        for (row, factors) in dense.chunks_exact(width).enumerate() {
            let (indices, values) = own.row(row).ok_or_else(damaged)?;
            spread(indices, values, factors, out).ok_or_else(damaged)?;
            pace.add(indices.len() * width)?;
        }
        Ok(())
    }
}

/// Adds a multiple of `factors` to a row of `out` for each entry.
#[inline(always)]
fn spread<I: Index, T: Arithmetic>(indices: &[I], values: &[T], factors: &[T], out: &mut [T]) -> Option<()> {
    let width = factors.len();
    if let &[factor] = factors {
        for (index, value) in indices.iter().zip(values) {
            let sum = out.get_mut(index.get())?;
            *sum = sum.plus(value.times(factor));
        }
    } else {
        for (index, &value) in indices.iter().zip(values) {
            add_scaled(out.get_mut(index.get().checked_mul(width)?..)?.get_mut(..width)?, value, factors);
        }
    }
    Some(())
}

/// Rows are often short, so it goes by small chunks, and not by the long ones that the compiler would choose.
#[inline(always)]
fn add_scaled<T: Arithmetic>(out: &mut [T], factor: T, row: &[T]) {
    let (out_chunks, out_rest) = out.as_chunks_mut::<4>();
    let (chunks, rest) = row.as_chunks::<4>();
    for (out, chunk) in out_chunks.iter_mut().zip(chunks) {
        *out = std::array::from_fn(|lane| out[lane].plus(factor.times(chunk[lane])));
    }
    out_rest.iter_mut().zip(rest).for_each(|(out, &x)| *out = out.plus(factor.times(x)));
}
