//! Work on small arrays, where planning would cost more than the work. It uses the executor's kernels, and
//! combines elements in the executor's order.

use super::lanes::{read_all, write_all};
use super::program::SHORTEST_BLOCK;
use super::{Inputs, Kernel, Reducer, cast_kernel};
use crate::array::rules::MAX_OPERANDS;
use crate::array::{Array, DType, Scalar, same_shape};
use crate::budget::Result;

/// Arrays with fewer elements are small.
pub const SMALL: usize = 4096;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// As many elements as the output has, and the size of one.
    Packed(&'a [u8], usize),
    Repeated(Scalar),
}

/// Computes `count` elements into `out`.
#[inline(always)]
pub fn apply_directly(kernel: Kernel, inputs: &[Input], count: usize, out: &mut [u8]) {
    let mut whole = Inputs::default();
    for (whole, input) in whole.iter_mut().zip(inputs) {
        *whole = match input {
            Input::Packed(bytes, _) => bytes,
            Input::Repeated(scalar) if count == 1 => scalar.bytes(),
            Input::Repeated(_) if count <= 32 => return in_blocks::<16>(kernel, inputs, count, out),
            Input::Repeated(_) => return in_blocks::<256>(kernel, inputs, count, out),
        };
    }
    kernel(&whole, out);
}

/// Scalars are spread over blocks on the stack, and smaller ones are quicker to set up.
#[inline(never)]
fn in_blocks<const WORDS: usize>(kernel: Kernel, inputs: &[Input], count: usize, out: &mut [u8]) {
    let mut spread = [const { None::<[u64; WORDS]> }; MAX_OPERANDS];
    let mut block = count;
    for (input, spread) in inputs.iter().zip(&mut spread) {
        if let Input::Repeated(scalar) = input {
            // Sizes are powers of two, so a shift does for a division.
            let room = size_of::<[u64; WORDS]>() >> scalar.dtype().size().trailing_zeros();
            block = block.min(room);
            scalar.fill(bytemuck::cast_slice_mut(spread.insert([0; WORDS])));
        }
    }
    let mut first = 0;
    // Both are small, and a division of 32 bits is the quicker.
    let element_size = (out.len() as u32 / count as u32) as usize;
    while first < count {
        let len = block.min(count - first);
        let mut blocks = Inputs::default();
        for ((block, input), spread) in blocks.iter_mut().zip(inputs).zip(&spread) {
            *block = match (input, spread) {
                (Input::Packed(bytes, size), _) => &bytes[first * size..][..len * size],
                (Input::Repeated(scalar), Some(spread)) => &bytemuck::cast_slice(spread)[..len * scalar.dtype().size()],
                (Input::Repeated(_), None) => &[],
            };
        }
        kernel(&blocks, &mut out[first * element_size..][..len * element_size]);
        first += len;
    }
}

/// A new array in C order, of `source` broadcast to `shape`, which is not empty, and cast.
pub fn spread(source: &Array, shape: &[usize], dtype: DType) -> Result<Array> {
    let result = Array::dirty(source.context(), dtype, shape)?;
    let is_alike = source.packed_size() > 0 && same_shape(source.shape(), shape);
    if source.dtype() != dtype {
        let source = if is_alike { source } else { &spread(source, shape, source.dtype())? };
        cast_kernel(source.dtype(), dtype)(&[&source.packed_bytes()?, &[], &[]], &mut result.packed_bytes_mut()?);
    } else if is_alike {
        result.packed_bytes_mut()?.copy_from_slice(&source.packed_bytes()?);
    } else {
        read_all(source, &result)?;
    }
    Ok(result)
}

/// Casts and broadcasts `source` into `target`, which is not empty.
pub fn store_directly(source: &Array, target: &Array) -> Result<()> {
    let is_alike =
        source.packed_size() > 0 && source.dtype() == target.dtype() && same_shape(source.shape(), target.shape());
    if is_alike && target.packed_size() > 0 && !source.shares_buffer(target) {
        target.packed_bytes_mut()?.copy_from_slice(&source.packed_bytes()?);
        return Ok(());
    }
    write_all(&spread(source, target.shape(), target.dtype())?, target)
}

/// Reduces one axis of a packed array of the reducer's dtype into an array of `shape`, unless the executor would
/// regroup its rows.
pub fn reduce_directly(array: &Array, axis: usize, shape: &[usize], reducer: &Reducer) -> Result<Option<Array>> {
    let depth = array.shape()[axis];
    let width = array.shape()[axis + 1..].iter().product::<usize>();
    let Some(rows) = reducer.rows.filter(|_| width == 1 || depth <= SHORTEST_BLOCK) else { return Ok(None) };
    let elements = array.packed_bytes()?;
    let result = Array::dirty(array.context(), reducer.dtype, shape)?;
    if width == 1 {
        rows(&elements, depth, &mut result.packed_bytes_mut()?);
        return Ok(Some(result));
    }
    let spare = Array::dirty(array.context(), reducer.dtype, &[width])?;
    let mut spare = spare.packed_bytes_mut()?;
    let row_bytes = width * reducer.dtype.size();
    for (out, slab) in result.packed_bytes_mut()?.chunks_mut(row_bytes).zip(elements.chunks(depth * row_bytes)) {
        // The totals take turns in two places, and end in `out`.
        let (mut current, mut next) = if depth % 2 == 1 { (out, &mut *spare) } else { (&mut *spare, out) };
        current.copy_from_slice(&slab[..row_bytes]);
        for row in slab[row_bytes..].chunks(row_bytes) {
            (reducer.combine)(&[current, row, &[]], next);
            std::mem::swap(&mut current, &mut next);
        }
    }
    Ok(Some(result))
}
