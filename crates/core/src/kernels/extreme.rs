//! Where the largest or the smallest element of each row is.

use std::hint::select_unpredictable;

use super::elementwise::contiguous;
use super::elementwise::fold::{Fold, RowKernel};
use super::math::Ordered;
use super::parallel::{TASK, for_each_piece};
use super::simd::vectorized;
use crate::array::{Array, Bool, Context, DType, Element, with_element};
use crate::budget::Result;

/// A long row is searched by the vectorised extreme of each stretch of this length.
const STRETCH: usize = 1024;
/// A shorter row is searched one by one.
const VECTORS_FROM: usize = 2 * LANES;
/// This many elements are compared at once.
const LANES: usize = 8;
/// From this many rows side by side, they are searched together, where they lie.
const COLUMNS_FROM: usize = 8;
/// The most columns that are searched together.
const GROUP: usize = 256;
/// The elements that a thread takes of a row that is shared.
const PART: usize = 2 * TASK;

/// For each row along the last axis, which is not empty, the index of its first extreme or first NaN.
pub fn positions(array: &Array, of_max: bool) -> Result<Array> {
    let context = array.context();
    let (&len, shape) = array.shape().split_last().unwrap_or((&1, &[]));
    let fold = if of_max { Fold::Max } else { Fold::Min }.rows(array.dtype());
    let (packed, width) = match as_columns(array)? {
        Some(columns) => columns,
        None => (contiguous(array, array.dtype())?, 1),
    };
    Array::build(context, shape, |out: &mut [i64]| {
        with_element!(array.dtype(), T => {
            let elements = &*packed.slice::<T>()?;
            match out {
                [out] if len > 2 * PART && T::DTYPE != DType::Bool => {
                    position_in_parts(context, elements, of_max, fold).map(|found| *out = found as i64)
                }
                _ if width > 1 => {
                    let piece = TASK.div_ceil(len).next_multiple_of(GROUP / 4);
                    for_each_piece(context, out, piece, |first, out| {
                        down_columns(elements, [len, width], first, of_max, out)
                    })
                }
                _ => for_each_piece(context, out, TASK.div_ceil(len), |first, out| {
                    along_rows(&elements[first * len..][..out.len() * len], len, of_max, fold, out)
                }),
            }
        })
    })
}

/// A packed view in which the last axis comes before some others, and the elements that those have, if they are many.
fn as_columns(array: &Array) -> Result<Option<(Array, usize)>> {
    let Some(last) = array.ndim().checked_sub(1) else { return Ok(None) };
    let width = array.layout().strides[last].max(0) as usize;
    let is_wide_enough = width >= COLUMNS_FROM && u32::try_from(array.shape()[last]).is_ok();
    let place = (0..last).rev().find(|&axis| array.shape()[axis..last].iter().product::<usize>() == width);
    let Some(place) = place.filter(|_| is_wide_enough) else { return Ok(None) };
    let view = array.move_axis(last, place)?;
    Ok((view.packed_size() > 0).then_some((view, width)))
}

#[inline(always)]
fn beats<T: Ordered>(new: T, best: T, of_max: bool) -> bool {
    let is_further = if of_max { best.is_below(new) } else { new.is_below(best) };
    let is_first_nan = new.has_nan() & !best.has_nan();
    is_further | is_first_nan
}

/// Searches the middle axis of `[slabs, len, width]` elements, for the results from number `first` on.
fn down_columns<T: Ordered>(
    elements: &[T],
    [len, width]: [usize; 2],
    mut first: usize,
    of_max: bool,
    mut out: &mut [i64],
) {
    let mut best = [T::default(); GROUP];
    let mut found = [0; GROUP];
    while !out.is_empty() {
        let column = first % width;
        let count = (width - column).min(out.len()).min(GROUP);
        let slab = &elements[first / width * len * width + column..];
        let (best, found) = (&mut best[..count], &mut found[..count]);
        best.copy_from_slice(&slab[..count]);
        found.fill(0);
        vectorized!(for row in 1..len {
            for ((best, found), &x) in best.iter_mut().zip(&mut *found).zip(&slab[row * width..][..count]) {
                let wins = beats(x, *best, of_max);
                *best = select_unpredictable(wins, x, *best);
                *found = select_unpredictable(wins, row as u32, *found);
            }
        });
        let now = out.split_off_mut(..count).unwrap_or_default();
        now.iter_mut().zip(found).for_each(|(out, found)| *out = (*found).into());
        first += count;
    }
}

fn along_rows<T: Ordered>(rows: &[T], len: usize, of_max: bool, fold: Option<RowKernel>, out: &mut [i64]) {
    let pairs = out.iter_mut().zip(rows.chunks_exact(len));
    // Narrower elements would leave most of a register empty.
    let fills_lanes = const { size_of::<T>() >= 4 && T::DTYPE.row() < DType::C64.row() };
    if !(fills_lanes && (VECTORS_FROM..=STRETCH).contains(&len)) {
        return pairs.for_each(|(out, row)| *out = position(row, of_max, fold) as i64);
    }
    if of_max {
        vectorized!(for (out, row) in pairs {
            *out = position_in_lanes::<T, true>(row) as i64;
        });
    } else {
        vectorized!(for (out, row) in pairs {
            *out = position_in_lanes::<T, false>(row) as i64;
        });
    }
}

/// The best element that each lane has met, and where its chunk starts.
#[derive(Clone, Copy)]
struct Lanes<T> {
    best: [T; LANES],
    starts: [u64; LANES],
    /// Not 0 if the lane has met a NaN.
    nans: [u64; LANES],
}

impl<T: Ordered> Lanes<T> {
    #[inline(always)]
    fn take<const MAX: bool>(&mut self, chunk: &[T; LANES], start: usize) {
        for (lane, &x) in chunk.iter().enumerate() {
            let wins = if MAX { self.best[lane].is_below(x) } else { x.is_below(self.best[lane]) };
            self.best[lane] = if wins { x } else { self.best[lane] };
            self.starts[lane] = if wins { start as u64 } else { self.starts[lane] };
            self.nans[lane] = if x.has_nan() { 1 } else { self.nans[lane] };
        }
    }

    /// `None` after a NaN. Out of line, it cannot upset the vectorisation of the loop that fills the lanes.
    #[inline(never)]
    fn merged<const MAX: bool>(&self) -> Option<usize> {
        let further = |a: T, b: T| select_unpredictable(if MAX { b.is_below(a) } else { a.is_below(b) }, a, b);
        let [a, b, c, d, e, f, g, h] = self.best;
        let extreme = further(further(further(a, b), further(c, d)), further(further(e, f), further(g, h)));
        let mut first = u64::MAX;
        for lane in 0..LANES {
            first =
                first.min(select_unpredictable(self.best[lane] == extreme, self.starts[lane] + lane as u64, u64::MAX));
        }
        (self.nans.iter().fold(0, |any, nan| any | nan) == 0).then_some(first as usize)
    }
}

/// For a row of at least [`LANES`]. Its last chunk overlaps the one before, so none is taken one by one.
#[inline(always)]
fn position_in_lanes<T: Ordered, const MAX: bool>(row: &[T]) -> usize {
    let (Some(first), Some(last)) = (row.first_chunk(), row.last_chunk()) else { return 0 };
    let mut lanes = Lanes { best: *first, starts: [0; LANES], nans: [0; LANES] };
    for (number, chunk) in row.as_chunks().0.iter().enumerate() {
        lanes.take::<MAX>(chunk, number * LANES);
    }
    lanes.take::<MAX>(last, row.len() - LANES);
    // Passing the address of `lanes` itself would keep them in memory.
    let merged = lanes;
    merged.merged::<MAX>().unwrap_or_else(|| row.iter().position(|x| x.has_nan()).unwrap_or(0))
}

/// Where `extreme` or a NaN first is in a stretch. The least such index takes no branch to find.
#[inline(never)]
fn first_of<T: Ordered>(stretch: &[T], extreme: T) -> usize {
    vectorized!({
        let mut first = u32::MAX;
        for (&x, index) in stretch.iter().zip(0..stretch.len() as u32) {
            first = first.min(if (x == extreme) | x.has_nan() { index } else { u32::MAX });
        }
        first as usize
    })
}

#[inline]
fn first_best<T: Ordered>(elements: impl Iterator<Item = T>, of_max: bool) -> usize {
    let better = |best: (usize, T), new: (usize, T)| {
        let wins = beats(new.1, best.1, of_max);
        (select_unpredictable(wins, new.0, best.0), select_unpredictable(wins, new.1, best.1))
    };
    elements.enumerate().reduce(better).map_or(0, |best| best.0)
}

#[inline]
fn position<T: Ordered>(row: &[T], of_max: bool, fold: Option<RowKernel>) -> usize {
    let Some(fold) = fold.filter(|_| row.len() >= VECTORS_FROM) else { return first_best(row.iter().copied(), of_max) };
    let extreme = |stretch: &[T]| {
        let mut extreme = T::default();
        fold(bytemuck::cast_slice(stretch), stretch.len(), bytemuck::bytes_of_mut(&mut extreme));
        extreme
    };
    let mut best = (0, extreme(&row[..row.len().min(STRETCH)]));
    for (number, stretch) in row.chunks(STRETCH).enumerate().skip(1) {
        let is_unbeatable =
            if T::DTYPE == DType::Bool { best.1.cast::<Bool>().get() == of_max } else { best.1.has_nan() };
        if is_unbeatable {
            break;
        }
        let new = extreme(stretch);
        if beats(new, best.1, of_max) {
            best = (number * STRETCH, new);
        }
    }
    let (start, extreme) = best;
    start + first_of(&row[start..row.len().min(start + STRETCH)], extreme)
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
