//! Runs one loop of a ufunc at once, where planning would cost more than it saves. It takes any dtypes and layouts.
//!
//! An operand that lies as the result does is borrowed, and any other is first copied to lie so. Each function declines
//! elements that are out of reach, shapes that do not broadcast and work that is too long.

use std::cell::Ref;

use super::Inputs;
use super::map::arranged;
use super::strided::copy_elements;
use crate::array::rules::{MAX_OPERANDS, elementwise_layout};
use crate::array::{Array, DType, Layout, Scalar, same_shape};
use crate::budget::Result;
use crate::kernels::parallel::TASK;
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

/// Whether `count` elements are too few to gain from fusion or threads.
#[inline(always)]
fn is_short(chosen: &Loop, count: usize, sequel: Sequel) -> bool {
    let widest = chosen.signature.inputs[1].size().max(chosen.signature.output.size()).min(8);
    let bytes = count.saturating_mul(widest);
    bytes < 8 * SMALL || (sequel == Sequel::None && bytes.saturating_mul(chosen.cost) < 8 * TASK)
}

/// The result, of inputs among which is an array.
#[inline(always)]
pub fn apply<const N: usize>(chosen: &Loop, inputs: [Input; N], sequel: Sequel) -> Result<Option<Array>> {
    let Some(model) = inputs.iter().find_map(|input| input.array()) else { return Ok(None) };
    if !(0..N).all(|number| inputs[number].is_ready(chosen.signature.inputs[number], model)) {
        return apply_to_copies(chosen, &inputs);
    }
    let count = model.packed_size();
    if !is_short(chosen, count, sequel) || count > model.context().most_elements.get() {
        return Ok(None);
    }
    let mut borrows = [const { None }; N];
    let Some(blocks) = borrow_packed(inputs, &mut borrows) else { return Ok(None) };
    let result = Array::dirty(model.context(), chosen.signature.output, model.shape())?;
    let Some(mut out) = result.unwatched_packed_bytes() else { return Ok(None) };
    run(chosen, &inputs, &blocks, &mut out);
    drop(out);
    Ok(Some(result))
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
        && is_short(chosen, target.packed_size(), Sequel::None)
        && let Some(mut out) = target.unwatched_packed_bytes()
    {
        // An input on the target's buffer cannot be borrowed now, but a versatile kernel needs no borrow of the first.
        let is_in_place =
            chosen.is_versatile && inputs[0].array().is_some_and(|first| first.address() == target.address());
        let mut borrows = [const { None }; N];
        let mut others = inputs;
        if is_in_place {
            others[0] = inputs[N - 1];
        }
        if let Some(mut blocks) = borrow_packed(others, &mut borrows) {
            if is_in_place {
                blocks[0] = &[];
            }
            run(chosen, &inputs, &blocks, &mut out);
            return Ok(true);
        }
    }
    apply_and_store(chosen, &inputs, target)
}

#[inline(never)]
fn apply_and_store(chosen: &Loop, inputs: &[Input], target: &Array) -> Result<bool> {
    if !(target.is_writable() && target.is_in_reach()) || target.is_watched() {
        return Ok(false);
    }
    match apply_to_copies(chosen, inputs)? {
        Some(result) if same_shape(result.shape(), target.shape()) => copy_elements(&result, target),
        _ => Ok(false),
    }
}

/// Each input's bytes. The arrays among them are packed.
#[inline(always)]
fn borrow_packed<'a, 'b, const N: usize>(
    inputs: [Input<'a>; N],
    borrows: &'b mut [Option<Ref<'a, [u8]>>; N],
) -> Option<Inputs<'b>> {
    let mut blocks = Inputs::default();
    for ((block, input), borrow) in blocks.iter_mut().zip(inputs).zip(borrows) {
        *block = match input {
            Input::Array(array) => borrow.insert(array.try_packed_bytes()?),
            Input::Scalar(scalar) => scalar.bytes(),
        };
    }
    Some(blocks)
}

/// For operands that are strided, broadcast, transposed or of another dtype.
#[inline(never)]
fn apply_to_copies(chosen: &Loop, inputs: &[Input]) -> Result<Option<Array>> {
    let arrays = || inputs.iter().filter_map(|input| input.array());
    let Some(first) = arrays().next() else { return Ok(None) };
    if !arrays().all(|array| array.size() < SMALL && array.is_in_reach()) {
        return Ok(None);
    }
    let mut layouts = [first.layout(); MAX_OPERANDS];
    let given = layouts.iter_mut().zip(arrays()).map(|(layout, array)| *layout = array.layout()).count();
    let Ok(layout) = elementwise_layout(chosen.signature.output, &layouts[..given]) else { return Ok(None) };
    let count = layout.size();
    if !(1..SMALL).contains(&count) || count > first.context().most_elements.get() {
        return Ok(None);
    }
    let mut copies = [const { None }; MAX_OPERANDS];
    let mut borrows = [const { None }; MAX_OPERANDS];
    let mut blocks = Inputs::default();
    for (number, (copy, borrow)) in copies.iter_mut().zip(&mut borrows).enumerate().take(inputs.len()) {
        let dtype = chosen.signature.inputs[number];
        let array = match inputs[number] {
            Input::Scalar(scalar) => {
                blocks[number] = scalar.bytes();
                continue;
            }
            Input::Array(array) if array.dtype() == dtype && array.layout().steps_as(&layout) && !array.has_gaps() => {
                array
            }
            Input::Array(array) => copy.insert(arranged(array, Layout { dtype, ..layout.clone() })?),
        };
        blocks[number] = &borrow.insert(array.bytes()?)[array.layout().offset * dtype.size()..][..count * dtype.size()];
    }
    let result = Array::allocate(first.context(), layout, false)?;
    run(chosen, inputs, &blocks, &mut result.bytes_mut()?);
    Ok(Some(result))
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
