//! Turns flat indices into an index along each axis, and back.

use std::sync::atomic::{AtomicBool, Ordering};

use super::parallel::{TASK, for_each, for_each_piece};
use super::simd::vectorized;
use crate::array::Context;
use crate::budget::Result;

/// Divides each of `flat` by `size` in place, and puts the remainders in `along`. None is negative, and `size` is not 0.
pub fn split_off_axis(context: &Context, flat: &mut [u64], size: u64, along: &mut [u64]) -> Result<()> {
    let divide = |flat: &mut [u64], along: &mut [u64]| {
        flat.iter_mut().zip(along).for_each(|(flat, along)| (*flat, *along) = (*flat / size, *flat % size));
    };
    if flat.len() <= TASK {
        divide(flat, along);
        return Ok(());
    }
    let divide_piece = |(): &mut (), (flat, along)| {
        divide(flat, along);
        Ok(())
    };
    for_each(context, flat.chunks_mut(TASK).zip(along.chunks_mut(TASK)), || (), divide_piece)
}

/// Makes `flat` from each axis's indices and size, slowest first. It says whether all were in bounds.
pub fn join_axes(context: &Context, axes: &[(&[u64], u64)], flat: &mut [u64]) -> Result<bool> {
    /// The sums of so many elements stay in the cache from one axis to the next.
    const BLOCK: usize = 2048;
    let is_in_bounds = AtomicBool::new(true);
    for_each_piece(context, flat, TASK, |first, flat| {
        for (flat, first) in flat.chunks_mut(BLOCK).zip((first..).step_by(BLOCK)) {
            flat.fill(0);
            for &(indices, size) in axes {
                // A negative index is huge as an unsigned number.
                let largest =
                    vectorized!(flat.iter_mut().zip(&indices[first..]).fold(0, move |largest, (flat, &index)| {
                        *flat = flat.wrapping_mul(size).wrapping_add(index);
                        index.max(largest)
                    }));
                if largest >= size {
                    is_in_bounds.store(false, Ordering::Relaxed);
                }
            }
        }
    })?;
    Ok(is_in_bounds.into_inner())
}
