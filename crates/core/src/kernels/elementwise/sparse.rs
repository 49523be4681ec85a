//! Stores under a mask that marks few elements, and computes only those.

use super::Expr;
use super::lanes::transform_marked;
use super::program::{Program, SHORTEST_BLOCK};
use crate::array::Array;
use crate::array::rules::broadcasts_to;
use crate::budget::Result;

/// A shorter target is computed whole in the time that planning takes.
const SHORTEST_PACKED: usize = 2048;
const SHORTEST_STRIDED: usize = 512;
const SAMPLES: u64 = 32;
/// Fetching a marked element costs about as much as streaming past a dozen.
const MOST_MARKED_SAMPLES: usize = 2;
/// 2⁶⁴ over the golden ratio. Its multiples spread evenly, and fall in step with no row length.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Guesses from a sample whether [`store_marked`] would be quicker than computing all of `target`.
pub fn is_sparse(mask: &Array, target: &Array) -> bool {
    let size = mask.size();
    let is_short = target.size() < if target.packed_size() > 0 { SHORTEST_PACKED } else { SHORTEST_STRIDED };
    if is_short || size == 0 {
        return false;
    }
    let packed = mask.try_packed_bytes();
    let is_marked = |&at: &usize| match &packed {
        Some(flags) => flags[at] != 0,
        None => mask.item(at).is_ok_and(|flag| flag.is_true()),
    };
    let place = |sample: u64| ((u128::from(sample.wrapping_mul(GOLDEN_STEP)) * size as u128) >> 64) as usize;
    (1..SAMPLES + 1).map(place).filter(is_marked).nth(MOST_MARKED_SAMPLES).is_none()
}

/// Casts and stores the elements of `expr` that `mask` marks. It says whether it did, which it does not for shapes
/// that do not fit `target`, or operands that overlap it in another layout.
pub fn store_marked(expr: Expr, mask: &Array, target: &Array) -> Result<bool> {
    if !(broadcasts_to(&expr.layout().shape, target.shape()) && broadcasts_to(mask.shape(), target.shape())) {
        return Ok(false);
    }
    let (program, sources) = Program::new(&expr.cast(target.dtype())?, SHORTEST_BLOCK)?;
    transform_marked(&sources, mask, target, program.cuts(), || {
        let mut registers = program.registers();
        let program = &program;
        move |blocks: &[&[u8]], out: &mut [u8]| program.run(&mut registers, blocks, out)
    })
}
