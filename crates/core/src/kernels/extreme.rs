//! Where the largest or the smallest element of each row is.

use std::hint::select_unpredictable;

use super::elementwise::contiguous;
use super::elementwise::fold::{Fold, RowKernel};
use super::math::Ordered;
use super::parallel::{TASK, for_each_piece};
use super::simd::vectorized;
use crate::array::{Array, Context, with_element};
use crate::budget::Result;

/// A long row is searched by the vectorised extreme of each stretch of this length.
const STRETCH: usize = 1024;

/// For each row along the last axis, which is not empty, the index of its first extreme or first NaN.
pub fn positions(array: &Array, of_max: bool) -> Result<Array> {
    let context = array.context();
    let rows = contiguous(array, array.dtype())?;
    let (&len, shape) = array.shape().split_last().unwrap_or((&1, &[]));
    let fold = if of_max { Fold::Max } else { Fold::Min }.rows(array.dtype());
    Array::build(context, shape, |out: &mut [i64]| {
        with_element!(array.dtype(), T => {
            let rows = &*rows.slice::<T>()?;
            if let [out] = out && len > 4 * TASK {
                return position_in_parts(context, rows, of_max, fold).map(|found| *out = found as i64);
            }
            for_each_piece(context, out, TASK.div_ceil(len), |first, out| {
                for (out, row) in out.iter_mut().zip(rows[first * len..].chunks_exact(len)) {
                    *out = position(row, of_max, fold) as i64;
                }
            })
        })
    })
}

#[inline]
fn first_best<T: Ordered>(elements: impl Iterator<Item = T>, of_max: bool) -> usize {
    let beats = |new: T, best: T| {
        (if of_max { best.is_below(new) } else { new.is_below(best) }) | (new.has_nan() & !best.has_nan())
    };
    let better = |best: (usize, T), new: (usize, T)| {
        let wins = beats(new.1, best.1);
        (select_unpredictable(wins, new.0, best.0), select_unpredictable(wins, new.1, best.1))
    };
    elements.enumerate().reduce(better).map_or(0, |best| best.0)
}

#[inline]
fn position<T: Ordered>(row: &[T], of_max: bool, fold: Option<RowKernel>) -> usize {
    let Some(fold) = fold.filter(|_| row.len() >= 32) else { return first_best(row.iter().copied(), of_max) };
    let extreme = |stretch: &[T]| {
        let mut extreme = T::default();
        fold(bytemuck::cast_slice(stretch), stretch.len(), bytemuck::bytes_of_mut(&mut extreme));
        extreme
    };
    let start = if row.len() > STRETCH { STRETCH * first_best(row.chunks(STRETCH).map(extreme), of_max) } else { 0 };
    let stretch = &row[start..row.len().min(start + STRETCH)];
    let wanted = extreme(stretch);
    let is_wanted = |x: &T| (*x == wanted) | x.has_nan();
    let chunks = stretch.as_chunks::<32>().0;
    let found = vectorized!(chunks.iter().position(|chunk| chunk.iter().fold(false, |any, x| any | is_wanted(x))));
    let near = 32 * found.unwrap_or(chunks.len());
    start + near + stretch[near..].iter().position(is_wanted).unwrap_or(0)
}

/// Shares one long row among threads.
fn position_in_parts<T: Ordered>(context: &Context, row: &[T], of_max: bool, fold: Option<RowKernel>) -> Result<usize> {
    let mut found = vec![0; row.len().div_ceil(2 * TASK)];
    for_each_piece(context, &mut found, 1, |part, found| {
        let first = part * 2 * TASK;
        found[0] = first + position(&row[first..row.len().min(first + 2 * TASK)], of_max, fold);
    })?;
    Ok(found[first_best(found.iter().map(|&at| row[at]), of_max)])
}
