//! The primitives on arrays. Each checks its rule in `array::rules` and then runs its kernel.
//! The library reaches elements only through these, or through the fallible reads of an `Array`.
//!
//! Each has one test for inputs that are traced or shape-only, which leads to [`opaque`].

mod convert;
pub mod doubles;
mod fft;
mod gather;
mod index;
mod linalg;
mod opaque;
mod operand;
mod operators;
mod product;
pub mod random;
mod reduce;
mod shape;
mod sort;
mod statistics;
mod ufunc;
mod write;

pub use convert::{python_value, to_array, to_dtype, to_element, to_list, to_scalar};
pub use fft::fourier;
pub use gather::{gather, scatter, scatter_add};
pub use index::{get, nonzero, quick_get, quick_set, row, set, update_at};
pub use linalg::{decompose, solve};
pub use opaque::{boxed, revealing, unboxed, untraced};
pub use operand::{Operand, is_numeric};
pub(super) use operators::{binary, compare, contains, in_place, unary, with_own_sequence};
pub use product::matmul;
pub use reduce::{Reduction, accumulate, extreme_position, reduce, reduce_stretches};
pub use shape::{concatenate, ravel, repeat, replace_layout, reshape, resize};
pub use sort::{argsort, search, sort};
pub use statistics::{bincount, correlate, histogram, interpolate};
pub use ufunc::{Options, apply, apply_with};
pub use write::{assign, cast, contiguous, copy, copy_into, generate};

pub use crate::kernels::ufuncs::{self, Ufunc};
