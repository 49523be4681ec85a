//! Runs one loop of a ufunc at once, where planning would cost more than it saves. It takes any dtypes and layouts.
//!
//! An operand that lies as the result does is borrowed, and any other is first copied to lie so. Each function declines
//! elements that are out of reach, shapes that do not broadcast and work that is too long.

use std::cell::Ref;

use super::program::SHARED_FROM;
use super::scratch::Scratch;
use super::strided::{copy_elements, gather};
use super::{Inputs, cast_kernel};
use crate::array::rules::{MAX_OPERANDS, elementwise_layout, spreads_in_c_order};
use crate::array::{Array, DType, Layout, Scalar, same_shape};
use crate::budget::Result;
use crate::kernels::simd::vectorized;
use crate::kernels::ufuncs::Loop;

/// Arrays with fewer elements are small.
pub const SMALL: usize = 4096;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// It has at least one axis.
    Array(&'a Array),
    /// It has the loop's dtype.
    Scalar(&'a Scalar),
}

/// Whether more elementwise work may follow, with which a long loop would be fused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequel {
    Possible,
    None,
}

impl<'a> Input<'a> {
    #[inline(always)]
    fn array(self) -> Option<&'a Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// Whether the kernel can take it as it is, beside `model`, which is packed.
    #[inline(always)]
    fn is_ready(self, dtype: DType, model: &Array) -> bool {
        self.array().is_none_or(|array| {
            array.dtype() == dtype && array.packed_size() > 0 && same_shape(array.shape(), model.shape())
        })
    }
}

/// Operands of fewer bytes stay in the cache from one loop to the next, so that fusion gains less than planning costs.
pub const UNFUSED_BYTES: usize = 48 << 10;
/// Operands of more bytes are gathered block by block.
const GATHERED_BYTES: usize = 8 * SMALL;

/// The bytes in the widest of the result and the operands. A complex number counts as one of its parts.
#[inline(always)]
fn bytes_for(chosen: &Loop, count: usize) -> usize {
    count.saturating_mul(chosen.signature.inputs[1].size().max(chosen.signature.output.size()).min(8))
}

/// Whether `count` elements are too few to gain from fusion or threads.
#[inline(always)]
fn is_short(chosen: &Loop, inputs: &[Input], count: usize, sequel: Sequel) -> bool {
    let bytes = bytes_for(chosen, count);
    let passes = || (inputs.iter().filter_map(|input| input.array()).count() + 1).max(2 * chosen.cost);
    bytes < UNFUSED_BYTES || (sequel == Sequel::None && bytes.saturating_mul(passes()) < SHARED_FROM)
}

/// The result, of inputs among which is an array.
#[inline(always)]
pub fn apply<const N: usize>(chosen: &Loop, inputs: [Input; N], sequel: Sequel) -> Result<Option<Array>> {
    let Some(model) = inputs.iter().find_map(|input| input.array()) else { return Ok(None) };
    if !(0..N).all(|number| inputs[number].is_ready(chosen.signature.inputs[number], model)) {
        return apply_to_copies(chosen, &inputs, sequel);
    }
    let count = model.packed_size();
    if !is_short(chosen, &inputs, count, sequel) || count > model.context().most_elements.get() {
        return Ok(None);
    }
    let mut borrows = [const { None }; N];
    let Some(blocks) = borrow_packed(inputs, 0, &mut borrows) else { return Ok(None) };
    let result = Array::dirty(model.context(), chosen.signature.output, model.shape())?;
    let Some(mut out) = result.unwatched_packed_bytes() else { return Ok(None) };
    run(chosen, &inputs, &blocks, &mut out);
    drop(out);
    Ok(Some(result))
}

/// As [`apply`], for any number of inputs that a ufunc can have.
pub fn apply_to_any(chosen: &Loop, inputs: &[Input], sequel: Sequel) -> Result<Option<Array>> {
    match *inputs {
        [x] => apply(chosen, [x], sequel),
        [a, b] => apply(chosen, [a, b], sequel),
        [condition, a, b] => apply(chosen, [condition, a, b], sequel),
        _ => Ok(None),
    }
}

/// Stores the result in `target`, and says so, if that has its dtype and shape and nothing has yet to read it.
#[inline(always)]
pub fn apply_into<const N: usize>(chosen: &Loop, inputs: [Input; N], target: &Array) -> Result<bool> {
    if target.dtype() != chosen.signature.output {
        return Ok(false);
    }
    let is_ready = |number: usize| inputs[number].is_ready(chosen.signature.inputs[number], target);
    let arrays = || inputs.iter().filter_map(|input| input.array());
    if (0..N).all(is_ready)
        && arrays().next().is_some()
        && is_short(chosen, &inputs, target.packed_size(), Sequel::None)
        && let Some(mut out) = target.unwatched_packed_bytes()
    {
        // An input on the target's buffer cannot be borrowed now, but a versatile kernel needs no borrow of the first.
        let is_target = |array: &Array| array.address() == target.address();
        let is_in_place = chosen.is_versatile && inputs[0].array().is_some_and(is_target);
        let mut borrows = [const { None }; N];
        if let Some(blocks) = borrow_packed(inputs, usize::from(is_in_place), &mut borrows) {
            run(chosen, &inputs, &blocks, &mut out);
            return Ok(true);
        }
    }
    apply_and_store(chosen, &inputs, target)
}

#[inline(never)]
fn apply_and_store(chosen: &Loop, inputs: &[Input], target: &Array) -> Result<bool> {
    if !target.is_free_to_write() {
        return Ok(false);
    }
    match apply_to_copies(chosen, inputs, Sequel::Possible)? {
        Some(result) if same_shape(result.shape(), target.shape()) => copy_elements(&result, target),
        _ => Ok(false),
    }
}

/// Each input's bytes, but none for the first `skipped`. The arrays among them are packed.
#[inline(always)]
fn borrow_packed<'a, 'b, const N: usize>(
    inputs: [Input<'a>; N],
    skipped: usize,
    borrows: &'b mut [Option<Ref<'a, [u8]>>; N],
) -> Option<Inputs<'b>> {
    let mut blocks = Inputs::default();
    for (number, borrow) in borrows.iter_mut().enumerate() {
        blocks[number] = match inputs[number] {
            _ if number < skipped => continue,
            Input::Array(array) => borrow.insert(array.try_packed_bytes()?),
            Input::Scalar(scalar) => scalar.bytes(),
        };
    }
    Some(blocks)
}

/// For operands that are strided, broadcast, transposed or of another dtype.
#[inline(never)]
fn apply_to_copies(chosen: &Loop, inputs: &[Input], sequel: Sequel) -> Result<Option<Array>> {
    if let Some(model) = transposed_model(chosen, inputs) {
        return apply_to_transposed(chosen, inputs, model, sequel);
    }
    let Some(result) = new_result(chosen, inputs)? else { return Ok(None) };
    let count = result.size();
    if count == 0 {
        return Ok(Some(result));
    }
    let layout = result.layout();
    let lies_as_result = |array: &Array| array.layout().steps_as(layout) && !array.has_gaps();
    let widest = |input: &Input| input.array().map_or(0, |array| array.dtype().size());
    let widest = inputs.iter().map(widest).fold(chosen.signature.inputs[1].size(), usize::max);
    let mut scratch = Scratch::new(inputs.len() + 1, count * widest.max(chosen.signature.inputs[0].size()));
    let mut rooms = scratch.blocks();
    let uncast = rooms.next().unwrap_or_default();
    let mut borrows = [const { None }; MAX_OPERANDS];
    let mut blocks = Inputs::default();
    for (((input, dtype), block), borrow) in
        inputs.iter().zip(chosen.signature.inputs).zip(&mut blocks).zip(&mut borrows)
    {
        let array = match *input {
            Input::Array(array) => array,
            Input::Scalar(scalar) => {
                *block = scalar.bytes();
                continue;
            }
        };
        let own = array.dtype();
        let room = &mut rooms.next().unwrap_or_default()[..count * dtype.size()];
        if lies_as_result(array) {
            *block = borrow.insert(dense_bytes(array, count)?);
            if own == dtype {
                continue;
            }
            cast_kernel(own, dtype)(&[block, &[], &[]], room);
        } else if own == dtype {
            gather(array, layout, room)?;
        } else {
            let uncast = &mut uncast[..count * own.size()];
            gather(array, layout, uncast)?;
            cast_kernel(own, dtype)(&[uncast, &[], &[]], room);
        }
        *block = room;
    }
    run(chosen, inputs, &blocks, &mut result.bytes_mut()?);
    Ok(Some(result))
}

/// The first array, if all have the loop's dtypes and one layout, which is packed in Fortran order.
#[inline(always)]
fn transposed_model<'a>(chosen: &Loop, inputs: &[Input<'a>]) -> Option<&'a Array> {
    let model = inputs.iter().find_map(|input| input.array())?;
    let layout = model.layout();
    let is_alike = |(input, dtype): (&Input, DType)| {
        input.array().is_none_or(|array| array.dtype() == dtype && array.layout().steps_as(layout) && !array.has_gaps())
    };
    // An axis of size 1 may have any stride, which the result must not take over.
    let is_transposed = layout.ndim() > 1 && layout.shape.iter().all(|&size| size > 1) && layout.is_f_contiguous();
    (is_transposed && inputs.iter().zip(chosen.signature.inputs).all(is_alike)).then_some(model)
}

#[inline(never)]
fn apply_to_transposed(chosen: &Loop, inputs: &[Input], model: &Array, sequel: Sequel) -> Result<Option<Array>> {
    let count = model.size();
    if !is_short(chosen, inputs, count, sequel) || count > model.context().most_elements.get() {
        return Ok(None);
    }
    let mut borrows = [const { None }; MAX_OPERANDS];
    let mut blocks = Inputs::default();
    for ((input, block), borrow) in inputs.iter().zip(&mut blocks).zip(&mut borrows) {
        *block = match input {
            Input::Array(array) if array.is_in_reach() => borrow.insert(dense_bytes(array, count)?),
            Input::Array(_) => return Ok(None),
            Input::Scalar(scalar) => scalar.bytes(),
        };
    }
    let layout = Layout { dtype: chosen.signature.output, offset: 0, ..model.layout().clone() };
    let result = Array::allocate(model.context(), layout, false)?;
    run(chosen, inputs, &blocks, &mut result.bytes_mut()?);
    Ok(Some(result))
}

/// The `count` elements of an array in whose layout they lie side by side.
#[inline(always)]
pub(super) fn dense_bytes(array: &Array, count: usize) -> Result<Ref<'_, [u8]>> {
    let size = array.dtype().size();
    Ok(Ref::map(array.bytes()?, |bytes| &bytes[array.layout().offset * size..][..count * size]))
}

/// An array for the result, if the operands are in reach, and short enough to be copied whole.
#[inline(always)]
fn new_result(chosen: &Loop, inputs: &[Input]) -> Result<Option<Array>> {
    let arrays = || inputs.iter().filter_map(|input| input.array());
    let Some(largest) = arrays().max_by_key(|array| array.size()) else { return Ok(None) };
    let context = largest.context();
    let is_short = |count: usize| bytes_for(chosen, count) < GATHERED_BYTES && count <= context.most_elements.get();
    if !(is_short(largest.size()) && arrays().all(Array::is_in_reach)) {
        return Ok(None);
    }
    if arrays().all(|array| spreads_in_c_order(array.layout(), largest.shape())) {
        return Array::dirty(context, chosen.signature.output, largest.shape()).map(Some);
    }
    let mut layouts = [largest.layout(); MAX_OPERANDS];
    let given = layouts.iter_mut().zip(arrays()).map(|(layout, array)| *layout = array.layout()).count();
    match elementwise_layout(chosen.signature.output, &layouts[..given]) {
        Ok(layout) if is_short(layout.size()) => Array::allocate(context, layout, false).map(Some),
        _ => Ok(None),
    }
}

/// `blocks` has one element for each scalar among `inputs`, and as many as `out` for each array.
#[inline(always)]
fn run(chosen: &Loop, inputs: &[Input], blocks: &Inputs, out: &mut [u8]) {
    if chosen.is_versatile || inputs.iter().all(|input| input.array().is_some()) {
        (chosen.kernel)(blocks, out);
    } else if out.len() <= 16 * chosen.signature.output.size() {
        run_with_spread_scalars::<32>(chosen, inputs, blocks, out);
    } else {
        run_with_spread_scalars::<256>(chosen, inputs, blocks, out);
    }
}

/// Scalars are spread over blocks on the stack, and smaller ones are quicker to set up.
#[inline(never)]
fn run_with_spread_scalars<const WORDS: usize>(chosen: &Loop, inputs: &[Input], blocks: &Inputs, out: &mut [u8]) {
    #[repr(align(64))]
    struct Block<const WORDS: usize>([u64; WORDS]);

    // Sizes are powers of two, so a shift does for a division.
    let elements_in = |bytes: usize, dtype: DType| bytes >> dtype.size().trailing_zeros();
    let signature = &chosen.signature;
    let count = elements_in(out.len(), signature.output);
    let mut spread = [const { None::<Block<WORDS>> }; MAX_OPERANDS];
    let mut at_once = count;
    for (input, spread) in inputs.iter().zip(&mut spread) {
        if let Input::Scalar(scalar) = input {
            at_once = at_once.min(elements_in(size_of::<Block<WORDS>>(), scalar.dtype()));
            let word = scalar.repeated();
            vectorized!({
                let block = &mut spread.insert(Block([word[0]; WORDS])).0;
                if word[0] != word[1] {
                    block.as_chunks_mut().0.fill(word);
                }
            });
        }
    }
    let mut first = 0;
    while first < count {
        let len = at_once.min(count - first);
        let mut parts = Inputs::default();
        for number in 0..inputs.len() {
            let size = signature.inputs[number].size();
            parts[number] = match &spread[number] {
                Some(Block(words)) => &bytemuck::cast_slice(words)[..len * size],
                None => &blocks[number][first * size..][..len * size],
            };
        }
        (chosen.kernel)(&parts, &mut out[first * signature.output.size()..][..len * signature.output.size()]);
        first += len;
    }
}
