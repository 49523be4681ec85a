//! The kernels that change dtype.
#![allow(unsafe_code)]

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Inputs, Kernel};
use crate::array::{DType, Element, with_element};
use crate::kernels::simd::vectorized;

pub fn cast_kernel(from: DType, to: DType) -> Kernel {
    with_element!(from, From => with_element!(to, To => cast::<From, To>))
}

fn cast<From: Element, To: Element>(inputs: &Inputs, out: &mut [u8]) {
    let pairs = cast_slice_mut::<u8, To>(out).iter_mut().zip(cast_slice::<u8, From>(inputs[0]));
    let has_half = const { matches!(From::DTYPE, DType::F16) || matches!(To::DTYPE, DType::F16) };
    if const { (From::DTYPE as u8) < DType::C64 as u8 && (To::DTYPE as u8) < DType::C64 as u8 } && !has_half {
        vectorized!(for (out, &x) in pairs {
            *out = cast_real(x);
        });
    } else {
        pairs.for_each(|(out, x)| *out = x.cast());
    }
}

/// The integer `$int` that a float's whole part equals, or else the least one.
macro_rules! truncated {
    ($x:expr, $float:ty, $int:ty) => {{
        let x: $float = $x.cast();
        let least = <$int>::MIN as $float;
        let x = if x.abs() < -least { x } else { least };
        // SAFETY: `x` is not NaN, and is no less than the least integer and less than one past the greatest.
        unsafe { x.to_int_unchecked::<$int>() }.cast()
    }};
}

/// [`Element::cast`], without the saturation of `as`, which keeps a loop from being vectorised.
#[inline(always)]
fn cast_real<From: Element, To: Element>(x: From) -> To {
    use DType::*;
    match (From::DTYPE, To::DTYPE) {
        (F32, I8 | U8 | I16 | U16 | I32) => truncated!(x, f32, i32),
        (F64, I8 | U8 | I16 | U16 | I32) => truncated!(x, f64, i32),
        (F32 | F64, U32 | I64) => truncated!(x, f64, i64),
        _ => x.cast(),
    }
}
