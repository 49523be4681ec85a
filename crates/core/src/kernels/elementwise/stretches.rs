//! Reduces each stretch of an axis, as in `reduceat`.

use super::{Reducer, SMALL};
use crate::array::Array;
use crate::budget::Result;
use crate::kernels::parallel::{self, TASK};

/// Starting a stretch costs about as much as this many of its elements.
const COST_OF_A_STRETCH: usize = 16;

/// The start and the length of stretch `number`, along an axis of this size.
#[inline]
pub fn stretch(starts: &[isize], number: usize, size: usize) -> (usize, usize) {
    let start = starts[number];
    let end = starts.get(number + 1).map_or(size, |&next| next.max(start + 1) as usize);
    (start as usize, end - start as usize)
}

/// Both arrays are packed, have the reducer's dtype and are not empty. Along the last axis the reducer must have a
/// kernel for rows, and along any other it must be versatile.
pub fn reduce_stretches(array: &Array, axis: usize, starts: &[isize], reducer: Reducer, result: &Array) -> Result<()> {
    let context = array.context();
    let size = array.shape()[axis];
    let width: usize = array.shape()[axis + 1..].iter().product();
    let row_bytes = width * reducer.dtype.size();
    let bytes = &*array.packed_bytes()?;
    let in_task = TASK.div_ceil(size * width / starts.len() + COST_OF_A_STRETCH);
    let signal = context.budget.signal();
    let reduce_task = |(): &mut (), (task, out): (usize, &mut [u8])| {
        let mut slab = task * in_task / starts.len();
        let mut number = task * in_task % starts.len();
        for out in out.chunks_mut(row_bytes) {
            let (start, len) = stretch(starts, number, size);
            // Stretches may overlap, so each can be as long as the axis.
            if len * width > SMALL {
                signal.poll()?;
            }
            let rows = &bytes[(slab * size + start) * row_bytes..][..len * row_bytes];
            match reducer.rows.filter(|_| width == 1) {
                Some(fold) => fold(rows, len, out),
                None => reducer.combine_rows(rows, out, &mut []),
            }
            (slab, number) = if number + 1 == starts.len() { (slab + 1, 0) } else { (slab, number + 1) };
        }
        Ok(())
    };
    let mut out = result.packed_bytes_mut()?;
    parallel::for_each(context, out.chunks_mut(in_task * row_bytes).enumerate(), || (), reduce_task)
}
