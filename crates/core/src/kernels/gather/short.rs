//! Reads and writes a vector at a few indices, or a short array through a mask, where working out a selection would
//! cost more than the moves.
//!
//! All decline what is traced, unknown or out of bounds, and leave it to the primitives.

use std::cell::Ref;

use super::with_size;
use crate::array::{Array, DType, Layout};
use crate::budget::Result;
use crate::kernels::mask::{count_piece, for_each_stretch};

/// With more indices, the general loops are quicker.
const MOST: usize = 384;
/// The same for the flags of a mask.
const MOST_FLAGS: usize = 1024;
/// A packed array has loops in vectors, which pay sooner.
const MOST_PACKED_FLAGS: usize = 48;

/// The indices, if they are few and packed, and all name entries of the vector `array`.
#[inline(always)]
fn few_indices<'a>(array: &Array, indices: &'a Array) -> Option<Ref<'a, [i64]>> {
    let &[len] = array.shape() else { return None };
    if indices.dtype() != DType::I64 || indices.packed_size() > MOST || !array.is_in_reach() {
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

/// Whether a mask over this array is followed here.
#[inline(always)]
pub fn suits_mask(array: &Array) -> bool {
    array.packed_size() <= MOST_PACKED_FLAGS && array.size() <= MOST_FLAGS
}

/// The flags, if they are few and packed, and there is one for each element of `array`.
#[inline(always)]
fn few_flags<'a>(array: &Array, mask: &'a Array) -> Option<Ref<'a, [u8]>> {
    mask.try_packed_bytes().filter(|flags| suits_mask(array) && flags.len() == array.size() && array.is_in_reach())
}

/// Calls `visit` with the number in C order, and the position, of each element that is marked.
#[inline(always)]
fn for_each_marked(array: &Array, flags: &[u8], mut visit: impl FnMut(usize, usize)) {
    let layout = array.layout();
    let mut axes = layout.axes().rev();
    let [(len, stride), (rows, row_stride)] = match array.packed_size() {
        0 => [axes.next(), axes.next()].map(|axis| axis.unwrap_or((1, 0))),
        size => [(size, 1), (1, 0)],
    };
    let mut first = 0;
    while first < flags.len() {
        // Finding a position takes divisions, so it is done once for each plane.
        let mut start = if first == 0 { layout.offset } else { layout.position(first) };
        for _ in 0..rows {
            let row = &flags[first..first + len];
            for_each_stretch(
                row,
                #[inline(always)]
                |stretch| {
                    for at in stretch {
                        visit(first + at, start.wrapping_add_signed(at as isize * stride));
                    }
                },
            );
            start = start.wrapping_add_signed(row_stride);
            first += len;
        }
    }
}

/// `array[mask]`.
pub fn compress(array: &Array, mask: &Array) -> Result<Option<Array>> {
    let Some(flags) = few_flags(array, mask) else { return Ok(None) };
    with_size!(array.dtype().size(), T => {
        let Ok(elements) = array.scattered::<T>() else { return Ok(None) };
        let result = Array::dirty(array.context(), array.dtype(), &[count_piece(&flags)])?;
        let fill = |result: &Array| {
            let out = &mut *result.slice_mut::<T>()?;
            let elements = elements.positions();
            let mut next = 0;
            for_each_marked(array, &flags, #[inline(always)] move |_, position| {
                out[next] = elements[position];
                next += 1;
            });
            Ok(())
        };
        result.filled(fill).map(Some)
    })
}

/// Which elements have a value of their own, unless one value serves for all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValuesFor {
    Marked,
    All,
}

/// Stores in the marked elements, and says so, if `values` has the bytes of the right number of elements.
pub fn place(target: &Array, mask: &Array, values: &[u8], given: ValuesFor) -> bool {
    let is_free = !target.is_watched() && !target.shares_buffer(mask);
    let Some(flags) = few_flags(target, mask).filter(|_| is_free) else { return false };
    with_size!(target.dtype().size(), T => {
        let values = bytemuck::cast_slice::<u8, T>(values);
        let [for_marked, for_all] = [ValuesFor::Marked, ValuesFor::All].map(|kind| given == kind && values.len() != 1);
        if (for_marked && values.len() != count_piece(&flags)) || (for_all && values.len() != flags.len()) {
            return false;
        }
        let Ok(mut elements) = target.scattered_mut::<T>() else { return false };
        let mut next = 0;
        let step = usize::from(for_marked);
        for_each_marked(target, &flags, #[inline(always)] move |number, position| {
            elements[position] = values[if for_all { number } else { next }];
            next += step;
        });
    });
    true
}
