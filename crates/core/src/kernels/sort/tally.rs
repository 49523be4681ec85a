//! Orders integers of a narrow range by counting them.

use crate::array::Array;
use crate::budget::Result;
use crate::kernels::gather::bounds;
use crate::kernels::parallel::{self, TASK};

/// Shorter rows do not repay the search for the range.
const SHORTEST_ROW: usize = 16;
/// More counts would not stay in the cache.
const MOST_COUNTS: usize = 1 << 16;

/// For each row of `len` packed `int64`, the positions that would put it in order, if their range is narrow enough.
pub fn positions(array: &Array, len: usize) -> Result<Option<Array>> {
    let context = array.context();
    let elements = &*array.slice::<i64>()?;
    if len < SHORTEST_ROW || elements.is_empty() || u32::try_from(len).is_err() {
        return Ok(None);
    }
    let (least, most) = bounds(context, elements)?;
    let span = most.abs_diff(least);
    if span >= MOST_COUNTS.min(8 * len) as u64 {
        return Ok(None);
    }
    let signal = context.budget.signal();
    let order_row = |next: &mut [u32], row: &[i64], out: &mut [i64]| {
        // Each value's count at first, and then the place of its next occurrence.
        next.fill(0);
        for piece in row.chunks(TASK) {
            signal.poll()?;
            piece.iter().for_each(|&element| next[(element - least) as usize] += 1);
        }
        next.iter_mut().fold(0, |start, next| start + std::mem::replace(next, start));
        for (number, piece) in row.chunks(TASK).enumerate() {
            signal.poll()?;
            for (position, &element) in (number * TASK..).zip(piece) {
                let place = &mut next[(element - least) as usize];
                out[*place as usize] = position as i64;
                *place += 1;
            }
        }
        Ok(())
    };
    let task = len * TASK.div_ceil(len);
    let fill = |out: &mut [i64]| {
        let tasks = elements.chunks(task).zip(out.chunks_mut(task));
        parallel::for_each(
            context,
            tasks,
            || vec![0; span as usize + 1],
            |next, (rows, out)| {
                rows.chunks(len).zip(out.chunks_mut(len)).try_for_each(|(row, out)| order_row(next, row, out))
            },
        )
    };
    Array::build(context, array.shape(), fill).map(Some)
}
