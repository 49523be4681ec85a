//! The kernels that change dtype.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Inputs, Kernel};
use crate::array::{DType, Element, with_element};
use crate::kernels::math::vector::small_integer;
use crate::kernels::simd::vectorized;

pub fn cast_kernel(from: DType, to: DType) -> Kernel {
    with_element!(from, From => with_element!(to, To => cast::<From, To>))
}

fn cast<From: Element, To: Element>(inputs: &Inputs, out: &mut [u8]) {
    let elements = cast_slice::<u8, From>(inputs[0]);
    let pairs = cast_slice_mut::<u8, To>(out).iter_mut().zip(elements);
    let truncates = const {
        matches!(From::DTYPE, DType::F32 | DType::F64)
            && matches!(
                To::DTYPE,
                DType::I8 | DType::U8 | DType::I16 | DType::U16 | DType::I32 | DType::U32 | DType::I64
            )
    };
    let is_small = |x: &From| x.cast::<f64>().abs() < f64::from(i32::MAX);
    if truncates && vectorized!(elements.iter().fold(true, |all, x| all & is_small(x))) {
        return vectorized!(for (out, x) in pairs {
            *out = small_integer(x.cast::<f64>().trunc()).cast()
        });
    }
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
