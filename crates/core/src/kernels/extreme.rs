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
/// This many elements are compared with the extreme at once. A shorter row is searched one by one.
const CHUNK: usize = 32;
/// The elements that a thread takes of a row that is shared.
const PART: usize = 2 * TASK;

/// For each row along the last axis, which is not empty, the index of its first extreme or first NaN.
pub fn positions(array: &Array, of_max: bool) -> Result<Array> {
    let context = array.context();
    let rows = contiguous(array, array.dtype())?;
    let (&len, shape) = array.shape().split_last().unwrap_or((&1, &[]));
    let fold = if of_max { Fold::Max } else { Fold::Min }.rows(array.dtype());
    Array::build(context, shape, |out: &mut [i64]| {
        with_element!(array.dtype(), T => {
            let rows = &*rows.slice::<T>()?;
            if let [out] = out && len > 2 * PART {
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
        let is_further = if of_max { best.is_below(new) } else { new.is_below(best) };
        let is_first_nan = new.has_nan() & !best.has_nan();
        is_further | is_first_nan
    };
    let better = |best: (usize, T), new: (usize, T)| {
        let wins = beats(new.1, best.1);
        (select_unpredictable(wins, new.0, best.0), select_unpredictable(wins, new.1, best.1))
    };
    elements.enumerate().reduce(better).map_or(0, |best| best.0)
}

#[inline]
fn position<T: Ordered>(row: &[T], of_max: bool, fold: Option<RowKernel>) -> usize {
    let Some(fold) = fold.filter(|_| row.len() >= CHUNK) else { return first_best(row.iter().copied(), of_max) };
    let extreme = |stretch: &[T]| {
        let mut extreme = T::default();
        fold(bytemuck::cast_slice(stretch), stretch.len(), bytemuck::bytes_of_mut(&mut extreme));
        extreme
    };
    let start = if row.len() > STRETCH { STRETCH * first_best(row.chunks(STRETCH).map(extreme), of_max) } else { 0 };
    let stretch = &row[start..row.len().min(start + STRETCH)];
    let wanted = extreme(stretch);
    let is_wanted = |x: &T| (*x == wanted) | x.has_nan();
    let chunks = stretch.as_chunks::<CHUNK>().0;
    let found = vectorized!(chunks.iter().position(|chunk| chunk.iter().fold(false, |any, x| any | is_wanted(x))));
    let near = CHUNK * found.unwrap_or(chunks.len());
    start + near + stretch[near..].iter().position(is_wanted).unwrap_or(0)
}

/// Shares one long row among threads.
fn position_in_parts<T: Ordered>(context: &Context, row: &[T], of_max: bool, fold: Option<RowKernel>) -> Result<usize> {
    let mut found = vec![0; row.len().div_ceil(PART)];
    for_each_piece(context, &mut found, 1, |part, found| {
        let first = part * PART;
        found[0] = first + position(&row[first..row.len().min(first + PART)], of_max, fold);
    })?;
    Ok(found[first_best(found.iter().map(|&at| row[at]), of_max)])
}
