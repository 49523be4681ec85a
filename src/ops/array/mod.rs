//! The primitives on arrays. Each is a row of [`primitive::Primitive`], with a short function that binds it.
//! The library reaches elements only through these, or through the fallible reads of an `Array`.

mod basic;
mod beyond;
mod boxed;
mod convert;
mod coordinates;
mod cross;
mod device;
mod element;
mod fft;
mod filters;
mod gather;
mod index;
mod linalg;
mod nested;
mod numbers;
mod operand;
mod operators;
mod picking;
mod primitive;
mod product;
mod quick;
pub mod random;
mod reduce;
mod scan;
mod shape;
mod sort;
mod sparse;
mod spatial;
mod statistics;
pub mod traps;
mod ufunc;
mod write;

pub use basic::*;
pub use beyond::{convert, element_value, factors, filled_in, python_time};
pub use boxed::*;
pub use convert::*;
pub use coordinates::*;
pub use cross::*;
pub use device::*;
pub use fft::*;
pub use filters::*;
pub use gather::*;
pub use index::*;
pub use linalg::*;
pub use nested::{flatten, offered_array};
pub use operand::*;
pub(super) use operators::{binary, compare, contains, in_place, unary, with_own_sequence};
#[cfg(feature = "jit")]
pub use operators::{comparing_ufunc, ufunc_of, unary_ufunc};
pub use product::*;
pub use quick::{eager_binary, quick_binary, quick_call, quick_call_into, quick_in_place};
pub use reduce::*;
pub use scan::*;
pub use shape::*;
pub use sort::*;
pub use sparse::*;
pub use spatial::*;
pub use statistics::*;
pub use ufunc::*;
pub use write::*;

pub use crate::kernels::ufuncs::{self, Ufunc};
