//! Running results along an axis, as in `cumsum`.

use super::fold::RowKernel;
use super::{Kernel, contiguous};
use crate::array::{Array, DType, Dims, Layout, Order};
use crate::budget::Result;
use crate::kernels::parallel::{self, TASK};

/// Each element becomes `combine` of the result before it and itself. `rows` does the same faster.
pub fn scan(array: &Array, axis: usize, dtype: DType, combine: Kernel, rows: Option<RowKernel>) -> Result<Array> {
    let context = array.context();
    let order = array.layout().axis_order(Order::Keep);
    let result = Array::allocate(context, Layout::dense(dtype, array.shape(), order.iter().copied())?, false)?;
    if result.size() == 0 {
        return Ok(result);
    }
    // In memory order the array is slabs of `len` rows, and a row holds all the axes that are faster than `axis`.
    let faster: Dims = order.iter().copied().skip_while(|&other| other != axis).skip(1).collect();
    let len = array.shape()[axis];
    let width = faster.iter().map(|&axis| array.shape()[axis]).product::<usize>();
    let row_bytes = width * dtype.size();
    let total = result.size() * dtype.size();
    let input = if order.is_sorted() { contiguous(array, dtype)? } else { contiguous(&array.permute(&order)?, dtype)? };
    let input = &*input.packed_bytes()?;
    let slab_bytes = len * row_bytes;
    let piece = slab_bytes * TASK.div_ceil(len * width);
    parallel::for_each_piece(context, &mut result.bytes_mut()?[..total], piece, |first, out| {
        let input = &input[first..][..out.len()];
        if let Some(rows) = rows.filter(|_| width == 1) {
            return rows(input, len, out);
        }
        for (out, input) in out.chunks_exact_mut(slab_bytes).zip(input.chunks_exact(slab_bytes)) {
            out[..row_bytes].copy_from_slice(&input[..row_bytes]);
            for start in (row_bytes..out.len()).step_by(row_bytes) {
                let (done, rest) = out.split_at_mut(start);
                combine(&[&done[start - row_bytes..], &input[start..][..row_bytes], &[]], &mut rest[..row_bytes]);
            }
        }
    })?;
    Ok(result)
}
