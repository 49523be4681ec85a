//! The kernels that change dtype.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Inputs, Kernel};
use crate::array::{DType, Element, with_element};
use crate::kernels::simd::vectorized;

pub fn cast_kernel(from: DType, to: DType) -> Kernel {
    with_element!(from, From => with_element!(to, To => cast::<From, To>))
}

fn cast<From: Element, To: Element>(inputs: &Inputs, out: &mut [u8]) {
    let pairs = cast_slice_mut::<u8, To>(out).iter_mut().zip(cast_slice::<u8, From>(inputs[0]));
    let is_common = const { (From::DTYPE as u8) < DType::C64 as u8 && (To::DTYPE as u8) < DType::C64 as u8 };
    let has_half = const { matches!(From::DTYPE, DType::F16) || matches!(To::DTYPE, DType::F16) };
    if is_common && !has_half {
        vectorized!(for (out, x) in pairs {
            *out = x.cast()
        });
    } else {
        pairs.for_each(|(out, x)| *out = x.cast());
    }
}
