//! Reads and writes a vector at a few indices, where working out a selection would cost more than the moves.
//!
//! Both decline what is traced, unknown or out of bounds, and leave it to the primitives.

use std::cell::Ref;

use super::with_size;
use crate::array::{Array, DType, Layout};
use crate::budget::Result;

/// With more indices, the general loops are quicker.
const MOST: usize = 384;

/// The indices, if they are few and packed, and all name entries of the vector `array`.
#[inline(always)]
fn few_indices<'a>(array: &Array, indices: &'a Array) -> Option<Ref<'a, [i64]>> {
    let &[len] = array.shape() else { return None };
    if indices.dtype() != DType::I64 || indices.packed_size() > MOST {
        return None;
    }
    let indices = Ref::map(indices.try_packed_bytes()?, bytemuck::cast_slice::<u8, i64>);
    // The sign of this is set for an index that is below `-len`, or is not below `len`.
    let outside = |index: i64| index.wrapping_add(len as i64) | (len as i64 - 1).wrapping_sub(index);
    (indices.iter().fold(0, |signs, &index| signs | outside(index)) >= 0).then_some(indices)
}

/// The position of each entry of a vector, by an index that may count from the end.
#[inline(always)]
fn locator(layout: &Layout) -> impl Fn(i64) -> usize + use<> {
    let (offset, len, stride) = (layout.offset, layout.shape[0] as i64, layout.strides[0]);
    // The sign, spread over the word, selects `len` with no branch.
    move |index| offset.wrapping_add_signed((index + ((index >> 63) & len)) as isize * stride)
}

/// `array[indices]`.
#[inline]
pub fn gather(array: &Array, indices: &Array) -> Result<Option<Array>> {
    let Some(listed) = few_indices(array, indices) else { return Ok(None) };
    let position = locator(array.layout());
    with_size!(array.dtype().size(), T => {
        let Ok(elements) = array.scattered::<T>() else { return Ok(None) };
        let result = Array::dirty(array.context(), array.dtype(), indices.shape())?;
        result.slice_mut::<T>()?.iter_mut().zip(&*listed).for_each(|(out, &index)| *out = elements[position(index)]);
        Ok(Some(result))
    })
}

/// Does `target[indices] = values`, and says so. `values` has the bytes of one element, or of one for each index.
#[inline]
pub fn scatter(target: &Array, indices: &Array, values: &[u8]) -> bool {
    let is_free = !target.is_watched() && !target.shares_buffer(indices);
    let Some(listed) = few_indices(target, indices).filter(|_| is_free) else { return false };
    let position = locator(target.layout());
    with_size!(target.dtype().size(), T => {
        let Ok(mut elements) = target.scattered_mut::<T>() else { return false };
        match bytemuck::cast_slice::<u8, T>(values) {
            &[value] => listed.iter().for_each(|&index| elements[position(index)] = value),
            values => listed.iter().zip(values).for_each(|(&index, &value)| elements[position(index)] = value),
        }
    });
    true
}
