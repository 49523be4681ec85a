//! One kernel on small contiguous operands, where planning would cost more than the work.

use super::{Inputs, Kernel};
use crate::array::Scalar;
use crate::array::rules::MAX_OPERANDS;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// As many elements as the output has, and the size of one.
    Packed(&'a [u8], usize),
    Repeated(Scalar),
}

/// Computes `count` elements into `out`.
#[inline]
pub fn apply_directly(kernel: Kernel, inputs: &[Input], count: usize, out: &mut [u8]) {
    match count {
        0 => {}
        1..=4 => in_blocks::<4>(kernel, inputs, count, out),
        5..=48 => in_blocks::<16>(kernel, inputs, count, out),
        _ => in_blocks::<128>(kernel, inputs, count, out),
    }
}

/// Scalars are spread over blocks on the stack, and smaller ones are quicker to set up.
#[inline]
fn in_blocks<const BLOCK: usize>(kernel: Kernel, inputs: &[Input], count: usize, out: &mut [u8]) {
    let mut spread = [const { None::<[[u64; 2]; BLOCK]> }; MAX_OPERANDS];
    let mut block = count;
    for (input, spread) in inputs.iter().zip(&mut spread) {
        if let Input::Repeated(scalar) = input {
            block = count.min(BLOCK);
            scalar.fill(&mut bytemuck::cast_slice_mut(spread.insert([[0; 2]; BLOCK]))[..block * scalar.dtype().size()]);
        }
    }
    let (mut first, element_size) = (0, if count == 1 { out.len() } else { out.len() / count });
    while first < count {
        let (len, mut blocks) = (block.min(count - first), Inputs::default());
        for ((block, input), spread) in blocks.iter_mut().zip(inputs).zip(&spread) {
            *block = match (input, spread) {
                (Input::Packed(bytes, size), _) => &bytes[first * size..][..len * size],
                (Input::Repeated(scalar), spread) => &spread
                    .as_ref()
                    .map_or(&[][..], |spread| bytemuck::cast_slice(spread))[..len * scalar.dtype().size()],
            };
        }
        kernel(&blocks, &mut out[first * element_size..][..len * element_size]);
        first += len;
    }
}
