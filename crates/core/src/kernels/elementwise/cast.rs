//! The kernels that change dtype.
#![allow(unsafe_code)]

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Inputs, Kernel};
use crate::array::{DType, Element, with_element};
use crate::kernels::simd::vectorized;

/// Both dtypes are plain, or they differ in byte order alone, or the cast is of a date, a span or text to its truth.
pub fn cast_kernel(from: DType, to: DType) -> Kernel {
    if from.is_swapped() || to.is_swapped() {
        return match from.real().size() {
            2 => swap::<2>,
            4 => swap::<4>,
            _ => swap::<8>,
        };
    }
    with_element!(from, From => with_element!(to, To => cast::<From, To>))
}

fn swap<const PART: usize>(inputs: &Inputs, out: &mut [u8]) {
    vectorized!(for (out, part) in out.as_chunks_mut::<PART>().0.iter_mut().zip(inputs[0].as_chunks().0) {
        *out = *part;
        out.reverse();
    });
}

fn cast<From: Element, To: Element>(inputs: &Inputs, out: &mut [u8]) {
    let pairs = cast_slice_mut::<u8, To>(out).iter_mut().zip(cast_slice::<u8, From>(inputs[0]));
    let has_half = const { matches!(From::DTYPE, DType::F16) || matches!(To::DTYPE, DType::F16) };
    if const { From::DTYPE.row() < DType::C64.row() && To::DTYPE.row() < DType::C64.row() } && !has_half {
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
    match (From::DTYPE, To::DTYPE) {
        (DType::F32, DType::I8 | DType::U8 | DType::I16 | DType::U16 | DType::I32) => truncated!(x, f32, i32),
        (DType::F64, DType::I8 | DType::U8 | DType::I16 | DType::U16 | DType::I32) => truncated!(x, f64, i32),
        (DType::F32 | DType::F64, DType::U32 | DType::I64) => truncated!(x, f64, i64),
        _ => x.cast(),
    }
}
